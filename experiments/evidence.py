"""Write results/tables/evidence.md: the error by evidence and by system, an engine's start, and new documents."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import errors
import kept
import markdown
import matches
import numpy as np
import published_systems
import starts
from banks import read

from dap.research.evaluation.held_out import GAIN_FROM, HeldOut

Rows = Iterator[list[object]]
MAIN = "en-de"
TEXT = "Source text"
REDRAWN = "Source text, drawn afresh"
OUTPUT = "An engine's output on 300 pairs"
SAMPLE = "The model and 300 pairs"
REHEARSAL = "A rehearsal on 500 pairs"
NEW_DOMAIN = {TEXT: "all-domains", REDRAWN: "redrawn", OUTPUT: "engine-output"}
NEW_DOMAIN |= {SAMPLE: "pilot-gain", REHEARSAL: "rehearsal"}
NEW_FAMILY = {given: f"{name}-families" for given, name in NEW_DOMAIN.items()} | {TEXT: "families"}
NEW_SYSTEM = {TEXT: "portable", OUTPUT: "engine-output-portable", REHEARSAL: "rehearsal-portable"}
AS_ENGINE = {TEXT: "engine-portable", OUTPUT: "engine-pilot-portable"}
SYSTEMS = {MAIN: "t5-small en-de", "en-fr": "t5-small en-fr", "en-ro": "t5-small en-ro", "en-de t5-base": "t5-base"}
SYSTEMS |= {"de-en": "Flan-T5-small", "en-de SmolLM2-135M-Instruct": "SmolLM2-135M"}
TRAINED_ON = {
    "engine-portable": "None, and named as an engine",
    "portable": "None",
    "pooled-2": "Two",
    "pooled": "All the others",
}
RANGES = ["Held", "Width", "Interval score"]
BANDS = (0, 20, 35, 50, 60, 100)  # of the starting score


def held_out(experiment: str, pairs: list[str], predictor: str = "") -> list[HeldOut]:
    stored, name = read(experiment), predictor or ("portable" if experiment == "portable" else "default")
    return [replace(each, domain=f"{pair} {each.domain}") for pair in pairs for each in stored[pair, name]]


def scored(own: list[HeldOut], rival: list[HeldOut]) -> list[object]:
    ratio = errors.with_interval(errors.ratio(own, rival, "gain_rmse"))
    return [f"{100 * errors.mean(own, 'gain_rmse'):.1f}", ratio, *errors.ranges(own, of_gain=True)]


def levels() -> Rows:
    yield ["Left out", "Given", "Error", "To `mean-curve`'s", *RANGES]
    mean = held_out("all-domains", [MAIN], "mean-curve")
    yield ["The domain", "Nothing: `mean-curve`", *scored(mean, mean)]
    cases = {"The domain": NEW_DOMAIN, "Its family": NEW_FAMILY, "The domain and system": NEW_SYSTEM}
    for left_out, experiments in cases.items():
        pairs = list(SYSTEMS) if experiments is NEW_SYSTEM else [MAIN]
        for given, name in experiments.items():
            yield [left_out, given, *scored(held_out(name, pairs), held_out(name, pairs, "mean-curve"))]
    for given, name in AS_ENGINE.items():
        rival = held_out(NEW_SYSTEM[given], list(SYSTEMS), "mean-curve")
        yield ["Both, named as an engine", given, *scored(held_out(name, list(SYSTEMS)), rival)]


def systems() -> Rows:
    yield ["System left out", "Domains", "Source text", "An engine's output", "A rehearsal"]
    for pair, system in SYSTEMS.items():
        found = [(held_out(name, [pair]), held_out(name, [pair], "mean-curve")) for name in NEW_SYSTEM.values()]
        cells = (
            f"{errors.ratio(own, rival, 'gain_rmse')[0]:.2f}, {errors.ranges(own, True)[0]}" for own, rival in found
        )
        yield [system, len(found[0][0]), *cells]


def pooling() -> Rows:
    yield ["Domains of its own bank", *SYSTEMS.values()]
    for name, own in TRAINED_ON.items():
        yield [own, *(f"{100 * errors.mean(held_out(name, [pair]), 'gain_rmse'):.1f}" for pair in SYSTEMS)]


def _published(label: str, runs: list[dict[str, str]]) -> list[object]:
    gain, own, low, high, mean, line = np.array(
        [[run[name] for run in runs] for name in published_systems.GAINS], float
    )
    own, mean, line = (np.sqrt(np.mean((each - gain) ** 2)) for each in (own, mean, line))
    ranges = errors.held(gain, low, high)
    return [label, f"{len(runs):,}", f"{own:.1f}", f"{own / mean:.2f}", f"{line / mean:.2f}", *ranges]


def published() -> Iterator[str]:
    runs = list(csv.DictReader(published_systems.FILE.read_text(encoding="utf-8-sig").splitlines()))
    header = ["Runs", "Error", "To the mean's", "A line's, to the mean's", *RANGES]
    folds = {name: [run for run in runs if run["left_out"] == name] for name in published_systems.LEFT_OUT}
    yield markdown.table([["Left out", *header], *(_published(f"The {name}", own) for name, own in folds.items())])
    for name, own in folds.items():
        parts = {f"{a} to {b}": [run for run in own if a <= float(run["start"]) < b] for a, b in pairwise(BANDS)}
        parts |= {study: [run for run in own if run["study"] == study] for study in sorted({r["study"] for r in own})}
        yield f"With the {name} left out:"
        yield markdown.table([["Starting score, or study", *header], *(_published(*each) for each in parts.items())])


def matched() -> Iterator[str]:
    stored, rows = read("matches"), [["Left out", "Given", "Error", "To `mean-curve`'s", *RANGES]]
    curves = [["Bank", "Domain", "Memory", "chrF at 0", "Gain", "From text", "Its range", "The best match alone"]]
    for bank, left_out in matches.LEFT_OUT.items():
        own = {name: stored[bank, name] for name in (matches.TEXT, matches.REHEARSED, matches.CONTROL)}
        for given, name in (("Source text", matches.TEXT), ("A rehearsal", matches.REHEARSED)):
            rows.append([left_out, given, *map(str, scored(own[name], stored[bank, f"{name} mean-curve"]))])
        control = scored(own[matches.CONTROL], stored[bank, f"{matches.TEXT} mean-curve"])[:2]
        rows.append([left_out, "Control: the best match's own score", *map(str, control), "", "", ""])
        for held, alone in zip(own[matches.TEXT], own[matches.CONTROL], strict=True):
            gains = (f"{each[-1] - each[0]:+.1f}" for each in (held.measured, held.predicted))
            ends = " to ".join(f"{held.ranges[end][-1]:+.1f}" for end in ("gain_low", "gain_high"))
            known = [bank, held.domain, f"{held.sizes[-1]:,}", f"{held.measured[0]:.1f}"]
            curves.append([*known, *gains, ends, f"{alone.predicted[-1] - alone.predicted[0]:+.1f}"])
    yield from (markdown.table(each, left=2) for each in (rows, curves))


def page() -> Iterator[str]:
    yield (
        f"An error is the gain's RMSE in chrF points over sizes of {GAIN_FROM:,} and more, as a mean over domains. "
        "Ranges are the gain's, at every size. Brackets hold 95% bootstrap intervals over domains."
    )
    yield from ("## Levels of evidence", markdown.table(list(levels()), left=2))
    yield from ("## Each system", "The error as a share of `mean-curve`'s, and the gains that the range held.")
    yield markdown.table(list(systems()))
    yield from ("## What a bank of one's own adds", "The error from source text alone, beside the other models' banks.")
    yield markdown.table(list(pooling()))
    yield from ("## Published systems", "Each is forecast as an engine. The error is pooled over runs.", *published())
    yield from ("## Matches in the prompt", "Only each curve's largest size counts.", *matched())
    yield from ("## Where an engine starts", *starts.blocks())
    yield from ("## New documents", *kept.blocks())


def main() -> None:
    markdown.write("evidence", "Evidence and systems", page())


if __name__ == "__main__":
    main()
