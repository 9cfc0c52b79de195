import numpy as np
import pytest
from scipy.stats import multivariate_normal

from dap.model.process import DesignMatrix, Effect, Normal, Process, fit_spreads


def test_a_kernel_is_the_sum_of_its_effects_worked_by_hand():
    design = DesignMatrix({"all": "aaa", "domain": "xxy"}, {"size": np.array([[1.0], [2.0], [3.0]])})
    effects = [Effect("all", ("size",)), Effect("domain")]
    process = Process(effects, {"all * size": 2, "domain": 3}, design, np.zeros(3), np.ones(3))
    assert process.covariance(design, design).tolist() == [[13, 17, 12], [17, 25, 24], [12, 24, 45]]


def test_a_near_effect_falls_off_with_distance_worked_by_hand():
    places = np.array([[0.0, 0.0], [0.6, 0.8], [30.0, 0.0], [0.0, 0.0]])
    design = DesignMatrix({"all": "aaab"}, {"place": places})
    process = Process([Effect("all", near="place")], {"all near place": 2}, design, np.zeros(4), np.ones(4))
    assert process.covariance(design, design)[0] == pytest.approx([4, 4 * np.exp(-0.5), 0, 0])


def test_a_value_moves_the_rows_that_share_its_label_and_no_other_worked_by_hand():
    seen = DesignMatrix({"domain": "x"}, {})
    process = Process([Effect("domain")], {"domain": 4}, seen, np.array([10.0]), np.array([3.0]))
    found = process.at(DesignMatrix({"domain": "xy"}, {}))
    assert found.mean == pytest.approx([10 * 16 / 25, 0])
    assert found.covariance == pytest.approx(np.diag([16 * 9 / 25, 16]))


def test_conditioning_is_bayes_rule_and_its_density_is_scipys():
    after, density = Normal(np.full(2, 50.0), np.full((2, 2), 16.0)).given(np.array([60.0]), np.array([3.0]))
    assert (after.mean.item(), after.covariance.item()) == pytest.approx((50 + 10 * 16 / 25, 1 / (1 / 16 + 1 / 9)))
    assert density - np.log(2 * np.pi) / 2 == pytest.approx(multivariate_normal(50, 25).logpdf(60))


def test_the_spreads_of_two_effects_are_recovered():
    rng, domains = np.random.default_rng(0), np.arange(300) // 3
    values = rng.normal(0, 2, 100)[domains] + rng.normal(0, 0.5, 300)
    effects = [Effect("domain", guess=1), Effect("row", guess=1)]
    design = DesignMatrix({"domain": domains, "row": range(300)}, {})
    assert fit_spreads(effects, design, values, np.full(300, 1e-3)) == pytest.approx(
        {"domain": 2, "row": 0.5}, rel=0.15
    )
