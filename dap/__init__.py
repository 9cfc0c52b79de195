"""Know what translated data will buy before paying for it."""

from dap.errors import DapError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dap.api import (
        Adaptation,
        Comparison,
        Estimate,
        Evaluation,
        Forecast,
        Purchase,
        Target,
        Translation,
        adapt,
        compare,
        forecast,
        plan,
        sample,
        score,
        translate,
    )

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
    """The interface is imported when it is first used, so that the command starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'dap' has no attribute {name!r}")
    import dap.api

    return getattr(dap.api, name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
