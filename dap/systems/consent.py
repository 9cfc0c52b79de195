"""A front end's last word before any text goes to an endpoint. By default the limit on requests is the only one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Requests:
    """Those that are about to be sent. The tokens are estimates."""

    url: str
    count: int
    tokens_in: int
    tokens_out: int


Consent = Callable[[Requests], object]
"""It raises to refuse."""

_consent: ContextVar[Consent | None] = ContextVar("consent", default=None)


@contextmanager
def asking_first(consent: Consent) -> Iterator[None]:
    token = _consent.set(consent)
    try:
        yield
    finally:
        _consent.reset(token)


def ask_consent(requests: Requests) -> None:
    if consent := _consent.get():
        consent(requests)
