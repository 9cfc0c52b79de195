"""Choosing among engines, on one scored sample."""

import numpy as np
import pytest
from scipy.stats import ttest_rel

from dap.report import tables
from dap.report.fields import of_forecast

STAKES = {"words_per_year": 1e6, "saving_per_point": 2, "editing_cost": 0.1}


def sample(mean, seed):
    noise = np.random.default_rng(seed).normal(0, 10, 300)
    return tuple(mean + noise - noise.mean())


def test_the_best_engine_is_chosen_though_the_worst_has_most_to_gain(invented, answered):
    engines = [("a", 58, 3), ("b", 66, 2), ("c", 74, 1)]
    answer = answered(
        *(invented(slope, engine=name, sample=sample(mean, mean)) for name, mean, slope in engines), **STAKES
    )
    fields = of_forecast(answer)
    rows = {each["model"]: each for each in fields["engines"]}
    assert fields["model"] == "c"
    assert fields["answer"].startswith("Switch to c: it is ahead today by +16.0")
    assert rows["a"]["payback"]["net"] > rows["c"]["payback"]["net"]
    assert rows["a"]["editing_left"] > rows["b"]["editing_left"] > rows["c"]["editing_left"]
    assert [row[:3] for row in tables.options(answer, answer.lines[0]).rows[1:]] == [
        ["c", "74.0", "+16.0"],
        ["a", "58.0", "-"],
        ["b", "66.0", "+8.0"],
    ]
    assert (
        "--engine c "
        in answered(*(invented(engine=name, owned=900, sample=sample(mean, mean)) for name, mean, _ in engines))
        .steps[-1][1]
        .command
    )


def test_the_editing_left_without_adapting_worked_by_hand(invented, answered):
    forecasts = [invented(0, engine=name, sample=sample(mean, mean)) for name, mean in (("a", 50), ("b", 60))]
    left = [each["editing_left"] for each in of_forecast(answered(*forecasts, **STAKES))["engines"]]
    assert left == pytest.approx([200_000 * (1 - 0.4 * (1 - np.exp(-0.5))), 200_000])


def test_a_lead_within_the_noise_is_no_reason_to_switch(invented, answered):
    samples = sample(60, 1), sample(60.6, 2)
    fields = of_forecast(
        answered(*(invented(engine=name, sample=own) for name, own in zip("ab", samples, strict=True)), **STAKES)
    )
    assert fields["answer"].startswith("Keep a")
    assert fields["engines"][1]["p"] == pytest.approx(ttest_rel(*samples, alternative="less").pvalue, abs=0.002)


def test_an_engine_that_learns_can_overtake_one_that_does_not(invented, answered):
    forecasts = invented(engine="deepl", sample=sample(61, 1)), invented(3, engine="b", sample=sample(60, 2))
    assert of_forecast(answered(*forecasts, **STAKES))["answer"].startswith("Switch to b: it is not clearly ahead")


@pytest.mark.parametrize(
    ("edited", "means", "model", "said"),
    [
        ("a", (90, 65), "a", "DaP can't tell which engine is better"),
        ("b", (65, 90), "a", "DaP can't tell which engine is better"),
        ("a", (60, 70), "b", "Switch to b: it is ahead today by at least"),
    ],
)
def test_post_edits_give_a_verdict_only_against_their_bias(invented, answered, edited, means, model, said):
    forecasts = [
        invented(engine=name, sample=sample(mean, mean), post_edited=name == edited)
        for name, mean in zip("ab", means, strict=True)
    ]
    fields = of_forecast(answered(*forecasts, **STAKES))
    assert fields["model"] == model
    assert fields["answer"].startswith(said)


def test_engines_are_not_ranked_without_their_outputs(invented, answered):
    fields = of_forecast(answered(invented(1, engine="a"), invented(3, engine="b"), **STAKES))
    assert fields["answer"].startswith("This is for a: to compare engines")
