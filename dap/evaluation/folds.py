"""What each experiment keeps out of training, and where it scores the forecast."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dap.bank.records import Measured, Setup
from dap.errors import DapError

Domains = Sequence[Measured]


@dataclass(frozen=True, eq=False)
class Fold:
    training: Domains
    held_out: Domains
    scored: Sequence[int] | None = None  # the sizes that count; None is all of them


def _leave_out(domains: Domains, key: str) -> list[Fold]:
    groups = [getattr(domain, key) for domain in domains]
    if len(set(groups)) < 2:
        raise DapError(
            f"evaluation needs two {'domains' if key == 'name' else 'families of domains'} with size 0 and another "
            f"size, and the bank has {len(set(groups))}; measure more, and name their families with --family"
        )
    pairs = list(zip(domains, groups, strict=True))
    return [Fold([d for d, g in pairs if g != out], [d for d, g in pairs if g == out]) for out in dict.fromkeys(groups)]


def each_domain(domains: Domains) -> list[Fold]:
    return _leave_out(domains, "name")


def each_family(domains: Domains) -> list[Fold]:
    return _leave_out(domains, "family")


def _only(domain: Measured, kept: np.ndarray) -> Measured:
    return dataclasses.replace(domain, sizes=domain.sizes[kept], chrf=domain.chrf[kept])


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


def with_zero_anchor(domains: Domains) -> list[Fold]:
    """The held-out domain's anchor at 0 joins the training data, so it is not scored."""
    return [
        Fold([*fold.training, _only(domain, domain.sizes == 0)], [domain], domain.sizes[1:].tolist())
        for fold in each_domain(domains)
        for domain in fold.held_out
    ]


def fewer_domains(domains: Domains, count: int, seed: int) -> list[Fold]:
    """Each domain is forecast from a random choice of so many others."""
    generator = np.random.default_rng(seed)
    return [
        Fold([fold.training[i] for i in generator.permutation(len(fold.training))[:count]], fold.held_out)
        for fold in each_domain(domains)
    ]


def other_banks(banks: Mapping[Setup, Domains], setup: Setup) -> list[Fold]:
    """Each domain of one bank is forecast from other models, other pairs and other domains."""
    others = [d for own, each in banks.items() if own.model != setup.model and own.pair != setup.pair for d in each]
    return [Fold([other for other in others if other.name != domain.name], [domain]) for domain in banks[setup]]


FOLDS: dict[str, Callable[[Domains], list[Fold]]] = {
    "all-domains": each_domain,
    "families": each_family,
    "interpolation": middle_size,
    "extrapolation": largest_size,
    "zero-anchor": with_zero_anchor,
    "pilot": each_domain,
}
