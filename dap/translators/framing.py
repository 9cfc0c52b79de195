"""How a model is told where a segment starts and ends, and which languages it is between."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Framing:
    """The tokens around a segment's own."""

    before: list[int]  # of the source
    after: list[int]
    start: list[int]  # given to the decoder before it chooses anything
    prefix: str = ""  # `before` as a user might have typed it
    banned: tuple[int, ...] = ()  # never chosen
    warning: str | None = None
