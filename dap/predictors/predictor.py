"""A fitted method with the record of its errors: everything that a forecast needs from a bank."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dap.curves.curve import SIZES, Curve
from dap.errors import DapError
from dap.observations.bank.records import MeasuredCurve, Setup
from dap.predictors.methods import METHODS, VERSIONS
from dap.predictors.methods.base import Method, Weights
from dap.predictors.methods.default import TYPICAL
from dap.predictors.uncertainty import similarity
from dap.predictors.uncertainty.first_ranges import FirstErrorModel
from dap.predictors.uncertainty.out_of_fold import OutOfFold
from dap.predictors.uncertainty.ranges import ErrorModel
from dap_features.profile import Profile, SegmentFeatures

ENOUGH_DOMAINS = 10
ENOUGH_SEGMENTS = 1000  # distinct ones; a shorter text gets a wider range
LABSE = "labse"  # the one feature that a method can do without, as it takes a large download
RANGES = (FirstErrorModel.of, ErrorModel.of)  # by version
_MOST_WIDENING = 3.0
_SAMPLING_SHARE = 0.1  # of the predictor's own error; so much sampling error widens a range by half a percent
_GROUPS = 50  # of scored segments, whose forecasts show the sampling error


@dataclass(frozen=True, eq=False)
class Predictor:
    name: str  # of its method
    version: int  # of that method, from 1
    setup: Setup
    features: tuple[str, ...]  # those that a forecast must compute
    weights: Weights
    out_of_fold: tuple[OutOfFold, ...] = ()  # without these, its curves have no ranges
    ranges_version: int = len(RANGES)

    @property
    def method(self) -> Method:
        return VERSIONS[self.name][self.version - 1]

    @property
    def calibrated(self) -> bool:
        """Whether its errors were measured on this very model and pair."""
        return not self.method.portable

    @property
    def recipe(self) -> str:
        recipe = self.setup.recipe
        if self.calibrated:
            return str(recipe)
        return f"full fine-tuning, {recipe.epochs} epochs, batch {recipe.batch}, a learning rate that suits it"

    @cached_property
    def sizes(self) -> list[int]:
        return sorted({0, *(int(size) for domain in self.out_of_fold for size in domain.sizes)})

    @cached_property
    def errors(self) -> ErrorModel | FirstErrorModel:
        return RANGES[self.ranges_version - 1](self.out_of_fold, self.supported_size)

    def domains_at(self, size: int) -> int:
        """How many training domains were measured at this size or a larger one."""
        return len({each.domain for each in self.out_of_fold if each.sizes[-1] >= size})

    @property
    def supported_size(self) -> int:
        """The largest size that enough domains reach; in a small bank, that all of them do."""
        return max(size for size in self.sizes if self.domains_at(size) >= min(ENOUGH_DOMAINS, self.domains_at(0)))

    def novelty(self, profile: Profile) -> float:
        return similarity.novelty(self.out_of_fold, self.method.traits(profile))

    def nearest(self, profile: Profile) -> list[OutOfFold]:
        distances = similarity.distances(self.out_of_fold, self.method.traits(profile))
        return [self.out_of_fold[at] for at in np.argsort(distances)]

    def level_of(self, segments: SegmentFeatures, profile: Profile) -> float:
        """The forecast chrF at size 0 of some segments of the text; 0 from a method that gives no level."""
        return float(
            self.method.predict(self.weights, Profile(segments, profile.text), np.zeros(1, int))[0].clip(0, 100)
        )

    def segments_wanted(self, profile: Profile) -> int:
        """How many to score, judging by those in `profile`, for sampling error to be small beside the range."""
        segments, groups = profile.segments, min(_GROUPS, len(profile.segments))
        variance = np.var([self.level_of(segments[first::groups], profile) for first in range(groups)], ddof=1) / groups
        return round(len(segments) * variance / (_SAMPLING_SHARE * self.errors.level) ** 2)

    def curve(self, profile: Profile, segments: int = ENOUGH_SEGMENTS) -> Curve:
        """For a text with so many distinct segments."""
        values = np.asarray(self.method.predict(self.weights, profile, SIZES), float)[None]
        curve = (
            Curve.of_scores(values, self.sizes[-1]) if self.method.gives_level else Curve(values, None, self.sizes[-1])
        )
        if not self.out_of_fold:
            return curve
        widening = max(1.0, self.novelty(profile)) * max(1.0, ENOUGH_SEGMENTS / segments) ** 0.2
        return self.errors.around(curve, min(widening, _MOST_WIDENING))

    def without_text(self) -> "tuple[Predictor, Curve]":
        """Of a portable one: the mean of its domains' curves, with the errors that it makes on them."""
        curve = Curve(self.weights[TYPICAL][None], None, self.sizes[-1])
        errors = tuple(replace(each, forecast_gains=curve.gains(each.sizes)) for each in self.out_of_fold)
        blind = replace(self, out_of_fold=errors)
        return blind, blind.errors.around(curve, 1)


def _version(name: str, domains: Sequence[MeasuredCurve]) -> int:
    """The last one whose features every domain has."""
    for version, method in reversed(list(enumerate(VERSIONS[name], 1))):
        lacking = [(feature, each.name) for each in domains for feature in set(method.features) - each.profile.names]
        if not (needed := [each for each in lacking if each[0] != LABSE]):
            return version
    feature, domain = min(needed)
    raise DapError(f"{name} reads the feature {feature}, which the domain {domain} lacks; run 'dap bank refresh'")


def fit(name: str, domains: Sequence[MeasuredCurve], seed: int = 0, version: int | None = None) -> Predictor:
    """For the model and pair of the first domain, and without ranges."""
    version = version or _version(name, domains)
    method = VERSIONS[name][version - 1]
    if not method.pools_banks and len({each.setup for each in domains}) > 1:
        raise DapError(
            f"this {name} holds for one model and pair; give one bank"
            + ", or run 'dap bank refresh' on each" * METHODS[name].pools_banks
        )
    if lacking := {feature for each in domains for feature in set(method.features) - each.profile.names}:
        domains = [replace(each, profile=each.profile.without(lacking)) for each in domains]
    features = tuple(feature for feature in method.features if feature not in lacking)
    return Predictor(name, version, domains[0].setup, features, method.fit(domains, seed))


def independent(domains: Sequence[MeasuredCurve], of: MeasuredCurve, portable: bool = False) -> list[MeasuredCurve]:
    """What may train a forecast of one domain, with its own bank's first.

    Banks share source sentences, so its name is left out of them all. `portable` leaves out its model too, in every
    pair, since a model's other pairs say more of it than a new model's user will know. With one model, only the pair.
    """
    others = sorted((each for each in domains if each.name != of.name), key=lambda each: each.setup != of.setup)
    if not portable:
        return others
    other_models = [each for each in others if each.setup.model != of.setup.model]
    return other_models or [each for each in others if each.setup.pair != of.setup.pair]


def train(
    name: str,
    domains: Sequence[MeasuredCurve],
    seed: int = 0,
    progress: Callable[[Sequence[MeasuredCurve]], Iterable[MeasuredCurve]] = iter,
) -> Predictor:
    """Fit once without each domain, to learn how wrong a forecast for a new one is, and once on them all.

    The errors are those of the first bank where it has enough domains, and otherwise those of every bank.
    """
    own, method = [each for each in domains if each.setup == domains[0].setup], METHODS[name]
    if (count := len({each.name for each in (domains if method.portable else own)})) < 2:
        raise DapError(
            f"a predictor needs at least two domains with size 0 and another size, and the bank has {count}; "
            "ranges come from domains left out of training, so measure more of them"
        )
    whole, errors = fit(name, domains, seed), []
    across = method.portable and all(independent(domains, each, True) for each in domains)
    for domain in progress(domains if method.portable or len(own) < ENOUGH_DOMAINS else own):
        training = independent(domains, domain, across)
        if method.portable or training[0].setup == domain.setup:
            curve = fit(name, training, seed, whole.version).curve(domain.profile)
            named = method.portable or domain.setup != whole.setup
            errors.append(OutOfFold.of(domain, curve, whole.method.traits(domain.profile), named))
    return replace(whole, out_of_fold=tuple(errors))
