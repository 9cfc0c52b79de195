import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dap_features.repetition import repetition_features

LATIN = st.lists(st.text("abé Ü,1", max_size=40), min_size=1, max_size=12)


def features(scored, pool):
    repeated, length = repetition_features(scored, pool, np.array([len(pool)])).values()
    return repeated.item(), np.exp(length.item())


def runs_of_14(segment):
    text = f"^{''.join(filter(str.isalpha, segment.lower()))}^"
    return [text[start : start + 14] for start in range(max(len(text) - 13, 1))]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(LATIN, LATIN)
def test_of_latin_text_it_is_the_share_of_runs_of_14_letters_that_the_pool_holds(scored, pool):
    pool = [*pool, *(segment[:-3] for segment in scored)]
    held = {run for segment in pool for run in runs_of_14(segment)}
    shares = [np.mean([run in held for run in runs_of_14(segment)]) for segment in scored]
    assert features(scored, pool)[0] == pytest.approx(np.mean(shares))


@pytest.mark.parametrize(
    ("segment", "letters"),
    [("Shut it, 2 times.", 11), ("关门", 5.8), ("ドアーを閉め", 9.4), ("ﾄﾞｱ", 2.6), ("문을 닫아", 8.4), ("باب", 3.9)],
)
def test_a_length_is_in_english_letters_with_two_for_the_edges(segment, letters):
    assert features([segment], [""])[1] == pytest.approx(letters + 2)


def test_a_span_that_ends_within_a_character_is_not_rounded():
    # Runs start at the edge (weight 1) and at the first two ideographs (2.9 each). The pool has the first ideograph's
    # run of four, which stands for 0.5 of its weight, and not its run of five.
    assert features(["一二三四五六"], ["七一二三四八"])[0] == pytest.approx(0.5 / 6.8)


def test_wording_is_found_wherever_it_stands():
    shared = "ファイルを開くことができません"
    (share,) = {features([shared], [before + shared])[0] for before in ("今", "この", "その時は")}
    assert share > 0.8
