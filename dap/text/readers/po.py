"""Gettext catalogues. An entry is one segment; a plural entry counts by its singular."""

import re
from collections.abc import Iterator

import polib

from dap.errors import DapError
from dap.text.readers.decoding import lines
from dap.text.readers.document import Document, Unit
from dap.text.readers.language_tags import distance, language_of

_CHUNK_LINES = 5000
_FALSE_BREAKS = re.compile("[\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")  # polib would end a line at each


def _chunks(document: Document) -> Iterator[tuple[int, str]]:
    """Runs of whole entries, each with the number of lines before it: polib holds all that it parses in memory."""
    chunk: list[str] = []
    before, translating = 0, False
    for line in lines(document, polib.detect_encoding(document.head(2**16) + b"\0")):
        if line.startswith("msgstr"):
            translating = True
        elif translating and line.startswith(("#", "msg")):
            translating = False
            if len(chunk) >= _CHUNK_LINES:
                yield before, "".join(chunk)
                before, chunk = before + len(chunk), []
        chunk.append(line)
    yield before, "".join(chunk)


def _parse(text: str, before: int, document: Document) -> polib.POFile:
    try:
        # polib loses the last entry if a comment follows it, so a spare one goes last.
        return polib.pofile(_FALSE_BREAKS.sub(" ", text) + '\nmsgid "spare"\nmsgstr ""\n', encoding="utf-8")
    except OSError as error:
        line = re.search(r"\(line (\d+)\)(?!.*\(line )", str(error), re.DOTALL)
        where = f", line {before + int(line[1])}" if line else ""
        raise DapError(f"{document.name}{where} is not valid PO; check it with 'msgfmt --check'") from error


def read(document: Document) -> Iterator[Unit]:
    pair, foreign = document.options.pair, False
    for before, text in _chunks(document):
        catalogue = _parse(text, before, document)
        expected = (pair.source, pair.target) if pair else ()
        if target := language_of(re.split("[@.]", catalogue.metadata.get("Language", ""))[0], expected):
            document.target_languages.add(target)
            foreign = pair is not None and distance(target, pair.target) is None
        for entry in catalogue[:-1]:
            if entry.obsolete:
                document.skipped["marked obsolete"] += 1
            elif entry.msgid:
                translation = entry.msgstr or entry.msgstr_plural.get(0, "")
                if foreign and translation:
                    document.warn(
                        f"its translations into {min(document.target_languages)} were not read, as the pair is {pair}"
                    )
                place = f"line {before + max(entry.linenum or 1, 1)}"
                yield Unit(entry.msgid, "" if foreign else translation, place, entry.fuzzy)
