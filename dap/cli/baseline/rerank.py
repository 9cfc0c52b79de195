"""`dap baseline rerank`"""

import argparse
from pathlib import Path

from dap.cli.baseline.output import write_lines
from dap.errors import DapError
from dap.research.pretraining.reranking import parse_lists, rerank
from dap.storage.destinations import check_destination, unless_forced
from dap.text.readers import ReadOptions, read_lines


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="a folder that 'dap baseline train' wrote")
    add("file", metavar="FILE", help="source text, a segment on each line")
    add("lists", metavar="N_BEST", help="lines like '0 ||| translation ||| features ||| score'")
    add("--weight", type=float, default=0.5, help="of MODEL's score, from 0 to 1 (default: %(default)s)")
    add("--out", type=Path, metavar="FILE", help="for the translations chosen (default: standard output)")
    add("--encoding", metavar="NAME", help="where it is not UTF-8, UTF-16 or Windows-1252")
    add("--force", action="store_true", help="replace a file that exists")


def run(args: argparse.Namespace) -> None:
    if not 0 <= args.weight <= 1:
        raise DapError(f"--weight is {args.weight}; give a number from 0 to 1")
    check_destination("--out", args.out, (), [args.file, args.lists], unless_forced(args.force))
    options = ReadOptions(encoding=args.encoding)
    sources = read_lines(args.file, options)
    if not any(sources):
        raise DapError(f"{args.file} holds no text; give a segment on each line")
    lists = parse_lists(read_lines(args.lists, options), sources, args.lists)
    from dap.systems.scratch.translator import ScratchTranslator

    pairs = [(source, text) for source, candidates in zip(sources, lists, strict=True) for text, _ in candidates]
    write_lines(rerank(lists, ScratchTranslator.load(args.model).log_probabilities(pairs), args.weight), args.out)
