"""Catching text in the wrong language, such as swapped columns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from dap.errors import DapError
from dap.text.languages import base_language, canonical, language_name

VERSION = 1  # of the verdicts, which are cached
_SAMPLED_SEGMENTS = 400
_PASSAGE_CHARACTERS = 200  # single short segments are too little to identify
_FEWEST_CHARACTERS = 100
_NO_LANGUAGE = ("zxx", "la")  # the identifier's word for none at all, and what it makes of placeholder text
# The identifier confuses the members of each group, so none of them counts against another.
_NEIGHBOURS = (
    {"en", "pcm"},
    {"es", "an", "ext"},
    {"fr", "gcf", "gcr"},
    {"it", "lij", "vec"},
    {"el", "grc"},
    {"he", "hbo"},
    {"lv", "ltg"},
    {"id", "ms", "jv"},
    {"bs", "hr", "sr"},
    {"da", "nn", "no"},
    {"gl", "pt"},
    {"zh", "yue", "wuu"},
    {"ar", "ary", "arz"},
)


def _passages(segments: Sequence[str]) -> Iterator[str]:
    count = min(len(segments), _SAMPLED_SEGMENTS)
    passage = ""
    for segment in dict.fromkeys(segments[i * len(segments) // count] for i in range(count)):
        passage += " " + segment[:_PASSAGE_CHARACTERS]
        if len(passage.encode()) >= _PASSAGE_CHARACTERS:
            yield passage
            passage = ""
    if len(passage.encode()) >= _FEWEST_CHARACTERS:
        yield passage


@cache
def _accepted(language: str) -> set[str]:
    """The identifier's codes that count as this language; none if it does not know it."""
    import py3langid

    expected = base_language(canonical(language))
    if expected not in dict(py3langid.rank("")):
        return set()
    return next((group for group in _NEIGHBOURS if expected in group), {expected})


class Reading(NamedTuple):
    language: str  # the likeliest, other than the one expected
    lead: float  # over the one expected, in nats


def reading(text: str, language: str) -> Reading:
    import py3langid

    accepted = _accepted(language)
    ranked = py3langid.rank(text)
    other, score = next((code, score) for code, score in ranked if code not in accepted)
    own = next((score for code, score in ranked if code in accepted), score)
    return Reading(other, min(score - own, 0.0) if other in _NO_LANGUAGE else score - own)


def other_language(segments: Sequence[str], language: str) -> str | None:
    """What the text is clearly in, if not `language`. Mixed or very short text passes, as does an unknown language."""
    if not (passages := list(_passages(segments))):
        return None
    from dap.storage.cache import cached, digest

    key = digest(("language", VERSION, language), passages)  # loading the identifier is half of a second question
    return str(cached(key, lambda: _outvoted(passages, language) or "")) or None


def _outvoted(passages: Sequence[str], language: str) -> str | None:
    import py3langid

    if not (accepted := _accepted(language)):
        return None
    votes: Counter[str] = Counter()
    for passage in passages:
        votes[py3langid.classify(passage)[0]] += 1
        if sum(votes[code] for code in accepted) > 0.1 * len(passages):
            return None
    found, count = votes.most_common(1)[0]
    return found if found not in _NO_LANGUAGE and count >= 0.6 * len(passages) else None


def likeliest_language(segments: Sequence[str]) -> str | None:
    """None unless several passages agree."""
    import py3langid

    votes = Counter(py3langid.classify(passage)[0] for passage in _passages(segments))
    found, count = max(votes.items(), key=lambda vote: vote[1], default=("", 0))
    return found if found not in _NO_LANGUAGE and count >= max(2, 0.8 * votes.total()) else None


def check_language(segments: Sequence[str], language: str, what: str) -> None:
    """Refuse text that is clearly not in `language`."""
    if found := other_language(segments, language):
        raise DapError(
            f"{what} reads as {language_name(found)}, not {language_name(base_language(canonical(language)))}; "
            "check ⟦pair⟧, and that the files or columns are not swapped"
        )
