"""A domain's parallel text, ready to measure."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from dap.adaptation.base import Pairs
from dap.errors import DapError
from dap.observations.bank.records import Corpus, Run, check_domain_name
from dap.selection import strategy_named
from dap_features.misses import PILOT_SIZES

SCORED = 500
PILOT_PAIRS = PILOT_SIZES[-1]


def digest(pairs: Pairs) -> str:
    sha = hashlib.sha256()
    for source, target in pairs:
        sha.update(f"{source}\t{target}\n".encode())
    return sha.hexdigest()


@dataclass(frozen=True)
class Domain:
    corpus: Corpus
    train: Pairs
    test: Pairs  # the scored pairs
    test_lines: Sequence[int]  # where each stood among the test file's pairs

    @classmethod
    def of(cls, name: str, family: str, train: Pairs, test: Pairs, scored: int = SCORED) -> "Domain":
        """A test pair is dropped if its source occurs in training, whatever its case or translation."""
        check_domain_name(name)
        trained = {source.casefold() for source, _ in train}
        fresh = [line for line, (source, _) in enumerate(test) if source.casefold() not in trained]
        if not fresh:
            raise DapError(f"every test pair of {name} also occurs in training; give a test set of other sentences")
        kept = [test[line] for line in fresh[:scored]]
        corpus = Corpus(name, family, len(train), digest(train), len(kept), digest(kept), len(test) - len(fresh))
        return cls(corpus, train, kept, fresh[:scored])

    @property
    def name(self) -> str:
        return self.corpus.domain

    def training_pairs(self, run: Run) -> Pairs:
        pool = self.train
        if run.sample:
            pool = [pool[at] for at in np.random.default_rng(run.sample).permutation(len(pool))]
        order = strategy_named(run.strategy)([source for source, _ in pool])
        return [pool[at] for at in islice(order, run.sentences)]

    def check_continues(self, stored: Corpus) -> None:
        """The training text may have grown at its end; nothing else may change under a domain's anchors."""
        if stored.scored != self.corpus.scored:
            problem = f"scored on {stored.scored} test pairs, not {self.corpus.scored}"
        elif stored.test_digest != self.corpus.test_digest:
            problem = "scored on other test pairs"
        elif stored.train_digest != digest(self.train[: stored.train_pairs]):
            problem = "trained on other text"
        else:
            return
        raise DapError(
            f"the bank's {self.name} was {problem}; give the same files and ⟦scored⟧, or another domain name"
        )
