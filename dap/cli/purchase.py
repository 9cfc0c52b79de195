"""What `dap forecast`, `compare` and `sample` share: flags that are the Python interface's arguments, and printing."""

import argparse
import json
from pathlib import Path
from typing import Any

from dap.api import Comparison, Forecast, Purchase
from dap.cli.arguments import amount, warn, whole_number
from dap.cli.reading import add_reading_options
from dap.decision.question import UNITS
from dap.selection import RANDOM, STRATEGIES


def add_forecast_options(parser: argparse.ArgumentParser, priced: bool) -> None:
    add = parser.add_argument
    add("--pair", required=True, help="source and target language, like en-de")
    add("--rate", type=amount, required=priced, help="the price of a source word, in any currency")
    add("--rate-unit", choices=UNITS, default=UNITS[0], help="character suits text without spaces (default: word)")
    add("--test-sentences", type=whole_number, metavar="N", help="price a smaller test set, as 'dap sample' writes it")
    add("--model", help="the baseline, as a Hugging Face name or a folder (default: the predictor's, or t5-small)")
    add("--predictor", type=Path, metavar="FOLDER", help="one that 'dap train' wrote (default: the shipped one)")
    add("--seed", type=whole_number, default=0, metavar="N", help="of the draw of segments (default: 0)")
    add("--json", action="store_true", help="print JSON")
    add_reading_options(parser)


def add_strategy_option(parser: argparse.ArgumentParser) -> None:
    about = "coverage chooses the segments that teach most for their words (default: random)"
    parser.add_argument("--strategy", choices=STRATEGIES, default=RANDOM, help=about)


def keywords(args: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(args).items() if name not in ("command", "run", "json")}


def show(answer: Forecast | Comparison | Purchase, as_json: bool) -> None:
    print(json.dumps(answer.to_dict(), indent=2, allow_nan=False) if as_json else answer.to_text(), flush=True)
    warn(answer.warnings)
