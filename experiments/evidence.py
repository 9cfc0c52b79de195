"""Write results/tables/evidence.md: what each level of evidence, and a bank of two domains, does for the gain."""

from collections.abc import Iterator

import errors
import markdown
from banks import read

from dap.evaluation.held_out import GAIN_FROM

MAIN = "en-de"
LEVELS = {  # the experiments with the domain left out, and with its model or pair too
    "The source text": ("all-domains", "portable"),
    "A pilot, and an engine's output": ("engine-output", "engine-output-portable"),
    "A pilot, and the model": ("pilot-gain", "pilot-gain-portable"),
    "A rehearsal on 500 pairs": ("rehearsal", "rehearsal-portable"),
}
TRAINED_ON = {
    "portable": "The other banks",
    "pooled-2": "Those and two of its domains",
    "pooled": "Those and all of it",
}


def ours(experiment: str) -> str:
    return "portable" if experiment == "portable" else "default"


def levels(across: bool, bank: str) -> Iterator[list[str]]:
    yield ["Given", "Domains", "RMSE", "`mean-curve`", "Ratio", "Inside its range", "Width"]
    for given, experiments in LEVELS.items():
        stored = read(experiments[across])
        own, rival = stored[bank, ours(experiments[across])], stored[bank, "mean-curve"]
        yield [
            given,
            str(len(own)),
            *(f"{errors.mean(each, 'gain_rmse'):.3f}" for each in (own, rival)),
            errors.with_interval(errors.ratio(own, rival, "gain_rmse")),
            *errors.held_and_width(own, True),
        ]


def pooling(banks: list[str]) -> Iterator[list[str]]:
    yield ["Trained on", *banks]
    for name, trained_on in TRAINED_ON.items():
        yield [trained_on, *(f"{errors.mean(read(name)[bank, ours(name)], 'gain_rmse'):.3f}" for bank in banks)]


def page() -> Iterator[str]:
    yield (
        f"The gain's RMSE is over sizes of {GAIN_FROM:,} and more, on a scale of 0 to 1. Ranges are the gain's, "
        "at every size, with widths in points. Brackets hold 95% bootstrap intervals over domains. A pilot is a "
        "domain's first training pairs. A rehearsal is its anchor at 300, scored on 200 test pairs; the truth is then "
        "the other test pairs."
    )
    yield f"## The domain left out: {MAIN}"
    yield markdown.table(list(levels(False, MAIN)))
    banks = list(dict.fromkeys(bank for bank, _ in read("portable")))
    for bank in banks:
        yield f"## The domain and its model or pair left out: {bank}"
        yield markdown.table(list(levels(True, bank)))
    yield "## What a bank of one's own adds"
    yield "The gain's RMSE from the source text alone, with the domain left out of every bank."
    yield markdown.table(list(pooling(banks)))


def main() -> None:
    markdown.write("evidence", "Levels of evidence", page())


if __name__ == "__main__":
    main()
