"""Curves and prices in, one `Answer` out. `deciding.decide` is the way in."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from dap.books.standing import Standing
    from dap.forecasting.pipeline import CurveForecast
    from dap.project import Line

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Case:
    """A line, with a forecast for each of its systems and ways of adapting. The system in use comes first."""

    line: "Line"
    forecasts: Sequence["CurveForecast"]
    standing: "Standing"


def kept_with_forecast(function: Function) -> Function:
    """Like a cached property of the first argument, so that another price or budget is answered at once.

    Keyword arguments must be the same for every call with that forecast.
    """

    @wraps(function)
    def remembering(forecast: "CurveForecast", *arguments: Hashable, **fixed: object) -> Any:
        kept = vars(forecast).setdefault(function.__qualname__, {})
        if arguments not in kept:
            kept[arguments] = function(forecast, *arguments, **fixed)
        return kept[arguments]

    return cast(Function, remembering)
