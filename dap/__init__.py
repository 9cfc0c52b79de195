"""Know what translated data will buy before paying for it."""

from dap.errors import DapError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dap.api import Comparison, Estimate, Forecast, Purchase, Target, compare, forecast, plan, sample

__all__ = [
    "Comparison",
    "DapError",
    "Estimate",
    "Forecast",
    "Purchase",
    "Target",
    "compare",
    "forecast",
    "plan",
    "sample",
]


def __getattr__(name: str) -> object:
    """The interface is imported when it is first used, so that the command starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'dap' has no attribute {name!r}")
    import dap.api

    return getattr(dap.api, name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
