"""Commands that the user can paste into their own shell."""

import re
import shlex
import sys
from collections.abc import Iterable


def _for_windows(word: str) -> str:
    """cmd.exe and PowerShell both take double quotes. A program reads backslashes before a quote in pairs."""
    if re.fullmatch(r"[\w./\\:+=-]+", word):
        return word
    escaped = re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word)
    return f'"{escaped}"'


def command_line(words: Iterable[object]) -> str:
    """The words joined, and quoted where the shell of this system would split or expand them."""
    quoted = _for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quoted(str(word)) for word in words)
