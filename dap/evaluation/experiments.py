"""An experiment is a splitter, which says what is kept out of training, and the evidence that is given instead."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from dap.bank.records import MeasuredCurve, Pilot
from dap.curves.curve import Curve
from dap.evaluation import splitters
from dap.evaluation.splitters import Splitter, each_domain, each_family, past
from dap.forecasting.evidence import Evidence
from dap.forecasting.evidence.observed import ObservedScores
from dap.forecasting.evidence.pilot import PilotScore
from dap.predictors.predictor import Predictor
from dap_features.profile import Profile

PILOT_PAIRS = 100
PILOT_RIVAL = "pilot-mean-gain"
OBSERVED, LATE = 300, 3000  # the size up to which scores are given; that from which the further gain counts
TRAINING_DOMAINS = (2, 4, 8, 16)
Given = Callable[[MeasuredCurve], Evidence]


def pilot_of(domain: MeasuredCurve) -> Pilot:
    """The first training pairs, which are never among the scored ones."""
    return Pilot(domain.pilot.features[:PILOT_PAIRS], domain.pilot.chrf[:PILOT_PAIRS])


def _pilot(domain: MeasuredCurve) -> Evidence:
    return PilotScore(pilot_of(domain))


def _scores(sizes: Sequence[int], domain: MeasuredCurve) -> Evidence:
    return ObservedScores({int(n): chrf for n, chrf in zip(domain.sizes, domain.curve, strict=True) if n in sizes})


@dataclass(frozen=True)
class _PilotMean:
    """What anyone could do with a pilot: take its score for the level."""

    domain: MeasuredCurve
    name = "pilot"

    def update(self, curve: Curve, predictor: Predictor, profile: Profile) -> Curve:
        return replace(curve, levels=np.full(len(curve.paths), pilot_of(self.domain).chrf.mean()))

    def warnings(self, curve: Curve) -> list[str]:
        return []


@dataclass(frozen=True)
class Experiment:
    split: Splitter
    evidence: Given | None = None  # it updates a curve through its ranges, so those are fitted too
    methods: Sequence[str] = ("default", "mean-curve")  # unless others are asked for
    rivals: Mapping[str, tuple[str, Given]] = field(default_factory=dict)  # always scored: a method, and what it gets


_PILOT_RIVAL: dict[str, tuple[str, Given]] = {PILOT_RIVAL: ("mean-curve", _PilotMean)}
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
    "zero-anchor": Experiment(splitters.with_zero_anchor, partial(_scores, [0])),
    "pilot": Experiment(each_domain, _pilot, rivals=_PILOT_RIVAL),
    "pilot-families": Experiment(each_family, _pilot, rivals=_PILOT_RIVAL),
    "observed": Experiment(past(OBSERVED, each_domain), partial(_scores, [0, OBSERVED])),
    "observed-families": Experiment(past(OBSERVED, each_family), partial(_scores, [0, OBSERVED])),
    "late": Experiment(past(LATE, each_domain)),
    "portable": Experiment(
        splitters.other_banks, methods=["mean-curve"], rivals={"portable": ("portable", _PilotMean), **_PILOT_RIVAL}
    ),
    **{f"domains-{count}": Experiment(partial(splitters.fewer_domains, count)) for count in TRAINING_DOMAINS},
}
