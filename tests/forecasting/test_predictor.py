import dataclasses
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import simulated

from dap.errors import DapError
from dap.forecasting import storage
from dap.forecasting.predictor import joined, train
from dap.observations.rows import OWN_STUDY
from dap.research.evaluation.experiments import Given
from dap.research.evaluation.splitters import independent
from dap.research.methods import METHODS
from dap.text.languages import Pair

DOMAINS, NEW = simulated.domains(8), simulated.profile(0.5, 0.5)


def with_curve(domain, sizes, curve):
    chrf = np.array(curve, float)[:, None] * np.ones(simulated.SCORED)
    return dataclasses.replace(domain, sizes=np.array(sizes), chrf=chrf)


def forecast(predictor, profile=NEW, segments=5000):
    return predictor.curve(predictor.task(simulated.SETUP, profile, segments=segments), (), profile)


@pytest.fixture
def stored(invented_predictor, tmp_path):
    return Path(shutil.copytree(invented_predictor, tmp_path / "predictor"))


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
        predictor = train(name, training)
        curves = (Given().curve(predictor, each, ranges=False).drawn_scores(each.sizes)[0] for each in unseen)
        return np.mean([abs(curve - each.curve) for curve, each in zip(curves, unseen, strict=True)])

    assert error(method) < 0.6 * error("mean-curve")


@pytest.mark.parametrize(("method", "curve"), [("default", [50, 41]), ("default", [100, 100]), ("exp3", [0, 0])])
def test_falling_full_and_empty_curves_give_forecasts_on_the_scale(method, curve):
    found = forecast(train(method, [with_curve(domain, [0, 300], curve) for domain in DOMAINS[:3]]))
    assert 0 <= found.scores.min() <= found.scores.max() <= 100
    assert found.score(0).value == pytest.approx(curve[0], abs=2)


@pytest.mark.parametrize("method", ["default", "xgboost-instance"])
def test_a_stored_predictor_forecasts_the_same(method, tmp_path):
    trained = train(method, DOMAINS[:2])
    storage.save(trained, tmp_path)
    loaded = storage.load(tmp_path)
    assert loaded.setups == [simulated.SETUP]
    assert vars(forecast(loaded).score(700)) == pytest.approx(vars(forecast(trained).score(700)), abs=0.02)
    assert {file.suffix for file in tmp_path.iterdir()} == {".json", ".safetensors"}


def test_a_published_method_keeps_its_own_point_and_gets_a_range():
    trained = train("mean-curve", DOMAINS)
    gain = forecast(trained).gain(1000)
    assert gain.low < gain.value == pytest.approx(np.mean([each.gains[-1] for each in DOMAINS]))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "upgrade DaP"),
        ({"method": "later"}, "upgrade DaP"),
        ({"curves": []}, "damaged"),
        ({"weights": "gone"}, "damaged"),
        ({"setups": 3}, "damaged"),
        ({"method": "portable"}, "damaged"),
    ],
)
def test_a_changed_manifest_is_refused(change, message, stored):
    manifest = stored / storage.MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(DapError, match=message):
        storage.load(stored)


def test_one_changed_byte_of_the_weights_is_noticed(stored):
    [file] = stored.glob("*.safetensors")
    file.write_bytes(file.read_bytes()[:-1] + b"\x01")
    with pytest.raises(DapError, match="damaged"):
        storage.load(stored)


def test_a_test_set_of_neighbours_does_not_alone_say_how_much_a_banks_text_clusters():
    def in_pairs(domain):
        segments = domain.profile.segments[::2]
        return dataclasses.replace(domain, profile=dataclasses.replace(domain.profile, segments=segments + segments))

    paired = [in_pairs(each) for each in DOMAINS]
    drawn = np.mean([np.log(each.pilot.features.clustering) for each in paired])
    tested = np.mean([np.log(each.profile.segments.clustering) for each in paired])
    learnt = train("default", paired).probes[simulated.SETUP].usual[1]
    assert abs(learnt - drawn) < abs(learnt - tested)


def test_eighty_percent_ranges_hold_about_that_share_of_new_domains():
    trained, held = train("default", simulated.domains(40)), []
    for domain in simulated.domains(50, seed=1):
        curve = forecast(trained, domain.profile)
        truths = ((curve.score(0), domain.curve[0]), (curve.gain(1000), domain.gains[-1]))
        held.append([estimate.low <= truth <= estimate.high for estimate, truth in truths])
    assert np.mean(held, 0) == pytest.approx([0.83, 0.83], abs=0.15)


def test_a_short_text_gets_a_wider_range(invented_predictor):
    usual, short = (forecast(storage.load(invented_predictor), segments=n).gain(1000) for n in (5000, 100))
    assert short.high - short.low > 1.1 * (usual.high - usual.low)


def test_a_domain_that_is_left_out_is_left_out_of_the_shipped_banks_too():
    curves = joined(train("default", DOMAINS[:2]), storage.shipped(), ["erp"]).model.curves
    domains = {task.domain for task in curves if task.study == OWN_STUDY}
    assert {"domain0", "law"} <= domains and "erp" not in domains


@pytest.mark.parametrize("method", ["dap", "xgboost-instance"])
def test_a_method_does_without_labse_unless_every_domain_has_it(method):
    lacking = dataclasses.replace(DOMAINS[0], profile=DOMAINS[0].profile.without({"labse"}))
    predictor = train(method, [lacking, DOMAINS[1]])
    assert "labse" not in predictor.features and "labse" in METHODS[method].features
    assert predictor.point(NEW.without({"labse"})).scores == pytest.approx(predictor.point(NEW).scores)


def test_a_feature_that_a_method_needs_and_a_domain_lacks_is_named():
    lacking = dataclasses.replace(DOMAINS[0], profile=DOMAINS[0].profile.without({"margin"}))
    with pytest.raises(DapError, match=r"margin, which the domain domain0 lacks; run 'dap bank refresh'"):
        train("dap", [lacking, *DOMAINS[1:]])


def test_a_portable_forecast_is_scored_without_its_model_or_else_without_its_pair():
    def in_bank(**setup):
        return [dataclasses.replace(each, setup=dataclasses.replace(each.setup, **setup)) for each in DOMAINS]

    french, other = in_bank(pair=Pair("en", "fr")), in_bank(model="other/model")
    assert independent(DOMAINS + french + other, DOMAINS[0], other_system=True) == other[1:]
    assert independent(DOMAINS + french, DOMAINS[0], other_system=True) == french[1:]
    assert independent(DOMAINS, DOMAINS[0], other_system=True) == []
