"""`dap train`"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from dap.bank.store import Bank
from dap.cli.arguments import warn, whole_number
from dap.predictors import METHODS, storage
from dap.predictors.trained import ENOUGH_DOMAINS, train


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bank", type=Path, help="a folder that 'dap measure' wrote")
    add("--out", type=Path, required=True, metavar="PREDICTOR", help="the folder to store the predictor in")
    add("--method", choices=METHODS, default="default", metavar="NAME", help=f"one of {', '.join(METHODS)}")
    add("--leave-out", nargs="+", default=[], metavar="DOMAIN", help="domains not to learn from")
    add("--seed", type=whole_number, default=0, metavar="N", help="of the training (default: 0)")


def run(args: argparse.Namespace) -> None:
    bank = Bank.open(args.bank)
    storage.check_destination(args.out)
    bank.check_domains(args.leave_out)
    measured = bank.measured()
    domains = [domain for domain in measured if domain.name not in args.leave_out]
    progress = partial(tqdm, desc="leaving out each domain", unit="domain", leave=False, disable=None)
    trained = train(args.method, bank.setup, domains, args.seed, progress)
    storage.save(trained, args.out)

    rmse = np.mean([np.sqrt(np.mean((each.held_out - each.measured) ** 2)) for each in trained.known])
    print(
        f"Trained {args.method} on {len(domains)} domains at sizes {', '.join(map(str, trained.sizes))}, "
        f"and wrote it to {args.out}. Its RMSE on a domain left out averages {rmse:.1f} chrF points."
    )
    if unready := sorted({corpus.domain for corpus in bank.corpora()} - {domain.name for domain in measured}):
        warn([f"Left out {', '.join(unready)}: a domain needs its features, size 0 and another size."])
    if len(domains) < ENOUGH_DOMAINS:
        warn([f"With fewer than {ENOUGH_DOMAINS} domains, forecasts and their ranges are rough."])
