"""What a team has translated already, as a forecast counts it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dap.errors import DapError
from dap.forecasting.request import Evidence, Request
from dap.observations.pilots.reading import PILOT_PAIRS, read_pilot
from dap.selection.aside import Aside
from dap.selection.owned import OwnedPairs, apart_from, drawn_from_memory
from dap.selection.partition import Partition
from dap.selection.random import shuffled
from dap.text.readers import ReadOptions

WORTH_TRYING = 100  # relevant segments; adapting on fewer shows nothing
_MOST_REHEARSED = 10_000  # pairs of a memory


@dataclass(frozen=True)
class OwnTranslations:
    partition: Partition
    drawn: OwnedPairs | None  # a test set and a pilot, where the memory can spare them
    harmful: bool = False  # a rehearsal showed that the pairs from outside the text lower the score

    @classmethod
    def of(cls, partition: Partition, request: Request) -> "OwnTranslations":
        evidence = request.evidence
        translates = request.baseline.system is not None or evidence.engine_output is not None
        tried = evidence.tried and not (evidence.rehearse or isinstance(evidence.engine_output, Path | list))
        drawn = drawn_from_memory(partition, with_pilot=translates and not (evidence.pilot or tried))
        has_other_test = drawn and tried and not partition.aside and len(drawn.training) < evidence.tried
        return cls(partition, None if has_other_test and evidence.tried <= len(partition.memory) else drawn)

    @property
    def sliced(self) -> Aside | None:
        """How the scored sample was set aside, if it is a slice of the memory."""
        return self.drawn.sliced if self.drawn else None

    @property
    def training(self) -> list[str]:
        return [source for source, _ in self.drawn.training] if self.drawn else self.partition.memory

    @property
    def relevant(self) -> int:
        """The number of the text's own segments that the pairs to train on are worth."""
        memory = len(self.partition.memory)
        worth = memory - len(self.partition.foreign) if self.harmful else self.partition.relevant
        return round(worth * len(self.training) / memory) if memory else 0

    @property
    def tested(self) -> int:
        """The size of the test set that the team owns."""
        return len(self.drawn.test if self.drawn else self.partition.test)

    def counted(self, size: int) -> int:
        """What a run on so many pairs is worth, the memory's being the first of them."""
        of_memory = min(size, len(self.partition.memory))
        return size - of_memory + round(of_memory * self.partition.relevant / max(len(self.partition.memory), 1))

    def to_rehearse(self, pilot: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """The pairs to adapt on; none where the pilot's own would teach more."""
        translated = self.partition.text.translated
        withheld = self.sliced.withheld if self.sliced else frozenset()
        sources = shuffled(set(self.training) - withheld, self.partition.seed)[: 2 * _MOST_REHEARSED]
        pairs = apart_from([(source, translated[source]) for source in sources], pilot)
        if len(pairs) < len(pilot) or self.relevant < WORTH_TRYING:
            return []
        return pairs[:_MOST_REHEARSED]

    def with_pilot(self, request: Request) -> Evidence:
        """A plan gives all of an engine's output by source, which may hold none of the pilot."""
        outputs = request.evidence.engine_output
        evidence = replace(request.evidence, engine_output=None)
        pairs = self.drawn.pilot if self.drawn else []
        if isinstance(outputs, Mapping):
            pairs = [pair for pair in pairs if pair[0] in outputs]
            outputs = [outputs[source] for source, _ in pairs]
        elif outputs is not None and not pairs:
            raise DapError("⟦engine_output⟧ goes with a scored sample; give ⟦pilot⟧ too, or a memory to draw one from")
        if len(pairs) < PILOT_PAIRS[0]:
            return evidence
        options = ReadOptions(request.baseline.pair)
        named: dict[str, Any] = {"engine": request.baseline.name, "post_edited": evidence.post_edited}
        return replace(evidence, pilot=read_pilot(pairs, None, options, outputs, **named))
