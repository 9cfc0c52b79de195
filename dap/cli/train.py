"""`dap train`"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from dap.cli.arguments import warn, whole_number
from dap.errors import DapError
from dap.observations.bank.store import Bank
from dap.predictors import storage
from dap.predictors.methods import METHODS
from dap.predictors.predictor import ENOUGH_DOMAINS, LABSE, train


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bank", type=Path, nargs="+", help="a folder that 'dap measure' wrote, then any others to learn from too")
    add("--out", type=Path, required=True, metavar="PREDICTOR", help="the folder to store the predictor in")
    add("--method", choices=METHODS, default="default", metavar="NAME", help=f"one of {', '.join(METHODS)}")
    add("--leave-out", nargs="+", default=[], metavar="DOMAIN", help="domains not to learn from")
    add("--seed", type=whole_number, default=0, metavar="N", help="of the training (default: 0)")


def run(args: argparse.Namespace) -> None:
    banks, method = [Bank.open(path) for path in args.bank], METHODS[args.method]
    if len({bank.setup for bank in banks}) < len(banks):
        raise DapError("two of the banks have the same model, pair and recipe; join them with 'dap bank merge'")
    if method.portable and len({(bank.setup.model, bank.setup.pair) for bank in banks}) < 2:
        raise DapError(f"{args.method} learns its errors from a model or pair left out; give a bank of another one too")
    storage.check_folder(args.out)
    banks[0].check_domains(args.leave_out)
    measured = [domain for bank in banks for domain in bank.measured()]
    domains = [domain for domain in measured if domain.name not in args.leave_out]
    if banks[1:] and not any(domain.setup == banks[0].setup for domain in domains):
        raise DapError(f"{banks[0].path} has no domain with its features, size 0 and another size; measure two or more")
    progress = partial(tqdm, desc="leaving out each domain", unit="domain", leave=False, disable=None)
    predictor = train(args.method, domains, args.seed, progress)
    storage.save(predictor, args.out)

    rmse = np.mean([np.sqrt(np.mean((each.level_error + each.gain_errors) ** 2)) for each in predictor.out_of_fold])
    print(
        f"Trained {args.method} on {len(domains)} domains at sizes {', '.join(map(str, predictor.sizes))}, "
        f"and wrote it to {args.out}. Its RMSE on a domain left out averages {rmse:.1f} chrF points."
    )
    stored = {corpus.domain for bank in banks for corpus in bank.corpora()}
    if unready := sorted(stored - {domain.name for domain in measured}):
        warn([f"Left out {', '.join(unready)}: a domain needs its features, size 0 and another size."])
    if LABSE in set(method.features) - set(predictor.features):
        warn(["It does without the LaBSE cosine, which the bank lacks; 'dap bank refresh --labse' adds it."])
    if predictor.method is not method:
        warn(["It is of an older form, as the bank lacks some features; 'dap bank refresh' adds them."])
    if len(domains) < ENOUGH_DOMAINS:
        remedy = " Name DaP's own banks, in results/curves, after yours." * method.pools_banks
        warn([f"With fewer than {ENOUGH_DOMAINS} domains, forecasts and their ranges are rough.{remedy}"])
