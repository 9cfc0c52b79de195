"""Fit the published tables again from the committed banks, and print them beside the talk's. Nothing is written."""

import argparse
from collections.abc import Iterator

import banks
import numpy as np
from rmse_tables import KOREAN_CAVEAT, NOT_THEIRS, SCALE, Predictors, by_pair, published_rows

from dap.process import tune_process
from dap.progress import Task, duration, listening, say, working
from dap.report.tables import table
from dap.research.evaluation.experiments import EXPERIMENTS
from dap.research.evaluation.running import Evaluator
from dap.research.evaluation.tables import MEASURES, by_domain
from dap.research.methods import METHODS

BANKS = {"de-en": "flan-t5-small.de-en", "en-de": banks.MAIN, "ko-en": "dap-baseline.ko-en"}
TABLES = {
    "RMSE": ("exp3", "xgboost-corpus", "xgboost-instance", "dap", "mean-curve", "default"),
    "Ablations": ("dap", "dap-no-difficulty", "dap-no-corpus", "dap-no-encoder"),
}
SEEDS = range(5)
SECONDS_A_PAIR = 190  # of one core; docs/evaluation.md has the measurement


def fits() -> list[tuple[str, int]]:
    """Each predictor with each of its seeds."""
    names = dict.fromkeys(name for rows in TABLES.values() for name in rows)
    return [(name, seed) for name in names for seed in (SEEDS if name in METHODS and METHODS[name].random else [0])]


def refitted(pair: str, task: Task) -> Predictors:
    found: Predictors = {}
    for name, seed in fits():
        with listening(False):
            [forecasts] = Evaluator(banks.domains(BANKS[pair]), [seed]).run(EXPERIMENTS["published"], [name])
        found.setdefault(name, []).extend(forecasts[pair, name])
        task.advance()
    return found


def largest_gap(own: Predictors, committed: Predictors) -> float:
    """Between two runs' errors, over every predictor, domain and measure."""
    gaps = [by_domain(own[name], each) - by_domain(committed[name], each) for name in own for each in MEASURES]
    return float(np.abs(gaps).max())


def blocks(pair: str, predictors: Predictors) -> Iterator[str]:
    for title, names in TABLES.items():
        rows = published_rows(pair, {name: predictors[name] for name in names})
        yield f"{title}, {pair}\n{table([[cell.strip('`') for cell in row] for row in rows], left=1)}"
    if pair == "ko-en":
        yield KOREAN_CAVEAT.replace("**", "")
    gap = largest_gap(predictors, by_pair("published")[pair])
    yield f"The largest difference from the errors behind results/tables/published.md is {gap:.4f}."


def main(pairs: list[str]) -> None:
    say(f"Fitting the tables of {', '.join(pairs)} takes {duration(SECONDS_A_PAIR * len(pairs))} on one core.")
    tune_process()
    print(f"{SCALE}\nNeural rows are means of {len(SEEDS)} seeds, ± their standard deviation.\n{NOT_THEIRS}")
    for at, pair in enumerate(pairs, 1):
        with working(f"Fitting {pair}, pair {at} of {len(pairs)}", len(fits())) as task:
            predictors = refitted(pair, task)
        print("", "\n\n".join(blocks(pair, predictors)), sep="\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", nargs="+", choices=BANKS, default=list(BANKS))
    main(parser.parse_args().pairs)
