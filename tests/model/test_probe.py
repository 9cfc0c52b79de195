import numpy as np
import pytest

from dap.model import probe

SENTENCES = [f"Press button {number} to start the pump." for number in range(300)]


def test_a_sample_that_is_joined_in_threes_holds_three_segments_in_each_pair():
    threes = [" ".join(SENTENCES[at : at + 3]) for at in range(0, 300, 3)]
    assert probe.joined(threes, SENTENCES) == pytest.approx(3, abs=0.1)
    assert probe.joined(SENTENCES[:50], SENTENCES) == 1


def test_the_same_text_in_fewer_pairs_shows_the_same_misses():
    of_sentences = probe.of_misses(np.array([0.01, 0.02, 0.04, 0.05]), 50)
    assert probe.of_misses(np.array([0.03, 0.05]), 50, joined=3) == of_sentences
    assert probe.of_misses(np.array([0.03, 0.05]), 50)["misses"] > of_sentences["misses"] + 0.5
