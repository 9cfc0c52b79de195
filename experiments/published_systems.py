"""Forecast each published curve as a user would ask, and write results/folds/published-systems.csv.

The forecast gets the pair and the starting score of an engine with a new name, and so no study's label and no corpus's
name. The curve's system is left out of training, or its study. The rivals are the other published runs' mean gain, and
a straight line through them in the starting score and ln n.
"""

from collections.abc import Iterator
from dataclasses import astuple, replace

import banks
import numpy as np

from dap.forecasting.predictor import PORTABLE, train
from dap.model.posterior import CurveModel
from dap.observations import rows
from dap.observations.bank.records import Setup
from dap.process import tune_process
from dap.progress import tracked
from dap.storage.writing import write_csv
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

FILE = banks.RESULTS / "folds" / "published-systems.csv"
LEFT_OUT = ("system", "study")
GAINS = ("measured", "default", "low", "high", "mean", "line")
COLUMNS = ("left_out", "study", "system", "start", "sentences", *GAINS)


def _terms(start: float | None, size: int) -> list[float]:
    return [1, start or 0, np.log(size)]


def fold(label: str, name: str) -> Iterator[list[object]]:
    whole = train(PORTABLE, banks.domains(*banks.FINE_TUNED))
    kept = [row for row in whole.model.observations if getattr(row.task, label) != name]
    predictor = replace(whole, model=CurveModel(kept))
    others = [row for row in kept if row.size and row.task.is_published]
    gains = np.array([row.score - (row.start or 0) for row in others])
    line = np.linalg.lstsq([_terms(row.start, row.size) for row in others], gains)[0]
    held_out = {task: scores for task, scores in whole.model.curves.items() if getattr(task, label) == name}
    for known, scores in tracked(held_out.items(), name):
        task = predictor.task(Setup(f"{rows.ENGINE}acme", Pair.stored(known.pair), Recipe()), None)
        start = scores[0]
        curve = predictor.curve(task, rows.of_scores(task, {0: start}))
        for size in filter(None, scores):
            found = scores[size] - start, *astuple(curve.gain(size)), gains.mean(), line @ _terms(start, size)
            yield [label, known.study, known.system, start, size, *(f"{each:z.1f}" for each in found)]


def main() -> None:
    tune_process()
    folds = sorted({(label, getattr(row.task, label)) for label in LEFT_OUT for row in rows.published()})
    write_csv(FILE, [COLUMNS, *(row for each in folds for row in fold(*each))])


if __name__ == "__main__":
    main()
