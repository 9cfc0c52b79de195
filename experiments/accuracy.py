"""Write results/tables/accuracy.md: `default` beside its rivals, and how well its ranges hold."""

from collections.abc import Iterator
from dataclasses import astuple

import errors
import long_runs
import markdown
import numpy as np
from banks import read
from errors import with_interval

from dap.research.evaluation import tables
from dap.research.evaluation.experiments import LATE, LATER, LATEST, OBSERVED, OWN_SCORES, PILOT_PAIRS
from dap.research.evaluation.held_out import GAIN_FROM, HeldOut

PAIR = "en-de"
SUFFIXES = {"all-domains": "", "families": "-families"}
LEFT_OUT = {"all-domains": "The domain", "families": "Its family"}
REDRAWN = {f"redrawn{SUFFIXES[name]}": left_out for name, left_out in LEFT_OUT.items()}
BANDS = {"Under 1,000": (1, 999), "1,000 and 3,000": (1000, 3000), "From 10,000": (10_000, np.inf)}


def size_factor(curves: list[HeldOut], smallest: int) -> str:
    """The median factor between the size that reached a gain and the size forecast for it."""
    sizes, needed = np.hstack([[each.sizes, each.ranges["needed"]] for each in curves])
    counted = sizes >= smallest
    return f"{np.exp(np.nanmedian(np.abs(np.log(needed[counted] / sizes[counted])))):.1f}"


def target_sizes() -> Iterator[list[str]]:
    yield ["Left out", "Given", "Out by a factor of", "At sizes from 1,000"]
    for experiment, suffix in SUFFIXES.items():
        cases = {
            "Nothing: `mean-curve`": read(experiment)[PAIR, "mean-curve"],
            "Source text": read(experiment)[PAIR, "default"],
            "A rehearsal on 500 pairs": read(f"rehearsal{suffix}")[PAIR, "default"],
        }
        for given, curves in cases.items():
            yield [LEFT_OUT[experiment], given, size_factor(curves, 1), size_factor(curves, GAIN_FROM)]


def _gain_error(curves: list[HeldOut], first: float, last: float) -> float:
    """The mean over domains of the gain's RMSE at the sizes from `first` to `last`."""
    found = []
    for each in curves:
        misses = each.predicted - each.predicted[0] - (each.measured - each.measured[0])
        if (within := (first <= each.sizes) & (each.sizes <= last)).any():
            found.append(np.sqrt(np.mean(misses[within] ** 2)))
    return float(np.mean(found))


def bands(experiments: dict[str, str]) -> Iterator[list[object]]:
    yield ["Left out", "Sizes", "Anchors", "Error", "To `mean-curve`'s", "Held", "Width", "Interval score"]
    for experiment, left_out in experiments.items():
        curves = read(experiment)[PAIR, "default"]
        sizes = np.concatenate([each.sizes for each in curves])
        ranges = np.hstack([each.coverage(of_gain=True) for each in curves])
        for band, (first, last) in BANDS.items():
            within = (first <= sizes) & (sizes <= last)
            held, width, score = ranges[:, within].mean(1)
            error = _gain_error(curves, first, last)
            ratio = error / _gain_error(read(experiment)[PAIR, "mean-curve"], first, last)
            figures = [f"{error:.1f}", f"{ratio:.2f}", f"{held:.0%}", f"{width:.1f}", f"{score:.1f}"]
            yield [left_out, band, within.sum(), *figures]


def _further(each: HeldOut, start: int, end: int) -> list[float]:
    """The measured gain between two sizes, and the forecast one."""
    first, last = np.searchsorted(each.sizes, [start, end])
    return [curve[last] - curve[first] for curve in (each.measured, each.predicted)]


def past_training() -> Iterator[list[object]]:
    """Past `LATEST` the domains end at different sizes, and each counts to its own."""
    yield ["Left out", "Sizes", "Domains", "Forecast over measured"]
    for experiment, suffix in SUFFIXES.items():
        for name, start, end in (("late", LATE, LATER), ("later", LATER, LATEST), ("latest", LATEST, 0)):
            ends = [(each, end or int(each.sizes[-1])) for each in read(name + suffix)[PAIR, "default"]]
            steps = [_further(each, start, size) for each, size in ends if size in each.sizes]
            measured, forecast = np.sum(steps, 0)
            sizes = f"{start:,} to {max(size for _, size in ends):,}"
            yield [LEFT_OUT[experiment], sizes, len(steps), f"{forecast / measured:.2f}"]


def stored_forecasts() -> Iterator[list[object]]:
    yield ["Domain", "Size", "Measured gain", *(f"From its {given}" for given in long_runs.GIVEN)]
    for (domain, size), (measured, forecasts) in long_runs.outcomes().items():
        shown = (f"{each.value:+.1f} ({each.low:+.1f} to {each.high:+.1f})" for each in forecasts)
        yield [domain, f"{size:,}", f"{measured:+.1f}", *shown]


def stored_misses() -> Iterator[list[object]]:
    yield ["Given", "Runs", "RMSE", "Mean miss", "Held", "Width", "Interval score"]
    measured, forecasts = zip(*long_runs.outcomes().values(), strict=True)
    for given, own in zip(long_runs.GIVEN, zip(*forecasts, strict=True), strict=True):
        value, low, high = np.array([astuple(each) for each in own]).T
        misses = value - measured
        figures = f"{np.sqrt(np.mean(misses**2)):.1f}", f"{misses.mean():+.1f}"
        yield [f"Its {given}", len(own), *figures, *errors.held(np.array(measured), low, high)]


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
        steps = _further(each, start, end)
        low, high = (each.ranges[bound][each.sizes == end].item() for bound in ("gain_low", "gain_high"))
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
    yield from ("## Bands of sizes", "The gain, from the text alone.", markdown.table(list(bands(LEFT_OUT)), left=2))
    yield "The same, where the model passes over 200 other segments than the test set's."
    yield markdown.table(list(bands(REDRAWN)), left=2)
    yield from ("## The size for a gain really reached", markdown.table(list(target_sizes()), left=2))
    yield "## Past the largest size in training"
    yield "The further gain, summed over domains, with no bank's anchor past the smaller size in training."
    yield markdown.table(list(past_training()), left=2)
    yield "## Long runs"
    yield "Each forecast was stored in results/long-runs.csv before its run began, by the predictor named there."
    yield from (markdown.table(list(stored_forecasts())), markdown.table(list(stored_misses())))
    for experiment, suffix in SUFFIXES.items():
        yield f"## {experiment}"
        yield markdown.table(list(rivals(experiment)))
        yield "The 80% ranges, with widths in points. Gains and errors count from the last size given."
        yield markdown.table(list(evidence(experiment)))
        yield "The ranges from the text alone, by size."
        yield markdown.table(list(by_size(experiment)))
        yield f"The further gain from {LATE:,} to {LATER:,} sentences, from the text, with no larger size in training."
        yield markdown.table(list(further_gain(f"late{suffix}", LATE, LATER)))
        yield f"The same from {LATER:,} to {LATEST:,}, with no size past {LATER:,} in training."
        yield markdown.table(list(further_gain(f"later{suffix}", LATER, LATEST)))
        yield (
            f"The score at {LATER:,}, from a domain's own scores up to {OWN_SCORES:,}. The rival is a straight line in "
            "log n through the last two scores given."
        )
        yield markdown.table(list(from_own_scores(f"own-scores{suffix}")))


def main() -> None:
    markdown.write("accuracy", "The accuracy of the default predictor", page())


if __name__ == "__main__":
    main()
