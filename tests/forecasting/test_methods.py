import importlib
import json
from pathlib import Path

import numpy as np
import pytest

from dap.errors import DapError
from dap.forecasting import methods, storage
from dap.forecasting.features import SCORED, FeatureExtractor, Profiled
from dap.model.curve import SIZES
from dap.observations.bank.store import Bank
from dap.text.languages import Pair
from dap_features.profile import Profile

ROOT = Path(__file__).parent.parent.parent


@pytest.mark.parametrize(
    ("model", "pair", "bank"),
    [("t5-small", "en_US-de_AT", "t5-small.en-de"), (None, "de-en", "flan-t5-small.de-en")],
)
def test_the_shipped_method_follows_its_banks_curves_better_than_their_mean(model, pair, bank):
    predictor = methods.predictor_for("dap", model, Pair.parse(pair))
    domains = Bank.open(ROOT / "results/curves" / bank).measured()
    assert predictor.setups[0] == domains[0].setup
    assert predictor.setups[0] in storage.shipped().setups
    assert set(predictor.features) <= domains[0].profile.names
    measured = np.array([each.curve[each.sizes == 1000].item() for each in domains])
    predicted = np.array([np.interp(1000, SIZES, predictor.point(each.profile).scores[0]) for each in domains])
    assert np.mean((predicted - measured) ** 2) < measured.var() / 2


@pytest.mark.parametrize(
    ("method", "model", "pair"), [("dap", None, "ko-en"), ("dap", "acme/large", "en-de"), ("exp3", None, "en-de")]
)
def test_any_other_system_is_told_how_to_train_it(method, model, pair):
    with pytest.raises(DapError, match="dap train") as refused:
        methods.predictor_for(method, model, Pair.parse(pair))
    assert refused.value.settings == ["method", "predictor"]


def test_the_default_serves_every_pair():
    assert methods.predictor_for("default", None, Pair.parse("ko-en")) is storage.shipped()


def test_the_shipped_errors_follow_from_the_folds(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "experiments")
    script = importlib.import_module("shipped_methods")
    assert json.loads(methods.MANIFEST.read_bytes())["methods"] == list(map(script.entry, script.EXPERIMENTS))
    assert methods.shipped_method("dap", None, Pair.parse("en-de")).domains == 47


def test_a_forecast_names_the_method_and_has_the_defaults_own_gain_beside_it(dap, monkeypatch):
    stored = Bank.open(ROOT / "results/curves/flan-t5-small.de-en").measured()[0].profile
    profiled = []

    def profile(self, drawn):
        """As many of a bank's segments as the model would have translated."""
        profiled.append(self._baseline.predictor.name)
        count = None if self._baseline.predictor.method else SCORED
        return Profiled((drawn.test * 5)[:count], Profile(stored.segments[:count], stored.text), [])

    monkeypatch.setattr(FeatureExtractor, "profile", profile)
    Path("a.txt").write_text("".join(f"Bitte öffnen Sie das Ventil {at} der Pumpe.\n" for at in range(2000)), "utf-8")
    asked = "forecast a.txt --pair de-en --sentences 1000 --json"
    own = dap(f"{asked} --method dap").json
    plain = dap(f"{asked} --model google/flan-t5-small").json
    assert profiled == ["dap", "default"]
    assert (own["method"], own["model"]) == ("dap", "google/flan-t5-small")
    point = methods.predictor_for("dap", None, Pair.parse("de-en")).point(stored)
    assert own["curve"][-1]["gain"] == pytest.approx(point.gain(1000).value, abs=1e-3)
    assert own["curve"][-1]["default_gain"] == plain["curve"][-1]["gain"]


@pytest.mark.parametrize(("more", "said"), [("a.txt --engine acme", "dap train"), ("--observed 0=50", "your text")])
def test_the_method_is_refused_where_it_has_no_model_or_text_to_read(dap, more, said):
    Path("a.txt").write_text("Please open the valve.\n")
    assert said in dap(f"forecast {more} --pair en-de --method dap").refusal
