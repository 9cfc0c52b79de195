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
_KEPT_COMMENT = re.compile(r'#,|#~ *(?:msg(?:id|str|ctxt)\S* +)?"')
_BYTE_ESCAPES = re.compile(r"\\\\|((?:\\[0-3]?[0-7]{1,2}|\\x[0-9A-Fa-f]{1,2})+)")


def _unescaped(line: str, charset: str) -> str:
    """Octal and hexadecimal escapes are bytes of the file's charset, which polib leaves as they are."""

    def characters(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        codes = found[1].split("\\")[1:]
        data = bytes(int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in codes)
        return polib.escape(data.decode(charset).replace("\0", ""))

    return _BYTE_ESCAPES.sub(characters, line)


def _escaped(text: str, charset: str) -> str:
    return "".join(chr(byte) if byte < 128 else f"\\{byte:o}" for byte in text.encode(charset, "replace"))


def _chunks(document: Document, charset: str) -> Iterator[tuple[int, str]]:
    """Runs of whole entries, each with the number of lines before it: polib holds all that it parses in memory."""
    chunk: list[str] = []
    before, translating = 0, False
    for line in lines(document, charset):
        if (comment := line.lstrip()).startswith("#"):
            # polib knows fewer kinds of comment than gettext, and only flags and obsolete entries matter here.
            line = f"{comment[:2]} {comment[2:].lstrip(' ')}" if _KEPT_COMMENT.match(comment) else "#\n"
        elif "\\" in line:
            try:
                line = _unescaped(line, charset)
            except (UnicodeError, LookupError) as error:
                where = f"{document.name}, line {before + len(chunk) + 1}"
                raise DapError(f"{where} has escapes that are not {charset}; mend the file's charset") from error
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
    charset = polib.detect_encoding(document.head(2**16) + b"\0")
    escapes = bool(re.search(rb"\\[23][0-7]{2}", document.head(2**23)))
    for before, text in _chunks(document, charset):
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
                within = (_escaped(entry.msgid, charset),) if escapes else ()
                yield Unit(entry.msgid, "" if foreign else translation, place, entry.fuzzy, within=within)
