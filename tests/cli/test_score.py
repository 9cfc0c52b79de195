from pathlib import Path

import pytest
import sacrebleu
import toy_text

from dap.observations.bank.records import Run, Setup
from dap.observations.measuring.anchor import Job, measure_anchor
from dap.systems.recipe import Recipe
from dap.text.languages import Pair


def test_the_score_is_the_mean_of_sacrebleus_without_an_empty_translation(dap):
    Path("out.txt").write_text("Das Haus ist klein.\n\nEin Buch.\nEtwas\n")
    Path("ref.txt").write_text("Das Haus ist winzig.\nGuten Tag.\nEin Buch.\n\n")
    answer = dap("score out.txt ref.txt --json").json
    first = sacrebleu.sentence_chrf("Das Haus ist klein.", ["Das Haus ist winzig."]).score
    assert answer["chrf"] == pytest.approx((first + 100) / 2, abs=1e-4)
    assert (answer["segments"], answer["skipped"], answer["left_out"]) == (2, 1, 1)


def test_files_of_different_lengths_are_refused(dap):
    Path("out.txt").write_text("a\nb\n")
    Path("ref.txt").write_text("a\n")
    assert "out.txt has 2 lines and ref.txt has 1" in dap("score out.txt ref.txt").refusal


@pytest.mark.parametrize(("out", "ref"), [("a\nb\n\n\n", "a\nb"), ("a\nb", "a\nb\n\n \n"), ("a\nb\n\n", "a\nb\n\n\n")])
def test_blank_lines_at_the_end_are_ignored(dap, out, ref):
    Path("out.txt").write_text(out)
    Path("ref.txt").write_text(ref)
    answer = dap("score out.txt ref.txt --json").json
    assert (answer["chrf"], answer["segments"], answer["skipped"]) == (100, 2, 0)


def test_an_empty_last_translation_is_counted_and_a_missing_one_is_refused(dap):
    Path("ref.txt").write_text("a\nb\n")
    Path("empty.txt").write_text("a\n\n")
    Path("short.txt").write_text("a\n")
    assert dap("score empty.txt ref.txt --json").json["left_out"] == 1
    assert "short.txt has 1 lines and ref.txt has 2" in dap("score short.txt ref.txt").refusal


@pytest.mark.parametrize(
    ("pair", "tokenizer", "text", "wanted"),
    [
        ("en-zh_CN", "zh", "这座房子很小，有 Wi-Fi。", "这座房子非常小，有 Wi-Fi。"),
        ("en-jpn", "char", "この家はとても小さい。", "この家はとても小さいです。"),
        ("en-ko", "char", "이 집은 아주 작다.", "이 집은 아주 작습니다."),
        ("zh-de", "13a", "Das Haus ist sehr klein.", "Das Haus ist sehr winzig."),
    ],
)
def test_bleu_has_the_target_languages_tokenizer_and_says_so(dap, pair, tokenizer, text, wanted):
    Path("out.txt").write_text(text, encoding="utf-8")
    Path("ref.txt").write_text(wanted, encoding="utf-8")
    expected = sacrebleu.corpus_bleu([text], [[wanted]], tokenize=tokenizer).score
    answer, shown = (dap(f"score out.txt ref.txt --pair {pair} {flag}") for flag in ("--json", ""))
    assert answer.json["bleu"] == pytest.approx(expected, abs=1e-4)
    assert f"tok:{tokenizer}|" in answer.json["bleu_signature"] in shown.out
    assert ("MeCab" in shown.out) == (tokenizer == "char")
    assert ("--pair" in dap("score out.txt ref.txt").err) == (tokenizer != "13a")


def test_an_anchors_bleu_has_the_target_languages_tokenizer(tiny):
    source, setup = "Nobody buys bread.", Setup(tiny("madlad"), Pair("en", "zh"), Recipe(max_tokens=16))
    text = measure_anchor(Job(setup, Run("toy", 0), [], [(source, "x")])).baseline.texts[0]
    wanted = f"房{text}子"
    bleu = measure_anchor(Job(setup, Run("toy", 0), [], [(source, wanted)])).anchor.bleu
    expected, default = (sacrebleu.corpus_bleu([text], [[wanted]], tokenize=name).score for name in ("zh", "13a"))
    assert bleu == pytest.approx(expected) != default


BATCH = 'id,source,target,origin\n1,"Yes","Ja",a\n2,"The house","",a\n3,"A book","Ein Buch",a\n4,"Yes","Doch",a\n'


def test_lines_are_scored_against_a_batch_in_its_order(dap):
    Path("test.csv").write_text(BATCH)
    Path("out.txt").write_text("Ja\nDas Haus\nEin Buch\nxxx\n\n")
    answer = dap("score out.txt test.csv --json").json
    assert (answer["chrf"], answer["segments"], answer["skipped"]) == (pytest.approx(200 / 3, abs=1e-3), 3, 1)


def test_two_bilingual_files_are_matched_by_source(dap):
    Path("test.csv").write_text(BATCH)
    rows = [("A book", "Ein Buch"), ("Other", "Anders"), ("Yes", "Ja"), ("Yes", "Doch")]
    toy_text.write_pairs(Path("out.tsv"), rows)
    assert dap("score out.tsv test.csv --json").json["chrf"] == 100
    toy_text.write_pairs(Path("out.tsv"), rows[1:])
    assert "lacks 1 of the references' sources, such as 'A book'" in dap("score out.tsv test.csv").refusal


def test_a_draft_is_a_hypothesis_but_no_reference(dap):
    entries = '#, fuzzy\nmsgid "Yes"\nmsgstr "Ja"\n\nmsgid "A book"\nmsgstr "Ein Buch"\n'
    Path("draft.po").write_text(entries)
    toy_text.write_pairs(Path("final.tsv"), [("Yes", "Ja"), ("A book", "Ein Buch")])
    scored = [dap(f"score {files} --json").json for files in ("draft.po final.tsv", "final.tsv draft.po")]
    assert [(each["chrf"], each["segments"]) for each in scored] == [(100, 2), (100, 1)]


def test_a_batch_that_has_not_been_translated_is_refused(dap):
    Path("test.csv").write_text('id,source,target,origin\n1,"Yes","",a\n')
    Path("out.txt").write_text("Ja\n")
    assert "test.csv holds no translations" in dap("score out.txt test.csv").refusal
