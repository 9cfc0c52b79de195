"""Printing a result while long work goes on."""

import shutil
import sys


def tell(line: str) -> None:
    """On a terminal it takes the place of the line of progress, which is then drawn again below it."""
    if sys.stderr.isatty():
        print(f"\r{'':{shutil.get_terminal_size().columns - 1}}\r", end="", file=sys.stderr, flush=True)
    print(line, flush=True)
