"""Write results/tables/rmse.csv and a Markdown page for each experiment, from results/folds/."""

import dataclasses
import tomllib
from collections.abc import Iterator
from pathlib import Path

import banks
import errors
import markdown
import numpy as np
from banks import read
from markdown import listed, table

from dap.research.evaluation import tables
from dap.research.evaluation.experiments import PILOT_PAIRS, PILOT_RIVAL
from dap.research.evaluation.held_out import GAIN_FROM, HeldOut
from dap.research.evaluation.tables import MEASURES

PUBLISHED = tomllib.loads((Path(__file__).parent / "published.toml").read_text())
SCALE = (
    "Errors are in mean sentence chrF on a scale of 0 to 1, averaged over held-out domains. The gain's RMSE is over "
    f"sizes of {GAIN_FROM:,} and more."
)
NOT_THEIRS = "Our baselines, corpora and sizes are not the published ones, so this repeats a protocol, not its numbers."
KOREAN_CAVEAT = (
    "**A check of the pipeline, not comparable with the published column.** This baseline is weak and has seen "
    "other sentences of every domain, and the domains are not the published five."
)
ABOUT = {
    "published": f"Each of five domains is forecast from the other four. {NOT_THEIRS}",
    "all-domains": "Each domain is forecast from all the others.",
    "families": "Each domain is forecast from the domains outside its family.",
    "interpolation": f"The domain and a middle size are left out of training, and that size is scored. {NOT_THEIRS}",
    "extrapolation": f"The domain and the largest size are left out of training, and that size is scored. {NOT_THEIRS}",
    "zero-anchor": (
        "The held-out domain's anchor at 0 is given, and so is not scored. `default` and `mean-curve` take it as "
        "`--observed` does; for the others it joins the training data."
    ),
    "pilot": (
        f"The first {PILOT_PAIRS} training pairs of the held-out domain are given as `--pilot`. `{PILOT_RIVAL}` is "
        "their score plus the training domains' mean gain."
    ),
    "portable": (
        "Each domain of one bank is forecast from the other banks, less that domain. Its level is unknown, so "
        f"the RMSE of chrF starts from a pilot of {PILOT_PAIRS} pairs, as does that of `{PILOT_RIVAL}`."
    ),
}
WITHOUT_PAGE = ["pooled", "pooled-2"]  # evidence.md lays these out
WITHOUT_PAGE += [name + end for end in ("", "-portable") for name in ("engine-output", "pilot-gain", "rehearsal")]
Predictors = dict[str, list[HeldOut]]


def by_pair(experiment: str) -> dict[str, Predictors]:
    pairs: dict[str, Predictors] = {}
    for (pair, predictor), curves in read(experiment).items():
        pairs.setdefault(pair, {})[predictor] = curves
    return pairs


def over_seeds(curves: list[HeldOut], measure: str) -> str:
    seeds = {each.seed for each in curves}
    means = np.array([errors.mean([each for each in curves if each.seed == seed], measure) for seed in seeds])
    return f"{means.mean():.3f}" + (f" ± {means.std(ddof=1):.3f}" if len(means) > 1 else "")


def published_rows(pair: str, predictors: Predictors) -> list[list[str]]:
    theirs = PUBLISHED["published"].get(pair, {})
    rows = [["Predictor", *tables.names(next(iter(predictors.values()))), "Mean", "Published mean", "Gain"]]
    for name, curves in predictors.items():
        each = [f"{error:.3f}" for error in tables.by_domain(curves, "rmse")]
        level, gain = (over_seeds(curves, measure) for measure in MEASURES)
        rows.append([f"`{name}`", *each, level, f"{theirs[name]:.3f}" if name in theirs else "", gain])
    return rows


def published(pair: str, predictors: Predictors) -> Iterator[str]:
    if pair == "ko-en":
        yield KOREAN_CAVEAT
    yield table(published_rows(pair, predictors))
    seeds = len({each.seed for each in predictors["dap"]})
    yield f"Neural rows are means of {seeds} seeds, ± their standard deviation."


def beside(experiment: str, pair: str, name: str, curves: list[HeldOut]) -> dict[str, str]:
    """Further columns: the published errors, and the same forecast without what the experiment gives or takes."""
    columns = {
        f"Published, at {size}": f"{theirs[name]:.3f}" if name in theirs else ""
        for size, theirs in PUBLISHED.get(experiment, {}).items()
    }
    if experiment in ("interpolation", "extrapolation", "zero-anchor", "pilot"):
        plain = {held.domain: held for held in read("all-domains")[pair, "mean-curve" if name == PILOT_RIVAL else name]}
        same_sizes = [dataclasses.replace(plain[held.domain], scored=held.scored) for held in curves]
        columns = {"chrF in `all-domains`, at these sizes": f"{errors.mean(same_sizes, 'rmse'):.3f}"} | columns
    return columns


def means(experiment: str, pair: str, predictors: Predictors) -> Iterator[str]:
    rival = PILOT_RIVAL if PILOT_RIVAL in predictors else "mean-curve"
    rows = []
    for name, curves in predictors.items():
        row = {"Predictor": f"`{name}`"}
        for measure, label in zip(MEASURES, ("chrF", "Gain"), strict=True):
            row[label] = f"{errors.mean(curves, measure):.3f}"
            row[f"{label}, to `{rival}`'s"] = errors.with_interval(errors.ratio(curves, predictors[rival], measure))
        rows.append(row | beside(experiment, pair, name, curves))
    yield table([list(rows[0]), *(list(row.values()) for row in rows)])
    yield "Brackets hold 95% bootstrap intervals over domains."
    if experiment == "pilot":
        floor = errors.sampling_floor(banks.domains(banks.MAIN))
        yield f"The sampling floor is {floor:.3f}: what chance alone puts between a pilot's score and the test set's."


def page(experiment: str) -> Iterator[str]:
    yield f"{ABOUT[experiment]} {SCALE}"
    for pair, predictors in by_pair(experiment).items():
        curves = next(iter(predictors.values()))
        yield f"## {pair}"
        sizes = listed(size for held in curves for size in held.sizes[held.scored])
        yield f"{len(tables.names(curves))} domains, scored at {sizes}, as far as each was measured."
        yield from published(pair, predictors) if experiment == "published" else means(experiment, pair, predictors)


def main() -> None:
    tables.write_errors(banks.RESULTS / "tables" / "rmse.csv", {name: read(name) for name in [*ABOUT, *WITHOUT_PAGE]})
    for experiment in ABOUT:
        markdown.write(experiment, f"RMSE: {experiment}", page(experiment))


if __name__ == "__main__":
    main()
