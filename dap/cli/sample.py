"""`dap sample`: the segments to translate, and a test set, drawn as the forecast assumed."""

import argparse
from pathlib import Path

import dap
from dap.cli.arguments import warn, whole_number
from dap.cli.purchase import add_strategy_option, keywords
from dap.cli.reading import add_reading_options
from dap.purchase.sampling import owned_file
from dap.selection import RANDOM
from dap.text.readers.walk import counted
from dap.text.segments import TEST_SEGMENTS, count_words


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="files, folders, or - for standard input")
    add("--sentences", type=whole_number, required=True, metavar="N", help="how many segments to buy")
    add("--out", type=Path, required=True, metavar="FILE", help="the batch: .xlf, .xlsx, .csv or .txt")
    add("--pair", help="languages, such as en-de (default: the file's own)")
    add("--targets", metavar="FILE", help="translations of FILE so far, aligned by line")
    add("--have", type=whole_number, default=0, metavar="N", help="segments translated already, to be left out")
    add(
        "--test-sentences",
        type=whole_number,
        metavar="N",
        help=f"size of the test set, or 0 for none (default: a quarter of the text, at most {TEST_SEGMENTS})",
    )
    add("--seed", type=whole_number, default=0, metavar="N", help="the forecast's seed (default: 0)")
    add_strategy_option(parser)
    add("--force", action="store_true", help="overwrite existing files, unless they hold translations")
    add_reading_options(parser)


def _size(segments: list[str]) -> str:
    return f"{counted(len(segments), 'segment')}, {counted(sum(map(count_words, segments)), 'word')}"


def run(args: argparse.Namespace) -> None:
    sample = dap.sample(**keywords(args))
    warn(sample.warnings)
    if sample.translated:
        print(f"Left out {counted(sample.translated, 'segment')} that came with a translation.")
    if sample.bought:
        earlier = "an earlier batch" if args.strategy == RANDOM else f"an earlier batch with --strategy {args.strategy}"
        print(f"Left out the first {counted(sample.bought, 'segment')} of the draw, as bought in {earlier}.")
    if sample.batch:
        print(f"Wrote {_size(sample.batch)} to {args.out}.")
    for part, sources in sample.owned.items():
        what = f"The sources of a {'test set' if part == 'test' else part} from your memory, {_size(sources)},"
        print(f"{what} are in {owned_file(args.out, part)}: that is for your engine, not for translators.")
    if sample.kept_test:
        print(f"Kept {sample.test_file}: it holds the same test set already.")
    elif sample.test:
        print(f"Wrote a test set of {_size(sample.test)} to {sample.test_file}.")
        if sample.bought:
            print("It is the earlier batch's test set, so it needs translating only once.")
