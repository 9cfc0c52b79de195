"""The one exception family for mistakes that a user can put right, and how a message names a setting.

A message marks a setting as ⟦pilot⟧, or with a value as ⟦adapt=matches⟧. Each front end spells the marks its own
way: as flags, as a plan's keys, as Python's arguments or as the app's labels.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

Spelling = Callable[[str, str | None], str]
"""From a setting's name, and its value if the message gives one."""

_MARK = re.compile(r"⟦([a-z_]+)(?:=([^⟦⟧]*))?⟧")


def as_flag(name: str, value: str | None = None) -> str:
    flag = f"--{name.replace('_', '-')}"
    if value == "false":
        return flag.replace("--", "--no-", 1)
    return flag if value is None else f"{flag} {value}"


def as_argument(name: str, value: str | None) -> str:
    if value is None:
        return f"`{name}`"
    if value == "false":
        return f"{name}=False"
    is_number = re.fullmatch(r"[0-9.]+", value)
    return f"{name}={value if is_number else repr(value)}"


_spelling: ContextVar[Spelling] = ContextVar("spelling", default=as_argument)


def current_spelling() -> Spelling:
    return _spelling.get()


def spelled(message: str) -> str:
    """With its settings as the front end in use names them."""
    return _MARK.sub(lambda mark: current_spelling()(mark[1], mark[2]), message)


def settings_in(message: str) -> list[str]:
    return list(dict.fromkeys(mark[1] for mark in _MARK.finditer(message)))


def renamed(message: str, names: Mapping[str, str]) -> str:
    """For a message from code that serves several settings, as a reader serves both the text and the pilot."""
    return _MARK.sub(lambda mark: mark[0].replace(mark[1], names.get(mark[1], mark[1]), 1), message)


class DapError(Exception):
    """A problem with the input or the set-up. Its message is one line that says what to do."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.marked = message
        self._spelled: str | None = None

    @property
    def settings(self) -> list[str]:
        """The names of the settings that the message is about, in its order."""
        return settings_in(self.marked)

    def __str__(self) -> str:
        return self._spelled or spelled(self.marked)


@contextmanager
def spelling(style: Spelling) -> Iterator[None]:
    """An error that leaves the block keeps this spelling."""
    token = _spelling.set(style)
    try:
        yield
    except DapError as error:
        error._spelled = str(error)
        raise
    finally:
        _spelling.reset(token)
