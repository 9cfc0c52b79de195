"""`dap baseline translate`"""

import argparse
from pathlib import Path

from dap.cli.arguments import warn, whole_number
from dap.cli.baseline.output import write_lines
from dap.errors import DapError
from dap.research.pretraining.reranking import format_lists
from dap.storage.destinations import check_destination, unless_forced
from dap.storage.writing import write_bytes
from dap.text.readers import ReadOptions, read_lines

_WIDEST_BEAM = 100


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="a folder that 'dap baseline train' wrote")
    add("file", metavar="FILE", help="source text, a segment on each line, or - for standard input")
    add("--out", type=Path, metavar="FILE", help="for the translations (default: standard output)")
    add("--beam", type=whole_number, default=5, metavar="N", help="default: %(default)s")
    add("--n-best", action="store_true", help="write the whole beam, in the format of Moses")
    add("--attention", type=Path, metavar="FILE", help="draw the first segment's attention to a .png or .svg")
    add("--sheet", type=Path, metavar="FILE", help="write an .xlsx on which a bilingual reader judges the translations")
    add("--encoding", metavar="NAME", help="where it is not UTF-8, UTF-16 or Windows-1252")
    add("--force", action="store_true", help="replace files that exist")


def run(args: argparse.Namespace) -> None:
    if not 1 <= args.beam <= _WIDEST_BEAM:
        raise DapError(f"--beam is {args.beam}; give a number from 1 to {_WIDEST_BEAM}")
    for flag, suffixes in (("out", ()), ("attention", (".png", ".svg")), ("sheet", (".xlsx",))):
        check_destination(f"--{flag}", getattr(args, flag), suffixes, [args.file], unless_forced(args.force))
    lines = read_lines(args.file, ReadOptions(encoding=args.encoding))
    if not (segments := [line for line in lines if line]):
        raise DapError(f"{args.file} holds no text; give a segment on each line")
    from dap.systems.scratch.translator import ScratchTranslator

    translator = ScratchTranslator.load(args.model)
    if args.attention and translator.vocabulary.design.architecture == "transformer":
        raise DapError("--attention draws that of a gru or an lstm, and this model is a transformer")
    if long := translator.too_long(segments, translator.max_tokens):
        warn([f"The model reads only the first {translator.max_tokens} tokens of {long:,} of the segments."])
    found = translator.n_best(segments, args.beam)
    lists = [next(found) if line else [("", 0.0)] for line in lines]
    write_lines(format_lists(lists) if args.n_best else (each[0][0] for each in lists), args.out)
    rows = [(at, line, each[0][0]) for at, (line, each) in enumerate(zip(lines, lists, strict=True), 1) if line]
    if args.sheet:
        from dap.research.pretraining.sheet import render

        write_bytes(args.sheet, render(rows))
    if args.attention:
        from dap.research.pretraining.pictures import draw_attention

        if not draw_attention(*translator.attention(*rows[0][1:]), args.attention):
            warn([f"The font of {args.attention} lacks some of these characters; an .svg uses your viewer's fonts."])
