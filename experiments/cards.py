"""Draw each bank's measured gains, and write results/tables/banks.md: sizes, compute, noise and devices."""

from collections import Counter
from collections.abc import Iterator

import banks
import markdown
import numpy as np
from drawing import colours, save, size_axis
from matplotlib.figure import Figure

from dap.observations.bank.records import Run
from dap.observations.bank.store import Bank


def picture(name: str) -> Figure:
    domains = banks.domains(name)
    families = sorted({domain.family for domain in domains}) if len(domains) > 10 else [""]
    columns = min(3, len(families))
    rows = -(-len(families) // columns)
    figure = Figure(figsize=(max(7.5, 5 * columns), 3 * rows + 0.5), layout="constrained")
    for number, family in enumerate(families, 1):
        panel = figure.add_subplot(rows, columns, number, title=family)
        axis = size_axis(panel, max(domain.sizes[-1] for domain in domains))
        shown = [domain for domain in domains if family in ("", domain.family)]
        for domain, colour in zip(shown, colours(len(shown)), strict=True):
            label = f"{domain.name} ({domain.curve[0]:.1f})"
            panel.plot(axis.place(domain.sizes), domain.gains, "o-", color=colour, markersize=3, label=label)
        panel.axhline(0, color="grey", linewidth=0.6)
        panel.legend(frameon=False, fontsize=8, loc="upper left", bbox_to_anchor=(1, 1))
    figure.suptitle(f"{name}: gain in chrF by sentences, with the score at 0 in brackets", fontsize=10)
    return figure


def card(name: str) -> Iterator[str]:
    anchors = banks.bank(name).anchors()
    scores = {anchor.run: anchor.chrf for anchor in anchors}
    repeats = [run for run in scores if run.seed or run.sample]
    counts = Counter(run.sentences for run in scores if run not in repeats)
    yield f"## {name}"
    yield f"{len(anchors)} anchors, which took {sum(anchor.seconds for anchor in anchors) / 3600:.1f} hours."
    sizes = sorted(counts)
    yield markdown.table([["Size", *(f"{size:,}" for size in sizes)], ["Domains", *(counts[size] for size in sizes)]])
    if repeats:
        gaps = np.array([scores[run] - scores[Run(run.domain, run.sentences)] for run in repeats])
        rows = [[run, f"{scores[run]:.2f}", f"{gap:+.2f}"] for run, gap in zip(repeats, gaps, strict=True)]
        yield markdown.table([["Repeat", "chrF", "Less the first run's"], *rows])
        noise = {"The standard deviation of one run": np.sqrt(np.mean(gaps**2) / 2), "The largest gap": abs(gaps).max()}
        yield markdown.table([["Noise", "chrF"], *([name, f"{each:.2f}"] for name, each in noise.items())])


def devices() -> Iterator[str]:
    on_cpu = {anchor.run: anchor.chrf for anchor in banks.bank(banks.MAIN).anchors()}
    again = Bank.open(banks.RESULTS / "gpu" / banks.MAIN).anchors()
    rows = [
        [each.run.domain, f"{each.run.sentences:,}", f"{on_cpu[each.run]:.2f}", f"{each.chrf:.2f}"]
        for each in sorted(again, key=lambda each: (each.run.sentences, each.run.domain))
    ]
    gaps = np.array([each.chrf - on_cpu[each.run] for each in again if each.run.sentences])
    figures = {"The mean gap": f"{gaps.mean():+.2f}", "The largest gap": f"{abs(gaps).max():.2f}"}
    yield "## A GPU against a CPU"
    yield f"The runs of `experiments/gpu.toml`, beside the same runs of {banks.MAIN}."
    yield markdown.table([["Domain", "Size", "On a CPU", "On a GPU"], *rows])
    yield markdown.table([["After fine-tuning", "chrF"], *figures.items()])


def main() -> None:
    names = sorted(file.parent.name for file in (banks.RESULTS / "curves").glob("*/bank.json"))
    for name in names:
        save(picture(name), name)
    markdown.write("banks", "The banks", [*(block for name in names for block in card(name)), *devices()])


if __name__ == "__main__":
    main()
