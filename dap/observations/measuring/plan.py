"""What to measure: banks, their domains' files, and runs in order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dap.adaptation.base import Pairs
from dap.errors import DapError
from dap.observations.bank.records import Run, Setup
from dap.observations.bank.store import Bank
from dap.observations.measuring.domain import SCORED, Domain
from dap.systems import DEFAULT_MODEL, System, default_recipe, model_name
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, check_language, read_pairs


@dataclass(frozen=True)
class Files:
    """Parallel text on disk."""

    paths: tuple[Path, ...]
    targets: Path | None = None  # the other of two aligned files
    swapped: bool = False  # the target language comes first

    def read(self, options: ReadOptions, training: bool = False) -> tuple[Pairs, list[str]]:
        parallel = read_pairs(self.paths, replace(options, swapped=self.swapped), self.targets, training)
        pairs = [(b, a) for a, b in parallel.pairs] if self.swapped else parallel.pairs
        if options.pair:
            check_language([source for source, _ in pairs], options.pair.source, str(self.paths[0]))
        return pairs, list(parallel.warnings)


@dataclass(frozen=True)
class DomainFiles:
    name: str
    train: Files
    test: Files
    options: ReadOptions
    family: str | None = None
    scored: int | None = None
    labse: bool = False  # store its cosine too, for the methods that read it
    text_only: bool = False  # store no features that take a pass of the baseline

    def read(self, bank: Bank) -> tuple[Domain, list[str]]:
        """The domain, checked against the bank's record of it, and warnings."""
        stored = bank.corpus(self.name)
        (train, train_notes), (test, test_notes) = (
            self.train.read(self.options, training=True),
            self.test.read(self.options),
        )
        family = self.family or (stored.family if stored else self.name)
        domain = Domain.of(self.name, family, train, test, self.scored or (stored.scored if stored else SCORED))
        if stored:
            domain.check_continues(stored)
        warnings = train_notes + test_notes
        if dropped := domain.corpus.dropped:
            warnings.append(f"Dropped {dropped:,} test pairs of {self.name} that also occur in training.")
        return domain, warnings


@dataclass(frozen=True)
class Step:
    """Some runs on one domain of one bank."""

    bank: Bank
    files: DomainFiles
    runs: tuple[Run, ...]
    general: Files | None = None
    as_far_as_it_goes: bool = False  # skip sizes past the end of the text, where otherwise they are an error
    system: System | None = None  # None for a local model


def grid(
    domain: str, sizes: Sequence[int], seeds: Sequence[int], samples: Sequence[int], strategy: str
) -> tuple[Run, ...]:
    """The baseline depends on no seed, sample or strategy, so size 0 is run once."""
    runs = {
        Run(domain, n, seed, sample, strategy) if n else Run(domain, 0)
        for n in sizes
        for seed in seeds
        for sample in samples
    }
    return tuple(sorted(runs))


def bank_for(path: Path, model: str | None, pair: Pair, settings: Mapping[str, Any]) -> Bank:
    """The bank for these runs. Settings not given are the defaults of the model's family."""
    name, stored = model_name(model or DEFAULT_MODEL), Bank.setup_at(path)
    if stored and (difference := stored.difference(Setup(name, pair, stored.recipe))):
        raise DapError(f"the bank {path} holds runs of {difference}; give these runs a bank of their own")
    try:
        defaults = default_recipe(name, settings.get("method"))
    except DapError:
        if stored is None:
            raise
        defaults = stored.recipe  # a finished bank must not hold up the others; a run that is left reports the error
    return Bank(path, Setup(name, pair, defaults.changed(settings)))
