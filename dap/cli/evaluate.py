"""`dap evaluate`"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from dap.bank.store import Bank
from dap.cli.arguments import whole_number
from dap.errors import DapError
from dap.evaluation.folds import FOLDS
from dap.evaluation.held_out import GAIN_FROM, PILOT_RIVAL, HeldOut, forecast
from dap.predictors import METHODS
from dap.report.tables import table
from dap.storage.writing import write_csv

_COLUMNS = ("experiment", "pair", "predictor", "domain", "rmse", "gain_rmse")
Results = dict[tuple[str, str], list[HeldOut]]  # by experiment and method


def configure(parser: argparse.ArgumentParser) -> None:
    add, usual = parser.add_argument, ["default", "mean-curve"]
    add("bank", type=Path, help="a folder that 'dap measure' wrote")
    add("--methods", nargs="+", choices=METHODS, default=usual, metavar="NAME", help=", ".join(METHODS))
    add("--experiments", nargs="+", choices=FOLDS, default=["all-domains"], metavar="NAME", help=", ".join(FOLDS))
    add("--out", type=Path, metavar="FILE", help="write each domain's errors to a .csv")
    add("--seed", type=whole_number, default=0, metavar="N", help="of the training (default: 0)")


def _rows(results: Results, pair: str) -> Iterator[Sequence[str]]:
    yield _COLUMNS
    for (experiment, method), rows in results.items():
        for row in sorted(rows, key=lambda row: row.domain):
            gain = "" if row.gain_rmse is None else f"{row.gain_rmse:.5f}"
            yield [experiment, pair, method, row.domain, f"{row.rmse:.5f}", gain]


def _summary(results: Results) -> str:
    lines = [["experiment", "predictor", "RMSE", "gain RMSE", "domains", "sizes"]]
    for names, rows in results.items():
        gains = [row.gain_rmse for row in rows if row.gain_rmse is not None]
        errors = [f"{fmean(row.rmse for row in rows):.4f}", f"{fmean(gains):.4f}" if gains else "-"]
        sizes = sorted({size for row in rows for size in row.sizes[row.scored]})
        lines.append([*names, *errors, str(len(rows)), " ".join(map(str, sizes))])
    return table(lines, left=2)


def run(args: argparse.Namespace) -> None:
    bank = Bank.open(args.bank)
    if args.out and (args.out.suffix != ".csv" or args.out.name == "anchors.csv"):
        raise DapError(f"--out cannot write {args.out}; give the name of a .csv file other than a bank's own")
    domains = bank.measured()
    results: Results = {}
    for experiment, folds in {name: FOLDS[name](domains) for name in args.experiments}.items():
        for method in args.methods + [PILOT_RIVAL] * (experiment == "pilot"):
            progress = tqdm(folds, method, unit="fold", leave=False, disable=None)
            results[experiment, method] = [
                row for fold in progress for row in forecast(experiment, method, bank.setup, fold, args.seed)
            ]
    if args.out:
        write_csv(args.out, _rows(results, str(bank.setup.pair)))
    print(
        f"Means over held-out domains, on a scale of 0 to 1. The gain's RMSE is over sizes of {GAIN_FROM:,} and more."
    )
    print(f"\n{_summary(results)}")
