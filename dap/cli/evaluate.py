"""`dap evaluate`"""

import argparse
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from dap.cli.arguments import positive_whole_number, whole_number
from dap.errors import DapError
from dap.forecasting.predictor import DEFAULT
from dap.observations.bank.store import Bank
from dap.report.tables import table
from dap.research.evaluation import tables
from dap.research.evaluation.experiments import EXPERIMENTS
from dap.research.evaluation.held_out import GAIN_FROM
from dap.research.evaluation.running import Evaluator, Forecasts
from dap.research.methods import METHODS
from dap.storage.destinations import check_destination


def configure(parser: argparse.ArgumentParser) -> None:
    add, methods = parser.add_argument, [DEFAULT, *METHODS]
    add("bank", type=Path, nargs="+", help="folders that 'dap measure' wrote, each of another model or pair")
    add("--methods", nargs="+", choices=methods, metavar="NAME", help=f"{', '.join(methods)} (default: the table's)")
    usual = ["all-domains"]
    add("--experiments", nargs="+", choices=EXPERIMENTS, default=usual, metavar="NAME", help=", ".join(EXPERIMENTS))
    add("--ranges", action="store_true", help="give the published methods 80%% ranges too, and check them")
    add("--out", type=Path, metavar="FILE", help="write each domain's errors to a .csv")
    add("--curves", type=Path, metavar="FOLDER", help="add every forecast to EXPERIMENT.csv there, as it is finished")
    add("--seed", type=whole_number, default=0, metavar="N", help="of the training (default: 0)")
    add("--seeds", type=positive_whole_number, default=1, metavar="N", help="train each network so many times")


def _unless_headed(columns: Sequence[str]) -> Callable[[Path], str | None]:
    def objection(path: Path) -> str | None:
        own = path.read_bytes().partition(b"\n")[0].strip() in (b"", ",".join(columns).encode())
        return None if own else "exists, and is not a table that 'dap evaluate' wrote"

    return objection


def _mean(figures: np.ndarray, style: str) -> str:
    return format(np.nanmean(figures), style) if np.isfinite(figures).any() else "-"


def _summary(results: Mapping[str, Forecasts], several_banks: bool) -> str:
    rows = [["experiment", "predictor", "RMSE", "gain RMSE", "domains", "sizes", "chrF in range", "gain in range"]]
    for experiment, forecasts in results.items():
        for pair, predictor in sorted(forecasts, key=lambda key: key[0]):
            curves = forecasts[pair, predictor]
            errors = (_mean(tables.by_domain(curves, measure), ".4f") for measure in tables.MEASURES)
            sizes = " ".join(map(str, sorted({size for each in curves for size in each.sizes[each.scored]})))
            held = (_mean(tables.coverage(curves, of_gain)[:, 0], ".0%") for of_gain in (False, True))
            label = f"{experiment} {pair}" if several_banks else experiment
            rows.append([label, predictor, *errors, str(len(tables.names(curves))), sizes, *held])
    ranged = any(row[-1] != "-" for row in rows[1:])
    return table([row if ranged else row[:-2] for row in rows], left=2)


def run(args: argparse.Namespace) -> None:
    banks = [Bank.open(path) for path in args.bank]
    if len({(bank.setup.model, bank.setup.pair) for bank in banks}) < len(banks):
        raise DapError("two of the banks have the same model and pair, so their rows would mix; give one at a time")
    check_destination("--out", args.out, (".csv",), objection=_unless_headed(tables.ERROR_COLUMNS))
    files = {name: args.curves and args.curves / f"{name}.csv" for name in args.experiments}
    for file in files.values():
        check_destination("--curves", file, objection=_unless_headed(tables.CURVE_COLUMNS))

    domains = [domain for bank in banks for domain in bank.measured()]
    for name in files:
        EXPERIMENTS[name].split(domains)  # one that the banks cannot serve is refused before any fitting
    evaluator = Evaluator(domains, range(args.seed, args.seed + args.seeds), args.ranges)
    results: dict[str, Forecasts] = {name: {} for name in files}
    for name, file in files.items():
        for forecasts in evaluator.run(EXPERIMENTS[name], args.methods):
            results[name] |= forecasts
            if file:
                tables.write_curves(file, (tables.read_curves(file) if file.exists() else {}) | forecasts)
    if args.out:
        tables.write_errors(args.out, results)
    print(
        f"Means over held-out domains, on a scale of 0 to 1. The gain's RMSE is over sizes of {GAIN_FROM:,} and more."
    )
    print(f"\n{_summary(results, len(banks) > 1)}")
