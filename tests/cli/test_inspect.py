import json
import subprocess
import sys
from pathlib import Path

import pytest

from dap.cli.main import main

Capture = pytest.CaptureFixture[str]
CATALOGUE = """msgid "Open the café"
msgstr "Café öffnen"

msgctxt "again"
msgid "Open the café"
msgstr ""

#, fuzzy
msgid "Stop"
msgstr "Halt"

#~ msgid "Gone"
#~ msgstr "Weg"
"""


@pytest.fixture
def catalogue(tmp_path: Path) -> str:
    (tmp_path / "a.po").write_text(CATALOGUE, encoding="utf-8")
    return str(tmp_path / "a.po")


def test_json_counts_repeats_and_fuzzy_targets(catalogue: str, capsys: Capture) -> None:
    assert main(["inspect", catalogue, "--json"]) == 0
    shown = json.loads(capsys.readouterr().out)
    assert [shown[key] for key in ("segments", "distinct", "words", "with_target", "untranslated")] == [3, 2, 7, 2, 1]
    assert shown["files"][0]["format"] == "po"
    assert len(shown["warnings"]) == 2


def test_text_prints_only_the_sources(catalogue: str, capsys: Capture) -> None:
    assert main(["inspect", catalogue, "--text"]) == 0
    assert capsys.readouterr().out == "Open the café\nOpen the café\nStop\n"


def test_the_table_says_what_was_skipped(catalogue: str, capsys: Capture) -> None:
    assert main(["inspect", catalogue]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["repeats", "1"] in rows
    assert ["skipped", "1", "marked", "obsolete"] in rows


def test_two_aligned_files(tmp_path: Path, capsys: Capture) -> None:
    (tmp_path / "a.en").write_text("one\ntwo\n")
    (tmp_path / "a.de").write_text("eins\n\n")
    assert main(["inspect", str(tmp_path / "a.en"), "--targets", str(tmp_path / "a.de"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["with_target"] == 1


def test_swapped_columns_are_refused_until_they_are_picked(tmp_path: Path, capsys: Capture) -> None:
    path = tmp_path / "a.tsv"
    path.write_text("".join(f"Bitte warten Sie noch {i} Minuten.\tPlease wait for {i} minutes.\n" for i in range(20)))
    assert main(["inspect", str(path), "--pair", "en-de"]) == 2
    assert "German" in capsys.readouterr().err
    assert main(["inspect", str(path), "--pair", "en-de", "--source-column", "2"]) == 0


def test_plain_text_loads_no_model_and_no_other_reader(tmp_path: Path) -> None:
    (tmp_path / "a.txt").write_text("one\n")
    script = "import sys; from dap.cli.main import main; main(['inspect', sys.argv[1]]); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script, tmp_path / "a.txt"], capture_output=True, text=True, check=True)
    loaded = set(run.stdout.split())
    assert "dap.text.readers.documents.plain" in loaded
    assert not loaded & {"torch", "transformers", "numpy", "polib", "python_calamine", "webvtt", "pypdfium2", "yaml"}


def test_the_split_flag_reaches_the_reader(dap):
    Path("a.txt").write_text("Stop. Wait here.\n")
    assert dap("inspect a.txt --text").out == "Stop. Wait here.\n"
    assert dap("inspect a.txt --text --split sentences").out == "Stop.\nWait here.\n"


def test_the_limits_of_each_format_read_are_stated_once(dap):
    for name in ("a.md", "b.md", "c.html"):
        Path(name).write_text("Stop.")
    stated = [line for line in dap("inspect .").out.splitlines() if line.startswith("Limits of")]
    assert len(stated) == 2 and "code blocks" in stated[0] and "scripts" in stated[1]
    assert list(json.loads(dap("inspect . --json").out)["limits"]) == ["markdown", "html"]


def test_broken_pairs_and_conflicts_are_counted(tmp_path: Path, capsys: Capture) -> None:
    path = tmp_path / "a.tsv"
    path.write_text("Tyre\tReifen\nTyre\tMantel\nSize\tGrÃ¶ÃŸe\n", encoding="utf-8")
    assert main(["inspect", str(path), "--json"]) == 0
    shown = json.loads(capsys.readouterr().out)
    assert shown["broken"] == [{"file": str(path), "place": "line 3", "cause": "garbled by a wrong encoding"}]
    assert (shown["conflicts"], shown["untranslated"], shown["post_edits"]) == (1, 1, 0)
