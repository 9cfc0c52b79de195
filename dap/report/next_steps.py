"""What to do next. Each step is a sentence in a buyer's words, and may have a command for a terminal to add."""

from collections.abc import Iterator
from typing import NamedTuple

from dap.answer import Answer, LineAnswer, Step
from dap.report import wording
from dap.report.wording import counted


class NextStep(NamedTuple):
    sentence: str
    command: str | None = None


def _order(answer: Answer, line: LineAnswer, step: Step) -> Iterator[NextStep]:
    if not step.command:
        return
    if answer.ordered:
        yield NextStep(f"The orders are written, and now count as spent; {answer.books} records them.")
    elif answer.returned:
        yield NextStep("Nothing is ordered yet. To order it, write the files for your translators.", step.command)
    else:
        what = "the segments" if step.sentences else "the test set, translated from scratch"
        opening = "To go ahead, order" if line.recommendation.action == "quote" else "Order"
        yield NextStep(f"{opening} {what}.", step.command)


def _adapting(answer: Answer, line: LineAnswer, step: Step) -> Iterator[NextStep]:
    system = line.system
    whose = f" for {wording.label(answer, line)}" if len(answer.lines) > 1 else ""
    if step.kind == "sheet" and not answer.ordered:
        yield NextStep(
            "Have your engine translate a slice of your memory, and give that as ⟦engine_output⟧.", step.command
        )
    elif step.kind == "sheet":
        yield NextStep(
            "Have your engine translate the owned-pilot and owned-test files, and give that as ⟦engine_output⟧."
        )
    elif step.kind == "score":
        yield NextStep(
            f"Translate the test set{whose} with the old and the adapted engine, and score both.", step.command
        )
    elif step.is_due and system.is_engine and not system.can_run:
        yield NextStep(f"Write the training files{whose}, and adapt {system.title} on them.", step.command)
    elif step.is_due:
        yield NextStep(f"Adapt{whose}, which also measures the gain, and then ask again.", step.command)
    elif (
        step.month
        and not (line.recommendation.now.sentences or not line.recommendation.schedule[0].month)
        and len(answer.lines) == 1
    ):
        yield NextStep("Add the post-edits to your files, and ask again when you have enough.")
    elif not step.month and line.recommendation.total.sentences and answer.is_single and line.basis.text_name:
        yield NextStep("When it is back, add it to your files and ask again, to measure what it gains.")


def _still_out(answer: Answer) -> Iterator[NextStep]:
    for order in answer.still_out:
        parts = [f"{order.missing:,} of {counted(order.sentences, 'segment')}"] if order.sentences else []
        parts += [f"{order.missing_test:,} of its test set"] if order.missing_test else []
        yield NextStep(f"Still out: {order.name}, {wording.listed(parts)}.")
    if answer.reissue_command:
        yield NextStep("Those can be written again, at no new cost.", answer.reissue_command)
    if folders := dict.fromkeys(str(order.books) for order in answer.still_out):
        yield NextStep(f"To cancel an order, delete its file in {' or '.join(folders)}.")
    if answer.returned and (answer.still_out or any(step.kind == "order" for _, step in answer.steps)):
        yield NextStep(f"Put the translated files in {answer.returned}, and plan again.")
    elif answer.still_out:
        yield NextStep("Add the translated files to your own, and ask again.")


def _steps(answer: Answer) -> Iterator[NextStep]:
    for folder in dict.fromkeys(path.parent for path in answer.written):
        yield NextStep(f"Wrote {counted(sum(path.parent == folder for path in answer.written), 'file')} to {folder}.")
    if answer.books_are_new:
        yield NextStep(f"This starts new books, in {answer.books}.")
    for line, step in answer.steps:
        if step.kind == "order":
            yield from _order(answer, line, step)
        elif step.kind != "wait":
            yield from _adapting(answer, line, step)
    yield from _still_out(answer)
    for line in answer.lines:
        if line.target and line.target.command:
            yield NextStep("If the target cannot wait, order its segments now.", line.target.command)


def next_steps(answer: Answer) -> list[NextStep]:
    return list(dict.fromkeys(_steps(answer)))
