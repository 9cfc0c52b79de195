"""Argument types and output that several commands share."""

import argparse
import sys
from collections.abc import Iterable
from functools import partial
from typing import Any

from dap.errors import spelled


def _as_a_setting(kind: str, text: str, **bounds: int) -> Any:
    from dap.project import values

    try:
        return getattr(values, kind)(text, **bounds)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


whole_number = partial(_as_a_setting, "whole")
positive_whole_number = partial(_as_a_setting, "whole", low=1)
sizes = partial(_as_a_setting, "sizes")


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        print(f"dap: warning: {spelled(message)}", file=sys.stderr)
