"""The commands of `dap`, and the choice of one."""

import argparse
import importlib
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import NoReturn

from dap.errors import DapError

# Each is a module of dap.cli with `configure(parser)` and `run(args)`, imported only when it is called.
FOR_BUYERS = {
    "serve": "do the whole job in a browser, from your files to a proven gain",
    "forecast": "forecast the learning curve of a source text, and what it costs",
    "plan": "plan a whole purchase across domains and languages, and write its batches",
    "inspect": "show what DaP reads from your files",
    "sample": "write the segments to translate, and a test set",
    "adapt": "fine-tune a model on your translations and prove the gain, or export them for an engine",
    "translate": "translate text, XLIFF or a table with what was adapted",
    "score": "score translations, and test their gain over a baseline's",
    "compare": "split one budget across several domains",
    "cache": "show or clear the features that forecasts have cached",
}
RESEARCH = {
    "measure": "fine-tune a model at several sizes and store the scores in a bank",
    "bank": "show, merge, refresh or add to banks of measured curves",
    "train": "fit a predictor on a bank",
    "evaluate": "score predictors on domains left out of a bank",
    "baseline": "train a translation model from scratch, where there is none to download",
    "data": "download public corpora to build a bank from",
}
COMMANDS = FOR_BUYERS | RESEARCH


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DapError(f"{message}; see '{self.prog} --help'")


def _listed(title: str, commands: Mapping[str, str]) -> str:
    return "\n".join([f"{title}:", *(f"  {name:<11}{summary}" for name, summary in commands.items())])


def run(arguments: Sequence[str]) -> None:
    about = ["Know what translated data will buy before paying for it.", _listed("commands", FOR_BUYERS)]
    parser = _Parser(
        prog="dap",
        usage="dap COMMAND [--help] ...",
        description="\n\n".join([*about, _listed("for research", RESEARCH)]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"dap {version('dap-mt')}")
    commands = parser.add_subparsers(
        dest="command", required=True, metavar="COMMAND", prog="dap", help=argparse.SUPPRESS
    )
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, description=summary, allow_abbrev=False)
        if name in arguments[:1]:
            module = importlib.import_module(f"dap.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    args, rest = parser.parse_known_args(arguments or ["--help"])
    if rest and ("files" not in args or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:  # a file that was added to the end of an earlier command
        args.files += rest
    args.run(args)
