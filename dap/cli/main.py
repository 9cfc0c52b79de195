"""The `dap` command."""

import argparse
import gc
import importlib
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from dap.errors import DapError

# Each is a module of dap.cli with `configure(parser)` and `run(args)`, imported only when it is called.
COMMANDS = {
    "forecast": "forecast the learning curve of a source text, and what it costs",
    "inspect": "show what DaP reads from your files",
    "sample": "write the segments to translate, and a test set",
    "compare": "split one budget across several domains",
    "measure": "fine-tune a model at several sizes and store the scores in a bank",
    "bank": "show, merge, refresh or add to banks of measured curves",
    "train": "fit a predictor on a bank",
    "evaluate": "score predictors on domains left out of a bank",
    "score": "compute the chrF that DaP forecasts, for your own translations",
    "baseline": "train a translation model from scratch, where there is none to download",
    "cache": "show or clear the features that forecasts have cached",
    "data": "download public corpora to build a bank from",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DapError(f"{message}; see '{self.prog} --help'")


def _run(arguments: Sequence[str]) -> None:
    parser = _Parser(prog="dap", description="Know what translated data will buy before paying for it.")
    parser.add_argument("--version", action="version", version=f"dap {version('dap-mt')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name in arguments[:1]:
            module = importlib.import_module(f"dap.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(arguments or ["--help"])
    args.run(args)
    sys.stdout.flush()


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        _run(sys.argv[1:] if arguments is None else arguments)
    except BrokenPipeError:
        # The reader has gone, as with `| head`; keep Python from complaining as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (DapError, OSError) as error:
        print(f"dap: error: {' '.join(str(error).split())}", file=sys.stderr)
        return 2
    except MemoryError:
        print("dap: error: out of memory; close other programs or give less input, and run again", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("dap: interrupted", file=sys.stderr)
        return 130
    return 0


def program() -> int:
    """`main` as a whole process. The million lasting objects that a model brings need no collecting."""
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()
    return status
