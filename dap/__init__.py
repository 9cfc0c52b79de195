"""Know what translated data will buy before paying for it."""

from dap.api import Forecast, forecast
from dap.curves.estimates import Estimate, Target
from dap.errors import DapError

__all__ = ["DapError", "Estimate", "Forecast", "Target", "forecast"]
