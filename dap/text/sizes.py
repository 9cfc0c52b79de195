"""A number of segments, as a caller may give it."""

from dap.storage.settings import Rule
from dap.text.segments import MAX_SENTENCES


def size(number: int, name: str = "the number of sentences", least: int = 0) -> int:
    return int(Rule(int, least, MAX_SENTENCES).check(number, name))
