"""Print the share of a gain that holds on new documents, which is `KEPT` in dap/model/curve.py.

It begins from a prior: six trials of t5-small at 1,000, on other corpora and not stored here, kept 0.8 on average. Each
domain's runs on whole documents, in results/documents.csv, move that as far as their errors allow. A team's text is
whole documents too, so the runs on a random draw are only the control.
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


def runs(draw: str | None = None) -> list[Run]:
    stored = csv.DictReader(FILE.read_text(encoding="utf-8-sig").splitlines())
    return [run for run in stored if draw in (None, run["draw"])]


def _total(measured: list[Run], on: str) -> float:
    return sum(float(run[f"{on}_gain"]) for run in measured)


def share(measured: list[Run]) -> float:
    """The posterior mean of the slope of the gain on new documents on the other one.

    A domain's runs share their text and their test sets, so they count as one: their gains add up, and their errors.
    """
    _, domains = np.unique([run["domain"] for run in measured], return_inverse=True)
    same, same_error, new, new_error = (
        np.bincount(domains, [float(run[name]) for run in measured])
        for name in ("same_gain", "same_error", "new_gain", "new_error")
    )
    variances = new_error**2 + (PRIOR * same_error) ** 2 + (KEPT_SPREAD * same) ** 2
    precision = PRIOR_TRIALS / KEPT_SPREAD**2
    return float((precision * PRIOR + np.sum(same * new / variances)) / (precision + np.sum(same**2 / variances)))


def shipped() -> float:
    return round(STEP * round(share(runs("whole")) / STEP), 2)


def _shares() -> Iterator[list[object]]:
    yield ["Share that is kept", "Runs", "Share"]
    for draw, name in DRAWS.items():
        own = runs(draw)
        yield [f"{name}, in these runs", len(own), f"{_total(own, 'new') / _total(own, 'same'):.2f}"]
    whole = runs("whole")
    yield ["Whole documents, in the prior's trials", PRIOR_TRIALS, f"{PRIOR:.2f}"]
    yield ["Whole documents, together", len(whole) + PRIOR_TRIALS, f"{share(whole):.2f}"]
    yield ["In forecasts", "", f"{shipped():.2f}"]


def _draws() -> Iterator[list[object]]:
    yield ["Size", "Domains", *DRAWS.values(), "Share"]
    whole, drawn = ({(int(run["sentences"]), run["domain"]): run for run in runs(draw)} for draw in DRAWS)
    both = whole.keys() & drawn.keys()
    for size in sorted({size for size, _ in both}):
        own = [key for key in both if key[0] == size]
        gains = [_total([side[key] for key in sorted(own)], "new") / len(own) for side in (whole, drawn)]
        yield [f"{size:,}", len(own), *(f"{gain:+.1f}" for gain in gains), f"{gains[0] / gains[1]:.2f}"]


def blocks() -> Iterator[str]:
    yield "The gain of t5-small, English to German, with its standard error over documents."
    table = [["Domain", "Trained on", "Size", "Documents", "On the same documents", "On new documents"]]
    for run in sorted(runs(), key=lambda run: (run["domain"], int(run["sentences"]))):
        gains = (f"{float(run[f'{on}_gain']):+.1f} ± {float(run[f'{on}_error']):.1f}" for on in ("same", "new"))
        table.append([run["domain"], DRAWS[run["draw"]], f"{int(run['sentences']):,}", run["documents"], *gains])
    yield markdown.table(table, left=2)
    yield markdown.table(list(_shares()))
    yield "The mean gain on new documents, over the domains that have both runs at that size."
    yield markdown.table(list(_draws()))


if __name__ == "__main__":
    print(f"KEPT = {shipped()}")
