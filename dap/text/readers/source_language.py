"""Among several files, those that are not in the source language, as a folder of translations is not."""

from collections.abc import Sequence

from dap.errors import DapError
from dap.text.language_check import likeliest_language, other_language
from dap.text.languages import language_name
from dap.text.readers.document import Document, NotSourceTextError, Unit


class SourceLanguage:
    """That of the pair. Without one, every file must be in the language of the first."""

    def __init__(self) -> None:
        self._first: tuple[str, list[str]] | None = None  # a file's name and its segments
        self._language: str | None = None

    def check(self, document: Document, units: Sequence[Unit]) -> None:
        if document.is_batch or document.options.swapped:
            return
        sources = [unit.source for unit in units if unit.source]
        if pair := document.options.pair:
            if found := other_language(sources, pair.source):
                kind = f"that reads as {language_name(found)}, not {language_name(pair.base.source)}"
                raise NotSourceTextError(document.name, f"with text {kind}", "check ⟦pair⟧")
            return
        # The identifier takes half a second to load, so it waits for a second file.
        if self._first and not self._language:
            self._language = likeliest_language(self._first[1])
        if not (self._first and self._language):
            self._first = (document.name, sources)
        elif found := other_language(sources, self._language):
            raise DapError(
                f"{self._first[0]} reads as {language_name(self._language)} and {document.name} as "
                f"{language_name(found)}; give ⟦pair⟧, so that only the source language is read"
            )
