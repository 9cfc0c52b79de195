import dataclasses
import functools

import numpy as np
import pytest
import simulated
import toy_text

from dap.books.standing import Standing, Totals
from dap.decision import Case
from dap.decision.deciding import decide
from dap.forecasting.pipeline import CurveForecast
from dap.path.asking import ask
from dap.project import Project


@pytest.fixture(scope="session")
def invented(tmp_path_factory):
    """A forecast for an engine on a toy text, which gains `slope` for each unit of ln(1 + n / 100).

    With `flawed`, it has translated a scored sample with that share of its words wrong, and starts at that score.
    A share below 0 stands for an output that the references are post-edits of.
    """

    @functools.cache
    def real(segments, engine, pair, owned, observed, have, flawed):
        pairs = toy_text.pairs(segments)
        given = {"segments": [*pairs[:owned], *(source for source, _ in pairs[owned:])]}
        given |= {"pair": pair, "engine": engine, "observed": dict(observed) or None, "have": have}
        if flawed is not None:
            sample = [each for each in pairs if len(each[1].split()) >= 8][:60]
            references = [target for _, target in sample]
            outputs = toy_text.flawed(references, abs(flawed), seed=len(engine))
            if flawed < 0:
                outputs[::2] = references[::2]
            given |= {"pilot": sample, "engine_output": outputs, "have": have or (None if owned else 0)}
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(tmp_path_factory.mktemp("books"))
            patch.setattr("dap.forecasting.request.check_language", lambda *_: None)
            return ask(Project.of_lines(given)).cases[0].forecasts[0]

    @functools.cache
    def made(
        slope=2, segments=2400, engine="acme", pair="en-de", owned=0, observed=(), have=None, flawed=None, **other
    ):
        found = real(segments, engine, pair, owned, observed, have, flawed)
        holdings = dataclasses.replace(found.request.holdings, out=other.pop("out", 0))
        found = dataclasses.replace(found, request=dataclasses.replace(found.request, holdings=holdings))
        level = float(found.pilot.scores.chrf.mean()) if found.pilot else 50
        curve = simulated.curve(lambda n: slope * np.log1p(n / 100), level, 10_000).after(found.relevant)
        values = {each.name: getattr(found, each.name) for each in dataclasses.fields(found)}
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
