"""`dap compare`"""

import argparse

import dap
from dap.cli.settings import add_settings, run_with
from dap.project.commands import COMPARE


def configure(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, COMPARE)


def run(args: argparse.Namespace) -> None:
    run_with(dap.compare, args)
