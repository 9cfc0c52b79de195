"""Advice by code, for programs. All of it follows from the recommendation, and so cannot contradict it."""

from collections.abc import Iterator
from dataclasses import dataclass

from dap.decision.plan import Plan
from dap.decision.recommendation import Reason
from dap.report import recommendation
from dap.text.readers.walk import counted


@dataclass(frozen=True)
class Advice:
    code: str  # dont_buy, cannot_tell, pilot_first, buy_less or not_enough_text
    text: str


def _restated(plan: Plan) -> Iterator[Advice]:
    chosen, text = plan.recommendation, " ".join(recommendation.sentences(plan))
    if chosen.action == "pilot":
        yield Advice("pilot_first", text)
    elif chosen.action == "dont_buy":
        codes = {Reason.TOO_LITTLE_TEXT: "not_enough_text", Reason.PAST_HORIZON: "cannot_tell"}
        yield Advice(codes.get(chosen.reason, "dont_buy"), text)
    elif plan.question.budget is not None and chosen.limit in ("price", "target", "peak"):
        yield Advice("buy_less", text)


def cautions(plan: Plan) -> Iterator[Advice]:
    """Where the question goes past the forecast or past the text, and the recommendation has not said so."""
    chosen, curve, question = plan.recommendation, plan.forecast.curve, plan.question
    asked = [*(plan.points if question.sentences is not None else []), *filter(None, [plan.at_target])]
    too_far = any(each.sentences > curve.horizon for each in asked) or (plan.target and not plan.at_target)
    if too_far and chosen.reason is not Reason.PAST_HORIZON:
        yield Advice(
            "cannot_tell",
            f"DaP can't tell: what you asked lies too far past the {curve.measured:,} sentences that were measured.",
        )
    ran_out = chosen.limit == "text" and chosen.action != "dont_buy" and question.budget is not None
    if (ran_out or not all(each.on_hand for each in asked)) and chosen.reason is not Reason.TOO_LITTLE_TEXT:
        left = counted(plan.offer.billable.segments, "segment")
        yield Advice(
            "not_enough_text",
            f"You don't have that much text: the files leave {left} to translate beside the test set.",
        )


def advise(plan: Plan) -> list[Advice]:
    return [*_restated(plan), *cautions(plan)]
