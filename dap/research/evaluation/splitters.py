"""What is kept out of training, and at which sizes the forecast is scored."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dap.errors import DapError
from dap.observations.bank.records import MeasuredCurve

PUBLISHED_DOMAINS = ("it", "koran", "law", "medical", "subtitles")
Domains = Sequence[MeasuredCurve]


@dataclass(frozen=True, eq=False)
class Fold:
    training: Domains
    held_out: Domains
    scored: Sequence[int] | None = None  # the sizes that count; None is all of them
    have: int = 0  # the size from which gains count


Splitter = Callable[[Domains], list[Fold]]
"""Given the domains of one bank or of several. Only `pooled` and `other_banks` train across them."""


def independent(domains: Domains, of: MeasuredCurve, other_system: bool = False) -> list[MeasuredCurve]:
    """What may train a forecast of one domain, with its own bank's first.

    Banks share source sentences, so its name is left out of them all. `other_system` leaves out its model too, in every
    pair, since a model's other pairs say more of it than a new model's user will know. With one model, only the pair.
    """
    others = sorted((each for each in domains if each.name != of.name), key=lambda each: each.setup != of.setup)
    if not other_system:
        return others
    other_models = [each for each in others if each.setup.model != of.setup.model]
    return other_models or [each for each in others if each.setup.pair != of.setup.pair]


def _banks(domains: Domains) -> Iterator[Domains]:
    if not domains:
        yield []
    for setup in dict.fromkeys(each.setup for each in domains):
        yield [each for each in domains if each.setup == setup]


def _leave_out(domains: Domains, key: str) -> list[Fold]:
    folds = []
    for bank in _banks(domains):
        groups = dict.fromkeys(getattr(each, key) for each in bank)
        if len(groups) < 2:
            raise DapError(
                f"evaluation needs two {'domains' if key == 'name' else 'families of domains'} with size 0 and another "
                f"size, and the bank has {len(groups)}; measure more, and name their families with ⟦family⟧"
            )
        for out in groups:
            held_out = [each for each in bank if getattr(each, key) == out]
            folds.append(Fold([each for each in bank if getattr(each, key) != out], held_out))
    return folds


def each_domain(domains: Domains) -> list[Fold]:
    return _leave_out(domains, "name")


def each_family(domains: Domains) -> list[Fold]:
    return _leave_out(domains, "family")


def published_domains(domains: Domains) -> list[Fold]:
    """Each of the five published domains from the other four; in a bank that lacks one, each of its own."""
    folds = []
    for bank in _banks(domains):
        five = [each for each in bank if each.name in PUBLISHED_DOMAINS]
        folds += each_domain(five if len(five) == len(PUBLISHED_DOMAINS) else bank)
    return folds


def _only(domain: MeasuredCurve, kept: np.ndarray) -> MeasuredCurve:
    return replace(domain, sizes=domain.sizes[kept], chrf=domain.chrf[kept])


def _without_size(domains: Domains, size: int) -> list[Fold]:
    folds = []
    for fold in each_domain(domains):
        training = [_only(domain, domain.sizes != size) for domain in fold.training]
        training = [domain for domain in training if len(domain.sizes) > 1]
        if training and size in fold.held_out[0].sizes:
            folds.append(Fold(training, fold.held_out, [size]))
    if not folds:
        raise DapError(f"without the size {size:,} no curve is left to train on; measure another size")
    return folds


def middle_size(domains: Domains) -> list[Fold]:
    """Of the sizes between 0 and the largest, the one that most domains have; of several such, the largest."""
    counts = Counter(int(size) for domain in domains for size in domain.sizes[1:])
    if len(counts) < 2:
        raise DapError("interpolation needs a size between 0 and the largest; measure another size")
    return _without_size(domains, max(sorted(counts)[:-1], key=lambda size: (counts[size], size)))


def largest_size(domains: Domains) -> list[Fold]:
    return _without_size(domains, max((int(domain.sizes[-1]) for domain in domains), default=0))


def up_to(size: int, split: Splitter) -> Splitter:
    """No domain is trained on past this size."""

    def cut(domains: Domains) -> list[Fold]:
        return [
            replace(fold, training=[_only(each, each.sizes <= size) for each in fold.training])
            for fold in split(domains)
        ]

    return cut


def with_zero_anchor(domains: Domains) -> list[Fold]:
    """The held-out domain's anchor at 0 joins the training data, so it is not scored."""
    return [
        Fold([*fold.training, _only(domain, domain.sizes == 0)], [domain], domain.sizes[1:].tolist())
        for fold in each_domain(domains)
        for domain in fold.held_out
    ]


def past(size: int, split: Splitter) -> Splitter:
    """Only what a domain gains after this size counts, in the domains that were measured at it and past it."""

    def later(domains: Domains) -> list[Fold]:
        folds = [
            Fold(fold.training, [domain], domain.sizes[domain.sizes > size].tolist(), size)
            for fold in split(domains)
            for domain in fold.held_out
            if size in domain.sizes[:-1]
        ]
        if not folds:
            raise DapError(f"no domain was measured at {size:,} and past it; measure another size")
        return folds

    return later


def with_pilot(split: Splitter, size: int = 0) -> Splitter:
    """Only the domains that have their pilot's recurring misses, and an anchor at this size, are held out."""

    def piloted(domains: Domains) -> list[Fold]:
        folds = [
            replace(fold, held_out=[domain])
            for fold in split(domains)
            for domain in fold.held_out
            if len(domain.pilot.misses) and size in domain.sizes
        ]
        if not folds:
            raise DapError(f"no domain has a pilot's misses and size {size:,}; measure it, or run 'dap bank refresh'")
        return folds

    return piloted


def fewer_domains(count: int, domains: Domains) -> list[Fold]:
    """Each domain is forecast from a random choice of so many others."""
    generator = np.random.default_rng(0)
    return [
        Fold([fold.training[i] for i in generator.permutation(len(fold.training))[:count]], fold.held_out)
        for fold in each_domain(domains)
    ]


def pooled(split: Splitter) -> Splitter:
    """Each fold learns from the other models' banks too, less the domain that it holds out."""

    def across(domains: Domains) -> list[Fold]:
        return [
            Fold([*fold.training, *independent(domains, domain, other_system=True)], [domain])
            for fold in split(domains)
            for domain in fold.held_out
        ]

    return across


def other_banks(domains: Domains) -> list[Fold]:
    """Each domain is forecast from other domains of another model or pair."""
    folds = [Fold(independent(domains, domain, other_system=True), [domain]) for domain in domains]
    if not (folds and all(fold.training for fold in folds)):
        raise DapError("this experiment leaves out a model or pair; give a bank of another one too")
    return folds
