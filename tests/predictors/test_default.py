import dataclasses

import numpy as np
import pytest
import simulated
from sklearn.linear_model import Ridge

from dap.curves.curve import SIZES
from dap.predictors.methods import gain, level

DOMAINS = simulated.domains(8)


def ridge(rows, targets, penalties):
    return level.ridge(rows.T @ rows, rows.T @ targets, targets, penalties)


def test_ridge_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    rows, targets = rng.normal(size=(50, 6)), rng.normal(size=50)
    expected = Ridge(7.0, fit_intercept=False).fit(rows, targets).coef_
    assert ridge(rows, targets, np.array([7.0])) == pytest.approx(expected)


def test_ridge_shrinks_noise_and_keeps_a_signal():
    rng = np.random.default_rng(0)
    rows, noise, penalties = rng.normal(size=(200, 40)), rng.normal(size=200), np.array([1e-3, 1e6])
    assert abs(ridge(rows, noise, penalties)).max() < 1e-3
    assert ridge(rows, noise + 5 * rows[:, 0], penalties)[0] == pytest.approx(5, abs=0.3)


def test_one_domains_odd_level_moves_the_intercept_and_no_slope():
    odd = dataclasses.replace(DOMAINS[0], chrf=DOMAINS[0].chrf - 16)
    before, after = level.fit(DOMAINS), level.fit([odd, *DOMAINS[1:]])
    assert after["level.slopes"] == pytest.approx(before["level.slopes"], abs=1e-6)
    assert after["level.intercept"] == pytest.approx(before["level.intercept"] - 16 / 8)


def fitted(domains, reads_model=True):
    return gain.fit(domains, reads_model, own_factor=True)


def test_the_gain_starts_at_zero_and_is_larger_for_text_that_repeats():
    weights = fitted(DOMAINS)
    varied, formulaic = (gain.predict(weights, simulated.profile(0.5, share), SIZES) for share in (0.1, 0.9))
    assert varied[0] == formulaic[0] == 0
    assert (formulaic[1:] > varied[1:]).all()


def test_a_dip_that_every_domain_shows_is_forecast():
    dipping = [dataclasses.replace(each, chrf=each.chrf[0] + np.array([[0], [-2], [0]])) for each in DOMAINS]
    at = gain.predict(fitted(dipping), DOMAINS[0].profile, np.array([300, 10_000]))
    assert at[0] < -1 < 0 < at[1]


def test_formulaic_text_that_gains_far_more_than_the_rest_is_fitted():
    usual = [each for each in simulated.domains(30) if each.gains[-1] < 6]
    formulaic = [
        dataclasses.replace(each, profile=simulated.profile(0.5, 2.0), chrf=each.chrf[0] + np.array([[0], [13], [20]]))
        for each in DOMAINS[:2]
    ]
    [at] = gain.predict(fitted(usual + formulaic), simulated.profile(0.5, 2.0), np.array([1000]))
    assert len(usual) > 8 and at == pytest.approx(20, rel=0.2)


def test_the_gain_keeps_growing_where_the_text_holds_nothing_new():
    late = np.diff(gain.predict(fitted(DOMAINS), simulated.profile(0.5, 0.0), 10 ** np.arange(4, 7)))
    assert 0 < late[0] < late[1]


def test_a_bank_of_two_domains_moves_its_own_model_towards_them_and_no_other():
    other = dataclasses.replace(simulated.SETUP, model="other/model")
    doubled = [dataclasses.replace(each, setup=other, chrf=2 * each.chrf - each.chrf[0]) for each in DOMAINS[:2]]
    own, theirs, alone = (
        gain.predict(fitted(each), DOMAINS[5].profile, np.array([1000]))[0]
        for each in (doubled + DOMAINS, DOMAINS + doubled, DOMAINS)
    )
    assert 1.3 * alone < own < 2 * alone and theirs == pytest.approx(alone, rel=0.1)


def test_the_portable_gain_reads_nothing_of_the_model():
    weights = fitted(DOMAINS, reads_model=False)
    hard, easy = (gain.predict(weights, simulated.profile(ease, 0.5), SIZES) for ease in (0.1, 0.9))
    assert hard.tolist() == easy.tolist()


def templated(profile, templates):
    """The same text, were its segments variants of so many templates."""
    rng, rows = np.random.default_rng(templates), np.arange(simulated.SCORED)
    encoder = rng.normal(size=(templates, 64))[rows % templates] + rng.normal(0, 0.5, (len(rows), 64))
    return dataclasses.replace(profile, segments=dataclasses.replace(profile.segments, encoder=encoder))


def test_text_whose_segments_cluster_is_forecast_the_gain_of_others_that_do():
    def like(domain, templates, gains):
        chrf = domain.chrf[0] + np.array(gains)[:, None]
        return dataclasses.replace(domain, profile=templated(DOMAINS[0].profile, templates), chrf=chrf)

    domains = [like(each, *kind) for each in DOMAINS for kind in ((60, [0, 1, 2]), (5, [0, 10, 16]))]
    varied, clustered = (
        gain.predict(fitted(domains), templated(DOMAINS[0].profile, count), np.array([1000]))[0] for count in (61, 6)
    )
    assert varied == pytest.approx(2, abs=1) and clustered == pytest.approx(16, rel=0.2)
