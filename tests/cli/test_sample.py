from pathlib import Path

import pytest

from dap.cli.main import main
from dap.selection import select
from dap.text.readers import ReadOptions, read_text

Capture = pytest.CaptureFixture[str]
SEGMENTS = [f"This is sentence number {i}." for i in range(40)]
DRAWN = select(SEGMENTS)


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("\n".join(SEGMENTS * 2))


def sample(arguments: str) -> int:
    return main(["sample", *arguments.split()])


def sources(name: str) -> list[str]:
    return read_text([name], ReadOptions()).untranslated


@pytest.mark.parametrize("suffix", ["xlf", "xlsx", "csv", "txt"])
def test_the_batch_and_test_set_are_the_forecasts_draw(suffix: str, capsys: Capture) -> None:
    assert sample(f"in.txt --sentences 7 --out b.{suffix}") == 0
    assert (sources(f"b.{suffix}"), sources(f"b.test.{suffix}")) == (DRAWN.pool[:7], DRAWN.test)
    assert "7 segments, 35 words" in capsys.readouterr().out


def test_seed_and_test_size() -> None:
    assert sample("in.txt --sentences 30 --out b.txt --seed 3 --test-sentences 4") == 0
    assert (sources("b.txt"), sources("b.test.txt")) == (select(SEGMENTS, 3).pool, select(SEGMENTS, 3).test[:4])
    assert sample("in.txt --sentences 1 --out c.txt --test-sentences 0") == 0
    assert not Path("c.test.txt").exists()


@pytest.mark.parametrize(("have", "skip"), [(0, 0), (2, 0), (5, 3)])
def test_translations_that_came_along_count_first_towards_have(have: int, skip: int, capsys: Capture) -> None:
    Path("done.tsv").write_text(f"{SEGMENTS[0]}\tDer Satz Null\n{SEGMENTS[1]}\tEins\n")
    assert sample(f"in.txt done.tsv --sentences 4 --have {have} --out b.txt") == 0
    assert sources("b.txt") == select(SEGMENTS[2:], also=2).pool[skip : skip + 4]
    assert "Left out 2 segments that came with a translation" in capsys.readouterr().out


def test_nothing_is_overwritten_unless_asked(capsys: Capture) -> None:
    for taken, other in (("b.txt", "b.test.txt"), ("c.test.txt", "c.txt")):
        Path(taken).write_text("mine")
        command = f"in.txt --sentences 3 --out {taken[0]}.txt"
        assert sample(command) == 2
        assert f"{taken} exists" in capsys.readouterr().err
        assert Path(taken).read_text() == "mine" and not Path(other).exists()
        assert sample(f"{command} --force") == 0
        assert Path(taken).read_text() != "mine"


def test_a_second_order_goes_on_where_the_first_ended_and_has_no_other_test_set() -> None:
    assert sample("in.txt --sentences 3 --out a.xlf") == 0
    assert sample("in.txt --sentences 9 --out b.xlf") == 0
    assert sources("a.xlf") + sources("b.xlf") == DRAWN.pool[:12]
    assert not Path("b.test.xlf").exists()


@pytest.mark.parametrize("again", ["b.xlf", "b.xlsx", "other/b.txt"])
def test_the_same_request_writes_the_order_again_until_it_is_back(again: str, capsys: Capture) -> None:
    assert sample("in.txt --sentences 3 --rate 0.5 --out b.xlf") == 0
    assert "at 32.50, is recorded as dap.orders/in.1.json, which starts new books" in capsys.readouterr().out
    assert sample(f"in.txt --sentences 3 --out {again}") == 0
    out = capsys.readouterr().out
    assert "This is the order in.1 again" in out and f"{again} holds 3 segments" in out
    assert (sources(again), len(list(Path("dap.orders").iterdir()))) == (DRAWN.pool[:3], 1)
    Path("done.tsv").write_text("".join(f"{source}\tDas ist Satz {source[24:]}\n" for source in DRAWN.pool[:3]))
    assert sample("in.txt done.tsv --sentences 3 --out c.txt") == 0
    assert sources("c.txt") == DRAWN.pool[3:6]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("in.txt --sentences 31 --out b.txt", "--sentences 30 or fewer"),
        ("in.txt --sentences 30 --have 5 --out b.txt", "--sentences 25 or fewer"),
        ("in.txt --sentences 3 --test-sentences 11 --out b.txt", "--test-sentences 10 or fewer"),
        ("in.txt --sentences 3 --out b.docx", ".xlf"),
        ("in.txt --sentences 3 --out in.txt --force", "one of the files being read"),
        ("in.txt --sentences 3 --out b.txt --pair de-en", "English"),
    ],
)
def test_refusals_say_what_to_do_and_write_nothing(arguments: str, advice: str, capsys: Capture) -> None:
    assert sample(arguments) == 2
    assert advice in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["in.txt"]


def test_xliff_keeps_tags_origin_and_languages_and_asks_again_for_drafts() -> None:
    Path("tm/ui").mkdir(parents=True)
    Path("tm/ui/a.xlf").write_text(
        '<xliff><file source-language="en-us" target-language="zh-hant"><body>'
        '<trans-unit id="u1"><source>Press <g id="1">OK</g></source><target state="needs-review-translation">x</target>'
        '</trans-unit><trans-unit id="u2"><source>Done</source><target>y</target></trans-unit></body></file></xliff>'
    )
    assert sample("tm --sentences 1 --out b.xlf") == 0
    written = Path("b.xlf").read_text()
    for part in ('Press <g id="1">OK</g>', ">ui/a.xlf, unit u1<", '"en-US" target-language="zh-Hant"'):
        assert part in written


@pytest.mark.parametrize("name", ["a.de.txt", "a.fr.txt", "requirements.txt"])
def test_force_replaces_nothing_in_a_folder_being_read(name: str, capsys: Capture, monkeypatch) -> None:
    monkeypatch.delattr("dap.path.sampling.read_books")  # it is refused before the text is read
    Path("a.en.txt").write_text("Door")
    Path(name).write_text("Mine")
    assert sample(f". --pair en-de --sentences 3 --force --out {name}") == 2
    assert "folder that is being read" in capsys.readouterr().err
    assert Path(name).read_text() == "Mine"


GERMAN = "Bitte schließen Sie die Tür, bevor Sie am Abend das Gebäude verlassen, und schalten Sie das Licht aus."


@pytest.mark.parametrize(
    ("out", "returned", "change"),
    [
        ("b.txt", "b.de.txt", lambda batch: "Satz\n" * 20),
        ("b.txt", "b.txt", lambda batch: batch.replace(DRAWN.pool[0], GERMAN)),
        ("b.csv", "b.csv", lambda batch: batch.replace("\n", ",Satz\n")),
    ],
    ids=["beside the batch", "typed over one line", "in a column of their own"],
)
def test_force_loses_no_translations_wherever_they_were_put(out, returned, change) -> None:
    assert sample(f"in.txt --sentences 30 --out {out}") == 0
    Path(returned).write_text(change(Path(out).read_text("utf-8")), "utf-8")
    before = {path: path.read_bytes() for path in Path().rglob("*.*") if path.is_file()}
    assert sample(f"in.txt --sentences 5 --seed 1 --force --out {out}") == 2
    assert {path: path.read_bytes() for path in Path().rglob("*.*") if path.is_file()} == before
