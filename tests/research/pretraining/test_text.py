import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate import ribes_score

from dap.errors import DapError
from dap.research.pretraining import reranking, splits
from dap.research.pretraining.ribes import _aligned, sentence_ribes
from dap.systems.scratch.design import Design
from dap.systems.scratch.vocabulary import UNKNOWN, Vocabulary, join_characters, prepared, split_characters

WORDS = st.lists(st.text("aあ/BI▁𠮷", min_size=1, max_size=4), max_size=6)


def test_characters_are_tagged_as_in_the_paper():
    assert split_characters("その 結果 を") == ["そ/B", "の/I", "結/B", "果/I", "を/B"]
    assert join_characters(["の/I", "結/B"]) == "の 結"


@given(WORDS)
def test_characters_are_put_together_again_without_loss(words):
    assert join_characters(split_characters(" ".join(words))) == " ".join(words)


def test_the_table_runs_from_target_only_through_shared_to_source_only():
    vocabulary = Vocabulary.learn([("kuba adalah <pad>", "kuba adolah")], Design("lstm", units="words"))
    assert vocabulary.tokens[3:] == ["adolah", "kuba", "adalah"]
    assert (vocabulary.target_only, vocabulary.outputs) == (1, 5)
    assert vocabulary.encode("adalah <pad> baru", target=False) == [5, UNKNOWN, UNKNOWN]


def test_case_folding_and_cleaning():
    assert prepared("“Anak-anak, Jum'at!” 5 €", Design(fold_case=True, clean=True)) == "anak-anak jum'at 5"
    assert prepared("Anak, 5 €", Design()) == "Anak, 5 €"


@pytest.mark.parametrize(
    ("translation", "expected"),
    [
        ("a b c d", 1),
        ("d c b a", 0),
        ("a c b d", 5 / 6),  # NLTK counts only runs of neighbours, and so gives 0
        ("a b x d", 0.75**0.25),
        ("a b", 2.718281828**-0.1),
        ("a", 0),
        ("", 0),
    ],
)
def test_ribes_worked_by_hand(translation, expected):
    assert sentence_ribes(translation, "a b c d") == pytest.approx(expected)


@given(st.lists(st.integers(1, 4), min_size=2, max_size=4), st.integers(0, 2), st.integers(0, 3))
def test_ribes_is_nltks_where_whole_phrases_swap_places(lengths, added, dropped):
    """Then every pair in order lies within a run of neighbours, which is all that NLTK counts."""
    phrases = [[f"{phrase}.{word}" for word in range(length)] for phrase, length in enumerate(lengths)]
    reference = [word for phrase in phrases for word in phrase] + ["lost"] * dropped
    translation = [word for phrase in reversed(phrases) for word in phrase] + ["new"] * added
    expected = ribes_score.sentence_ribes([reference], translation)
    assert sentence_ribes(" ".join(translation), " ".join(reference)) == pytest.approx(expected)


def test_repeated_words_are_aligned_by_their_context_as_in_nltk():
    reference = ["he", "was", "interested", "in", "world", "history", "because", "he", "read", "the", "book"]
    translation = [*reference[7:], "because", *reference[:6]]
    order = [_aligned(translation, reference, at) for at in range(len(translation))]
    assert order == ribes_score.word_rank_alignment(reference, translation) == [7, 8, 9, 10, 6, 0, 1, 2, 3, 4, 5]


@given(st.lists(st.lists(st.tuples(WORDS.map(" ".join), st.integers(-99, 0)), min_size=1, max_size=3), max_size=3))
def test_n_best_lists_are_read_as_they_were_written(lists):
    assert reranking.parse_lists(reranking.format_lists(lists), ["source"] * len(lists), "file") == lists


@given(st.lists(st.sampled_from(["0", "1", "-1", "a", "nan", "|||", "|||", " "]), max_size=9).map("".join))
def test_any_line_is_a_candidate_or_is_refused(line):
    try:
        [[(_, score)]] = reranking.parse_lists([line], ["source"], "file")
    except DapError:
        return
    assert score == float(line.split("|||")[-1])


@pytest.mark.parametrize(("weight", "chosen"), [(0, "first"), (0.5, "second"), (1, "third")])
def test_reranking_weighs_two_systems_whatever_their_scales(weight, chosen):
    lists = [[], [("first", -100), ("second", -110), ("third", -300)]]
    assert list(reranking.rerank(lists, [-3, -1.1, -1], weight)) == ["", chosen]


@given(st.integers(2, 6), st.integers(0, 9))
def test_every_pair_is_tested_once_and_never_where_its_source_was_seen(count, seed):
    pairs = [(f"{case} {number}", f"target {number}") for number in range(100) for case in ("word", "Word")]
    folds = splits.folds(pairs, count, seed)
    assert sorted(pair for fold in folds for pair in fold.scored) == sorted(pairs)
    for fold in folds:
        parts = [{target for _, target in part} for part in (fold.train, fold.development, fold.scored)]
        assert all(parts) and sum(map(len, parts)) == len(set.union(*parts)) == 100
