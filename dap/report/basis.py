"""What a forecast rests on, what it holds for and what would sharpen it, in sentences."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass

import numpy as np

from dap.decision.plan import Plan, Point
from dap.decision.prices import Price
from dap.decision.rule import PILOT_SEGMENTS, standard_error
from dap.forecasting.pipeline import CurveForecast
from dap.metrics.scale import BLEU, CHRF
from dap.model.curve import Curve
from dap.observations.pilots.rehearsal import FEWEST_PAIRS, trained_on
from dap.observations.rows import FINETUNE, RUN_NOISE
from dap.report.wording import listed, money, priced
from dap.text.readers.document import counted

_WORTH_SAYING = 0.95  # of a range's width
_SCALES = {CHRF: "the mean of sentence-level chrF", BLEU: "sacreBLEU's corpus score"}


def evidence(forecast: CurveForecast) -> dict[str, str]:
    """By the names that the JSON gives them."""
    pilot, observed, drawn = (
        forecast.evidence.pilot,
        forecast.evidence.observed,
        forecast.memory and forecast.memory.drawn,
    )
    used = {"source_text": "your source text"} if forecast.text else {}
    if pilot:
        used["pilot"] = (
            f"a pilot of {counted(len(pilot.pairs), 'pair')}{' from your memory' if drawn and drawn.pilot else ''}"
        )
    if pilot and pilot.outputs is not None:
        used["engine_output"] = "the engine's output on it"
    if forecast.rehearsal:
        used["rehearsal"] = "a rehearsal"
    if observed:
        used["observed"] = f"your own scores at {counted(len({row.size for row in observed}), 'size')}"
    return used


def system(forecast: CurveForecast) -> str:
    """In a few words, for a heading."""
    baseline = forecast.baseline
    named = baseline.name if baseline.is_named else "an unknown system"
    return f"{named}, {baseline.pair}, by {'fine-tuning' if baseline.way == FINETUNE else baseline.adaptation}"


def calibration(forecast: CurveForecast) -> str:
    baseline = forecast.baseline
    if baseline.calibrated:
        return f"For {system(forecast)}, which DaP has measured."
    if baseline.is_named:
        return f"For {system(forecast)}: uncalibrated, so the ranges are those of a new system."
    probe = f", with {baseline.setup.model} as a probe" if baseline.system else ""
    return f"For {system(forecast)}{probe}: uncalibrated until you name yours with --model or --engine."


def scope(forecast: CurveForecast) -> str:
    baseline, metric = forecast.baseline, forecast.metric
    holds = f"This holds for {baseline.name}, {baseline.pair}, with {baseline.adaptation}, and for no other system."
    if not baseline.calibrated:
        holds = (
            f"This is uncalibrated for {system(forecast)}. It comes from small open models and from published runs of "
            "larger ones; no vendor's way of adapting has been measured."
        )
    return f"{holds} {metric} is {_SCALES.get(metric, 'your own score')}, from {metric.low:g} to {metric.high:g}."


def _width(curve: Curve, sentences: int) -> float:
    gain = curve.gain(sentences)
    return gain.high - gain.low


@dataclass(frozen=True)
class NextEvidence:
    kind: str  # pilot, rehearsal or run
    sentences: int  # that it takes in all
    price: Price  # of those that are not translated yet
    at: int  # the size at which the gain's range is compared
    width: float  # in points of the metric, now
    next_width: float  # if it came out as forecast


def next_evidence(plan: Plan) -> NextEvidence:
    forecast, given = plan.forecast, plan.forecast.evidence
    pairs, scored = len(given.pilot.pairs) if given.pilot else 0, max((row.size for row in given.observed), default=0)
    owned, untested = (
        max(forecast.curve.have, pairs, scored),
        bool(forecast.text) and not (forecast.rehearsal or scored),
    )
    if untested and not pairs:
        kind, size, after = "pilot", PILOT_SEGMENTS, forecast.confirmed(0, standard_error(PILOT_SEGMENTS))
    elif untested and forecast.baseline.can_rehearse:
        kind, size = "rehearsal", pairs if pairs >= FEWEST_PAIRS else PILOT_SEGMENTS
        after = forecast.confirmed(max(trained_on(size), forecast.curve.have), standard_error(size))
    else:
        kind, size = "run", max(3 * max(scored, pairs), 1000, forecast.curve.have)
        after = forecast.confirmed(size, RUN_NOISE)
    at = plan.weighed.sentences or forecast.curve.measured
    width, narrowing = _width(forecast.curve, at), _width(after, at) / max(_width(forecast.chrf, at), 1e-9)
    return NextEvidence(kind, size, plan.quote.batch(max(0, size - owned)), at, width, width * min(1, narrowing))


def rests_on(plan: Plan) -> str:
    found, baseline, metric = next_evidence(plan), plan.forecast.baseline, plan.metric
    steps = {"pilot": "A --pilot of {:,} pairs", "rehearsal": "Adding --rehearse, on {:,} pairs,"}
    step = steps.get(found.kind, "Your score at {:,} segments, as --observed,").format(found.sentences)
    step += ", with --engine-output," if found.kind == "pilot" and baseline.is_engine and not baseline.system else ""
    widths = " to about ".join(metric.gain(each)[1:] for each in (found.width, found.next_width))
    takes = f", and takes {priced(plan, found.price)}" if found.price.sentences else ""
    said = f"This rests on {listed(list(evidence(plan.forecast).values()))}."
    if found.next_width > _WORTH_SAYING * found.width:
        return said
    return f"{said} {step} should narrow the gain's range at {found.at:,} from {widths}{takes}."


def steps(plan: Plan) -> dict[str, int]:
    """The total size after each: as it is, with what the buyer owns, and with what to buy."""
    have, planned = plan.forecast.curve.have, plan.recommendation.planned
    return {"today": 0} | ({"owned": have} if have else {}) | ({"bought": have + planned} if planned else {})


def _owned(plan: Plan) -> Iterator[str]:
    forecast, metric, memory = plan.forecast, plan.metric, plan.forecast.memory
    if not (memory and (held := len(memory.partition.memory))):
        return
    said = f"You own {counted(held, 'translation')}"
    if memory.drawn:
        parts = {"test set": len(memory.drawn.test), "pilot": len(memory.drawn.pilot)}
        said += f", which give {listed([f'a {part} of {size:,}' for part, size in parts.items() if size])} for nothing"
    if memory.harmful:
        yield f"{said}. Those from outside this text lowered the score: leave them out of training."
    elif memory.relevant < len(memory.training):
        yield f"{said}. For training they are worth {memory.relevant:,} of this text's own."
    else:
        yield f"{said}{f', and leave {memory.relevant:,} to train on' if memory.drawn else ''}."
    if have := forecast.curve.have:
        curve, names = forecast.curve.after(0), {"today": "as it is", "owned": "with what you own"}
        show, of = (metric.level, curve.score) if curve.has_level else (metric.gain, curve.gain)
        shown = [f"{show(of(size).value)} {names.get(step, 'with what to buy')}" for step, size in steps(plan).items()]
        free = curve.gain(have)
        yield f"{metric} should {f'be {listed(shown)}' if curve.has_level else f'change by {listed(shown[1:])}'}."
        yield f"The 80% range of what your own translations add is {metric.gain_range(free)}."


def measured(forecast: CurveForecast) -> Iterator[str]:
    if not (run := forecast.rehearsal):
        return
    gains, what = run.after - run.before, "your own translations" if forecast.rehearsed_memory else "the pilot's pairs"
    who = "The rehearsal" if forecast.baseline.is_named else "The probe's rehearsal"
    yield (
        f"{who} on {run.sentences:,} of {what} measured chrF {run.before.mean():.1f} before and {run.after.mean():.1f} "
        f"after: {CHRF.gain(gains.mean())}, with a standard error of {gains.std(ddof=1) / np.sqrt(len(gains)):.1f}."
    )
    if run.with_glossary is not None:
        yield f"The glossary alone adds {CHRF.gain(np.mean(run.with_glossary - run.before))} today, as measured."


def saving(plan: Plan, batch: Point) -> Iterator[str]:
    """What choosing a batch's segments saves, beside drawing them at random."""
    worth, saved, baseline = plan.forecast.worth, batch.saving, plan.forecast.baseline
    if not (worth and saved and (chosen := plan.forecast.chosen(batch.sentences))):
        return
    unit = f" {plan.quote.terms.unit}s" if batch.price.cost is None else ""
    value, low, high = (f"{each:z,.0f}" if unit else money(each) for each in astuple(saved))
    said = f"Choosing {counted(chosen, 'segment')} by coverage should save {value}{unit} (80% range {low} to {high})"
    if batch.price.words > worth.lead.words or f"{baseline.name} {baseline.pair.base}" != worth.lead.measured_on:
        said += f", extrapolated from runs of {worth.lead.measured_on} on up to {worth.lead.words:,} words"
    yield f"{said}."


def notes(plan: Plan) -> list[str]:
    asked = plan.points[-1] if plan.question.sentences else plan.weighed
    return [*_owned(plan), *measured(plan.forecast), *saving(plan, asked)]
