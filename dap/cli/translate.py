"""`dap translate`"""

import argparse
import json

import dap
from dap.cli.arguments import positive_whole_number, warn
from dap.errors import DapError, spelled
from dap.systems.device import DEVICE_HELP


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", help="a folder that 'dap adapt' wrote: a model, an adapter or matches")
    add("file", metavar="FILE", help="XLIFF, a table, text with a segment on each line, or - for standard input")
    add("--out", metavar="FILE", help="the same file with its translations (default: standard output)")
    add("--model", help="the base of an adapter or of matches, if it has moved")
    add("--url", help="the endpoint of matches, if it has moved")
    add("--max-requests", type=positive_whole_number, metavar="N", help="refuse to send more to the endpoint")
    add("--device", help=DEVICE_HELP)
    add("--force", action="store_true", help="replace a file that exists")
    add("--json", action="store_true", help="print JSON; it needs --out")
    add = parser.add_argument_group("reading files").add_argument
    add("--format", choices=("text", "xliff", "csv", "tsv", "xlsx"), help="where the name misleads")
    add("--encoding", metavar="NAME", help="where it is not UTF-8, UTF-16 or Windows-1252, as cp1250")
    add("--source-column", metavar="COLUMN", help="a table's source text: a name, or a number from 1")
    add("--target-column", metavar="COLUMN", help="a table's translations; a row that has one is left alone")
    add("--sheet", metavar="NAME", help="the one sheet of a workbook to translate")


def run(args: argparse.Namespace) -> None:
    if args.json and not args.out:
        raise DapError("--json needs --out, as the translations would be printed too")
    done = dap.translate(**{name: each for name, each in vars(args).items() if name not in ("command", "run", "json")})
    if args.json:
        print(json.dumps(done.to_dict() | {"warnings": list(map(spelled, done.warnings))}, indent=2))
    elif args.out:
        print(done.to_text())
    warn(done.warnings)
