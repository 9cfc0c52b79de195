"""`dap plan`"""

import argparse
import sys
from pathlib import Path

import dap
from dap.cli.settings import add_settings, run_with
from dap.errors import DapError
from dap.project.commands import PLAN
from dap.project.start import write_start


def configure(parser: argparse.ArgumentParser) -> None:
    about = "Write a commented plan file, with a domain for each folder."
    parser.add_argument("--init", type=Path, nargs="+", metavar="FOLDER", default=argparse.SUPPRESS, help=about)
    add_settings(parser, PLAN)


def run(args: argparse.Namespace) -> None:
    if "init" not in args:
        run_with(dap.plan, args)
        return
    if args.json or any(name in args for name in PLAN.fields if name != "file"):
        raise DapError("--init only writes the plan file; put in your figures, then run dap plan without it")
    file = Path(getattr(args, "file", PLAN.fields["file"].default))
    write_start(file, args.init)
    print(f"Wrote {file}. Put in your budget, languages and rates, and run dap plan again.", file=sys.stderr)
