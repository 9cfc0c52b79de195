"""Nothing broken, and nothing of the test set, is handed out for training."""

from pathlib import Path

import toy_text
from manual_text import FRENCH, SOURCES, TARGETS

PAIRS = toy_text.pairs(120)
EXPORT = "--pair en-de --engine acme --out upload"


def exported():
    return "".join(Path("upload", name).read_text(encoding="utf-8") for name in ("train.tsv", "validation.tsv"))


def test_only_sound_pairs_are_exported_and_they_keep_their_variables(dap):
    broken = [(SOURCES[10], FRENCH[10]), (SOURCES[3], "TODO"), ("Currency", "WÃ¤hrung")]
    toy_text.write_pairs(Path("memory.tsv"), [*PAIRS[1:], *broken, ("Hi [[1: {name}]]!", "Hallo [[1: {name}]]!")])
    toy_text.write_pairs(Path("test.tsv"), [PAIRS[0], ("Good day.", "Guten Tag.")])
    dap(f"adapt memory.tsv --test test.tsv {EXPORT}")
    assert sorted(exported().splitlines()) == sorted(map("\t".join, [*PAIRS[1:], ("Hi {name}!", "Hallo {name}!")]))


def test_a_text_as_paragraphs_and_as_sentences_gives_no_test_sentence_away(dap):
    pairs = [pair for pair in toy_text.pairs(300) if len(pair[0]) > 26]
    paragraphs = [tuple(map(" ".join, zip(*pairs[at : at + 3], strict=True))) for at in range(0, len(pairs), 3)]
    toy_text.write_pairs(Path("memory.tsv"), pairs + paragraphs)
    dap(f"adapt memory.tsv {EXPORT}")
    test = Path("upload/test/source.txt").read_text(encoding="utf-8")
    tested = [source for source, _ in pairs if source in test]
    training = exported()
    assert len(tested) > 50
    assert [source for source in tested if source in training] == []


def test_a_refusal_for_too_few_pairs_names_the_broken_ones(dap):
    toy_text.write_pairs(Path("memory.tsv"), [*PAIRS[:60], *zip(SOURCES, TARGETS[1:], strict=False)])
    assert "is shifted from another row" in dap(f"adapt memory.tsv {EXPORT}").refusal
