"""The order by coverage, against one worked by hand and a plain greedy loop."""

from collections import Counter
from fractions import Fraction
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dap.selection import coverage

SEGMENTS = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=6).map(" ".join)
POOLS = st.lists(SEGMENTS, unique=True, max_size=25)


def ordered(pool, translated=()):
    return [pool[at] for at in coverage.order(pool, translated)]


def grams(segment):
    words = segment.split()
    return {tuple(words[at : at + n]) for n in (1, 2, 3) for at in range(len(words) - n + 1)}


def plain_greedy(pool, memory):
    counts, seen = (Counter(gram for segment in each for gram in grams(segment)) for each in (pool, set(memory)))

    def worth(segment):
        return Fraction(
            sum(16 * (counts[gram] - 1) // 2 ** seen[gram] for gram in grams(segment)), len(segment.split())
        )

    left = [segment for segment in pool if segment not in memory]
    while left:
        left.remove(best := max(left, key=worth))
        seen.update(grams(best))
        yield best


def test_what_has_been_bought_counts_half():
    """Each n-gram of "red pump" is in four segments, and so is worth 3; each of "blue valve" is worth 1."""
    pool = [
        "odd one out",
        "blue valve leaks",
        "blue valve",
        "red pump hums",
        "red pump stops",
        "red pump",
        "a red pump",
    ]
    assert ordered(pool) == [
        "red pump",  # 9/2
        "blue valve",  # 3/2, and earlier in the pool than its equals, at 4.5/3
        "red pump hums",
        "red pump stops",  # 2.25/3
        "blue valve leaks",  # 1.5/3
        "a red pump",  # 1.125/3
        "odd one out",
    ]


@pytest.mark.parametrize("front", [1, 3, 1000])
@given(POOLS, POOLS)
def test_it_is_the_plain_greedy_order(front, pool, memory):
    with patch.object(coverage, "_FRONT", front):
        assert ordered(pool, memory) == list(plain_greedy(pool, memory))


@given(POOLS, POOLS, st.integers(0, 25))
def test_the_order_goes_on_from_a_batch_that_has_come_back(pool, memory, bought):
    whole = ordered(pool, memory)
    assert ordered(pool, memory + whole[:bought]) == whole[bought:]


def test_what_a_memory_covers_comes_last():
    pool = ["red pump hums", "red pump stops", "red pump leaks", "blue valve opens", "blue valve shuts"]
    assert ordered(pool)[0] == "red pump hums"
    assert ordered(pool, ["my red pump", "your red pump", "our red pump"])[:2] == [
        "blue valve opens",
        "blue valve shuts",
    ]


@pytest.mark.parametrize(
    "pool",
    [
        ["odd one", "Error 12", "ERROR 345."],
        ["今天下雨", "打开阀门", "关闭阀门"],
        ["ฝนตก", "เปิดวาล์ว", "ปิดวาล์ว"],
        ["…", "वाल्व खोलें", "वाल्व बंद करें"],
    ],
)
def test_wording_recurs_in_any_case_or_script(pool):
    assert ordered(pool)[-1] == pool[0]


def test_past_the_candidates_the_draw_stands(monkeypatch):
    monkeypatch.setattr(coverage, "CANDIDATES", 3)
    assert ordered(["x", "a b", "a", "y", "z", "a a"], ["z"]) == ["a", "a b", "x", "y", "a a"]
