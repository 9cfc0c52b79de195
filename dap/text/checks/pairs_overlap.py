"""Which training pairs would give a test segment away."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from dap.progress import tracked
from dap.text.checks.likeness import bare, length
from dap.text.placeholders import BREAKING_TAG, TAG, unmarked, without_code

OVERLAP_VERSION = 2  # of the results, which are cached for large memories
_FEWEST_LETTERS = 20  # of a sentence that counts within other text. "Click OK." is in many, and gives none away
# Wherever a sentence splitter, a CAT tool or a writer may end a sentence.
_CUT = re.compile(r"""[.!?:;…।؟]["'”’“»«)\]]*+\s|[。！？]""")
_MAY_HOLD_MARKUP = re.compile(r"[<&\[{%$]")
_BREAK = re.compile(BREAKING_TAG)
_TAG = re.compile(rf"{TAG}|\[/?(?:[biu]|url|colou?r|size)(?:=[^\]]*)?\]|\{{\w+>|<\w+\}}")  # also BBCode's and Phrase's


def _plain(segment: str) -> str:
    """Without tags and placeholders, whose names would count as letters."""
    if not _MAY_HOLD_MARKUP.search(segment):
        return segment
    return without_code(_TAG.sub(" ", _BREAK.sub(". ", html.unescape(unmarked(segment)))))


def _sentences(segment: str) -> list[str]:
    return [letters for piece in _CUT.split(_plain(segment)) if (letters := bare(piece))]


def _long_runs(sentences: list[str]) -> Iterator[str]:
    """From each sentence on, the fewest that are long enough to count, so that "Dr." is no end."""
    for start in range(len(sentences)):
        run = ""
        for sentence in sentences[start : start + _FEWEST_LETTERS]:
            run += sentence
            if len(run) >= _FEWEST_LETTERS or (not run.isascii() and length(run) >= _FEWEST_LETTERS):
                yield run
                break


class _Segments:
    """One side of a test set."""

    def __init__(self, segments: Iterable[str], shortest: int) -> None:
        segments = list(segments)
        wholes = (bare(_plain(each)) or each for each in segments if each)
        self._wholes = {letters for letters in wholes if length(letters) >= shortest}
        self._runs = {run for each in segments for run in _long_runs(_sentences(each))}

    def are_in(self, segment: str) -> bool:
        sentences = _sentences(segment)
        letters = "".join(sentences) or segment
        return letters in self._wholes or not self._runs.isdisjoint(_long_runs(sentences))


def holding(training: Sequence[tuple[str, str]], test: Sequence[tuple[str, str]]) -> list[bool]:
    """For each training pair, whether it shares its source, or a sentence of either side, with a test pair.

    Case, spaces, punctuation and markup make no difference. A short translation such as "Yes" may be shared by
    different sources. A test pair whose translation is not known yet has "" for it.
    """
    sources = _Segments((source for source, _ in test), 0)
    targets = _Segments((target for _, target in test), _FEWEST_LETTERS)
    pairs = tracked(training, "Keeping the test set apart")
    return [sources.are_in(source) or targets.are_in(target) for source, target in pairs]
