"""Measure what t5-small gains on the documents that it was tuned on, and on other documents.

    python experiments/documents.py CORPORA

Some documents are set aside, and give the test set of new documents. Of the rest, `whole` takes whole documents, as a
team's memory holds them, and `random` draws segments from them all, as the banks do. Either way, the other test set is
held out at random from what was taken. Each model is trained once and scored on both. A run that is in the file is
not repeated, and one that was cut off goes on from its checkpoint.
"""

import argparse
import csv
import lzma
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dap.adaptation.finetuning import fine_tune
from dap.metrics.chrf import chrf
from dap.storage.writing import write_csv
from dap.systems import DEFAULT_MODEL, Checkpoint, Translator, load_translator
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

FILE = Path(__file__).parent.parent / "results" / "documents.csv"
DOMAINS = ("supportchat", "buddhist", "manpages", "fantasydialogue", "photomanual")
DRAWS = ("whole", "random")
RUNS = [(domain, draw, 1000) for draw in DRAWS for domain in DOMAINS]
RUNS += [(domain, draw, size) for size in (300, 3000) for draw in DRAWS for domain in DOMAINS[:2]]
COLUMNS = ["domain", "draw", "sentences", "documents"]
COLUMNS += [f"{test}_{figure}" for test in ("same", "new") for figure in ("start", "gain", "error")]
TESTED = 300
SET_ASIDE = 0.3  # of the documents
PAIR = Pair("en", "de")


class Segment(NamedTuple):
    source: str
    target: str
    document: str


def read(corpora: Path, domain: str) -> list[Segment]:
    """The training pairs whose document is known, in the file's order, which is random."""
    pairs, documents = (
        lzma.decompress((corpora / "en-de" / f"{domain}.{name}.xz").read_bytes())
        .decode()
        .removesuffix("\n")
        .split("\n")
        for name in ("train.tsv", "documents.txt")
    )
    rows = ([*pair.split("\t"), document] for pair, document in zip(pairs, documents, strict=True) if document)
    return list(map(Segment._make, rows))


def split(segments: Sequence[Segment], draw: str, size: int) -> tuple[list[Segment], list[Segment], list[Segment]]:
    """The pairs to train on, a test set of the same documents, and one of new documents."""
    generator = np.random.default_rng(0)
    documents = generator.permutation(sorted({each.document for each in segments}))
    place = {name: at / len(documents) for at, name in enumerate(documents)}
    new = [each for each in segments if place[each.document] < SET_ASIDE]
    rest = [each for each in segments if place[each.document] >= SET_ASIDE]
    if draw == "whole":
        rest.sort(key=lambda each: place[each.document])
    taken = [rest[at] for at in generator.permutation(size + TESTED)]
    return taken[TESTED:], taken[:TESTED], new[:TESTED]


def scores(translator: Translator, test: Sequence[Segment]) -> np.ndarray:
    outputs, _ = translator.translate([each.source for each in test], Recipe())
    return chrf(outputs, [each.target for each in test]).segments


@cache
def unadapted(test: tuple[Segment, ...]) -> np.ndarray:
    return scores(load_translator(DEFAULT_MODEL, PAIR), test)


def standard_error(gains: np.ndarray, test: Sequence[Segment]) -> float:
    """Of the mean gain, with each document as one draw."""
    _, documents = np.unique([each.document for each in test], return_inverse=True)
    return float(np.linalg.norm(np.bincount(documents, gains - gains.mean())) / len(gains))


def measure(segments: Sequence[Segment], draw: str, size: int, checkpoint: Path) -> list[str]:
    train, *tests = split(segments, draw, size)
    pairs = [(each.source, each.target) for each in train]
    tuned, _ = fine_tune(DEFAULT_MODEL, PAIR, pairs, Recipe(), checkpoint=Checkpoint(checkpoint))
    row = [str(len({each.document for each in train}))]
    for test in tests:
        before = unadapted(tuple(test))
        gains = scores(tuned, test) - before
        row += [f"{figure:.2f}" for figure in (before.mean(), gains.mean(), standard_error(gains, test))]
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz and .documents.txt.xz")
    parser.add_argument("--out", type=Path, default=FILE)
    parser.add_argument("--up-to", type=int, default=len(RUNS), metavar="N", help="stop after the first N runs")
    args = parser.parse_args()
    table = list(csv.reader(args.out.read_text().splitlines())) if args.out.exists() else [COLUMNS]
    for domain, draw, size in RUNS[: args.up_to]:
        if (run := [domain, draw, str(size)]) not in [row[:3] for row in table]:
            checkpoint = args.out.with_name(f"{'-'.join(run)}.safetensors")
            table.append(run + measure(read(args.corpora, domain), draw, size, checkpoint))
            write_csv(args.out, table)
            checkpoint.unlink(missing_ok=True)
            print(*table[-1], flush=True)


if __name__ == "__main__":
    main()
