import numpy as np
import pytest

from dap.model import onsets
from dap.model.process import Normal

SIZES = np.array([50, 300, 600, 10**6])
USUAL = Normal(np.full((1, 4), 2.0), np.ones((1, 4, 4)))
STALLED = Normal(np.full(4, -1.0), 4 * np.ones((4, 4)))


def test_matches_work_at_every_size_or_at_none():
    chances, kinds = onsets.kinds(USUAL, STALLED, 0.2, SIZES, [50], is_tuned=False)
    assert chances == pytest.approx([0.8, 0.2])
    assert kinds.mean[:, 0].tolist() == [[2] * 4, [-1] * 4]


def test_a_late_system_is_stalled_up_to_one_run_and_responds_from_the_next_worked_by_hand():
    chances, kinds = onsets.kinds(USUAL, STALLED, 0.2, SIZES, [50, 300, 600], is_tuned=True)
    [late] = np.flatnonzero((kinds.mean[:, 0, 1] < 0) & (kinds.mean[:, 0, 2] > 0))
    assert kinds.mean[late, 0] == pytest.approx([-1, -1, 1.7, 1.7])
    assert kinds.covariance[late, 0, [0, 0, 2], [1, 2, 3]] == pytest.approx([4, 0, 0.85**2])
    assert chances.sum() == pytest.approx(1) and chances.min() > 0
