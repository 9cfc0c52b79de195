"""Argument types and output that several commands share."""

import argparse
import math
import re
import sys
from collections.abc import Iterable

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


def amount(text: str) -> float:
    """A sum of money, or a weight. `5.000` and `1.250` are thousands in much of the world, so they are refused."""
    if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]00|[1-9]\.[0-9]{3}", text.strip()):
        raise argparse.ArgumentTypeError(
            f"{text!r} is ambiguous; write it without a thousands mark, or with two or four decimals"
        )
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 1e-9 <= number <= 1e15:
        raise argparse.ArgumentTypeError(f"{text!r} is not a sensible number above 0; write it like 0.12 or 5000")
    return number


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        print(f"dap: warning: {message}", file=sys.stderr)
