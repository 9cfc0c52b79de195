"""Argument types and output that several commands share."""

import argparse
import math
import re
import sys
from collections.abc import Iterable

from dap.errors import spelled
from dap.storage.settings import ambiguity
from dap.text.segments import MAX_SENTENCES


def whole_number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()) or int(text) > MAX_SENTENCES:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {MAX_SENTENCES}, in digits only")
    return int(text)


def positive_whole_number(text: str) -> int:
    if (number := whole_number(text)) == 0:
        raise argparse.ArgumentTypeError("give a number above 0")
    return number


def sizes(text: str) -> list[int]:
    """`300,1000` as an ascending list. `1,000` and `2,500` read as one number too, so they are refused."""
    parts = [part.strip() for part in text.split(",")]
    if re.search(r"(^|,)\s*(0[0-9]|[1-9],[0-9]{3}\s*(,|$))", text):
        raise argparse.ArgumentTypeError(f"commas separate sizes, so {text!r} is ambiguous; write 1000, not 1,000")
    return sorted({whole_number(part) for part in parts})


def amount(text: str, zero: bool = False) -> float:
    """The type of every flag for money or a volume. With `zero`, as for a fee, it may be 0."""
    if doubt := ambiguity(text):
        raise argparse.ArgumentTypeError(doubt)
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if zero and number == 0:
        return 0.0
    if not 1e-9 <= number <= 1e15:
        least = "from 0" if zero else "above 0"
        raise argparse.ArgumentTypeError(f"{text!r} is not a sensible number {least}; write it like 0.12 or 5000")
    return number


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        print(f"dap: warning: {spelled(message)}", file=sys.stderr)
