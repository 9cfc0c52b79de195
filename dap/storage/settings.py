"""Checking settings, whether they come from a TOML file, a flag or a Python argument."""

import math
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from dap.errors import DapError

_KINDS = {str: "text", dict: "a table", list: "a list", bool: "true or false", int: "a whole number", float: "a number"}
_THOUSANDS = re.compile(r"\s*\+?[1-9][0-9]{0,2}\.[0-9]{3}\s*")


def ambiguity(amount: str) -> str | None:
    """Why an amount as it was typed cannot be taken: `12.750` is thousands in much of the world, but `0.125` is not."""
    if not _THOUSANDS.fullmatch(amount):
        return None
    amount = amount.strip()
    return f"{amount} is ambiguous; write {amount.replace('.', '')} for thousands, or {amount}0 for decimals"


class _Typed(float):
    """A decimal from a TOML file, which remembers how it was written."""

    text: str

    @classmethod
    def of(cls, text: str) -> float:
        if not ambiguity(text):
            return float(text)
        number = cls(text)
        number.text = text
        return number


@dataclass(frozen=True)
class Rule:
    """What one setting may be."""

    kind: type
    low: float = -math.inf
    high: float = math.inf
    choices: Collection[str] = ()
    item: "Rule | None" = None  # of a list, which must not be empty
    amount: bool = False  # money or a volume, which people write with thousands marks

    def allows(self, value: Any) -> bool:
        if self.kind in (int, float):
            number = isinstance(value, Integral if self.kind is int else Real) and not isinstance(value, bool)
            return number and self.low <= value <= self.high
        if not isinstance(value, self.kind):
            return False
        items: Any = value
        if self.item:
            return bool(items) and all(map(self.item.allows, items))
        return not self.choices or value in self.choices

    def check(self, value: Any, name: str) -> Any:
        """Returns the value."""
        if self.amount and isinstance(value, _Typed):
            raise DapError(f"{name}: {ambiguity(value.text)}")
        if not self.allows(value):
            raise DapError(f"{name} is {value!r}; give {self}")
        return value

    def __str__(self) -> str:
        if self.choices:
            return f"one of {', '.join(self.choices)}"
        if self.item:
            return f"a list with each item {self.item}"
        bounds = (f" {word} {at:,}" for word, at in (("from", self.low), ("to", self.high)) if math.isfinite(at))
        return _KINDS[self.kind] + "".join(bounds)


def checked(table: Any, rules: Mapping[str, Rule], where: str, needed: Collection[str] = ()) -> dict[str, Any]:
    """The table, if it has the needed keys, no unknown one, and a value that each key's rule allows."""
    for key, value in Rule(dict).check(table, where).items():
        if key not in rules:
            raise DapError(f"{where} has the unknown key {key!r}; choose from {', '.join(rules)}")
        rules[key].check(value, f"{key} in {where}")
    if missing := [key for key in needed if key not in table]:
        raise DapError(f"{where} needs the key {missing[0]!r}")
    return table


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"), parse_float=_Typed.of)
    except OSError as error:
        raise DapError(f"cannot read {path}: {error.strerror}; check the name") from error
    except ValueError as error:
        raise DapError(f"{path} is not TOML saved as UTF-8 ({error}); correct it") from error
