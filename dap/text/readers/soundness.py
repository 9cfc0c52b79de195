"""The one door for pairs: a translation that is certainly broken is marked with its cause, and never used."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from dap.errors import DapError
from dap.progress import working
from dap.text.readers.document import Unit, counted, some

_FEWEST_REFUSED = 5
_HOPELESS = 0.9  # the share of broken translations from which the input is refused


def checked(units: Sequence[Unit], language: str | None) -> list[Unit]:
    """The same units, of which the broken ones have a `fault`. They are of one file, and in its order."""
    targets = ["" if unit.fuzzy else unit.target for unit in units]
    marked = list(units)
    if not any(targets):
        return marked
    import numpy as np  # which text without translations does not need

    from dap.storage import cache
    from dap.text.checks.pairs import VERSION, faults

    sources = [unit.source for unit in units]
    key = cache.digest(("faults", VERSION, language), sources, targets)
    if (stored := cache.get(key)) is None:
        with working("Checking the translations"):
            found = faults(sources, targets, language)
        stored = {"rows": np.array(list(found), int), "causes": np.array(list(found.values()), str)}
        cache.put(key, stored)
    for row, fault in zip(stored["rows"].tolist(), stored["causes"].tolist(), strict=True):
        marked[row] = units[row]._replace(fuzzy=True, fault=fault)
    return marked


class Faults:
    """An account of the broken translations among units that pass by in order."""

    def __init__(self, units: Iterable[Unit] = ()) -> None:
        self._counts: Counter[str] = Counter()
        self._runs: defaultdict[str, list[tuple[Unit, Unit]]] = defaultdict(list)  # by cause; first and last units
        self._segments = 0
        self._sound = 0
        self._previous = ""
        self.add(units)

    def add(self, units: Iterable[Unit]) -> None:
        for unit in units:
            self._segments += 1
            if unit.fault:
                self._counts[unit.fault] += 1
                runs = self._runs[unit.fault]
                goes_on = unit.fault == self._previous and runs[-1][0].file == unit.file
                runs.append((runs.pop()[0] if goes_on else unit, unit))
            elif unit.target and not unit.fuzzy:
                self._sound += 1
            self._previous = unit.fault

    def _places(self, fault: str) -> str:
        runs = self._runs[fault]
        return some([first.place if first is last else f"{first.place} to {last.place}" for first, last in runs])

    def warnings(self, name: str) -> list[str]:
        """For the units of one file, or of no file."""
        return [
            f"{name}: left out {counted(count, 'translation')} as {fault}: {self._places(fault)}."
            for fault, count in self._counts.items()
        ]

    def check(self, name: str) -> None:
        """Refuse input that is of pairs, nearly all of them broken."""
        broken = self._counts.total()
        if broken < max(_FEWEST_REFUSED, self._segments / 2, _HOPELESS * (broken + self._sound)):
            return
        from dap.text.checks.pairs import GARBLED, SHIFTED, STAND_IN

        fault, count = self._counts.most_common(1)[0]
        first = self._runs[fault][0][0]
        advice = "mend the file, or export it again"
        if fault not in (GARBLED, SHIFTED, STAND_IN):
            advice = "check ⟦pair⟧, and that the files or columns are not swapped"
        raise DapError(
            f"{count:,} of the {broken + self._sound:,} translations in {name} are {fault}, "
            f"from {first.place if first.file in ('', name) else first.where} on; {advice}"
        )
