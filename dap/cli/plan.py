"""`dap plan`"""

import argparse
import sys
from pathlib import Path

import dap
from dap.cli.purchase import keywords, show
from dap.errors import DapError
from dap.purchase.jobs import BATCH_FORMATS
from dap.purchase.start import write_start
from dap.systems.device import DEVICE_HELP, device_name, keep_freed_memory


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, nargs="?", default=Path("plan.toml"), metavar="PLAN", help="default: plan.toml")
    add("--init", type=Path, nargs="+", metavar="FOLDER", help="write a commented PLAN, with a domain for each folder")
    add("--out", type=Path, metavar="FOLDER", help="write the next batches there, and count them as spent")
    add("--reissue", type=Path, metavar="FOLDER", help="write what is still out there again, at no new cost")
    add("--batch-format", choices=BATCH_FORMATS, default=BATCH_FORMATS[0], help="of the batches (default: xlf)")
    add("--report", type=Path, metavar="FILE", help="write the plan as one .html page")
    add("--rehearse", action="store_true", help="measure what your translations gain; takes minutes for each domain")
    add("--device", type=device_name, help=DEVICE_HELP)
    add("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    if args.init:
        if args.out or args.reissue or args.report or args.rehearse or args.json:
            raise DapError("--init only writes the plan file; put in your figures, then run dap plan without it")
        write_start(args.file, args.init)
        print(f"Wrote {args.file}. Put in your budget, languages and rates, and run dap plan again.", file=sys.stderr)
        return
    keep_freed_memory()
    given = {name: value for name, value in keywords(args).items() if name != "init"}
    show(dap.plan(**given), args.json)
