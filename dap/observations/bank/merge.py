"""Joining banks that were measured on different machines."""

from collections.abc import Sequence
from pathlib import Path

from dap.errors import DapError
from dap.observations.bank.records import Corpus
from dap.observations.bank.store import Bank


def _text(corpus: Corpus) -> tuple[str, str]:
    return corpus.train_digest, corpus.test_digest


def copy(bank: Bank, into: Bank, corpora: Sequence[Corpus]) -> list[bool]:
    """Stores `corpora` as the records of the bank's domains, unchecked. Returns whether each anchor was new."""
    for corpus in corpora:
        into.put_corpus(corpus, lambda stored: None)
        for name in bank.feature_files(corpus.domain) - into.feature_files(corpus.domain):
            into.put_features(corpus.domain, name, bank.features(corpus.domain, name, dict))
    scored = ((anchor, bank.scores(anchor.run)) for anchor in bank.anchors())
    return [into.add_anchor(anchor, scores.pop("chrf"), **scores) for anchor, scores in scored]


def merge(banks: Sequence[Bank], into: Path) -> tuple[int, int]:
    """Returns how many anchors were added, and how many were there already. Checks everything before it writes."""
    merged = Bank(into, banks[0].setup)
    known = {corpus.domain: corpus for corpus in merged.corpora()}
    for bank in banks:
        if difference := bank.setup.difference(merged.setup):
            raise DapError(f"{bank.path} holds runs of {difference}; only banks of one model, pair and recipe merge")
        for corpus in bank.corpora():
            if _text(known.setdefault(corpus.domain, corpus)) != _text(corpus):
                raise DapError(f"{bank.path} measured {corpus.domain} on other text than the rest; leave it out")

    added = []
    for bank in banks:
        added += copy(bank, merged, [known[corpus.domain] for corpus in bank.corpora()])
    return sum(added), len(added) - sum(added)
