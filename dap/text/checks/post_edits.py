"""Whether references are post-edits of a system's output, which flatters that system by 16 to 33 points of chrF."""

from collections.abc import Sequence

from dap.text.segments import count_words

_LONG = 8  # words; two translators often agree on a shorter segment, and seldom on one so long
_UNTOUCHED = 0.15  # an engine matches 26% to 62% of its own long post-edits, and 1% of another's
_FEWEST_UNTOUCHED = 5


def untouched_share(outputs: Sequence[str | None], references: Sequence[str]) -> float:
    """Of the distinct long references, those that are the output to the letter. It is 0 if they are very few."""
    both = zip(outputs, references, strict=True)
    long = {wanted: text == wanted for text, wanted in both if text is not None and count_words(wanted) >= _LONG}
    same = sum(long.values())
    return same / len(long) if same >= _FEWEST_UNTOUCHED else 0


def looks_post_edited(outputs: Sequence[str | None], references: Sequence[str]) -> bool:
    """Heavy editing hides this sign and formulaic text feigns it, so believe a file's record or a setting first."""
    return untouched_share(outputs, references) >= _UNTOUCHED
