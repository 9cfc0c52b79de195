"""Store the shipped predictor's forecasts for the longest runs of bank.toml, before they are measured.

A forecast that is in results/long-runs.csv is never made again, so that the runs can show how far it missed.
"""

import csv
import itertools

import banks

from dap.estimates import Estimate
from dap.forecasting import storage
from dap.observations import rows
from dap.storage.writing import write_csv

FILE = banks.RESULTS / "long-runs.csv"
RUNS = {
    10_000: ("bible", "captions", "fantasydialogue", "graphicshelp", "manpages", "news", "parliament", "talks"),
    30_000: ("bible", "captions", "manpages", "news", "subtitles"),
    60_000: ("buddhist",),
    90_000: ("subtitles",),
    100_000: ("everyday", "it"),
}
GIVEN = ("text", "smaller runs")
COLUMNS = ["domain", "sentences", "given", "predictor", "gain", "low", "high"]


def _table() -> list[list[str]]:
    return list(csv.reader(FILE.read_text(encoding="utf-8-sig").splitlines())) if FILE.exists() else [COLUMNS]


def outcomes() -> dict[tuple[str, int], tuple[float, list[Estimate]]]:
    """By domain and size: the measured gain of each run that has ended, and its forecasts in the order of `GIVEN`."""
    stored = {
        (domain, int(size), given): Estimate(*map(float, figures)) for domain, size, given, _, *figures in _table()[1:]
    }
    gains = {each.name: dict(zip(each.sizes, each.gains, strict=True)) for each in banks.domains(banks.MAIN)}
    return {
        (name, size): (gains[name][size], [stored[name, size, given] for given in GIVEN])
        for size, names in RUNS.items()
        for name in names
        if size in gains[name]
    }


def main() -> None:
    predictor = storage.shipped()
    table = _table()
    stored = {(domain, size) for domain, size, *_ in table}
    for domain, (size, names) in itertools.product(banks.domains(banks.MAIN), RUNS.items()):
        if domain.name not in names or size in domain.sizes or (domain.name, str(size)) in stored:
            continue
        task = predictor.task(domain.setup, domain.profile)
        own = rows.of_scores(task, dict(zip(domain.sizes.tolist(), domain.curve.tolist(), strict=True)))
        for given, seen in zip(GIVEN, ([], own), strict=True):
            gain = predictor.curve(task, seen).gain(size)
            figures = [f"{each:.2f}" for each in (gain.value, gain.low, gain.high)]
            table.append([domain.name, str(size), given, storage.fingerprint(predictor), *figures])
    write_csv(FILE, table)


if __name__ == "__main__":
    main()
