"""Forecast each published curve from its starting score, and write results/folds/published-systems.csv.

Its system is left out, or its study. The other systems ran on the same corpora, which no user's did, so a system is
also forecast without the corpus's name. The rivals are the other published runs' mean gain, and a straight line
through them in the starting score and ln n.
"""

from collections.abc import Iterator
from dataclasses import astuple, replace

import banks
import numpy as np
from tqdm import tqdm

from dap.forecasting.predictor import PORTABLE, train
from dap.model.posterior import CurveModel
from dap.observations import rows
from dap.storage.writing import write_csv
from dap.systems.device import keep_freed_memory

FILE = banks.RESULTS / "folds" / "published-systems.csv"
LEFT_OUT = {"system": "system", "system and corpus name": "system", "study": "study"}
GAINS = ("measured", "default", "low", "high", "mean", "line")
COLUMNS = ("left_out", "study", "system", "start", "sentences", *GAINS)


def _terms(start: float | None, size: int) -> list[float]:
    return [1, start or 0, np.log(size)]


def fold(left_out: str, name: str) -> Iterator[list[object]]:
    whole, label = train(PORTABLE, banks.domains(*banks.FINE_TUNED)), LEFT_OUT[left_out]
    kept = [row for row in whole.model.observations if getattr(row.task, label) != name]
    predictor = replace(whole, model=CurveModel(kept))
    others = [row for row in kept if row.size and row.task.study != rows.OWN_STUDY]
    gains = np.array([row.score - (row.start or 0) for row in others])
    line = np.linalg.lstsq([_terms(row.start, row.size) for row in others], gains)[0]
    held_out = {task: scores for task, scores in whole.model.curves.items() if getattr(task, label) == name}
    for known, scores in tqdm(held_out.items(), name, leave=False, disable=None):
        task, start = known if left_out == label else replace(known, domain="", family=""), scores[0]
        curve = predictor.curve(task, rows.of_scores(task, {0: start}))
        for size in filter(None, scores):
            found = scores[size] - start, *astuple(curve.gain(size)), gains.mean(), line @ _terms(start, size)
            yield [left_out, task.study, task.system, start, size, *(f"{each:z.1f}" for each in found)]


def main() -> None:
    keep_freed_memory()
    folds = sorted({(each, getattr(row.task, label)) for each, label in LEFT_OUT.items() for row in rows.published()})
    write_csv(FILE, [COLUMNS, *(row for each in folds for row in fold(*each))])


if __name__ == "__main__":
    main()
