"""`dap sample`"""

import argparse

import dap
from dap.cli.settings import add_settings, run_with
from dap.project.commands import SAMPLE


def configure(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, SAMPLE, required=("files", "out"))


def run(args: argparse.Namespace) -> None:
    run_with(dap.sample, args)
