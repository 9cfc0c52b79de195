"""Results that are kept in memory for as long as what they follow from."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def kept_with_first(function: Function) -> Function:
    """Like a cached property of the first argument, for each set of the others.

    Keyword arguments must be the same for every call with that first one.
    """

    @wraps(function)
    def remembering(first: object, *arguments: Hashable, **fixed: object) -> Any:
        kept = vars(first).setdefault(function.__qualname__, {})
        if arguments not in kept:
            kept[arguments] = function(first, *arguments, **fixed)
        return kept[arguments]

    return cast(Function, remembering)
