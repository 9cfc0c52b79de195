"""A paragraph as sentences."""

import re

from dap.text.languages import base_language
from dap.text.segments import has_letters

SENTENCE_END = re.compile(r"""[.!?:。！？][)"'”’»]*$""")
_LIST_MARK = re.compile(r"\W*(?:[A-Za-z]|[IVX]+|[ivx]+)[.)]\s*")
_BEFORE_NUMBER = re.compile(r"(?i)\b(?:approx|ca|max|min|incl|excl|tel|ext|qty|ref|para|chap)\. $")
_QUOTING_PARTICLES = ("と", "って")


def _is_unfinished(sentence: str, following: str) -> bool:
    """The splitter also cuts after a list's "1.", in "max. 5" and "photo.JPG", and after Japanese quoted speech."""
    if not has_letters(sentence) or _LIST_MARK.fullmatch(sentence):
        return True
    if following[0].isdigit() and _BEFORE_NUMBER.search(sentence[-9:]):
        return True
    if sentence[-1] in ".?!" and following[0].isascii():
        return True
    return sentence.endswith(("」", "』")) and following.startswith(_QUOTING_PARTICLES)


def split_sentences(paragraph: str, language: str) -> list[str]:
    """The sentences of a normalised paragraph. Together they hold all of its text."""
    import sentencex

    sentences: list[str] = []
    sentence: list[str] = []
    pieces = sentencex.segment(base_language(language), paragraph)
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
        sentence.append(piece)
        if not following or not _is_unfinished(piece, following):
            sentences.append("".join(sentence).strip())
            sentence = []
    return sentences
