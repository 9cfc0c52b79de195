"""Segments for which a system's output holds no translation to score, each with its cause."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache
from itertools import compress

import numpy as np

from dap.text.checks.likeness import bare, is_ended, length, overlaps
from dap.text.checks.mojibake import is_mojibake
from dap.text.checks.pairs_language import foreign_rows
from dap.text.languages import Pair, standard_language
from dap.text.placeholders import without_code
from dap.text.segments import count_words, has_letters


class Cause(StrEnum):
    """Each value follows a count of segments."""

    NO_REPLY = "without a reply"
    EMPTY = "empty"
    THINKING = "with thinking alone"
    MESSAGE = "with an error message or a stock reply"
    ECHO = "copied from the source"
    LANGUAGE = "in another language"
    GARBLED = "garbled by a wrong encoding"
    CUT = "cut off at a fixed length"
    MISPLACED = "on the wrong line"
    WRAPPED = "scored by another tool with more than the translation in them"


UNLIKE = 0.25  # an overlap with the reference below this is what unrelated sentences reach
_DISTANT = 0.45  # and below this, what a translation into another language does
_REPEATS = 4  # distinct sources with one unrelated output, or outputs that stop at one length
_SENTENCE = 25  # letters; a shorter copy of the source is often a name, or a term that the engine chose to keep
_PHRASE = 15  # letters; a shorter text, such as "Yes", may translate many sources
_COMMON_WORDS = 4  # without a capital; a copy with fewer may be a name or a title
_SURE = 30.0  # log-odds of another language over the references' that settle it for a single segment
_RECURRING = 0.03  # the share of such segments from which their language is looked for in all the others
_SAMPLED = 200  # segments whose language is read at first
_MESSAGE = re.compile(
    r"(?i)^\W*(?:null|nan|none|undefined|n/a|<na>|#[a-z/0]+[!?]|object object|error|todo)\W*$"
    r"|^\W*(?:api |http )?error\W+\d{3}\b"
    r"|quota (?:\w+ ){0,2}exceeded|exceeded your (?:\w+ )?quota|rate limit (?:exceeded|reached)|too many requests"
    r"|internal server error|^(?:(?:i'm |i am )?sorry\W+(?:but )?)?i (?:can't|cannot) (?:assist|help with|translate)"
)
_LOST_LETTERS = re.compile(r"[A-Za-z]\?[a-z]|\?{4}")  # as when it is saved in an encoding that lacks them


def _garbled(texts: Sequence[str], references: Sequence[str], sources: Sequence[str]) -> list[int]:
    def is_garbled(text: str) -> bool:
        return is_mojibake(text) or bool(_LOST_LETTERS.search(text))

    return [
        row
        for row, text in enumerate(texts)
        if is_garbled(text) and not is_garbled(f"{sources[row]}\n{references[row]}")
    ]


def _wording(text: str) -> str:
    """Words with digits do not count, as a message may hold a time or a request's number."""
    return bare(re.sub(r"\S*\d\S*", "", text))


def _messages(texts: Sequence[str], references: Sequence[str], unlike: Sequence[int]) -> Iterator[int]:
    """Known messages, and a reply that is given again and again. A poor engine has many such, or loops."""
    rows = defaultdict(list)
    for row in unlike:
        if _MESSAGE.search(texts[row]) and not _MESSAGE.search(references[row]):
            yield row
            continue
        words = texts[row].split()
        if has_letters(references[row]) and len(set(words)) > len(words) / 2 and (wording := _wording(texts[row])):
            rows[wording].append(row)
    fewest = max(_REPEATS, 0.01 * len(texts))
    stock = {wording: own for wording, own in rows.items() if len({_wording(references[row]) for row in own}) >= fewest}
    translations = set(map(_wording, references)) if stock else set()
    for wording, own in stock.items():
        if wording not in translations and (len(stock) <= 2 or len(own) > sum(map(len, stock.values())) / 2):
            yield from own


def messages(texts: Sequence[str], references: Sequence[str]) -> list[int]:
    """The rows with an error message or a stock reply."""
    return list(_messages(texts, references, np.flatnonzero(overlaps(texts, references) < UNLIKE).tolist()))


def _echoes(texts: Sequence[str], references: Sequence[str], sources: Sequence[str], distant: list[int]) -> list[int]:
    """Short ones count only where echoing is the system's habit."""

    def is_echo(row: int) -> bool:
        return has_letters(sources[row]) and bare(texts[row]) == bare(sources[row]) != bare(references[row])

    sure = [row for row in distant if is_echo(row) and length(without_code(sources[row])) >= _SENTENCE]
    return list(filter(is_echo, range(len(texts)))) if len(sure) >= max(_REPEATS, 0.1 * len(texts)) else sure


def own_words(source: str, output: str) -> str:
    """Without the words that the system left as they were, which say nothing of the language that it writes."""
    copied = set(source.split())
    return " ".join(word for word in output.split() if word not in copied)


def language_of(references: Sequence[str]) -> str:
    """As the identifier names it, so that a language which it does not know is still told from others."""
    import py3langid

    return str(py3langid.classify(" ".join(references[:: 1 + len(references) // 200]))[0])


def _foreign(texts: Sequence[str], references: Sequence[str], sources: Sequence[str], alike: np.ndarray) -> list[int]:
    """Reading is slow, so it goes from a sample to all that are unlike their references, and then to the others."""
    import py3langid

    expected = language_of(references)

    def odds(text: str) -> dict[str, float]:
        scores = dict(py3langid.rank(without_code(text)))
        return {language: score - scores[expected] for language, score in scores.items() if language != "zxx"}

    @cache
    def leads(row: int) -> dict[str, float]:
        """The languages that are likelier than the expected one, by more than they are for the reference."""
        words = " ".join(dict.fromkeys(own_words(sources[row], texts[row]).split()))  # a loop is no more evidence
        if not has_letters(words) or max((found := odds(words)).values()) <= 0:
            return {}
        wanted = odds(references[row])
        return {language: lead for language, value in found.items() if (lead := value - max(wanted[language], 0)) > 0}

    def is_sure(row: int) -> bool:
        return max(leads(row).values(), default=0) > _SURE

    distant = np.flatnonzero(alike < _DISTANT).tolist()
    if not any(map(is_sure, random.Random(0).sample(distant, min(len(distant), _SAMPLED)))):
        return []
    sure = list(filter(is_sure, distant))
    counts = Counter(max(leads(row), key=leads(row).__getitem__) for row in sure)
    recurring = {language for language, count in counts.items() if count >= max(_REPEATS, _RECURRING * len(texts))}
    doubted = np.flatnonzero(alike < 2 * _DISTANT).tolist() if recurring else []
    return sure + [row for row in doubted if not recurring.isdisjoint(leads(row))]


def _cut(texts: Sequence[str], references: Sequence[str]) -> list[int]:
    """A space that stood last has been trimmed, so the limit shows as either of two lengths."""
    limit = max(map(len, texts))
    longest = [row for row, text in enumerate(texts) if len(text) >= limit - 1]
    longer = {row for row, reference in enumerate(references) if len(reference) > 1.1 * limit}
    broken = [row for row in longest if row in longer and not is_ended(texts[row])]
    is_limit = len({texts[row] for row in broken}) >= _REPEATS and len(broken) > len(longer) / 2
    return longest if is_limit else []


def _first_causes(found: Mapping[Cause, Iterable[int]]) -> dict[int, Cause]:
    causes: dict[int, Cause] = {}
    for cause, rows in found.items():
        causes = dict.fromkeys(rows, cause) | causes
    return causes


def failures(texts: Sequence[str], references: Sequence[str], sources: Sequence[str]) -> dict[int, Cause]:
    """By row. A source may be empty, where it is not known."""
    alike = overlaps(texts, references)
    found = {
        Cause.EMPTY: [row for row, text in enumerate(texts) if not text],
        Cause.GARBLED: _garbled(texts, references, sources),
        Cause.ECHO: _echoes(texts, references, sources, np.flatnonzero(alike < _DISTANT).tolist()),
        Cause.MESSAGE: _messages(texts, references, np.flatnonzero(alike < UNLIKE).tolist()),
        Cause.LANGUAGE: _foreign(texts, references, sources, alike),
        Cause.CUT: _cut(texts, references),
    }
    return _first_causes(found)


def _messages_for_new_text(texts: Sequence[str], sources: Sequence[str], language: str) -> Iterator[int]:
    """The known messages are English, so in English one may be the translation of a source as long as itself."""
    is_english = standard_language(language) == "en"
    by_wording = defaultdict(list)
    for row, text in enumerate(texts):
        by_wording[_wording(text)].append(row)
    for wording, rows in by_wording.items():
        first = sources[rows[0]]
        unlike = set()
        if len(rows) >= _REPEATS and length(wording) >= _PHRASE:
            own = [sources[row] for row in rows]
            unlike = set(compress(own, overlaps(own, [first] * len(own)) < UNLIKE))
        for row in rows:
            shorter, longer = sorted(map(length, (texts[row], sources[row])))
            may_translate = longer <= 2 * shorter + 5 and (is_english or " " not in texts[row])
            is_known = _MESSAGE.search(texts[row]) and not (may_translate or _MESSAGE.search(sources[row]))
            if is_known or len(unlike) >= _REPEATS - 1:
                yield row


def _is_untranslated(text: str, source: str) -> bool:
    if bare(text) != bare(source):
        return False
    common = " ".join(word for word in without_code(source).split() if word == word.lower())
    return count_words(common) >= _COMMON_WORDS


def failures_on_new_text(texts: Sequence[str], sources: Sequence[str], pair: Pair) -> dict[int, Cause]:
    """By row, those that are certain without a reference."""
    echoes = [row for row, both in enumerate(zip(texts, sources, strict=True)) if _is_untranslated(*both)]
    found = {
        Cause.EMPTY: [row for row, text in enumerate(texts) if not text],
        Cause.GARBLED: _garbled(texts, sources, sources),
        Cause.ECHO: echoes if standard_language(pair.source) != standard_language(pair.target) else [],
        Cause.MESSAGE: _messages_for_new_text(texts, sources, pair.target),
    }
    causes = _first_causes(found)
    rest = ["" if row in causes else text for row, text in enumerate(texts)]
    return dict.fromkeys(foreign_rows(sources, rest, pair.target), Cause.LANGUAGE) | causes
