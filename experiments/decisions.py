"""Replay the recommendation on each left-out domain's measured curve, and write results/tables/decisions.csv.

A rule's regret is the money that it loses against the best purchase in hindsight: the mean over domains, budgets and
values of a point. Every purchase, the best one too, pays for the same test set, and stops at the budget or at the
largest size measured. So "buy 10,000" is "spend it all" for a domain that was measured no further.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product

import banks
import numpy as np
from tqdm import tqdm

from dap.curves.budget import BillableUnits, affordable, cost
from dap.decision.question import Question, Terms
from dap.decision.recommendation import Footing, Prices, fitting_test, recommend
from dap.forecasting.evidence.observed import ObservedScores
from dap.forecasting.predictor import independent, train
from dap.model.curve import Curve
from dap.observations.bank.records import MeasuredCurve
from dap.storage.writing import write_csv
from dap.systems.device import keep_freed_memory
from dap.text.segments import TEST_SEGMENTS
from dap_features.corpus import CORPUS

RATE = 0.12  # for a word
BUDGETS = (1500, 5000, 15_000, 50_000)
VALUES = (100, 300, 1000, 3000, 10_000)  # of a point, which is also the buyer's --max-cost-per-point
FORECASTS = {"dap": "default", "mean-curve": "mean-curve"}  # the predictor that each rule follows
FIXED = {"spend it all": np.inf, "buy nothing": 0, "buy 1,000": 1000, "buy 10,000": 10_000}

Forecast = Callable[[tuple[int, ...]], Curve]
"""A domain's curve once its scores at these sizes are known."""


@dataclass(frozen=True)
class Market:
    """A domain on sale: what any batch would cost, and what it was measured to gain."""

    prices: Prices
    scores: np.ndarray  # [1 + the largest size measured]

    @classmethod
    def of(cls, sizes: np.ndarray, scores: np.ndarray, words: float) -> "Market":
        batch, test = (
            BillableUnits(np.round(words * np.arange(most + 1)).astype(int), words)
            for most in (sizes[-1], TEST_SEGMENTS)
        )
        return cls(Prices(batch, test), np.interp(np.log1p(np.arange(sizes[-1] + 1)), np.log1p(sizes), scores))

    def profits(self, budget: float, value: float) -> np.ndarray:
        """For each size that the budget covers with its test set."""
        batch, test, money = self.prices.batch, self.prices.test, affordable(budget, RATE)
        tested = test.units(fitting_test(test, Question(), money))
        sizes = np.arange(batch.within(max(0, money - tested)) + 1)
        return value * (self.scores[sizes] - self.scores[0]) - RATE * (batch.totals[sizes] + tested * (sizes > 0))


def follow(market: Market, forecast: Forecast, budget: float, value: float) -> int:
    """How many segments a buyer ends up with who does as recommended, and measures each pilot."""
    batch, test = market.prices.batch, market.prices.test
    have, money, scored = 0, affordable(budget, RATE), tuple[int, ...]()
    while money:
        left = BillableUnits(batch.totals[have:] - batch.totals[have], batch.typical)
        question = Question(Terms(RATE), budget=cost(money, RATE), max_cost_per_point=value)
        footing = Footing(batch.segments, level_known=bool(scored), scored=max(scored, default=None))
        chosen = recommend(forecast(scored).after(have), Prices(left, test), question, footing)
        have += chosen.sentences
        money -= left.units(chosen.sentences) + test.units(chosen.test_sentences)
        if chosen.action != "pilot":
            break
        scored = (*(scored or (0,)), have)
    return have


def regrets(market: Market, forecasts: Mapping[str, Forecast], budget: float, value: float) -> dict[str, float]:
    profits = market.profits(budget, value)
    bought = {rule: follow(market, forecast, budget, value) for rule, forecast in forecasts.items()}
    bought |= {rule: int(min(size, len(profits) - 1)) for rule, size in FIXED.items()}
    return {rule: float(profits.max() - profits[size]) for rule, size in bought.items()}


def held_out(method: str, domain: MeasuredCurve, market: Market) -> Forecast:
    predictor = train(method, independent(banks.domains(banks.MAIN), domain))
    prior = predictor.curve(domain.profile)

    def forecast(scored: tuple[int, ...]) -> Curve:
        scores = ObservedScores({size: float(market.scores[size]) for size in scored})
        return scores.update(prior, predictor, domain.profile) if scored else prior

    return cache(forecast)


def cases() -> Iterator[dict[str, float]]:
    for domain in tqdm(banks.domains(banks.MAIN), leave=False, disable=None):
        words = domain.profile.text.corpus_at(domain.sizes[-1:])[0, CORPUS.index("mean_tokens")]
        market = Market.of(domain.sizes, domain.curve, float(words))
        forecasts = {rule: held_out(method, domain, market) for rule, method in FORECASTS.items()}
        yield from (regrets(market, forecasts, budget, value) for budget, value in product(BUDGETS, VALUES))


def main() -> None:
    keep_freed_memory()
    found = list(cases())
    rows = [(rule, f"{np.mean([case[rule] for case in found]):.0f}") for rule in found[0]]
    write_csv(banks.RESULTS / "tables" / "decisions.csv", [("rule", "regret"), *rows])


if __name__ == "__main__":
    main()
