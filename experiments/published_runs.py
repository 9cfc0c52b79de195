"""Write the published runs that DaP learns from: fine-tuning in chrF, under the Apache or MIT licence.

    python experiments/published_runs.py TABLE.csv.xz

The table has a row for each score, with its study, licence, system, pair, domain, method, sentences, metric and score.
"""

import csv
import lzma
import sys
from collections import defaultdict

from dap.observations.rows import PUBLISHED
from dap.storage.writing import write_bytes
from dap.text.languages import Pair

LICENCES, METHODS = ("Apache-2.0", "MIT"), ("none", "fine-tuning")
CREDIT = "# Corpus chrF by training size, from ProxyLM (Anugraha et al.), github.com/davidanugraha/proxylm, Apache-2.0."


def main(table: str) -> None:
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


if __name__ == "__main__":
    main(sys.argv[1])
