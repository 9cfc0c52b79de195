"""Gettext catalogues. An entry is one segment; a plural entry counts by its singular.

The msgid is the source text, unless it is a key to the text in a comment or in the source language's own catalogue.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import polib

from dap.errors import DapError
from dap.text.languages import distance, language_of
from dap.text.readers.decoding import lines
from dap.text.readers.document import Document, NotSourceTextError, Unit

_CHUNK_LINES = 5000
_SAMPLED_ENTRIES = 200
_FALSE_BREAKS = re.compile("[\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")  # polib would end a line at each
_KEY = re.compile(r"[A-Za-z][\w-]*(?:[._:/][\w-]+)+|[a-z]+(?:[A-Z][a-z\d]+)+|\d+")
# As Zope, Plone and react-intl write a message's own text.
_DEFAULT = re.compile(r'(?m)^\s*[Dd]efault(?:Message(?: is)?)?:\s*(?:((?:".*"(?:\n|$))+)|((?s:.+)))')
_KEPT_COMMENT = re.compile(r'#[,.]|# [Dd]efault|#~ *(?:msg(?:id|str|ctxt)\S* +)?"')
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
    before = 0
    translating = False
    for line in lines(document, charset):
        if (comment := line.lstrip()).startswith("#"):
            # polib knows fewer kinds of comment than gettext, and few of them matter here.
            line = (
                f"{comment[:2].replace(' ', '.')} {comment[2:].lstrip(' ')}" if _KEPT_COMMENT.match(comment) else "#\n"
            )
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
                before = before + len(chunk)
                chunk = []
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


def _entries(document: Document) -> Iterator[tuple[polib.POEntry, str]]:
    """Each entry with its msgstr. The catalogue's language goes into the document's target languages."""
    pair = document.options.pair
    charset = polib.detect_encoding(document.head(2**16) + b"\0")
    for before, text in _chunks(document, charset):
        catalogue = _parse(text, before, document)
        expected = (pair.source, pair.target) if pair else ()
        if language := language_of(re.split("[@.]", catalogue.metadata.get("Language", ""))[0], expected):
            document.target_languages.add(language)
        for entry in catalogue[:-1]:
            if entry.obsolete:
                document.skipped["marked obsolete"] += 1
            elif entry.msgid:
                entry.linenum = before + max(entry.linenum or 1, 1)
                yield entry, entry.msgstr or entry.msgstr_plural.get(0, "")


def _wording(entry: polib.POEntry) -> str:
    """The text that a comment gives for the msgid, or else the msgid."""
    found = _DEFAULT.search(entry.comment)
    if found and found[1]:
        return html.unescape(polib.unescape("".join(line[1:-1] for line in found[1].splitlines()))) or entry.msgid
    return found[2] if found and _KEY.fullmatch(entry.msgid) else entry.msgid


def _sample(document: Document) -> list[tuple[polib.POEntry, str]]:
    return list(islice(_entries(replace(document, skipped=Counter())), _SAMPLED_ENTRIES))


def holds_source(document: Document, has_sibling: bool = False) -> bool:
    """Whether a catalogue of the source language has its text in the msgstr: beside keys, or a third language."""
    sample = _sample(document)
    pair = document.options.pair
    if has_sibling and pair and pair.base.source != "en":
        return any(text and text != entry.msgid for entry, text in sample)
    keys = [" " not in entry.msgid for entry, text in sample if text and text != entry.msgid]
    return sum(keys) > len(keys) / 2 and len(keys) > len(sample) / 10


def _keyed_units(document: Document) -> Iterator[Unit]:
    others = _entries(document.sibling) if document.sibling else ()
    translations = {(entry.msgctxt, entry.msgid): (text, entry.fuzzy) for entry, text in others}
    is_english = not document.options.pair or document.options.pair.base.source == "en"
    for entry, text in _entries(document):
        # As in gettext, the msgid stands in for a text that is lacking.
        fallback = _wording(entry) if is_english and not _KEY.fullmatch(_wording(entry)) else ""
        translation, fuzzy = translations.get((entry.msgctxt, entry.msgid), ("", False))
        yield Unit(text or fallback, translation, f"line {entry.linenum}", fuzzy)
    document.source_languages = document.target_languages
    document.target_languages = set()


def read(document: Document) -> Iterator[Unit]:
    pair = document.options.pair
    sample = _sample(document)
    language = min(document.target_languages, default=document.language)
    foreign = bool(pair and language and distance(language, pair.target) is None)
    in_source = bool(language) and distance(language, pair.source if pair else "en") is not None
    if document.sibling or (in_source and (foreign or not pair) and holds_source(document)):
        yield from _keyed_units(document)
        return
    if sum(bool(_KEY.fullmatch(_wording(entry))) for entry, _ in sample) > max(1, 0.7 * len(sample)):
        advice = "give ⟦pair⟧, and the source language's catalogue with it, named alike, as en.po and de.po"
        if pair and not foreign and any(text for _, text in sample):  # passed over, its translations would be resold
            raise DapError(f"{document.name} has keys in place of source text; {advice}")
        raise NotSourceTextError(document.name, "with keys in place of source text", advice)
    charset = polib.detect_encoding(document.head(2**16) + b"\0")
    escapes = bool(re.search(rb"\\[23][0-7]{2}", document.head(2**23)))
    for entry, translation in _entries(document):
        if foreign and translation:
            document.warn(f"its translations into {language} were not read, as the pair is {pair}")
        within = (_escaped(entry.msgid, charset),) if escapes else ()
        yield Unit(_wording(entry), "" if foreign else translation, f"line {entry.linenum}", entry.fuzzy, within=within)
