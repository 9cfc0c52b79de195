"""Which of a source's several translations stands."""

from collections.abc import Iterable

from dap.text.readers.document import Unit, counted
from dap.text.readers.overlap import spelling


def is_newer(unit: Unit, other: Unit) -> bool:
    return unit.date is not None and other.date is not None and unit.date > other.date


class Versions:
    """The newer translation wins. Where dates do not tell, the first does."""

    def __init__(self, units: Iterable[Unit] = ()) -> None:
        self.standing: dict[str, Unit] = {}  # by source, in the order first seen
        self.conflicts: dict[str, Unit] = {}  # by source, a different translation that lost
        for unit in units:
            self.add(unit)

    def add(self, unit: Unit) -> None:
        if not unit.is_translated:
            return
        earlier = self.standing.setdefault(unit.source, unit)
        if earlier is unit:
            return
        lost = unit
        if is_newer(unit, earlier):
            self.standing[unit.source] = unit
            lost = earlier
        if spelling(unit.target) != spelling(earlier.target):
            self.conflicts[unit.source] = lost

    def is_outdated(self, unit: Unit) -> bool:
        standing = self.standing[unit.source]
        return is_newer(standing, unit) and spelling(standing.target) != spelling(unit.target)

    def warnings(self) -> list[str]:
        if not self.conflicts:
            return []
        lost = next(iter(self.conflicts.values()))
        return [
            f"{counted(len(self.conflicts), 'source has', 'sources have')} several different translations, as in "
            f"{lost.where}; the newest is used, or the first where they have no dates."
        ]
