"""Draw the figures of the evaluation into results/figures/, from results/folds/ and the banks."""

import banks
import errors
import matplotlib
import numpy as np
from banks import read
from drawing import colours, save, size_axis
from matplotlib.figure import Figure
from scipy.stats import pearsonr, wasserstein_distance
from sklearn.decomposition import PCA

from dap.observations.bank.records import MeasuredCurve
from dap.research.evaluation import tables
from dap.research.evaluation.experiments import TRAINING_DOMAINS
from dap.research.evaluation.splitters import PUBLISHED_DOMAINS

PAIR, SHOWN, COLUMNS = "en-de", ("default", "dap", "mean-curve"), 5


def curves(experiment: str, pair: str) -> Figure:
    stored = {name: read(experiment)[pair, name] for name in SHOWN}
    domains = tables.names(stored["default"])
    rows = -(-len(domains) // COLUMNS)
    figure = Figure(figsize=(2.4 * COLUMNS, 1.9 * rows + 0.9), layout="constrained")
    for number, domain in enumerate(domains, 1):
        panel = figure.add_subplot(rows, COLUMNS, number, title=domain)
        own = {name: [held for held in each if held.domain == domain] for name, each in stored.items()}
        [first] = own["default"]
        x = size_axis(panel, max(held.sizes[-1] for held in stored["default"])).place(first.sizes)
        panel.fill_between(x, first.ranges["low"], first.ranges["high"], alpha=0.12, linewidth=0)
        for name, seeds in own.items():
            panel.plot(x, np.mean([held.predicted for held in seeds], 0), label=name)
        panel.plot(x, first.measured, "o-", color="black", markersize=3, linewidth=0.8, label="measured")
    figure.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    figure.suptitle(f"Mean sentence chrF by sentences, {pair}, with the domain left out, and default's 80% range")
    return figure


def shift(domains: list[MeasuredCurve]) -> Figure:
    """A domain's sentences count at every size that all domains have, so that domains weigh alike."""
    common = sorted(set.intersection(*(set(domain.sizes) for domain in domains)))
    scores = {domain.name: domain.chrf[np.isin(domain.sizes, common)].ravel() for domain in domains}
    rest = {name: np.concatenate([each for other, each in scores.items() if other != name]) for name in scores}
    apart = np.array([wasserstein_distance(scores[name], rest[name]) for name in sorted(scores)])
    missed = {name: tables.by_domain(read("all-domains")[PAIR, name], "rmse") for name in ("dap", "default")}
    figure = Figure(figsize=(12, 12), layout="constrained")
    grid = figure.add_gridspec(2, 1, height_ratios=(1.7, 1))
    top, bottom = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
    for number, at in enumerate(np.argsort(apart), 1):
        name = sorted(scores)[at]
        panel = top.add_subplot(-(-len(scores) // 8), 8, number, yticks=[])
        for values, label in ((rest[name], "training"), (scores[name], "held out")):
            panel.hist(values, 20, range=(0, 100), density=True, alpha=0.5, label=label)
        panel.set_title(f"{name}\ndap {missed['dap'][at]:.3f}, default {missed['default'][at]:.3f}", fontsize=7)
    top.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    top.suptitle("Sentence chrF in each fold, with the fold's RMSE")
    for panel, (method, rmse) in zip(bottom.subplots(1, 2, sharey=True), missed.items(), strict=True):
        panel.scatter(apart, rmse, s=14)
        for name, x, y in zip(sorted(scores), apart, rmse, strict=True):
            panel.annotate(name, (x, y), xytext=(3, 2), textcoords="offset points", fontsize=6)
        panel.set(title=f"{method}: r = {pearsonr(apart, rmse).statistic:.2f}", ylabel="RMSE")
        panel.set_xlabel("Wasserstein distance of held-out from training chrF")
    return figure


def states(domains: list[MeasuredCurve]) -> Figure:
    figure = Figure(figsize=(13, 6.2), layout="constrained")
    five = [domain for domain in domains if domain.name in PUBLISHED_DOMAINS]
    for panel, shown in zip(figure.subplots(1, 2), (five, domains), strict=True):
        vectors = [domain.profile.segments.encoder for domain in shown]
        axes = PCA(2, svd_solver="full").fit([each.mean(0) for each in vectors])
        for domain, each, colour in zip(shown, vectors, colours(len(shown)), strict=True):
            points = axes.transform(each)
            panel.scatter(*points[: 2500 // len(shown)].T, s=5, color=colour, alpha=0.5, linewidths=0)
            box = {"facecolor": "white", "edgecolor": colour, "alpha": 0.8, "pad": 1}
            panel.annotate(domain.name, points.mean(0), ha="center", va="center", fontsize=6, bbox=box)
        panel.set(title=f"{len(shown)} domains", xticks=[], yticks=[])
    figure.suptitle("Pooled encoder states of t5-small, on the two principal axes of the domains' means")
    return figure


def training_domains(domains: list[MeasuredCurve]) -> Figure:
    experiments = {count: f"domains-{count}" for count in TRAINING_DOMAINS} | {len(domains) - 1: "all-domains"}
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    for panel, measure, title in zip(figure.subplots(1, 2), tables.MEASURES, ("chrF", "the gain"), strict=True):
        for name in SHOWN:
            means = [errors.mean(read(experiment)[PAIR, name], measure) for experiment in experiments.values()]
            panel.plot(list(experiments), means, "o-", label=name)
        panel.set(title=f"RMSE of {title}", xlabel="Training domains, drawn at random", xscale="log", ylim=0)
        panel.set_xticks(list(experiments), map(str, experiments))
        panel.minorticks_off()
    panel.legend(frameon=False)
    return figure


def main() -> None:
    matplotlib.rcParams["font.size"] = 9
    domains = banks.domains(banks.MAIN)
    save(curves("all-domains", PAIR), "curves-all-domains")
    for pair in dict.fromkeys(pair for pair, _ in read("published")):
        save(curves("published", pair), f"curves-published.{pair}")
    save(shift(domains), "shift")
    save(states(domains), "encoder-states")
    save(training_domains(domains), "training-domains")


if __name__ == "__main__":
    main()
