"""The gain at n, in chrF points: what the n sentences hold of the text is learnt early, and the rest keeps growing.

    gain(n) = factor * (n / (n + 150) * (early(n) + d)  +  b * log(1 + n / 3000))
    early(n) = a * repeated(n)^r * letters^l * entropy^e * clustering^c

`repeated` and `letters` are the repetition features. `entropy` and `clustering` are the baseline's, as multiples of
their means over that model's domains. `d` may be negative, so a curve may dip at first; the last term never stops
rising. `factor` belongs to a model, pair and recipe, and is 1 for one that was never measured.

The fit is a maximum a posteriori estimate under normal priors. Errors count in arcsinh units, so relatively for a large
gain: formulaic text is fitted, and not set aside as an outlier.
"""

from collections.abc import Sequence

import numpy as np

from dap.observations.bank.records import MeasuredCurve
from dap.predictors.methods.base import Weights
from dap_features.profile import Profile
from dap_features.repetition import REPETITION

_EARLY, _LATE = 150, 3000  # sentences
_SHIFTED_TO = 1000  # sentences; text that gains more than expected by about then does not go on to climb faster
_USUAL_SHARE, _USUAL_LETTERS, _LEAST_SHARE = 0.1, 55, 0.002
# Means and standard deviations of log a, r, l, e, c, d and log b, and then of each log factor.
_PRIOR = np.array([[1.0, 0.5, 0.0, 1.0, 1.0, 0.0, 0.0], [1.5, 0.3, 0.3, 1.0, 1.0, 1.0, 1.0]])
_FACTOR = 0.4
_SCALE, _ERROR = 3.0, 0.35  # chrF, of the arcsinh; the standard deviation of a domain's error, in its units
_STEP_WEIGHT = 1.0  # of the gains between neighbouring sizes, which hold what is known of the late slope
_MARGIN = 0.2  # how far a logarithm may pass those seen in training


def _traits(profile: Profile, sizes: np.ndarray, reads_model: bool) -> np.ndarray:
    """[sizes, 4] logarithms of `repeated`, `letters`, `entropy` and `clustering`."""
    repeated, letters = profile.text.mean_coverage_at(sizes, REPETITION).T
    of_text = np.log((repeated + _LEAST_SHARE) / _USUAL_SHARE), letters - np.log(_USUAL_LETTERS)
    of_model = (profile.segments.mean_entropy(), profile.segments.clustering) if reads_model else (1, 1)
    return np.column_stack([*of_text, np.tile(np.log(np.maximum(of_model, 1e-6)), (len(sizes), 1))])


def _onset(sizes: np.ndarray) -> np.ndarray:
    return sizes / (sizes + _EARLY)


def _law(parameters: np.ndarray, traits: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """[2, sizes]: the early term and the late one."""
    log_a, *powers, d, log_b = parameters
    return np.array([(np.exp(log_a + traits @ powers) + d) * _onset(sizes), np.exp(log_b) * np.log1p(sizes / _LATE)])


def fit(domains: Sequence[MeasuredCurve], reads_model: bool, own_factor: bool) -> Weights:
    """The domains may be of several banks. `own_factor` keeps the factor of the first one's."""
    from scipy.optimize import least_squares

    setups = list(dict.fromkeys(each.setup for each in domains))
    counts = np.array([len(each.sizes) - 1 for each in domains])
    bank_of = np.array([setups.index(each.setup) for each in domains])
    banks, firsts = np.repeat(bank_of, counts), counts.cumsum() - counts
    sizes, gains = (np.concatenate([getattr(each, name)[1:] for each in domains]) for name in ("sizes", "gains"))
    traits = np.concatenate([_traits(each.profile, each.sizes[1:], reads_model) for each in domains])
    usual = np.array([traits[firsts[bank_of == bank], 2:].mean(0) for bank in range(len(setups))])
    traits[:, 2:] -= usual[banks]
    shares = 1 / np.sqrt(np.repeat(counts, counts))  # a domain counts once, however many sizes it has
    later = np.setdiff1d(np.arange(len(sizes)), firsts)
    means, deviations = np.hstack([_PRIOR, np.tile([[0], [_FACTOR]], len(setups))])

    def errors(parameters: np.ndarray) -> np.ndarray:
        law, factors = np.split(parameters, [-len(setups)])
        fitted = np.exp(factors)[banks] * _law(law, traits, sizes).sum(0)
        whole = (np.arcsinh(fitted / _SCALE) - np.arcsinh(gains / _SCALE)) * shares
        fitted_steps, steps = (np.arcsinh(np.diff(each)[later - 1] / _SCALE) for each in (fitted, gains))
        return np.r_[np.r_[whole, _STEP_WEIGHT * (fitted_steps - steps)] / _ERROR, (parameters - means) / deviations]

    law, factors = np.split(least_squares(errors, means, method="lm").x, [-len(setups)])
    bounds = np.array([traits.min(0) - _MARGIN, traits.max(0) + _MARGIN])
    bounds[:, 0] = -np.inf, np.inf  # a share is bounded already, and has to grow past the sizes measured
    weights = {"gain.law": law, "gain.factor": np.exp(factors[:1] * own_factor), "gain.bounds": bounds}
    return weights | {"gain.usual": usual[0]} if reads_model else weights


def _terms(weights: Weights, profile: Profile, sizes: np.ndarray) -> np.ndarray:
    traits = _traits(profile, sizes, "gain.usual" in weights)
    traits[:, 2:] -= weights.get("gain.usual", 0)
    return weights["gain.factor"] * _law(weights["gain.law"], traits.clip(*weights["gain.bounds"]), sizes)


def _shifted(weights: Weights, profile: Profile, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """[sizes] each: the part of the gain that a shift moves, how strongly, and the rest."""
    within = _SHIFTED_TO * np.tanh(sizes / _SHIFTED_TO)  # a hard cap would put a corner in the curve, and in its price
    moved = _terms(weights, profile, within)[0]
    return moved, _onset(within), _terms(weights, profile, sizes).sum(0) - moved


def predict(weights: Weights, profile: Profile, sizes: np.ndarray, shift: float = 0.0) -> np.ndarray:
    """[sizes] chrF points. `shift` moves the early term, in arcsinh units."""
    moved, onset, rest = _shifted(weights, profile, sizes)
    return _SCALE * np.sinh(np.arcsinh(moved / _SCALE) + shift * onset) + rest


def best_shift(weights: Weights, domain: MeasuredCurve) -> float:
    """The one that brings the forecast closest to the domain's measured gains."""
    moved, onset, rest = _shifted(weights, domain.profile, domain.sizes)
    return float((np.arcsinh((domain.gains - rest) / _SCALE) - np.arcsinh(moved / _SCALE)) @ onset / (onset @ onset))
