import json
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import toy_text
from sacrebleu import sentence_chrf
from toy_systems import Learner, shouted

import dap as package
from dap.errors import DapError
from dap.observations.bank.store import Bank
from dap.observations.pilots.rehearsal import rehearse, translate
from dap.systems import DEFAULT_MODEL, System, load_translator
from dap.systems.own import OwnSystem, OwnTranslator
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

PAIRS = toy_text.pairs(200)
SOURCES = [source for source, _ in PAIRS]
EN_DE = Pair("en", "de")
RECIPE = Recipe()
FILE = """
import os
from toy_systems import Learner

class Mine(Learner):
    def translate(self, segments):
        print("Working")
        if os.path.exists("asked") and os.path.exists("fault"):
            exec(open("fault").read())
        with open("asked", "a") as file:
            file.writelines(f"{len(self.shown)} {each}\\n" for each in segments)
        return super().translate(segments)

mine = Mine()
"""
ADAPT = "adapt memory.tsv --test test.tsv --pair en-de --system mine.py:Mine"


@pytest.fixture
def files(dap):
    Path("mine.py").write_text(FILE)
    toy_text.write_pairs(Path("memory.tsv"), PAIRS[100:])
    toy_text.write_pairs(Path("test.tsv"), PAIRS[:100])


def asked():
    return Path("asked").read_text().splitlines()


def system_of(given):
    own = OwnSystem.of(given, "mine")
    return System(own.name, own=own)


@pytest.mark.parametrize("name", ["Mine", "mine"])
def test_measuring_and_proving_find_the_same_gain_and_pay_for_it_once(dap, files, name):
    flags = f"--pair en-de --system mine.py:{name}"
    ran = dap(f"measure --train memory.tsv --test test.tsv --domain toy --sizes 100,5,0 --bank bank {flags}")
    assert ran.status == 0, ran.err
    scores = {anchor.run.sentences: anchor.chrf for anchor in Bank.open(Path("bank")).anchors()}
    for size, score in scores.items():
        shown = [target for _, target in PAIRS[100 : 100 + size]]
        wanted = [sentence_chrf(shouted(source, shown), [target]).score for source, target in PAIRS[:100]]
        assert score == pytest.approx(sum(wanted) / 100, abs=0.01)
    result = dap(f"adapt memory.tsv --test test.tsv --out proof --json {flags}").json
    assert (result["system"], result["adaptation"]) == (name, "own")
    assert result["gain"] == pytest.approx(scores[100] - scores[0], abs=0.01)
    assert sum(line.startswith("0 ") for line in asked()) == 100
    assert "translates by itself" in dap("translate proof test.tsv").refusal


def test_an_exception_names_its_line_and_a_named_system_is_not_asked_again_once_it_is_mended(dap, files):
    Path("fault").write_text("raise TimeoutError('no\\nanswer')")
    ran = dap(f"{ADAPT} --system-name v1 --out proof")
    assert ran.status == 2
    assert "v1.translate failed at mine.py, line 9 (TimeoutError: no answer)" in ran.err.splitlines()[-1]
    Path("fault").unlink()
    Path("mine.py").write_text(FILE + "# mended")
    assert dap(f"{ADAPT} --system-name v1 --out proof").status == 0
    assert len(asked()) == len(set(asked())) == 200


def test_a_kill_loses_no_translation_and_a_changed_file_is_asked_anew(dap, files):
    Path("fault").write_text("os._exit(9)")
    code = "from dap.systems.own import *; OwnTranslator(OwnSystem.of('mine.py:Mine'), Pair('en', 'de')).translate({})"
    path = f"import sys; sys.path[:0] = {sys.path!r}; "
    assert subprocess.run([sys.executable, "-c", path + code.format(SOURCES)], capture_output=True).returncode == 9
    Path("fault").unlink()
    OwnTranslator(OwnSystem.of("mine.py:Mine"), EN_DE).translate(SOURCES)
    assert len(asked()) == 200
    Path("mine.py").write_text(FILE + "# another")
    OwnTranslator(OwnSystem.of("mine.py:Mine"), EN_DE).translate(SOURCES)
    assert len(asked()) == 400


def test_two_objects_of_one_class_do_not_share_translations():
    other = Learner().adapt(PAIRS)
    first, second = (OwnTranslator(OwnSystem.of(each), EN_DE).translate(SOURCES[:1]) for each in (Learner(), other))
    assert first != second == [PAIRS[0][1]]


def test_a_rehearsal_finds_what_a_system_learns_and_leaves_it_as_it_was():
    learner = Learner()
    found = rehearse(system_of(learner), EN_DE, RECIPE, PAIRS)
    assert found.after.mean() > found.before.mean() + 30
    assert not learner.shown


def test_a_system_that_only_learns_by_heart_gains_nothing_in_a_rehearsal():
    class Parrot(dict):
        def translate(self, segments):
            return [self.get(each, each) for each in segments]

        def adapt(self, pairs):
            return Parrot(pairs)

    found = rehearse(system_of(Parrot), EN_DE, RECIPE, PAIRS + PAIRS[:20])
    assert len(found.after) == 220
    assert found.after.tolist() == found.before.tolist()


def answering(function):
    return system_of(type("Mine", (), {"translate": lambda _, segments: function(segments)}))


def test_an_error_message_in_place_of_a_translation_is_left_out(capsys):
    book = dict(PAIRS) | {SOURCES[3]: "Error 429: too many requests", SOURCES[4]: ""}
    texts = translate(answering(lambda segments: [book[each] for each in segments]), EN_DE, RECIPE, PAIRS)
    assert [at for at, text in enumerate(texts) if text is None] == [3, 4]
    assert "Left out 2 of the 200" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda segments: segments[1:], "63 translations for 64 segments"),
        (lambda segments: "\n".join(segments), "returned str"),
        (lambda segments: [None] * len(segments), "NoneType in its list"),
        (lambda segments: [""] * len(segments), "200 empty"),
        (lambda segments: sys.exit(1), "SystemExit"),
    ],
)
def test_an_answer_that_is_no_list_of_translations_is_refused(function, message):
    with pytest.raises(DapError, match=message):
        translate(answering(function), EN_DE, RECIPE, PAIRS)


def test_an_object_that_changes_itself_and_cannot_be_copied_is_refused():
    learner = Learner()
    learner.lock = threading.Lock()
    with pytest.raises(DapError, match="return a new object"):
        rehearse(system_of(learner), EN_DE, RECIPE, PAIRS)


@pytest.mark.parametrize(
    ("code", "flags", "message"),
    [
        (FILE, "--system mine.py", "like mine.py:Mine"),
        (FILE, "--system other.py:Mine", "no Python file"),
        (FILE, "--system mine.py:Yours", "defines no Yours"),
        (FILE, "--system mine.py:os", "no method translate"),
        (FILE, "--system mine.py:Mine --device cpu", "--device"),
        ("class Mine:\n  def translate(self, s): ...", "--system mine.py:Mine", "no method adapt"),
        ("import not_installed", "--system mine.py:Mine", "mine.py, line 1 (ModuleNotFoundError"),
        ("class Mine(:", "--system mine.py:Mine", "SyntaxError"),
    ],
)
def test_a_mistake_gets_one_line(dap, files, code, flags, message):
    Path("mine.py").write_text(code)
    assert message in dap(f"adapt memory.tsv --test test.tsv --pair en-de --out proof {flags}").refusal


def test_each_test_set_is_proved_and_kept(dap, files):
    toy_text.write_pairs(Path("general.tsv"), PAIRS[:30])
    toy_text.write_pairs(Path("test.tsv"), PAIRS[30:100])
    adapted = package.adapt("memory.tsv", "en-de", system=Learner(), test=["test.tsv", "general.tsv"], out="proof")
    result = json.loads(Path("proof/result.json").read_text())
    [other] = result["other_tests"]
    assert (result["segments"], other["name"], other["segments"]) == (70, "general.tsv", 30)
    assert "general.tsv" in adapted.to_text()
    texts = Path("proof/test-2/before.txt").read_text("utf-8").splitlines()
    scores = [sentence_chrf(text, [target]).score for text, (_, target) in zip(texts, PAIRS[:30], strict=True)]
    assert other["baseline"] == pytest.approx(sum(scores) / 30, abs=0.01)


@pytest.mark.real_models
def test_the_documented_ctranslate2_example_translates_as_t5_small_does(dap):
    from ctranslate2.converters import TransformersConverter

    page = (Path(__file__).parents[2] / "docs" / "own-system.md").read_text("utf-8")
    Path("mine.py").write_text(re.search(r"```python\n(import ctranslate2.*?)```", page, re.DOTALL)[1])
    TransformersConverter(DEFAULT_MODEL).convert("t5-ct2")
    own = OwnSystem.of("mine.py:Converted")
    texts = translate(System(own.name, own=own), EN_DE, RECIPE, PAIRS[:8])
    wanted, _ = load_translator(DEFAULT_MODEL, EN_DE).translate(SOURCES[:8], Recipe())
    assert sum(each == other for each, other in zip(texts, wanted, strict=True)) >= 7  # a near tie may fall either way


def test_a_bank_takes_no_anchor_of_a_system_that_has_changed(dap, files):
    command = "measure --train memory.tsv --test test.tsv --domain toy --bank bank --pair en-de --system mine.py:Mine"
    dap(f"{command} --sizes 0")
    Path("mine.py").write_text(FILE + "# another")
    ran = dap(f"{command} --sizes 50")
    assert ran.status == 2
    assert "a gain over another system would be false" in ran.err
    assert len(Bank.open(Path("bank")).anchors()) == 1


def test_a_forecast_rehearses_it_if_it_can_adapt_and_a_plan_file_cannot_name_it(dap, files):
    toy_text.write_pairs(Path("sample.tsv"), [(source, f"Also: {target}") for source, target in PAIRS])
    Path("text.txt").write_text("\n".join(source for source, _ in toy_text.pairs(900)[200:]))
    Path("fixed.py").write_text("from toy_systems import Learner\nclass Fixed(Learner):\n    adapt = None\n")
    command = "forecast text.txt --pair en-de --pilot sample.tsv --rehearse --json --system"
    assert "no method adapt" in dap(f"{command} fixed.py:Fixed").refusal
    assert dap(f"{command} mine.py:Mine").json["model"] == "Mine"
    assert len(asked()) == 2 * len(PAIRS)
    plan = 'budget = 900\nsource = "en"\ntargets = ["de"]\n[rates]\nword = 0.2\n[domains.toy]\nfiles = ["text.txt"]\n'
    Path("plan.toml").write_text(f'{plan}pilot = "sample.tsv"\n')
    assert dap("plan --system mine.py:Mine --rehearse").status == 0
    assert len(asked()) == 2 * len(PAIRS)
    Path("plan.toml").write_text(f'system = "mine.py:Mine"\n{plan}')
    assert "command line" in dap("plan").refusal
