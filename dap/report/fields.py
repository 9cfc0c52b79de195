"""An answer for programs. docs/json.md lists the fields."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, replace
from typing import Any

from dap.answer import Answer, Job, LineAnswer, Option, Payback, Point, Price, Recommendation, Scores, Step
from dap.errors import spelled
from dap.estimates import Estimate
from dap.metrics.scale import CHRF
from dap.report import advice, grounds, summary

FORMAT = 1
Fields = dict[str, Any]


def _rounded(figure: float | None) -> float | None:
    return None if figure is None else round(float(figure), 4) + 0.0  # adding 0 turns -0.0 into 0.0


def _range(name: str, estimate: Estimate | None, scale: float = 1, shift: float = 0) -> Fields:
    values = [shift + scale * each for each in astuple(estimate)] if estimate else [None] * 3
    return dict(zip((name, f"{name}_low", f"{name}_high"), map(_rounded, values), strict=True))


def _chrf(scores: Scores) -> Fields:
    level = dict(zip(("chrf", "low", "high"), _range("", scores.level).values(), strict=True))
    return level | _range("gain", scores.gain)


def _scores(answer: Answer, scores: Scores, chrf: Scores) -> Fields:
    metric = answer.metric
    if metric == CHRF:
        return _chrf(chrf)
    return (
        _chrf(chrf)
        | _range("score", scores.level, metric.point, metric.low)
        | _range("score_gain", scores.gain, metric.point)
    )


def _said(sentences: Sequence[str]) -> str:
    return spelled(" ".join(sentences))


def _price(line: LineAnswer, price: Price | None, prefix: str = "") -> Fields:
    """Costs stay unrounded, so that they add up and never pass a budget."""
    fields: Fields = {"words": price and price.words}
    if line.unit == "character":
        fields["characters"] = price and price.units
    if line.rate is not None:
        fields["cost"] = price and price.cost
    return {prefix + name: value for name, value in fields.items()}


def _test(line: LineAnswer, test: Price | None) -> Fields:
    return {"test_sentences": test and test.sentences, **_price(line, test, "test_")}


def _point(answer: Answer, line: LineAnswer, point: Point) -> Fields:
    fields = {"sentences": point.sentences} | _scores(answer, point.scores, point.chrf)
    if point.chance is not None:
        fields["chance"] = _rounded(point.chance)
    fields |= {"extrapolated": point.extrapolated, "below_measured": point.too_small}
    fields |= {"domains": point.domains, "pair_domains": point.pair_domains, **_price(line, point.price)}
    if line.rate is not None:
        fields["last_point_cost"] = point.last_point_cost
    if point.random_words is not None:
        fields["random_words"] = point.random_words
    if point.saving and line.rate is not None:
        fields |= _range("saving", point.saving)
    if point.default_gain:
        fields |= _range("default_gain", point.default_gain, answer.metric.point)
    return fields


def payback_fields(payback: Payback) -> Fields:
    figures = {"words": payback.words[0], "months": payback.months and payback.months[0], "chance": payback.chance}
    fields = {name: _rounded(value) for name, value in figures.items()} | _range("net", payback.net)
    fields |= {"per_word": round(payback.per_word.value, 8), "editing_cost": round(payback.assumed.editing_cost, 8)}
    return fields | {"cost": payback.cost}


def _payback(payback: Payback | None, sentences: int | None = None) -> Fields | None:
    if not payback:
        return None
    return payback_fields(payback) | ({} if sentences is None else {"sentences": sentences})


def _step(answer: Answer, step: Step) -> Fields:
    assert step.scores is not None
    assert step.chrf is not None
    return {"month": step.month, "sentences": step.sentences} | _scores(answer, step.scores, step.chrf)


def _paid_back_size(chosen: Recommendation) -> int:
    """The batch that the payback is of. It is none for a schedule."""
    if chosen.now.sentences:
        return chosen.whole.sentences
    return 0 if chosen.schedule or chosen.refused_step else chosen.weighed.sentences


def _recommendation(answer: Answer, line: LineAnswer) -> Fields:
    chosen = line.recommendation
    fields: Fields = {"action": chosen.action, "adapt_first": chosen.adapt_first, "waits_for": None}
    if chosen.action == "wait":
        fields["waits_for"] = "order" if chosen.reason == "order" else "post_edits"
    fields["reason"] = _said([advice.headline(answer, line), *advice.reasons(answer, line)])
    fields |= _point(answer, line, chosen.now) | _test(line, chosen.test)
    fields |= {"total_cost": chosen.total.cost, "later": None}
    if chosen.later:
        fields["later"] = {
            "sentences": chosen.later.sentences,
            **_price(line, chosen.later),
            **_chrf(chosen.whole.chrf),
        }
    fields["schedule"] = [_step(answer, step) for step in chosen.schedule]
    return fields | {"payback": _payback(chosen.payback, _paid_back_size(chosen))}


def _system(answer: Answer, line: LineAnswer) -> Fields:
    system = line.system
    fields = {"format": FORMAT, "model": system.name, "pair": line.pair, "recipe": system.recipe, "adapt": system.way}
    fields |= {"calibrated": system.calibrated, "engine": system.is_engine, "probe": system.probe}
    return fields | {"method": system.method or "default", "metric": str(answer.metric), "strategy": answer.strategy}


def _basis(line: LineAnswer) -> Fields:
    basis = line.basis
    fields: Fields = {"segments": basis.segments, "distinct": basis.distinct, "have": basis.have}
    fields |= {"have_relevant": basis.relevant, "post_edited": basis.post_edited, "memory": None, "rehearsal": None}
    if memory := basis.memory:
        counts = {name: getattr(memory, name) for name in ("segments", "relevant", "test", "pilot")}
        fields["memory"] = counts | _chrf(memory.chrf)
    fields["steps"] = [{"step": name, "sentences": size} | _chrf(chrf) for name, (size, _, chrf) in line.stages.items()]
    if run := basis.rehearsal:
        means = {"before": run.before, "after": run.after, "gain": run.after - run.before}
        fields["rehearsal"] = {"sentences": run.sentences, "glossary_gain": _rounded(run.glossary_gain)}
        fields["rehearsal"] |= {name: _rounded(each) for name, each in means.items()}
    return fields | {"signature": basis.signature}


def _evidence(answer: Answer, line: LineAnswer) -> Fields:
    found = line.next_evidence
    fields: Fields = {"used": list(line.basis.used), "next": found.kind, "at": found.at}
    fields |= {"next_sentences": found.price.sentences} | _price(line, found.price, "next_")
    return fields | {name: _rounded(getattr(found, name) * answer.metric.point) for name in ("width", "next_width")}


def _job(line: LineAnswer, job: Job | None) -> Fields:
    fields = {"sentences": job and job.point.sentences} | _price(line, job.point.price if job else None)
    fields |= _test(line, job.test if job else None)
    if line.rate is not None:
        fields["total_cost"] = job and job.total.cost
    return fields | {"month": job and job.month, "payback": job and _payback(job.payback, job.point.sentences)}


def _target(answer: Answer, line: LineAnswer) -> Fields | None:
    if not (target := line.target):
        return None
    metric = answer.metric
    level = target.even.chrf
    fields = asdict(target.even) | {"chrf": _rounded(level), "gain": _rounded(target.gain)}
    if metric != CHRF:
        fields |= {"chrf": None, "gain": None, "score": _rounded(None if level is None else metric.score(level))}
        fields["score_gain"] = _rounded(target.gain * metric.point)
    fields |= _job(line, target.job) | {"below_measured": bool(target.job and target.job.point.too_small)}
    fields["likely"] = target.likely_job and _job(line, target.likely_job)
    largest = target.at_largest
    return fields | {"largest": {"sentences": largest.sentences, "chance": _rounded(largest.chance)}}


def _option(answer: Answer, line: LineAnswer, option: Option) -> Fields:
    difference = option.difference
    fields: Fields = {"model": option.system.name, "adapt": option.system.way, "in_use": option.in_use}
    fields |= {"chrf": _rounded(option.today)} | _range("lead", difference.gain if difference else None)
    fields["p"] = difference.p if difference and not difference.is_biased else None
    fields |= {"sentences": option.size} | _range("gain", option.gain) | {"editing_left": _rounded(option.editing_left)}
    alone = replace(line, system=option.system, recommendation=option.recommendation, points=option.points, steps=())
    fields["recommendation"] = _recommendation(answer, alone)
    fields |= {"payback": _payback(option.payback), "ahead_from": option.ahead_from}
    return fields | {"curve": [_point(answer, line, point) for point in option.points]}


def _questions(answer: Answer, line: LineAnswer) -> Fields:
    fields: Fields = {"target": _target(answer, line), "asked": line.asked and _job(line, line.asked)}
    options = [_option(answer, line, each) for each in line.options]
    if len({each["model"] for each in options}) > 1:
        fields["engines"] = options
    if len(ways := [each for each in options if each["model"] == line.system.name]) > 1:
        fields["ways"] = ways
    return fields


def _statement(line: LineAnswer) -> Fields | None:
    if not (found := line.statement):
        return None
    fields: Fields = {"spent": found.spent, "trained_on": found.trained_on, "verdict": found.verdict}
    fields |= _range("forecast", found.forecast) | _range("measured", found.measured)
    return fields | {"payback": _payback(found.payback)}


def _common(answer: Answer) -> Fields:
    return {"answer": _said(summary.sentences(answer)), "warnings": list(map(spelled, answer.warnings))}


def of_forecast(answer: Answer) -> Fields:
    [line] = answer.lines
    fields = _system(answer, line) | _basis(line) | _common(answer) | {"scope": grounds.scope(answer, line)}
    fields |= {"recommendation": _recommendation(answer, line), "evidence": _evidence(answer, line)}
    fields |= {"assumptions": list(map(spelled, summary.assumptions(answer))), "statement": _statement(line)}
    return fields | {"curve": [_point(answer, line, point) for point in line.points]} | _questions(answer, line)


def _whole(answer: Answer) -> Fields:
    fields: Fields = {"budget": answer.budget, "total_cost": answer.total_cost, "gain": _rounded(answer.gain)}
    fields |= {"payback": _payback(answer.payback), "assumptions": list(map(spelled, summary.assumptions(answer)))}
    return fields | _common(answer)


def _domain(answer: Answer, line: LineAnswer) -> Fields:
    chosen = line.recommendation
    fields = {"name": line.name, "weight": round(line.weight, 6)} | _basis(line) | _point(answer, line, chosen.whole)
    fields |= _test(line, chosen.whole_test) | {"total_cost": chosen.whole_cost}
    return fields | {"recommendation": _recommendation(answer, line)} | _questions(answer, line)


def of_comparison(answer: Answer) -> Fields:
    cost = round(sum(line.recommendation.whole.price.cost or 0 for line in answer.lines), 6)
    fields = _system(answer, answer.lines[0]) | _whole(answer) | {"cost": cost}
    return fields | {"domains": [_domain(answer, line) for line in answer.lines]}


def _batch(answer: Answer, line: LineAnswer) -> Fields:
    metric = answer.metric
    fields = {"domain": line.name, **_system(answer, line), "weight": round(line.weight, 6)}
    fields |= _recommendation(answer, line) | _basis(line) | _questions(answer, line)
    fields["measured"] = [
        {"by": each.by, "sentences": each.sentences, "forecast": _chrf(each.forecast)}
        | {"chrf" if metric == CHRF else "score": _rounded(metric.score(each.score))}
        for each in line.basis.own_scores
    ]
    return fields | {"evidence": list(line.basis.used), "statement": _statement(line)}


def of_plan(answer: Answer) -> Fields:
    fields = {"format": FORMAT, "currency": answer.currency, "spent": answer.spent, "cost_now": answer.cost_now}
    fields |= _whole(answer) | {"batches": [_batch(answer, line) for line in answer.lines]}
    fields["still_out"] = [
        {"order": each.name, "domain": each.domain, "pair": each.pair}
        | {"sentences": each.missing, "test_sentences": each.missing_test}
        for each in answer.still_out
    ]
    return fields | {"written": list(map(str, answer.written))}
