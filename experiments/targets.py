"""Write results/tables/targets.md: `default` against the project's aims, and how well its ranges hold."""

from collections.abc import Iterator

import banks
import errors
import markdown
import numpy as np
from errors import with_interval
from fold_files import Stored, read
from refit import LATE, OBSERVED

from dap.evaluation.bootstrap import interval
from dap.evaluation.held_out import PILOT_PAIRS, PILOT_RIVAL

PAIR, SUFFIXES = "en-de", {"all-domains": "", "families": "-families"}
LEVEL, GAIN_RATIO, COVERAGE, SIZE_FACTOR = 0.047, 0.6, 0.8, 2
# The form of `default` was chosen before these were measured, so they are the fairest test of it.
UNSEEN_IN_DESIGN = ("biographies", "musicnotation", "paraphrase", "photomanual")


def held_and_width(curves: list[Stored], quantity: str, have: int = 0) -> tuple[tuple[float, float, float], float]:
    """The share of results inside their range, with its interval, and the mean width. Each domain counts once."""
    figures = []
    for each in curves:
        truth, counted, prefix = each.measured, each.scored, ""
        if quantity == "gain":
            truth, counted, prefix = truth - truth[each.sizes == have], counted & (each.sizes > have), "gain_"
        truth, low, high = (a[counted] for a in (truth, each.ranges[f"{prefix}low"], each.ranges[f"{prefix}high"]))
        figures.append([np.mean((low <= truth) & (truth <= high)), np.mean(high - low)])
    held, width = np.transpose(figures)
    return (held.mean(), *interval(np.mean, held)), width.mean()


def size_factor(curves: list[Stored]) -> float:
    """The median factor between the size that reached a gain and the size forecast for it."""
    misses = np.concatenate([np.abs(np.log(each.ranges["needed"][1:] / each.sizes[1:])) for each in curves])
    return float(np.exp(np.nanmedian(misses)))


def aims(experiment: str) -> Iterator[tuple[str, str, bool]]:
    stored, piloted = read(experiment), read(f"pilot{SUFFIXES[experiment]}")
    own, rival = stored[PAIR, "default"], stored[PAIR, "mean-curve"]
    level = errors.mean(own, "rmse")
    yield f"RMSE of chrF at most {LEVEL}", f"{level:.3f}", level <= LEVEL
    best, name = min((errors.mean(curves, "rmse"), name) for (_, name), curves in stored.items() if name != "default")
    yield "RMSE of chrF below every other predictor's", f"{level:.3f}; `{name}` {best:.3f}", level < best
    ratio = errors.ratio(own, rival, "gain_rmse")
    yield f"RMSE of the gain at most {GAIN_RATIO} of `mean-curve`'s", with_interval(ratio), ratio[0] <= GAIN_RATIO
    for quantity in ("chrF", "gain"):
        (held, width), (_, theirs) = (held_and_width(curves, quantity) for curves in (own, rival))
        yield f"Ranges of {quantity} hold 80%", with_interval(held, ".0%"), held[1] <= COVERAGE <= held[2]
        yield f"Ranges of {quantity} narrower than `mean-curve`'s", f"{width:.1f}; {theirs:.1f} points", width < theirs
    factor, theirs = size_factor(own), size_factor(rival)
    aim = f"Sentences for a gain really reached, within a factor of {SIZE_FACTOR} at the median"
    yield aim, f"{factor:.1f}; `mean-curve` {theirs:.1f}", factor <= SIZE_FACTOR
    helped, theirs = (errors.mean(piloted[PAIR, name], "rmse") for name in ("default", PILOT_RIVAL))
    floor = errors.sampling_floor(banks.domains(banks.MAIN))
    aim = f"With a pilot, RMSE of chrF below `{PILOT_RIVAL}`'s and its own without one"
    yield aim, f"{helped:.3f}; {theirs:.3f} and {level:.3f}; sampling floor {floor:.3f}", helped < min(theirs, level)


def evidence(experiment: str) -> Iterator[list[str]]:
    suffix = SUFFIXES[experiment]
    yield ["Given", "RMSE of chrF", "chrF inside its range", "Width", "Gain inside its range", "Width"]
    cases = [("The text alone", experiment, 0), (f"A pilot of {PILOT_PAIRS} pairs", f"pilot{suffix}", 0)]
    cases += [] if suffix else [("The score at 0", "zero-anchor", 0)]
    for given, name, have in (*cases, (f"The scores at 0 and {OBSERVED}", f"observed{suffix}", OBSERVED)):
        curves = read(name)[PAIR, "default"]
        row = [given, f"{errors.mean(curves, 'rmse'):.3f}"]
        for held, width in (held_and_width(curves, quantity, have) for quantity in ("chrF", "gain")):
            row += [with_interval(held, ".0%"), f"{width:.1f}"]
        yield row


def unseen(experiment: str) -> Iterator[list[str]]:
    yield ["Predictor", "chrF", "Gain"]
    for name in ("default", "dap", "mean-curve"):
        curves = [each for each in read(experiment)[PAIR, name] if each.domain in UNSEEN_IN_DESIGN]
        yield [f"`{name}`", *(f"{errors.mean(curves, measure):.3f}" for measure in errors.MEASURES)]


def late() -> Iterator[list[str]]:
    yield ["Domain", "To size", "Measured", "Forecast", "80% range"]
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
        rows = [[aim, measured, "yes" if met else "**no**"] for aim, measured, met in aims(experiment)]
        yield markdown.table([["Aim", "Measured", "Met"], *rows], left=3)
        yield "The 80% ranges, with widths in points. Gains and errors count from the last size given."
        yield markdown.table(list(evidence(experiment)))
        yield f"RMSE on the domains measured after the form of `default` was chosen: {', '.join(UNSEEN_IN_DESIGN)}."
        yield markdown.table(list(unseen(experiment)))
    yield f"## The further gain past {LATE:,} sentences"
    yield "In points, from the text alone, with each domain left out of the forecast and of its range."
    yield markdown.table(list(late()))
    with_it, without = (read(experiment)[PAIR, "default"] for experiment in ("labse", "all-domains"))
    yield "## LaBSE"
    yield (
        f"With the LaBSE cosine as a feature, the RMSE of chrF in `all-domains` is {errors.mean(with_it, 'rmse'):.3f}, "
        f"or {with_interval(errors.ratio(with_it, without, 'rmse'))} of that without."
    )


if __name__ == "__main__":
    markdown.write("targets", "The default predictor against its aims", page())
