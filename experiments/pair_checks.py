"""How often the checks of pairs object to real translations, how much they catch of spoilt ones, and what they cost.

python experiments/pair_checks.py CORPORA POST_EDITS

POST_EDITS is the table of MTPEdocs: a header, then a document, a source, and each engine's output and its post-edit.
Every alarm is printed, as real corpora hold some broken pairs.
"""

import argparse
import contextlib
import gc
import itertools
import lzma
import os
import shutil
import tempfile
import time
import timeit
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from banks import RESULTS

import dap
from dap.storage.writing import write_csv
from dap.text.checks.pairs import GARBLED, SHIFTED, STAND_IN, faults
from dap.text.checks.pairs_overlap import holding
from dap.text.language_check import check_language
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_text
from dap.text.segments import normalise

Pairs = list[tuple[str, str]]
ROWS = 300  # of a file that is spoilt
TIMED = 100_000
BLOCK = 50_000  # as the readers check them


def rows_of(path: Path) -> list[list[str]]:
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as file:
        return [list(map(normalise, line.split("\t"))) for line in file]


def corpora(folder: Path, post_edits: Path) -> Iterator[tuple[str, str, Pairs]]:
    """Each with its name and its target language."""
    for test in sorted(folder.glob("*-*/*.test.tsv.xz")):
        rows = rows_of(test) + rows_of(test.with_name(test.name.replace(".test.", ".train.")))
        name = f"{test.parent.name}/{test.name.partition('.')[0]}"
        yield name, Pair.parse(test.parent.name).target, [(source, target) for source, target in rows]
    header, *rows = rows_of(folder / "multiway" / "messages.tsv.xz")
    for column, language in enumerate(header[1:], 1):
        yield f"en-{language}/messages", language, [(row[0], row[column]) for row in rows]
    header, *rows = rows_of(post_edits)
    for column, name in enumerate(header[2:], 2):
        yield f"ja-en/{name}", "en", [(row[1], row[column]) for row in rows]


def found_in(pairs: Pairs, language: str) -> dict[int, str]:
    return faults([source for source, _ in pairs], [target for _, target in pairs], language)


def alarms(name: str, pairs: Pairs, language: str) -> list[int]:
    causes: Counter[str] = Counter()
    for start in range(0, len(pairs), BLOCK):
        for row, cause in found_in(pairs[start : start + BLOCK], language).items():
            causes[cause if cause in (GARBLED, SHIFTED, STAND_IN) else "foreign"] += 1
            print(name, start + row, cause, *pairs[start + row], sep="\t")
    return [causes[cause] for cause in (SHIFTED, "foreign", STAND_IN, GARBLED)]


def spoilt(pairs: Pairs, french: Pairs | None) -> Iterator[tuple[str, Pairs, range]]:
    """Each kind of fault, a file that has it, and the rows that do."""
    for count in (10, 30, ROWS):
        rows = range((ROWS - count) // 2, (ROWS + count) // 2)
        shifted = [(pairs[row][0], pairs[row + (row in rows)][1]) for row in range(ROWS)]
        yield f"{count} shifted by a row", shifted, rows
    for count in (1, 10, ROWS):
        rows = range((ROWS - count) // 2, (ROWS + count) // 2)
        if french:
            yield f"{count} in French", [french[row] if row in rows else pairs[row] for row in range(ROWS)], rows
    rows = range(5, ROWS, 30)
    yield "10 say TODO", [(pairs[row][0], "TODO") if row in rows else pairs[row] for row in range(ROWS)], rows


def seconds(work: Callable[[], object], runs: int = 2) -> str:
    """The least of several runs, each with an empty cache."""
    times = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as cache:
            os.environ["DAP_CACHE"] = cache
            times.append(timeit.timeit(work, timer=time.process_time, number=1, setup=gc.enable))
    return f"{min(times):.2f}"


def export(path: Path) -> None:
    """In a new folder, as the books would remember an earlier run's test set."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        dap.adapt(path, "en-de", engine="any", out="export")


def costs(folder: Path) -> Iterator[tuple[str, str]]:
    sentence = "Any sentence that is long enough makes the identifier of languages load. " * 3
    yield "loading the identifier of languages, once", seconds(lambda: check_language([sentence], "en", ""), 1)
    pairs = [(row[0], row[1]) for row in rows_of(folder / "en-de" / "it.train.tsv.xz")[:TIMED]]
    options = ReadOptions(Pair("en", "de"))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "pairs.tsv")
        path.write_text("".join("\t".join(pair) + "\n" for pair in pairs), encoding="utf-8")
        names = itertools.count()

        def copy() -> Path:
            """Under a new name, as a process remembers a large file that it has read."""
            return Path(shutil.copy(path, path.with_stem(f"copy-{next(names)}")))

        steps = {
            "reading without the checks": lambda: read_text([copy()], replace(options, checked=False)),
            "reading with the checks": lambda: read_text([copy()], options),
            "finding the pairs that hold one of 500": lambda: holding(pairs[500:], pairs[:500]),
            "reading, checking and exporting": lambda: export(copy()),
        }
        for step, work in steps.items():
            yield f"{TIMED} pairs: {step}", seconds(work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("post_edits", type=Path)
    args = parser.parse_args()
    write_csv(RESULTS / "benchmarks" / "pair_checks.csv", [["step", "cpu_seconds"], *costs(args.corpora)])
    table: list[list[Any]] = []
    trials = defaultdict(list)
    for name, language, pairs in corpora(args.corpora, args.post_edits):
        table.append([name, len(pairs), *alarms(name, pairs, language)])
        other = args.corpora / f"{name.replace('en-de', 'en-fr')}.test.tsv.xz"
        french = [(row[0], row[1]) for row in rows_of(other)] if language == "de" and other.exists() else None
        for kind, file, rows in spoilt(pairs, french):
            found = found_in(file, language)
            caught = sum(row in found for row in rows)
            trials[kind].append((caught / len(rows), len(found) - caught))
    table.append(["all", *(sum(row[column] for row in table) for column in range(1, 6))])
    header = ["corpus", "pairs", "shifted", "foreign", "note", "garbled"]
    write_csv(RESULTS / "tables" / "pair_alarms.csv", [header, *table])
    summary = [
        [kind, len(each), *(f"{sum(column) / len(each):.2f}" for column in zip(*each, strict=True))]
        for kind, each in trials.items()
    ]
    header = [f"rows_of_{ROWS}", "corpora", "share_caught", "other_rows_left_out"]
    write_csv(RESULTS / "tables" / "pair_catches.csv", [header, *summary])


if __name__ == "__main__":
    main()
