"""The Python interface, which the commands call too. `dap` exports all of it, and every other module is internal.

The arguments are the commands' flags. Modules are imported where they are used, so that `dap --help` is instant.
"""

from dap.api.adapting import Adaptation, adapt
from dap.api.forecasting import Comparison, Forecast, compare, forecast
from dap.api.purchasing import Purchase, plan, sample
from dap.api.scoring import Evaluation, score
from dap.api.translating import Translation, translate
from dap.estimates import Estimate, Target

__all__ = [
    "Adaptation",
    "Comparison",
    "Estimate",
    "Evaluation",
    "Forecast",
    "Purchase",
    "Target",
    "Translation",
    "adapt",
    "compare",
    "forecast",
    "plan",
    "sample",
    "score",
    "translate",
]
