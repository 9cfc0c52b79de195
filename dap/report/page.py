"""A plan as one page for whoever signs. It needs no other file, no script and no network."""

import base64
from collections.abc import Callable
from functools import partial

import numpy as np

from dap.decision.payback import Payback
from dap.decision.plan import Plan
from dap.decision.split import Split
from dap.forecasting.pipeline import CurveForecast
from dap.metrics.scale import CHRF, Metric
from dap.observations.pilots.corrections import recurring_corrections
from dap.purchase.pipeline import PurchasePlan
from dap.report import answer, basis, tables
from dap.report import split as worded
from dap.report.plot import money_picture, picture
from dap.report.templates import filled
from dap.text.languages import english_name

_HARDEST, _SIMILAR = 8, 3


def embedded(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


def _wide_and_narrow(draw: Callable[[bool], bytes]) -> list[str]:
    return [embedded(draw(narrow)) for narrow in (False, True)]


def _money(payback: Payback, years: float) -> list[str] | None:
    return _wide_and_narrow(partial(money_picture, payback, years)) if payback.cost else None


def _similar(forecast: CurveForecast) -> list[list[str]]:
    nearest = dict(list(forecast.similar().items())[:_SIMILAR])
    sizes = sorted({size for scores in nearest.values() for size in scores if size})
    rows = [
        [name, f"{scores[0]:.1f}", *(CHRF.gain(scores[n] - scores[0]) if n in scores else "–" for n in sizes)]
        for name, scores in nearest.items()
    ]
    return [["domain", f"{CHRF} at 0", *(f"gain at {size:,}" for size in sizes)], *rows] if rows else []


def _hardest(forecast: CurveForecast) -> list[tuple[str, float]]:
    """Segments with the model's mean confidence in its own translation, the lowest first."""
    if not (forecast.profiled and forecast.profiled.scored):
        return []
    confidence = 1 - forecast.profiled.profile.segments.named["least_confidence"]
    return [(forecast.profiled.scored[i], float(confidence[i])) for i in np.argsort(confidence)[:_HARDEST]]


def _corrections(forecast: CurveForecast) -> list[list[str]]:
    if not (forecast.evidence.pilot and forecast.pilot and forecast.baseline.is_named):
        return []
    outputs = [each or "" for each in forecast.pilot.outputs()]
    found = recurring_corrections([target for _, target in forecast.evidence.pilot.pairs], outputs)
    rows = [[each.output, each.reference, str(each.segments)] for each in found]
    return [["the system wrote", "your translators wrote", "segments"], *rows] if rows else []


def rendered(template: str, metric: Metric, **values: object) -> bytes:
    html = filled(template, {"signed": metric.gain, "gain_range": metric.gain_range}, metric=metric, **values)
    return html.encode(errors="replace")  # a file's name need not be valid Unicode


def _curve(plan: Plan) -> dict[str, object]:
    pictures = _wide_and_narrow(partial(picture, plan, "svg"))
    ways = tables.way_rows(plan) if plan.others else None
    return {"pictures": pictures, "curve": tables.curve_rows(plan), "legend": tables.curve_legend(plan), "ways": ways}


def page(plan: Plan, inputs: str) -> bytes:
    forecast, priced = plan.forecast, plan.quote.terms.rate is not None
    return rendered(
        "page.html",
        plan.metric,
        plan=plan,
        forecast=forecast,
        name=forecast.text.name if forecast.text else forecast.baseline.name,
        basis=basis,
        answers=answer.sentences(plan),
        steps=list(answer.next_steps(plan, inputs)),
        money=_money(plan.payback, plan.question.stakes.years) if priced else None,
        corrections=_corrections(forecast),
        similar=_similar(forecast),
        hardest=_hardest(forecast),
        **_curve(plan),
    )


def notebook_view(plan: Plan) -> str:
    return rendered("notebook.html", plan.metric, answers=answer.sentences(plan), **_curve(plan)).decode()


def purchase_page(purchase: PurchasePlan, written: bool) -> bytes:
    split, settings = purchase.split, purchase.settings
    return rendered(
        "purchase.html",
        settings.metric,
        name=", ".join(domain.name for domain in settings.domains),
        purchase=purchase,
        split=split,
        worded=worded,
        currency=settings.currency,
        headline=worded.headline(split, settings.currency, purchase.spent),
        steps=list(worded.next_steps(purchase, written)),
        money=_money(split.payback, max(share.item.stakes.years for share in split.shares)),
        language=lambda share: english_name(share.plan.forecast.baseline.pair.target),
    )


def split_view(split: Split, currency: str = "", spent: float = 0) -> str:
    pictures = _money(split.payback, max(share.item.stakes.years for share in split.shares))
    shown = {"pictures": pictures, "curve": worded.rows(split), "legend": worded.legend(split), "ways": None}
    return rendered("notebook.html", CHRF, answers=worded.headline(split, currency, spent), **shown).decode()
