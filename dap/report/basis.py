"""What a forecast rests on, and what it holds for, in sentences."""

from dap.curves.estimates import METRIC
from dap.forecasting.pipeline import CurveForecast


def sharpened(forecast: CurveForecast) -> str | None:
    if not (sources := [each.name for each in forecast.evidence]):
        return None
    size, curves = forecast.curve.measured, (forecast.prior, forecast.curve.after(0))
    level, gain = (
        ("from " if len(estimates) > 1 else "to ") + " to ".join(f"{each.high - each.low:.1f}" for each in estimates)
        for estimates in ([c.chrf(size) for c in curves if c.has_level], [c.gain(size) for c in curves])
    )
    return (
        f"Your {' and '.join(sources)} changed the width of the 80% range at {size:,} sentences in all: "
        f"{level} points for {METRIC}, and {gain} for the gain."
    )


def model(forecast: CurveForecast) -> str:
    """In a few words, for a heading."""
    setup = forecast.predictor.setup
    named = f"{setup.model}, {setup.pair}"
    return f"for {named} only" if forecast.predictor.calibrated else f"uncalibrated for {named}"


def scope(forecast: CurveForecast) -> str:
    predictor, setup = forecast.predictor, forecast.predictor.setup
    holds = f"This holds for {setup.model}, {setup.pair}, with {predictor.recipe}, and for no other engine or recipe."
    if not predictor.calibrated:
        holds = (
            f"This is uncalibrated for {setup.model}, {setup.pair}, which DaP has not measured. It assumes "
            f"{predictor.recipe}."
        )
    return f"{holds} {METRIC} is the mean of sentence-level {METRIC}, from 0 to 100."
