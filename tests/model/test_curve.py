import numpy as np
import pytest
import simulated
from hypothesis import given, settings
from hypothesis import strategies as st

from dap.model.curve import FURTHEST_TARGET, KEPT

LOG = simulated.curve(lambda n: np.log1p(n))  # 50 + ln(1 + n), which interpolation keeps exact
DIPPING = simulated.curve(lambda n: np.interp(np.log1p(n), np.log1p([0, 100, 1000, 10_000]), [0, -2, 3, 6]))


def test_ranges_are_the_tenth_and_ninetieth_percentiles():
    gain = LOG.gain(777)
    assert [gain.low, gain.value, gain.high] == pytest.approx(np.log(778) * np.array([0.6, 1, 1.4]))
    assert (LOG.score(0).low, LOG.score(0).high) == (46, 54)
    assert (LOG.gain(0).low, LOG.gain(0).high) == (0, 0)


@pytest.mark.parametrize(
    ("chrf", "status", "sentences"),
    [(49, "met", 0), (56, "reached", 403), (58, "extrapolated", 2980), (70, "not_within_range", None)],
)
def test_a_target_needs_the_inverse_of_the_curve(chrf, status, sentences):
    target = LOG.sentences_for_score(chrf)  # e^6 = 403.4, e^8 = 2,981.0, e^20 is past a million
    assert (target.status, target.sentences) == (status, sentences)


def test_a_gain_has_a_range_of_sizes_without_an_upper_bound_if_none_is_in_reach():
    near, far = LOG.sentences_for_gain(4.2), LOG.sentences_for_gain(9)
    assert (near.chrf, near.low, near.high) == (54.2, 20, 1096)  # e^3 and e^7
    assert far.high is None


@given(st.floats(0.01, 8), st.integers(0, 3000), st.sampled_from([LOG, DIPPING]))
@settings(max_examples=10)
def test_the_two_questions_agree(gain, have, curve):
    curve = curve.after(have)
    target = curve.sentences_for_gain(gain)
    reaching = np.flatnonzero(curve.central_gains(np.arange(FURTHEST_TARGET + 1)) >= gain)
    assert target.sentences == (reaching[0] if len(reaching) else None)
    if target.sentences is not None:
        assert curve.score(target.sentences).value >= target.chrf - 1e-9
        assert target.low <= target.sentences <= (target.high or np.inf)


def test_gains_count_from_what_is_translated_already():
    after = LOG.after(99)
    assert after.gain(900).value == pytest.approx(np.log(10))
    assert (after.extrapolated(901), after.extrapolated(902)) == (False, True)


def test_the_chance_is_the_share_of_curves_that_get_there():
    assert np.mean(LOG.drawn_scores(0)[1:] >= 52.2) == pytest.approx(6 / 21)


def test_after_a_harmful_run_gains_count_from_the_system_that_can_be_kept():
    harmed = DIPPING.after(100)
    assert (harmed.score(0).value, harmed.gain(0).value) == (50, 0)
    assert harmed.gain(900).value == pytest.approx(3)


def test_new_documents_keep_part_of_a_gain_and_all_of_a_loss():
    new = DIPPING.on_new_documents()
    assert new.gain(10_000).value == pytest.approx(6 * KEPT)
    assert new.gain(10_000).high < DIPPING.gain(10_000).high
    assert new.gain(100) == DIPPING.gain(100)
    assert new.score(0) == DIPPING.score(0)
    assert new.on_new_documents().gain(10_000) == new.gain(10_000)
