"""`dap baseline translate` and `rerank`."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from dap.cli.arguments import warn, whole_number
from dap.deployment.deployed import Model
from dap.deployment.translating import translate_file
from dap.errors import DapError
from dap.research.pretraining.reranking import format_lists, parse_lists, rerank
from dap.storage.destinations import check_destination, unless_forced
from dap.storage.writing import write_bytes
from dap.systems import hub
from dap.systems.device import DEVICE_HELP, device_name
from dap.systems.recipe import Recipe
from dap.text.readers import ReadOptions, read_lines

if TYPE_CHECKING:
    from dap.systems.scratch.translator import ScratchTranslator

_WIDEST_BEAM = 100


def _write_lines(lines: Iterable[str], path: Path | None) -> None:
    """In UTF-8, whatever the console's encoding."""
    content = "".join(f"{line}\n" for line in lines).encode()
    if path:
        write_bytes(path, content)
    else:
        sys.stdout.buffer.write(content)


def configure_translate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="a folder that 'dap baseline train' wrote")
    add("file", metavar="FILE", help="XLIFF, a table, text with a segment on each line, or - for standard input")
    add("--out", type=Path, metavar="FILE", help="for the translations (default: standard output)")
    add("--beam", type=whole_number, default=5, metavar="N", help="default: %(default)s")
    add("--n-best", action="store_true", help="write the whole beam, in the format of Moses")
    add("--attention", type=Path, metavar="FILE", help="draw the first segment's attention to a .png or .svg")
    add("--sheet", type=Path, metavar="FILE", help="write an .xlsx on which a bilingual reader judges the translations")
    add("--device", type=device_name, help=DEVICE_HELP)
    add("--encoding", metavar="NAME", help="where it is not UTF-8, UTF-16 or Windows-1252")
    add("--force", action="store_true", help="replace files that exist")


def _line_number(place: str, position: int) -> int:
    """Or the segment's position, in a file that is not of lines."""
    return int(place.removeprefix("line ")) if place.startswith("line ") else position


def _write_n_best(translator: "ScratchTranslator", args: argparse.Namespace) -> list[tuple[int, str, str]]:
    """Returns each line's number, source and best translation."""
    lines = read_lines(args.file, ReadOptions(encoding=args.encoding))
    if not (segments := [line for line in lines if line]):
        raise DapError(f"{args.file} holds no text; give a segment on each line")
    if long := translator.too_long(segments, translator.max_tokens):
        warn([f"The model reads only the first {translator.max_tokens} tokens of {long:,} of the segments."])
    found = translator.n_best(segments, args.beam)
    lists = [next(found) if line else [("", 0.0)] for line in lines]
    _write_lines(format_lists(lists), args.out)
    return [(at, line, each[0][0]) for at, (line, each) in enumerate(zip(lines, lists, strict=True), 1) if line]


def run_translate(args: argparse.Namespace) -> None:
    if not 1 <= args.beam <= _WIDEST_BEAM:
        raise DapError(f"--beam is {args.beam}; give a number from 1 to {_WIDEST_BEAM}")
    for flag, suffixes in (("out", ()), ("attention", (".png", ".svg")), ("sheet", (".xlsx",))):
        check_destination(f"--{flag}", getattr(args, flag), suffixes, [args.file], unless_forced(args.force))
    from dap.systems.scratch import storage
    from dap.systems.scratch.translator import ScratchTranslator

    translator = ScratchTranslator.load(args.model, device=args.device)
    if args.attention and translator.vocabulary.design.architecture == "transformer":
        raise DapError("--attention draws that of a gru or an lstm, and this model is a transformer")
    if args.n_best:
        rows = _write_n_best(translator, args)
    else:
        recipe = Recipe(beam=args.beam, max_tokens=translator.max_tokens)
        identity = ascii((hub.revision(str(args.model)), args.beam))
        model = Model(storage.read_pair(args.model), recipe, identity, lambda: translator)
        done = translate_file(model, args.file, args.out, ReadOptions(encoding=args.encoding))
        warn(done.warnings)
        rows = [(_line_number(row[0], at), *row[1:]) for at, row in enumerate(done.rows, 1)]
    if args.sheet:
        from dap.research.pretraining.sheet import render

        write_bytes(args.sheet, render(rows))
    if args.attention:
        from dap.research.pretraining.pictures import draw_attention

        if not draw_attention(*translator.attention(*rows[0][1:]), args.attention):
            warn([f"The font of {args.attention} lacks some of these characters; an .svg uses your viewer's fonts."])


def configure_rerank(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="a folder that 'dap baseline train' wrote")
    add("file", metavar="FILE", help="source text, a segment on each line")
    add("lists", metavar="N_BEST", help="lines like '0 ||| translation ||| features ||| score'")
    add("--weight", type=float, default=0.5, help="of MODEL's score, from 0 to 1 (default: %(default)s)")
    add("--out", type=Path, metavar="FILE", help="for the translations chosen (default: standard output)")
    add("--device", type=device_name, help=DEVICE_HELP)
    add("--encoding", metavar="NAME", help="where it is not UTF-8, UTF-16 or Windows-1252")
    add("--force", action="store_true", help="replace a file that exists")


def run_rerank(args: argparse.Namespace) -> None:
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
    translator = ScratchTranslator.load(args.model, device=args.device)
    _write_lines(rerank(lists, translator.log_probabilities(pairs), args.weight), args.out)
