"""`dap inspect`: what is read from the files, before any model loads."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

from dap.cli.arguments import warn
from dap.cli.reading import add_reading_options, reading_options
from dap.errors import spelled
from dap.text.languages import Pair
from dap.text.readers import Text, check_language, read_text
from dap.text.readers.formats import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="files, folders, or - for standard input")
    parser.add_argument("--pair", help="languages to read, such as en-de (default: the file's own)")
    parser.add_argument("--targets", metavar="FILE", help="translations of the last FILE, aligned by line or by key")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print the counts as JSON")
    output.add_argument("--text", action="store_true", help="print the source segments, one a line")
    add_reading_options(parser)


def _limits(text: Text) -> dict[str, str]:
    return {file.format: FORMATS[file.format].limits for file in text.files}


def _post_edits(text: Text) -> int:
    return sum(bool(unit.post_edit) for unit in text.units.values())


def _as_json(text: Text) -> dict[str, Any]:
    return {
        "format": 1,
        "segments": text.segments,
        "distinct": text.distinct,
        "words": text.words,
        "with_target": text.with_target,
        "untranslated": len(text.untranslated),
        "broken": [{"file": unit.file, "place": unit.place, "cause": unit.fault} for unit in text.faults],
        "conflicts": text.conflicts,
        "post_edits": _post_edits(text),
        "files": [
            {
                "name": file.name,
                "format": file.format,
                "source_languages": file.source_languages,
                "target_languages": file.target_languages,
                "segments": file.segments,
            }
            for file in text.files
        ],
        "limits": _limits(text),
        "warnings": list(map(spelled, text.warnings)),
    }


def _as_table(text: Text) -> Iterator[str]:
    for file in text.files:
        sides = (", ".join(codes) or "not stated" for codes in (file.source_languages, file.target_languages))
        yield f"{file.name}: {file.format}; source language {next(sides)}; target {next(sides)}; {file.segments:,} read"
    skipped = sum((Counter(file.skipped) for file in text.files), Counter())
    rows = [
        ("segments", text.segments, "repeats included"),
        ("repeats", text.repeats, ""),
        ("distinct", text.distinct, ""),
        ("words", text.words, "in the source, repeats included"),
        ("with a target", text.with_target, "unfinished ones included"),
        ("untranslated", len(text.untranslated), "distinct, without a usable translation"),
        *(("skipped", count, reason) for reason, count in skipped.items()),
    ]
    occasional = [
        *(("broken", count, fault) for fault, count in Counter(unit.fault for unit in text.faults).items()),
        ("conflicts", text.conflicts, "sources with several different translations"),
        ("post-edits", _post_edits(text), "distinct, by the file's own record"),
        ("left out", text.left_out, "distinct, and paid for within other segments"),
    ]
    rows += [row for row in occasional if row[1]]
    yield ""
    for label, number, remark in rows:
        yield f"{label:<14}{number:>11,}  {remark}".rstrip()
    yield ""
    for name, limits in _limits(text).items():
        yield f"Limits of {name}: {limits}."


def run(args: argparse.Namespace) -> None:
    pair = Pair.parse(args.pair) if args.pair else None
    sources: list[str] = []
    observe = (lambda unit, _: sources.append(unit.source)) if args.text else None
    text = read_text(args.files, reading_options(args, pair), args.targets, observe)
    if pair:
        check_language([*text.untranslated, *text.translated], pair.source, f"the source text of {text.name}")
    warn(text.warnings)
    lines = sources if args.text else [json.dumps(_as_json(text), indent=2)] if args.json else _as_table(text)
    # UTF-8 whatever the console's code page, so that the output can be read again.
    sys.stdout.buffer.writelines(f"{line}\n".encode(errors="replace") for line in lines)
