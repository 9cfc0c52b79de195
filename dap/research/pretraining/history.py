"""history.csv: how a model stood after each epoch."""

import csv
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from dap.research.pretraining.quality import Quality
from dap.storage.writing import write_csv
from dap.systems.scratch.storage import reading

_FILE = "history.csv"


@dataclass(frozen=True)
class Epoch:
    number: int  # 0 is before training
    loss: float  # for a token of the development pairs
    quality: Quality

    def __str__(self) -> str:
        return f"epoch {self.number}: development loss {self.loss:.3f}, {self.quality}"


def best(history: Sequence[Epoch]) -> Epoch:
    """The epoch whose weights are kept."""
    return min(history, key=lambda epoch: epoch.loss)


def write(folder: Path, history: Sequence[Epoch]) -> None:
    rows = ([each.number, each.loss, *astuple(each.quality)] for each in history)
    write_csv(folder / _FILE, [["epoch", "loss", "bleu", "chrf", "ribes"], *rows])


def read(folder: Path) -> list[Epoch]:
    with reading(folder):
        rows = list(csv.reader((folder / _FILE).read_text().splitlines()))[1:] if (folder / _FILE).exists() else []
        return [Epoch(int(number), float(loss), Quality(*map(float, scores))) for number, loss, *scores in rows]
