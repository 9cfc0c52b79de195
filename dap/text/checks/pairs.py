"""Which translations are certainly broken. Poor ones pass: that is for a reviewer to judge."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from dap.text.checks.likeness import bare, length
from dap.text.checks.mojibake import is_mojibake
from dap.text.languages import language_name
from dap.text.segments import count_words

VERSION = 2  # of the faults, which are cached. It covers the checks of shifts and of languages too.
GARBLED = "garbled by a wrong encoding"
STAND_IN = "filled with a note"
SHIFTED = "shifted from another row"

_NOTE = re.compile(r"\W{0,3}(TODO|TBD|FIXME)\b")
_FILLER = re.compile(
    r"(?i)[\W_]*(?:to[ -]?do|tb[acd]|fixme|x{3,}|n/a|(?-i:NA)|null|nil|nan|none|undefined|pending|missing|placeholder"
    r"|translat(?:e|ion)(?: me| this| here| missing| pending| needed)?|(?:not |un|to be )translated|needs translation"
    r"|lorem ipsum.*)?[\W_]*"
)
_SENTENCE_WORDS = 4  # a source of so many is not translated by "N/A" or a dash
_MOST = 0.8  # of a file's rows. With so many shifted, the rest cannot be trusted
_SHORT = 40  # characters of a note
_FEWEST_UNLIKE = 4  # different sources that one short text cannot translate


def _garbled(segments: Sequence[str]) -> list[int]:
    return [row for row, segment in enumerate(segments) if is_mojibake(segment)]


def _is_note(source: str, target: str) -> bool:
    if _NOTE.match(target) and not (source.isupper() or re.search(r"(?i)to.?do|tbd|fixme", source)):  # Spanish "ALL"
        return True
    return count_words(source) >= _SENTENCE_WORDS and length(source) > max(12, 3 * length(target))


def _stand_ins(sources: Sequence[str], targets: Sequence[str]) -> Iterator[int]:
    """A known word such as "TODO", or any short text that stands beside many unlike sentences."""
    short = Counter(target for target in targets if 0 < len(target) <= _SHORT or target.startswith(("TODO", "Lorem")))
    fewest = max(_FEWEST_UNLIKE, len(targets) // 1000)  # among many rows, a few short replies fit badly by chance
    suspects = {
        target: bool(is_known)
        for target, count in short.items()
        if (is_known := _FILLER.fullmatch(target) or _NOTE.match(target)) or count >= fewest
    }
    rows = defaultdict(list)
    for row, target in enumerate(targets):
        if target in suspects and sources[row] and bare(sources[row]) != bare(target):
            rows[target].append(row)
    for target, beside in rows.items():
        if suspects[target]:
            clear = [row for row in beside if _is_note(sources[row], target)]
            yield from beside if len(clear) >= _FEWEST_UNLIKE else clear
            continue
        # "Yes." stands beside some long lines of any film, but beside far more short ones.
        texts = {sources[row] for row in beside}
        long = [text for text in texts if count_words(text) >= _SENTENCE_WORDS and length(text) > 2 * length(target)]
        if len({bare(text)[:10] for text in long}) >= _FEWEST_UNLIKE and len(long) > 0.6 * len(texts):
            yield from beside


def faults(sources: Sequence[str], targets: Sequence[str], language: str | None = None) -> dict[int, str]:
    """By row, from 0, what is wrong with its pair. The rows are in the file's order, with "" for a lacking side."""
    if not any(targets):
        return {}
    from dap.text.checks.pairs_language import foreign_rows
    from dap.text.checks.pairs_shift import shifts

    found = dict.fromkeys(_garbled(sources) + _garbled(targets), GARBLED)
    found |= dict.fromkeys(_stand_ins(sources, targets), STAND_IN)
    rest = ["" if row in found else target for row, target in enumerate(targets)] if found else targets
    for shift in shifts(sources, rest):
        found = dict.fromkeys(shift.rows, SHIFTED) | found
    if sum(fault == SHIFTED for fault in found.values()) > _MOST * len(sources):
        found = dict.fromkeys(range(len(sources)), SHIFTED) | found
    if language:
        found |= {row: f"in {language_name(code)}" for row, code in foreign_rows(sources, rest, language).items()}
    return {row: found[row] for row in sorted(found) if targets[row]}
