"""What `dap sample` drew and ordered, in sentences and as JSON."""

from collections.abc import Iterator
from typing import Any

from dap.draw import Draw
from dap.errors import spelled
from dap.text.readers.document import counted
from dap.text.segments import count_words

_OWNED = {"pilot": "a slice of your memory", "test": "a test set from your memory"}


def _size(segments: list[str]) -> str:
    return f"{counted(len(segments), 'segment')}, {counted(sum(map(count_words, segments)), 'word')}"


def _left_out(draw: Draw) -> Iterator[str]:
    if draw.translated:
        yield f"Left out {counted(draw.translated, 'segment')} that came with a translation."
    if draw.out:
        yield f"Left out {counted(draw.out, 'segment')} that an earlier order holds."
    if draw.bought:
        yield f"Left out the next {counted(draw.bought, 'segment')} of the draw, which ⟦have⟧ says were bought."


def _sentences(draw: Draw) -> Iterator[str]:
    if draw.order and draw.is_again:
        yield f"This is the order {draw.order.stem} again, as it is still out. Nothing new is ordered."
    else:
        yield from _left_out(draw)
    for part, name in (("batch", ""), ("test", "a test set of ")):
        if (segments := getattr(draw, part)) and draw.is_again:
            yield f"{draw.files[part]} holds {name}{_size(segments)}."
        elif segments:
            place = f" to {draw.files[part]}" if draw.files else ""
            yield f"{'Wrote' if draw.files else 'Drew'} {name}{_size(segments)}{place}."
    if draw.test:
        yield "Have the test set translated from scratch, without machine translation."
    for part, sources in draw.owned.items() if draw.files else ():
        yield (
            f"The sources of {_OWNED[part]}, {_size(sources)}, are in {draw.files[f'owned-{part}']}. "
            "That is for your engine, not for translators."
        )
    if draw.order and not draw.is_again:
        cost = "" if draw.cost is None else f", at {draw.cost:,.2f},"
        new = ", which starts new books" if draw.books_are_new else ""
        yield f"The order{cost} is recorded as {draw.order}{new}. To cancel it, delete that file."


def text(draw: Draw) -> str:
    return spelled("\n".join(_sentences(draw)))


def fields(draw: Draw) -> dict[str, Any]:
    return {
        "format": 1,
        "sentences": len(draw.batch),
        "words": sum(map(count_words, draw.batch)),
        "test_sentences": len(draw.test),
        "test_words": sum(map(count_words, draw.test)),
        "total_cost": draw.cost,
        "order": draw.order and str(draw.order),
        "again": draw.is_again,
        "written": list(map(str, draw.files.values())),
        "warnings": list(map(spelled, draw.warnings)),
    }
