"""The kinds of value that settings take. Each is read alike from a flag's text, from TOML and from Python."""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PlainValidator

from dap.errors import DapError
from dap.storage.settings import ambiguity
from dap.text.languages import Pair
from dap.text.segments import MAX_SENTENCES


def _figure(number: float) -> str:
    return f"{number:,.9f}".rstrip("0").rstrip(".")


def number(low: float, high: float, example: str) -> PlainValidator:
    def read(given: Any) -> float:
        typed = given if isinstance(given, str) else getattr(given, "text", "")  # TOML's floats keep their text
        if doubt := ambiguity(typed):
            raise ValueError(doubt)
        try:
            value = float(given) if isinstance(given, str | Real) and not isinstance(given, bool) else math.nan
        except (ValueError, OverflowError):
            value = math.nan
        if math.isnan(value) and re.fullmatch(r"[0-9]+([.,'\s][0-9]+)+", typed):
            raise ValueError(f"{given!r} is not a number without commas or other separators; write it like {example}")
        if not low <= value <= high:
            bounds = f"from {_figure(low)} to {_figure(high)}"
            raise ValueError(f"{given!r} is not a number {bounds}; write it like {example}")
        return value

    return PlainValidator(read)


def whole(given: Any, low: int = 0, high: int = MAX_SENTENCES) -> int:
    if isinstance(given, str) and re.fullmatch("[0-9]{1,18}", given.strip()):
        given = int(given)
    if isinstance(given, bool) or not isinstance(given, Integral) or not low <= int(given) <= high:
        raise ValueError(f"{given!r} is not a whole number from {low} to {high}, in digits only")
    return int(given)


def sizes(given: Any) -> tuple[int, ...]:
    """Ascending. `1,000` and `2,500` could be one size or two, so they are refused."""
    if isinstance(given, str):
        if re.search(r"(^|,)\s*(0[0-9]|[1-9],[0-9]{3}\s*(,|$))", given):
            raise ValueError(f"commas separate sizes, so {given!r} is ambiguous; write 1000, not 1,000")
        given = given.split(",")
    return tuple(sorted(set(map(whole, given if isinstance(given, Iterable) else [given]))))


def by_number(given: str | Mapping[Any, Any], example: str) -> dict[int, float]:
    """From a table, or from text such as `0=48.1,500=53.0`."""
    try:
        items = [part.split("=") for part in given.split(",")] if isinstance(given, str) else list(given.items())
        found = {whole(key): float(value) for key, value in items}
    except (ValueError, TypeError, AttributeError) as error:
        raise ValueError(f"{given!r} does not give a number for each whole number; write it like {example}") from error
    if len(found) < len(items):
        raise ValueError(f"{given!r} names a size twice; give the mean of its runs")
    return found


def is_path(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def file_or_values(given: Any) -> Any:
    """A program may give the contents in place of a file."""
    if is_path(given):
        return Path(given)
    if not isinstance(given, Iterable):
        raise ValueError(f"a {type(given).__name__} is neither a file's name nor a list")
    return list(given) if isinstance(given, Iterator) else given


def several(given: Any) -> Any:
    """One value stands for a list of one."""
    return tuple(given) if isinstance(given, list | tuple | Iterator) else (given,)


def checked_by(check: Callable[[Any], Any]) -> AfterValidator:
    """For a check that does not know which setting it serves."""

    def read(given: Any) -> Any:
        try:
            return check(given)
        except DapError as error:
            if error.settings:
                raise
            raise ValueError(error.marked) from error

    return AfterValidator(read)


def _pair(given: Any) -> Pair:
    return given if isinstance(given, Pair) else Pair.parse(str(given))


Amount = Annotated[float, number(1e-9, 1e15, "0.12 or 5000")]  # of money, words or traffic
Fee = Annotated[float, number(0, 1e12, "0.12 or 5000")]
Rate = Annotated[float, number(1e-6, 1e5, "0.12")]  # prices are counted in millionths
Size = Annotated[int, PlainValidator(whole)]
Count = Annotated[int, PlainValidator(lambda given: whole(given, 1))]
Sizes = Annotated[tuple[int, ...], PlainValidator(sizes)]
Files = Annotated[tuple[Path, ...], BeforeValidator(several)]
FileOrValues = Annotated[Any, PlainValidator(file_or_values)]
Languages = Annotated[Any, checked_by(_pair)]
