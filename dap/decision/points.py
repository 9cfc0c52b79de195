"""Places on a forecast's curve, as plain numbers."""

from dataclasses import astuple, replace

import numpy as np

from dap.answer import Band, Point, Scores
from dap.books.rates import money
from dap.decision.prices import Quote
from dap.decision.question import Goal
from dap.estimates import Estimate
from dap.forecasting.pipeline import CurveForecast
from dap.forecasting.predictor import task_of
from dap.model.curve import RANGE, Curve
from dap.observations.rows import UNKNOWN
from dap.storage.keeping import kept_with_first

_LEAST_GAIN = 0.05  # points; less is printed as 0
_LINEAR_BELOW = 50  # segments; above it, a picture's sizes are spaced by their logarithm


def scores_of(curve: Curve, sentences: int) -> Scores:
    return Scores(curve.score(sentences) if curve.has_level else None, curve.gain(sentences))


def spaced(largest: int, *marked: int) -> np.ndarray:
    """Sizes to draw a curve through."""
    sizes = _LINEAR_BELOW * np.expm1(np.linspace(0, np.log1p(largest / _LINEAR_BELOW), 40))
    return np.unique(np.r_[sizes.round(), marked].clip(0, largest).astype(int))


def band_of(sizes: np.ndarray, draws: np.ndarray) -> Band:
    """From [1 + draws, sizes]."""
    lows, highs = np.quantile(draws[1:], RANGE, 0)
    estimates = map(
        Estimate, draws[0].tolist(), np.minimum(lows, draws[0]).tolist(), np.maximum(highs, draws[0]).tolist()
    )
    return tuple(zip(sizes.tolist(), estimates, strict=True))


@kept_with_first
def measured_sizes(forecast: CurveForecast) -> list[tuple[str, bool, list[int]]]:
    """For each curve that vouches for the forecast: its domain, whether it is of this pair, and its sizes."""
    baseline = forecast.baseline
    model = baseline.predictor.model
    task = task_of(baseline.setup)
    if not baseline.is_named:
        task = replace(task, system=UNKNOWN)
    return [(each.domain, each.pair == task.pair, sorted(model.curves[each])) for each in model.measured(task)]


def smallest_measured(forecast: CurveForecast) -> int:
    return min((size for _, _, sizes in measured_sizes(forecast) for size in sizes if size), default=0)


@kept_with_first
def _scores(forecast: CurveForecast, sentences: int) -> tuple[Scores, Scores]:
    """In the project's metric, and in chrF."""
    chrf = scores_of(forecast.chrf, sentences)
    return (chrf if forecast.curve is forecast.chrf else scores_of(forecast.curve, sentences)), chrf


def _last_point_cost(curve: Curve, quote: Quote, sentences: int) -> float | None:
    """What the last point of a batch's gain costs, pro rata if it gains less."""
    if not quote.is_priced:
        return None
    sizes = np.linspace(0, sentences, min(sentences, 20_000) + 1).round().astype(int)
    gains = curve.central_gains(sizes)
    price = quote.pool.prices.at(sentences)
    if gains[-1] < _LEAST_GAIN:
        return None
    if gains[-1] < 1:
        return money(round(price / gains[-1]))
    return money(int(price - quote.pool.prices.at(sizes[gains <= gains[-1] - 1][-1])))


def point_of(forecast: CurveForecast, quote: Quote, goal: Goal | None, sentences: int) -> Point:
    curve = forecast.curve
    total = curve.have + sentences
    price = quote.batch(sentences)
    scores, chrf = _scores(forecast, sentences)
    reaching = [(domain, is_own) for domain, is_own, sizes in measured_sizes(forecast) if sizes[-1] >= total]
    random_words = None
    saving = None
    if forecast.worth:
        ratio = forecast.worth.price_ratio(curve.have, sentences)
        random_words = round(ratio.value * (price.words or 0))
        spent = (price.units or 0) if price.cost is None else price.cost
        saving = Estimate(*((each - 1) * spent for each in astuple(ratio)))
    return Point(
        sentences=sentences,
        scores=scores,
        chrf=chrf,
        price=price,
        extrapolated=curve.extrapolated(sentences),
        too_small=bool(sentences) and total < smallest_measured(forecast),
        on_hand=not quote.has_text or sentences <= quote.segments,
        domains=len({domain for domain, _ in reaching}),
        pair_domains=len({domain for domain, is_own in reaching if is_own}),
        last_point_cost=_last_point_cost(curve, quote, sentences),
        chance=goal.chance(curve, sentences) if goal else None,
        random_words=random_words,
        saving=saving,
        default_gain=forecast.beside.curve.gain(sentences) if forecast.beside else None,
    )
