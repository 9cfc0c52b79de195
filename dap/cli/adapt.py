"""`dap adapt`"""

import argparse

import dap
from dap.cli.arguments import whole_number
from dap.cli.model import add_endpoint_options, add_examples_option, add_model_options, add_system_options
from dap.cli.purchase import add_outlay_options, keywords, show
from dap.cli.reading import add_reading_options
from dap.systems.device import keep_freed_memory

_TEST_HELP = "a bilingual test set; repeat it to prove each (default: the marked one among the files, or held out)"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="translations: a memory, returned batches, or folders of them")
    add("--pair", required=True, help="source and target language, like en-de")
    add("--out", required=True, metavar="FOLDER", help="a new folder, for the model or the engine's training files")
    add("--model", help="the model to adapt, as a Hugging Face name or a folder")
    add("--engine", metavar="NAME", help="an engine to write training files for, or the model's name at --url")
    add("--adapt", choices=("finetune", "matches"), help="(default: matches with --url, else finetune)")
    add("--glossary", metavar="FILE", help="terms to show in the prompt with the matches, as TBX or pairs")
    add("--recipe", metavar="FILE", help="TOML with settings that replace those of the forecast")
    add("--predictor", metavar="FOLDER", help="the one that you forecast with, for its model and recipe")
    add("--targets", metavar="FILE", help="translations of the last FILE, aligned by line")
    add("--test", action="append", metavar="FILE", help=_TEST_HELP)
    add("--report", metavar="FILE", help="write the result beside its forecast, as one .html page")
    add("--seed", type=whole_number, default=0, metavar="N", help="of the test set's draw and of training (default: 0)")
    add("--json", action="store_true", help="print JSON")
    add_model_options(parser)
    add_endpoint_options(parser)
    add_examples_option(parser)
    add_system_options(parser)
    add_outlay_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    keep_freed_memory()
    show(dap.adapt(**keywords(args)), args.json)
