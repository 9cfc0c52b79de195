"""`dap adapt`"""

import argparse

import dap
from dap.cli.arguments import whole_number
from dap.cli.model import add_model_options
from dap.cli.purchase import add_outlay_options, keywords, show
from dap.cli.reading import add_reading_options
from dap.systems.device import keep_freed_memory


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="translations: a memory, returned batches, or folders of them")
    add("--pair", required=True, help="source and target language, like en-de")
    add("--out", required=True, metavar="FOLDER", help="a new folder, for the model or the engine's training files")
    add("--model", help="the model to fine-tune, as a Hugging Face name or a folder")
    add("--engine", metavar="NAME", help="in place of --model: an engine to write training files for")
    add("--predictor", metavar="FOLDER", help="the one that you forecast with, for its model and recipe")
    add("--targets", metavar="FILE", help="translations of the last FILE, aligned by line")
    add("--test", metavar="FILE", help="a bilingual test set (default: the marked one among the files, or held out)")
    add("--report", metavar="FILE", help="write the result beside its forecast, as one .html page")
    add("--seed", type=whole_number, default=0, metavar="N", help="of the test set's draw and of training (default: 0)")
    add("--json", action="store_true", help="print JSON")
    add_model_options(parser)
    add_outlay_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    keep_freed_memory()
    show(dap.adapt(**keywords(args)), args.json)
