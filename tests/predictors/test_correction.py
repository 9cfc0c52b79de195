import dataclasses

import numpy as np
import pytest
import simulated
from scipy.integrate import dblquad
from scipy.stats import multivariate_normal
from sklearn.linear_model import Ridge

from dap.predictors.methods import METHODS, correction, gain

SIZES = np.array([0, 300, 1000])
DEFAULT = METHODS["default"]


def test_with_one_penalty_it_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    rows, targets = rng.normal(3, 1, (12, 40)), rng.normal(5, 1, 12)
    expected = Ridge(7.0).fit(rows, targets).coef_
    assert correction.averaged_ridge(rows, targets, np.array([7.0])) == pytest.approx(expected)


def test_penalties_count_by_their_likelihood_as_scipy_integrates_it():
    rng = np.random.default_rng(1)
    rows, targets, penalties = rng.normal(size=(6, 3)), rng.normal(size=6), np.array([0.5, 8.0])

    def likelihood(penalty):
        normal = multivariate_normal(cov=np.eye(6) + rows @ rows.T / penalty)
        return dblquad(
            lambda intercept, log_noise: normal.pdf((targets - intercept) / np.exp(log_noise)) / np.exp(6 * log_noise),
            *(-3, 3, -20, 20),
            epsabs=1e-8,
        )[0]

    each = [Ridge(penalty).fit(rows, targets).coef_ for penalty in penalties]
    expected = np.average(each, 0, [likelihood(penalty) for penalty in penalties])
    assert correction.averaged_ridge(rows, targets, penalties) == pytest.approx(expected, rel=0.01)


def of_kind(domain, kind):
    """The encoder gets a dimension that is the same for all of a domain's segments."""
    segments = domain.profile.segments
    encoder = np.column_stack([segments.encoder, np.full(len(segments), kind)])
    profile = dataclasses.replace(domain.profile, segments=dataclasses.replace(segments, encoder=encoder))
    return dataclasses.replace(domain, profile=profile)


def two_kinds(count):
    """The second kind starts 10 points lower, and gains twice as much."""
    return [
        of_kind(dataclasses.replace(each, chrf=each.chrf + (each.chrf - each.chrf[0] - 10) * (at % 2)), at % 2)
        for at, each in enumerate(simulated.domains(count))
    ]


def forecasts(domains, *kinds):
    weights, [new] = DEFAULT.fit(domains, 0), simulated.domains(1, seed=7)
    return np.array([DEFAULT.predict(weights, of_kind(new, kind).profile, SIZES) for kind in kinds])


def test_a_text_is_forecast_the_level_and_the_gain_of_its_kind():
    first, second = forecasts(two_kinds(24), 0, 1)
    assert second[0] - first[0] == pytest.approx(-10, abs=2)
    assert (second[2] - second[0]) / (first[2] - first[0]) == pytest.approx(2, rel=0.15)


def test_a_text_far_beyond_every_kind_is_corrected_no_more_than_they_were():
    second, far, further = forecasts(two_kinds(24), 1, 50, 500)
    assert far == pytest.approx(further) and far == pytest.approx(second, rel=0.1)


def test_three_domains_are_too_few_to_tell_kinds_apart():
    first, second = forecasts(two_kinds(3), 0, 1)
    assert first == pytest.approx(second, abs=1e-3)


@pytest.mark.parametrize("errors", [[0, 0, 0, 0], [1, -2, 3, 0]])
def test_domains_that_the_encoder_cannot_tell_apart_get_no_correction(errors):
    same = simulated.profile(0.5, 0.5).segments
    weights = correction.fit("level", [same] * 4, errors)
    assert correction.predict("level", weights, simulated.profile(0.9, 0.5).segments) == pytest.approx(0, abs=1e-6)


def test_a_shift_adds_the_same_to_all_large_sizes():
    domains, sizes = simulated.domains(8), np.array([5000, 10_000, 1_000_000])
    weights = gain.fit(domains, reads_model=True, own_factor=True)
    plain, shifted = (gain.predict(weights, domains[0].profile, sizes, shift) for shift in (0, 0.5))
    assert shifted[0] > plain[0] + 1 and np.diff(shifted) == pytest.approx(np.diff(plain), abs=0.001)


@pytest.mark.parametrize("shift", [-0.7, 1.2])
def test_a_shift_puts_no_corner_in_the_curve(shift):
    domains, sizes = simulated.domains(8), np.arange(800, 1300, 5)
    weights = gain.fit(domains, reads_model=True, own_factor=True)
    plain, shifted = (gain.predict(weights, domains[0].profile, sizes, each) for each in (0, shift))
    steps = np.diff(shifted - plain)
    assert np.abs(steps[1:] / steps[:-1] - 1).max() < 0.2


@pytest.mark.parametrize("shift", [-0.7, 0.0, 1.2])
def test_the_best_shift_is_the_one_that_made_the_gains(shift):
    domains = simulated.domains(8)
    weights, domain = gain.fit(domains, reads_model=True, own_factor=True), domains[0]
    gains = gain.predict(weights, domain.profile, domain.sizes, shift)
    shifted = dataclasses.replace(domain, chrf=domain.chrf[0] + gains[:, None])
    assert gains[0] == 0 and gain.best_shift(weights, shifted) == pytest.approx(shift)
