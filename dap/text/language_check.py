"""Catching text in the wrong language, such as swapped columns."""

from collections import Counter
from collections.abc import Iterator, Sequence

from dap.errors import DapError
from dap.text.languages import base_language, canonical, language_name

_SAMPLED_SEGMENTS = 400
_PASSAGE_CHARACTERS = 200  # single short segments are too little to identify
_FEWEST_CHARACTERS = 100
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


def check_language(segments: Sequence[str], language: str, what: str) -> None:
    """Refuse text that is clearly not in `language`. Mixed or very short text passes, as does an unknown language."""
    import py3langid

    expected = base_language(canonical(language))
    passages = list(_passages(segments))
    if not passages or expected not in dict(py3langid.rank("")):
        return
    votes = Counter(py3langid.classify(passage)[0] for passage in passages)
    accepted = next((group for group in _NEIGHBOURS if expected in group), {expected})
    found, count = votes.most_common(1)[0]
    # "zxx" is the identifier's word for no language at all, and "la" is what it makes of placeholder text.
    if found in ("zxx", "la") or sum(votes[code] for code in accepted) > 0.1 * len(passages):
        return
    if count >= 0.6 * len(passages):
        raise DapError(
            f"{what} reads as {language_name(found)}, not {language_name(expected)}; "
            "check ⟦pair⟧, and that the files or columns are not swapped"
        )
