"""A budget's split in sentences and table cells, which the terminal and the page share."""

import shlex
from collections.abc import Iterator

from dap.decision.split import Share, Split
from dap.metrics.scale import CHRF
from dap.observations.rows import FINETUNE
from dap.purchase.pipeline import Line, PurchasePlan
from dap.report import answer, basis
from dap.report.wording import break_even, money
from dap.text.readers.document import counted


def action(share: Share) -> str:
    return "wait" if share.item.waiting else share.plan.recommendation.action


def sentences(share: Share) -> list[str]:
    """What to do for one domain and language, and why."""
    if share.item.waiting:
        return ["Wait: nothing of its last order is delivered."]
    return list(filter(None, [answer.headline(share.plan), answer.reason(share.plan)]))


def _now(split: Split, currency: str, spent: float) -> str:
    jobs = [action(share) for share in split.shares if share.plan.now.sentences]
    if jobs:
        kinds = {"pilot": counted(jobs.count("pilot"), "pilot"), "buy": counted(jobs.count("buy"), "batch", "batches")}
        bought = " and ".join(said for kind, said in kinds.items() if kind in jobs)
        return f"Spend {money(split.cost_now, currency)} now, on {bought}{answer.condition(split.payback)}."
    if waiting := sum(share.item.waiting for share in split.shares):
        return f"Buy nothing now: wait for {counted(waiting, 'order')} to come back."
    if any(share.plan.recommendation.reason == "untried" for share in split.shares):
        return answer.ADAPT_FIRST
    if spent and split.budget < spent / 100:
        return "Buy nothing more: the budget is spent."
    return "Don't buy: no batch within this budget is expected to pay."


def headline(split: Split, currency: str = "", spent: float = 0) -> list[str]:
    said, stakes = [_now(split, currency, spent)], split.shares[0].item.stakes
    if later := split.total_cost - split.cost_now:
        said.append(f"Keep {money(later, currency)} for what follows, and plan again before you order that.")
    if split.total_cost:
        said.append(
            f"That is {money(split.total_cost, currency)} of the {money(split.budget, currency)} "
            f"{'left' if spent else 'budget'}, test sets included, for {CHRF.gain(split.gain)} {CHRF} on average."
        )
        said += [answer.payback(split.payback, stakes, currency), answer.borrowed(stakes)]
        said += (
            [] if stakes.is_stated else ["Give the words that you post-edit a year, and the sizes follow from those."]
        )
    return [*said, f"{money(spent, currency)} is spent already."] if spent else said


def rows(split: Split) -> list[list[str]]:
    """A header, and a row for each share."""
    found = [["domain", "pair", "action", "now", "cost", "later", "cost", "gain", "80% range", "breaks even after"]]
    for share in split.shares:
        plan, whole = share.plan, share.whole
        doing = "adapt first" if plan.recommendation.reason == "untried" and not share.item.waiting else action(share)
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


def notes(share: Share) -> list[str]:
    """What the table does not say."""
    refused = not (share.item.waiting or share.whole.sentences or share.plan.recommendation.reason == "untried")
    return [*([answer.headline(share.plan)] if refused else []), *basis.notes(share.plan), *_checks(share)]


def systems(split: Split) -> list[str]:
    return list(dict.fromkeys(basis.calibration(share.plan.forecast) for share in split.shares))


def scopes(split: Split) -> list[str]:
    said = dict.fromkeys(basis.scope(share.plan.forecast) for share in split.shares)
    return ["Each domain gets its own adapted system for each language.", *said]


def _still_out(purchase: PurchasePlan) -> Iterator[str]:
    for out in purchase.books.outstanding:
        said = f"Still out: {out.order.name}, {len(out.batch):,} of {counted(len(out.order.batch), 'segment')}"
        yield f"{said} and {len(out.test):,} of its test set." if out.test else f"{said}."
    if folders := dict.fromkeys(str(out.order.file.parent) for out in purchase.books.outstanding):
        yield f"Write those again, at no new cost, with: dap plan {purchase.settings.path} --reissue FOLDER"
        yield f"To cancel an order, delete its file in {' or '.join(folders)}."


def _adapt_command(purchase: PurchasePlan, line: Line) -> str:
    settings, baseline, domain = purchase.settings, line.item.forecast.baseline, line.account.domain
    back = [settings.returned] if line.account.returned else []
    system = "--engine" if baseline.is_engine else "--model", baseline.name if baseline.is_named else "YOUR_MODEL"
    words = [*domain.files, *settings.memory, *back, "--pair", baseline.pair, *system, "--seed", settings.seed]
    return f"Adapt with: dap adapt {shlex.join(map(str, words))} --out adapted/{domain.name}.{baseline.pair}"


def next_steps(purchase: PurchasePlan, written: bool) -> Iterator[str]:
    settings, shares = purchase.settings, purchase.split.shares
    if purchase.jobs:
        if written:
            yield f"The batches are written, and now count as spent: {settings.orders} records them."
        else:
            yield f"These are not ordered yet. Write the batches with: dap plan {settings.path} --out FOLDER"
    yield from _still_out(purchase)
    if purchase.jobs or purchase.books.outstanding:
        yield f"Put the translated files in {settings.returned}, and run dap plan again."
    untried = [
        line
        for line, share in zip(purchase.lines, shares, strict=True)
        if share.plan.recommendation.reason == "untried"
    ]
    baselines = [line.item.forecast.baseline for line in untried]
    if any(each.can_rehearse for each in baselines):
        yield f"Measure what your translations gain with: dap plan {settings.path} --rehearse"
    if own := [line for line in untried if line.item.forecast.baseline.way == FINETUNE]:
        yield from (_adapt_command(purchase, line) for line in own)
        yield "Then give the result's file as that domain's observed; for an engine, 'dap score --json' prints it."
