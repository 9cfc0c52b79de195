"""`dap compare`"""

import argparse
from pathlib import Path

from dap.cli.arguments import amount, warn
from dap.cli.forecasting import add_forecast_options, settings, terms
from dap.cli.reading import reading_options
from dap.errors import DapError
from dap.forecasting import findings
from dap.planning.comparison import compare
from dap.report.as_json import comparison_json
from dap.report.terminal import comparison_text
from dap.translators.allocator import keep_freed_memory


def _volumes(text: str) -> list[float]:
    return [amount(part) for part in text.split(",")]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("domains", nargs="+", metavar="DOMAIN", help="a file or a folder for each domain")
    add("--budget", type=amount, required=True, metavar="MONEY", help="the sum to split")
    add("--volumes", type=_volumes, metavar="N,N", help="each domain's traffic (default: the words in its files)")
    add_forecast_options(parser, priced=True)


def run(args: argparse.Namespace) -> None:
    chosen = settings(args)
    if len({Path(domain).resolve() for domain in args.domains}) < max(2, len(args.domains)):
        raise DapError("give two or more different domains, each once; for a single one, use 'dap forecast'")
    if args.volumes and len(args.volumes) != len(args.domains):
        raise DapError(f"--volumes has {len(args.volumes)} numbers for {len(args.domains)} domains; give one for each")
    trained, options = findings.find_predictor(chosen), reading_options(args, chosen.pair)
    texts = [findings.read_source([domain], options, chosen.pair) for domain in args.domains]

    keep_freed_memory()
    baseline = findings.baseline_for(trained)
    found = [findings.examine(text, trained, args.seed, findings.Evidence(), baseline) for text in texts]
    comparison = compare(found, args.volumes, args.budget, terms(args))
    print(comparison_json(comparison) if args.json else comparison_text(comparison), flush=True)
    warn(comparison.warnings)
