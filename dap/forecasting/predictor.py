"""Everything that a forecast needs from the banks. Forecasts and evaluations both get their curves from here."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from dap.errors import DapError
from dap.model import probe, start
from dap.model.curve import SIZES, Curve
from dap.model.posterior import CurveModel
from dap.model.probe import ENOUGH_SEGMENTS, Probe
from dap.model.start import Level
from dap.observations import levels, rows
from dap.observations.bank.records import MeasuredCurve, Pilot, Setup
from dap.observations.rows import FINETUNE, MATCHES, Observation, Task
from dap.research.methods import METHODS
from dap.research.methods.base import Method, Weights
from dap_features.profile import Profile, SegmentFeatures

DEFAULT = "default"  # the one model
PORTABLE = "portable"  # the same, reading nothing of any translation model
NAMES = (DEFAULT, PORTABLE, *METHODS)
LABSE = "labse"  # the one feature that a method can do without, as it takes a large download


def task_of(setup: Setup) -> Task:
    way = MATCHES if setup.recipe.method == MATCHES else FINETUNE
    return Task(setup.model, str(setup.pair.base), way, setup.recipe.signature)


@dataclass(frozen=True, eq=False)
class Predictor:
    name: str
    setups: Sequence[Setup]  # of its banks, its own first
    model: CurveModel
    probes: Mapping[Setup, Probe] = field(default_factory=dict)
    weights: Weights = field(default_factory=dict)  # of a published method, like the features that it reads
    features: Sequence[str] = ()

    @property
    def method(self) -> Method | None:
        return METHODS.get(self.name)

    def reads_model(self, setup: Setup) -> bool:
        """Whether a forecast needs this model's pass over the text."""
        return self.method is not None or setup in self.probes

    def task(
        self,
        setup: Setup,
        profile: Profile | None,
        pilot: Pilot | None = None,
        segments: int = ENOUGH_SEGMENTS,
        joined: float = 1,
    ) -> Task:
        """For a text of so many distinct segments, of which a pair of the pilot is as long as `joined`.

        A published method's ranges are those of a text that is unknown.
        """
        task = task_of(setup)
        features = {"newly_prompted": np.ones(())} if task.way == MATCHES and setup not in self.setups else {}
        if profile and not self.method:
            features |= probe.of_text(profile.text, segments)
            if len(profile.segments) and setup in self.probes:
                features |= self.probes[setup].features(profile.segments)
        if pilot and len(pilot.misses) and not self.method:
            features |= probe.of_misses(pilot.misses, float(pilot.chrf.mean()), joined)
        return replace(task, probe=task.setup, features=features)

    def point(self, profile: Profile) -> Curve:
        """A published method's own forecast, without ranges."""
        assert self.method is not None
        scores = np.asarray(self.method.predict(self.weights, profile, SIZES), float).clip(0, 100)
        return Curve(scores[None], 0)

    def _level(self, task: Task, seen: Sequence[Observation]) -> tuple[Level, bool]:
        """Before the task's own scores; and whether that, with them, is good enough to show."""
        level = self.model.level(task)
        if task.probe and task.probe != task.setup:
            probed = level.given([row for row in seen if row.task is not task])
            return Level(probed.mean, float(np.hypot(probed.deviation, self.model.system_gap))), True
        if self.model.knows(task) or any(row.task is task and row.start is None for row in seen):
            return level, True
        usual = start.of_engine(task.pair, self.model.domain_gap, levels.starts()) if task.is_engine else None
        return usual or level, usual is not None

    def curve(self, task: Task, seen: Sequence[Observation] = (), profile: Profile | None = None) -> Curve:
        """`task` may be of an unknown system, with the features of a probe that some of the observations are of."""
        level, has_level = self._level(task, seen)
        if not (self.method and profile):
            return replace(self.model.curve(task, level, seen), has_level=has_level)
        point = self.point(profile)
        curve = self.model.curve(task, replace(level, mean=float(point.scores[0, 0])), seen, point.scores[0])
        return curve if seen else replace(curve, scores=np.vstack([point.scores, curve.scores[1:]]))


def _by_setup(domains: Iterable[MeasuredCurve]) -> dict[Setup, list[MeasuredCurve]]:
    banks: dict[Setup, list[MeasuredCurve]] = {}
    for each in domains:
        banks.setdefault(each.setup, []).append(each)
    return banks


def _fit_method(name: str, domains: Sequence[MeasuredCurve], seed: int) -> tuple[Weights, list[str]]:
    method = METHODS[name]
    if not method.pools_banks and len(_by_setup(domains)) > 1:
        raise DapError(f"{name} holds for one model and pair; give one bank")
    lacking = {(feature, each.name) for each in domains for feature in set(method.features) - each.profile.names}
    if needed := sorted(each for each in lacking if each[0] != LABSE):
        feature, domain = needed[0]
        raise DapError(f"{name} reads the feature {feature}, which the domain {domain} lacks; run 'dap bank refresh'")
    if lacking:
        domains = [replace(each, profile=each.profile.without([LABSE])) for each in domains]
    return method.fit(domains, seed), [each for each in method.features if each != LABSE or not lacking]


@lru_cache(maxsize=128)
def _joined(first: SegmentFeatures, second: SegmentFeatures) -> SegmentFeatures:
    """Every fold of an evaluation asks for them, and for what they have cached."""
    return first + second


def _whole(domain: MeasuredCurve) -> Profile:
    """Of the test's segments and then the pilot's. A test set of neighbours clusters more than its text does."""
    return Profile(_joined(domain.profile.segments, domain.pilot.features), domain.profile.text)


def _starts(domain: MeasuredCurve) -> np.ndarray:
    """The unadapted score of each segment of its whole profile. The test set says where the curve starts."""
    return np.r_[domain.chrf[0], domain.pilot.chrf - domain.pilot.chrf.mean() + domain.curve[0]]


def train(name: str, domains: Sequence[MeasuredCurve], seed: int = 0) -> Predictor:
    """For the setup of the first domain. The published runs join them."""
    banks = _by_setup(domains)
    probes = {}
    observations = []
    for setup, own in banks.items():
        if name == DEFAULT and (passed := [each for each in own if len(each.profile.segments)]):
            probes[setup] = Probe.fit([_whole(each).segments for each in passed], [*map(_starts, passed)])
    reader = Predictor(DEFAULT, list(banks), CurveModel([]), probes)
    for each in domains:
        if len(each.sizes) > 1:
            task = replace(reader.task(each.setup, _whole(each), each.pilot), domain=each.name, family=each.family)
            observations += rows.of_scores(task, dict(zip(each.sizes.tolist(), each.curve.tolist(), strict=True)))
    weights, features = _fit_method(name, domains, seed) if name in METHODS else ({}, [])
    return Predictor(name, list(banks), CurveModel([*observations, *rows.published()]), probes, weights, features)


def joined(own: Predictor, other: Predictor, left_out: Collection[str] = ()) -> Predictor:
    """With the curves of the other's setups, where it has none of its own. The spreads are fitted anew."""
    held = {task_of(setup).setup for setup in own.setups}
    more = [row for row in other.model.observations if not row.task.is_published and row.task.setup not in held]
    model = CurveModel([*own.model.observations, *(row for row in more if row.task.domain not in left_out)])
    probes = {**other.probes, **own.probes} if own.name == DEFAULT else {}
    return replace(own, setups=list(dict.fromkeys([*own.setups, *other.setups])), model=model, probes=probes)
