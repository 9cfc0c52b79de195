"""A budget's split in sentences and table cells, which the terminal and the page share."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, replace
from pathlib import Path

from dap.decision.split import Share, Split
from dap.forecasting.pipeline import CurveForecast
from dap.metrics.scale import CHRF
from dap.observations.rows import FINETUNE
from dap.purchase.pipeline import Line, PurchasePlan
from dap.report import answer, basis
from dap.report.wording import break_even, listed, money, roughly
from dap.text.readers.document import counted

_MOST_OF = 0.95  # of a budget; the last segment or step of the split may leave a little over


def action(share: Share) -> str:
    return "wait" if share.item.waiting else share.plan.recommendation.action


def _adapts_first(share: Share) -> bool:
    return share.plan.recommendation.reason == "untried" and not share.item.waiting


def sentences(share: Share) -> list[str]:
    """What to do for one domain and language, and why."""
    if share.item.waiting:
        return ["Wait: too little of its last order is delivered."]
    return list(filter(None, [answer.headline(share.plan), answer.reason(share.plan)]))


def _now(split: Split, currency: str, spent: float) -> str:
    jobs = [action(share) for share in split.shares if share.plan.now.sentences]
    if jobs:
        kinds = {"pilot": counted(jobs.count("pilot"), "pilot"), "buy": counted(jobs.count("buy"), "batch", "batches")}
        bought = " and ".join(said for kind, said in kinds.items() if kind in jobs)
        return f"Spend {money(split.cost_now, currency)} now, on {bought}{answer.condition(split.payback)}."
    if any(map(_adapts_first, split.shares)):
        return answer.ADAPT_FIRST
    if waiting := sum(share.item.waiting for share in split.shares):
        return f"Buy nothing now: wait for {counted(waiting, 'order')} to come back."
    if spent and split.budget < spent / 100:
        return "Buy nothing more: the budget is spent."
    refusals = {answer.headline(share.plan) for share in split.shares}
    return refusals.pop() if len(refusals) == 1 else "Don't buy: no batch within this budget is expected to pay."


def _outlay(split: Split, currency: str, spent: float) -> Iterator[str]:
    total, later = split.total_cost, split.total_cost - split.cost_now
    rest = "; no more is expected to pay" if total < _MOST_OF * split.budget else ""
    yield (
        f"{'In all' if split.cost_now else 'Later on'} the plan takes {money(total, currency)} of the "
        f"{money(split.budget, currency)} {'left' if spent else 'budget'}, test sets included, for "
        f"{CHRF.gain(split.gain)} {CHRF} on average{rest}."
    )
    if later and split.cost_now:
        yield f"Plan again before you order the other {money(later, currency)}."
    if fixed := round(split.payback.cost - total, 2):
        yield f"Adapting and hosting add {money(fixed, currency)}, outside the budget but within the payback."


def _in_money(split: Split, currency: str) -> Iterator[str]:
    stakes = [share.item.stakes for share in split.shares]
    yield answer.payback(split.payback, replace(stakes[0], years=max(each.years for each in stakes)), currency)
    if (yearly := split.payback.words_per_year) and len(stakes) > 1:
        yield f"That is at {yearly:,.0f} post-edited words a year in all."
    elif not stakes[0].is_stated:
        yield "Give the words that you post-edit a year, and the sizes follow from those."
    yield from dict.fromkeys(map(answer.borrowed, stakes))


def headline(split: Split, currency: str = "", spent: float = 0) -> list[str]:
    """The first says what to do now."""
    planned = [*_outlay(split, currency, spent), *_in_money(split, currency)] if split.total_cost else []
    return [_now(split, currency, spent), *([f"{money(spent, currency)} is spent already."] if spent else []), *planned]


def rows(split: Split) -> list[list[str]]:
    """A header, and a row for each share."""
    found = [["domain", "pair", "action", "now", "cost", "later", "cost", "gain", "80% range", "breaks even after"]]
    for share in split.shares:
        plan, whole = share.plan, share.whole
        doing = "adapt first" if _adapts_first(share) else action(share)
        row = [share.item.name, str(plan.forecast.baseline.pair), doing.replace("dont_buy", "don't buy")]
        for size, cost in ((plan.now.sentences, plan.total.cost), (plan.later.sentences, plan.later.cost)):
            row += [f"{size:,}", money(cost or 0)] if size else ["-", "-"]
        gain = plan.metric.gain(whole.gain.value) + ("*" if whole.extrapolated else "")
        found.append(
            row
            + (
                [gain, plan.metric.gain_range(whole.gain), break_even(plan.payback)[0]]
                if whole.sentences
                else ["-"] * 3
            )
        )
    return found


def legend(split: Split) -> str:
    metric = split.shares[0].plan.metric
    key = f"now, later: segments to translate, at a cost with any test set; gain: of both, in {metric}"
    return f"{key}; * extrapolated" if any(share.whole.extrapolated for share in split.shares) else key


def _checks(share: Share) -> Iterator[str]:
    """What the source text alone forecast, beside what the buyer's own runs measured."""
    plan = share.plan
    for kind, scores in plan.own_scores.items():
        start = scores.get(0, plan.own_scores.get("pilot", {}).get(0))
        if (size := max(scores)) and start is not None and plan.metric == CHRF:
            gain = plan.forecast.prior.after(0).gain(size)
            yield (
                f"The gain from {size:,} segments was forecast at {CHRF.gain(gain.value)} ({CHRF.gain_range(gain)}), "
                f"and your {kind} measured {CHRF.gain(scores[size] - start)}."
            )


def own_notes(share: Share) -> list[str]:
    """What the buyer's own translations and scores say."""
    saving = list(basis.saving(share.plan, share.plan.weighed))
    return [*(note for note in basis.notes(share.plan) if note not in saving), *_checks(share)]


def _refusal(share: Share) -> Iterator[str]:
    plan = share.plan
    if share.item.waiting or share.whole.sentences or _adapts_first(share):
        return
    yield answer.headline(plan)
    if plan.weighed.sentences and plan.payback.words:
        batch = f"{counted(plan.weighed.sentences, 'segment')} for {money(plan.payback.cost)}"
        yield f"At best, {batch} would break even after {break_even(plan.payback)[0]}."


def saving(split: Split) -> list[str]:
    """What choosing the segments saves in all. One measured lead stands behind every share, so their ranges add up."""
    chosen = [share for share in split.shares if share.plan.forecast.chosen(share.whole.sentences)]
    saved = [astuple(share.whole.saving) for share in chosen if share.whole.saving]
    if not any(map(any, saved)):
        return []
    value, low, high = (roughly(sum(each)) for each in zip(*saved, strict=True))
    [measured] = {worth.lead.measured_on for share in chosen if (worth := share.plan.forecast.worth)}
    return [f"Choosing the segments should save {value} (80% range {low} to {high}), judging by runs of {measured}."]


def notes(split: Split, said: Sequence[str] = ()) -> list[str]:
    """What neither the table nor those sentences say. Shares with the same note have it once."""
    labels = defaultdict(list)
    mixed = len({share.plan.forecast.baseline.way for share in split.shares}) > 1
    for share in split.shares:
        way = [f"Adapt by {answer.way(share.plan)}."] if mixed else []
        if own := [note for note in (*_refusal(share), *way, *own_notes(share)) if note not in said]:
            labels[" ".join(own)].append(split.label(share))
    return [*(f"{', '.join(names)}: {note}" for note, names in labels.items()), *saving(split)]


def _for_pairs(split: Split, say: Callable[[CurveForecast], str]) -> list[str]:
    """Sentences that differ in their language pair alone are one."""
    pairs: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for forecast in (share.plan.forecast for share in split.shares):
        before, pair, after = say(forecast).partition(f" {forecast.baseline.pair},")
        pairs[before, after] |= {pair.strip(" ,"): None} if pair else {}
    return [f"{before} {listed(list(own))},{after}" if own else before for (before, after), own in pairs.items()]


def systems(split: Split) -> list[str]:
    """In words that suit both a flag and a plan's key."""
    return [
        said.replace("yours with --model or --engine", "your model or engine")
        for said in _for_pairs(split, basis.calibration)
    ]


def scopes(split: Split) -> list[str]:
    return ["Each domain gets its own adapted system for each language.", *_for_pairs(split, basis.scope)]


def written_files(paths: Sequence[Path]) -> Iterator[str]:
    for folder in dict.fromkeys(path.parent for path in paths):
        yield f"Wrote {counted(sum(path.parent == folder for path in paths), 'file')} to {folder}."


def _plan_command(purchase: PurchasePlan, flags: str) -> str:
    return f"dap plan {shlex.quote(str(purchase.settings.path))} {flags}"


def _still_out(purchase: PurchasePlan) -> Iterator[str]:
    for out in purchase.books.outstanding:
        said = f"Still out: {out.order.name}, {len(out.batch):,} of {counted(len(out.order.batch), 'segment')}"
        yield f"{said} and {len(out.test):,} of its test set." if out.test else f"{said}."
    if folders := dict.fromkeys(str(out.order.file.parent) for out in purchase.books.outstanding):
        yield f"Write those again, at no new cost, with: {_plan_command(purchase, '--reissue FOLDER')}"
        yield f"To cancel an order, delete its file in {' or '.join(folders)}."


def _adapt_command(purchase: PurchasePlan, line: Line) -> str:
    """It reads the domain's own deliveries alone, as the others hold other test sets."""
    settings, domain, pair = purchase.settings, line.account.domain, line.account.pair
    [system] = (language.system for language in settings.languages if language.pair == pair)
    named = {"engine": system.engine} if system.engine else {"model": system.model, "predictor": system.predictor}
    flags: dict[str, object] = {"pair": pair, **(named if any(named.values()) else {"model": "YOUR_MODEL"})}
    flags |= {"prompt": system.prompt, **domain.reading, "encoding": settings.encoding, "seed": settings.seed}
    flags["out"] = settings.path.parent / "adapted" / f"{domain.name}.{pair}.{line.item.forecast.have}"
    words = [*domain.files, *line.account.inputs]
    words += [word for flag, value in flags.items() if value for word in (f"--{flag.replace('_', '-')}", value)]
    return f"dap adapt {shlex.join(map(str, words))}"


def _trials(purchase: PurchasePlan, written: bool) -> Iterator[str]:
    """How to measure what the translations on hand gain."""
    lines = [line for line, share in zip(purchase.lines, purchase.split.shares, strict=True) if _adapts_first(share)]
    if any(line.lacks_engine_output for line in lines):
        if not written:
            yield f"Write your memory's pilot and test set with: {_plan_command(purchase, '--out FOLDER')}"
        yield "Have your engine translate the owned-pilot and owned-test files, and list its files as engine_output."
    tuned = [line for line in lines if line.item.forecast.baseline.way == FINETUNE]
    yield from (f"Adapt with: {_adapt_command(purchase, line)}" for line in tuned)
    if tuned:
        yield "That leads to a result.json: name it as the domain's observed, and run dap plan again."
    if any(line.item.forecast.baseline.can_rehearse for line in lines):
        yield f"{'Or measure' if tuned else 'Measure'} the gain here with: {_plan_command(purchase, '--rehearse')}"
    elif len(tuned) < len(lines):
        yield "Give your scores without and with matches as the domain's observed, and run dap plan again."


def next_steps(purchase: PurchasePlan, written: bool) -> Iterator[str]:
    settings = purchase.settings
    if purchase.jobs and written:
        yield f"The batches are written, and now count as spent: {settings.orders} records them."
    elif purchase.jobs:
        rehearsed = "--rehearse " if any(line.item.forecast.rehearsal for line in purchase.lines) else ""
        command = _plan_command(purchase, f"{rehearsed}--out FOLDER")
        yield f"These are not ordered yet. Write the batches with: {command}"
    yield from _still_out(purchase)
    if purchase.jobs or purchase.books.outstanding:
        yield f"Put the translated files in {settings.returned}, and run dap plan again."
    yield from _trials(purchase, written)
