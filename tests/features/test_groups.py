import numpy as np
import pytest

from dap_features.corpus import CORPUS, corpus_features
from dap_features.difficulty import difficulty
from dap_features.encoder import pool
from dap_features.growth import extend_count, extend_share
from dap_features.surface import SURFACE, surface


def general(words):
    return np.array([word in {"the", "a", "runs"} for word in words], bool)


def test_pooling_is_the_mean_over_tokens():
    assert pool([np.array([[1.0, 2], [3, 6]]), np.empty((0, 2))]).tolist() == [[2, 4], [0, 0]]


def test_difficulty_worked_by_hand():
    steps = np.array([[0.9, 0.9, 0.1, 0.4], [0.5, 0.5, 0.3, 1.2]])
    found = difficulty([steps], np.array([[3.0, 4]]), np.array([[8.0, 6]]))
    assert found[0] == pytest.approx([0.3, -0.5, 0.8, 48 / 50])


def test_corpus_features_worked_by_hand():
    found = corpus_features(["the pump runs", "the valve", "a pump"], np.array([0, 2]), general)
    assert not found[0].any()
    assert dict(zip(CORPUS, found[1], strict=True)) == {
        "sentences": 2,
        "tokens": 5,
        "distinct": 4,
        "type_token_ratio": 0.8,
        "mean_tokens": 2.5,
        "mean_characters": 11,
        "overlap": 0.5,
    }


def test_surface_worked_by_hand():
    row = dict(zip(SURFACE, surface(["Run DaP 2"], ["DaP geht"], [np.array([[0.5], [0.125]])])[0], strict=True))
    assert [row[name] for name in ("copied", "capitals", "letters", "least_p")] == pytest.approx(
        [3 / 7, 3 / 9, 8 / 9, 0.125]
    )
    assert np.exp([row["log_p"], row["log_length_ratio"]]) == pytest.approx([0.25, 0.9])


def test_an_empty_translation_has_finite_features():
    assert np.isfinite(surface(["Hello"], [""], [np.array([[0.9]])])).all()


def test_the_growth_laws_continue_their_own_forms():
    sizes, wanted = np.geomspace(10, 1000, 9), np.array([10_000.0])
    assert extend_count(sizes, 7 * sizes**0.6, wanted) == pytest.approx(7 * wanted**0.6)
    assert extend_share(sizes, np.exp(-20 / sizes**0.25), wanted) == pytest.approx(np.exp(-2))


def test_a_corpus_cut_short_extends_to_near_its_true_features():
    rng = np.random.default_rng(0)
    segments = [" ".join(f"w{rank}" for rank in row) for row in rng.zipf(1.4, (20_200, 8))]
    whole, sizes = segments[200:], np.array([300, 1000, 2000, 20_000])

    def short_words(words):
        return np.array([len(word) < 5 for word in words], bool)

    true, extended = (corpus_features(each, sizes, short_words)[-1] for each in (whole, whole[:2000]))
    assert extended[:4] == pytest.approx(true[:4], rel=0.15)
