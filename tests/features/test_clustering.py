import itertools

import numpy as np
import pytest
from sklearn.metrics.pairwise import euclidean_distances

from dap_features import clustering as module
from dap_features.clustering import clustering


def templates(count, segments, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(count, 64))[rng.integers(count, size=segments)] + rng.normal(size=(segments, 64))


def test_it_is_the_mean_over_every_draw(monkeypatch):
    monkeypatch.setattr(module, "_MANY", 4)
    monkeypatch.setattr(module, "_FEW", 2)
    vectors = templates(3, 8)
    squares = euclidean_distances(vectors, squared=True)
    many, few = (
        np.mean([min(draw) for at in range(8) for draw in itertools.combinations(np.delete(squares[at], at), count)])
        for count in (4, 2)
    )
    assert clustering(vectors) == pytest.approx(1 - many / few)


def test_a_sample_of_any_size_says_the_same():
    vectors = templates(40, 3000)
    samples = [np.mean([clustering(part) for part in np.split(vectors, 3000 // size)]) for size in (60, 200, 1000)]
    assert samples == pytest.approx([samples[-1]] * 3, abs=0.015)


def test_few_templates_cluster_more_than_many():
    assert clustering(templates(20, 200)) > clustering(templates(1000, 200)) + 0.1


def test_two_unlike_texts_together_cluster_much_as_each_does():
    one, other = templates(200, 500), templates(200, 500, seed=1) + 2
    assert clustering(np.r_[one, other]) == pytest.approx(clustering(one), abs=0.03)


def test_the_scale_and_the_origin_of_a_models_states_do_not_matter():
    vectors = templates(10, 100)
    assert clustering(7 * vectors + 100) == pytest.approx(clustering(vectors))


@pytest.mark.parametrize("segments", [1, 2, 60])
def test_segments_that_the_model_cannot_tell_apart_give_a_number(segments):
    assert 0 <= clustering(np.ones((segments, 4), np.float32)) <= 1
