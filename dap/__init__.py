"""Know what translated data will buy before paying for it."""

from dap.errors import DapError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dap.api.adapting import Adaptation, adapt
    from dap.api.forecasting import Comparison, Forecast, compare, forecast
    from dap.api.purchasing import Purchase, plan, sample
    from dap.api.scoring import Evaluation, score
    from dap.api.translating import Translation, translate
    from dap.estimates import Estimate, Target

_MODULES = {
    "api.adapting": ("Adaptation", "adapt"),
    "api.forecasting": ("Comparison", "Forecast", "compare", "forecast"),
    "api.purchasing": ("Purchase", "plan", "sample"),
    "api.scoring": ("Evaluation", "score"),
    "api.translating": ("Translation", "translate"),
    "estimates": ("Estimate", "Target"),
}
__all__ = [
    "Adaptation",
    "Comparison",
    "DapError",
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


def __getattr__(name: str) -> object:
    """Each part of the interface is imported when it is first used, so that a command starts at once."""
    from importlib import import_module

    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"dap.{module}"), name)
    raise AttributeError(f"module 'dap' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
