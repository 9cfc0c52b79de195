"""What a terminal, a log and a callback are told of long work."""

import io
import threading

import pytest
import toy_text

import dap
from dap import progress
from dap.cli.main import main
from dap.progress import listening, tracked, working
from dap.systems import load_translator
from dap.text.languages import Pair
from dap.text.matching import Memory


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


def shares(heard, name):
    return [each.done / each.total for each in heard if each.task.startswith(name) and not each.finished]


def test_one_batch_of_translations_shows_its_steps(on_terminal, tiny):
    on_terminal(0)
    heard = []
    with listening(heard.append):
        load_translator(tiny("t5"), Pair("en", "de")).analyse(toy_text.sources(8), 24)
    assert heard[0].task == "Loading the model"
    found = shares(heard, "Translating")
    assert found == sorted(found)
    assert any(0 < share < 1 for share in found)
    assert found[-1] == 1


def test_matching_shows_its_steps_where_every_word_is_common(on_terminal):
    on_terminal(0)
    heard = []
    sources = toy_text.sources(900)
    with listening(heard.append):
        Memory(sources[300:]).matches(sources[:300], 50)
    found = shares(heard, "Matching")
    assert any(0 < share < 1 for share in found)
    assert max(found) == pytest.approx(1)


def test_an_error_is_printed_on_a_clean_line_though_a_task_was_left_open(on_terminal, monkeypatch):
    def fail(_):
        files = tracked("ab", "Reading the files")
        next(files)
        raise dap.DapError("it broke")

    terminal = on_terminal(0)
    monkeypatch.setattr("dap.cli.commands.run", fail)
    assert main([]) == 2
    assert terminal.line == "dap: error: it broke"
