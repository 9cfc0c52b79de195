from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import toy_text

from dap.decision.rule import Choices

PLAN = """budget = 3000
currency = "EUR"
source = "en"
targets = ["de"]
predictor = "invented"
[rates]
word = 0.1
[domains.farm]
files = ["farm"]
"""


@pytest.fixture
def write_plan(dap, no_model, invented_predictor):
    """Write plan.toml, with each pair of old and new text replaced. No model is loaded."""
    Path("invented").symlink_to(invented_predictor)
    sources = toy_text.sources(2600)
    for name, own in {"farm": sources[:1400], "town": sources[1400:2400]}.items():
        Path(name).mkdir()
        Path(name, "text.txt").write_text("\n".join(own))

    def write(*changes):
        text = PLAN
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        Path("plan.toml").write_text(text, encoding="utf-8")

    write()
    return write


@pytest.fixture
def pilots_first(monkeypatch):
    """Whatever the model forecasts, a first purchase starts with a pilot of 300."""
    advise = Choices.advise

    def piloting(self, *arguments):
        found = advise(self, *arguments)
        if found.sentences <= 300 or self.have:
            return found
        sequels = np.full(len(self.savings.chrf.scores) - 1, found.planned)
        return replace(found, action="pilot", sentences=300, sequels=sequels)

    monkeypatch.setattr(Choices, "advise", piloting)
