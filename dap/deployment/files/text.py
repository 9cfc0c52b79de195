"""Plain text: a translation for each line, in UTF-8."""

from collections.abc import Sequence

from dap.adaptation.export import as_lines
from dap.deployment.codes import Segment, typed
from dap.deployment.files.base import Opened, marked_pieces
from dap.text.readers.decoding import lines
from dap.text.readers.document import Document
from dap.text.segments import normalise


def opened(document: Document) -> Opened:
    sources = [normalise(line.removeprefix("\ufeff")) for line in lines(document)]
    numbers = [number for number, source in enumerate(sources, 1) if source]

    def filled(translations: Sequence[Segment | None]) -> bytes:
        found = dict(zip(numbers, translations, strict=True))
        return as_lines(typed(found.get(number) or ()) for number in range(1, len(sources) + 1))

    segments = [marked_pieces(sources[number - 1]) for number in numbers]
    return Opened(segments, [f"line {number}" for number in numbers], filled)
