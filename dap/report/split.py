"""A budget's split in sentences and table cells, which the terminal and the page share."""

from collections.abc import Iterator
from typing import Any

from dap.curves.metric import CHRF
from dap.decision.split import Share, Split
from dap.purchase.pipeline import Purchase
from dap.report import basis, recommendation
from dap.report.wording import money
from dap.text.readers.document import counted


def action(share: Share) -> str:
    return "wait" if share.claim.waiting else share.plan.recommendation.action


def sentences(share: Share) -> list[str]:
    """What to do for one domain and language, and why."""
    if not share.claim.waiting:
        return recommendation.sentences(share.plan, alone=False)
    said = ["Wait: nothing of its last order is delivered."]
    if share.later.sentences:
        said.append(f"{money(share.later.cost or 0)} is kept for the batch after it.")
    return said


def headline(split: Split, currency: str = "", spent: float = 0) -> list[str]:
    def amount(value: float) -> str:
        return f"{money(value)} {currency}".strip()

    jobs = [share for share in split.shares if share.plan.recommended.sentences]
    pilots, later = sum(action(share) == "pilot" for share in jobs), split.total_cost - split.cost_now
    waiting = sum(share.claim.waiting for share in split.shares)
    if jobs:
        kinds = [counted(pilots, "pilot")] if pilots else []
        if pilots < len(jobs):
            kinds.append(counted(len(jobs) - pilots, "batch", "batches"))
        said = [f"Spend {amount(split.cost_now)} now, on {' and '.join(kinds)}."]
    elif waiting:
        said = [f"Buy nothing now: wait for {counted(waiting, 'order')} to come back."]
    elif spent and split.budget < spent / 100:
        said = ["Buy nothing more: the budget is spent."]
    else:
        said = ["This budget buys no batch that is worth its price; the reasons follow."]
    if any(share.later.sentences for share in split.shares):
        said.append(f"Keep {amount(later)} for the batches that follow, and plan again before you order those.")
    if split.total_cost:
        said.append(
            f"That is {amount(split.total_cost)} of the {amount(split.budget)} {'left' if spent else 'budget'}, "
            f"test sets included, and should gain {CHRF.gain(split.gain)} {CHRF} on average, weighted by volume."
        )
    if spent:
        said.append(f"{amount(spent)} is spent already.")
    return said


def rows(split: Split) -> list[list[str]]:
    """A header, and a row for each share. The gain is that of both stages."""
    found = [["domain", "pair", "action", "weight", "now", "cost", "later", "cost", "gain", "80% range"]]
    for share in split.shares:
        row = [share.claim.name, str(share.plan.forecast.predictor.setup.pair)]
        row += [action(share).replace("dont_buy", "don't buy"), f"{share.weight:.0%}"]
        for size, cost in (
            (share.plan.recommended.sentences, share.plan.total.cost),
            (share.later.sentences, share.later.cost),
        ):
            row += [f"{size:,}", money(cost or 0)] if size else ["-", "-"]
        gain = share.whole.gain
        gains = [CHRF.gain(gain.value) + ("*" if share.whole.extrapolated else ""), CHRF.gain_range(gain)]
        found.append(row + (gains if share.whole.sentences else ["-", "-"]))
    return found


def legend(split: Split) -> str:
    key = "now, later: segments to translate; the cost includes any test set; gain: of both, in chrF points"
    return f"{key}; * extrapolated" if any(share.whole.extrapolated for share in split.shares) else key


def checks(share: Share) -> Iterator[str]:
    """What the source text alone forecast, beside what the buyer's own pairs and runs measured."""
    forecast = share.plan.forecast
    prior = forecast.prior.after(0)
    for kind, scores in share.plan.own_scores.items():
        start = scores.get(0, share.plan.own_scores.get("pilot", {}).get(0))
        for size, score in scores.items():
            if size and start is not None:
                gain = prior.gain(size)
                yield (
                    f"Gain from {size:,} segments: forecast {CHRF.gain(gain.value)} "
                    f"(80% range {CHRF.gain_range(gain)}), measured {CHRF.gain(score - start)} by your {kind}."
                )
            else:
                expected = f"forecast {CHRF.estimate(prior.chrf(size))}" if prior.has_level else "not forecast"
                when = f"with {size:,} segments" if size else "before adapting"
                yield f"{CHRF} {when}: {expected}, measured {CHRF.level(score)} by your {kind}."
    if forecast.evidence and (size := share.whole.sentences):
        before, after = (CHRF.gain(curve.gain(size).value) for curve in (forecast.prior, forecast.curve))
        yield f"The forecast for {size:,} more segments was {before} from the source text alone, and is now {after}."


def notes(share: Share) -> list[str]:
    return [*filter(None, [basis.saving(share.plan, share.whole), basis.memory(share.plan.forecast)]), *checks(share)]


def scopes(split: Split) -> list[str]:
    said = dict.fromkeys(basis.scope(share.plan.forecast) for share in split.shares)
    return ["Each domain gets its own adapted model for each language.", *said]


def outstanding_fields(purchase: Purchase) -> list[dict[str, Any]]:
    return [
        {"order": out.order.name, "domain": out.order.domain, "pair": out.order.pair}
        | {"sentences": len(out.batch), "test_sentences": len(out.test)}
        for out in purchase.books.outstanding
    ]


def _still_out(purchase: Purchase) -> Iterator[str]:
    for out in purchase.books.outstanding:
        said = f"Still out: {out.order.name}, {len(out.batch):,} of {counted(len(out.order.batch), 'segment')}"
        yield f"{said} and {len(out.test):,} of its test set." if out.test else f"{said}."
    if folders := dict.fromkeys(str(out.order.file.parent) for out in purchase.books.outstanding):
        yield f"Write those again, at no new cost, with: dap plan {purchase.settings.path} --reissue FOLDER"
        yield f"To cancel an order, delete its file in {' or '.join(folders)}."


def next_steps(purchase: Purchase, written: bool) -> Iterator[str]:
    settings, shares = purchase.settings, purchase.split.shares
    if purchase.jobs:
        if written:
            yield f"The batches are written, and now count as spent: {settings.orders} records them."
        else:
            yield f"These are not ordered yet. Write the batches with: dap plan {settings.path} --out FOLDER"
    yield from _still_out(purchase)
    if purchase.jobs or purchase.books.outstanding:
        yield f"Put the translated files in {settings.returned}, and run dap plan again."
    pilots = [share.plan.forecast.request.subject for share in shares if action(share) == "pilot"]
    if any(subject.runs_here for subject in pilots):
        yield "Add --rehearse then, which fine-tunes on each pilot and measures what it gains."
    if not all(subject.runs_here for subject in pilots):
        yield "Adapt the engine on its pilot, score the test set with 'dap score', and give the scores as observed."
