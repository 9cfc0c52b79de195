"""Write the published results that DaP learns from: runs of fine-tuning, and where production systems start.

    python experiments/published_runs.py TABLE.csv.xz LEVELS.csv

The table has a row for each score, with its study, system, pair, domain, method, sentences, metric and score.
Every run of fine-tuning alone in chrF or chrF++ is kept. The levels have a pair, domain, system and chrf in each row.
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

METRICS = ("chrF", "chrF++")
UNADAPTED = "none"
METHODS = ("fine-tuning", "LoRA", "QLoRA", "QLoRA (second run)")
CREDITS = (
    "# Corpus chrF by training size, from ProxyLM (Anugraha et al.), github.com/davidanugraha/proxylm, Apache-2.0.",
    "# moslem2023, in chrF++: Moslem et al., github.com/ymoslem/Adaptive-MT-LLM-Fine-tuning.",
    "# medilingo: github.com/priyankanagabhushana/MediLingo.",
    "# dlylinyao2025: github.com/dlylinyao/NMT-Domain-Adaptation-2025.",
)
LEVELS_CREDIT = "# Mean sentence chrF of outputs that the organisers of WMT23, WMT24 and its chat task published."


def write_runs(table: str) -> None:
    starts, curves = {}, defaultdict(list)
    with lzma.open(table, "rt", encoding="utf-8") as file:
        for row in (each for each in csv.DictReader(file) if each["metric"] in METRICS):
            case = row["study"], row["system"], str(Pair.stored(row["pair"]).base), row["domain"]
            if row["method"] == UNADAPTED:
                starts[case] = row["score"]
            elif row["method"] in METHODS:
                curves[case, row["method"]].append((int(row["sentences"]), row["score"]))
    lines = [*CREDITS, "study,system,pair,corpus,scores"]
    for (case, _), points in sorted(curves.items()):
        scores = " ".join(f"{size}={score}" for size, score in [(0, starts[case]), *sorted(points)])
        lines.append(",".join([*case, scores]))
    write_bytes(PUBLISHED, "\n".join([*lines, ""]).encode())


def write_levels(table: str) -> None:
    columns = ("pair", "domain", "system", "chrf")
    with Path(table).open(encoding="utf-8") as file:
        lines = [",".join(row[name] for name in columns) for row in csv.DictReader(file)]
    write_bytes(LEVELS, "\n".join([LEVELS_CREDIT, ",".join(columns), *sorted(lines), ""]).encode())


if __name__ == "__main__":
    write_runs(sys.argv[1])
    write_levels(sys.argv[2])
