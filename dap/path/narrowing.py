"""What a line's evidence has done to its ranges."""

from dataclasses import dataclass

from dap.answer import Answer
from dap.estimates import Estimate
from dap.path.asking import Asked


@dataclass(frozen=True)
class Narrowing:
    """In chrF. Each pair is from the source text alone, and then with the evidence."""

    size: int  # of the batch whose gains are compared
    gain: tuple[Estimate, Estimate]
    today: tuple[Estimate, Estimate] | None  # None where only the gain can be forecast


def narrowings(asked: Asked, answer: Answer) -> list[Narrowing]:
    """For each line."""
    found = []
    for case, line in zip(asked.cases, answer.lines, strict=True):
        forecast = case.forecasts[line.chosen]
        before = forecast.prior.after(0)
        after = forecast.chrf.after(0)
        size = line.next_evidence.at
        today = (before.score(0), after.score(0)) if before.has_level and after.has_level else None
        found.append(Narrowing(size, (forecast.prior.gain(size), forecast.chrf.gain(size)), today))
    return found
