"""A fitted predictor with the record of its errors: everything that a forecast needs from a bank."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dap.bank.records import Measured, Pilot, Setup
from dap.curves.curve import SIZES, Curve
from dap.errors import DapError
from dap.predictors import PREDICTORS
from dap.predictors.base import Weights
from dap.predictors.methods.portable import PORTABLE
from dap.predictors.uncertainty import likeness
from dap.predictors.uncertainty.known import Known
from dap.predictors.uncertainty.ranges import Spread
from dap_features.profile import Profile

ENOUGH_DOMAINS = 10
ENOUGH_SEGMENTS = 1000  # distinct ones; a shorter text gets a wider range
_MOST_WIDENING = 3.0
_SAMPLING_SHARE = 0.1  # of the predictor's own error; so much sampling error widens a range by half a percent
_GROUPS = 50  # of scored segments, whose forecasts show the sampling error
_BASELINE_NOISE, _RUN_NOISE = 0.05, 0.3  # chrF: the rounding of a typed score, and another seed's fine-tuning
_UNKNOWN_LEVEL = 20.0  # chrF: a deviation so wide that the user's evidence alone sets the score


def predict(method: str, weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
    return np.asarray(PREDICTORS[method].predict(weights, profile, sizes), float).clip(0, 100)


@dataclass(frozen=True, eq=False)
class Trained:
    method: str
    setup: Setup
    weights: Weights
    known: tuple[Known, ...]

    @property
    def portable(self) -> bool:
        """Whether it stands in for a model and pair that it has not seen."""
        return self.method == PORTABLE

    @property
    def recipe(self) -> str:
        recipe = self.setup.recipe
        if self.portable:
            return f"full fine-tuning, {recipe.epochs} epochs, batch {recipe.batch}, a learning rate that suits it"
        return str(recipe)

    @cached_property
    def sizes(self) -> list[int]:
        return sorted({int(size) for domain in self.known for size in domain.sizes})

    @cached_property
    def _spread(self) -> Spread:
        return Spread.of(self.known, self.solid)

    def domains_at(self, size: int) -> int:
        """How many training domains were measured at this size or a larger one."""
        return len({each.domain for each in self.known if each.sizes[-1] >= size})

    @property
    def solid(self) -> int:
        """The largest size that enough domains reach; in a small bank, that all of them do."""
        return max(size for size in self.sizes if self.domains_at(size) >= min(ENOUGH_DOMAINS, self.domains_at(0)))

    def strangeness(self, profile: Profile) -> float:
        return likeness.strangeness(self.known, likeness.traits(profile, self.portable))

    def nearest(self, profile: Profile) -> list[Known]:
        distances = likeness.distances(self.known, likeness.traits(profile, self.portable))
        return [self.known[i] for i in np.argsort(distances)]

    def segments_wanted(self, profile: Profile) -> int:
        """How many to score, judging by those in `profile`, for sampling error to be small beside the range."""
        segments, groups, zero = profile.segments, min(_GROUPS, len(profile.segments)), np.zeros(1, int)
        parts = (Profile(segments[first::groups], profile.text) for first in range(groups))
        variance = np.var([predict(self.method, self.weights, part, zero) for part in parts], ddof=1) / groups
        return round(len(segments) * variance / (_SAMPLING_SHARE * self._spread.level) ** 2)

    def curve(self, profile: Profile, segments: int = ENOUGH_SEGMENTS) -> Curve:
        """For a text with so many distinct segments."""
        centre = predict(self.method, self.weights, profile, SIZES)
        widening = max(1.0, self.strangeness(profile)) * max(1.0, ENOUGH_SEGMENTS / segments) ** 0.2
        spread = replace(self._spread, level=0) if self.portable else self._spread
        draws = spread.draws(centre, min(widening, _MOST_WIDENING))
        return Curve(centre, draws, self.sizes[-1], has_level=not self.portable)

    def with_pilot(self, curve: Curve, profile: Profile, pilot: Pilot) -> Curve:
        """The pilot's score, less however much easier than the whole text its segments were forecast to be."""
        zero = np.zeros(1, int)
        whole, part = (
            predict(self.method, self.weights, each, zero) for each in (profile, Profile(pilot.features, profile.text))
        )
        noise = max(pilot.chrf.std(ddof=1) / np.sqrt(len(pilot.chrf)), _BASELINE_NOISE)
        return _given(curve, zero, pilot.chrf.mean() + whole - part, np.array([noise]))


def _given(curve: Curve, sizes: np.ndarray, chrf: np.ndarray, noise: np.ndarray) -> Curve:
    if not curve.has_level:
        curve = curve.starting_near(chrf[0] - float(curve.gains(sizes[0])), _UNKNOWN_LEVEL)
    return curve.given(sizes, chrf, noise)


def with_scores(curve: Curve, observed: Mapping[int, float]) -> Curve:
    """The curve after the user's own runs, by total size."""
    sizes = np.array(sorted(observed))
    return _given(curve, sizes, np.array([observed[n] for n in sizes]), np.where(sizes, _RUN_NOISE, _BASELINE_NOISE))


def train(
    method: str,
    setup: Setup,
    domains: Sequence[Measured],
    seed: int = 0,
    progress: Callable[[Sequence[Measured]], Iterable[Measured]] = iter,
) -> Trained:
    """Fit once without each domain, to learn how wrong a forecast for a new one is, and once on them all."""
    if len(domains) < 2:
        raise DapError(
            f"a predictor needs at least two domains with size 0 and another size, and the bank has {len(domains)}; "
            "ranges come from domains left out of training, so measure more of them"
        )
    predictor, known = PREDICTORS[method], []
    for domain in progress(domains):
        weights = predictor.fit([other for other in domains if other is not domain], seed)
        held_out = predict(method, weights, domain.profile, domain.sizes)
        known.append(
            Known(domain.name, domain.family, domain.sizes, domain.curve, held_out, likeness.traits(domain.profile))
        )
    return Trained(method, setup, predictor.fit(domains, seed), tuple(known))
