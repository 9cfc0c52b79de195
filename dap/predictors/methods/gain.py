"""The gain at n, in chrF points: what the n sentences hold of the text is learnt early, and the rest keeps growing.

    gain(n) = factor * (n / (n + 150) * (a * repeated(n)^r * entropy^e * letters^l + d)  +  b * log(1 + n / 3000))

`repeated` and `letters` are the repetition features. `entropy` is the baseline's, as a multiple of its mean over that
model's domains. `d` may be negative, so a curve may dip at first; the last term never stops rising. `factor` belongs to
a model, pair and recipe, and is 1 for one that was never measured.

The fit is a maximum a posteriori estimate under normal priors. Errors count in arcsinh units, so relatively for a large
gain: formulaic text is fitted, and not set aside as an outlier.
"""

from collections.abc import Sequence

import numpy as np

from dap.bank.records import MeasuredCurve
from dap.predictors.methods.base import Weights
from dap_features.profile import Profile
from dap_features.repetition import REPETITION

_EARLY, _LATE = 150, 3000  # sentences
_USUAL_SHARE, _USUAL_LETTERS, _LEAST_SHARE = 0.1, 55, 0.002
# Means and standard deviations of log a, r, e, l, d and log b, and then of each log factor.
_PRIOR = np.array([[1.0, 0.5, 1.0, 0.0, 0.0, 0.0], [1.5, 0.3, 1.0, 0.3, 1.0, 1.0]])
_FACTOR = 0.4
_SCALE, _ERROR = 3.0, 0.35  # chrF, of the arcsinh; the standard deviation of a domain's error, in its units
_STEP_WEIGHT = 1.0  # of the gains between neighbouring sizes, which hold what is known of the late slope
_MARGIN = 0.2  # how far a logarithm may pass those seen in training


def _traits(profile: Profile, sizes: np.ndarray, with_entropy: bool) -> np.ndarray:
    """[sizes, 3] logarithms of `repeated`, `entropy` and `letters`."""
    repeated, letters = profile.text.mean_coverage_at(sizes, REPETITION).T
    entropy = np.full(len(sizes), np.log(max(profile.segments.mean_entropy(), 1e-6)) if with_entropy else 0.0)
    return np.column_stack(
        [np.log((repeated + _LEAST_SHARE) / _USUAL_SHARE), entropy, letters - np.log(_USUAL_LETTERS)]
    )


def _law(parameters: np.ndarray, traits: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    early = np.exp(parameters[0] + traits @ parameters[1:4]) + parameters[4]
    return early * sizes / (sizes + _EARLY) + np.exp(parameters[5]) * np.log1p(sizes / _LATE)


def fit(domains: Sequence[MeasuredCurve], with_entropy: bool, own_factor: bool) -> Weights:
    """The domains may be of several banks. `own_factor` keeps the factor of the first one's."""
    from scipy.optimize import least_squares

    setups = list(dict.fromkeys(each.setup for each in domains))
    counts = np.array([len(each.sizes) - 1 for each in domains])
    bank_of = np.array([setups.index(each.setup) for each in domains])
    banks, firsts = np.repeat(bank_of, counts), counts.cumsum() - counts
    sizes, gains = (np.concatenate([getattr(each, name)[1:] for each in domains]) for name in ("sizes", "gains"))
    traits = np.concatenate([_traits(each.profile, each.sizes[1:], with_entropy) for each in domains])
    entropies = np.bincount(bank_of, traits[firsts, 1]) / np.bincount(bank_of)
    traits[:, 1] -= entropies[banks]
    shares = 1 / np.sqrt(np.repeat(counts, counts))  # a domain counts once, however many sizes it has
    later = np.setdiff1d(np.arange(len(sizes)), firsts)
    means, deviations = np.hstack([_PRIOR, np.tile([[0], [_FACTOR]], len(setups))])

    def errors(parameters: np.ndarray) -> np.ndarray:
        fitted = np.exp(parameters[6:])[banks] * _law(parameters, traits, sizes)
        whole = (np.arcsinh(fitted / _SCALE) - np.arcsinh(gains / _SCALE)) * shares
        fitted_steps, steps = (np.arcsinh(np.diff(each)[later - 1] / _SCALE) for each in (fitted, gains))
        return np.r_[np.r_[whole, _STEP_WEIGHT * (fitted_steps - steps)] / _ERROR, (parameters - means) / deviations]

    found = least_squares(errors, means, method="lm").x
    bounds = np.array([traits.min(0) - _MARGIN, traits.max(0) + _MARGIN])
    bounds[:, 0] = -np.inf, np.inf  # a share is bounded already, and has to grow past the sizes measured
    weights = {"gain.law": found[:6], "gain.factor": np.exp(found[6:7] * own_factor), "gain.bounds": bounds}
    return weights | {"gain.entropy": entropies[:1]} if with_entropy else weights


def predict(weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
    """[sizes] chrF points."""
    traits = _traits(profile, sizes, "gain.entropy" in weights)
    traits[:, 1] -= weights.get("gain.entropy", 0)
    return weights["gain.factor"] * _law(weights["gain.law"], traits.clip(*weights["gain.bounds"]), sizes)
