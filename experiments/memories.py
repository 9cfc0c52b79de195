"""Check what DaP says a translation memory is worth against real runs, and write results/tables/memories.md.

    python experiments/memories.py CORPORA

The runs go into a bank of their own, results/memories/, and one that is there is not repeated.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import banks
import markdown
import numpy as np
from bench import command, pairs
from workloads import lines_file

import dap
from dap.observations.bank.store import Bank

MEMORY, OWN, BOUGHT, TEXT = 1000, 300, 300, 5000  # segments; OWN is the domain's part of a mixed memory
OTHERS = {
    "erp": ("diagnoses", "shopadmin"),
    "skills": ("everyday", "occupations"),
    "diagnoses": ("everyday", "medical"),
}
BANK = banks.RESULTS / "memories" / banks.MAIN
RULES = ("By relevance", "All counts", "None counts")
Pairs = list[tuple[str, str]]


def memories(corpora: Path, domain: str) -> dict[str, Pairs]:
    """None holds a segment of the text."""
    own = pairs(corpora, domain)
    known = {source.casefold() for source, _ in own + pairs(corpora, domain, "test")}
    unrelated, related = (
        [pair for pair in pairs(corpora, other) if pair[0].casefold() not in known][:MEMORY] for other in OTHERS[domain]
    )
    return {"unrelated": unrelated, "related": related, "mixed": own[TEXT : TEXT + OWN] + unrelated[OWN:]}


def measured(corpora: Path, domain: str, kind: str, memory: Pairs, folder: Path) -> list[float]:
    """chrF after training on the memory alone, and on it and the domain's first pairs."""
    name, sizes = f"{domain}-{kind}", (MEMORY, MEMORY + BOUGHT)
    train = lines_file(folder / "train.tsv", list(map("\t".join, memory + pairs(corpora, domain)[:BOUGHT])))
    files = ["--train", train, "--test", f"{corpora}/en-de/{domain}.test.tsv.xz"]
    command("measure", *files, "--domain", name, "--pair", "en-de", "--sizes", "{},{}".format(*sizes), "--bank", BANK)
    scores = {each.run.sentences: each.chrf for each in Bank.open(BANK).anchors() if each.run.domain == name}
    return [scores[size] for size in sizes]


def cases(corpora: Path, folder: Path) -> Iterator[tuple[str, str, int, np.ndarray]]:
    """With the relevant segments, and [1 + rules, 2] gains: of the memory, and of the purchase after it."""
    for domain, others in OTHERS.items():
        [start] = (each.curve[0] for each in banks.domains(banks.MAIN) if each.name == domain)
        unseen = [each.name for each in banks.domains(banks.MAIN) if each.name in (domain, *others)]
        command("train", banks.bank(banks.MAIN).path, "--leave-out", *unseen, "--out", folder / domain)
        text = [source for source, _ in pairs(corpora, domain)[:TEXT]]
        plain = dap.forecast(segments=text, pair="en-de", predictor=folder / domain)
        for kind, memory in memories(corpora, domain).items():
            told = dap.forecast(segments=[*text, *memory], pair="en-de", predictor=folder / domain)
            fields = told.to_dict()
            gains = [np.diff([start, *measured(corpora, domain, kind, memory, folder)])]
            gains.append(np.array([fields["memory"]["gain"], told.gain(BOUGHT).value]))
            gains += [np.diff([plain.gain(size).value for size in (0, n, n + BOUGHT)]) for n in (MEMORY, 0)]
            yield domain, kind, fields["have_relevant"], np.array(gains)


def page(found: list[tuple[str, str, int, np.ndarray]]) -> Iterator[str]:
    named = "; ".join(f"for {domain}, {first} and {second}" for domain, (first, second) in OTHERS.items())
    yield (
        f"Each memory has {MEMORY:,} pairs. The unrelated and the related one are of other corpora: {named}. "
        f"A mixed one has {OWN} pairs of the domain and the rest unrelated. Each figure is a gain in chrF of t5-small, "
        "from one run. The predictor has seen none of a domain's three corpora."
    )
    for at, title in enumerate(("Training on the memory alone", f"The further gain from {BOUGHT} bought segments")):
        gains = np.array([each[3][:, at] for each in found])
        rows = [[*each[:3], *(f"{gain:+z.1f}" for gain in own)] for each, own in zip(found, gains, strict=True)]
        errors = (f"{error:.2f}" for error in np.abs(gains[:, 1:] - gains[:, :1]).mean(0))
        yield f"## {title}"
        header = ["Domain", "Memory", "Relevant", "Measured", *RULES]
        yield markdown.table([header, *rows, ["Mean error", "", "", "", *errors]], left=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz and .test.tsv.xz")
    with tempfile.TemporaryDirectory() as folder:
        found = list(cases(parser.parse_args().corpora, Path(folder)))
    markdown.write("memories", "What a memory is worth", page(found))


if __name__ == "__main__":
    main()
