"""Fit the shipped lead of `coverage`, and write results/tables/selection.md and its figure."""

from collections.abc import Iterator
from dataclasses import asdict, replace

import banks
import drawing
import markdown
import numpy as np
from matplotlib.figure import Figure
from selection_leads import fit, leads, runs, within_range, words_saved, worth
from selection_runs import HELD_OUT, ORDERS, SETTLED_ON

from dap.forecasting.choosing import LEAD
from dap.forecasting.predictor import train
from dap.model.worth import Lead
from dap.research.evaluation.experiments import Given
from dap.research.evaluation.splitters import independent
from dap.selection import COVERAGE, RANDOM
from dap.storage.writing import write_json

HALVES = {"Settled on": SETTLED_ON, "Held out": HELD_OUT}
SIZES = (300, 1000, 3000)
STYLES = {RANDOM: ("#5b6470", "o-"), COVERAGE: ("#1f5fa8", "o-"), "short": ("#c2570c", "x:")}


def lead_table(domains: tuple[str, ...]) -> str:
    found = {(name, size): [leads(each, name).get(size) for each in domains] for size in SIZES for name in ORDERS}
    rows = [["Strategy", "Words of", *domains, "Mean"]]
    for (name, size), own in found.items():
        if known := [each for each in own if each is not None]:
            cells = ("" if each is None else f"{each:+z.1f}" for each in own)
            rows.append([name, f"{size:,}", *cells, f"{np.mean(known):+z.2f}"])
    return markdown.table(rows)


def saved_table() -> str:
    rows = [["Domains", "Strategy", "Words of", "Each", "Median"]]
    for half, domains in (HALVES | {"All": SETTLED_ON + HELD_OUT}).items():
        for name, size in ((COVERAGE, 1000), ("short", 1000), (COVERAGE, 3000)):
            if saved := [words_saved(each, name, size) for each in domains if size in leads(each, name)]:
                each = "" if half == "All" else ", ".join(f"{share:.0%}" for share in saved)
                rows.append([half, name, f"{size:,}", each, f"{np.median(saved):.0%}"])
    return markdown.table(rows, left=2)


def forecasts(name: str, fitted: Lead) -> Iterator[list[float]]:
    """For each run: its measured gain and lead, the forecast gain with its range, and the forecast lead."""
    [domain] = (each for each in banks.domains(banks.MAIN) if each.name == name)
    drawn = Given().curve(train("default", independent(banks.domains(banks.MAIN), domain)), domain)
    chosen, own = worth(name, fitted).curve(drawn), runs(name, COVERAGE)
    for (size, lead), sentences, chrf in zip(leads(name, COVERAGE).items(), own.sentences, own.chrf, strict=True):
        gain = chosen.gain(int(sentences))
        yield [chrf - domain.curve[0], lead, gain.value, gain.low, gain.high, gain.value - drawn.gain(size).value]


def forecast_table() -> str:
    header = [
        "Domains",
        "Lead of the other half",
        "Runs",
        "Gain's range held",
        "Lead's range held",
        "Gain",
        "Gain, as if random",
        "Lead",
        "Lead, as if none",
    ]
    rows = [header]
    for (half, domains), others in zip(HALVES.items(), reversed(HALVES.values()), strict=True):
        fitted = fit(others)
        gain, lead, value, low, high, ahead = np.array([row for each in domains for row in forecasts(each, fitted)]).T
        errors = (
            f"{np.sqrt(np.mean(each**2)):.2f}" for each in (value - gain, value - ahead - gain, ahead - lead, lead)
        )
        held = ((low <= gain) & (gain <= high)).sum(), sum(within_range(each, fitted).sum() for each in domains)
        rows.append([half, f"{fitted.median:.2f}", *map(str, (len(gain), *held)), *errors])
    return markdown.table(rows)


def figure() -> Figure:
    made = Figure(figsize=(11, 4.6), layout="constrained")
    for panels, (half, domains) in zip(made.subplots(2, len(HELD_OUT)), HALVES.items(), strict=True):
        for panel, domain in zip(panels, domains, strict=True):
            drawn, chosen = runs(domain, RANDOM), runs(domain, COVERAGE)
            for strategy, (colour, style) in STYLES.items():
                own = runs(domain, strategy)
                shown = (own.words >= chosen.words[0] * 0.9) & (own.words <= chosen.words[-1] * 4)
                gains = own.chrf[shown] - drawn.chrf[0]
                panel.semilogx(own.words[shown], gains, style, color=colour, markersize=4, label=strategy)
            first, last = panel.get_xlim()
            ticks = [each for each in (1, 2, 5, 10, 20, 50) if first <= 1000 * each <= last]
            panel.set_xticks([1000 * each for each in ticks], map(str, ticks))
            panel.minorticks_off()
            panel.set_title(domain, fontsize=10)
            panel.tick_params(labelsize=8)
        panels[0].set_ylabel(f"{half}: gain in chrF")
    made.supxlabel("Thousands of words translated", fontsize=10)
    names = ["random", "coverage", "random, of the lengths that coverage picks"]
    made.legend(panel.get_lines(), names, loc="outside upper center", ncols=3, frameon=False)
    return made


def page() -> Iterator[str]:
    yield (
        "The runs are of t5-small, English to German: one for each batch, but the mean of three for the random 1,000 "
        "of it and medical. A chosen batch has no more words than the random batch beside it. docs/choosing.md "
        "describes the strategies."
    )
    for half, domains in HALVES.items():
        yield f"## {half}: chrF above the random batch"
        yield lead_table(domains)
    yield "## Words saved for the random batch's score"
    yield (
        "The saving is read off between a strategy's own runs, linearly in log words, and never below the smallest. "
        "It is 0 where no run reaches the score."
    )
    yield saved_table()
    yield "## Forecasts for a chosen batch"
    yield (
        "Each predictor has not seen its domain, and takes its lead from the other half. Ranges are for 80%; the "
        "lead's is widened by the noise between two runs. The last four columns are RMSE in chrF: of the gain, and of "
        "the lead over the random batch."
    )
    yield forecast_table()


def shipped_lead() -> Lead:
    """From the held-out domains alone, and at most what saves their median share of words."""
    fitted, saved = fit(HELD_OUT), np.median([words_saved(each, COVERAGE, 1000) for each in HELD_OUT])
    return replace(fitted, median=min(fitted.median, round(float(1 / (1 - saved)), 3)))


def main() -> None:
    write_json(LEAD, asdict(shipped_lead()))
    drawing.save(figure(), "selection")
    markdown.write("selection", "Chosen batches", page())


if __name__ == "__main__":
    main()
