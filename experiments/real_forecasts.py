"""Run `dap forecast` on real text at each level of evidence, and write results/tables/real-forecasts.md.

    python experiments/real_forecasts.py CORPORA

A predictor trained without a domain should give what results/folds/ says.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import banks
import markdown
from banks import read
from bench import command, lines_file, pairs, timed

from dap.systems import DEFAULT_MODEL, load_translator
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

LEFT_OUT, SIZE, SEGMENTS = ("diagnoses", "erp", "everyday"), 1000, 20_000
PILOT, REHEARSED = 300, 500


def left_out(corpora: Path, domain: str, folder: Path) -> Iterator[list[str]]:
    own, bank = pairs(corpora, domain)[:SEGMENTS], banks.bank(banks.MAIN).path
    command("train", bank, "--leave-out", domain, "--out", folder / "default")
    flan = banks.bank("flan-t5-small.de-en").path
    command("train", bank, flan, "--leave-out", domain, "--method", "portable", "--out", folder / "portable")
    text = lines_file(folder / "text.txt", [source for source, _ in own])
    pilot, larger = (lines_file(folder / f"{n}.tsv", list(map("\t".join, own[:n]))) for n in (PILOT, REHEARSED))
    engine = load_translator(DEFAULT_MODEL, Pair("en", "de"))
    output = lines_file(folder / "engine.txt", engine.translate([source for source, _ in own[:PILOT]], Recipe())[0])
    model, portable = (["--predictor", str(folder / name)] for name in ("default", "portable"))
    levels = {
        "all-domains": model,
        "engine-output": [*portable, "--engine", "acme", "--pilot", pilot, "--engine-output", output],
        "pilot-gain": [*model, "--pilot", pilot],
        "rehearsal": [*model, "--pilot", larger, "--rehearse"],
    }
    for experiment, flags in levels.items():
        [held] = (each for each in read(experiment)["en-de", "default"] if each.domain == domain)
        measured, fold = ((each[held.sizes == SIZE] - each[0]).item() for each in (held.measured, held.predicted))
        ran = timed("forecast", text, "--pair", "en-de", "--sentences", str(SIZE), *flags)
        point = ran.answer["curve"][1]
        gains = (f"{gain:+.1f}" for gain in (measured, fold, point["gain"]))
        yield [domain, experiment, *gains, f"{point['gain_low']:+.1f} to {point['gain_high']:+.1f}", f"{ran.cpu:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz")
    corpora = parser.parse_args().corpora
    rows = [["Domain", "Experiment", "Measured", "The fold", "`dap forecast`", "Its 80% range", "CPU seconds"]]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DAP_CACHE"] = folder  # so that the times are those of a first run
        rows += [row for domain in LEFT_OUT for row in left_out(corpora, domain, Path(folder))]
    about = (
        f"The gain in chrF from {SIZE:,} segments. `dap forecast` follows `dap train --leave-out`, and draws its own "
        f"sample from the first {SEGMENTS:,} training sources, so it differs from the fold by sampling error. The "
        "engine is t5-small, given only by its output; its predictor learns from Flan-T5's bank too. A rehearsal is a "
        f"real one on {REHEARSED} pairs."
    )
    markdown.write("real-forecasts", "Real forecasts", [about, markdown.table(rows, left=2)])


if __name__ == "__main__":
    main()
