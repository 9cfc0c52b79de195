"""No flag overwrites an input or translations, and no way of stopping the command ends in a traceback."""

import errno
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import toy_text

PAIRS = dict(toy_text.pairs(300))
DAP = f"{shlex.quote(sys.executable)} -m dap"


@pytest.fixture(autouse=True)
def text(dap):
    Path("tm").mkdir()
    Path("tm/in.txt").write_text("\n".join(PAIRS))


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and path.name != ".dap.lock"}


def refused(dap, command):
    before, refusal = files(), dap(command).refusal
    assert files() == before
    return refusal


def test_force_spares_an_input_in_a_folder_being_read(dap):
    assert "being read" in refused(dap, "sample tm --sentences 5 --out tm/in.txt --force")
    Path("tm/b.test.txt").write_text("Another sentence of mine.")
    assert "being read" in refused(dap, "sample tm --sentences 5 --out tm/b.txt --force")


@pytest.mark.parametrize("returned", ["b.xlf", "b.test.xlf"])
@pytest.mark.parametrize("target", ["<target>Satz</target>", '<target state="needs-review-translation">Satz</target>'])
def test_force_spares_even_one_returned_translation(dap, returned, target):
    dap("sample tm --sentences 5 --out b.xlf")
    Path(returned).write_text(Path(returned).read_text().replace("<target></target>", target, 1))
    shutil.rmtree("dap.orders")
    assert f"{returned} holds translations" in refused(dap, "sample tm --sentences 9 --seed 1 --out b.xlf --force")


def test_force_spares_translations_that_were_typed_over_their_sources(dap):
    dap("sample tm --sentences 20 --out b.txt")
    Path("b.txt").write_text("\n".join(map(PAIRS.get, Path("b.txt").read_text().splitlines())), encoding="utf-8")
    assert "may be translations" in refused(dap, "sample tm --sentences 9 --out b.txt --force")


@pytest.fixture
def german_batch(dap):
    Path("de.txt").write_text("\n".join(PAIRS.values()), encoding="utf-8")
    assert dap("sample de.txt --pair de-en --sentences 20 --out b.csv").status == 0


@pytest.mark.usefixtures("german_batch")
def test_force_replaces_an_untranslated_batch_of_another_pair(dap):
    assert dap("sample tm --pair en-de --sentences 9 --out b.csv --force").status == 0
    assert sum(source in Path("b.csv").read_text() for source in PAIRS) >= 9


@pytest.mark.usefixtures("german_batch")
def test_a_destination_is_refused_with_its_cause_before_the_text_is_read(dap):
    command = "sample missing.txt --pair en-de --sentences 20 --out b.csv"
    assert "b.csv exists, and only --force replaces it" in refused(dap, command)
    shutil.rmtree("dap.orders")
    assert "b.csv holds text in German (de) that is in no order here" in refused(dap, f"{command} --force")


def test_force_spares_a_delivery_that_cannot_be_read(dap):
    dap("sample tm --sentences 20 --out b.xlsx")
    Path("b.xlsx").write_bytes(Path("b.xlsx").read_bytes()[:-99])
    assert "may hold translations" in refused(dap, "sample tm --sentences 9 --out b.xlsx --force")


@pytest.mark.parametrize("fails_at", [0, 1])
def test_a_full_disk_leaves_neither_batch_nor_test_set_and_names_the_place(dap, monkeypatch, fails_at):
    calls = iter(range(9))

    def fsync(descriptor):
        if next(calls) == fails_at:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fsync)
    assert f"cannot write {['b.csv', 'b.test.csv'][fails_at]}" in refused(dap, "sample tm --sentences 5 --out b.csv")


def test_a_file_that_excel_holds_open_is_to_be_closed_and_no_other_is_replaced(dap, monkeypatch):
    dap("sample tm --sentences 5 --out b.xlsx")
    shutil.rmtree("dap.orders")
    opened = Path.open

    def held(path, mode="r", *args, **keywords):
        if path.name == "b.test.xlsx" and "+" in mode:
            raise PermissionError(errno.EACCES, "Permission denied")
        return opened(path, mode, *args, **keywords)

    monkeypatch.setattr(Path, "open", held)
    refusal = refused(dap, "sample tm --sentences 9 --seed 1 --out b.xlsx --force")
    assert "b.test.xlsx" in refusal and "close it" in refusal and "space" not in refusal


def test_a_report_replaces_an_earlier_report_and_nothing_else(dap, no_model):
    toy_text.write_pairs(Path("pilot.tsv"), PAIRS.items())
    Path("link.html").symlink_to("pilot.tsv")
    Path("mine.html").write_text("<p>Mine</p>")
    ask = f"forecast tm {no_model} --pilot pilot.tsv --report"
    assert "being read" in refused(dap, f"{ask} link.html")
    assert "not a report" in refused(dap, f"{ask} mine.html")
    assert dap(f"{ask} tm/plan.html --json").json["curve"] == dap(f"{ask} tm/plan.html --json").json["curve"]


def test_evaluate_replaces_its_own_table_and_no_other(dap):
    shutil.copytree(Path(__file__).parent.parent / "stored/1/bank", "bank")
    Path("mine.csv").write_text("source,target\nYes,Ja\n")
    for name in ("mine.csv", "bank/anchors.csv"):
        assert "not a table" in refused(dap, f"evaluate bank --out {name}")
    assert dap("evaluate bank --out rmse.csv").status == dap("evaluate bank --out rmse.csv").status == 0


@pytest.mark.parametrize("line", ["inspect tm >&-", "inspect - <&-", "inspect no 2>&-", "inspect tm >/dev/full"])
def test_a_closed_stream_gives_no_traceback(line):
    ran = subprocess.run(f"{DAP} {line}", shell=True, capture_output=True, text=True, check=False)
    assert ran.returncode == (0 if line.endswith(" >&-") else 2)
    assert ran.stdout == "" and len(ran.stderr.splitlines()) <= 1


def test_a_name_that_the_console_cannot_print_is_escaped():
    command = [*shlex.split(DAP), "sample", "tm", "--sentences", "5", "--out", "łódź.txt"]
    ran = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, check=False)
    assert (ran.returncode, ran.stderr) == (0, b"") and rb"\u0142" in ran.stdout


@pytest.mark.parametrize("then", ["raise", "raise ImportError('half loaded')"])
def test_ctrl_c_while_modules_load_gives_one_line(then):
    Path("argparse.py").write_text(
        f"import signal\ntry:\n    signal.raise_signal(signal.SIGINT)\nexcept KeyboardInterrupt:\n    {then}\n"
    )
    handled = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    ran = subprocess.run([*shlex.split(DAP), "--help"], capture_output=True, text=True, check=False, **handled)
    assert (ran.returncode, ran.stderr) == (130, "dap: interrupted\n")
