"""What each format gives, and the reading of inline tags that they share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from lxml import etree

from dap.deployment.codes import Code, Piece, Segment, pieces_of
from dap.text.placeholders import MARK, is_variable
from dap.text.readers.markup import Element, words_of_tag
from dap.text.readers.variables import NUMBERED, markup_of_marks, native_code, text_and_tags


@dataclass(frozen=True)
class Opened:
    segments: Sequence[Segment]  # that are to be translated
    places: Sequence[str]  # of each, for messages
    filled: Callable[[Sequence[Segment | None]], bytes]  # the file with these translations; it is called once
    left_alone: int = 0  # segments that have a translation already, or are locked


def variables_in(source: Element) -> dict[Element, str]:
    """The tags that stand for words, each as training pairs and test sets show it."""
    numbers = count(1 + max(map(int, NUMBERED.findall(etree.tostring(source, encoding="unicode"))), default=0))
    tags = [each for each in text_and_tags(source) if not isinstance(each, str)]
    return {tag: native_code(tag) if is_variable(native_code(tag)) else f"{{{next(numbers)}}}" for tag in tags}


def code_of(tag: Element, original: object, variables: dict[Element, str]) -> Code:
    if tag in variables:
        return Code(original, variables[tag], is_variable=True)
    return Code(original, " " if words_of_tag(tag).isspace() else "")


def typed_pieces(markup: str, originals: Sequence[str]) -> Iterator[Piece]:
    """Of text in which tags are typed. `markup` is an element with a `ph` for each of the `originals`."""
    source = etree.fromstring(markup, etree.XMLParser(recover=True))
    variables = variables_in(source)
    yield from pieces_of(source.text or "")
    for tag, original in zip(source, originals, strict=True):
        yield code_of(tag, original, variables)
        yield from pieces_of(tag.tail or "")


def marked_pieces(text: str) -> list[Piece]:
    """Of a line or a cell, in which a batch shows inline tags as marks."""
    if markup := markup_of_marks(text):
        return list(typed_pieces(markup, [found[0] for found in MARK.finditer(text)]))
    return pieces_of(text)
