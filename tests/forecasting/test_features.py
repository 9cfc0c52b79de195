"""How many segments a forecast translates."""

import dataclasses

import numpy as np
import pytest
import simulated
import toy_text

from dap.forecasting.features import FeatureExtractor
from dap.forecasting.subject import Subject
from dap.observations.bank.records import Setup
from dap.predictors.predictor import train
from dap.selection import select
from dap.systems.recipe import Recipe
from dap_features.profile import Profile


def test_the_sample_grows_with_the_variance_of_its_segments():
    trained, profile = train("default", simulated.domains(8)), simulated.profile(0.5, 0.5)
    profile = dataclasses.replace(profile, segments=profile.segments[:50])
    each = [
        trained.method.predict(trained.weights, Profile(profile.segments[i : i + 1], profile.text), np.zeros(1))
        for i in range(50)
    ]
    assert trained.segments_wanted(profile) == pytest.approx(
        np.var(each, ddof=1) / (trained.errors.level / 10) ** 2, abs=1
    )
    assert train("mean-curve", simulated.domains(3)).segments_wanted(profile) == 0


def test_a_second_pass_adds_the_next_segments_and_stops_at_the_test_set(tiny):
    setup = Setup(tiny("t5"), simulated.SETUP.pair, Recipe(max_tokens=24))
    predictor = dataclasses.replace(train("default", simulated.domains(3)), setup=setup)
    baseline = FeatureExtractor(Subject(predictor, setup.model))
    drawn = select(toy_text.sources(1200))
    few, nearly, more, most = (baseline.profile(drawn, lambda _, n=n: n) for n in (0, 210, 260, 9000))
    assert [len(each.profile.segments) for each in (few, nearly, more, most)] == [200, 200, 260, 300]
    assert more.scored == drawn.test[:260]
    np.testing.assert_allclose(more.profile.segments.surface[:, 0], np.log([len(s) for s in more.scored]), 1e-5)
