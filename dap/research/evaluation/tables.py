"""Held-out forecasts as rows: every curve, so that results can be laid out without fitting again, and their errors."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from dap.research.evaluation.held_out import RANGES, HeldOut
from dap.research.evaluation.running import Forecasts
from dap.storage.writing import write_csv

MEASURES = ("rmse", "gain_rmse")
ERROR_COLUMNS = ("experiment", "pair", "predictor", "domain", *MEASURES)
CURVE_COLUMNS = ("pair", "predictor", "seed", "domain", "sentences", "scored", "measured", "predicted", *RANGES)


def _cell(figure: float, places: int) -> str:
    return "" if np.isnan(figure) else f"{figure:z.{places}f}"


def names(curves: Sequence[HeldOut]) -> list[str]:
    return sorted({held.domain for held in curves})


def by_domain(curves: Sequence[HeldOut], measure: str) -> np.ndarray:
    """[domains], as means over seeds, with NaN where a domain has no such error."""
    return np.array([np.mean([getattr(c, measure) for c in curves if c.domain == name]) for name in names(curves)])


def coverage(curves: Sequence[HeldOut], of_gain: bool) -> np.ndarray:
    """[curves with ranges, 3]: the share of results inside the 80% range, and its mean width and interval score."""
    found = (each.coverage(of_gain) for each in curves)
    return np.array([np.nanmean(each, 1) for each in found if np.isfinite(each).any()]).reshape(-1, 3)


def write_errors(path: Path, experiments: Mapping[str, Forecasts]) -> None:
    rows: list[Sequence[str]] = [ERROR_COLUMNS]
    for experiment, forecasts in experiments.items():
        for key, curves in forecasts.items():
            each = zip(names(curves), *(by_domain(curves, measure) for measure in MEASURES), strict=True)
            rows += [[experiment, *key, domain, *(_cell(error, 5) for error in errors)] for domain, *errors in each]
    write_csv(path, rows)


def _curve_rows(held: HeldOut) -> Iterator[list[object]]:
    *bounds, needed = held.ranges.values()
    for at, size in enumerate(held.sizes):
        scores = (_cell(each[at], 3) for each in (held.measured, held.predicted, *bounds))
        yield [held.seed, held.domain, size, int(held.scored[at]), *scores, _cell(needed[at], 0)]


def write_curves(path: Path, forecasts: Forecasts) -> None:
    rows = ([*key, *row] for key, curves in forecasts.items() for held in curves for row in _curve_rows(held))
    write_csv(path, [CURVE_COLUMNS, *rows])


def read_curves(path: Path) -> Forecasts:
    rows = defaultdict(list)
    for pair, predictor, seed, domain, *cells in list(csv.reader(path.read_text(encoding="utf-8").splitlines()))[1:]:
        rows[pair, predictor, int(seed), domain].append([float(cell or "nan") for cell in cells])
    found: Forecasts = {}
    for (pair, predictor, number, domain), own in rows.items():
        sizes, scored, measured, predicted, *ranges = np.transpose(own)
        bounds = dict(zip(RANGES, ranges, strict=True))
        held = HeldOut(domain, number, sizes.astype(int), scored > 0, measured, predicted, bounds)
        found.setdefault((pair, predictor), []).append(held)
    return {key: sorted(each, key=lambda held: (held.seed, held.domain)) for key, each in found.items()}
