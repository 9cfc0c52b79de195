"""Setting a test set aside from translations on hand, so that it stands for documents that are still to be written."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from dap.selection.random import shuffled
from dap.text.readers.document import Unit

_FEWEST_DOCUMENTS = 3
_AMPLE_DOCUMENTS = 10  # more are set aside than the test set needs, up to these, while they are a tenth of the pairs
_RUNS = 25  # of neighbours, in a test set


@dataclass(frozen=True)
class Aside:
    by: Literal["documents", "neighbours"]
    test: Mapping[str, int]  # by source, the number of its document or run
    withheld: frozenset[str] = frozenset()  # the other sources of those documents, which are not trained on either


def _documents(units: Sequence[Unit]) -> dict[str, list[Unit]]:
    """Within one file that names no documents, a day's work stands for one."""
    found = defaultdict(list)
    for unit in units:
        is_named = unit.document != unit.file
        found[unit.document if is_named or not unit.date else str(unit.date.date())].append(unit)
    return found


def _newest_first(documents: Mapping[str, Sequence[Unit]], seed: int) -> list[Sequence[Unit]]:
    """Those without a date come last, in an order that their names do not change."""
    by_text = {min(unit.source for unit in units): units for units in documents.values()}

    def age(units: Sequence[Unit]) -> float:
        return -max((unit.date.toordinal() for unit in units if unit.date), default=0)

    return sorted((by_text[text] for text in shuffled(by_text, seed)), key=age)


def _whole_documents(documents: Sequence[Sequence[Unit]], wanted: int, seed: int) -> Aside | None:
    """None where too few of them fit in a third of the pairs."""
    pairs = sum(map(len, documents))
    numbers: dict[str, int] = {}
    taken = 0
    for units in documents:
        is_enough = len(numbers) >= wanted and taken >= _FEWEST_DOCUMENTS
        if is_enough and (taken >= _AMPLE_DOCUMENTS or len(numbers) + len(units) > pairs / 10):
            break
        if len(numbers) + len(units) <= pairs / 3:
            numbers |= {unit.source: taken for unit in units}
            taken += 1
    if len(numbers) < wanted or taken < _FEWEST_DOCUMENTS:
        return None
    order = shuffled(numbers, seed)
    return Aside("documents", {source: numbers[source] for source in order[:wanted]}, frozenset(order[wanted:]))


def _neighbours(documents: Sequence[Sequence[Unit]], wanted: int, seed: int) -> Aside:
    length = max(1, wanted // _RUNS)
    runs = {units[at].source: units[at : at + length] for units in documents for at in range(0, len(units), length)}
    test: dict[str, int] = {}
    for number, first in enumerate(shuffled(runs, seed)):
        if len(test) == wanted:
            break
        test |= {unit.source: number for unit in runs[first][: wanted - len(test)]}
    return Aside("neighbours", test)


def set_aside(units: Sequence[Unit], wanted: int, seed: int) -> Aside:
    """So many pairs: from the newest whole documents, or else as runs of neighbours.

    The units have distinct sources, and are in the order of their files.
    """
    documents = _newest_first(_documents(units), seed)
    return _whole_documents(documents, wanted, seed) or _neighbours(documents, wanted, seed)
