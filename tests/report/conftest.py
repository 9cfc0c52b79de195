import dataclasses
import functools

import numpy as np
import pytest
import simulated
import toy_text

from dap.books.standing import Standing, Totals
from dap.decision import Case
from dap.decision.deciding import decide
from dap.forecasting.features import ScoredPilot
from dap.forecasting.pipeline import CurveForecast
from dap.observations.bank.records import Pilot
from dap.path.asking import ask
from dap.project import Project
from dap_features.profile import SegmentFeatures


@pytest.fixture(scope="session")
def invented(tmp_path_factory):
    """A forecast for an engine on a toy text, which gains `slope` for each unit of ln(1 + n / 100).

    `sample` has the chrF of each segment of a scored sample, whose mean is then today's score.
    """

    @functools.cache
    def real(segments, engine, pair, owned, observed, have):
        pairs = toy_text.pairs(segments)
        given = {"segments": [*pairs[:owned], *(source for source, _ in pairs[owned:])]}
        given |= {"pair": pair, "engine": engine, "observed": dict(observed) or None, "have": have}
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(tmp_path_factory.mktemp("books"))
            simulated.stand_in(patch)
            patch.setattr("dap.forecasting.request.check_language_once", lambda *_: None)
            return ask(Project.of_lines(given)).cases[0].forecasts[0]

    @functools.cache
    def made(slope=2, segments=2400, engine="acme", pair="en-de", owned=0, observed=(), have=None, sample=(), **other):
        found = real(segments, engine, pair, owned, observed, have)
        holdings = dataclasses.replace(found.request.holdings, out=other.pop("out", 0))
        found = dataclasses.replace(found, request=dataclasses.replace(found.request, holdings=holdings))
        level = float(np.mean(sample or 50))
        curve = simulated.curve(lambda n: slope * np.log1p(n / 100), level, 10_000).after(found.relevant)
        values = {each.name: getattr(found, each.name) for each in dataclasses.fields(found)}
        if sample:
            values["pilot"] = ScoredPilot(Pilot(SegmentFeatures.empty(), np.array(sample)), (30, 1), [], list)
        own = dict.fromkeys(("chrf", "curve", "prior"), curve) | {"confirmed": lambda *_: curve}
        return type("Invented", (CurveForecast,), own | other)(**values)

    return made


@pytest.fixture(scope="session")
def answered(invented):
    """The answer for one line, with these forecasts and settings."""

    def made(*forecasts, standing=None, **settings):
        forecasts = forecasts or [invented()]
        engines = [each.baseline.name for each in forecasts]
        given = {"files": "in.txt", "pair": str(forecasts[0].baseline.pair), "engine": engines, "rate": 0.1}
        project = Project.of_lines(given | settings)
        return decide(project, [Case(project.lines[0], forecasts, standing or Standing())], Totals())

    return made
