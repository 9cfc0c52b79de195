"""The options that name a domain's parallel text, shared by `dap measure` and `dap bank`."""

import argparse
from pathlib import Path

from dap.cli.arguments import positive_whole_number
from dap.cli.reading import add_reading_options, reading_options
from dap.errors import DapError
from dap.observations.bank.records import check_domain_name
from dap.observations.measuring.plan import DomainFiles, Files
from dap.text.languages import Pair


def add_domain_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--domain", help="a name for this text in the bank")
    parser.add_argument("--family", help="a name for related domains, which evaluation leaves out together")
    parser.add_argument(
        "--train", type=Path, nargs="+", metavar="FILE", help="training pairs, in the order to use them"
    )
    parser.add_argument("--test", type=Path, nargs="+", metavar="FILE", help="held-out pairs")
    parser.add_argument("--train-target", type=Path, metavar="FILE", help="translations aligned with --train by line")
    parser.add_argument("--test-target", type=Path, metavar="FILE", help="translations aligned with --test by line")
    parser.add_argument("--scored", type=positive_whole_number, metavar="N", help="test pairs to score (default 500)")
    parser.add_argument("--labse", action="store_true", help="also store the LaBSE cosine, a download of 1.8 GB")
    parser.add_argument("--text-only", action="store_true", help="only the features that need no translating")
    add_reading_options(parser)


def require(args: argparse.Namespace, *names: str) -> None:
    if missing := [f"--{name}" for name in names if getattr(args, name) is None]:
        raise DapError(f"give {', '.join(missing)}; see 'dap {args.command} --help'")


def domain_files(args: argparse.Namespace, pair: Pair) -> DomainFiles:
    require(args, "domain", "train", "test")
    check_domain_name(args.domain)
    train, test = Files(tuple(args.train), args.train_target), Files(tuple(args.test), args.test_target)
    for path in (*train.paths, *test.paths):
        if str(path) != "-" and not path.exists():
            raise DapError(f"{path} does not exist; check the name")
    options = reading_options(args, pair)
    return DomainFiles(args.domain, train, test, options, args.family, args.scored, args.labse, args.text_only)
