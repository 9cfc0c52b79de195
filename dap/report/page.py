"""A plan as one page that needs no other file, no script and no network."""

import base64

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from dap.curves.metric import CHRF, Metric
from dap.decision.plan import Plan
from dap.forecasting.pipeline import CurveForecast
from dap.observations.pilots.corrections import recurring_corrections
from dap.predictors.predictor import Predictor
from dap.purchase.pipeline import Purchase
from dap.report import basis, recommendation, wording
from dap.report import split as worded
from dap.report.advice import cautions
from dap.report.answers import answers
from dap.report.curve_table import curve_rows, legend
from dap.report.plot import SIMILAR, picture
from dap.text.languages import english_name

_HARDEST = 8


def embedded(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


def _similar(forecast: CurveForecast) -> list[list[str]]:
    if forecast.profile is None:
        return []
    nearest = forecast.predictor.nearest(forecast.profile)[:SIMILAR]
    sizes = sorted({int(size) for domain in nearest for size in domain.sizes[1:]})
    rows = [["domain", f"{CHRF} at 0", *(f"gain at {size:,}" for size in sizes)]]
    for domain in nearest:
        gains = dict(zip(domain.sizes, map(CHRF.gain, domain.gains), strict=True))
        rows.append([domain.name, f"{domain.measured[0]:.1f}", *(gains.get(size, "–") for size in sizes)])
    return rows


def _hardest(forecast: CurveForecast) -> list[tuple[str, float]]:
    """Segments with the baseline's mean confidence in its own translation, the lowest first."""
    if not (forecast.profile and forecast.scored):
        return []
    confidence = 1 - forecast.profile.segments.named["least_confidence"]
    return [(forecast.scored[i], float(confidence[i])) for i in np.argsort(confidence)[:_HARDEST]]


def _corrections(forecast: CurveForecast) -> list[list[str]]:
    pilot, piloted = forecast.request.pilot, forecast.piloted
    found = recurring_corrections([target for _, target in pilot.pairs], piloted.outputs()) if pilot and piloted else []
    rows = [[each.output, each.reference, str(each.segments)] for each in found]
    return [["the engine wrote", "your translators wrote", "segments"], *rows] if rows else []


def _error_row(label: str, errors: list[float]) -> list[str]:
    misses = np.abs(errors)
    return [label, str(len(misses)), *(f"{miss:.1f}" for miss in np.quantile(misses, [0.5, 0.8, 1]))]


def _errors(predictor: Predictor) -> list[list[str]]:
    known, rows = (
        predictor.out_of_fold,
        [["forecast of", "curves", "typical miss", "four in five within", "worst miss"]],
    )
    if predictor.method.gives_level:
        rows.append(_error_row(f"{CHRF} at 0", [domain.level_error for domain in known]))
    for size in sorted({int(size) for domain in known for size in domain.sizes[1:]}):
        errors = [error for each in known for error in each.gain_errors[each.sizes == size]]
        rows.append(_error_row(f"gain at {size:,}", errors))
    return rows


def rendered(template: str, metric: Metric, **values: object) -> bytes:
    environment = Environment(loader=PackageLoader("dap.report", ""), autoescape=True, undefined=StrictUndefined)
    environment.filters |= {"money": wording.money, "signed": metric.gain, "gain_range": metric.gain_range}
    environment.filters["count"] = "{:,}".format
    html = environment.get_template(template).render(metric=metric, **values)
    return html.encode(errors="replace")  # a file's name need not be valid Unicode


def page(plan: Plan) -> bytes:
    forecast = plan.forecast
    return rendered(
        "page.html",
        plan.metric,
        plan=plan,
        forecast=forecast,
        name=forecast.text.name if forecast.text else forecast.predictor.setup.model,
        model=basis.model(forecast),
        answers=answers(plan),
        cautions=cautions(plan),
        notes=basis.notes(plan),
        point=wording.a_point(plan.metric),
        steps=recommendation.next_steps(plan),
        wide=embedded(picture(plan, "svg")),
        narrow=embedded(picture(plan, "svg", stacked=True)),
        curve=curve_rows(plan),
        legend=legend(plan),
        corrections=_corrections(forecast),
        similar=_similar(forecast),
        hardest=_hardest(forecast),
        errors=_errors(forecast.predictor),
        scope=basis.scope(forecast),
    )


def purchase_page(purchase: Purchase, written: bool) -> bytes:
    split, settings = purchase.split, purchase.settings
    gains = [share.whole.gain for share in split.shares]
    low, high = min(0, *(gain.low for gain in gains)), max(1, *(gain.high for gain in gains))
    return rendered(
        "purchase.html",
        CHRF,
        name=", ".join(domain.name for domain in settings.domains),
        purchase=purchase,
        split=split,
        worded=worded,
        currency=settings.currency,
        headline=worded.headline(split, settings.currency, purchase.spent),
        steps=list(worded.next_steps(purchase, written)),
        place=lambda points: f"{100 * (points - low) / (high - low):.1f}%",
        language=lambda share: english_name(share.plan.forecast.predictor.setup.pair.target),
    )
