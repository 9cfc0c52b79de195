"""`dap forecast`"""

import argparse
import os
from pathlib import Path

from dap.cli.arguments import amount, sizes, warn, whole_number
from dap.cli.forecasting import add_forecast_options, settings, terms
from dap.cli.reading import reading_options
from dap.curves.curve import NO_LEVEL
from dap.errors import DapError
from dap.forecasting import findings
from dap.planning.plan import Plan, make_plan
from dap.planning.question import Goal, Question
from dap.report.as_json import plan_json
from dap.report.terminal import plan_text
from dap.storage.writing import write_bytes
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
    add("--target", type=Goal.parse, metavar="CHRF", help="how many segments for this score? Like 62, +5 or +10%%")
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


def _check_destination(flag: str, path: Path | None, suffixes: tuple[str, ...], inputs: list[str]) -> None:
    if path is None:
        return
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise DapError(f"{flag} cannot write {path}; give the name of a {' or '.join(suffixes)} file")
    if path.exists() and any(Path(given).exists() and path.samefile(given) for given in inputs):
        raise DapError(f"{path} is one of the files being read; choose another {flag}")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise DapError(f"{flag} cannot write in {folder}; choose another place")


def _write_files(plan: Plan, args: argparse.Namespace) -> None:
    if args.plot:
        from dap.report.plot import picture

        write_bytes(args.plot, picture(plan, args.plot.suffix[1:].lower()))
    if args.report:
        from dap.report.page import page

        write_bytes(args.report, page(plan))


def run(args: argparse.Namespace) -> None:
    chosen = settings(args)
    question = Question(terms(args), args.sentences, args.target, args.budget, args.max_cost_per_point)
    question.check()
    if args.pilot_target and not args.pilot:
        raise DapError("--pilot-target needs its source text; give --pilot too")
    findings.check_observed(args.observed)
    _check_destination("--plot", args.plot, (".png", ".svg"), args.files)
    _check_destination("--report", args.report, (".html", ".htm"), args.files)
    trained = findings.find_predictor(chosen)
    if trained.portable and args.target and args.target.needs_level and not (args.pilot or args.observed):
        raise DapError(NO_LEVEL)
    text = findings.read_source(args.files, reading_options(args, chosen.pair), chosen.pair, args.targets)
    pilot, warnings = (
        findings.read_pilot(args.pilot, chosen.pair, args.encoding, args.pilot_target) if args.pilot else ([], [])
    )

    keep_freed_memory()
    found = findings.examine(text, trained, args.seed, findings.Evidence(args.have, pilot, args.observed))
    found.warnings.extend(warnings)
    plan = make_plan(found, question)
    _write_files(plan, args)
    print(plan_json(plan) if args.json else plan_text(plan), flush=True)
    warn(plan.warnings)
