"""What was spent, forecast and measured, in each form."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from openpyxl import load_workbook

from dap.books.standing import AdaptationStanding, OrderStanding, Standing
from dap.estimates import Estimate
from dap.observations.results import Result
from dap.report import files, page, terminal, workbook
from dap.report.fields import of_plan

STAKES = {"words_per_year": 1e6, "saving_per_point": 2, "train_on_edits": False, "currency": "=1+1"}


def standing(gain=None, error=0.0, post_edited=False, missing=0, defective=False):
    """One order of 1,000 segments, for 1,500, and perhaps what adapting on them gained."""
    order = OrderStanding("in.en-de.1", "in", "en-de", Path(), 1000, 500, 1500, missing, 0, 0, Estimate(4, 1, 9))
    result = Result("acme", None, "external", 1000, "chrf", 50, 50 + (gain or 0), 0, error, 500)
    result = replace(result, held_out="documents", post_edited=post_edited, defective=defective)
    adaptations = () if gain is None else (AdaptationStanding(Path("adapted"), "acme", 1000, result),)
    return Standing((order,), adaptations, 1500, waiting=missing == 1000, has_test=True)


@pytest.mark.parametrize(
    ("gain", "post_edited", "verdict"),
    [
        (5, False, "deploy"),
        (1, False, "unclear"),
        (-2, False, "keep"),
        (5, True, "deploy"),
        (-9, True, "unclear"),
        (None, False, None),
    ],
)
def test_only_a_gain_that_is_more_than_chance_is_deployed(answered, gain, post_edited, verdict):
    assert answered(standing=standing(gain, 0.8, post_edited)).lines[0].statement.verdict == verdict


def test_a_system_that_breaks_more_is_not_deployed_and_has_no_payback(answered):
    found = answered(standing=standing(5, defective=True), **STAKES).lines[0].statement
    assert (found.verdict, found.payback) == ("keep", None)


def test_every_form_has_the_same_statement(invented, answered):
    answer = answered(invented(observed=((0, 50), (1000, 60))), standing=standing(10), **STAKES)
    per_word = 0.07 * 0.4 * (1 - np.exp(-0.5))
    net = 2e6 * per_word - 1500
    stated = of_plan(answer)["batches"][0]["statement"]
    assert (stated["spent"], stated["forecast"], stated["measured"]) == (1500, 4, 10)
    assert stated["payback"]["net"] == pytest.approx(net)
    for shown in (terminal.text(answer), page.page(answer).decode()):
        assert all(each in shown for each in ("deploy", "1,500.00", "+4.0 (+1.0 to +9.0)", "+10.0", "0.0110", "21,000"))
    sheet = load_workbook(io.BytesIO(workbook.statement(answer)), data_only=True)["Statement"]
    row = dict(zip(*sheet.values, strict=True))
    names = "Currency", "Spent", "Forecast gain in chrF", "Measured gain in chrF", "Net saving", "Verdict"
    assert [row[name] for name in names] == ["=1+1", 1500, 4, 10, pytest.approx(net), "deploy"]


@pytest.mark.parametrize("missing", [0, 1000])
def test_a_paid_batch_gets_its_step_of_adapting(invented, answered, missing):
    forecast = invented(owned=1000 - missing, out=missing, untried=False)
    batch = of_plan(answered(forecast, standing=standing(missing=missing), budget=0))["batches"][0]
    assert [step["sentences"] for step in batch["schedule"]] == [forecast.relevant]
    assert (batch["adapt_first"], batch["waits_for"]) == ((False, "order") if missing else (True, None))


def test_only_a_statement_is_written_over(answered, tmp_path):
    own = tmp_path / "own.xlsx"
    own.write_bytes(workbook.statement(answered()))
    other = tmp_path / "other.xlsx"
    other.write_text("a budget")
    assert [bool(files.unless_a_statement(each)) for each in (own, other)] == [False, True]
