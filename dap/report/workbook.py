"""The statement as a workbook: what was spent, forecast and measured, the orders, and when to adapt."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import astuple

from xlsxwriter import Workbook

from dap.answer import Answer, Statement
from dap.estimates import Estimate
from dap.report.files import STATEMENT_TITLE
from dap.report.tables import VERDICTS

_Row = Sequence[str | float | None]
_TEXT = "@"
_COUNT = "#,##0"
_MONEY = "#,##0.00"
_GAIN = "+0.0;-0.0;0.0"


def _range(name: str, style: str) -> list[tuple[str, str]]:
    return [(name, style), (f"{name}, low", style), (f"{name}, high", style)]


_LINE = [("Domain", _TEXT), ("Pair", _TEXT)]
_STATEMENT = [
    *_LINE,
    ("System", _TEXT),
    ("Currency", _TEXT),
    ("Spent", _MONEY),
    *_range("Forecast gain in chrF", _GAIN),
]
_STATEMENT += [("Pairs trained on", _COUNT), *_range("Measured gain in chrF", _GAIN), ("Saving on a word", "0.0000")]
_STATEMENT += [*_range("Net saving", _COUNT), ("Verdict", _TEXT)]
_ORDERS = [*_LINE, ("Order", _TEXT), ("Segments", _COUNT), ("Test segments", _COUNT), ("Cost", _MONEY)]
_ORDERS += [("Still out", _COUNT), *_range("Forecast gain in chrF", _GAIN)]
_SCHEDULE = [*_LINE, ("Month", "0.0"), ("Pairs", _COUNT), *_range("Forecast gain in chrF", _GAIN)]


def _ends(estimate: Estimate | None) -> _Row:
    return astuple(estimate) if estimate else [None] * 3


def _statements(answer: Answer) -> Iterator[_Row]:
    for line in answer.lines:
        found = line.statement or Statement(0, (), None)
        payback = found.payback
        yield [
            *(line.name, line.pair, line.system.name, answer.currency, found.spent, *_ends(found.forecast)),
            *(found.trained_on or None, *_ends(found.measured)),
            *(payback.per_word.value if payback else None, *_ends(payback.net if payback else None)),
            VERDICTS[found.verdict],
        ]


def _orders(answer: Answer) -> Iterator[_Row]:
    for line in answer.lines:
        for each in line.statement.orders if line.statement else ():
            counts = each.sentences, each.test_sentences, each.cost, each.missing + each.missing_test
            yield [line.name, line.pair, each.name, *counts, *_ends(each.forecast)]


def _schedules(answer: Answer) -> Iterator[_Row]:
    for line in answer.lines:
        for step in line.recommendation.schedule:
            yield [line.name, line.pair, step.month, step.sentences, *_ends(step.chrf.gain if step.chrf else None)]


def statement(answer: Answer) -> bytes:
    """Low and high bound an 80% range. A user's text is never a formula or a link."""
    sheets = {
        "Statement": (_STATEMENT, _statements(answer)),
        "Orders": (_ORDERS, _orders(answer)),
        "Schedule": (_SCHEDULE, _schedules(answer)),
    }
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"title": STATEMENT_TITLE})
        heading = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        for name, (columns, rows) in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 2)
            for at, (title, style) in enumerate(columns):
                sheet.set_column(at, at, 22 if style == _TEXT else 13, book.add_format({"num_format": style}))
                sheet.write_string(0, at, title, heading)
            for number, row in enumerate(rows, 1):
                for at, value in enumerate(row):
                    if isinstance(value, str):
                        sheet.write_string(number, at, value.encode(errors="replace").decode())
                    elif value is not None:
                        sheet.write_number(number, at, value)
    return content.getvalue()
