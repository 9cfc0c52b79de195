"""Fine-tune on chosen batches, each with the words of a random one, and write results/tables/selection.csv.

    python experiments/selection_runs.py CORPORA

The runs go into a bank of their own, results/selection/, and one that is there is not repeated. Several processes may
share the work. The random runs are those of the main bank.
"""

import argparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import banks
import numpy as np
import rival_strategies
from bench import pairs
from filelock import FileLock, Timeout

from dap.observations.bank.records import Run
from dap.observations.bank.store import Bank
from dap.observations.measuring.anchor import Job, measure_anchor
from dap.observations.measuring.domain import Domain
from dap.selection import RANDOM, coverage
from dap.storage.writing import write_csv
from dap.text.segments import count_words

SETTLED_ON = ("skills", "it", "buddhist", "medical", "everyday")
HELD_OUT = ("erp", "diagnoses", "supportchat", "captions", "swisslaw")
ORDERS: dict[str, Callable[[Sequence[str]], Iterable[int]]] = {
    "coverage": coverage.order,
    "short": rival_strategies.short,
    "uncertainty": rival_strategies.uncertainty,
    "embedding": rival_strategies.embedding,
}
TRIALS = [  # domains, strategies, and the random batches whose words they get
    (SETTLED_ON, tuple(ORDERS), (300,)),
    (SETTLED_ON, ("coverage", "short"), (1000,)),
    (HELD_OUT, ("coverage",), (300, 1000)),
    (("skills", "it", "supportchat"), ("coverage",), (3000,)),
    (HELD_OUT, ("short",), (300, 1000)),
]
FOLDER = banks.RESULTS / "selection"


@cache
def _domain(corpora: Path, name: str) -> Domain:
    stored = banks.bank(banks.MAIN).corpus(name)
    assert stored is not None
    domain = Domain.of(name, stored.family, pairs(corpora, name), pairs(corpora, name, "test"))
    domain.check_continues(stored)
    return domain


@cache
def _ordered(corpora: Path, name: str, strategy: str) -> Sequence[tuple[str, str]]:
    train = _domain(corpora, name).train
    return [train[at] for at in ORDERS[strategy]([source for source, _ in train])]


def _words(train: Sequence[tuple[str, str]]) -> np.ndarray:
    """Of the first n, for each n."""
    return np.cumsum([0, *(count_words(source) for source, _ in train)])


def trials() -> Iterator[tuple[str, str, int]]:
    for names, strategies, sizes in TRIALS:
        yield from ((name, strategy, size) for size in sizes for name in names for strategy in strategies)


def _run(corpora: Path, name: str, strategy: str, size: int) -> Run:
    """The largest batch with no more words than the random one."""
    most = _words(_domain(corpora, name).train[:size])[-1]
    sentences = int(np.searchsorted(_words(_ordered(corpora, name, strategy)), most, "right")) - 1
    return Run(name, sentences, strategy=strategy)


def measure(corpora: Path, bank: Bank, run: Run) -> None:
    domain, train = _domain(corpora, run.domain), _ordered(corpora, run.domain, run.strategy)[: run.sentences]
    checkpoint = bank.scratch(f"{run.domain}-{run.name}.safetensors")
    outcome = measure_anchor(Job(bank.setup, run, train, domain.test), checkpoint)
    bank.put_corpus(domain.corpus, domain.check_continues)
    bank.add_anchor(outcome.anchor, outcome.sentence_chrf)
    checkpoint.unlink(missing_ok=True)
    print(f"{run}: {outcome.anchor.chrf:.2f}", flush=True)


def rows(corpora: Path, bank: Bank) -> Iterator[Sequence[object]]:
    """Random runs that were repeated are averaged."""
    yield "domain", "strategy", "words", "sentences", "chrf"
    for domain in (each for each in banks.domains(banks.MAIN) if each.name in SETTLED_ON + HELD_OUT):
        words = _words(_domain(corpora, domain.name).train)
        for size, chrf in zip(domain.sizes, domain.curve, strict=True):
            yield domain.name, RANDOM, words[size], size, f"{chrf:.2f}"
        for anchor in sorted(bank.anchors(), key=lambda each: (each.run.strategy, each.run.sentences)):
            if (run := anchor.run).domain == domain.name:
                words = _words(_ordered(corpora, run.domain, run.strategy)[: run.sentences])
                yield run.domain, run.strategy, words[-1], run.sentences, f"{anchor.chrf:.2f}"


def pools(corpora: Path) -> Iterator[Sequence[object]]:
    yield "domain", "words", "sentences"
    for name in SETTLED_ON + HELD_OUT:
        pool = _domain(corpora, name).train[: coverage.CANDIDATES]
        yield name, _words(pool)[-1], len(pool)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz and .test.tsv.xz")
    corpora, bank = parser.parse_args().corpora, Bank(FOLDER / banks.MAIN, banks.bank(banks.MAIN).setup)
    for trial in trials():
        with suppress(Timeout), FileLock(bank.scratch("{}-{}-{}.lock".format(*trial)), timeout=0):
            if not bank.finished([run := _run(corpora, *trial)]):
                measure(corpora, bank, run)
    write_csv(banks.RESULTS / "tables" / "selection.csv", list(rows(corpora, bank)))
    write_csv(FOLDER / "pools.csv", list(pools(corpora)))


if __name__ == "__main__":
    main()
