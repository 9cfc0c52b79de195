"""What a translation must carry over to the letter, and which chrF hardly notices: placeholders and numbers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable

from dap.text.placeholders import _CODE, MARK, unmarked, without_code

_NUMBER = re.compile(r"\d{1,3}(?:[ .,'’]\d{3})+(?!\d)|\d+")  # decimals count apart, whatever sets them off


def placeholders(segment: str) -> Counter[str]:
    found = [*MARK.finditer(segment), *_CODE.finditer(unmarked(segment))]
    # A tag's attributes may hold text to translate, so only its name counts.
    return Counter(re.split(r"[ />](?<!</)", each[0])[0] if each[0].startswith("<") else each[0] for each in found)


def numbers(segment: str) -> Counter[str]:
    """In Western digits, without the marks between thousands, as each language has its own."""
    found = _NUMBER.findall(without_code(unmarked(segment)))
    return Counter("".join(str(unicodedata.digit(each)) for each in number if each.isdigit()) for number in found)


def breaks(items: Callable[[str], Counter[str]], text: str, reference: str, source: str) -> bool:
    """Whether the text lacks an item that the reference has, and the source too where it is known."""
    needed = items(reference) & items(source or reference)
    return bool(needed and needed - items(text))
