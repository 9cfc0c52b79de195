"""What `dap score` may and may not prove."""

import random
from pathlib import Path

import numpy as np
import pytest
import sacrebleu
import spoiling
import toy_text
from scipy import stats

import dap as package
from dap.errors import DapError
from dap.observations.findings import Verdict
from dap.observations.proving import HeldOut, prove_adapted
from dap.observations.results import Provenance, digest_of_test_set, result_of

PAIRS = [pair for pair in toy_text.pairs(700) if len(pair[1].split()) >= 8][:100]
SOURCES = [source for source, _ in PAIRS]
REFERENCES = [target for _, target in PAIRS]
POOR = toy_text.flawed(REFERENCES, 0.4)
GOOD = toy_text.flawed(REFERENCES, 0.1, seed=1)
# The references are post-edits of these, whose editor left every other segment alone.
EDITED_POOR = [REFERENCES[at] if at % 4 == 0 else text for at, text in enumerate(toy_text.flawed(REFERENCES, 0.6))]
EDITED_GOOD = [REFERENCES[at] if at % 2 else text for at, text in enumerate(GOOD)]


def write(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def chrfs(texts, references=REFERENCES):
    both = zip(texts, references, strict=True)
    return np.array([sacrebleu.sentence_chrf(text, [wanted]).score for text, wanted in both])


@pytest.mark.parametrize("spoil", spoiling.SPOILERS)
def test_no_verdict_comes_from_a_system_against_itself(spoil, tmp_path):
    for seed in range(4):
        spoilt = tmp_path / "spoilt.txt"
        spoilt.write_bytes(spoil(POOR, random.Random(seed)))
        output, baseline = (POOR, spoilt) if seed % 2 else (spoilt, POOR)
        try:
            verdict = package.score(output, PAIRS if seed < 2 else REFERENCES, baseline=baseline).verdict
        except DapError as error:
            assert "spoilt.txt" in str(error), seed
        else:
            assert verdict in ("same", "unsettled"), seed


@pytest.mark.parametrize(
    "spoil", [spoiling.escaped, spoiling.saved_by_a_spreadsheet, spoiling.numbered, spoiling.wrapped]
)
def test_what_can_be_taken_off_is_and_the_score_is_the_bare_translations(spoil, tmp_path):
    for seed in range(3):
        (tmp_path / "out.txt").write_bytes(spoil(POOR, random.Random(seed)))
        assert package.score(tmp_path / "out.txt", PAIRS).score == pytest.approx(chrfs(POOR).mean()), seed


@pytest.mark.parametrize("at", range(len(spoiling.FORMS)))
def test_one_output_in_two_forms_is_refused_even_if_each_is_in_some_rows_alone(at):
    def some_in(form):
        return [form(row, text) if row % 2 else text for row, text in enumerate(POOR)]

    for other in (POOR, some_in(spoiling.FORMS[at - 1])):
        with pytest.raises(DapError, match="hold the same translations"):
            package.score(other, PAIRS, baseline=some_in(spoiling.FORMS[at]))


@pytest.mark.parametrize("form", spoiling.FORMS[:5])
def test_a_programs_syntax_does_not_add_to_another_systems_gain(form):
    with pytest.raises(DapError, match="give the translations alone"):
        package.score(GOOD, PAIRS, baseline=[form(row, text) for row, text in enumerate(POOR)])


def test_the_outputs_of_another_test_set_are_refused():
    other = toy_text.flawed([target for _, target in toy_text.pairs(100, seed=9)], 0.4)
    with pytest.raises(DapError, match=r"the baseline's list looks (out of order|unrelated)"):
        package.score(POOR, PAIRS, baseline=other)


def test_segments_that_the_baseline_failed_on_leave_both_sides():
    failed = [("", "quota exceeded")[at % 2] if at % 5 < 2 else text for at, text in enumerate(POOR)]
    found = package.score(GOOD, PAIRS, baseline=failed)
    sound = [at for at in range(100) if at % 5 >= 2]
    assert found.gain.value == pytest.approx((chrfs(GOOD) - chrfs(POOR))[sound].mean())
    assert (found.to_dict()["segments"], found.to_dict()["left_out"]) == (60, 40)
    assert found.to_dict()["test_set"] == digest_of_test_set(SOURCES)


def test_a_system_that_fails_more_often_is_not_to_be_deployed_for_its_score_on_the_rest():
    found = package.score(["" if at % 5 == 0 else text for at, text in enumerate(GOOD)], PAIRS, baseline=POOR)
    assert found.verdict == "defective"
    assert found.to_dict()["defects"]["failures"] == {"before": 0, "after": 20}


@pytest.mark.parametrize(
    ("kind", "wanted", "broken"),
    [
        ("placeholders", "{name}", "Name"),
        ("placeholders", "<b>%s</b>", "<b>% s</b>"),
        ("numbers", "1.250", "1.520"),
    ],
)
def test_a_gain_that_breaks_placeholders_or_numbers_is_counted_and_not_advised(kind, wanted, broken):
    def ending(texts, item):
        return [f"{text} {item}" if at < 12 else text for at, text in enumerate(texts)]

    test = list(zip(ending(SOURCES, wanted.replace(".", ",")), ending(REFERENCES, wanted), strict=True))
    found = package.score(ending(GOOD, broken), test, baseline=ending(POOR, wanted))
    assert found.gain.low > 0
    assert found.to_dict()["defects"][kind] == {"before": 0, "after": 12}
    assert "Do not deploy" in found.to_text()
    assert package.score(ending(GOOD, wanted), test, baseline=ending(POOR, wanted)).verdict == "gain"


@pytest.mark.parametrize(
    ("output", "baseline", "verdict", "at_least"),
    [
        (POOR, EDITED_GOOD, "biased", False),
        (EDITED_GOOD, POOR, "biased", False),
        (GOOD, EDITED_POOR, "gain", True),
        (EDITED_POOR, GOOD, "loss", True),
    ],
)
def test_on_post_edits_a_verdict_goes_only_against_the_bias(output, baseline, verdict, at_least):
    found = package.score(output, PAIRS, baseline=baseline, trained_on=100)
    fields = found.to_dict()
    assert (fields["verdict"], fields["at_least"], fields["settled"]) == (verdict, at_least, at_least)
    assert result_of(fields, Path("result.json")).post_edited
    assert "translated from scratch" in " ".join(found.to_text().split())


def test_the_user_or_the_file_can_say_whether_the_references_are_post_edits(dap):
    assert package.score(POOR, PAIRS, baseline=GOOD).verdict == "loss"
    assert package.score(POOR, PAIRS, baseline=GOOD, post_edited=True).verdict == "biased"
    assert package.score(POOR, PAIRS, baseline=EDITED_GOOD, post_edited=False).verdict == "loss"
    write("test.tsv", ["source\ttarget\tmt", *map("\t".join, zip(SOURCES, REFERENCES, GOOD, strict=True))])
    assert package.score(POOR, "test.tsv", baseline=GOOD).verdict == "biased"
    assert package.score(GOOD, "test.tsv", baseline=POOR).to_dict()["favoured"] == "system"


def test_each_system_is_scored_against_post_edits_of_its_own_output():
    def restyled(texts):
        return [text.replace(" ", " nun ", 1).replace(".", " allerdings.") for text in texts]

    found = package.score(GOOD, PAIRS, baseline=restyled(POOR), baseline_references=restyled(REFERENCES))
    assert found.gain.value == pytest.approx((chrfs(GOOD) - chrfs(restyled(POOR), restyled(REFERENCES))).mean())
    assert (found.verdict, found.to_dict()["favoured"]) == ("gain", "each")
    with pytest.raises(DapError, match="not post-edits of it"):
        package.score(restyled(GOOD), PAIRS, baseline=POOR, baseline_references=restyled(REFERENCES))


def test_several_outputs_give_one_table_whose_p_allows_for_their_number(dap):
    middling = toy_text.flawed(REFERENCES, 0.37, seed=2)
    for name, lines in {"a.txt": POOR, "b.txt": GOOD, "c.txt": middling, "ref.txt": REFERENCES}.items():
        write(name, lines)
    table = dap("score a.txt b.txt c.txt ref.txt --json").json
    alone = dap("score c.txt ref.txt --baseline a.txt --json").json
    assert (table["against"], list(table["outputs"])) == ("a.txt", ["b.txt", "c.txt"])
    assert table["outputs"]["b.txt"]["gain"] == pytest.approx((chrfs(GOOD) - chrfs(POOR)).mean(), abs=1e-4)
    assert table["outputs"]["c.txt"]["p"] == pytest.approx(min(1, 2 * alone["p"]), rel=0.01)
    assert "better" in dap("score a.txt b.txt c.txt ref.txt").out


def test_post_edits_of_a_third_system_give_no_verdict_between_two_others():
    table = package.score({"good": GOOD, "edited": EDITED_GOOD}, PAIRS, baseline=POOR)
    assert table.evaluations["good"].verdict == "biased"
    assert table.evaluations["good"].to_dict()["favoured"] == "another"


def test_a_file_that_keeps_a_third_engines_text_names_neither_output_as_post_edited(dap):
    third = toy_text.flawed(REFERENCES, 0.3, seed=5)
    write("test.tsv", ["source\ttarget\tmt", *map("\t".join, zip(SOURCES, REFERENCES, third, strict=True))])
    found = package.score(GOOD, "test.tsv", baseline=POOR, post_edited=True)
    assert (found.verdict, found.to_dict()["favoured"]) == ("biased", "another")
    assert "post-edits of another engine's output" in " ".join(found.to_text().split())


def test_a_gain_in_one_document_of_ten_is_not_proved_for_documents():
    after = GOOD[:10] + POOR[10:]
    documents = [str(at // 10) for at in range(100)]
    by_segment = prove_adapted(HeldOut(SOURCES, REFERENCES), POOR, after, Provenance()).findings
    by_document = prove_adapted(HeldOut(SOURCES, REFERENCES, documents), POOR, after, Provenance()).findings
    assert (by_segment.comparison.verdict, by_document.comparison.verdict) == (Verdict.GAIN, Verdict.UNSETTLED)
    gains = (chrfs(after) - chrfs(POOR)).reshape(10, 10).mean(1)
    assert by_document.comparison.error == pytest.approx(stats.sem(gains))


def test_near_copies_stay_in_the_gain_and_the_other_segments_get_their_own():
    sources = [
        f"Entry {at} of {' '.join(random.Random(at).sample('abcdefghijklmnopqrstuvwxyz', 9))}" for at in range(100)
    ]
    test = HeldOut(sources, REFERENCES).beside_training(f"{source} too" for source in sources[:30])
    found = prove_adapted(test, POOR, GOOD, Provenance()).findings.comparison
    gains = chrfs(GOOD) - chrfs(POOR)
    assert found.near_copies == 30
    assert [found.gain.value, found.gain_elsewhere.value] == pytest.approx([gains.mean(), gains[30:].mean()])


def test_an_engines_folder_remembers_that_its_test_set_is_of_post_edits(dap):
    toy_text.write_pairs(Path("memory.tsv"), toy_text.pairs(200))
    assert dap("adapt memory.tsv --pair en-de --engine acme --out upload --post-edited").status == 0
    references = Path("upload/test/reference.txt").read_text("utf-8").splitlines()
    write("before.txt", toy_text.flawed(references, 0.1))
    write("after.txt", toy_text.flawed(references, 0.5))
    command = "score after.txt upload/test/test.tmx --baseline before.txt --json"
    assert dap(command).json["verdict"] == "biased"
    assert dap(f"{command} --no-post-edited").json["verdict"] == "loss"


def test_a_folders_outputs_are_scored_as_its_proof_scored_them_also_beside_another_folders(dap):
    class Toy:
        def __init__(self, texts):
            self.texts = dict(zip(SOURCES, texts, strict=True))

        def translate(self, segments):
            return [self.texts[each] for each in segments]

        def adapt(self, pairs):
            return Toy(EDITED_GOOD)

    failing = Toy(["" if at < 10 else text for at, text in enumerate(POOR)])
    training = [pair for pair in toy_text.pairs(30, seed=3) if pair not in PAIRS]
    proved = package.adapt(segments=training, pair="en-de", system=failing, test=PAIRS, out="a").evaluation
    scored = package.score("a/test/after.txt", "a/test/test.tmx", baseline="a/test/before.txt")
    assert (scored.gain, scored.verdict) == (proved.gain, "gain")
    assert package.score("a/test/after.txt", PAIRS, baseline=POOR).verdict == "gain"  # it is newer than the references
    with pytest.raises(DapError, match=r"after\.txt looks"):
        package.score("a/test/after.txt", PAIRS[::-1], baseline=POOR[::-1])
