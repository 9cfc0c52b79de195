"""The recommendation in sentences: what to do now, why, and how."""

from dap.decision.plan import Plan, Point, footing
from dap.decision.recommendation import NOTICEABLE, Limit, Reason
from dap.observations.pilots.rehearsal import FEWEST_PAIRS
from dap.report.wording import a_point, chance, effect, money
from dap.selection import RANDOM
from dap.text.readers.walk import counted

_LIMITS: dict[Limit | None, str] = {
    "asked": "It is the size that you asked about.",
    "target": "It is the smallest batch that should reach the target.",
    "supported": "With no --budget or --max-cost-per-point to go by, it is a step that the measured curves vouch for.",
    "budget": "It is the most that the budget covers.",
    "horizon": "It goes as far past the measured sizes as DaP advises in one step.",
    "text": "It is all the text that is left.",
    "price": "Past it, a point would cost more than you allow.",
    "peak": "No larger batch is forecast to gain more.",
}


def _purchase(plan: Plan) -> str:
    batch, total, have = plan.recommended, plan.total, plan.forecast.curve.have
    bought = "a pilot of " * (plan.recommendation.action == "pilot") + counted(batch.sentences, "segment")
    bought += f" on top of the {have:,} you have" * bool(have)
    bought += f" and a test set of {plan.test.sentences:,}" * bool(plan.test.sentences)
    units = counted(total.count, plan.offer.terms.unit)
    price = f"{units} in all" if total.cost is None else f"for {money(total.cost)} in all ({units})"
    return f"Buy {bought}, {f'{price}, ' * bool(plan.forecast.text)}which {effect(plan, batch)}."


def _bar(plan: Plan) -> str:
    """What a batch must do to pay."""
    if (limit := plan.question.max_cost_per_point) is not None:
        return f"is worth its cost, at {money(limit)} a point"
    return "meets the target" if 0 < (plan.target_gain or 0) < NOTICEABLE else "is worth noticing"


def _last_point(batch: Point) -> list[str]:
    if not batch.last_point_cost:
        return []
    return [f"{'Its last' if batch.gain.value >= 1 else 'At its rate, a'} point costs {money(batch.last_point_cost)}."]


def _why_buy(plan: Plan, alone: bool) -> str:
    chosen, batch, budget = plan.recommendation, plan.recommended, plan.question.budget
    said = [f"Even at the bottom of its range, the gain {_bar(plan)}."]
    if chosen.reason is Reason.LIKELY_PAYS:
        said = [f"The forecast gain {_bar(plan)}. That is not sure, but a pilot would cost nearly as much."]
    said.append(_LIMITS[chosen.limit] if alone or chosen.limit != "budget" else "It is its share of the budget.")
    if batch.chance is not None:
        short = batch.gain.value < (plan.target_gain or 0) - 1e-9
        lead = (
            "It is forecast to fall short of the target: its chance" if short else "Its chance of reaching the target"
        )
        said.append(f"{lead} is {chance(batch.chance)}.")
    said += _last_point(batch)
    if alone and budget is not None and chosen.limit != "budget":
        said.append(f"{money(budget - (plan.total.cost or 0))} of the budget is left.")
    return " ".join(said)


def _could_rehearse(plan: Plan) -> bool:
    rests_on = footing(plan.forecast)
    return plan.forecast.request.subject.runs_here and rests_on.piloted >= FEWEST_PAIRS and not rests_on.tried


def _why_pilot(plan: Plan) -> str:
    why, batch, curve = plan.recommendation.reason, plan.weighed, plan.forecast.curve
    if why is Reason.UNKNOWN_LEVEL:
        level = curve.chrf(0)
        return (
            f"Today's score is known only to lie from {plan.metric.level_range(level)}, "
            "and the size needed for the target hangs on it. "
            f"{'Its test set' if footing(plan.forecast).chosen else 'The pilot'} pins that score, "
            f"and {'the pilot ' * footing(plan.forecast).chosen}counts toward any later batch."
        )
    cause = {
        Reason.UNDECIDED: f"The range cannot tell whether the gain {_bar(plan)}",
        Reason.TARGET_IN_DOUBT: "The range cannot tell whether the target is within reach",
        Reason.UNCALIBRATED: "The forecast is uncalibrated for this model and pair, so its range cannot decide",
        Reason.EXTRAPOLATED: "No domain was measured at the size of the full batch",
        Reason.SPLIT: "Its result could change how the budget is best split",
    }[why]
    if why is not Reason.SPLIT and _could_rehearse(plan):
        cause = f"Try --rehearse before you buy: it costs nothing, and the pilot that you have may settle it. {cause}"
    if batch.sentences == plan.recommended.sentences:
        return " ".join([f"{cause}, and a smaller pilot would not show it.", *_last_point(batch)])
    total = plan.offer.with_test(batch.price, plan.test).cost
    cost = "" if total is None else f", at {money(total)} in all,"
    full = f"The full batch of {batch.sentences:,}{cost} should gain {plan.metric.gain(batch.gain.value)}"
    full += f" (80% range {plan.metric.gain_range(batch.gain)})."
    if (limit := plan.recommendation.limit) in ("text", "price", "horizon"):
        full += f" {_LIMITS[limit]}"
    return " ".join([f"{cause}.", full, *_last_point(batch), "The pilot is its first part, so none of it is wasted."])


def _too_little_text(plan: Plan) -> str:
    if plan.forecast.text and not plan.forecast.text.untranslated:
        return "every segment in these files has a translation already"
    if not (left := plan.weighed.sentences):
        return "these files leave no segment to translate beside the test set and those you have"
    return f"these files leave {counted(left, 'segment')} to translate, too few to be worth it"


def _too_little_money(plan: Plan) -> str:
    left, tested = plan.weighed.sentences, plan.offer.test.sentences and not plan.forecast.request.observed
    bought = f"only {counted(left, 'segment')}" if left else "no segment"
    bought += " once a small test set is paid for" * bool(tested)
    too_few = "; that is too few to be worth it, or to serve as a pilot" * bool(left)
    return f"a budget of {money(plan.question.budget or 0)} buys {bought}{too_few}"


def _why_not(plan: Plan) -> str:
    """A clause."""
    batch, curve = plan.weighed, plan.forecast.curve
    size = counted(batch.sentences, "segment")
    match plan.recommendation.reason:
        case Reason.UNDER_A_POINT:
            bounds = {"budget": ", the most that the budget covers,", "text": ", all the text that is left,"}
            return (
                f"even at the top of the 80% range, {size}{bounds.get(plan.recommendation.limit or '', '')} would "
                f"gain under {a_point(plan.metric)} ({plan.metric.gain_range(batch.gain)}), "
                "which readers would hardly notice"
            )
        case Reason.TOO_DEAR:
            return (
                f"even at the top of the 80% range, no batch gains {a_point(plan.metric)} for the "
                f"{money(plan.question.max_cost_per_point or 0)} that you allow"
                + ", test set included"
                * bool(plan.offer.test.sentences and not plan.forecast.request.observed)
            )
        case Reason.TARGET_MET:
            return f"the target should be met already, with a chance of {chance(batch.chance or 0)}"
        case Reason.TOO_LITTLE_TEXT:
            return _too_little_text(plan)
        case Reason.BETTER_ELSEWHERE:
            return "the same money is forecast to gain more in the other domains and languages"
        case Reason.TOO_LITTLE_MONEY:
            return _too_little_money(plan)
    return f"the {curve.have:,} segments that you have lie too far past the {curve.measured:,} that were measured"


def reason(plan: Plan, alone: bool = True) -> str:
    """Unless it is `alone`, the plan has a share of the budget."""
    if (action := plan.recommendation.action) != "dont_buy":
        return _why_buy(plan, alone) if action == "buy" else _why_pilot(plan)
    clause = _why_not(plan)
    return f"{clause[0].upper()}{clause[1:]}."


def sentences(plan: Plan, alone: bool = True) -> list[str]:
    """The first says what to do now. "Don't buy" is kept for where the forecast is the evidence."""
    if plan.recommendation.action != "dont_buy":
        return [_purchase(plan), reason(plan, alone)]
    lead = {
        Reason.TOO_LITTLE_TEXT: "Collect more text before you buy",
        Reason.TARGET_MET: "Buy nothing for now",
        Reason.BETTER_ELSEWHERE: "Buy nothing here",
        Reason.TOO_LITTLE_MONEY: "Keep the money for now",
        Reason.PAST_HORIZON: "DaP can't tell what more would bring, and recommends no batch",
    }.get(plan.recommendation.reason, "Don't buy")
    return [f"{lead}: {_why_not(plan)}."]


def _how_to_use(plan: Plan) -> str:
    """What to do with a pilot that has come back."""
    request, total = plan.forecast.request, plan.forecast.curve.have + plan.recommendation.sentences
    again = "When they are translated, forecast again with the batch and any test set among the FILES"
    rests_on, pilot, pairs = footing(plan.forecast), "the batch", plan.recommendation.sentences
    if rests_on.chosen:
        partition = plan.forecast.partition
        pilot, pairs = "your test set", plan.test.sentences or len(partition.test if partition else ())
    if plan.recommendation.reason is Reason.UNKNOWN_LEVEL:
        return f"{again}, and {pilot} as --pilot{' with --engine-output' * request.subject.is_engine}."
    if request.subject.runs_here and not rests_on.tried and pairs >= FEWEST_PAIRS:
        return f"{again}, {pilot} as --pilot, and --rehearse."
    return f"{again}. Adapt the engine on all {total:,}, score the test set with 'dap score', and add --observed."


def next_steps(plan: Plan) -> list[str]:
    chosen, request = plan.recommendation, plan.forecast.request
    if chosen.action == "dont_buy" or not plan.forecast.text:
        return []
    flags = f"--sentences {chosen.sentences}" + f" --have {request.have}" * bool(request.have)
    if chosen.test_sentences < plan.offer.test.sentences or plan.question.terms.test_sentences is not None:
        flags += f" --test-sentences {chosen.test_sentences}"
    flags += f" --seed {request.seed}" * bool(request.seed)
    flags += f" --strategy {request.strategy}" * (request.strategy != RANDOM)
    write = f"Write the segments with: dap sample FILES {flags} --out batch.xlf"
    return [write, _how_to_use(plan)] if chosen.action == "pilot" else [write]
