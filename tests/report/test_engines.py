"""Choosing among engines, on one scored sample."""

from pathlib import Path

import numpy as np
import pytest
import toy_text

from dap.report import tables
from dap.report.fields import of_forecast

STAKES = {"words_per_year": 1e6, "saving_per_point": 2, "editing_cost": 0.1}
ENGINES = [("a", 0.6, 2), ("b", 0.4, 1), ("c", 0.15, 0.5)]  # the share of wrong words, and the curve's slope


def today(forecast):
    return forecast.pilot.scores.chrf.mean()


def test_the_best_engine_is_chosen_though_the_worst_has_most_to_gain(invented, answered):
    forecasts = [invented(slope, engine=name, flawed=share) for name, share, slope in ENGINES]
    answer = answered(*forecasts, **STAKES)
    fields = of_forecast(answer)
    rows = {each["model"]: each for each in fields["engines"]}
    a, b, c = map(today, forecasts)
    assert fields["model"] == "c"
    assert fields["answer"].startswith(f"Switch to c: it is ahead today by {c - a:+.1f}")
    assert rows["a"]["payback"]["net"] > rows["c"]["payback"]["net"]
    assert rows["a"]["editing_left"] > rows["b"]["editing_left"] > rows["c"]["editing_left"]
    assert [row[:4] for row in tables.options(answer, answer.lines[0]).rows[1:]] == [
        ["c", f"{c:.1f}", f"{c - a:+.1f}", "p < 0.001"],
        ["a", f"{a:.1f}", "-", "-"],
        ["b", f"{b:.1f}", f"{b - a:+.1f}", "p < 0.001"],
    ]
    assert "--engine c --out" in next(step.command for _, step in answer.steps if step.kind == "adapt")


def test_the_editing_left_without_adapting_worked_by_hand(invented, answered):
    forecasts = [invented(0, engine=name, flawed=share) for name, share, _ in ENGINES[:2]]
    saved = 0.4 * (1 - np.exp(-0.02 * (today(forecasts[1]) - today(forecasts[0])) / 0.4))
    left = [each["editing_left"] for each in of_forecast(answered(*forecasts, **STAKES))["engines"]]
    assert left == pytest.approx([200_000 * (1 - saved), 200_000])


def test_a_lead_within_the_noise_is_no_reason_to_switch(invented, answered):
    forecasts = sorted((invented(engine=name, flawed=0.4) for name in ("a", "bb")), key=today)
    fields = of_forecast(answered(*forecasts, **STAKES))
    assert fields["answer"].startswith(f"Keep {forecasts[0].baseline.name}")
    assert fields["engines"][1]["lead"] > 0
    assert fields["engines"][1]["p"] > 0.05


def test_an_engine_that_learns_can_overtake_one_that_does_not(invented, answered):
    forecasts = invented(engine="deepl", flawed=0.35), invented(5, engine="b", flawed=0.4)
    assert of_forecast(answered(*forecasts, **STAKES))["answer"].startswith("Switch to b: it is not clearly ahead")


@pytest.mark.parametrize(
    ("shares", "model", "said"),
    [
        ((-0.3, 0.4), "a", "DaP can't tell which engine is better"),
        ((0.4, -0.3), "a", "DaP can't tell which engine is better"),
        ((-0.9, 0.05), "b", "Switch to b: it is ahead today by at least"),
    ],
)
def test_post_edits_give_a_verdict_only_against_their_bias(invented, answered, shares, model, said):
    forecasts = [invented(0.5, engine=name, flawed=share) for name, share in zip("ab", shares, strict=True)]
    fields = of_forecast(answered(*forecasts, **STAKES))
    assert fields["model"] == model
    assert fields["answer"].startswith(said)


def test_post_edits_of_a_third_engine_settle_nothing_between_two_others(invented, answered):
    shares = {"a": 0.6, "b": 0.2, "c": -0.9}
    forecasts = [invented(0.5, engine=name, flawed=share) for name, share in shares.items()]
    fields = of_forecast(answered(*forecasts, **STAKES))
    assert fields["model"] == "a"
    assert [each["p"] for each in fields["engines"]] == [None] * 3


def test_the_way_that_gains_more_is_chosen(dap):
    Path("in.txt").write_text("\n".join(toy_text.sources(2000)))
    answer = dap("forecast in.txt --pair en-de --engine acme --adapt all --rate 0.1 --budget 900 --json").json
    chosen, other = answer["ways"]
    assert (answer["adapt"], {chosen["adapt"], other["adapt"]}) == (chosen["adapt"], {"finetune", "matches"})
    assert chosen["gain"] > other["gain"]
    assert chosen["recommendation"]["sentences"] == answer["recommendation"]["sentences"] > 0
    assert "Adapt by " in answer["answer"]


def test_engines_are_not_ranked_without_their_outputs(invented, answered):
    fields = of_forecast(answered(invented(1, engine="a"), invented(3, engine="b"), **STAKES))
    assert fields["answer"].startswith("This is for a: to compare engines")
    assert [each["chrf"] for each in fields["engines"]] == [None, None]
