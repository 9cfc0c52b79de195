"""`dap forecast`"""

import argparse
from pathlib import Path

import dap
from dap.cli.arguments import amount, sizes, whole_number
from dap.cli.purchase import add_forecast_options, keywords, show
from dap.translators.allocator import keep_freed_memory


def _observed(text: str) -> dict[int, float]:
    try:
        scores = [(whole_number(size), float(chrf)) for size, chrf in (part.split("=") for part in text.split(","))]
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of scores; write it like 0=48.1,500=53.0") from error
    if len(dict(scores)) < len(scores):
        raise argparse.ArgumentTypeError(f"{text!r} names a size twice; give the mean of its runs")
    return dict(scores)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="source text: files, folders, or - for standard input")
    add("--sentences", type=sizes, metavar="N,N", help="what do so many translated segments gain?")
    add("--target", metavar="CHRF", help="how many segments for this score? Like 62, +5 or +10%%")
    add("--budget", type=amount, metavar="MONEY", help="what does this buy? Needs --rate")
    add("--max-cost-per-point", type=amount, metavar="MONEY", help="the most that a further chrF point is worth")
    add("--have", type=whole_number, metavar="N", help="segments translated already (default: those in the files)")
    add("--pilot", metavar="FILE", help="50 to 500 reference translations, which pin today's score")
    add("--pilot-target", metavar="FILE", help="translations aligned with --pilot by line")
    add("--targets", metavar="FILE", help="translations of FILE so far, aligned by line; they set --have")
    add("--observed", type=_observed, default={}, metavar="N=CHRF,...", help="your own runs, scored by 'dap score'")
    add("--plot", type=Path, metavar="FILE", help="draw the curve to a .png or .svg")
    add("--report", type=Path, metavar="FILE", help="write the plan as one .html page")
    add_forecast_options(parser, priced=False)


def run(args: argparse.Namespace) -> None:
    keep_freed_memory()
    show(dap.forecast(**keywords(args)), args.json)
