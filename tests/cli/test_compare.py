from pathlib import Path

import pytest
import toy_text


@pytest.fixture
def compare(dap, no_model):
    Path("a.txt").write_text("\n".join(toy_text.sources(2000) * 3))
    Path("b.txt").write_text("\n".join(toy_text.sources(2000, seed=1)))
    return lambda flags: dap(f"compare {flags} {no_model} --rate 0.1")


def test_the_busier_domain_gets_more_of_a_budget_that_is_never_passed(compare):
    answer = compare("a.txt b.txt --budget 1200 --words-per-year 100000000 --no-train-on-edits --json").json
    a, b = answer["domains"]
    assert a["weight"] == pytest.approx(0.75, abs=0.01)
    assert a["sentences"] > 2 * b["sentences"] > 0
    assert answer["cost"] == pytest.approx(a["cost"] + b["cost"])
    assert 1195 < answer["total_cost"] == pytest.approx(answer["cost"] + a["test_cost"] + b["test_cost"])
    assert answer["total_cost"] <= 1200
    assert answer["gain"] == pytest.approx(a["weight"] * a["gain"] + b["weight"] * b["gain"], abs=1e-3)


def test_each_share_is_that_domains_own_forecast(compare, dap, no_model):
    share = compare("a.txt b.txt --budget 900 --volumes 9,1 --json").json["domains"][0]
    point = dap(f"forecast a.txt {no_model} --rate 0.1 --sentences {share['sentences']} --json").json["curve"][1]
    assert share["weight"] == 0.9 and {name: share[name] for name in point} == point


def test_the_text_says_what_to_spend_and_leaves_what_would_not_pay(compare):
    out = compare("a.txt b.txt --budget 90000 --max-cost-per-point 200").out
    assert out.startswith("Spend ") and "of the 90,000.00 budget" in " ".join(out.split())
    assert compare("a.txt b.txt --budget 0.01").out.startswith("Keep the money")


@pytest.mark.parametrize(
    ("flags", "message"),
    [("a.txt", "two or more"), ("a.txt ./a.txt", "each once"), ("a.txt b.txt --volumes 1", "one for each")],
)
def test_mistakes_are_refused(compare, flags, message):
    assert message in compare(f"{flags} --budget 100").refusal
