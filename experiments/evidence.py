"""Write results/tables/evidence.md: what each level of evidence, and a bank of two domains, does for the gain."""

from collections.abc import Iterator
from dataclasses import replace

import errors
import markdown
from banks import read

from dap.research.evaluation.held_out import GAIN_FROM, HeldOut

MAIN = "en-de"
LEVELS = {  # the experiments with the domain left out, and with its model too
    "The source text": ("all-domains", "portable"),
    "A pilot, and an engine's output": ("engine-output", "engine-output-portable"),
    "A pilot, and the model": ("pilot-gain", "pilot-gain-portable"),
    "A rehearsal on 500 pairs": ("rehearsal", "rehearsal-portable"),
}
TRAINED_ON = {
    "portable": "Other models' banks",
    "pooled-2": "All other banks, and two of its domains",
    "pooled": "All other banks, and all of it",
}


def ours(experiment: str) -> str:
    return "portable" if experiment == "portable" else "default"


def held_out(experiment: str, banks: list[str], predictor: str) -> list[HeldOut]:
    stored = read(experiment)
    return [replace(each, domain=f"{bank} {each.domain}") for bank in banks for each in stored[bank, predictor]]


def levels(across: bool, banks: list[str]) -> Iterator[list[str]]:
    yield ["Given", "Domains", "RMSE", "`mean-curve`", "Ratio", "Inside its range", "Width"]
    for given, experiments in LEVELS.items():
        name = experiments[across]
        own, rival = (held_out(name, banks, predictor) for predictor in (ours(name), "mean-curve"))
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
    yield markdown.table(list(levels(False, [MAIN])))
    banks = list(dict.fromkeys(bank for bank, _ in read("portable")))
    yield "## The domain and its model left out"
    yield "The portable predictor reads nothing of a model, so the two rows with a pilot are the same."
    for shown in (banks, *([bank] for bank in banks)):
        yield f"### {shown[0] if len(shown) == 1 else 'Every bank'}"
        yield markdown.table(list(levels(True, shown)))
    yield "## What a bank of one's own adds"
    yield "The gain's RMSE from the source text alone, with the domain left out of every bank."
    yield markdown.table(list(pooling(banks)))


def main() -> None:
    markdown.write("evidence", "Levels of evidence", page())


if __name__ == "__main__":
    main()
