"""The flags of every command that reads text."""

import argparse

from dap.text.languages import Pair
from dap.text.readers import ReadOptions
from dap.text.readers.formats import FORMATS
from dap.text.readers.options import SPLITS


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading files")
    group.add_argument(
        "--format", choices=FORMATS, metavar="NAME", help=f"where the name misleads: {', '.join(FORMATS)}"
    )
    group.add_argument("--encoding", metavar="NAME", help="where it is not UTF-8, UTF-16 or Windows-1252, as cp1250")
    group.add_argument("--source-column", metavar="COLUMN", help="a table's source text: a name, or a number from 1")
    group.add_argument("--target-column", metavar="COLUMN", help="a table's translations: a name, or a number from 1")
    group.add_argument("--sheet", metavar="NAME", help="the one sheet of a workbook to read")
    group.add_argument(
        "--split",
        choices=SPLITS,
        help="split plain text and documents into sentences, or keep lines and paragraphs whole "
        "(default: split documents, and plain text that holds paragraphs)",
    )


def reading_options(args: argparse.Namespace, pair: Pair | None) -> ReadOptions:
    return ReadOptions(pair, args.encoding, args.source_column, args.target_column, args.format, args.sheet, args.split)
