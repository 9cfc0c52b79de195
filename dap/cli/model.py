"""The options that say how to run a model, shared by the commands that load one."""

import argparse

from dap.systems.device import device_name
from dap.systems.recipe import checked_prompt


def add_model_options(parser: argparse.ArgumentParser) -> None:
    example = "'Translate into {target}: {text}'"
    parser.add_argument("--prompt", type=checked_prompt, help=f"for an instruction-tuned model, like {example}")
    parser.add_argument("--device", type=device_name, help="cpu, cuda or cuda:N (default: a GPU if there is one)")
