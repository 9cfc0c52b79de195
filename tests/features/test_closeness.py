import numpy as np
import pytest
import toy_text

from dap_features.closeness import closeness_feature
from dap_features.profile import TextFeatures


def test_closeness_is_the_mean_square_of_the_best_match_so_far_and_the_segment_itself_is_none():
    pool = ["one x y z", "ONE two, three four!", "one two three", "東京へ来る"]
    found = closeness_feature(["one two three four", "東京へ行く"], pool, np.arange(5))
    assert found == pytest.approx([0, 0.25**2 / 2, 0.25**2 / 2, 0.75**2 / 2, (0.75**2 + 0.6**2) / 2])


def test_past_the_end_of_the_text_it_goes_on_rising_as_the_real_text_does():
    scored, pool = toy_text.sources(1100)[:100], toy_text.sources(1100)[100:]
    sizes = np.array([100, 300, 1_000_000])
    short, whole = (
        TextFeatures.of_repetition(scored, part).with_closeness(scored, part).at(sizes, ["closeness"])[:, 0]
        for part in (pool[:100], pool)
    )
    assert short[0] == whole[0] < short[1] < short[2] < 1
    assert short[1] == pytest.approx(whole[1], abs=0.05)
