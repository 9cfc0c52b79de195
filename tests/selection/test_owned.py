import random
from dataclasses import replace

from dap.selection.owned import divide
from dap.selection.partition import Partition
from dap.text.in_memory import text_of


def invented(count, seed=0, letters="abcdefghijklm"):
    draw = random.Random(seed)
    words = ["".join(random.Random(number).choices(letters, k=6)) for number in range(300)]
    return [(" ".join(draw.choices(words, k=8)), f"Ziel {number}") for number in range(count)]


def divided(segments, seed=0, **more):
    return divide(Partition(text_of(segments), seed), **more)


def test_the_parts_share_no_segment_or_near_copy():
    pairs = invented(200)
    changes = (str.upper, "{}!".format, "{} 17".format, "{} %s".format)
    copies = [(change(source), target) for source, target in pairs for change in changes]
    found = divided(pairs + copies + invented(1, seed=5), pilot=20)
    test, pilot, training = ({target for _, target in part} for part in (found.test, found.pilot, found.training))
    assert (len(found.test), len(found.pilot)) == (250, 20) and len(training) > 10
    assert (test & pilot) | (test & training) | (pilot & training) <= {"Ziel 0"}
    assert 250 + 20 + len(found.training) + found.near_copies == 1001


def test_the_test_set_depends_on_the_seed_alone():
    pairs = invented(400)
    test = set(divided(pairs).test)
    assert len(test) == 100 and test == set(divided(pairs[::-1], pilot=50).test) != set(divided(pairs, 1).test)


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
