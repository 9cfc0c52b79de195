"""Run `dap forecast` on real text, and write results/tables/real-forecasts.md.

    python experiments/real_forecasts.py CORPORA

A predictor trained without a domain should give what results/folds/ says, and two halves of a corpus should agree.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import banks
import markdown
from banks import read
from timing import lines_file, sources, timed

LEFT_OUT, HALVED, SIZES, SEGMENTS = ("medical", "captions"), ("it", "law", "subtitles"), (1000, 3000), 20_000
HEADER = ["chrF at 0", *(f"Gain at {size:,}" for size in SIZES)]


def forecast(segments: list[str], folder: Path, *flags: str) -> list[str]:
    file, sizes = lines_file(folder / "text.txt", segments), ",".join(map(str, SIZES))
    start, *points = timed("forecast", file, "--pair", "en-de", "--sentences", sizes, *flags).answer["curve"]
    return [f"{start['chrf']:.1f}", *(f"{point['gain']:+.1f}" for point in points)]


def left_out(corpora: Path, folder: Path) -> Iterator[list[str]]:
    yield ["Domain", "From", *HEADER]
    for held in (each for each in read("all-domains")["en-de", "default"] if each.domain in LEFT_OUT):
        gains = dict(zip(held.sizes, held.predicted - held.predicted[0], strict=True))
        yield [held.domain, "the fold", f"{held.predicted[0]:.1f}", *(f"{gains[size]:+.1f}" for size in SIZES)]
        bank, predictor = str(banks.bank(banks.MAIN).path), str(folder / held.domain)
        command = [sys.executable, "-m", "dap", "train", bank, "--leave-out", held.domain, "--out", predictor]
        subprocess.run(command, check=True)
        text = sources(corpora, held.domain)[:SEGMENTS]
        yield [held.domain, "`dap forecast`", *forecast(text, folder, "--predictor", predictor)]


def halves(corpora: Path, folder: Path) -> Iterator[list[str]]:
    yield ["Domain", "Half", *HEADER]
    for domain in HALVED:
        text = sources(corpora, domain)[:SEGMENTS]
        for name, half in (("first", text[: len(text) // 2]), ("second", text[len(text) // 2 :])):
            yield [domain, name, *forecast(half, folder)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz")
    corpora = parser.parse_args().corpora
    with tempfile.TemporaryDirectory() as folder:
        blocks = [
            "A fold scores a domain's test sentences. `dap forecast`, after `dap train --leave-out`, draws its own "
            f"from the first {SEGMENTS:,} training sources, so the two differ by sampling error.",
            markdown.table(list(left_out(corpora, Path(folder))), left=2),
            "The shipped predictor on two halves of those sources:",
            markdown.table(list(halves(corpora, Path(folder))), left=2),
        ]
    markdown.write("real-forecasts", "Real forecasts", blocks)


if __name__ == "__main__":
    main()
