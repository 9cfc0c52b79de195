"""Translating segments so that each keeps its placeholders and tags, whatever the system does to them.

A system is first shown a segment as a proof shows it: with its variables, and without the formatting that a file holds
as inline tags. If it loses any code, it is asked again with a stand-in for each variable. A pair of tags goes around
the translation of the words that it held. Any other code goes beside the words that correspond to its neighbours.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, count, groupby
from typing import Any

import numpy as np

from dap.text.placeholders import code_in
from dap.text.segments import UNSPACED, is_translatable, normalise

_TOKEN = re.compile(rf"\s+|[{UNSPACED}]|[^\W{UNSPACED}]+|.")
_BREAK = re.compile(r"(\s*[\n\t]\s*)")
_FILLED_IN_ORDER = re.compile(r"%[-+#,]?\d*(?:\.\d+)?[A-Za-z@]{1,3}|\{\}")  # as %s is, and unlike %1$s or {name}
_STAND_IN = "X{}"
_ALIKE = 75  # percent; from there, words in a translation are taken for a phrase that was translated alone


@dataclass(frozen=True, eq=False)
class Code:
    """A placeholder or a tag."""

    original: Any  # as its file holds it
    shown: str = ""  # to the system: nothing for formatting, and a space for a break
    is_variable: bool = False  # it stands for words, so the system chooses its place
    parts_text: bool = False  # what lies on either side can be translated alone


Piece = str | Code
Segment = Sequence[Piece]
Outputs = Mapping[str, str | None]  # by what the system was shown
Translate = Callable[[Sequence[str]], Sequence[str | None]]  # None where the system gave no translation


@dataclass(frozen=True)
class Translation:
    pieces: Segment
    is_mended: bool = False  # the system's first translation had lost or changed some code


def pieces_of(text: str) -> list[Piece]:
    """Text with the code that is typed in it."""
    pieces: list[Piece] = []
    start = 0
    for found in [*code_in(text), None]:
        plain = _BREAK.split(text[start : found.start() if found else None])
        pieces += [Code(each, " ") if at % 2 else each for at, each in enumerate(plain) if each]
        if found:
            parts_text = bool(found["apart"])
            pieces.append(Code(found[0], normalise(found[0]), not (parts_text or found[0][0] == "<"), parts_text))
            start = found.end()
    return pieces


def typed(segment: Segment) -> str:
    """The reverse of `pieces_of`."""
    return "".join(each if isinstance(each, str) else each.original for each in segment)


def shown(segment: Segment, stand_ins: Mapping[Code, str] | None = None) -> str:
    """With `stand_ins`, no other code is shown."""

    def text(code: Code) -> str:
        if stand_ins is None or not code.shown.strip():
            return code.shown
        return stand_ins.get(code, "")

    return normalise("".join(each if isinstance(each, str) else text(each) for each in segment))


def _codes(segment: Segment) -> list[Code]:
    return [each for each in segment if isinstance(each, Code)]


def _recognised(output: str, labels: Mapping[Code, str]) -> list[Piece]:
    """The output with each code in place of the first free occurrence of its label."""
    waiting = defaultdict(list)
    for code, label in labels.items():
        waiting[label].append(code)
    if not waiting:
        return [output]
    pattern = "|".join(map(re.escape, sorted(waiting, key=len, reverse=True)))
    parts = re.split(f"({pattern})", output)
    return [waiting[each].pop(0) if at % 2 and waiting[each] else each for at, each in enumerate(parts)]


def _in_fixed_order(segment: Segment) -> list[Code]:
    return [code for code in _codes(segment) if code.is_variable and _FILLED_IN_ORDER.fullmatch(code.shown)]


def _visible_tags(segment: Segment) -> list[Code]:
    return [code for code in _codes(segment) if code.shown.strip() and not code.is_variable]


def _if_whole(source: Segment, output: str) -> Segment | None:
    """None if the output lacks some code, has more of it, or has it in an order that would break a program."""
    labels = {code: code.shown for code in _codes(source) if code.shown.strip()}
    pieces = _recognised(output, labels)
    has_more = bool(labels) and any(code_in(each) for each in pieces if isinstance(each, str))
    is_ordered = all(kind(pieces) == kind(source) for kind in (_in_fixed_order, _visible_tags))
    return pieces if len(_codes(pieces)) == len(labels) and is_ordered and not has_more else None


def _tokens(segment: Segment) -> list[Piece]:
    return [token for each in segment for token in (_TOKEN.findall(each) if isinstance(each, str) else [each])]


def _is_space(token: Piece) -> bool:
    return (token if isinstance(token, str) else token.shown).isspace()


def _counterparts(sources: Sequence[Piece], targets: Sequence[Piece]) -> np.ndarray:
    """[sources] places among the targets: of the same token, or else in proportion between such tokens."""
    blocks = SequenceMatcher(None, sources, targets, autojunk=False).get_matching_blocks()
    same = [(source + at, target + at) for source, target, size in blocks for at in range(size)]
    known, places = zip((-1, -1), *same, (len(sources), len(targets)), strict=True)
    found = np.interp(range(len(sources)), known, places).round().clip(0, len(targets) - 1).astype(int)
    for at, token in enumerate(sources):  # a name may have moved past the others
        if _is_word([token]) and sources.count(token) == targets.count(token) == 1:
            found[at] = targets.index(token)
    return found


def _enclosed(source: Segment, placed: Segment = ()) -> Iterator[tuple[Code, str, Code]]:
    """Each phrase that lies between two tags which are still to be placed."""
    for start, phrase, end in zip(source, source[1:], source[2:], strict=False):
        if not (isinstance(start, Code) and isinstance(phrase, str) and isinstance(end, Code)):
            continue
        is_open = not any(tag.is_variable or _is_space(tag) or tag in placed for tag in (start, end))
        if is_open and phrase == normalise(phrase) != shown(source, {}) and is_translatable(phrase):
            yield start, phrase, end


def _around_phrases(source: Segment, target: list[Piece], outputs: Outputs) -> dict[Code, int]:
    """The token that each tag goes before, where the target has the phrase, or that phrase's own translation."""
    from rapidfuzz.fuzz import partial_ratio_alignment

    texts = [each.lower() if isinstance(each, str) else each.shown for each in target]
    ends = list(accumulate(map(len, texts)))
    whole = "".join(texts)
    places = {}
    for start, phrase, end in _enclosed(source, target):
        wanted = phrase if phrase.lower() in whole else outputs.get(phrase) or phrase
        if found := partial_ratio_alignment(wanted.lower(), whole, score_cutoff=_ALIKE):
            within = [at for at, last in enumerate(ends) if found.dest_start < last < found.dest_end + len(texts[at])]
            if words := [at for at in within if not _is_space(target[at])]:
                places[start] = words[0]
                places[end] = words[-1] + 1
    return places


def _places(source: list[Piece], target: list[Piece], known: Mapping[Code, int]) -> Iterator[tuple[int, Code]]:
    """Each code that the target's tokens lack, with the one that it goes before. Their order stays the same."""
    lacking = set(_codes(source)) - set(_codes(target))
    words = [each for each in source if each not in lacking and not _is_space(each)]
    starts = [at for at, each in enumerate(target) if not _is_space(each)]
    counterparts = _counterparts(words, [target[at] for at in starts])
    passed = 0
    placed = 0  # how many words had passed at the last code
    place = 0
    follows_word = False
    for token in source:
        if isinstance(token, str) or token not in lacking:
            follows_word = not _is_space(token)
            passed += follows_word
            continue
        if token in known:
            place = max(place, known[token])
        elif passed == len(words):
            place = len(target)
        elif passed > placed and follows_word:  # at least one word stays between a pair of tags
            following = min((start for start in starts if start >= place), default=starts[-1])
            place = max(following, starts[counterparts[passed - 1]]) + 1
        elif passed and not follows_word:
            place = max(place, starts[counterparts[passed]])
        placed = passed
        follows_word = follows_word and not _is_space(token)
        yield place, token


def _is_word(tokens: Sequence[Piece]) -> bool:
    return any(each.is_variable if isinstance(each, Code) else each.isalnum() for each in tokens)


def _completed(source: Segment, target: Segment, outputs: Outputs) -> list[Piece]:
    """The target with all the source's code, and with the spaces that the source has at its ends."""
    sources = _tokens(source)
    tokens = _tokens(target)
    added = defaultdict(list)
    for place, code in _places(sources, tokens, _around_phrases(source, tokens, outputs)):
        added[place].append(code)
    pieces: list[Piece] = []
    for place in range(len(tokens) + 1):
        following = tokens[place : place + 1]
        for code in added[place]:
            if code.is_variable:
                pieces += [" " if _is_word(pieces[-1:]) else "", code, " " if _is_word(following) else ""]
            else:
                pieces.append(code)
        if not (following == [" "] and any(map(_is_space, added[place]))):
            pieces += following
    first, last = (each if isinstance(each, str) and each.isspace() else "" for each in (sources[0], sources[-1]))
    return [first, *pieces, last]


def _parts(segment: Segment) -> list[Segment]:
    return [list(part) for _, part in groupby(segment, lambda each: isinstance(each, Code) and each.parts_text)]


def _stand_ins(part: Segment) -> dict[Code, str]:
    text = shown(part)
    free = (name for name in map(_STAND_IN.format, count(1)) if name not in text)
    return {code: next(free) for code in _codes(part) if code.is_variable}


def _needs_translating(segment: Segment) -> bool:
    return is_translatable(shown(segment, {}))


def _mended_part(part: Segment, outputs: Outputs) -> Segment | None:
    if not _needs_translating(part):
        return part
    stand_ins = _stand_ins(part)
    output = outputs[shown(part, stand_ins)]
    if not output:
        return None
    pieces = [each for each in _recognised(output, stand_ins) if each not in stand_ins.values()]
    pieces = _completed(part, pieces if shown(pieces) else [output], outputs)
    fixed = _in_fixed_order(part)
    in_order = iter(fixed)
    return [next(in_order) if each in fixed else each for each in pieces]


def _outputs(texts: Sequence[str], translate: Translate) -> Outputs:
    distinct = list(dict.fromkeys(texts))
    outputs = translate(distinct) if distinct else []
    return {text: output and normalise(output) for text, output in zip(distinct, outputs, strict=True)}


def translated(segments: Sequence[Segment], translate: Translate) -> list[Translation | None]:
    """None where the system gave no translation. A segment without words stays as it is."""
    texts = {at: shown(each) for at, each in enumerate(segments) if _needs_translating(each)}
    outputs = _outputs(list(texts.values()), translate)
    found: list[Translation | None] = [Translation(each) for each in segments]
    whole = {}
    broken = {}
    for at, text in texts.items():
        found[at] = None
        if not (output := outputs[text]):
            continue
        if list(segments[at]) == [text]:
            found[at] = Translation([output])
        elif pieces := _if_whole(segments[at], output):
            whole[at] = pieces
        else:
            broken[at] = _parts(segments[at])
    again = [part for parts in broken.values() for part in parts if _needs_translating(part)]
    asked = [shown(part, _stand_ins(part)) for part in again]
    asked += [phrase for part in again for _, phrase, _ in _enclosed(part)]
    for at, pieces in whole.items():
        asked += [phrase for _, phrase, _ in _enclosed(segments[at], pieces) if phrase not in shown(pieces)]
    outputs = _outputs(asked, translate)
    for at, pieces in whole.items():
        found[at] = Translation(_completed(segments[at], pieces, outputs))
    for at, parts in broken.items():
        mended = [_mended_part(part, outputs) for part in parts]
        if None not in mended:
            found[at] = Translation([piece for part in mended for piece in part or ()], is_mended=True)
    return found
