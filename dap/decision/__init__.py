"""Curves and prices in, one `Answer` out. `deciding.decide` is the way in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dap.books.standing import Standing
    from dap.forecasting.pipeline import CurveForecast
    from dap.project import Line


@dataclass(frozen=True)
class Case:
    """A line, with a forecast for each of its systems and ways of adapting. The system in use comes first."""

    line: "Line"
    forecasts: Sequence["CurveForecast"]
    standing: "Standing"
