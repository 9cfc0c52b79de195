"""`dap forecast`"""

import argparse
from functools import partial
from pathlib import Path

import dap
from dap.cli.arguments import amount, sizes, whole_number
from dap.cli.model import add_endpoint_options, add_examples_option, add_model_options
from dap.cli.purchase import add_forecast_options, add_strategy_option, keywords, show
from dap.systems.device import keep_freed_memory


def _observed(text: str) -> dict[int, float] | str:
    if ("=" not in text and not text[:1].isdigit()) or Path(text).exists():
        return text
    try:
        scores = [(whole_number(size), float(chrf)) for size, chrf in (part.split("=") for part in text.split(","))]
    except ValueError as error:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a list of scores; write it like 0=48.1,500=53.0, or name a result's file"
        ) from error
    if len(dict(scores)) < len(scores):
        raise argparse.ArgumentTypeError(f"{text!r} names a size twice; give the mean of its runs")
    return dict(scores)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="source text: files, folders, or - for standard input")
    add("--sentences", type=sizes, metavar="N,N", help="what do so many translated segments gain?")
    add("--target", metavar="SCORE", help="how many segments for this score? Like 62, +5 or +10%%")
    add("--budget", type=amount, metavar="MONEY", help="the most to spend, test set included. Needs --rate")
    add("--have", type=whole_number, metavar="N", help="segments translated already (default: those in the files)")
    add("--targets", metavar="FILE", help="translations of FILE so far, aligned by line; they set --have")
    add("--metric", default="chrf", help="of --observed, --target and the answer: chrf, bleu, or like comet:0-1")
    add("--plot", type=Path, metavar="FILE", help="draw the curve to a .png or .svg")
    add("--report", type=Path, metavar="FILE", help="write the plan as one .html page")
    add("--adapt", choices=("finetune", "matches", "all"), help="default: matches with --url, and otherwise finetune")
    add("--token-price", type=partial(amount, zero=True), default=0, metavar="MONEY", help="of a million prompt tokens")
    add_examples_option(parser)
    add_endpoint_options(parser)
    add_strategy_option(parser)
    add_model_options(parser)
    add_forecast_options(parser, priced=False)
    add = parser.add_argument_group("evidence that narrows the range").add_argument
    add("--pilot", metavar="FILE", help="about 300 reference translations, which pin the score and sharpen the gain")
    add("--pilot-target", metavar="FILE", help="translations aligned with --pilot by line")
    add("--pilot-source-column", metavar="COLUMN", help="of a pilot in a table: a name, or a number from 1")
    add("--pilot-target-column", metavar="COLUMN", help="likewise")
    add("--engine-output", metavar="FILE", help="the --engine's translations of the pilot's sources")
    add("--rehearse", action="store_true", help="adapt on your memory or on parts of the pilot, and score the rest")
    add("--glossary", type=Path, metavar="FILE", help="TBX or a table of terms; a rehearsal measures what they add")
    add(
        "--write-glossary", type=Path, metavar="FILE", help="write the pilot's recurring corrections as a .csv of terms"
    )
    add("--ray", metavar="ADDRESS", help="rehearse on this Ray cluster")
    add("--observed", type=_observed, action="append", metavar="N=SCORE,...", help="your own runs, or a result.json")


def run(args: argparse.Namespace) -> None:
    keep_freed_memory()
    show(dap.forecast(**keywords(args)), args.json)
