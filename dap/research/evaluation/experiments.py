"""An experiment is a splitter, which says what is kept out of training, and the evidence that is given instead."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from dap.curves.curve import Curve
from dap.forecasting.evidence import Evidence
from dap.forecasting.evidence.misses import RecurringMisses
from dap.forecasting.evidence.observed import ObservedScores
from dap.forecasting.evidence.pilot import PilotScore
from dap.forecasting.evidence.rehearsal import RehearsedGain
from dap.observations.bank.records import MeasuredCurve, Pilot
from dap.predictors.predictor import Predictor
from dap.research.evaluation import splitters
from dap.research.evaluation.splitters import Splitter, each_domain, each_family, other_banks, past, up_to, with_pilot
from dap_features.profile import Profile

PILOT_PAIRS = 100
PILOT_RIVAL = "pilot-mean-gain"
OBSERVED, LATE = 300, 3000  # the size up to which scores are given; that from which the further gain counts
OWN_SCORES, LATER = 1000, 10_000  # the same, further along the curve
REHEARSED, REHEARSAL_TEST = 300, 200  # a stored anchor, scored on so many of its test pairs, is a rehearsal on 500
TRAINING_DOMAINS = (2, 4, 8, 16)
Given = Callable[[MeasuredCurve], list[Evidence]]


def pilot_of(domain: MeasuredCurve, pairs: int = PILOT_PAIRS) -> Pilot:
    """The first training pairs, which are never among the scored ones."""
    return Pilot(domain.pilot.features[:pairs], domain.pilot.chrf[:pairs])


def _pilot(domain: MeasuredCurve) -> list[Evidence]:
    return [PilotScore(pilot_of(domain))]


def _misses(domain: MeasuredCurve) -> list[Evidence]:
    return [RecurringMisses(domain.pilot.misses), PilotScore(domain.pilot)]


def _rehearsal(domain: MeasuredCurve) -> list[Evidence]:
    [gains] = (domain.chrf[domain.sizes == REHEARSED] - domain.chrf[0])[:, :REHEARSAL_TEST]
    return [*_misses(domain), RehearsedGain(REHEARSED, gains)]


def _scores(most: int, domain: MeasuredCurve) -> list[Evidence]:
    return [ObservedScores({int(n): chrf for n, chrf in zip(domain.sizes, domain.curve, strict=True) if n <= most})]


def _two_scores(domain: MeasuredCurve) -> list[Evidence]:
    return [ObservedScores({0: domain.curve[0], OBSERVED: domain.curve[domain.sizes == OBSERVED].item()})]


@dataclass(frozen=True)
class _PilotMean:
    """What anyone could do with a pilot: take its score for the level."""

    domain: MeasuredCurve
    name = "pilot"

    def update(self, curve: Curve, predictor: Predictor, profile: Profile | None) -> Curve:
        return replace(curve, levels=np.full(len(curve.paths), pilot_of(self.domain).chrf.mean()))

    def warnings(self, curve: Curve) -> list[str]:
        return []


def _pilot_mean(domain: MeasuredCurve) -> list[Evidence]:
    return [_PilotMean(domain)]


Rivals = Mapping[str, tuple[str, Given | None]]


@dataclass(frozen=True)
class Experiment:
    split: Splitter
    evidence: Given | None = None  # it updates a curve through its ranges, so those are fitted too
    methods: Sequence[str] = ("default", "mean-curve")  # unless others are asked for
    rivals: Rivals = field(default_factory=dict)  # always scored, without ranges: a method, and what it gets
    default: str = "default"  # the method that a forecast takes in this case, and so that of the row `default`
    first_scored: int = 0  # the test pairs before this one are in the evidence, and so not in the truth

    def row(self, name: str) -> tuple[str, Given | None]:
        """The method behind a row of its table, and the evidence that it gets."""
        return self.rivals.get(name, (self.default if name == "default" else name, self.evidence))


def _levels_of_evidence(suffix: str, split: Splitter, method: str) -> dict[str, Experiment]:
    """The yardstick is the mean gain, which no pilot sharpens."""
    pilot = Experiment(with_pilot(split), _misses, ["default"], {"mean-curve": ("mean-curve", _pilot_mean)}, method)
    rehearsed = with_pilot(split, REHEARSED)
    return {
        f"engine-output{suffix}": replace(pilot, default="portable"),
        f"pilot-gain{suffix}": pilot,
        f"rehearsal{suffix}": replace(pilot, split=rehearsed, evidence=_rehearsal, first_scored=REHEARSAL_TEST),
    }


_PILOT_RIVAL: Rivals = {PILOT_RIVAL: ("mean-curve", _pilot_mean)}
_PUBLISHED = (
    "dap",
    "dap-no-difficulty",
    "dap-no-corpus",
    "dap-no-encoder",
    "xgboost-instance",
    "xgboost-corpus",
    "exp3",
)

EXPERIMENTS = {
    "published": Experiment(splitters.published_domains, methods=("default", *_PUBLISHED, "mean-curve")),
    "all-domains": Experiment(each_domain),
    "families": Experiment(each_family),
    "interpolation": Experiment(splitters.middle_size),
    "extrapolation": Experiment(splitters.largest_size),
    "zero-anchor": Experiment(splitters.with_zero_anchor, partial(_scores, 0)),
    "pilot": Experiment(each_domain, _pilot, rivals=_PILOT_RIVAL),
    "pilot-families": Experiment(each_family, _pilot, rivals=_PILOT_RIVAL),
    "observed": Experiment(past(OBSERVED, each_domain), _two_scores),
    "observed-families": Experiment(past(OBSERVED, each_family), _two_scores),
    "late": Experiment(past(LATE, each_domain)),
    "late-families": Experiment(past(LATE, each_family)),
    "later": Experiment(past(LATER, up_to(LATER, each_domain))),
    "later-families": Experiment(past(LATER, up_to(LATER, each_family))),
    "own-scores": Experiment(past(OWN_SCORES, each_domain), partial(_scores, OWN_SCORES)),
    "own-scores-families": Experiment(past(OWN_SCORES, each_family), partial(_scores, OWN_SCORES)),
    "portable": Experiment(
        other_banks, _pilot_mean, ["portable"], {"mean-curve": ("mean-curve", None), **_PILOT_RIVAL}
    ),
    "pooled": Experiment(splitters.pooled(each_domain)),
    "pooled-2": Experiment(splitters.pooled(partial(splitters.fewer_domains, 2))),
    **_levels_of_evidence("", each_domain, "default"),
    **_levels_of_evidence("-portable", other_banks, "portable"),
    **{f"domains-{count}": Experiment(partial(splitters.fewer_domains, count)) for count in TRAINING_DOMAINS},
}
