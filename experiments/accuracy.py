"""Write results/tables/accuracy.md: `default` beside its rivals, and how well its ranges hold."""

from collections.abc import Iterator

import errors
import markdown
import numpy as np
from banks import read
from errors import with_interval

from dap.research.evaluation import tables
from dap.research.evaluation.experiments import LATE, LATER, OBSERVED, OWN_SCORES, PILOT_PAIRS
from dap.research.evaluation.held_out import HeldOut

PAIR, SUFFIXES = "en-de", {"all-domains": "", "families": "-families"}
LARGEST = 30_000


def size_factor(curves: list[HeldOut]) -> float:
    """The median factor between the size that reached a gain and the size forecast for it."""
    misses = np.concatenate([np.abs(np.log(each.ranges["needed"][1:] / each.sizes[1:])) for each in curves])
    return float(np.exp(np.nanmedian(misses)))


def rivals(experiment: str) -> Iterator[list[str]]:
    stored = {name: curves for (_, name), curves in read(experiment).items()}
    others = stored.keys() - {"default", "mean-curve"}
    best = {min(others, key=lambda name: errors.mean(stored[name], measure)) for measure in tables.MEASURES}
    yield ["Predictor", "Score: mean RMSE", "Pooled", "Gain: mean RMSE", "Pooled", "To `mean-curve`'s"]
    for name in ("default", *sorted(best), "mean-curve"):
        curves = stored[name]
        both = (100 * of(curves, measure) for measure in tables.MEASURES for of in (errors.mean, errors.pooled))
        ratio = with_interval(errors.ratio(curves, stored["mean-curve"], "gain_rmse"))
        yield [f"`{name}`", *(f"{each:.1f}" for each in both), ratio]


def evidence(experiment: str) -> Iterator[list[str]]:
    suffix = SUFFIXES[experiment]
    yield ["Given", "Score: mean RMSE", "Held", "Width", "Interval score", "Gain: held", "Width", "Interval score"]
    cases = [("Nothing, with `mean-curve`", experiment, "mean-curve"), ("The text alone", experiment, "default")]
    cases += [(f"A pilot of {PILOT_PAIRS} pairs", f"pilot{suffix}", "default")]
    cases += [] if suffix else [("The score at 0", "zero-anchor", "default")]
    for given, name, predictor in (*cases, (f"The scores at 0 and {OBSERVED}", f"observed{suffix}", "default")):
        curves = read(name)[PAIR, predictor]
        error = 100 * errors.mean(curves, "rmse")
        yield [given, f"{error:.1f}", *errors.ranges(curves, False), *errors.ranges(curves, True)]


def by_size(experiment: str) -> Iterator[list[object]]:
    curves = read(experiment)[PAIR, "default"]
    sizes, gains = np.hstack([[each.sizes, each.measured - each.measured[0]] for each in curves])
    level, gain = (np.concatenate([each.coverage(of_gain)[0] for each in curves]) for of_gain in (False, True))
    groups = {f"At {size:,.0f}": sizes == size for size in np.unique(sizes)[1:]}
    top = [own & (gains >= np.quantile(gains[own], 2 / 3)) for own in groups.values()]
    yield ["Anchors", "Number", "chrF inside its range", "Gain inside its range"]
    for name, own in (groups | {"The top third of each size's gains": np.any(top, 0)}).items():
        yield [name, own.sum(), f"{level[own].mean():.0%}", f"{gain[own].mean():.0%}"]


def further_gain(experiment: str, start: int, end: int) -> Iterator[list[str]]:
    yield ["Domain", "Measured", "Forecast", "80% range"]
    totals = np.zeros(2)
    for each in (each for each in read(experiment)[PAIR, "default"] if end in each.sizes):
        first, last = np.searchsorted(each.sizes, [start, end])
        steps = [curve[last] - curve[first] for curve in (each.measured, each.predicted)]
        low, high = (each.ranges[bound][last] for bound in ("gain_low", "gain_high"))
        totals += steps
        yield [each.domain, *(f"{step:+.1f}" for step in steps), f"{low:+.1f} to {high:+.1f}"]
    yield ["Sum", f"{totals[0]:+.1f}", f"{totals[1]:+.1f}", f"Forecast over measured: {totals[1] / totals[0]:.2f}"]


def from_own_scores(experiment: str) -> Iterator[list[str]]:
    yield ["Domain", "Measured", "`default`", "Straight line"]
    misses = []
    for each in (each for each in read(experiment)[PAIR, "default"] if LATER in each.sizes):
        last = np.flatnonzero(each.sizes <= OWN_SCORES)[-2:]
        line = np.polyval(np.polyfit(np.log(each.sizes[last]), each.measured[last], 1), np.log(LATER))
        scores = np.r_[each.measured[each.sizes == LATER], each.predicted[each.sizes == LATER], line]
        misses.append(scores[1:] - scores[0])
        yield [each.domain, *(f"{score:.1f}" for score in scores)]
    yield ["RMSE, in points", "", *(f"{error:.2f}" for error in np.sqrt(np.mean(np.square(misses), 0)))]


def page() -> Iterator[str]:
    sizes = markdown.listed(size for each in read("all-domains")[PAIR, "default"] for size in each.sizes)
    yield (
        f"For {PAIR}, in points, at sizes {sizes}. Brackets hold 95% bootstrap intervals over domains. A gain really "
        "reached is one that an anchor has and no smaller one had; a forecast that falls short misses by any factor."
    )
    for experiment, suffix in SUFFIXES.items():
        yield f"## {experiment}"
        yield markdown.table(list(rivals(experiment)))
        factors = (f"{size_factor(read(experiment)[PAIR, name]):.1f}" for name in ("default", "mean-curve"))
        yield "The size for a gain really reached is out by a median {} times, and `mean-curve`'s by {}.".format(
            *factors
        )
        yield "The 80% ranges, with widths in points. Gains and errors count from the last size given."
        yield markdown.table(list(evidence(experiment)))
        yield "The ranges from the text alone, by size."
        yield markdown.table(list(by_size(experiment)))
        yield f"The further gain from {LATE:,} to {LATER:,} sentences, in points, from the text alone."
        yield markdown.table(list(further_gain(f"late{suffix}", LATE, LATER)))
        yield f"The same from {LATER:,} to {LARGEST:,}, with no size past {LATER:,} in training."
        yield markdown.table(list(further_gain(f"later{suffix}", LATER, LARGEST)))
        yield (
            f"The score at {LATER:,}, from a domain's own scores up to {OWN_SCORES:,}. The rival is a straight line in "
            "log n through the last two scores given."
        )
        yield markdown.table(list(from_own_scores(f"own-scores{suffix}")))


def main() -> None:
    markdown.write("accuracy", "The accuracy of the default predictor", page())


if __name__ == "__main__":
    main()
