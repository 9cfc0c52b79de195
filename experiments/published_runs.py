"""Write the published results that DaP learns from: runs of fine-tuning, and where production systems start.

    python experiments/published_runs.py TABLE.csv.xz LEVELS.csv

The table has a row for each score, with its study, licence, system, pair, domain, method, sentences, metric and score.
Only runs in chrF under the Apache or MIT licence are kept. The levels have a pair, domain, system and chrf in each row.
"""

import csv
import lzma
import sys
from collections import defaultdict
from pathlib import Path

from dap.observations.levels import LEVELS
from dap.observations.rows import PUBLISHED
from dap.storage.writing import write_bytes
from dap.text.languages import Pair

LICENCES = ("Apache-2.0", "MIT")
METHODS = ("none", "fine-tuning")
CREDIT = "# Corpus chrF by training size, from ProxyLM (Anugraha et al.), github.com/davidanugraha/proxylm, Apache-2.0."
LEVELS_CREDIT = "# Mean sentence chrF of outputs that the organisers of WMT23, WMT24 and its chat task published."


def write_runs(table: str) -> None:
    curves = defaultdict(list)
    with lzma.open(table, "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["licence"] in LICENCES and row["metric"] == "chrF" and row["method"] in METHODS:
                key = row["study"], row["system"], str(Pair.stored(row["pair"]).base), row["domain"]
                curves[key].append((int(row["sentences"]), row["score"]))
    lines = [CREDIT, "study,system,pair,corpus,scores"]
    for key, points in sorted(curves.items()):
        lines.append(",".join([*key, " ".join(f"{size}={score}" for size, score in sorted(points))]))
    write_bytes(PUBLISHED, "\n".join([*lines, ""]).encode())


def write_levels(table: str) -> None:
    columns = ("pair", "domain", "system", "chrf")
    with Path(table).open(encoding="utf-8") as file:
        lines = [",".join(row[name] for name in columns) for row in csv.DictReader(file)]
    write_bytes(LEVELS, "\n".join([LEVELS_CREDIT, ",".join(columns), *sorted(lines), ""]).encode())


if __name__ == "__main__":
    write_runs(sys.argv[1])
    write_levels(sys.argv[2])
