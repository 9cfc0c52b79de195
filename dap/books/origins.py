"""What is noted as a domain's files are read."""

from collections import defaultdict
from collections.abc import Iterator

from dap.text.readers.document import Unit
from dap.text.writers import Entry


class Origins:
    """Keeps where each untranslated segment first occurs, with its inline tags, and the batches among the files."""

    def __init__(self) -> None:
        self._first: dict[str, tuple[str, str, str | None]] = {}
        self.batches: defaultdict[str, list[Unit]] = defaultdict(list)  # by file

    def __call__(self, unit: Unit, file: str) -> None:
        if unit.role:
            self.batches[file].append(unit)
        if unit.fuzzy or not unit.target:
            self._first.setdefault(unit.source, (file, unit.place, unit.markup))

    def __iter__(self) -> Iterator[str]:
        return iter(self._first)

    def entry(self, number: int, source: str) -> Entry:
        if source not in self._first:
            return Entry(number, source, "")
        file, place, markup = self._first[source]
        # A file's name need not be valid Unicode.
        return Entry(number, source, f"{file}, {place}".encode(errors="replace").decode(), markup)
