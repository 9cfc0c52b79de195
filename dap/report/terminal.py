"""An answer as plain text: the action with its figures, the next step, the tables, and then what it assumes."""

import textwrap

from dap.answer import Answer
from dap.errors import spelled
from dap.report import summary, tables
from dap.report.next_steps import NextStep, next_steps

_LINE = 120


def _wrapped(said: str, indent: str = "") -> str:
    return textwrap.fill(spelled(said), _LINE, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False)


def _paragraph(sentences: list[str]) -> str:
    first, *rest = sentences
    return "\n".join(filter(None, [spelled(first), _wrapped(" ".join(rest))]))


def _step(step: NextStep) -> str:
    """A command is never wrapped, so that it can be copied."""
    sentence = spelled(step.sentence)
    return f"{sentence.removesuffix('.')}: {step.command}" if step.command else sentence


def _table(answer: Answer, shown: tables.Table) -> str:
    """Among several lines, only its title says which a table is for."""
    title = f"{shown.title}:" if len(answer.lines) > 1 and any(line.options for line in answer.lines) else ""
    return "\n".join(filter(None, [title, tables.table(shown.rows, shown.left), shown.legend]))


def text(answer: Answer) -> str:
    blocks = [
        "\n".join(map(_paragraph, summary.paragraphs(answer))),
        "\n".join(map(_step, next_steps(answer))),
        *(_table(answer, each) for each in (*tables.main(answer, brief=True), tables.statement(answer)) if each),
        "\n".join(_wrapped(each, "  ") for each in (*summary.notes(answer), *summary.assumptions(answer))),
    ]
    return "\n\n".join(filter(None, blocks))
