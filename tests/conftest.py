import functools
import json
import os
import shlex
import shutil
from dataclasses import dataclass

import pytest
import simulated
from hypothesis import settings

from dap.cli.main import main
from dap.errors import as_flag, spelling
from dap.forecasting import storage
from dap.forecasting.predictor import train

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

SLOW = ("measuring/", "pretraining/", "test_end_to_end", "test_walkthrough", "evaluation/", "app/", "released/")


def pytest_collection_modifyitems(items):
    """The slow files come first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: not any(part in item.nodeid.partition("::")[0] for part in SLOW))


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("DAP_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("DAP_DATA", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(autouse=True)
def flags_in_messages():
    """Tests read messages as the command line spells them, unless they choose another spelling."""
    with spelling(as_flag):
        yield


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one line of a refusal."""
        assert (self.status, self.out) == (2, "")
        [line] = self.err.splitlines()
        return line


@pytest.fixture
def dap(capsys, tmp_path, monkeypatch):
    """Run a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        capsys.readouterr()
        return Ran(main(shlex.split(line)), *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a tiny model, by family."""
    import tiny_models

    return functools.cache(lambda family: str(tiny_models.build(family, tmp_path_factory.mktemp(family))))


@pytest.fixture(scope="session")
def tiny_baseline(tmp_path_factory):
    import tiny_models

    return str(tiny_models.build_baseline(tmp_path_factory.mktemp("baseline")))


@pytest.fixture(scope="session")
def tiny_encoder_folder(tmp_path_factory):
    import tiny_models

    return str(tiny_models.build_sentence_encoder(tmp_path_factory.mktemp("encoder")))


@pytest.fixture
def tiny_labse(tiny_encoder_folder, monkeypatch):
    monkeypatch.setattr("dap.systems.labse.LABSE", tiny_encoder_folder)


@pytest.fixture(scope="session")
def invented_predictor(tmp_path_factory):
    folder = tmp_path_factory.mktemp("invented")
    storage.save(train("default", simulated.domains(12)), folder)
    return folder


@pytest.fixture
def no_model(invented_predictor, monkeypatch):
    """The flags of a forecast from invented domains, which loads no model."""
    simulated.stand_in(monkeypatch)
    return f"--pair en-de --predictor {shlex.quote(str(invented_predictor))}"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
