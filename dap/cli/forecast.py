"""`dap forecast`"""

import argparse

import dap
from dap.cli.settings import add_settings, run_with
from dap.project.commands import FORECAST


def configure(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, FORECAST)


def run(args: argparse.Namespace) -> None:
    run_with(dap.forecast, args)
