import dataclasses
import json

import numpy as np
import pytest
import simulated

from dap.curves.curve import SIZES
from dap.errors import DapError
from dap.predictors import storage
from dap.predictors.methods import METHODS
from dap.predictors.predictor import fit, independent, train
from dap.text.languages import Pair

DOMAINS, NEW = simulated.domains(8), simulated.profile(0.5, 0.5)


def with_curve(domain, sizes, curve):
    chrf = np.array(curve, float)[:, None] * np.ones(simulated.SCORED)
    return dataclasses.replace(domain, sizes=np.array(sizes), chrf=chrf)


def test_mean_curve_worked_by_hand():
    domains = [with_curve(DOMAINS[0], [0, 100, 1000], [40, 42, 50]), with_curve(DOMAINS[1], [0, 100], [60, 60])]
    weights = METHODS["mean-curve"].fit(domains, 0)
    assert METHODS["mean-curve"].predict(weights, NEW, np.array([0, 100, 1000])).tolist() == [50, 51, 60]


def test_exp3_recovers_its_own_law():
    sizes = np.array([0, 100, 1000, 10_000])
    curve = 100 * (0.7 - np.exp(-0.2 * np.log1p(sizes) - 1.5))
    weights = METHODS["exp3"].fit([with_curve(DOMAINS[0], sizes, curve)], 0)
    assert weights["abc"] == pytest.approx([0.2, -1.5, 0.7], abs=1e-3)


@pytest.mark.parametrize("method", ["default", "dap"])
def test_reading_the_text_beats_the_mean_curve_where_the_text_holds_the_answer(method):
    training, unseen = simulated.domains(16), simulated.domains(12, seed=1)

    def error(name):
        weights = METHODS[name].fit(training, 0)
        return np.mean([abs(METHODS[name].predict(weights, each.profile, each.sizes) - each.curve) for each in unseen])

    assert error(method) < 0.6 * error("mean-curve")


@pytest.mark.parametrize("method", ["default", "exp3", "mean-curve", "xgboost-corpus"])
@pytest.mark.parametrize("curve", [[50, 50], [50, 41], [0, 0], [100, 100]])
def test_flat_falling_and_two_point_curves_give_finite_forecasts(method, curve):
    trained = train(method, [with_curve(domain, [0, 300], curve) for domain in DOMAINS[:3]])
    forecast = trained.curve(NEW)
    scores = forecast.levels[:, None] + forecast.paths
    assert -1e-9 <= scores.min() <= scores.max() <= 100 + 1e-9
    assert forecast.chrf(0).value == pytest.approx(np.mean(curve) if method == "exp3" else curve[0], abs=2)


@pytest.mark.parametrize("method", ["default", "dap-no-corpus", "xgboost-instance"])
def test_a_stored_predictor_forecasts_the_same(method, tmp_path):
    trained = train(method, DOMAINS[:2])
    storage.save(trained, tmp_path)
    loaded = storage.load(tmp_path)
    assert (loaded.setup, loaded.sizes) == (simulated.SETUP, [0, 300, 1000])
    np.testing.assert_allclose(loaded.curve(NEW).paths, trained.curve(NEW).paths, atol=1e-2)
    np.testing.assert_allclose(loaded.curve(NEW).levels, trained.curve(NEW).levels, atol=1e-2)
    assert {file.suffix for file in tmp_path.iterdir()} == {".json", ".safetensors"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "upgrade DaP"),
        ({"method_version": 99}, "upgrade DaP"),
        ({"domains": []}, "damaged"),
        ({"weights": "gone"}, "damaged"),
        ({"recipe": 3}, "damaged"),
        ({"method": "portable"}, "damaged"),
    ],
)
def test_a_changed_manifest_is_refused(change, message, tmp_path):
    storage.save(train("default", DOMAINS[:3]), tmp_path)
    manifest = tmp_path / storage.MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(DapError, match=message):
        storage.load(tmp_path)


def test_one_changed_byte_of_the_weights_is_noticed(tmp_path):
    storage.save(train("mean-curve", DOMAINS), tmp_path)
    [file] = tmp_path.glob("*.safetensors")
    file.write_bytes(file.read_bytes()[:-1] + b"\x01")
    with pytest.raises(DapError, match="damaged"):
        storage.load(tmp_path)


def test_eighty_percent_ranges_hold_about_that_share_of_new_domains():
    trained, held = train("default", simulated.domains(40)), []
    for domain in simulated.domains(100, seed=1):
        curve = trained.curve(domain.profile)
        truths = ((curve.chrf(0), domain.curve[0]), (curve.gain(1000), domain.gains[-1]))
        held.append([estimate.low <= truth <= estimate.high for estimate, truth in truths])
    assert np.mean(held, 0) == pytest.approx([0.8, 0.8], abs=0.13)


def test_ranges_widen_for_a_short_text_a_strange_text_and_an_unmeasured_size():
    trained = train("mean-curve", DOMAINS)

    def width(profile=NEW, segments=5000, size=1000):
        gain = trained.curve(profile, segments).gain(size)
        return gain.high - gain.low

    assert min(width(segments=100), width(simulated.profile(3.0, 0.5)), width(size=10_000)) > 1.2 * width()


def test_past_a_point_a_stranger_text_gets_no_wider_range():
    trained = train("mean-curve", DOMAINS)
    usual, strange, stranger = (trained.curve(simulated.profile(ease, 0.5)).gain(1000) for ease in (0.5, 30, 60))
    assert strange == stranger and strange.high - strange.low > 2.5 * (usual.high - usual.low)


def test_the_default_curve_stays_on_the_scale_at_any_size():
    weights = METHODS["default"].fit(DOMAINS, 0)
    curve = METHODS["default"].predict(weights, simulated.profile(0.9, 1.0), SIZES)
    assert 0 < curve.min() < curve.max() <= 100


def test_a_domain_in_several_banks_is_left_out_of_them_all():
    other = dataclasses.replace(simulated.SETUP, model="other/model")
    twins = [dataclasses.replace(each, setup=other) for each in DOMAINS[:4]]
    wild = with_curve(twins[0], [0, 300, 1000], [10, 60, 90])
    before, after = (train("portable", [*DOMAINS[:4], twin, *twins[1:]]).out_of_fold for twin in (twins[0], wild))
    same = [np.array_equal(a.forecast_gains, b.forecast_gains) for a, b in zip(before[:4], after[:4], strict=True)]
    assert same == [True, False, False, False]
    assert (before[0].name, before[0].forecast_level) == ("domain0, model en-de", None)


@pytest.mark.parametrize("method", ["dap", "xgboost-instance"])
def test_a_method_does_without_labse_unless_every_domain_has_it(method):
    lacking = dataclasses.replace(DOMAINS[0], profile=DOMAINS[0].profile.without({"labse"}))
    predictor = fit(method, [lacking, DOMAINS[1]])
    assert "labse" not in predictor.features and "labse" in METHODS[method].features
    assert predictor.curve(NEW.without({"labse"})).level == pytest.approx(predictor.curve(NEW).level)


def test_a_feature_that_a_method_needs_and_a_domain_lacks_is_named():
    lacking = dataclasses.replace(DOMAINS[0], profile=DOMAINS[0].profile.without({"margin"}))
    with pytest.raises(DapError, match=r"margin, which the domain domain0 lacks; run 'dap bank refresh'"):
        fit("default", [lacking, *DOMAINS[1:]])


def test_a_portable_forecast_is_scored_without_its_model_or_else_without_its_pair():
    def in_bank(**setup):
        return [dataclasses.replace(each, setup=dataclasses.replace(each.setup, **setup)) for each in DOMAINS]

    french, other = in_bank(pair=Pair("en", "fr")), in_bank(model="other/model")
    assert independent(DOMAINS + french + other, DOMAINS[0], portable=True) == other[1:]
    assert independent(DOMAINS + french, DOMAINS[0], portable=True) == french[1:]
    assert independent(DOMAINS, DOMAINS[0], portable=True) == []
