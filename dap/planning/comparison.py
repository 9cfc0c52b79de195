"""One budget across several domains, each of which gets its own fine-tuned model."""

from collections.abc import Sequence
from dataclasses import dataclass

from dap.curves import budget
from dap.curves.allocation import Candidate, split
from dap.errors import DapError
from dap.forecasting.pipeline import CurveForecast
from dap.planning.offer import Offer
from dap.planning.plan import Point, point, size_warnings
from dap.planning.question import AMOUNT, Question


@dataclass(frozen=True)
class Share:
    name: str
    weight: float  # the shares' weights add up to 1
    forecast: CurveForecast
    offer: Offer
    batch: Point


@dataclass(frozen=True)
class Split:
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
            for warning in share.forecast.warnings + size_warnings(share.forecast, [share.batch])
        ]


def check_domains(names: Sequence[str], volumes: Sequence[float] | None) -> None:
    if len(set(names)) < max(2, len(names)):
        raise DapError("give two or more different domains, each once; for a single one, use 'dap forecast'")
    if volumes and len([AMOUNT.check(volume, "a volume") for volume in volumes]) != len(names):
        raise DapError(f"--volumes has {len(volumes)} numbers for {len(names)} domains; give one for each")


def split_budget(domains: Sequence[CurveForecast], volumes: Sequence[float] | None, question: Question) -> Split:
    """Without `volumes`, a domain weighs as much as the words in its files, repeats included."""
    terms, money = question.terms, question.budget
    if terms.rate is None or money is None:
        raise DapError("a comparison needs a budget and a rate; give both")
    volumes = volumes or [each.text.words for each in domains]
    weights = [volume / sum(volumes) for volume in volumes]
    offers = [Offer.of(each, terms) for each in domains]
    rows = list(zip(domains, offers, weights, strict=True))
    batches = split([Candidate(each.curve, offer.billable, w) for each, offer, w in rows], offers[0].units_for(money))
    shares = [
        Share(each.text.name, weight, each, offer, point(each, offer, sentences))
        for (each, offer, weight), sentences in zip(rows, batches, strict=True)
    ]
    return Split(money, terms.rate, shares)
