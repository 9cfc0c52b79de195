"""Write results/baselines/README.md and the picture of BLEU against epochs, from results/baselines/scores.csv."""

import csv
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import markdown
import numpy as np
from baselines import SCORES
from drawing import save
from matplotlib.figure import Figure

PUBLISHED = tomllib.loads((Path(__file__).parent / "published.toml").read_text())["bleu"]
Systems = dict[str, list[np.ndarray]]  # for each fold, rows of epoch, BLEU, chrF and RIBES


def read() -> dict[tuple[str, str], Systems]:
    folds = defaultdict(list)
    for experiment, pair, system, fold, *figures in list(csv.reader(SCORES.read_text().splitlines()))[1:]:
        folds[experiment, pair, system, fold].append(figures)
    found: dict[tuple[str, str], Systems] = defaultdict(lambda: defaultdict(list))
    for (experiment, pair, system, _), rows in folds.items():
        found[experiment, pair][system].append(np.array(rows, float))
    return found


def rows(experiment: str, systems: Systems) -> Iterator[list[object]]:
    yield ["System", "Epoch", "BLEU", "chrF", "RIBES", "chrF at epoch 0", "Published BLEU"]
    for system, folds in systems.items():
        last = np.array([fold[-1] for fold in folds])
        epoch, bleu, chrf, ribes = last.mean(0)
        spread = f" ± {last[:, 1].std(ddof=1):.1f}" if len(folds) > 1 else ""
        start = f"{np.mean([fold[0, 2] for fold in folds]):.1f}" if len(folds[0]) > 1 else ""
        theirs = PUBLISHED.get(experiment, {}).get(system, "")
        yield [f"`{system}`", f"{epoch:g}", f"{bleu:.1f}{spread}", f"{chrf:.1f}", f"{ribes:.3f}", start, theirs]


def picture(experiments: dict[tuple[str, str], Systems]) -> Figure:
    figure = Figure(figsize=(3.2 * len(experiments), 3.4), layout="constrained")
    for number, (names, systems) in enumerate(experiments.items(), 1):
        panel = figure.add_subplot(1, len(experiments), number, title=", ".join(names), xlabel="Epoch", ylabel="BLEU")
        trained = {system: folds for system, folds in systems.items() if len(folds[0]) > 1}
        for colour, (system, folds) in enumerate(trained.items()):
            for at, fold in enumerate(folds):
                panel.plot(*fold.T[:2], ".-", color=f"C{colour}", linewidth=1, label=None if at else system)
        unchanged = np.mean([fold[0, 1] for fold in systems["source-copy"]])
        panel.axhline(float(unchanged), color="grey", linestyle=":", label="source-copy")
        panel.legend(frameon=False, fontsize=8)
    return figure


def main() -> None:
    experiments = read()
    blocks = [
        "Test scores at the epoch that the development loss chose, decoded greedily unless the name says otherwise. "
        "chrF is the mean over sentences, and ± is the standard deviation over folds. The published figures are from "
        "other corpora and far longer training, so only their direction compares. "
        "[The manual](../../docs/baselines.md#results) has the settings and the findings."
    ]
    for (experiment, pair), systems in experiments.items():
        blocks += [f"## {experiment}, {pair}", markdown.table(list(rows(experiment, systems)))]
    markdown.write("README", "Systems trained from scratch", blocks, "baselines")
    save(picture(experiments), "baselines")


if __name__ == "__main__":
    main()
