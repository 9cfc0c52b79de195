"""`dap compare`"""

import argparse

import dap
from dap.cli.arguments import amount
from dap.cli.purchase import add_forecast_options, keywords, show
from dap.systems.device import keep_freed_memory


def _volumes(text: str) -> list[float]:
    return [amount(part) for part in text.split(",")]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("domains", nargs="+", metavar="DOMAIN", help="a file or a folder for each domain")
    add("--budget", type=amount, required=True, metavar="MONEY", help="the sum to split")
    add("--volumes", type=_volumes, metavar="N,N", help="each domain's traffic (default: the words in its files)")
    add_forecast_options(parser, priced=True)


def run(args: argparse.Namespace) -> None:
    keep_freed_memory()
    show(dap.compare(**keywords(args)), args.json)
