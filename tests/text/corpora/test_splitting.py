import tracemalloc
from collections import Counter
from collections.abc import Iterator

import pytest

from dap.text.corpora.splitting import split


def numbered(count: int) -> Iterator[tuple[str, str]]:
    return ((f"Line {number}", f"Zeile {number}") for number in range(count))


def numbers(pairs: list[tuple[str, str]]) -> list[int]:
    return [int(source.split()[1]) for source, _ in pairs]


@pytest.mark.parametrize(("count", "held_out"), [(200, 50), (3_000, 500), (10_000, 1_000)])
def test_the_test_set_grows_with_the_domain_and_the_rest_is_trained_on(count: int, held_out: int) -> None:
    parts = split(numbered(count), seed=0)
    assert len(parts.test) == held_out
    assert sorted(numbers(parts.train + parts.test)) == list(range(count))


def test_the_test_set_is_blocks_of_ten_neighbours() -> None:
    blocks = Counter(number // 10 for number in numbers(split(numbered(400), seed=0).test))
    assert set(blocks.values()) == {10}
    assert max(blocks) - min(blocks) > 15


def test_both_parts_are_shuffled_across_blocks() -> None:
    parts = split(numbered(2_000), seed=0)
    for part in (parts.train, parts.test):
        assert len({number // 10 for number in numbers(part[:20])}) > 10


def test_a_repeated_source_keeps_its_first_translation() -> None:
    repeats = [(f"{source.upper()}!", f"Andere {target}") for source, target in numbered(100)]
    parts = split([*numbered(100), *repeats], seed=0)
    assert sorted(parts.train + parts.test) == sorted(numbered(100))


def test_a_test_target_is_not_trained_on_in_another_case_or_punctuation() -> None:
    twins = [(f"Row {number}", f"ZEILE, {number}!") for number in range(200)]
    parts = split([*numbered(200), *twins], seed=0)
    assert parts.train
    assert set(numbers(parts.train)).isdisjoint(numbers(parts.test))


def test_the_cap_samples_the_whole_stream_without_repeats() -> None:
    parts = split([*numbered(3_000), *numbered(3_000)], seed=0, max_pairs=400)
    kept = numbers(parts.train + parts.test)
    assert len(kept) == len(set(kept)) == 400
    assert {number // 1_000 for number in kept} == {0, 1, 2}


def test_memory_follows_the_cap_and_not_the_stream() -> None:
    tracemalloc.start()
    try:
        split(numbered(10_000), seed=0, max_pairs=100)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 300_000
