"""Print the share of a gain that holds on new documents, which is `KEPT` in dap/model/curve.py.

It begins from a prior: six trials of t5-small at 1,000, on other corpora and not stored here, kept 0.8 on average. Each
run of results/documents.csv moves that as far as its standard errors allow.
"""

import csv
from collections.abc import Iterator

import banks
import markdown
import numpy as np

from dap.model.curve import KEPT_SPREAD

FILE = banks.RESULTS / "documents.csv"
PRIOR = 0.8
PRIOR_TRIALS = 6
STEP = 0.05  # the runs tell no finer
DRAWS = {"whole": "Whole documents", "random": "A random draw"}
Run = dict[str, str]


def runs() -> list[Run]:
    return list(csv.DictReader(FILE.read_text(encoding="utf-8-sig").splitlines()))


def share(measured: list[Run]) -> float:
    """The posterior mean of the slope of the gain on new documents on the other one."""
    same, same_error, new, new_error = (
        np.array([run[name] for run in measured], float)
        for name in ("same_gain", "same_error", "new_gain", "new_error")
    )
    variances = new_error**2 + (PRIOR * same_error) ** 2 + (KEPT_SPREAD * same) ** 2
    precision = PRIOR_TRIALS / KEPT_SPREAD**2
    return float((precision * PRIOR + np.sum(same * new / variances)) / (precision + np.sum(same**2 / variances)))


def shipped() -> float:
    return round(STEP * round(share(runs()) / STEP), 2)


def blocks() -> Iterator[str]:
    yield "The gain of t5-small, English to German, with its standard error over documents."
    table = [["Domain", "Trained on", "Size", "Documents", "On the same documents", "On new documents"]]
    for run in runs():
        gains = (f"{float(run[f'{on}_gain']):+.1f} ± {float(run[f'{on}_error']):.1f}" for on in ("same", "new"))
        table.append([run["domain"], DRAWS[run["draw"]], f"{int(run['sentences']):,}", run["documents"], *gains])
    yield markdown.table(table, left=2)
    same, new = (sum(float(run[f"{on}_gain"]) for run in runs()) for on in ("same", "new"))
    shares: list[list[object]] = [
        ["Share that is kept", "Runs", "Share"],
        ["In these runs", len(runs()), f"{new / same:.2f}"],
        ["In the prior's trials", PRIOR_TRIALS, f"{PRIOR:.2f}"],
        ["Together", len(runs()) + PRIOR_TRIALS, f"{share(runs()):.2f}"],
        ["In forecasts", "", f"{shipped():.2f}"],
    ]
    yield markdown.table(shares)


if __name__ == "__main__":
    print(f"KEPT = {shipped()}")
