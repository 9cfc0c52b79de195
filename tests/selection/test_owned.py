import random
from dataclasses import replace
from datetime import datetime

import pytest

from dap.selection.owned import divide, with_slice
from dap.selection.partition import Partition
from dap.text.in_memory import text_of
from dap.text.readers.document import Unit
from dap.text.readers.text import gathered


def invented(count, seed=0, letters="abcdefghijklm"):
    draw = random.Random(seed)
    words = ["".join(random.Random(number).choices(letters, k=6)) for number in range(300)]
    return [(" ".join(draw.choices(words, k=8)), f"Ziel {number}") for number in range(count)]


def divided(segments, seed=0, pilot=0, **more):
    partition = Partition(text_of(segments), seed)
    found = divide(partition, **more)
    return with_slice(partition, found, pilot) if pilot else found


def test_no_test_segment_is_trained_on_in_any_case_or_punctuation_and_near_copies_stay():
    pairs = invented(200)
    copies = [(change(source), target) for source, target in pairs for change in (str.upper, "{}!".format)]
    near = [(f"{source} again", f"{target} noch") for source, target in pairs]
    paragraphs = [(f"{source.capitalize()}. And so on.", f"{target} und so") for source, target in pairs]
    found = divided(pairs + copies + near + paragraphs, pilot=20, test=pairs[:50])
    kept = pairs[50:] + copies[100:] + near + paragraphs[50:]
    assert (set(found.training), found.copies) == (set(kept), 150)
    assert len(found.pilot) == 20
    assert set(found.pilot) < set(found.training)


def test_the_test_set_follows_from_the_seed_and_is_runs_of_neighbours():
    pairs = invented(400)
    found = divided(pairs)
    assert found.test == divided(pairs, pilot=50).test != divided(pairs, 1).test
    runs = {tuple(pairs[at : at + 4]) for at in range(0, 400, 4)}
    assert [tuple(found.test[at : at + 4]) in runs for at in range(0, 100, 4)] == [True] * 25
    assert found.aside.by == "neighbours"


def in_documents(count, size):
    units = (
        Unit(*pair, "", file="memory.tmx", document=f"d{at // size}", date=datetime(1990 + at // size, 1, 1))
        for at, pair in enumerate(invented(count * size))
    )
    return Partition(gathered(units))


@pytest.mark.parametrize(("count", "size", "taken"), [(20, 20, 5), (30, 400, 3), (12, 50, 3)])
def test_the_newest_whole_documents_are_tested_on_and_never_trained_on(count, size, taken):
    partition = in_documents(count, size)
    found = divide(partition)
    tested, trained = (
        {partition.text.unit(source).document for source, _ in part} for part in (found.test, found.training)
    )
    assert tested == {f"d{number}" for number in range(count - taken, count)}
    assert trained == {f"d{number}" for number in range(count - taken)}
    assert len(found.test) == min(500, count * size // 4)


def test_a_few_large_files_are_not_taken_for_documents():
    assert divide(in_documents(4, 100)).aside.by == "neighbours"


def test_a_returned_batch_leaves_the_test_set_as_it_was():
    memory, batch = invented(400), invented(300, seed=1)
    text = replace(text_of(memory + batch), returned=frozenset(dict(batch)))
    found = divide(Partition(text))
    assert found.test == divided(memory).test and len(found.training) == 600


def test_a_memory_of_something_else_gives_no_test_segment():
    memory, batch = invented(400, letters="nopqrstuvwxyz"), invented(200, seed=1)
    found = divide(Partition(replace(text_of(memory + batch), returned=frozenset(dict(batch)))))
    assert len(found.test) == 50 and set(found.test) < set(batch)


def test_a_marked_test_set_stays_out_of_training_beside_a_named_one():
    pairs = invented(100)
    partition = Partition(replace(text_of(pairs), test=frozenset(dict(pairs[:10]))))
    marked, named = divide(partition), divide(partition, test=pairs[90:])
    assert (marked.test, set(marked.training)) == (pairs[:10], set(pairs[10:]))
    assert (named.test, set(named.training)) == (pairs[90:], set(pairs[10:90]))
