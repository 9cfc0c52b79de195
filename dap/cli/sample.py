"""`dap sample`: the segments to translate, and a test set, drawn as the forecast assumed."""

import argparse
from pathlib import Path

from dap.cli.arguments import positive_whole_number, warn, whole_number
from dap.cli.reading import add_reading_options, reading_options
from dap.errors import DapError
from dap.selection.random import TEST_SEGMENTS, draw
from dap.storage.writing import write_bytes
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, Text, check_language, read_text
from dap.text.readers.document import Unit
from dap.text.readers.walk import counted
from dap.text.segments import count_words
from dap.text.writers import Batch, Entry, render, writer_for


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="files, folders, or - for standard input")
    add("--sentences", type=positive_whole_number, required=True, metavar="N", help="how many segments to write")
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
    add("--force", action="store_true", help="overwrite existing files")
    add_reading_options(parser)


def _check_free(path: Path, args: argparse.Namespace) -> None:
    if path.is_dir():
        raise DapError(f"{path} is a folder; give --out the name of a file")
    inputs = filter(None, [*args.files, args.targets])
    if path.exists() and any(Path(given).exists() and path.samefile(given) for given in inputs):
        raise DapError(f"{path} is one of the files being read; choose another --out")
    if path.exists() and not args.force:
        raise DapError(f"{path} exists; choose another --out, or give --force to overwrite it")


def _keeps_test_file(path: Path, test: list[str], force: bool) -> bool:
    """Whether an earlier batch's file holds this test set. Not even --force discards translations of it."""
    try:
        earlier = read_text([path], ReadOptions(format=writer_for(path)))
    except DapError:
        return False
    return {*earlier.untranslated, *earlier.translated} == set(test) and (earlier.with_target > 0 or not force)


def _select(text: Text, bought: int, args: argparse.Namespace) -> tuple[list[str], list[str]]:
    if not text.untranslated:
        raise DapError(f"every segment of {text.name} has a translation already; give text that is not translated yet")
    drawn = draw(text.untranslated, args.seed)
    left = max(0, len(drawn.pool) - bought)
    if args.sentences > left:
        taken = f"the test set takes {len(drawn.test):,}" + (f" and --have {bought:,}" if bought else "")
        raise DapError(
            f"you don't have that much text: {text.name} has {counted(len(text.untranslated), 'distinct segment')} to "
            f"translate, of which {taken}; " + (f"give --sentences {left} or fewer" if left else "add more text")
        )
    if (args.test_sentences or 0) > len(drawn.test):
        raise DapError(
            f"the test set is a quarter of the text and at most {TEST_SEGMENTS} segments; "
            f"give --test-sentences {len(drawn.test)} or fewer"
        )
    return drawn.pool[bought : bought + args.sentences], drawn.test[: args.test_sentences]


def _languages(text: Text, pair: Pair | None) -> tuple[str | None, str | None]:
    if pair:
        return pair.source, pair.target
    sources = {code for file in text.files for code in file.source_languages}
    targets = {code for file in text.files for code in file.target_languages}
    return sources.pop() if len(sources) == 1 else None, targets.pop() if len(targets) == 1 else None


def _size(segments: list[str]) -> str:
    return f"{counted(len(segments), 'segment')}, {counted(sum(map(count_words, segments)), 'word')}"


def run(args: argparse.Namespace) -> None:
    pair = Pair.parse(args.pair) if args.pair else None
    writer_for(args.out)
    _check_free(args.out, args)
    test_path = args.out.with_suffix(f".test{args.out.suffix}")
    first: dict[str, tuple[str, str, str | None]] = {}

    def remember(unit: Unit, file: str) -> None:
        if unit.fuzzy or not unit.target:
            first.setdefault(unit.source, (file, unit.place, unit.markup))

    text = read_text(args.files, reading_options(args, pair), args.targets, remember)
    if pair:
        check_language(text.untranslated, pair.source, f"the source text of {text.name}")
    bought = max(0, args.have - len(text.translated))
    batch, test = _select(text, bought, args)
    kept = bool(test) and test_path.is_file() and _keeps_test_file(test_path, test, args.force)

    def content(name: str, segments: list[str], start: int) -> bytes:
        entries = []
        for number, source in enumerate(segments, start):
            file, place, markup = first[source]
            # A file's name need not be valid Unicode.
            entries.append(Entry(number, source, f"{file}, {place}".encode(errors="replace").decode(), markup))
        return render(Batch(name, entries, *_languages(text, pair)), args.out)

    files = {args.out: content("batch", batch, bought + 1)}
    if test and not kept:
        _check_free(test_path, args)
        files[test_path] = content("test", test, 1)
    for path, data in files.items():
        write_bytes(path, data)

    warn(text.warnings)
    if text.translated:
        print(f"Left out {counted(len(text.translated), 'segment')} that came with a translation.")
    if bought:
        print(f"Left out the first {counted(bought, 'segment')} of the draw, as bought in an earlier batch.")
    print(f"Wrote {_size(batch)} to {args.out}.")
    if kept:
        print(f"Kept {test_path}: it holds the same test set already.")
    elif test:
        print(f"Wrote a test set of {_size(test)} to {test_path}.")
        if bought:
            print("It is the earlier batch's test set, so it needs translating only once.")
    elif args.test_sentences is None:
        warn(["There is too little text to set a test set aside."])
