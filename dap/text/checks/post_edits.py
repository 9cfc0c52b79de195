"""Whether references are post-edits of a system's output, which flatters that system by 16 to 33 points of chrF."""

from collections.abc import Sequence

from dap.text.readers.document import Unit
from dap.text.segments import count_words

Texts = Sequence[str | None]

_LONG = 8  # words; two translators often agree on a shorter segment, and seldom on one so long
_UNTOUCHED = 0.15  # an engine matches 26% to 62% of its own long post-edits, and 1% of another's
_FEWEST_UNTOUCHED = 5
_RECORDED = 0.1  # so large a share of post-edits moves a score by two or three points


def untouched_share(outputs: Texts, references: Sequence[str]) -> float:
    """Of the distinct long references, those that are the output to the letter. It is 0 if they are very few."""
    both = zip(outputs, references, strict=True)
    long = {wanted: text == wanted for text, wanted in both if text is not None and count_words(wanted) >= _LONG}
    same = sum(long.values())
    return same / len(long) if same >= _FEWEST_UNTOUCHED else 0


def stated(setting: bool | None, units: Sequence[Unit]) -> bool | None:
    """Whether the units are post-edits, by the user's word or else their file's. None if neither says."""
    if setting is not None:
        return setting
    if sum(bool(unit.post_edit) for unit in units) > _RECORDED * len(units):
        return True
    return False if sum(unit.post_edit is False for unit in units) > (1 - _RECORDED) * len(units) else None


def _is_recorded(outputs: Texts, recorded: Sequence[str]) -> bool:
    same = [text == kept for text, kept in zip(outputs, recorded, strict=False) if kept]
    return sum(same) > len(same) / 2


def edited_from(
    outputs: Sequence[Texts | None],
    references: Sequence[str],
    said: bool | None,
    recorded: Sequence[str] = (),
    first_is_in_use: bool = True,
) -> list[bool]:
    """For each output, whether the references may be post-edits of it. None stands for a system that is newer.

    `said` is from `stated`, and `recorded` has the text that a CAT tool's file keeps as each reference's start.
    """
    if said is False:
        return [False] * len(outputs)
    known = [bool(texts and _is_recorded(texts, recorded)) for texts in outputs]
    if sum(known) == 1:
        return known
    shares = [untouched_share(texts, references) if texts else 0 for texts in outputs]
    signs = [is_known or share >= _UNTOUCHED for is_known, share in zip(known, shares, strict=True)]
    if any(signs) or not said:
        return signs
    if sum(map(bool, recorded)) > len(references) / 2:  # the start is known, and only an engine's kin repeats it
        return [bool(texts) and untouched_share(texts or (), recorded) >= _UNTOUCHED for texts in outputs]
    # They were edited heavily. An engine that has changed since still has the style that the editor kept.
    if any(shares):
        return [share >= max(shares) / 2 for share in shares]
    return [texts is not None and (at == 0 or not first_is_in_use) for at, texts in enumerate(outputs)]
