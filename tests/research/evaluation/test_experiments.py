import dataclasses

import numpy as np
import pytest
import simulated

from dap.errors import DapError
from dap.forecasting.predictor import train
from dap.observations.bank.records import Pilot
from dap.research.evaluation import splitters, tables
from dap.research.evaluation.experiments import EXPERIMENTS, PILOT_RIVAL, REHEARSAL_TEST, Given
from dap.research.evaluation.held_out import HeldOut
from dap.research.evaluation.running import Evaluator
from dap.text.languages import Pair

DOMAINS = simulated.domains(7, sizes=(0, 300, 1000, 3000))


def with_curve(domain, sizes, curve):
    chrf = np.array(curve, float)[:, None] * np.ones(simulated.SCORED)
    return dataclasses.replace(domain, sizes=np.array(sizes), chrf=chrf)


def first(experiment, method, domains):
    """The forecast of the first fold alone."""
    whole = EXPERIMENTS[experiment]
    one = dataclasses.replace(whole, split=lambda domains: whole.split(domains)[:1])
    found = Evaluator(domains).run(one, [] if method == PILOT_RIVAL else [method])
    return next(each["en-de", method] for each in found if ("en-de", method) in each)[0]


@pytest.mark.parametrize("experiment", ["all-domains", "families"])
def test_a_held_out_domains_scores_reach_neither_its_forecast_nor_its_ranges(experiment):
    changed = [with_curve(DOMAINS[0], [0, 300, 1000], [5, 60, 95]), *DOMAINS[1:]]
    before, after = (
        {
            domain.name: Given().curve(train("default", fold.training), domain).scores
            for fold in EXPERIMENTS[experiment].split(domains)
            for domain in fold.held_out
        }
        for domains in (DOMAINS, changed)
    )
    same = [name for name in before if np.array_equal(before[name], after[name])]
    assert same == (["domain0", "domain3", "domain6"] if experiment == "families" else ["domain0"])


GIVEN_SCORES = ("observed", "own-scores", "rehearsal", "late")


@pytest.mark.parametrize(
    "experiment", [name for name in EXPERIMENTS if not (name.startswith(GIVEN_SCORES) or name.endswith("portable"))]
)
@pytest.mark.parametrize("method", ["default", "exp3", "xgboost-corpus"])
def test_no_experiment_reads_the_held_out_scores_after_fine_tuning(experiment, method):
    changed = dataclasses.replace(DOMAINS[0], chrf=DOMAINS[0].chrf - np.array([[0], [9], [9], [9]]))
    before, after = (first(experiment, method, [domain, *DOMAINS[1:4]]) for domain in (DOMAINS[0], changed))
    assert before.predicted.tolist() == after.predicted.tolist()
    assert before.rmse != after.rmse


def test_rmse_worked_by_hand():
    domains = [with_curve(DOMAINS[0], [0, 1000], [40, 45]), with_curve(DOMAINS[1], [0, 1000], [47, 46])]
    held = first("all-domains", "mean-curve", domains)
    assert (held.rmse, held.gain_rmse) == pytest.approx((0.05, 0.06))


@pytest.mark.parametrize(("experiment", "size"), [("interpolation", 1000), ("extrapolation", 3000)])
def test_a_left_out_size_is_in_no_training_domain_and_is_the_only_one_scored(experiment, size):
    for fold in EXPERIMENTS[experiment].split(DOMAINS):
        assert {tuple(domain.sizes) for domain in fold.training} == {tuple(sorted({0, 300, 1000, 3000} - {size}))}
    held = first(experiment, "mean-curve", DOMAINS)
    assert held.rmse == pytest.approx(abs(held.predicted - held.measured)[held.sizes == size][0] / 100)


@pytest.mark.parametrize("suffix", ["", "-families"])
@pytest.mark.parametrize(("name", "size"), [("late", 3000), ("later", 10_000), ("latest", 30_000)])
def test_no_score_past_a_size_reaches_the_forecast_of_the_gain_from_there(name, size, suffix):
    experiment = name + suffix
    domains = simulated.domains(7, sizes=(0, 1000, size, 100_000))
    changed = [dataclasses.replace(each, chrf=each.chrf - np.array([[0], [0], [0], [9]])) for each in domains]
    before, after = (first(experiment, "default", each) for each in (domains, changed))
    assert before.predicted.tolist() == after.predicted.tolist() and before.rmse != after.rmse
    assert before.sizes[before.scored].tolist() == [100_000]


@pytest.mark.parametrize(("experiment", "reads_test"), [("all-domains", True), ("redrawn", False)])
def test_a_fresh_draw_reads_no_pass_over_the_test_set(experiment, reads_test):
    other = dataclasses.replace(DOMAINS[0].profile, segments=DOMAINS[1].profile.segments)
    changed = [dataclasses.replace(DOMAINS[0], profile=other), *DOMAINS[1:]]
    before, after = (first(experiment, "default", each).predicted.tolist() for each in (DOMAINS, changed))
    assert (before != after) == reads_test


@pytest.mark.parametrize("experiment", ["interpolation", "extrapolation"])
def test_two_point_curves_have_no_size_to_spare(experiment):
    with pytest.raises(DapError, match="measure another size"):
        EXPERIMENTS[experiment].split(simulated.domains(3, sizes=(0, 300)))


@pytest.mark.parametrize("method", ["default", "dap"])
def test_the_anchor_at_zero_is_used_and_not_scored(method):
    odd = [dataclasses.replace(DOMAINS[0], chrf=DOMAINS[0].chrf - 20), *DOMAINS[1:4]]
    alone, told = (first(experiment, method, odd) for experiment in ("all-domains", "zero-anchor"))
    assert told.scored.tolist() == [False, True, True, True]
    assert abs(told.predicted[0] - told.measured[0]) < abs(alone.predicted[0] - alone.measured[0]) - 2


def test_the_pilots_rival_worked_by_hand_reads_only_a_hundred_pairs():
    pilot = Pilot(DOMAINS[0].pilot.features, np.repeat([30.0, 90.0], 100))
    domains = [with_curve(DOMAINS[0], [0, 1000], [40, 45]), with_curve(DOMAINS[1], [0, 1000], [47, 50])]
    held = first("pilot", PILOT_RIVAL, [dataclasses.replace(domains[0], pilot=pilot), domains[1]])
    assert held.predicted.tolist() == [30, 33]


def test_a_portable_fold_shares_no_model_pair_or_domain_with_its_training():
    own = simulated.SETUP
    other = dataclasses.replace(own, model="other/model", pair=Pair("de", "en"))
    other_recipe = dataclasses.replace(own, recipe=own.recipe.changed({"method": "lora"}))
    banks = {own: DOMAINS[:1], other: DOMAINS[:3], other_recipe: DOMAINS[3:5]}
    fold, *_ = splitters.other_banks([dataclasses.replace(d, setup=s) for s, domains in banks.items() for d in domains])
    assert [domain.name for domain in fold.training] == ["domain1", "domain2"]


@pytest.mark.parametrize(("experiment", "given"), [("observed", 2), ("own-scores", 3), ("own-scores-families", 3)])
def test_given_the_first_scores_no_later_one_is_read_or_left_unscored(experiment, given):
    changed = dataclasses.replace(DOMAINS[0], chrf=DOMAINS[0].chrf - 9 * (np.arange(4) >= given)[:, None])
    before, after = (first(experiment, "default", [domain, *DOMAINS[1:]]) for domain in (DOMAINS[0], changed))
    assert before.predicted.tolist() == after.predicted.tolist()
    assert before.scored.tolist() == [False] * given + [True] * (4 - given)


@pytest.mark.parametrize("experiment", ["rehearsal", "rehearsal-portable"])
def test_a_rehearsal_and_its_truth_share_no_sentence(experiment):
    def forecast(change):
        chrf = np.tile(DOMAINS[0].chrf, 5)
        chrf[1:] += change
        other = dataclasses.replace(simulated.SETUP, model="other/model")
        others = [dataclasses.replace(each, setup=other) for each in DOMAINS] if "portable" in experiment else []
        return first(experiment, "default", [dataclasses.replace(DOMAINS[0], chrf=chrf), *DOMAINS[1:], *others])

    rehearsed = np.arange(300) < REHEARSAL_TEST
    plain, evidence, truth = map(forecast, (0, 3 * rehearsed, 3 * ~rehearsed))
    assert evidence.measured.tolist() == plain.measured.tolist() and evidence.gain_rmse != plain.gain_rmse
    assert truth.predicted.tolist() == plain.predicted.tolist() and truth.gain_rmse != plain.gain_rmse


def test_a_system_that_is_named_as_an_engine_gets_nothing_from_its_own_bank():
    predictor = train("portable", DOMAINS[1:])
    measured, engine = (Given(engine=each).curve(predictor, DOMAINS[0]).gain(1000) for each in (False, True))
    assert engine.low < 0 < measured.low


def test_coverage_worked_by_hand():
    nan = np.nan
    ranges = {
        "low": [nan, 41, 40, 50],
        "high": [nan, 43, 46, 60],
        "gain_low": [nan, 0, 4, 5],
        "gain_high": [nan, 0, 5, 9],
    }
    sizes, measured = np.array([0, 300, 1000, 3000]), np.array([40, 42, 45, 49])
    held = HeldOut("a", 0, sizes, sizes > 300, measured, measured, {key: np.array(v) for key, v in ranges.items()})
    assert tables.coverage([held], of_gain=False).tolist() == [[0.5, 8, 8 + 10 * 1 / 2]]
    assert tables.coverage([held], of_gain=True).tolist() == [[0.5, 2.5, 2.5 + 10 * 1 / 2]]
