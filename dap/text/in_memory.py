"""Text that a program holds in memory."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from dap.errors import DapError
from dap.text.readers import ReadOptions, Text, limits, read_text
from dap.text.readers.document import Unit
from dap.text.readers.text import settled
from dap.text.segments import count_words, normalise

Segment = str | Sequence[str]
"""A source segment, or a source with its translation."""


def _sides(segment: Segment, number: int) -> tuple[str, str]:
    sides = (segment, "") if isinstance(segment, str) else segment
    if not (isinstance(sides, Sequence) and len(sides) == 2 and all(isinstance(side, str) for side in sides)):
        raise DapError(
            f"segment {number:,} is a {type(segment).__name__}; give a string, or a source and its translation"
        )
    if max(map(len, sides)) > limits.SEGMENT_CHARACTERS:
        raise DapError(
            f"segment {number:,} is longer than the limit of {limits.SEGMENT_CHARACTERS:,} characters; "
            "split it into sentences"
        )
    # A lone surrogate, as from a bad decoding, could be neither hashed nor written.
    source, target = (normalise(side.encode(errors="replace").decode()) for side in sides)
    return source, target


def text_of(segments: Iterable[Segment], name: str = "the text") -> Text:
    """As if read from a file with a segment on each line."""
    if isinstance(segments, str | bytes):
        raise DapError("the segments are one string; give a list of them")
    units = [unit for number, each in enumerate(segments, 1) if (unit := _sides(each, number))[0]]
    done = [(source, target) for source, target in units if target]
    translated = dict(done) | dict(reversed(done))  # in the order first seen, each with its first translation
    untranslated = list(dict.fromkeys(source for source, target in units if not target))
    words = sum(count_words(source) for source, _ in units)
    repeats = len(units) - len(dict(units))
    return settled(Text(len(units), words, untranslated, {}, [], len(done), name=name, repeats=repeats), translated)


def read_either(
    files: Sequence[str],
    segments: Iterable[Segment] | None,
    options: ReadOptions,
    targets: Path | None = None,
    observe: Callable[[Unit, str], object] | None = None,
    name: str = "the text",
) -> Text:
    if bool(files) == (segments is not None):
        raise DapError("give either files or segments")
    return read_text(files, options, targets, observe) if segments is None else text_of(segments, name)
