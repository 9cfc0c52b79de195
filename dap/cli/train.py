"""`dap train`"""

import argparse
from pathlib import Path

from dap.cli.arguments import warn, whole_number
from dap.errors import DapError
from dap.forecasting import storage
from dap.forecasting.predictor import DEFAULT, LABSE, NAMES, joined, train
from dap.observations.bank.store import Bank
from dap_features.repetition import REPETITION


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bank", type=Path, nargs="+", help="a folder that 'dap measure' wrote, then any others to learn from too")
    add("--out", type=Path, required=True, metavar="PREDICTOR", help="the folder to store the predictor in")
    add("--method", choices=NAMES, default=DEFAULT, metavar="NAME", help=f"one of {', '.join(NAMES)}")
    add("--leave-out", nargs="+", default=[], metavar="DOMAIN", help="domains not to learn from")
    add("--alone", action="store_true", help="do not learn from the banks that DaP ships")
    add("--seed", type=whole_number, default=0, metavar="N", help="of the training (default: 0)")


def run(args: argparse.Namespace) -> None:
    banks = [Bank.open(path) for path in args.bank]
    if len({bank.setup for bank in banks}) < len(banks):
        raise DapError("two of the banks have the same model, pair and recipe; join them with 'dap bank merge'")
    storage.check_folder(args.out)
    banks[0].check_domains(args.leave_out)
    measured = [domain for bank in banks for domain in bank.measured()]
    domains = [domain for domain in measured if domain.name not in args.leave_out]
    if (count := sum(domain.setup == banks[0].setup for domain in domains)) < 2:
        raise DapError(
            f"a predictor needs at least two domains with their features, size 0 and another size, and {banks[0].path} "
            f"has {count}; measure more, or give a single domain's scores to 'dap forecast' as --observed"
        )
    predictor = train(args.method, domains, args.seed)
    storage.save(predictor if args.alone else joined(predictor, storage.shipped(), args.leave_out), args.out)

    sizes = ", ".join(map(str, sorted({int(size) for domain in domains for size in domain.sizes})))
    print(f"Trained {args.method} on {len(domains)} domains at sizes {sizes}, and wrote it to {args.out}.")
    stored = {corpus.domain for bank in banks for corpus in bank.corpora()}
    if unready := sorted(stored - {domain.name for domain in measured}):
        warn([f"Left out {', '.join(unready)}: a domain needs its features, size 0 and another size."])
    if predictor.method and LABSE in set(predictor.method.features) - set(predictor.features):
        warn(["It does without the LaBSE cosine, which the bank lacks; 'dap bank refresh --labse' adds it."])
    if not predictor.method and any(REPETITION[0] not in domain.profile.names for domain in domains):
        warn(["The bank lacks the repetition features, so its texts count as average; 'dap bank refresh' adds them."])
