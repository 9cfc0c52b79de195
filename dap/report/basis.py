"""What a forecast rests on, and what it holds for, in sentences."""

from dataclasses import astuple

from dap.curves.curve import Curve
from dap.curves.metric import BLEU, CHRF
from dap.decision.plan import Plan, Point
from dap.decision.quote import Price
from dap.forecasting.next_level import NextLevel, next_level
from dap.forecasting.pipeline import CurveForecast
from dap.observations.pilots.rehearsal import about, seconds_for
from dap.report.wording import money, priced
from dap.text.readers.walk import counted

_SCALES = {CHRF: "the mean of sentence-level chrF", BLEU: "sacreBLEU's corpus score"}
_CHARACTERS_A_WORD = 13  # of a source word and its translation


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def evidence(forecast: CurveForecast) -> list[str]:
    """By the names that the JSON gives them."""
    request = forecast.request
    used: dict[str, object] = {
        "source_text": forecast.text,
        "pilot": request.pilot,
        "engine_output": request.pilot and request.pilot.outputs,
    }
    used |= {"rehearsal": forecast.rehearsal, "observed": request.observed}
    return [name for name, given in used.items() if given]


def compared_at(plan: Plan) -> int:
    """The size at which the widths of ranges are compared."""
    return plan.weighed.sentences or plan.forecast.curve.measured


def width(curve: Curve, sentences: int) -> float:
    gain = curve.gain(sentences)
    return gain.high - gain.low


def rests_on(plan: Plan) -> str:
    forecast, request = plan.forecast, plan.forecast.request
    rehearsed = forecast.rehearsal.sentences if forecast.rehearsal else 0
    names = {
        "source_text": "your source text",
        "pilot": f"a pilot of {counted(len(request.pilot.pairs) if request.pilot else 0, 'pair')}",
        "engine_output": "the engine's output on it",
        "rehearsal": f"a rehearsal that trained on {rehearsed:,} of them",
        "observed": f"your own scores at {counted(len(request.observed), 'size')}",
    }
    said = f"This rests on {_listed([names[each] for each in evidence(forecast)])}"
    if not forecast.evidence:
        return f"{said} alone."
    if not forecast.text:
        return f"{said}, and on the mean of DaP's measured curves."
    size, metric = compared_at(plan), plan.metric
    before, after = (metric.gain(width(curve, size))[1:] for curve in (forecast.prior, forecast.curve))
    return f"{said}. The gain's 80% range at {size:,} is {after} wide; from the text alone it would be {before}."


def next_price(plan: Plan, level: NextLevel) -> Price:
    return plan.offer.test_price(level.to_buy) if level.of_test_set else plan.offer.price(level.to_buy)


def further(plan: Plan) -> str:
    """The next level of evidence: what it takes, and how far it should narrow the range."""
    level, size, metric = next_level(plan.forecast), compared_at(plan), plan.metric
    request, price = plan.forecast.request, next_price(plan, level)
    takes = [f"translating {priced(price, plan.offer.terms.unit)}"] * bool(level.to_buy)
    pairs = f"{level.sentences:,} pairs" + " from the test set" * level.of_test_set
    if level.kind == "pilot":
        step = f"A --pilot of {pairs}" + ", with --engine-output," * request.subject.is_engine
    elif level.kind == "rehearsal":
        characters = plan.offer.words.batch.typical * level.sentences * _CHARACTERS_A_WORD
        takes.append(
            f"{about(seconds_for(characters, plan.forecast.predictor.setup.recipe.epochs))} for t5-small on two cores"
        )
        step = f"Adding --rehearse, on a pilot of {pairs},"
    else:
        takes.append("a run of your own")
        step = f"Your score at {level.sentences:,} segments, as --observed,"
    now, then = (metric.gain(width(curve, size))[1:] for curve in (plan.forecast.curve, level.curve))
    narrows = f"should narrow the gain's range at {size:,} from {now} to about {then} {metric}"
    return f"{step} {narrows}. It takes {_listed(takes or ['no more than the translations that you have'])}."


def memory(forecast: CurveForecast) -> str | None:
    """What the translations on hand are worth, before anything is bought."""
    if not (forecast.partition and (held := len(forecast.partition.memory))):
        return None
    relevant, metric = forecast.partition.relevant, forecast.metric
    worth = "all count as this text's own" if relevant == held else f"are worth {relevant:,} of this text's own"
    gain = forecast.curve.after(0).gain(relevant)
    alone = f"should gain {metric.gain(gain.value)} {metric} (80% range {metric.gain_range(gain)})"
    alone = alone if relevant else "should gain nothing, and may do harm"
    return f"Your {counted(held, 'translated segment')} {worth}. Training on them alone {alone}."


def saving(plan: Plan, batch: Point) -> str | None:
    """What choosing a batch's segments saves, beside drawing them at random."""
    worth, saved = plan.forecast.worth, batch.saving
    if not (worth and saved and (chosen := plan.forecast.chosen(batch.sentences))):
        return None
    priced = batch.price.cost is not None
    value, low, high = (money(each) if priced else f"{each:z,.0f}" for each in astuple(saved))
    which = f"Choosing {f'{chosen:,} of ' * (chosen < batch.sentences)}the {counted(batch.sentences, 'segment')}"
    said = f"{which} by coverage should save {value}{f' {plan.offer.terms.unit}s' * (not priced)} "
    said += f"(80% range {low} to {high}), beside the random batch that would gain as much."
    lead, setup = worth.lead, plan.forecast.predictor.setup
    if batch.price.words > lead.words or f"{setup.model} {setup.pair}" != lead.measured_on:
        said += f" That is extrapolated from runs of {lead.measured_on} on up to {lead.words:,} words."
    return said


def notes(plan: Plan) -> list[str]:
    asked = plan.points[-1] if plan.question.sentences else plan.weighed
    return list(filter(None, [saving(plan, asked), memory(plan.forecast), rests_on(plan), further(plan)]))


def model(forecast: CurveForecast) -> str:
    """In a few words, for a heading."""
    setup = forecast.predictor.setup
    named = f"{setup.model}, {setup.pair}"
    return f"for {named} only" if forecast.predictor.calibrated else f"uncalibrated for {named}"


def scope(forecast: CurveForecast) -> str:
    predictor, setup, metric = forecast.predictor, forecast.predictor.setup, forecast.metric
    holds = f"This holds for {setup.model}, {setup.pair}, with {predictor.recipe}, and for no other engine or recipe."
    if not predictor.calibrated:
        holds = f"This is {model(forecast)}. "
        vendor = "A vendor's way of adapting has not been measured, and may gain less or more than fine-tuning does."
        holds += vendor if forecast.request.subject.is_engine else f"It assumes {predictor.recipe}."
    return f"{holds} {metric} is {_SCALES.get(metric, 'your own score')}, from {metric.low:g} to {metric.high:g}."
