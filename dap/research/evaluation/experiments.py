"""An experiment is a splitter, which says what is kept out of training, and the evidence that is given instead."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from dap.forecasting.features import SCORED
from dap.forecasting.predictor import DEFAULT, PORTABLE, Predictor
from dap.model.curve import Curve
from dap.observations import rows
from dap.observations.bank.records import MeasuredCurve
from dap.research.evaluation import splitters
from dap.research.evaluation.splitters import Splitter, each_domain, each_family, other_banks, past, up_to, with_pilot
from dap.research.methods import METHODS
from dap_features.misses import PILOT_SIZES

PILOT_PAIRS = 100
PILOT_RIVAL = "pilot-mean-gain"
OBSERVED = 300  # the size up to which scores are given
OWN_SCORES = 1000  # the same, further along the curve
LATE = 3000  # the largest size in training, from which the further gain counts
LATER = 10_000  # the same, further along the curve
LATEST = 30_000  # and further still
REHEARSED = 300  # a stored anchor of this size stands for a rehearsal
REHEARSAL_TEST = 200  # its test pairs, so that the rehearsal is one on 500
TRAINING_DOMAINS = (2, 4, 8, 16)


@dataclass(frozen=True)
class Given:
    """What a user would give of the held-out domain. A pilot is its first training pairs, which are never scored."""

    pilot: int = 0  # pairs whose score is given
    misses: bool = False  # the recurring misses of its whole pilot
    rehearsed: int = 0  # test pairs on which its anchor at `REHEARSED` is scored; the truth is then the others
    sizes: Sequence[int] = ()  # at which its own scores are given
    levelled: bool = False  # the curve is then moved to a pilot's score, as anyone could do
    engine: bool = False  # its system is named as a vendor's engine
    redrawn: bool = False  # the model passes over as many training sources as a forecast takes, and no test source

    def curve(self, predictor: Predictor, domain: MeasuredCurve, ranges: bool = True) -> Curve:
        setup = replace(domain.setup, model=rows.ENGINE + domain.setup.model) if self.engine else domain.setup
        profile = replace(domain.profile, segments=domain.pilot.features[:SCORED]) if self.redrawn else domain.profile
        task = predictor.task(setup, profile, domain.pilot if self.misses else None)
        scores = dict(zip(domain.sizes.tolist(), domain.curve.tolist(), strict=True))
        typed = {size: score for size, score in scores.items() if size in self.sizes}
        seen = rows.of_scores(task, typed, tested=domain.chrf.shape[1])
        if self.rehearsed:
            before, after = domain.chrf[[0, list(scores).index(REHEARSED)], : self.rehearsed]
            seen.append(rows.of_rehearsal(task, REHEARSED, before, after))
        if self.pilot or self.rehearsed:
            seen.append(rows.of_pilot(task, domain.pilot.chrf[: self.pilot] if self.pilot else before))
        if predictor.method and not (ranges or seen):
            curve = predictor.point(profile)
        else:
            curve = predictor.curve(task, seen, profile)
        if not self.levelled:
            return replace(curve, has_level=True)
        moved = curve.scores - curve.scores[:, :1] + domain.pilot.chrf[:PILOT_PAIRS].mean()
        return replace(curve, scores=moved, has_level=True)


Rivals = Mapping[str, tuple[str, Given]]
_PILOT = Given(PILOT_PAIRS)
_LEVELLED = Given(levelled=True)
_WHOLE_PILOT = Given(PILOT_SIZES[-1], misses=True)


@dataclass(frozen=True)
class Experiment:
    split: Splitter
    given: Given = field(default_factory=Given)
    methods: Sequence[str] = (DEFAULT, "mean-curve")  # unless others are asked for
    rivals: Rivals = field(default_factory=dict)  # always scored, without ranges: a method, and what it gets
    default: str = DEFAULT  # the method that a forecast takes in this case, and so that of the row `default`

    def row(self, name: str) -> tuple[str, Given]:
        """The method behind a row of its table, and what it gets."""
        return self.rivals.get(name, (self.default if name == DEFAULT else name, self.given))


def _levels_of_evidence(suffix: str, split: Splitter, method: str) -> dict[str, Experiment]:
    """The yardstick is the mean gain, which no pilot sharpens."""
    pilot = Experiment(with_pilot(split), _WHOLE_PILOT, [DEFAULT], {"mean-curve": ("mean-curve", _LEVELLED)}, method)
    rehearsal = replace(_WHOLE_PILOT, rehearsed=REHEARSAL_TEST)
    return {
        f"engine-output{suffix}": replace(pilot, default=PORTABLE),
        f"pilot-gain{suffix}": pilot,
        f"rehearsal{suffix}": replace(pilot, split=with_pilot(split, REHEARSED), given=rehearsal),
    }


_PILOT_RIVAL: Rivals = {PILOT_RIVAL: ("mean-curve", _LEVELLED)}
_TWO_SCORES = Given(sizes=(0, OBSERVED))
_OWN_SCORES = Given(sizes=range(OWN_SCORES + 1))

EXPERIMENTS = {
    "published": Experiment(splitters.published_domains, methods=(DEFAULT, *METHODS)),
    "all-domains": Experiment(each_domain),
    "families": Experiment(each_family),
    "redrawn": Experiment(each_domain, Given(redrawn=True)),
    "redrawn-families": Experiment(each_family, Given(redrawn=True)),
    "interpolation": Experiment(splitters.middle_size),
    "extrapolation": Experiment(splitters.largest_size),
    "zero-anchor": Experiment(splitters.with_zero_anchor, Given(sizes=(0,))),
    "pilot": Experiment(each_domain, _PILOT, rivals=_PILOT_RIVAL),
    "pilot-families": Experiment(each_family, _PILOT, rivals=_PILOT_RIVAL),
    "observed": Experiment(past(OBSERVED, each_domain), _TWO_SCORES),
    "observed-families": Experiment(past(OBSERVED, each_family), _TWO_SCORES),
    "late": Experiment(past(LATE, up_to(LATE, each_domain))),
    "late-families": Experiment(past(LATE, up_to(LATE, each_family))),
    "later": Experiment(past(LATER, up_to(LATER, each_domain))),
    "later-families": Experiment(past(LATER, up_to(LATER, each_family))),
    "latest": Experiment(past(LATEST, up_to(LATEST, each_domain))),
    "latest-families": Experiment(past(LATEST, up_to(LATEST, each_family))),
    "own-scores": Experiment(past(OWN_SCORES, each_domain), _OWN_SCORES),
    "own-scores-families": Experiment(past(OWN_SCORES, each_family), _OWN_SCORES),
    "portable": Experiment(other_banks, _LEVELLED, [PORTABLE], {"mean-curve": ("mean-curve", Given()), **_PILOT_RIVAL}),
    "pooled": Experiment(splitters.pooled(each_domain)),
    "pooled-2": Experiment(splitters.pooled(partial(splitters.fewer_domains, 2))),
    **_levels_of_evidence("", each_domain, DEFAULT),
    **_levels_of_evidence("-families", each_family, DEFAULT),
    **_levels_of_evidence("-portable", other_banks, PORTABLE),
    "engine-portable": Experiment(other_banks, Given(engine=True), [DEFAULT], default=PORTABLE),
    "engine-pilot-portable": Experiment(
        with_pilot(other_banks), replace(_WHOLE_PILOT, engine=True), [DEFAULT], default=PORTABLE
    ),
    **{f"domains-{count}": Experiment(partial(splitters.fewer_domains, count)) for count in TRAINING_DOMAINS},
}
