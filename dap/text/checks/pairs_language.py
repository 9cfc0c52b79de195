"""Translations that are in another language than the one wanted: a whole file, a stretch of it, or single rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from dap.text.checks.likeness import unpunctuated
from dap.text.language_check import Reading, other_language, reading
from dap.text.placeholders import without_code

_ALL_READ = 2000  # rows
_SAMPLED = 300  # of more than that; the others are read only once one of these is foreign
_COMMON = 0.02  # of the sample. With fewer, only the rows around them are read
_FEWEST_BYTES = 30
_FEWEST_WORDS = 5  # of a script that has spaces
_CERTAIN = 45.0  # nats by which another language is likelier, in one row
_LIKELY = 15.0  # the same, for a language that other rows are certainly in
_SLIGHT = 4.0  # a word or two can seem so much likelier in any language
_FEWEST_IN_STRETCH = 3


def _own_words(source: str, target: str) -> str:
    """Names and code that were taken over from the source say nothing of the language."""
    copied = set(unpunctuated(source).casefold().split())
    kept = (
        word
        for word in without_code(target[:400]).split()
        if not copied.issuperset(unpunctuated(word).casefold().split())
    )
    return " ".join(kept)


def _read(source: str, target: str, language: str) -> Reading:
    words = _own_words(source, target)
    if not words:
        return Reading("", 0.0)
    found = reading(words, language)
    size = len(words.encode())
    is_long = size >= _FEWEST_BYTES and (words.count(" ") + 1 >= _FEWEST_WORDS or size > 2.5 * len(words))
    return found if is_long else found._replace(lead=min(found.lead, _LIKELY - 1))


def _foreign(readings: dict[int, Reading]) -> Iterator[tuple[int, str]]:
    """`readings` are in the order of the rows. A short row between foreign ones is taken to be as they are."""
    certain = Counter(each.language for each in readings.values() if each.lead >= _CERTAIN)
    for is_wanted, run in groupby(readings.items(), key=lambda item: item[1].lead < -_SLIGHT):
        if is_wanted:
            continue
        stretch = dict(run)
        clear = {
            row: each.language
            for row, each in stretch.items()
            if each.lead >= (_LIKELY if certain[each.language] >= _FEWEST_IN_STRETCH else _CERTAIN)
        }
        yield from clear.items()
        if len(clear) >= _FEWEST_IN_STRETCH:
            [(language, _)] = Counter(clear.values()).most_common(1)
            within = range(min(clear), max(clear))
            rest = (row for row, each in stretch.items() if row not in clear and (row in within or each.lead > 0))
            yield from ((row, language) for row in rest)


def foreign_rows(sources: Sequence[str], targets: Sequence[str], language: str) -> dict[int, str]:
    """By row, the language that a translation is in. Empty targets are passed over."""
    rows = [row for row, target in enumerate(targets) if target]
    step = 1 if len(rows) <= _ALL_READ else len(rows) // _SAMPLED
    read = cache(lambda row: _read(sources[row], targets[row], language))
    sample = rows[::step]
    written = [_own_words(sources[row], targets[row]) for row in sample[:: 1 + len(sample) // _SAMPLED]]
    if whole := other_language(list(filter(None, written)), language):
        return {row: whole for row in rows if step > 1 or read(row).lead > -_LIKELY}
    hits = [at for at in range(0, len(rows), step) if read(rows[at]).lead >= _CERTAIN]
    if step == 1 or len(hits) > _COMMON * len(sample):
        near = rows
    else:
        near = sorted({row for at in hits for row in rows[max(0, at - 3 * step - 10) : at + 3 * step + 10]})
    return dict(_foreign({row: read(row) for row in near}))
