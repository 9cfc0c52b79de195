"""What results/tables/selection.csv says: how far a chosen batch leads the random one of the same words."""

import csv
from dataclasses import dataclass
from functools import cache

import banks
import numpy as np
from scipy.stats import norm

from dap.model.curve import RANGE
from dap.model.worth import Lead, Worth
from dap.observations.rows import RUN_NOISE
from dap.selection import COVERAGE, RANDOM

_LOG_LEADS = np.linspace(-2, 3, 101)
_SPREADS, _USUAL_SPREAD = np.linspace(0.05, 1.5, 30), 0.5  # between domains; the scale of its half-normal prior


@dataclass(frozen=True)
class Runs:
    """Of one domain and strategy, from the smallest batch up."""

    words: np.ndarray
    sentences: np.ndarray
    chrf: np.ndarray


def _rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((banks.RESULTS / name).read_text(encoding="utf-8-sig").splitlines()))


@cache
def runs(domain: str, strategy: str) -> Runs:
    own = (row for row in _rows("tables/selection.csv") if (row["domain"], row["strategy"]) == (domain, strategy))
    words, sentences, chrf = (
        np.array([[float(row[name]) for name in Runs.__annotations__] for row in own]).reshape(-1, 3).T
    )
    return Runs(words, sentences.astype(int), chrf)


def leads(domain: str, strategy: str) -> dict[int, float]:
    """In chrF, by the size of the random batch that has the same words."""
    drawn, chosen = runs(domain, RANDOM), runs(domain, strategy)
    same = np.searchsorted(drawn.words, chosen.words)
    return dict(zip(drawn.sentences[same].tolist(), (chosen.chrf - drawn.chrf[same]).tolist(), strict=True))


def words_saved(domain: str, strategy: str, size: int) -> float:
    """The share of a random batch's words that the strategy does not need for its score.

    It is read off between the strategy's own runs, linearly in log words, and never below the smallest of them.
    Where no run up to the same words reaches the score, it is 0.
    """
    drawn, chosen = runs(domain, RANDOM), runs(domain, strategy)
    [words], [wanted] = (each[drawn.sentences == size] for each in (drawn.words, drawn.chrf))
    if not (reached := np.flatnonzero((chosen.chrf >= wanted) & (chosen.words <= words))).size:
        return 0.0
    between = slice(max(reached[0] - 1, 0), reached[0] + 1)
    return float(1 - np.exp(np.interp(wanted, chosen.chrf[between], np.log(chosen.words[between]))) / words)


def worth(domain: str, lead: Lead) -> Worth:
    """The words of the chosen order are known at each run and at its end."""
    [pool], chosen = (row for row in _rows("selection/pools.csv") if row["domain"] == domain), runs(domain, COVERAGE)
    ends = [0, *chosen.sentences, int(pool["sentences"])]
    return Worth(0, np.interp(np.arange(ends[-1] + 1), ends, [0, *chosen.words, int(pool["words"])]), lead)


def _surprises(domain: str, lead: Lead) -> np.ndarray:
    """[_LOG_LEADS, runs]: measured less expected, in units of the noise between two runs.

    A lead moves a run along the domain's random curve, taken as a line in log n past 0.
    """
    drawn, measured = runs(domain, RANDOM), leads(domain, COVERAGE)
    slope = np.polyfit(np.log(drawn.sentences[1:]), drawn.chrf[1:], 1)[0]
    sizes = worth(domain, lead).random_sizes(runs(domain, COVERAGE).sentences, np.exp(_LOG_LEADS))
    expected = slope * np.log(sizes / list(measured))
    return (list(measured.values()) - expected) / (np.sqrt(2) * RUN_NOISE)


def within_range(domain: str, lead: Lead) -> np.ndarray:
    """[runs]: whether each led the random batch by what the range of `lead`, and the noise, allow."""
    weights = norm.pdf(_LOG_LEADS, np.log(lead.median), lead.spread)
    quantiles = np.average(norm.cdf(_surprises(domain, lead)), 0, weights)
    return (RANGE[0] <= quantiles) & (quantiles <= RANGE[1])


def fit(domains: tuple[str, ...]) -> Lead:
    """The posterior predictive of a new domain's lead, where the logarithms of domains' leads are normal."""
    setup, most = banks.bank(banks.MAIN).setup, max(runs(each, COVERAGE).words[-1] for each in domains)
    flat = Lead(1, 0, int(most), f"{setup.model} {setup.pair}")
    kinds = norm.pdf(_LOG_LEADS, _LOG_LEADS[:, None, None], _SPREADS[:, None])  # [means, spreads, leads]
    kinds /= kinds.sum(2, keepdims=True)
    likelihoods = [kinds @ norm.pdf(_surprises(each, flat)).prod(1) for each in domains]
    posterior = np.prod(likelihoods, 0) * norm.pdf(_SPREADS, 0, _USUAL_SPREAD)
    new = np.einsum("ms,msl->l", posterior, kinds)
    mean = np.average(_LOG_LEADS, weights=new)
    spread = np.sqrt(np.average((_LOG_LEADS - mean) ** 2, weights=new))
    return Lead(round(float(np.exp(mean)), 3), round(float(spread), 3), flat.words, flat.measured_on)
