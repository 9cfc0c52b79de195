"""Write results/tables/accuracy.md: `default` beside its rivals, and how well its ranges hold."""

from collections.abc import Iterator

import errors
import markdown
import numpy as np
from banks import read
from errors import with_interval

from dap.evaluation import tables
from dap.evaluation.bootstrap import interval
from dap.evaluation.experiments import LATE, OBSERVED, PILOT_PAIRS
from dap.evaluation.held_out import HeldOut

PAIR, SUFFIXES = "en-de", {"all-domains": "", "families": "-families"}
# The form of `default` was chosen before these were measured, so they are the fairest test of it.
UNSEEN_IN_DESIGN = ("biographies", "musicnotation", "paraphrase", "photomanual")


def held_and_width(curves: list[HeldOut], of_gain: bool) -> list[str]:
    """The share of results inside their range, with its interval, and the mean width. Each domain counts once."""
    held, width = tables.coverage(curves, of_gain).T
    return [with_interval((held.mean(), *interval(np.mean, held)), ".0%"), f"{width.mean():.1f}"]


def size_factor(curves: list[HeldOut]) -> float:
    """The median factor between the size that reached a gain and the size forecast for it."""
    misses = np.concatenate([np.abs(np.log(each.ranges["needed"][1:] / each.sizes[1:])) for each in curves])
    return float(np.exp(np.nanmedian(misses)))


def rivals(experiment: str) -> Iterator[list[str]]:
    stored = {name: curves for (_, name), curves in read(experiment).items()}
    others = stored.keys() - {"default", "mean-curve"}
    best = {min(others, key=lambda name: errors.mean(stored[name], measure)) for measure in tables.MEASURES}
    yield ["Predictor", "RMSE of chrF", "RMSE of the gain", "To `mean-curve`'s", "Sentences for a gain, out by"]
    for name in ("default", *sorted(best), "mean-curve"):
        curves, ranged = stored[name], np.isfinite(stored[name][0].ranges["low"]).any()
        row = [f"`{name}`", *(f"{errors.mean(curves, measure):.3f}" for measure in tables.MEASURES)]
        row.append(with_interval(errors.ratio(curves, stored["mean-curve"], "gain_rmse")))
        yield [*row, f"{size_factor(curves):.1f} times" if ranged else ""]


def evidence(experiment: str) -> Iterator[list[str]]:
    suffix = SUFFIXES[experiment]
    yield ["Given", "RMSE of chrF", "chrF inside its range", "Width", "Gain inside its range", "Width"]
    cases = [("Nothing, with `mean-curve`", experiment, "mean-curve"), ("The text alone", experiment, "default")]
    cases += [(f"A pilot of {PILOT_PAIRS} pairs", f"pilot{suffix}", "default")]
    cases += [] if suffix else [("The score at 0", "zero-anchor", "default")]
    for given, name, predictor in (*cases, (f"The scores at 0 and {OBSERVED}", f"observed{suffix}", "default")):
        curves = read(name)[PAIR, predictor]
        yield [
            given,
            f"{errors.mean(curves, 'rmse'):.3f}",
            *held_and_width(curves, False),
            *held_and_width(curves, True),
        ]


def unseen(experiment: str) -> Iterator[list[str]]:
    yield ["Predictor", "chrF", "Gain"]
    for name in ("default", "dap", "mean-curve"):
        curves = [each for each in read(experiment)[PAIR, name] if each.domain in UNSEEN_IN_DESIGN]
        yield [f"`{name}`", *(f"{errors.mean(curves, measure):.3f}" for measure in tables.MEASURES)]


def late() -> Iterator[list[str]]:
    yield ["Domain", "To size", "MeasuredCurve", "Forecast", "80% range"]
    for each in read("late")[PAIR, "default"]:
        steps = (f"{(curve[-1] - curve[each.sizes == LATE]).item():+.1f}" for curve in (each.measured, each.predicted))
        low, high = (each.ranges[bound][-1] for bound in ("gain_low", "gain_high"))
        yield [each.domain, f"{each.sizes[-1]:,}", *steps, f"{low:+.1f} to {high:+.1f}"]


def page() -> Iterator[str]:
    sizes = markdown.listed(size for each in read("all-domains")[PAIR, "default"] for size in each.sizes)
    yield (
        f"For {PAIR}, at sizes {sizes}. Brackets hold 95% bootstrap intervals over domains. A gain really reached is "
        "one that an anchor has and no smaller one had; a forecast that never gets there misses by any factor."
    )
    for experiment in SUFFIXES:
        yield f"## {experiment}"
        yield markdown.table(list(rivals(experiment)))
        yield "The 80% ranges, with widths in points. Gains and errors count from the last size given."
        yield markdown.table(list(evidence(experiment)))
        yield f"RMSE on the domains measured after the form of `default` was chosen: {', '.join(UNSEEN_IN_DESIGN)}."
        yield markdown.table(list(unseen(experiment)))
    yield f"## The further gain past {LATE:,} sentences"
    yield "In points, from the text alone, with each domain left out of the forecast and of its range."
    yield markdown.table(list(late()))


def main() -> None:
    markdown.write("accuracy", "The accuracy of the default predictor", page())


if __name__ == "__main__":
    main()
