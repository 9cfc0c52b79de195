"""Argument types and output that several commands share."""

import argparse
import re
import sys
from collections.abc import Iterable

from dap.errors import spelled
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
    """As the settings read them."""
    from dap.project import values

    try:
        return list(values.sizes(text))
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        print(f"dap: warning: {spelled(message)}", file=sys.stderr)
