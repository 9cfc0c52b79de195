"""What the shipped model says of a system that it has never seen."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dap.forecasting import storage
from dap.model import effects
from dap.model.posterior import CurveModel
from dap.observations import rows
from dap.observations.rows import MATCHES, Observation, Task
from dap_features.profile import GRID

ACME = Task("acme", "en-de", features={"repetition": np.array(0.0), "length": np.array(0.0)})


def curve(scores=None, task=ACME, seen=()):
    return storage.shipped().curve(task, [*rows.of_scores(task, scores or {}), *seen])


@given(st.floats(1, 99), st.floats(-1, 4), st.integers(10, 10**6))
def test_a_score_and_its_response_are_inverses(start, response, size):
    units = effects.unit(ACME, np.array(size))
    score = effects.score_of(np.array(start), np.array(response), units)
    assert not 0 < score < effects.TOP or effects.response(start, score, units) == pytest.approx(response, abs=1e-6)


SEEN = [
    rows.of_pilot(ACME, np.linspace(20, 80, 100)),
    rows.of_rehearsal(ACME, 200, np.linspace(20, 80, 300), np.linspace(30, 77, 300)),
    Observation(ACME, 3000, 58, 0.3),
    Observation(replace(ACME, system="probe"), 500, 44, 0.5, 40),
    *rows.of_scores(ACME, {0: 49, 1000: 55}),
]


@given(st.permutations(SEEN))
@settings(max_examples=5)
def test_the_order_of_the_evidence_cannot_matter(seen):
    np.testing.assert_allclose(curve(seen=seen).scores, curve(seen=SEEN).scores, atol=1e-5)


@pytest.mark.parametrize("scores", [{0: 68, 300: 68}, {0: 68, 3000: 66}, {0: 20, 300: 60}, {300: 85, 1000: 86}])
def test_the_curve_goes_through_the_users_scores_however_surprising(scores):
    found = curve(scores)
    assert {size: found.score(size).value for size in scores} == pytest.approx(scores, abs=0.5)


def test_a_run_that_gained_nothing_lowers_the_whole_curve():
    flat, untried = (curve(scores).gain(5000) for scores in ({0: 68, 300: 68}, {0: 68}))
    assert flat.value < untried.value / 3
    assert flat.high < min(untried.value, untried.high / 2)


FORMULAIC = Task("engine acme", "en-de", features={"repetition": np.array(1.5), "length": np.array(0.0)})


def typed(scores, task=FORMULAIC):
    return curve(task=task, seen=rows.of_scores(task, scores, tested=rows.TYPED_TEST_SEGMENTS))


@pytest.mark.parametrize(("early", "later"), [(300, 1000), (300, 600), (1000, 2000), (1000, 10_000)])
def test_an_early_dip_does_not_hide_a_later_gain(early, later):
    found = typed({0: 60, early: 58, later: 66})
    assert found.score(later).value == pytest.approx(66, abs=1)
    assert 0.5 < found.after(later).gain(later).value < 4


def test_a_lost_point_on_fifty_sentences_lowers_the_forecast_and_does_not_end_it():
    gains = [typed({0: 60, 50: score}).gain(10_000) for score in (62, 61, 60, 59)]
    assert max(np.diff([gain.value for gain in gains])) < 0
    assert gains[-1].value > 2 and gains[-1].low < 0 and gains[-1].high > gains[0].value / 2


def test_a_system_that_has_climbed_goes_on_climbing_and_a_flat_one_does_not():
    steep, flat = (curve({0: 50, 3000: 50 + rise}).after(10_000).gain(40_000).value for rise in (10.5, 0.7))
    assert steep > 4 * flat and steep > 2.5


def test_a_low_score_says_that_a_language_is_still_to_be_learnt_and_its_name_does_not():
    news = replace(ACME, features={"repetition": np.array(-1.0), "length": np.array(0.0)})
    swahili = curve({0: 50}, replace(news, pair="en-sw")).gain(5000)
    assert swahili == curve({0: 50}, replace(news, pair="en-it")).gain(5000)
    assert curve({0: 10}, replace(news, pair="en-yo")).gain(5000).value > 2 * swahili.value


def test_the_text_counts_in_any_language():
    plain, formulaic = (
        curve({0: 50}, Task("engine acme", "en-km", features={"repetition": np.array(each)})) for each in (-1.0, 1.0)
    )
    assert formulaic.gain(1000).value > 2 * plain.gain(1000).value


def test_a_usual_score_in_japanese_is_not_low_as_it_would_be_in_german():
    assert effects.lowness(np.array(35), "en-ja") == pytest.approx(effects.lowness(np.array(61), "en-de"), abs=0.01)
    assert effects.lowness(np.array(35), "en-de")[0] > 0.5


def test_strong_published_runs_are_forecast_as_an_engine_with_few_below_the_range():
    """They are in the predictor, under labels that an engine does not share."""
    curves = rows.by_task(rows.published())
    runs = [scores for task, scores in curves.items() if task.study == "proxylm-mt560" and scores[0] >= 50][::7]
    engine = Task("engine acme", "en-is")
    gains = [curve({0: run[0]}, engine).gain(max(run)) for run in runs]
    assert len(runs) == 26
    assert sum(run[max(run)] - run[0] < gain.low for run, gain in zip(runs, gains, strict=True)) <= 5
    assert np.median([gain.value for gain in gains]) < 8


@pytest.mark.parametrize("system", ["engine acme", "unknown"])
@pytest.mark.parametrize("repetition", [-1.5, 0.0, 1.5])
def test_an_untried_engines_range_reaches_below_nothing(system, repetition):
    engine = Task(system, "en-de", features={"repetition": np.array(repetition), "length": np.array(0.0)})
    assert curve({0: 60}, engine).gain(1000).low < 0


def test_a_failed_published_run_does_not_widen_the_ranges_of_small_batches():
    model = storage.shipped().model
    failed = [
        replace(row, score=row.start - 2) if row.size == 1000 and row.task.is_published and at % 7 == 0 else row
        for at, row in enumerate(model.observations)
    ]
    spreads = [CurveModel(each).process(()).spreads for each in (model.observations, failed)]
    for name in ("curve * early", "curve * bends"):
        assert spreads[1][name] == pytest.approx(spreads[0][name], rel=0.15)


def test_an_untried_engine_goes_on_gaining_with_each_tenfold_size():
    engine = curve({0: 60}, replace(ACME, system="engine acme"))
    gains = [engine.gain(size).value for size in (100, 1000, 10_000, 100_000)]
    assert min(np.diff(gains)) > gains[0]


def test_two_points_on_fifty_sentences_are_weak_evidence():
    engine = Task("engine acme", "en-de")
    typed = rows.of_scores(engine, {0: 60, 50: 62}, tested=rows.TYPED_TEST_SEGMENTS)
    assert curve(task=engine, seen=typed).gain(10_000).low < 3


def test_matches_gain_little_where_short_lines_are_close_and_nothing_repeats():
    closeness = {"closeness": 0.3 * GRID / (GRID + 2000.0), "newly_prompted": np.ones(())}
    subtitles, formulaic = (
        curve({0: 50}, Task("engine acme", "en-de", MATCHES, features=closeness | {"repetition": np.array(each)}))
        for each in (-2.3, 1.0)
    )
    assert subtitles.gain(30_000).low < 0
    assert subtitles.gain(30_000).value < 0.4 * formulaic.gain(30_000).value


def test_an_unknown_system_may_lose_and_a_measured_one_hardly():
    [measured] = (each for each in storage.shipped().model.curves if each.domain == "talks")
    chances = [
        np.mean(curve(task=each).drawn_gains(3000)[1:] < 0)
        for each in (ACME, replace(measured, features=ACME.features))
    ]
    assert 0.03 < chances[0] < 0.15 and chances[1] < chances[0] / 3


def test_a_system_that_ignores_its_matches_is_forecast_to_gain_nothing():
    task = Task("engine acme", "en-de", MATCHES, features={"closeness": 0.5 * GRID / (GRID + 2000.0)})
    same = np.linspace(20, 80, 300)
    assert abs(curve(task=task, seen=[rows.of_rehearsal(task, 299, same, same)]).gain(10_000).value) < 0.5
