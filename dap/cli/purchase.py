"""What `dap forecast`, `compare` and `sample` share: flags that are the Python interface's arguments, and printing."""

import argparse
import json
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from dap.cli.arguments import amount, warn, whole_number
from dap.cli.reading import add_reading_options
from dap.errors import spelled
from dap.selection import RANDOM, STRATEGIES


class Answer(Protocol):
    @property
    def warnings(self) -> list[str]: ...

    def to_dict(self) -> dict[str, Any]: ...

    def to_text(self) -> str: ...


def add_stakes_options(parser: argparse.ArgumentParser) -> None:
    add, fee = parser.add_argument_group("what quality is worth").add_argument, partial(amount, zero=True)
    add("--words-per-year", type=amount, metavar="N", help="that are post-edited")
    add("--years", type=amount, default=2, metavar="N", help="in which the purchase must pay back (default: 2)")
    add("--editing-cost", type=amount, metavar="MONEY", help="of such a word (default: 70%% of the rate)")
    add("--fixed-cost", type=fee, default=0, metavar="MONEY", help="of adapting and hosting (default: 0)")
    add(
        "--saving-per-point",
        type=fee,
        metavar="PERCENT",
        help="of editing time, for a point of chrF (default: about 1.3)",
    )


def add_outlay_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rate", type=amount, help="the price of a source word, for the payback of the measured gain")
    about = "what the translations cost (default: their words at --rate)"
    parser.add_argument("--spent", type=partial(amount, zero=True), metavar="MONEY", help=about)
    add_stakes_options(parser)


def add_forecast_options(parser: argparse.ArgumentParser, priced: bool) -> None:
    add = parser.add_argument
    add("--pair", required=True, help="source and target language, like en-de")
    add("--rate", type=amount, required=priced, help="the price of a source word, in any currency")
    add("--rate-unit", choices=("word", "character"), default="word", help="character suits text without spaces")
    add("--max-cost-per-point", type=amount, metavar="MONEY", help="what a point is worth, in place of a payback")
    add(
        "--test-sentences",
        type=whole_number,
        metavar="N",
        help="the test set's size (default: a third of the job at most)",
    )
    add("--model", help="the system to adapt, as a Hugging Face name or a folder")
    add("--engine", metavar="NAME", help="in place of --model: a vendor's engine, or the model behind --url")
    add("--predictor", type=Path, metavar="FOLDER", help="one that 'dap train' wrote (default: the shipped one)")
    add("--seed", type=whole_number, default=0, metavar="N", help="of the draw of segments (default: 0)")
    add("--json", action="store_true", help="print JSON")
    add_stakes_options(parser)
    add_reading_options(parser)


def add_strategy_option(parser: argparse.ArgumentParser) -> None:
    about = "coverage chooses the segments that teach most for their words (default: random)"
    parser.add_argument("--strategy", choices=STRATEGIES, default=RANDOM, help=about)


def keywords(args: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(args).items() if name not in ("command", "run", "json")}


def show(answer: Answer, as_json: bool) -> None:
    fields = answer.to_dict() if as_json else {}
    if "warnings" in fields:
        fields["warnings"] = list(map(spelled, fields["warnings"]))
    print(json.dumps(fields, indent=2, allow_nan=False) if as_json else answer.to_text(), flush=True)
    warn(answer.warnings)
