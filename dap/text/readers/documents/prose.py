"""A document's paragraphs as segments."""

import re
from collections.abc import Iterable, Iterator

from dap.text.readers.document import Document, Unit
from dap.text.segments import is_translatable, normalise
from dap.text.sentences import split_sentences, unmarked

_INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")  # hints for breaking lines


def sentences_of(paragraph: str, document: Document) -> list[str]:
    pair = document.options.pair
    return split_sentences(normalise(paragraph), pair.source if pair else document.language or "en")


def sentence_units(paragraphs: Iterable[Unit], document: Document) -> Iterator[Unit]:
    """Numbers, signs and addresses that stand alone are left out."""
    for paragraph in paragraphs:
        text = _INVISIBLE.sub("", paragraph.source)
        within = paragraph.within or (unmarked(paragraph.source),)
        for sentence in [unmarked(text)] if document.options.split == "none" else sentences_of(text, document):
            if is_translatable(sentence):
                yield Unit(sentence, "", paragraph.place, within=within)
