"""How well an untried engine's start is forecast. evidence.py lays it out."""

from collections.abc import Iterator, Sequence
from statistics import NormalDist, fmean

import errors
import markdown
import numpy as np

from dap.forecasting import storage
from dap.model import start
from dap.model.curve import RANGE
from dap.observations import levels, rows
from dap.observations.levels import Starts

STRONGEST = "NLLB-200-distilled-1.3B"  # of the published systems
Scores = Sequence[tuple[str, float]]  # each with its pair


def _forecast(pair: str, known: Starts) -> list[float] | None:
    """The start, the ends of its range, and the rival's: the mean of every known score."""
    level = start.of_engine(pair, storage.shipped().model.domain_gap, known)
    if level is None:
        return None
    low, high = map(NormalDist(level.mean, level.deviation).inv_cdf, RANGE)
    return [level.mean, low, high, fmean(each.chrf for own in known.values() for each in own)]


def _row(label: str, scores: Scores, without_pair: bool) -> list[object]:
    forecasts = {}
    for pair in {pair for pair, _ in scores}:
        known = {name: own for name, own in levels.starts().items() if not (without_pair and name == pair)}
        if forecast := _forecast(pair, known):
            forecasts[pair] = forecast
    found = [[score, *forecasts[pair]] for pair, score in scores if pair in forecasts]
    truth, own, low, high, mean = np.transpose(found)
    error, rival = (np.sqrt(np.mean((each - truth) ** 2)) for each in (own, mean))
    return [label, len(forecasts), len(found), f"{error:.1f}", f"{error / rival:.2f}", *errors.held(truth, low, high)]


def blocks() -> Iterator[str]:
    wmt = [(pair, each.chrf) for pair, own in levels.starts().items() for each in own]
    published = [
        (row.task.pair, row.score) for row in rows.published() if not row.size and row.task.system == STRONGEST
    ]
    listed = [each for each in published if each[0] in levels.starts()]
    others = [each for each in published if each[0] not in levels.starts()]
    yield (
        "The error is the RMSE of the starting score, beside that of the mean of all known scores. A pair that is "
        "alone in its script gets no start once it is left out, and so does not count."
    )
    table: list[Sequence[object]] = [
        ["Scores", "Pairs", "Number", "Error", "To the mean's", "Held", "Width", "Interval score"],
        _row("WMT's systems, with the pair left out", wmt, without_pair=True),
        _row("NLLB's corpora, in WMT's pairs", listed, without_pair=False),
        _row("NLLB's corpora, in other pairs", others, without_pair=False),
    ]
    yield markdown.table(table)
