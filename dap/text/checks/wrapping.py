"""The translation inside what a system wrote: without a row's number, thinking, a preamble, a note or quotation marks.

Line breaks count as spaces, so that a reply gives the same from an endpoint as from a file of lines. What the source
or the reference has too is text, and stays.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import takewhile

from dap.errors import DapError
from dap.text.checks.likeness import bare, length
from dap.text.checks.thinking import has_thinking, translation
from dap.text.segments import has_letters, normalise
from dap.text.system_output import decode_output

Sides = tuple[str, str]  # a segment's source, which may be empty, and its reference

_GAP = r"(?:\s|\\n)*"  # a file of lines may spell a line break out
_COLON = re.compile("[:：]")
_OPENING = re.compile(rf"[^:：]{{2,120}}[:：]\**{_GAP}")
_TRANSLATION = re.compile(
    r"(?i)translat|übersetz|tradu[ckzit]|vertal|översätt|tłumacz|terjemah|çeviri|перев[оe]д|翻[訳译譯]|译文|번역|ترجم"
)
_NOTE = re.compile(
    rf"(?i){_GAP}(?:---{_GAP})?(?:(?<![^\W\d_])|(?<=\\n))[(\[*]*(?:translator's |translation |please )?"
    r"(?:notes?|explanation|alternatively|anmerkung|hinweis|remarque|nota|catatan|注|注意|참고)\** ?[:：].*"
)
_FENCE = re.compile(rf"```(?:[a-z]+(?=\s|\\n))?{_GAP}(.*?){_GAP}```|\*\*([^*]+)\*\*")
_ROW_NUMBER = re.compile(r"(\d{1,7})(?:[.):,;|] ?| )")
_QUOTES = "\"'„“”«»‘’「」"
_NUMBERED = 0.9  # the share of outputs that open with a number of their own, in a numbered list
_ARROWS = " →=>|-"
_REPEATING = 0.2  # the share of outputs that open with their source, from which that is no part of them
_SYNTAX = set("0{}[]<>=|'")  # of a program's output; 0 stands for any number
_FEWEST_FRAMED = 20  # distinct outputs
_HABIT = 3  # so many replies with the same wrapping are no accident
_COMMON = 0.05  # the share of replies from which any opening that ends in a colon is a preamble


def _is_added(part: str, text: str, sides: Sides) -> bool:
    """Whether a part with a colon stands for nothing in the segment."""
    if not part:
        return False
    source, reference = sides
    colons = min(len(_COLON.findall(side)) for side in (source or reference, reference))
    excess = length(text) - length(reference)
    return len(_COLON.findall(text)) > colons and excess > length(part) / 2


def _habits(parts: Sequence[str], sides: Sequence[Sides]) -> set[str]:
    """The parts that recur in segments which have no colon to call for them."""
    counts = Counter(part for part, own in zip(parts, sides, strict=True) if not _COLON.search("".join(own)))
    return {part for part, count in counts.items() if count >= max(_HABIT, _COMMON * len(parts))}


def _without_preambles(texts: Sequence[str], sides: Sequence[Sides]) -> list[str]:
    """A preamble speaks of translating, or else recurs where the segments have no colon."""
    openings = [found[0] if (found := _OPENING.match(text)) else "" for text in texts]
    habits = _habits(openings, sides)
    bared = []
    for text, opening, own in zip(texts, openings, sides, strict=True):
        is_named = _TRANSLATION.search(opening) and not _TRANSLATION.search(own[1])
        is_preamble = is_named and _is_added(opening, text, own)
        if is_preamble or (opening and opening in habits and bare(opening) not in bare(own[1])):
            text = text.removeprefix(opening)
        bared.append(text)
    return bared


def _note(text: str) -> str:
    """From the last heading such as "Note:" to the end."""
    for colon in reversed(list(_COLON.finditer(text))):
        if found := _NOTE.search(text, max(1, colon.start() - 40)):
            return found[0]
    return ""


def _without_notes(texts: Sequence[str], sides: Sequence[Sides]) -> list[str]:
    notes = list(map(_note, texts))
    habits = _habits(notes, sides)
    bared = []
    for text, note, own in zip(texts, notes, sides, strict=True):
        if _is_added(note, text, own) or note in habits:
            text = text.removesuffix(note)
        bared.append(text)
    return bared


def _without_fences(texts: Sequence[str], sides: Sequence[Sides]) -> list[str]:
    def without_fence(text: str, own: Sides) -> str:
        found = _FENCE.fullmatch(text)
        if not found or any(side.startswith(text[0]) for side in own):
            return text
        return found[1] or found[2] or ""

    return list(map(without_fence, texts, sides))


def _is_quoted(text: str, sides: Sides) -> bool:
    if len(text) < 2 or text[0] not in _QUOTES or text[-1] not in _QUOTES:
        return False
    return any(
        len(text) - len(strip(text, _QUOTES)) > max(len(side) - len(strip(side, _QUOTES)) for side in sides)
        for strip in (str.lstrip, str.rstrip)
    )


def _unquoted(text: str) -> str:
    inner = text[1:-1]
    is_cell = '"' not in inner.replace('""', "")  # a spreadsheet doubles the marks inside a cell that it quotes
    return inner.replace('""', '"') if is_cell else inner


def _without_quotes(texts: Sequence[str], sides: Sequence[Sides]) -> list[str]:
    quoted = list(map(_is_quoted, texts, sides))
    if sum(quoted) < min(_HABIT, len(texts)):
        return list(texts)
    return [_unquoted(text) if is_quoted else text for text, is_quoted in zip(texts, quoted, strict=True)]


def _without_row_numbers(texts: Sequence[str], sides: Sequence[Sides]) -> list[str]:
    openings = list(map(_ROW_NUMBER.match, texts))
    added = {found[1] for found, own in zip(openings, sides, strict=True) if found and found[1] not in own[1][:8]}
    if len(added) < max(2 * _HABIT, _NUMBERED * sum(map(bool, texts))):
        return list(texts)
    return [text[found.end() :] if found else text for text, found in zip(texts, openings, strict=True)]


def _without_sources(texts: Sequence[str], sides: Sequence[Sides]) -> list[str]:
    """A system that repeats the source before its translation does so by habit."""
    bared = []
    for text, (source, reference) in zip(texts, sides, strict=True):
        rest = text.removeprefix(f"{source} ").lstrip(_ARROWS)
        is_repeated = source and text.startswith(f"{source} ") and source not in reference and has_letters(rest)
        bared.append(rest if is_repeated else text)
    count = sum(old != new for old, new in zip(texts, bared, strict=True))
    return bared if count >= max(_HABIT, _REPEATING * len(texts)) else list(texts)


def _without_thinking(texts: Sequence[str], sides: Sequence[Sides]) -> list[str]:
    """A reply that ended while the model was thinking is empty."""
    return [
        translation(text) or "" if has_thinking(text) and not any(map(has_thinking, own)) else text
        for text, own in zip(texts, sides, strict=True)
    ]


# From the outside in.
_WRAPPINGS: dict[str, Callable[[Sequence[str], Sequence[Sides]], list[str]]] = {
    "a row's number": _without_row_numbers,
    "thinking": _without_thinking,
    "a preamble": _without_preambles,
    "the source": _without_sources,
    "a closing note": _without_notes,
    "Markdown's marks": _without_fences,
    "quotation marks": _without_quotes,
}


def unwrapped(
    outputs: Sequence[str], references: Sequence[str], sources: Sequence[str], name: str
) -> tuple[list[str], list[str]]:
    """The bare translations as plain text, and warnings that say what was taken off."""
    texts, warnings = decode_output(outputs, references, name)
    sides = list(zip(sources, references, strict=True))
    for wrapping, remove in _WRAPPINGS.items():
        bared = [old if new == old else normalise(new) for old, new in zip(texts, remove(texts, sides), strict=True)]
        if count := sum(old != new for old, new in zip(texts, bared, strict=True)):
            warnings.append(f"Took {wrapping} off {count:,} of the segments in {name} before scoring.")
        texts = bared
    return texts, warnings


def _masked(text: str) -> str:
    return re.sub(r"\d+", "0", text)


def _common_opening(texts: Sequence[str]) -> str:
    """Of at least four fifths of them."""
    ordered = sorted(texts)
    spare = len(ordered) // 10
    both = zip(ordered[spare], ordered[-1 - spare], strict=False)
    return "".join(letter for letter, _ in takewhile(lambda pair: pair[0] == pair[1], both))


def check_unframed(texts: Sequence[str], references: Sequence[str], sources: Sequence[str], name: str) -> None:
    """Refuses lines that open or end alike in a program's syntax, as JSON or a toolkit's log does."""
    step = 1 + len(texts) // 500
    masked = list({_masked(text) for text in texts[::step] if text})
    if len(masked) < _FEWEST_FRAMED:
        return
    sides = [_masked(source + reference) for source, reference in zip(sources[::step], references[::step], strict=True)]
    ends = {"open": _common_opening(masked), "end": _common_opening([text[::-1] for text in masked])[::-1]}
    for end, frame in ends.items():
        if any(sum(sign in side for side in sides) < len(sides) / 2 for sign in _SYNTAX.intersection(frame)):
            raise DapError(
                f"most segments of {name} {end} like {frame.strip()[:40]!r}, and the references do not; "
                "give the translations alone, one a line"
            )
