"""What a terminal, a log and a callback are told of long work."""

import io
import threading

import pytest
import toy_text

import dap
from dap import progress
from dap.progress import working


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.drawn = threading.Event()

    def isatty(self):
        return True

    def flush(self):
        self.drawn.set()

    @property
    def line(self):
        return self.getvalue().rpartition("\r")[2].rstrip()


@pytest.fixture
def on_terminal(monkeypatch):
    def shown_after(seconds):
        monkeypatch.setattr(progress, "_QUIET", seconds)
        monkeypatch.setattr(progress, "_REDRAWN", 0)
        monkeypatch.setattr("sys.stderr", terminal := Terminal())
        return terminal

    return shown_after


def test_quick_work_shows_nothing(on_terminal):
    terminal = on_terminal(1000)
    with working("Reading", 4) as task:
        task.advance()
    assert not terminal.getvalue()


def test_work_that_never_reports_still_shows(on_terminal):
    terminal = on_terminal(0.05)
    with working("Loading the model"):
        assert terminal.drawn.wait(60)
        assert terminal.line == "Loading the model"
    assert not terminal.line


def test_the_innermost_task_shows_and_then_the_one_around_it(on_terminal):
    terminal = on_terminal(0)
    with working("Forecasting", 4) as task:
        task.advance()
        with working("Matching"):
            assert terminal.line == "Matching"
        assert terminal.line == "Forecasting: 25% done"


def test_a_long_name_does_not_wrap(on_terminal, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    terminal = on_terminal(0)
    with working(f"Reading {'folder/' * 20}a.txt", 4):
        assert len(terminal.line) == 29
        assert terminal.line.endswith("a.txt: 0% done")


def test_a_callback_hears_of_each_step_and_false_of_none(on_terminal, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    terminal = on_terminal(0)
    pairs = toy_text.pairs(400)
    (tmp_path / "text.txt").write_text("\n".join(source for source, _ in pairs[:200]), encoding="utf-8")
    (tmp_path / "memory.tsv").write_text("\n".join(map("\t".join, pairs[200:])), encoding="utf-8")
    given = {"sentences": 20, "strategy": "coverage", "rate": 0.2, "matches": {75: 0.5}}
    heard = []
    dap.sample(["text.txt", "memory.tsv"], "en-de", progress=heard.append, **given)
    steps = {each.task.split()[0] for each in heard if each.finished}
    assert steps >= {"Reading", "Checking", "Weighing", "Choosing", "Matching"}
    dap.sample(["text.txt", "memory.tsv"], "en-de", progress=False, **given)
    assert not terminal.getvalue()
