"""Where production systems start on general text, in mean sentence chrF, and what that says of a script's scale."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from dap.observations.rows import published_table

LEVELS = Path(__file__).with_name("levels.csv")  # experiments/published_runs.py writes it
SECOND_HUMAN = 54  # the least that a second translator scores against the first, in a domain of WMT24 English-German
_LATIN = "Latn"
_MUCH_LOWER = 0.85  # of the Latin script's scale


class Start(NamedTuple):
    """One system's score in one domain."""

    domain: str
    system: str
    chrf: float


Starts = Mapping[str, Sequence[Start]]  # by pair


@cache
def starts() -> Starts:
    found: dict[str, list[Start]] = {}
    for row in published_table(LEVELS):
        found.setdefault(row["pair"], []).append(Start(row["domain"], row["system"], float(row["chrf"])))
    return found


@cache
def script_of(pair: str) -> str:
    """That of the target, for a pair of standard codes like `en-ja`."""
    from langcodes import Language

    return Language.make(pair.partition("-")[2]).maximize().script or ""


def by_script(known: Starts) -> dict[str, list[float]]:
    """The mean score of each pair."""
    found: dict[str, list[float]] = {}
    for pair, own in known.items():
        found.setdefault(script_of(pair), []).append(fmean(each.chrf for each in own))
    return found


@cache
def scale(pair: str) -> float:
    """What engines score in the target's script, as a share of what they do in Latin. 1 where that is not known."""
    means = by_script(starts())
    return fmean(means.get(script_of(pair), means[_LATIN])) / fmean(means[_LATIN])


def lower_scale(pair: str) -> float | None:
    """`scale`, where a translation of the same quality gets a much lower chrF than in the Latin script."""
    return scale(pair) if scale(pair) < _MUCH_LOWER else None


def is_near_human(pair: str, chrf: float) -> bool:
    """Whether a second translator might score no more. Past that, chrF measures one translator's wording."""
    return chrf >= SECOND_HUMAN * scale(pair)
