"""What a translation must carry over to the letter, and which chrF hardly notices: placeholders and numbers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

from dap.text.placeholders import placeholders_in, unmarked, without_code

Items = Callable[[str], Counter[str]]

_MAY_HOLD_CODE = re.compile(r"[{%<$\[]")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\d{1,3}(?:[ .,'’]\d{3})+(?!\d)|\d+")  # decimals count apart, whatever sets them off


def placeholders(segment: str) -> Counter[str]:
    if not _MAY_HOLD_CODE.search(segment):
        return Counter()
    found = placeholders_in(segment)
    # A tag's attributes may hold text to translate, so only its name counts.
    return Counter(re.split(r"[ />](?<!</)", each)[0] if each.startswith("<") else each for each in found)


def numbers(segment: str) -> Counter[str]:
    """In Western digits, without the marks between thousands, as each language has its own."""
    if not _DIGIT.search(segment):
        return Counter()
    found = _NUMBER.findall(without_code(unmarked(segment)) if _MAY_HOLD_CODE.search(segment) else segment)
    return Counter("".join(str(unicodedata.digit(each)) for each in number if each.isdigit()) for number in found)


def needed(items: Items, references: Sequence[str], sources: Sequence[str]) -> dict[int, Counter[str]]:
    """By row, the items that a reference has, and its source too where that is known."""
    found = {}
    for row, (reference, source) in enumerate(zip(references, sources, strict=True)):
        if (wanted := items(reference)) and (shared := wanted & items(source or reference)):
            found[row] = shared
    return found
