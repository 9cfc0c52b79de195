"""One budget across several domains, each of which gets its own fine-tuned model."""

from collections.abc import Sequence
from dataclasses import dataclass

from dap.curves import budget
from dap.curves.allocation import Candidate, split
from dap.forecasting.findings import Findings
from dap.planning.offer import Offer
from dap.planning.plan import Point, point, size_warnings
from dap.planning.question import Terms


@dataclass(frozen=True)
class Share:
    name: str
    weight: float  # the shares' weights add up to 1
    findings: Findings
    offer: Offer
    batch: Point


@dataclass(frozen=True)
class Comparison:
    budget: float
    rate: float
    shares: list[Share]

    @property
    def gain(self) -> float:
        return sum(share.weight * share.batch.gain.value for share in self.shares)

    @property
    def cost(self) -> float:
        return budget.cost(sum(share.batch.price.units for share in self.shares), self.rate)

    @property
    def total_cost(self) -> float:
        """With a test set for each domain that gets a batch."""
        return budget.cost(sum(share.offer.with_test(share.batch.price).units for share in self.shares), self.rate)

    @property
    def warnings(self) -> list[str]:
        return [
            f"{share.name}: {warning}"
            for share in self.shares
            for warning in share.findings.warnings + size_warnings(share.findings, [share.batch])
        ]


def compare(domains: Sequence[Findings], volumes: Sequence[float] | None, money: float, terms: Terms) -> Comparison:
    """Without `volumes`, a domain weighs as much as the words in its files, repeats included."""
    assert terms.rate is not None
    volumes = volumes or [each.text.words for each in domains]
    weights = [volume / sum(volumes) for volume in volumes]
    offers = [Offer(each.text, each.curve.have, each.seed, terms) for each in domains]
    rows = list(zip(domains, offers, weights, strict=True))
    batches = split([Candidate(each.curve, offer.stock, w) for each, offer, w in rows], offers[0].units_for(money))
    shares = [
        Share(each.text.name, weight, each, offer, point(each, offer, sentences))
        for (each, offer, weight), sentences in zip(rows, batches, strict=True)
    ]
    return Comparison(money, terms.rate, shares)
