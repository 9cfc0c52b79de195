import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import edit_distance

from dap.text.matching import Memory

SEGMENTS = st.lists(st.sampled_from(["open", "the", "file", "now"]), min_size=1, max_size=9).map(" ".join)


@pytest.mark.parametrize(
    ("segment", "match"),
    [
        ("Tighten the 4 screws on the cover.", 100),
        ("Tighten the 12 screws on the cover.", 100),
        ("tighten the 4 screws on the cover!", 99),
        ("Loosen the 4 screws on the cover.", 85),  # one word of seven
        ("Tighten the 4 screws on the front cover.", 87),  # one of eight
        ("Loosen the 4 bolts on the cover.", 0),  # 71
        ("打开左边的阀门", 85),  # one character of seven
        ("...", 0),
    ],
)
def test_matches_worked_by_hand(segment, match):
    assert Memory(["Tighten the 4 screws on the cover.", "打开右边的阀门"]).matches([segment], 75).tolist() == [match]


@given(st.lists(SEGMENTS, max_size=8), st.lists(SEGMENTS, max_size=8), st.sampled_from([50, 75, 100]))
def test_the_best_match_is_that_of_comparing_every_pair(segments, memory, least):
    def match(first, second):
        longer = max(len(first), len(second))
        return 100 * (longer - edit_distance(first, second)) // longer

    best = [max((match(each.split(), held.split()) for held in memory), default=0) for each in segments]
    assert Memory(memory).matches(segments, least).tolist() == [each * (each >= least) for each in best]
