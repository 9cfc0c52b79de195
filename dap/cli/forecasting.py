"""The flags that `dap forecast` and `dap compare` share."""

import argparse
from pathlib import Path

from dap.cli.arguments import amount, whole_number
from dap.cli.reading import add_reading_options
from dap.forecasting.findings import Settings
from dap.planning.offer import UNITS
from dap.planning.question import Terms
from dap.text.languages import Pair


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


def settings(args: argparse.Namespace) -> Settings:
    return Settings(Pair.parse(args.pair), args.model, args.predictor, args.seed)


def terms(args: argparse.Namespace) -> Terms:
    return Terms(args.rate, args.rate_unit, args.test_sentences)
