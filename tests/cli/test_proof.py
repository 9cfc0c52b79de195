"""`dap score --baseline`"""

import json
from pathlib import Path

import numpy as np
import pytest
import sacrebleu
import toy_text
from scipy import stats

import dap as package
from dap.observations.results import read_result

PAIRS = toy_text.pairs(120)
REFERENCES = [target for _, target in PAIRS]
BEFORE = toy_text.flawed(REFERENCES, 0.4)
AFTER = toy_text.flawed(REFERENCES, 0.15, seed=1)
COMMAND = "score after.txt test.tsv --baseline before.txt --pair en-de"
OLD, NEW = np.random.default_rng(0).uniform([[0.5], [0.6]], 0.9, (2, 120)).round(4)
MARKUP = "<img src=x onerror=\"document.title='ran'\"></dd><script>document.title='ran'</script> {{ 7*7 }}"


def write(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


@pytest.fixture(autouse=True)
def files(dap):
    toy_text.write_pairs(Path("test.tsv"), PAIRS)
    write("before.txt", BEFORE)
    write("after.txt", AFTER)


def test_the_gain_is_sacrebleus_with_scipys_range_and_is_an_observation(dap):
    before, after = (
        np.array([sacrebleu.sentence_chrf(text, [wanted]).score for text, wanted in zip(each, REFERENCES, strict=True)])
        for each in (BEFORE, AFTER)
    )
    ran = dap(f"{COMMAND} --json --trained-on 3000 --engine acme")
    ends = stats.ttest_rel(after, before).confidence_interval(0.8)
    assert [ran.json["gain_low"], ran.json["gain_high"]] == pytest.approx(ends, abs=0.25)
    assert ran.json["gain"] == pytest.approx(np.mean(after - before), abs=1e-4) and ran.json["p"] < 0.001
    Path("result.json").write_text(ran.out)
    found = read_result(Path("result.json"))
    assert (found.system, found.trained_on, found.segments, found.metric) == ("acme", 3000, 120, "chrf")
    expected = [before.mean(), after.mean(), stats.sem(before), stats.sem(after - before)]
    assert [found.baseline, found.score, found.baseline_error, found.gain_error] == pytest.approx(expected, abs=1e-4)
    in_memory = package.score(AFTER, PAIRS, "en-de", baseline=BEFORE, trained_on=3000, engine="acme")
    assert in_memory.to_dict() == ran.json and "<svg" in in_memory._repr_html_()


def test_a_loss_and_a_gain_too_small_to_tell_are_named(dap):
    assert "keep the baseline" in dap("score before.txt test.tsv --baseline after.txt").out
    write("after.txt", toy_text.flawed(REFERENCES, 0.41, seed=2))
    answer = dap(f"{COMMAND} --json").json
    assert answer["gain_low"] < 0 < answer["gain"] and answer["segments_to_settle"] > 500
    assert "test segments would settle" in dap(COMMAND).out


def test_the_gain_can_be_in_corpus_bleu(dap):
    before, after = (sacrebleu.corpus_bleu(each, [REFERENCES]).score for each in (BEFORE, AFTER))
    answer = dap(f"{COMMAND} --metric bleu --json").json
    assert answer["gain_low"] < answer["gain"] == pytest.approx(after - before, abs=1e-4)


def test_entities_in_an_output_are_decoded_with_a_warning(dap):
    write("after.txt", [text.replace("ü", "&uuml;") for text in AFTER])
    ran = dap(f"{COMMAND} --json")
    assert ran.json["chrf"] == package.score(AFTER, REFERENCES).to_dict()["chrf"]
    assert "after.txt" in ran.err


@pytest.mark.parametrize(
    "flags",
    [
        "--scores comet.log",
        "--scores comet.json",
        "--scores new.txt --baseline-scores old.txt --metric COMET:0-1",
        "--scores new.csv --baseline-scores comet.log --metric COMET:0-1",
    ],
)
def test_another_metrics_scores_are_compared_in_any_of_their_forms(dap, flags):
    systems = {"before.txt": (BEFORE, OLD), "out/after.txt": (AFTER, NEW)}
    printed = [f"{name}\tSegment {i}\tscore: {each[1][i]:.4f}" for i in range(120) for name, each in systems.items()]
    write("comet.log", ["Seed set to 1", *printed, "before.txt\tscore: 0.7000"])
    rows = {name: [{"mt": mt, "COMET": x} for mt, x in zip(*each, strict=True)] for name, each in systems.items()}
    Path("comet.json").write_text(json.dumps(rows))
    write("old.txt", OLD)
    write("new.txt", NEW)
    write("new.csv", ["score", *(str(value).replace(".", ",") for value in NEW)])
    answer = dap(f"{COMMAND} {flags} --json").json
    assert answer["metric"] == "COMET:0-1" and answer["chrf"] > 50
    assert [answer["gain"], answer["gain_error"]] == pytest.approx([np.mean(NEW - OLD), stats.sem(NEW - OLD)], abs=1e-6)


def test_the_score_of_a_row_without_a_reference_is_left_out():
    assert package.score(
        ["a", "b", "c"], ["a", "", "c"], scores=[0.2, 0.9, 0.4], metric="x:0-1"
    ).score == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("score after.txt test.tsv --report a.html", "give --baseline"),
        (f"{COMMAND} --report mine.html", "not a proof"),
        (f"{COMMAND} --scores new.txt", "--baseline-scores"),
        (f"{COMMAND} --scores new.txt --baseline-scores new.txt", "--metric"),
        (f"{COMMAND} --scores new.txt --baseline-scores short.txt --metric x:0-1", "120 segments and 119 scores"),
        (f"{COMMAND} --scores new.txt --baseline-scores new.txt --metric x:0-0.5", "off the scale"),
        (f"{COMMAND} --scores new.txt --baseline-scores before.txt --metric x:0-1", "line 1"),
        (f"{COMMAND} --metric comet:0-1", "--scores"),
        (f"{COMMAND} --trained-on .", "number of pairs"),
        ("score after.txt test.tsv --scores stale.json", "another translation"),
        ("score new.txt test.tsv", "holds scores"),
    ],
)
def test_a_mistake_is_refused_with_its_remedy(dap, command, message):
    write("new.txt", NEW)
    write("short.txt", NEW[1:])
    write("mine.html", ["<p>Mine</p>"])
    Path("stale.json").write_text(json.dumps({"after.txt": [{"mt": mt, "COMET": 0.5} for mt in BEFORE]}))
    assert message in dap(command).refusal


def test_the_page_stands_alone_fits_a_phone_and_marks_differences_in_text_that_stays_text(dap, browser):
    good, bad = (f"Das Haus ist {word}. {MARKUP} {'lang' * 40}" for word in ("sehr klein", "riesig"))
    write("before.txt", [bad, "Ja.", "Gleich"])
    write("after.txt", [good, "Nein.", "Gleich"])
    toy_text.write_pairs(Path("test.tsv"), [(MARKUP, good), ("Yes.", "Ja."), ("Same", "Gleich")])
    assert dap(f"{COMMAND} --report proof.html").status == 0
    prices = "--spent 100 --editing-cost 0.1 --words-per-year 100000"
    answer = dap(f"{COMMAND} --report proof.html --json --engine '<i>a</i>' {prices}").json
    page, requests = browser.new_page(viewport={"width": 360, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := Path("proof.html").resolve().as_uri())
    assert requests == [address] and page.title() == "Proof of adaptation"
    assert "For <i>a</i>, en-de." in page.inner_text("#answer")
    assert f"{answer['gain']:+.2f}" in page.inner_text("#answer")
    assert page.locator("#payback dt").all_inner_texts() == ["Cost", "Breaks even after", "Net saving"]
    marks = [page.locator(f"#{part} {tag}").all_inner_texts() for part in ("gained", "lost") for tag in ("del", "ins")]
    assert marks == [["riesig"], ["sehr klein"], ["Ja"], ["Nein"]]
    assert page.inner_text("#gained").count(MARKUP) == 4 and page.locator("script, img, i").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
