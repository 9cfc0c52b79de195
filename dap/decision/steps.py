"""What to do for a line, in time, each step with the command that does it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from dap.answer import Recommendation, Step
from dap.decision.weighing import Weighing
from dap.project import Project, flags
from dap.project.project import domain_name


def order_command(project: Project, weighing: Weighing, sentences: int, tested: int) -> str | None:
    """None where there is no text to order from."""
    if not weighing.line.has_text:
        return None
    name = domain_name(Path(weighing.line.name).stem) if len(project.lines) > 1 else "batch"
    if earlier := len(weighing.standing.orders):
        name = f"{name}-{earlier + 1}"
    return flags.order_command(project, weighing.line, sentences, tested, "batches" if project.plan else f"{name}.xlf")


def _adapt_command(project: Project, weighing: Weighing) -> str | None:
    line = weighing.line
    if not line.has_text:
        return None
    chosen = {}
    if len(line.engine) > 1:
        chosen["engine"] = weighing.system.name
    if line.adapt == "all":
        chosen["adapt"] = weighing.system.way
    return flags.adapt_command(project, line, weighing.standing.next_folder, **chosen)


def _lacks_outputs(weighing: Weighing) -> bool:
    """Whether an engine that DaP cannot run has yet to translate the slice of the memory."""
    forecast = weighing.forecast
    has_slice = forecast.memory is not None and forecast.memory.drawn is not None
    return (
        has_slice and forecast.untried and weighing.system.is_engine and not (weighing.system.can_run or forecast.pilot)
    )


def steps_of(project: Project, weighing: Weighing, chosen: Recommendation) -> Iterator[Step]:
    standing = weighing.standing
    if chosen.total.sentences:
        command = order_command(project, weighing, chosen.now.sentences, chosen.test.sentences)
        yield Step("order", sentences=chosen.now.sentences, command=command)
    if missing := sum(each.missing + each.missing_test for each in standing.orders):
        yield Step("wait", sentences=missing)
    schedule = list(chosen.schedule)
    last = standing.adaptations[-1] if standing.adaptations else None
    if last and not last.result:
        command = flags.score_command(project, weighing.line, last.folder)
        yield Step("score", sentences=last.trained_on, command=command, folder=last.folder)
        schedule = [each for each in schedule if not each.is_due or each.sentences > 2 * last.trained_on]
    elif chosen.adapt_first and _lacks_outputs(weighing):
        out = "batches" if project.plan else "own.txt"
        yield Step("sheet", command=flags.order_command(project, weighing.line, 0, 0, out))
    if schedule:
        yield replace(schedule[0], command=_adapt_command(project, weighing))
        yield from schedule[1:]
