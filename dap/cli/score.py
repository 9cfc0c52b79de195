"""`dap score`"""

import argparse

import dap
from dap.cli.settings import add_settings, run_with
from dap.project.commands import SCORE


def configure(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, SCORE)


def run(args: argparse.Namespace) -> None:
    """The outputs take every file that is named, and the last is the references unless a plan has those."""
    files = args.hypotheses
    if "references" not in args and len(files) > 1:
        args.references = files.pop()
    args.hypotheses = {name: name for name in files}
    run_with(dap.score, args)
