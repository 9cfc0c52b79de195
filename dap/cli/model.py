"""The options that say how to reach and prompt a system, shared by the commands that run one."""

import argparse

from dap.cli.arguments import positive_whole_number
from dap.systems.base import MAX_REQUESTS, checked_url
from dap.systems.device import DEVICE_HELP, device_name
from dap.systems.recipe import checked_prompt


def add_device_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", type=device_name, help=DEVICE_HELP)


def add_model_options(parser: argparse.ArgumentParser) -> None:
    example = "'Translate into {target}: {text}'"
    parser.add_argument("--prompt", type=checked_prompt, help=f"for an instruction-tuned model, like {example}")
    add_device_option(parser)


def add_endpoint_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--url", type=checked_url, help="an OpenAI-compatible endpoint; its key is in DAP_API_KEY")
    parser.add_argument(
        "--max-requests",
        type=positive_whole_number,
        default=MAX_REQUESTS,
        metavar="N",
        help=f"refuse to send more to --url (default {MAX_REQUESTS})",
    )


def add_examples_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--examples", type=positive_whole_number, metavar="N", help="matches in a prompt (default 3)")


def add_system_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--system", metavar="FILE.py:NAME", help="your own system, as a class or object in that file")
    parser.add_argument(
        "--system-name", metavar="NAME", help="the name to store its translations under (default: the file's digest)"
    )
