import importlib
import json
from pathlib import Path

import numpy as np
import pytest

from dap.errors import DapError
from dap.forecasting import methods, storage
from dap.model.curve import SIZES
from dap.observations.bank.store import Bank
from dap.text.languages import Pair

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
