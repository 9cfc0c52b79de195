import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest
import toy_text
from lxml import etree
from mock_endpoint import completion, serving
from toy_systems import from_examples

import dap as package
from dap.adaptation.base import Output
from dap.deployment.translating import translate_file
from dap.errors import DapError
from dap.progress import listening
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_pairs, read_text

PAIRS = toy_text.pairs(120)
SHORT = sorted(PAIRS, key=lambda pair: len(pair[0]))
STORED = Path(__file__).parents[1] / "stored" / "adapted" / "1"


def lines(name):
    return Path(name).read_text(encoding="utf-8").splitlines()


class Shouting:
    """A system that translates into capitals, two segments at a time."""

    pair = Pair("en", "de")
    identity = "shouting"
    part_size = 2

    def __init__(self):
        self.asked = []

    def translate(self, segments):
        self.asked += segments
        return Output([each.upper() for each in segments])


def shouted(name, content, out=None, **options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    out = Path(out or f"out{Path(name).suffix}")
    return translate_file(Shouting(), name, out, ReadOptions(**options))


@pytest.mark.parametrize(
    ("family", "method"), [("t5", "full"), ("t5", "lora"), ("llama", "lora"), ("llama", "matches")]
)
def test_a_folder_gives_the_translations_that_its_proof_scored(dap, tiny, tiny_baseline, family, method):
    recipe = {"method": method, "max_tokens": 24}
    if method != "matches":
        recipe |= {"learning_rate": 0.01, "epochs": 2, "batch": 4, "max_tokens": 48}
    model = tiny_baseline if family == "t5" else tiny(family)
    way = "matches" if method == "matches" else None
    prompt = "{text}" if family == "llama" else None
    package.adapt(
        segments=SHORT[3:11],
        pair="en-de",
        test=SHORT[:3],
        model=model,
        recipe=recipe,
        adapt=way,
        prompt=prompt,
        out="a",
    )
    shutil.move("a", "moved")
    assert dap("translate moved moved/test/source.txt --out new.de --json").json["translated"] == 3
    assert lines("new.de") == lines("moved/test/after.txt") != lines("moved/test/before.txt")


def test_a_folder_of_the_first_format_translates(dap):
    ran = dap(f"translate {STORED}/full {STORED}/full/test/source.txt")
    both = zip(ran.out.splitlines(), lines(STORED / "full/test/after.txt"), strict=True)
    assert sum(own == stored for own, stored in both) >= 8  # of 10; on another processor a near tie may fall otherwise


def test_matches_at_an_endpoint_are_proved_kept_without_the_key_and_paid_for_once(dap, monkeypatch):
    monkeypatch.setenv("DAP_API_KEY", "sesame-1234")
    toy_text.write_pairs(Path("memory.tsv"), PAIRS[20:])
    toy_text.write_pairs(Path("test.tsv"), PAIRS[:20])
    Path("terms.tsv").write_text("farmer\tBauer\nbread\tBrot\n")
    with serving(from_examples) as server:
        flags = f"--engine learner --url {server.url} --adapt matches --glossary terms.tsv --test test.tsv"
        result = dap(f"adapt memory.tsv --pair en-de {flags} --out a --json").json
        assert result["adaptation"] == "matches"
        assert result["gain_low"] > 10
        assert not any(b"sesame" in file.read_bytes() for file in Path("a").rglob("*.*"))
        assert dap("translate a a/test/source.txt").out.splitlines() == lines("a/test/after.txt")
        assert len(server.requests) == 40

        new = next(source for source, _ in toy_text.pairs(400)[120:] if "farmer" in source)
        known, translation = lines("a/memory.tsv")[0].split("\t")
        Path("new.txt").write_text(f"{new}\n{known}\n")
        assert dap("translate a new.txt").out.splitlines()[1] == translation
        [request] = server.requests[40:]
        assert "farmer = Bauer" in request["messages"][0]["content"]
        assert len(request["messages"]) == 7

    Path("a/prompt.txt").write_text("Be formal. {text}")
    with serving(
        lambda body: completion(
            "Here is the translation: Guten Tag, liebe Frau Nachbarin, wie geht es Ihnen denn heute?"
        )
    ) as moved:
        ran = dap(f"translate a new.txt --url {moved.url}")
    assert moved.requests[0]["messages"][-1]["content"] == f"Be formal. {new}"
    assert "another prompt" in ran.err
    assert ran.out.startswith("Guten Tag")


def test_a_reply_without_a_translation_is_not_written_and_is_asked_for_again(dap):
    new = [pair for pair in toy_text.pairs(400)[120:] if len(pair[0].split()) > 7 and pair not in PAIRS][:6]
    Path("new.txt").write_text("".join(f"{source}\n" for source, _ in new))
    junk = {PAIRS[0][0]: "Error: quota exceeded"}
    junk |= {
        new[0][0]: "Error: quota exceeded",
        new[1][0]: "I'm sorry, but I can't help with that.",
        new[2][0]: new[2][0],
    }
    model = ["one"]

    def answer(body):
        source = body["messages"][-1]["content"]
        status, reply, headers = completion(junk.get(source) or f"{dict(PAIRS + new)[source]} Ja.")
        return status, reply | {"model": model[0]}, headers

    with serving(answer) as server:
        given = {"engine": "mock", "url": server.url, "adapt": "matches", "test": PAIRS[:8]}
        package.adapt(segments=PAIRS[20:30], pair="en-de", out="a", **given)
        first = package.translate("a", "new.txt", out="first.txt")
        assert first.failed == ["line 1", "line 2", "line 3"]
        assert lines("first.txt")[:4] == ["", "", "", f"{new[3][1]} Ja."]
        assert "2 with an error message or a stock reply" in first.warnings[-1]
        junk.clear()
        server.requests.clear()
        assert package.translate("a", "new.txt", out="second.txt").warnings == []
        assert len(server.requests) == 3
        assert package.translate("a", "a/test/source.txt", out="third.txt").failed == []  # nor is a trial's kept
        model[0] = "two"
        Path("other.txt").write_text(PAIRS[40][0])
        [warning] = package.translate("a", "other.txt", out="fourth.txt").warnings
    assert warning == "The endpoint now answers with 'two', and the folder's proof is of 'one'."


def test_a_stopped_run_goes_on_from_its_last_part_and_leaves_nothing_behind(dap):
    sources = [source for source, _ in PAIRS[:7]]
    Path("in.txt").write_text("\n".join([*sources, sources[0]]))
    first = Shouting()

    def until_stopped(segments):
        if len(first.asked) == 4:
            raise KeyboardInterrupt
        return Shouting.translate(first, segments)

    first.translate = until_stopped
    with pytest.raises(KeyboardInterrupt):
        translate_file(first, "in.txt", Path("out.txt"), ReadOptions())
    assert not Path("out.txt").exists()
    [saved] = Path().glob(".*.translated")
    saved.write_bytes(saved.read_bytes() + b'\n[{"cut sho')
    second = Shouting()
    heard = []
    with listening(heard.append):
        translate_file(second, "in.txt", Path("out.txt"), ReadOptions())
    assert sorted(first.asked + second.asked) == sorted(sources)
    assert lines("out.txt") == [source.upper() for source in [*sources, sources[0]]]
    assert any(each.task == "Translating" and each.done for each in heard)
    assert sorted(path.name for path in Path().iterdir()) == ["in.txt", "out.txt"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lines_stay_aligned_and_keep_their_marks(dap, encoding):
    text = "Good\tday\r\n\r\nhttps://example.com/a\r\nHello [[1: {name}]], [[2: <b>]]come in[[3: </b>]].\r\n"
    shouted("in.txt", text.encode(encoding))
    assert lines("out.txt") == [
        "GOOD DAY",
        "",
        "https://example.com/a",
        "HELLO [[1: {name}]], [[2: <b>]]COME IN[[3: </b>]].",
    ]


XLIFF_1 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">
<file original="a" source-language="en-US" datatype="plaintext"><body><!-- kept -->
<trans-unit id="1"><source>Press <g id="1">the red key</g> for <x id="2" equiv-text="%s"/>.</source>
<note>n</note></trans-unit>
<trans-unit id="2"><source>Done</source><target state="final">Fertig</target></trans-unit>
<group translate="no"><trans-unit id="3"><source>Acme</source></trans-unit></group>
<trans-unit id="4"><source>Salt &amp; pepper</source><target state="new">Salt &amp; pepper</target></trans-unit>
<trans-unit id="5"><source>One. Two.</source>
<seg-source><mrk mtype="seg" mid="a">One.</mrk> <mrk mtype="seg" mid="b">Two.</mrk></seg-source></trans-unit>
<trans-unit id="6"><source>Buy <mrk mtype="protected">Acme Pro</mrk> now</source><target/></trans-unit>
</body></file></xliff>"""


def inner(element):
    text = etree.tostring(element, encoding="unicode", with_tail=False)
    return text[text.index(">") + 1 : text.rindex("<")]


def test_xliff_keeps_its_tags_and_all_else_and_marks_the_targets_as_a_machines(dap):
    assert shouted("in.xlf", XLIFF_1).left_alone == 1
    root = etree.parse("out.xlf")
    targets = root.findall(".//{*}trans-unit/{*}target")
    assert list(map(inner, targets)) == [
        'PRESS <g id="1">THE RED KEY</g> FOR <x id="2" equiv-text="%s"/>.',
        "Fertig",
        "SALT &amp; PEPPER",
        '<mrk mtype="seg" mid="a">ONE.</mrk> <mrk mtype="seg" mid="b">TWO.</mrk>',
        'BUY <mrk mtype="protected">Acme Pro</mrk> NOW',
    ]
    assert [each.get("state-qualifier") for each in targets] == ["mt-suggestion", None, *3 * ["mt-suggestion"]]
    assert root.find("{*}file").get("target-language") == "de"
    assert b"<!-- kept -->" in Path("out.xlf").read_bytes()
    assert read_text(["out.xlf"], ReadOptions(Pair("en", "de"))).translated == {"Done": "Fertig"}


def test_once_it_is_edited_the_file_holds_each_post_edit_with_the_machines_text(dap):
    shouted("in.xlf", XLIFF_1)
    text = Path("out.xlf").read_text().replace("needs-review-translation", "final")
    Path("edited.xlf").write_text(text.replace("SALT &amp; PEPPER", "Salz und Pfeffer", 1))
    units = read_pairs(["edited.xlf"], ReadOptions(Pair("en", "de"), checked=False)).units
    [unit] = [each for each in units if each.id == "4"]
    assert (unit.target, unit.engine_output, unit.post_edit) == ("Salz und Pfeffer", "SALT & PEPPER", True)


def test_xliff_2_keeps_its_references_to_native_code(dap):
    shouted(
        "in.xlf",
        """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"><file id="f"><unit id="1">
        <originalData><data id="d">{name}</data></originalData>
        <segment><source>Hi <ph id="1" dataRef="d"/>, <pc id="2">come in</pc>.</source></segment>
        </unit></file></xliff>""",
    )
    root = etree.parse("out.xlf").getroot()
    segment = root.find(".//{*}segment")
    assert inner(segment[0]) == 'Hi <ph id="1" dataRef="d"/>, <pc id="2">come in</pc>.'
    assert inner(segment[1]) == 'HI <ph id="1" dataRef="d"/>, <pc id="2">COME IN</pc>.'
    assert (root.get("trgLang"), segment.get("state")) == ("de", "initial")
    assert root.find(".//{*}match").get("ref") == f"#{segment.get('id')}"


def test_trados_keeps_a_confirmed_segment_beside_a_new_one(dap):
    marks = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    shouted(
        "in.sdlxliff",
        f"""<xliff version="1.2" xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"><file source-language="en"><body>
        <trans-unit id="u"><source>One. Two.</source><seg-source>{marks.format("One.", "Two.")}</seg-source>
        <target>{marks.format("Eins.", "")}</target>
        <sdl:seg-defs><sdl:seg id="1" conf="Translated"/><sdl:seg id="2"/></sdl:seg-defs>
        </trans-unit></body></file></xliff>""",
    )
    root = etree.parse("out.sdlxliff")
    assert inner(root.find(".//target")) == marks.format("Eins.", "TWO.")
    assert [each.get("origin") for each in root.iter("{*}seg")] == [None, "mt"]
    assert read_text(["out.sdlxliff"], ReadOptions(Pair("en", "de"))).translated == {"One.": "Eins."}


def test_html_that_is_typed_in_xliff_stays_html(dap):
    source = "Salt &amp;amp; &lt;b&gt;pepper&lt;/b&gt;"
    unit = f'<trans-unit id="1"><source>{source}</source></trans-unit>'
    shouted("in.xlf", f'<xliff version="1.2"><file source-language="en" datatype="html">{unit}</file></xliff>')
    assert etree.parse("out.xlf").find(".//target").text == "SALT &amp; <b>PEPPER</b>"


TABLE = [["key", "source", "target"], ["a.b", 'Say "hi"; go\nhome', ""], ["c.d", "Done", "Fertig"]]
FILLED = [[*TABLE[0], "MT"], [*TABLE[1], 'SAY "HI"; GO\nHOME'], [*TABLE[2], ""]]


@pytest.mark.parametrize("separator", ",;")
def test_a_table_gets_a_column_and_keeps_the_others(dap, separator):
    with Path("table").open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(TABLE)
    assert shouted("in.csv", Path("table").read_bytes()).left_alone == 1
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file, delimiter=separator)) == FILLED


def test_a_table_without_a_header_gets_one_so_that_the_machines_text_is_never_trained_on(dap):
    shouted("in.tsv", 'Say "hi" to him\t\nGood day\tGuten Tag\n')
    assert lines("out.tsv") == ["source\ttarget\tMT", 'Say "hi" to him\t\tSAY "HI" TO HIM', "Good day\tGuten Tag\t"]
    assert read_text(["out.tsv"], ReadOptions(Pair("en", "de"))).translated == {"Good day": "Guten Tag"}


def test_a_workbook_keeps_its_other_cells_and_text_stays_text(dap):
    book = openpyxl.Workbook()
    for row in [["Strings"], [], *TABLE, ["e.f", "=sum of it", None]]:
        book.active.append(row)
    book.active["B6"].data_type = "s"
    book.save("book")
    shouted("in.xlsx", Path("book").read_bytes())
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [[cell or "" for cell in row] for row in sheet.values][2:5] == FILLED
    assert (sheet["A1"].value, sheet["D6"].value, sheet["D6"].data_type) == ("Strings", "=SUM OF IT", "s")


@pytest.mark.parametrize(
    ("name", "content", "out", "message"),
    [
        ("in.txt", "", None, "holds no text"),
        ("in.txt", "\n".join(target for _, target in PAIRS), None, "reads as German"),
        ("in.po", 'msgid "Hi"\nmsgstr ""\n', None, "cannot write"),
        ("in.xlf", XLIFF_1, "out.csv", "is xliff too"),
        ("in.xlf", XLIFF_1[:200], None, "not well-formed"),
        ("in.xlf", XLIFF_1.replace("datatype", 'target-language="fr" datatype'), None, "target-language fr"),
        ("in.tsv", "source\ttarget\nDone\tFertig\n", None, "translated or locked"),
        ("in.tsv", "source\ttarget\tMT\nDone\t\tFertig\n", None, "column MT already"),
    ],
)
def test_a_file_that_cannot_be_filled_is_refused(dap, name, content, out, message):
    with pytest.raises(DapError, match=message):
        shouted(name, content, out)
    assert [path.name for path in Path().iterdir()] == [name]


def test_a_folder_that_cannot_translate_and_an_output_that_exists_are_refused(dap):
    toy_text.write_pairs(Path("memory.tsv"), PAIRS)
    Path("in.txt").write_text("Good day.\n")
    dap("adapt memory.tsv --pair en-de --engine acme --out upload")
    shutil.copytree(STORED / "adapter", "adapter")
    record = json.loads(Path("adapter/adaptation.json").read_text())
    Path("adapter/adaptation.json").write_text(json.dumps(record | {"system": "loaded-model"}))
    assert "training files" in dap("translate upload in.txt").refusal
    assert "not a folder that 'dap adapt' wrote" in dap("translate nowhere in.txt").refusal
    assert "name it as --model" in dap("translate adapter in.txt").refusal
    assert "only --force" in dap(f"translate {STORED}/full in.txt --out memory.tsv").refusal
    assert "being read" in dap(f"translate {STORED}/full in.txt --out in.txt --force").refusal


def test_the_suggestion_keeps_its_variables_and_names_its_segment(dap):
    parts = '<mrk mtype="seg" mid="1">Hello <ph id="1">{name}</ph>.</mrk> <mrk mtype="seg" mid="2">Come in.</mrk>'
    unit = f'<trans-unit id="1"><source>Hello. Come in.</source><seg-source>{parts}</seg-source></trans-unit>'
    shouted("in.xlf", f'<xliff version="1.2"><file original="a"><body>{unit}</body></file></xliff>')
    records = etree.parse("out.xlf").iter("alt-trans")
    assert {each.get("mid"): "".join(each.itertext()) for each in records} == {"1": "HELLO {name}.", "2": "COME IN."}
    edited = Path("out.xlf").read_text("utf-8").replace("needs-review-translation", "final")
    Path("edited.xlf").write_text(edited.replace("COME IN.", "Herein.", 1), "utf-8")
    unit = read_text([Path("edited.xlf")], ReadOptions(Pair("en", "de"))).unit("Come in.")
    assert (unit.target, unit.engine_output) == ("Herein.", "COME IN.")
