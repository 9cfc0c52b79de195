"""What one line's answer holds for, what it rests on and what it assumes, a sentence or two for each."""

from collections.abc import Iterator
from dataclasses import astuple

from dap.answer import Answer, LineAnswer
from dap.metrics.scale import BLEU, CHRF
from dap.report import advice, payback, wording
from dap.report.wording import counted, listed, money

_WORTH_SAYING = 0.95  # of a range's width
_SCALES = {CHRF: "the mean of sentence-level chrF", BLEU: "sacreBLEU's corpus score"}
OWN_SCORES = {"pilot": "scored sample", "rehearsal": "rehearsal", "scores": "scores"}


def system(line: LineAnswer, pairs: str = "") -> str:
    """In a few words, for a heading."""
    own = line.system
    named = own.title if own.is_named else "an unknown system"
    way = own.recipe if own.way == "matches" and not own.adapts_by else wording.way(own)
    return f"{named}, {pairs or line.pair}{f', by {way}' if own.learns else ''}"


def calibration(line: LineAnswer, pairs: str = "") -> str:
    own = line.system
    said = f"For {system(line, pairs)}"
    if own.calibrated:
        return f"{said}, which DaP has measured."
    if own.is_engine and not own.can_run:
        return f"{said}: uncalibrated, as no vendor's adapting has been measured."
    if own.is_named:
        return f"{said}: uncalibrated, so the ranges are those of a new system."
    probe = f", with {own.probe} as a probe" if own.probe else ""
    return f"{said}{probe}: uncalibrated until you name yours with ⟦model⟧ or ⟦engine⟧."


def scope(answer: Answer, line: LineAnswer) -> str:
    metric = answer.metric
    holds = f"This holds for {line.system.name}, {line.pair}, with {line.system.recipe}, and for no other system."
    if not line.system.calibrated:
        holds = (
            f"This is uncalibrated for {system(line)}. It comes from small open models and from published runs of "
            "larger ones; no vendor's way of adapting has been measured."
        )
    return f"{holds} {metric} is {_SCALES.get(metric, 'your own score')}, from {metric.low:g} to {metric.high:g}."


def _evidence(line: LineAnswer) -> str:
    basis = line.basis
    sample = "a scored slice of your memory" if basis.memory and basis.memory.pilot else "a scored sample"
    sizes = sum(each.by == "scores" for each in basis.own_scores)
    names = {
        "source_text": "your source text",
        "pilot": f"{sample} ({counted(basis.sample, 'pair')})",
        "engine_output": "the engine's output on it",
        "rehearsal": "a rehearsal",
        "observed": f"your own scores at {counted(sizes, 'size')}",
    }
    return f"This rests on {listed([names[kind] for kind in basis.used] or ['other domains alone'])}."


def rests_on(answer: Answer, line: LineAnswer) -> str:
    found = line.next_evidence
    now, then = (answer.metric.gain(each)[1:] for each in (found.width, found.next_width))
    if found.next_width > _WORTH_SAYING * found.width or now == then or not line.system.learns:
        return _evidence(line)
    outputs = ", with ⟦engine_output⟧" if line.system.is_engine and not line.system.can_run else ""
    step = {
        "pilot": f"A scored sample of {found.sentences:,} pairs (⟦pilot⟧{outputs})",
        "rehearsal": f"A rehearsal on {found.sentences:,} pairs (⟦rehearse⟧)",
        "run": f"Your score at {found.sentences:,} segments (⟦observed⟧)",
    }[found.kind]
    cost = f", and costs {money(found.price.cost, answer.currency)}" if found.price.cost else ""
    return f"{_evidence(line)} {step} should narrow the gain's range at {found.at:,} from {now} to about {then}{cost}."


def _trial_for_target(line: LineAnswer) -> Iterator[str]:
    target = line.target
    if not (target and (size := target.likely_after_trial)) or size > line.basis.horizon:
        return
    if not target.likely_job or size < _WORTH_SAYING * target.likely_job.point.sentences:
        trial = "a rehearsal" if line.system.can_rehearse else "a trial of adapting on a few hundred pairs"
        yield f"If {trial} came out as forecast, four chances in five would take {size:,} segments."


def _owned(answer: Answer, line: LineAnswer) -> Iterator[str]:
    if not (memory := line.basis.memory):
        return
    said = f"You own {counted(memory.owned, 'translation')}"
    if memory.gives_test:
        parts = {"a test set of {:,}": memory.test, "a slice of {:,} to score": memory.pilot}
        said += f", which give {listed([part.format(size) for part, size in parts.items() if size])}"
    if memory.harmful:
        yield f"{said}. Those from outside this text lowered the score: leave them out of training."
    elif memory.relevant < memory.training:
        yield f"{said}. For training they are worth {memory.relevant:,} of this text's own."
    else:
        yield f"{said}{f', and leave {memory.relevant:,} to train on' if memory.gives_test else ''}."
    names = {"today": "as it is", "owned": "with what you own", "bought": "with what to buy"}
    levels = [
        f"{answer.metric.level(scores.level.value)} {names[stage]}"
        for stage, (_, scores, _) in line.stages.items()
        if scores.level
    ]
    if len(levels) > 1 and line.system.learns:
        yield f"On text like your own files, {answer.metric} should be {listed(levels)}."


def _rehearsed(line: LineAnswer) -> Iterator[str]:
    if not (run := line.basis.rehearsal):
        return
    pairs = "your own translations" if run.of_memory else "the sample's pairs"
    who = "The rehearsal" if line.system.is_named else "The probe's rehearsal"
    yield (
        f"{who} on {run.sentences:,} of {pairs} measured chrF {run.before:.1f} before and {run.after:.1f} after: "
        f"{CHRF.gain(run.after - run.before)}, with a standard error of {run.error:.1f}."
    )
    if run.by_neighbours:
        yield "It held out runs of neighbouring segments, as the sample does not tell enough documents apart."
    if run.glossary_gain is not None:
        yield f"The glossary alone adds {CHRF.gain(run.glossary_gain)} today, as measured."


def own_evidence(answer: Answer, line: LineAnswer) -> list[str]:
    """What the buyer's own translations and scores say."""
    return [*_owned(answer, line), *_rehearsed(line), *line.basis.glossary_notes]


def forecast_beside_measured(answer: Answer, line: LineAnswer) -> Iterator[str]:
    largest = {each.by: each for each in line.basis.own_scores if each.gain is not None and each.sentences}
    for each in largest.values() if answer.metric == CHRF else ():
        forecast = each.forecast.gain
        yield (
            f"The gain from {each.sentences:,} segments was forecast at {CHRF.gain(forecast.value)} "
            f"({CHRF.gain_range(forecast)}), and your {OWN_SCORES[each.by]} measured {CHRF.gain(each.gain or 0)}."
        )


def by_choosing(answer: Answer, line: LineAnswer) -> Iterator[str]:
    """What choosing a batch's segments saves, beside drawing them at random."""
    batch = line.asked.point if line.asked else line.recommendation.weighed
    basis = line.basis
    if not (batch.saving and any(astuple(batch.saving))):
        return
    unit = f"{line.unit}s" if batch.price.cost is None else answer.currency
    value, low, high = map(wording.roughly if batch.price.cost is None else money, astuple(batch.saving))
    said = f"Choosing the segments by coverage should save {f'{value} {unit}'.strip()} (80% range {low} to {high})"
    if (batch.price.words or 0) > basis.lead_words or f"{line.system.name} {line.pair}" != basis.lead_measured_on:
        said += f", extrapolated from runs of {basis.lead_measured_on} on up to {basis.lead_words:,} words"
    yield f"{said}."


def _of_scores(answer: Answer, line: LineAnswer) -> Iterator[str]:
    basis = line.basis
    if basis.post_edited:
        yield (
            f"The scores{' and the target' if line.target else ''} are against post-edits of this system's own "
            "output. They are far higher than against translations from scratch, and show the editing that is left."
        )
    elif basis.near_human:
        yield "Today's score is near a second human translation's, so a gain is mostly in your translators' wording."
    elif basis.usual_start and line.points[0].scores.level and line.system.learns:
        yield "Nothing has scored your system, so its score today is a guess from other systems."
    if basis.script_scale and answer.metric == CHRF:
        yield (
            f"chrF runs lower in {line.language}: engines score about {basis.script_scale:.0%} of what they do in "
            "Latin script, so scores and percentages do not compare between the two."
        )


def _of_system(line: LineAnswer) -> Iterator[str]:
    own = line.system
    if own.method:
        yield f"This forecast is by the method {own.method}."
    if errors := line.basis.method_errors:
        yield f"On left-out domains its gain was out by {errors[0]:.1f}, and the default's by {errors[1]:.1f}."
    limits = [f"at least {own.least_pairs:,} pairs"] if own.least_pairs > 1 else []
    limits += [f"at most {own.most_pairs:,} pairs"] if own.most_pairs else []
    if limits and line.recommendation.reason not in ("least_pairs", "most_pairs"):
        yield f"{own.title} takes {listed(limits)}."
    if own.too_long >= 0.005:
        yield f"About {own.too_long:.0%} of your pairs should exceed its limit of {own.length_limit}, and go unused."
    if not own.calibrated and not any(each.pair_domains for each in line.points) and own.learns:
        yield f"No curve of {line.pair} was measured for this way of adapting, so the gain comes from other pairs."


def _of_money(answer: Answer, line: LineAnswer) -> Iterator[str]:
    chosen = line.recommendation
    found = chosen.payback
    if not (found and line.has_worth and line.system.learns):
        return
    assumed = found.assumed
    if not found.point_worth:
        yield from payback.editing(assumed, answer.currency)
    if not assumed.fixed_cost:
        yield "Adapting is taken to be free, as ⟦fixed_cost⟧ is not given."
    if assumed.trains_on_edits:
        yield "Post-edits are taken to teach as much as translations from scratch, which nobody here has measured."
    is_said = len(answer.lines) == 1 and not chosen.now.sentences and (chosen.schedule or chosen.refused_step)
    if line.on_new_documents and not is_said:
        yield "Savings and schedules count the gain on new documents, which is less than on text like your own files."


def of_advice(answer: Answer, line: LineAnswer) -> Iterator[str]:
    """Figures that go with the advice, but are not needed to act on it."""
    chosen = line.recommendation
    if chosen.payback and chosen.payback.words_per_year and chosen.is_advised and not chosen.payback.point_worth:
        yield payback.discount(chosen.payback, answer.currency)
    yield from advice.translated_anyway(answer, line)
    yield from _trial_for_target(line)
    yield from by_choosing(answer, line)


def assumptions(answer: Answer, line: LineAnswer) -> list[str]:
    return [*_of_system(line), *_of_scores(answer, line), *_of_money(answer, line)]
