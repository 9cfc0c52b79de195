"""results/folds/EXPERIMENT.csv: every fold's forecast, with a row for each size of each held-out domain."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from banks import RESULTS

from dap.curves.curve import Curve
from dap.evaluation.held_out import HeldOut

FOLDER = RESULTS / "folds"
RANGES = ("low", "high", "gain_low", "gain_high", "needed")
COLUMNS = ("pair", "predictor", "seed", "domain", "sentences", "scored", "measured", "predicted", *RANGES)


def _ranges(held: HeldOut, curve: Curve, at: int) -> list[object]:
    """Gains count from `curve.have`. `needed` is the forecast size for a gain that no smaller anchor had reached."""
    size, gains = int(held.sizes[at]), held.measured - held.measured[0]
    if size < curve.have:
        return [""] * len(RANGES)
    level, gain = curve.chrf(size - curve.have), curve.gain(size - curve.have)
    needed: object = ""
    if at and not curve.have and gains[at] > gains[:at].max():
        needed = curve.sentences_for_gain(gains[at]).sentences or "inf"
    return [*(f"{bound:z.3f}" for bound in (level.low, level.high, gain.low, gain.high)), needed]


def rows(pair: str, predictor: str, seed: int, held: HeldOut, curve: Curve | None) -> Iterator[list[object]]:
    for at, size in enumerate(held.sizes):
        scores = [f"{held.measured[at]:.3f}", f"{held.predicted[at]:.3f}"]
        ranges = _ranges(held, curve, at) if curve else [""] * len(RANGES)
        yield [pair, predictor, seed, held.domain, size, int(held.scored[at]), *scores, *ranges]


@dataclass(frozen=True, eq=False)
class Stored(HeldOut):
    seed: int
    ranges: dict[str, np.ndarray]  # NaN where there is none


@cache
def read(experiment: str) -> dict[tuple[str, str], list[Stored]]:
    """By pair and predictor, in the file's order; each list is ordered by seed, then by domain."""
    curves = defaultdict(list)
    for row in csv.DictReader((FOLDER / f"{experiment}.csv").read_text().splitlines()):
        curves[row["pair"], row["predictor"], int(row["seed"]), row["domain"]].append(row)
    found = defaultdict(list)
    for (pair, predictor, seed, domain), own in curves.items():
        columns = {name: np.array([float(row[name] or "nan") for row in own]) for name in COLUMNS[4:]}
        sizes, scored, measured, predicted = (columns.pop(name) for name in COLUMNS[4:8])
        found[pair, predictor].append(Stored(domain, sizes.astype(int), measured, predicted, scored > 0, seed, columns))
    return {key: sorted(each, key=lambda held: (held.seed, held.domain)) for key, each in found.items()}
