"""`dap adapt`"""

import argparse

import dap
from dap.cli.settings import add_settings, run_with
from dap.project.commands import ADAPT


def configure(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, ADAPT)


def run(args: argparse.Namespace) -> None:
    run_with(dap.adapt, args)
