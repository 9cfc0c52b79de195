import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import edit_distance

from dap.storage import cache
from dap.text import matching, word_index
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


def every_pair(segments, memory, least):
    def match(first, second):
        longer = max(len(first), len(second))
        return 100 * (longer - edit_distance(first, second)) // longer

    best = [max((match(each.split(), held.split()) for held in memory), default=0) for each in segments]
    return [each * (each >= least) for each in best]


@given(st.lists(SEGMENTS, max_size=8), st.lists(SEGMENTS, max_size=8), st.sampled_from([50, 75, 100]))
def test_the_best_match_is_that_of_comparing_every_pair(segments, memory, least):
    assert Memory(memory).matches(segments, least).tolist() == every_pair(segments, memory, least)


def variants(seed, count):
    """Edits of a few sentences, whose words are common and rare, and recur within them."""
    words = [first + second for first in "abcdefghij" for second in "klmnopqrst"]
    odds = [1 / rank for rank in range(1, 101)]
    sentences = [random.Random(length).choices(words, odds, k=length) for length in (1, 2, 3, 4, 5, 8, 12, 20)]
    draw = random.Random(seed)

    def edited(word):
        return draw.choice([[word]] * 16 + [[], draw.choices(words, odds), [word, *draw.choices(words)]])

    return [" ".join(new for word in draw.choice(sentences) for new in edited(word)) or "ak" for _ in range(count)]


@pytest.mark.parametrize("least", [50, 67, 75, 85, 99])
def test_the_filter_by_rare_words_loses_no_match(least, monkeypatch):
    segments, sources = variants(least, 30), variants(-least - 1, 30)
    expected = every_pair(segments, sources, least)
    near = set(itertools.compress(sources, every_pair(sources, segments, least)))
    for module, name in ((matching, "_AT_ONCE"), (word_index, "_CANDIDATES"), (word_index, "_DISTANCES")):
        monkeypatch.setattr(module, name, 7)
    for dearer in (0, 1, 1000):  # always by the filter, mixed, and never
        monkeypatch.setattr(word_index, "_DEARER", dearer)
        assert Memory(sources).matches(segments, least).tolist() == expected
        assert Memory(sources).near(segments, least) == near


def test_a_shared_memory_with_more_and_fewer_sources_is_as_a_new_one(monkeypatch):
    segments, sources = variants(0, 40), variants(1, 40)
    shared = Memory(sources[:30])
    before = shared.matches(segments, 75).tolist()
    changed = shared.without(sources[:20]).plus(sources[30:]).plus(sources[:2])
    same = Memory(set(sources[20:30]) - set(sources[:20]) | {*sources[30:], *sources[:2]})
    assert changed.matches(segments, 75).tolist() == same.matches(segments, 75).tolist() != before
    assert changed.near(segments, 75) == same.near(segments, 75)
    monkeypatch.delattr(matching, "_Tokenised")
    assert shared.without([]).matches(segments, 75).tolist() == before


@pytest.mark.parametrize("gone", [0, 5, 25])
def test_a_memory_that_is_changed_to_other_sources_is_as_a_new_one(gone):
    segments = variants(0, 40)
    sources = variants(1, 40)
    shared = Memory(sources[:30])
    changed = shared.changed_to(sources[gone:])
    assert changed.matches(segments, 75).tolist() == every_pair(segments, sources[gone:], 75)
    assert changed.digest != shared.digest


def test_a_source_that_is_left_out_does_not_take_its_like_with_it():
    memory = Memory(["Room 1", "Room 2", "room 3!", "...", "?"])
    found = [memory.without(["Room 1", "Room 2", "room 3!"][:gone]).matches(["Room 9"], 75)[0] for gone in range(4)]
    assert found == [100, 100, 99, 0]
    assert memory.near(["..."], 75) == {"..."}


def test_a_large_memorys_answers_are_cached_by_content_as_numbers(monkeypatch):
    monkeypatch.setattr(cache, "WORTH_CACHING", 0)
    segments, sources = variants(0, 20), variants(1, 20)

    def answers():
        memories = [Memory(sources), Memory(sources[10:]), Memory(sources).without(sources[:15])]
        questions = itertools.product(memories, [segments, segments[::-1], segments[:3]], [60, 90])
        return [(memory.matches(text, least).tolist(), memory.near(text, least)) for memory, text, least in questions]

    first = answers()
    with monkeypatch.context() as uncached:
        uncached.setattr(cache, "WORTH_CACHING", 1000)
        assert answers() == first
    monkeypatch.delattr(matching, "_Tokenised")
    assert answers() == first
    assert {cache.get(entry.stem)["value"].dtype.kind for entry in cache.entries()} == {"b", "i"}
