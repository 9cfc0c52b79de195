"""Plans and comparisons as plain text, on one screen: the answer first, and the next command last."""

import textwrap
from collections.abc import Iterable, Sequence

from dap.decision.plan import Plan
from dap.decision.split import Split
from dap.report import answer, basis
from dap.report import split as worded
from dap.report.tables import curve_legend, curve_rows, table, way_rows

_LINE = 100


def _paragraph(sentences: Iterable[str], indent: str = "") -> str:
    return textwrap.TextWrapper(_LINE, indent, indent, break_on_hyphens=False).fill(" ".join(sentences))


def plan_text(plan: Plan, inputs: str) -> str:
    first, *rest = answer.sentences(plan)
    shown = f"{table(curve_rows(plan, brief=True))}\n{curve_legend(plan, brief=True)}"
    blocks = [
        "\n".join(filter(None, [first, _paragraph(rest)])),
        _paragraph([basis.calibration(plan.forecast), *basis.notes(plan), basis.rests_on(plan)]),
        table(way_rows(plan), left=1) if plan.others else shown,
        "\n".join(answer.next_steps(plan, inputs)),
    ]
    return "\n\n".join(filter(None, blocks))


def split_text(split: Split, currency: str = "", spent: float = 0, steps: Sequence[str] = ()) -> str:
    first, *rest = worded.headline(split, currency, spent)
    blocks = [
        "\n".join(filter(None, [first, _paragraph(rest)])),
        f"{table(worded.rows(split), left=3)}\n{worded.legend(split)}",
        "\n".join(_paragraph([each]) for each in (*worded.systems(split), *worded.notes(split, [first]))),
        "\n".join(steps),
    ]
    return "\n\n".join(filter(None, blocks))
