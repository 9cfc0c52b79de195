"""A system's output as its reader would see it, without the marks that APIs and tokenizers leave in it."""

import html
import re
from collections.abc import Callable, Sequence
from html.entities import html5
from typing import NamedTuple

from dap.errors import DapError
from dap.text.segments import normalise

_ENTITY = re.compile(r"&(?:amp;)*(?:#\d{1,7}|#[xX][\dA-Fa-f]{1,6}|[A-Za-z]\w{1,31});")
_ESCAPES = re.compile(r"(?:\\u[\dA-Fa-f]{4})+")
_ESCAPED_BYTES = re.compile(r"(?:\\x[89a-f][\da-f])+")
_BYTES = re.compile(r"(?:<0x[\dA-F]{2}>)+")  # SentencePiece's spelling of a character outside its vocabulary


def _joined_pieces(line: str) -> str:
    if line.startswith("▁") or line.count("▁") > line.count(" ") / 5:  # else it is text with a stray mark
        line = line.replace(" ", "")
    line = _BYTES.sub(lambda found: bytes.fromhex(re.sub("<0x|>", "", found[0])).decode(errors="replace"), line)
    return line.replace("▁", " ")


def _without_escapes(line: str) -> str:
    return _ESCAPES.sub(lambda found: bytes.fromhex(found[0].replace("\\u", "")).decode("utf-16-be", "replace"), line)


def _unescaped_bytes(found: re.Match[str]) -> str:
    """Python writes UTF-8's bytes so, and also single letters of Latin-1."""
    content = bytes.fromhex(found[0].replace("\\x", ""))
    try:
        return content.decode()
    except UnicodeError:
        return content.decode("latin-1")


class _TokenMark(NamedTuple):
    name: str
    sign: str  # a character that every such mark has, which is quicker to look for
    pattern: re.Pattern[str]
    remove: Callable[[str], str]

    def is_in(self, line: str) -> bool:
        return self.sign in line and bool(self.pattern.search(line))


def _replaced(name: str, sign: str, pattern: str, instead: str = "") -> _TokenMark:
    compiled = re.compile(pattern)
    return _TokenMark(name, sign, compiled, lambda line: compiled.sub(instead, line))


# In the order in which a pipeline would undo them.
_TOKEN_MARKS = (
    _replaced("special tokens such as </s>", "<", r"^(?:(?:</?s>|<pad>) ?)+|(?: ?(?:</s>|<pad>))+$"),
    _replaced("language tags", "_", r"^(?:__[a-z]{2,3}__|[a-z]{3}_[A-Z][a-z]{3}\b|[a-z]{2}_[A-Z]{2}(?= ▁)) ?"),
    _TokenMark("SentencePiece's ▁", "▁", re.compile("▁"), _joined_pieces),
    _replaced("BPE's @@", "@", r"(?<=\S)@@(?: |$)"),
    _replaced("WordPiece's ##", "#", r" ##(?=\w)"),
    _replaced("OpenNMT's ￭", "￭", " ?￭ ?"),
    _TokenMark("JSON's escapes", "\\", _ESCAPES, _without_escapes),
    _TokenMark("Python's escapes", "\\", _ESCAPED_BYTES, lambda line: _ESCAPED_BYTES.sub(_unescaped_bytes, line)),
    _replaced("Moses's @-@", "@", r" @([-.,])@ ", r"\1"),
)


def _unescaped(line: str, reference: str) -> str:
    def character(found: re.Match[str]) -> str:
        text = found[0]
        while _ENTITY.fullmatch(text) and (text[1] == "#" or text[1 : text.index(";") + 1] in html5):
            if text in reference:
                break
            text = html.unescape(text)
        return text

    return _ENTITY.sub(character, line) if "&" in line else line


def decode_output(outputs: Sequence[str], references: Sequence[str], name: str) -> tuple[list[str], list[str]]:
    """The outputs as plain text, and a warning that names the marks that were decoded.

    There is a reference for each output, which may be empty. A mark that the reference has too is text, and stays.
    """
    lines = list(outputs)
    found = []
    for mark in _TOKEN_MARKS:
        is_text = [mark.is_in(reference) for reference in references]
        if sum(is_text) > max(4, len(references) / 2):
            raise DapError(f"the references for {name} hold {mark.name}; give them as plain text")
        marked = [at for at, line in enumerate(lines) if mark.is_in(line) and not is_text[at]]
        for at in marked:
            lines[at] = mark.remove(lines[at])
        if marked:
            found.append(mark.name)
    # Byte-level pieces spell every other letter in a code of their own too. Maltese has the letter, but not so often.
    if sum(line.count("Ġ") for line in lines) > max(4, sum(line.count(" ") for line in lines) / 4):
        raise DapError(f"{name} holds byte-level pieces, marked with Ġ; decode them with the model's tokenizer")
    plain = [_unescaped(line, reference) for line, reference in zip(lines, references, strict=True)]
    if plain != lines:
        found.append("HTML entities such as &#39;")
    warnings = [f"Decoded {' and '.join(found)} in {name} before scoring."] if found else []
    return [normalise(line) for line in plain], warnings
