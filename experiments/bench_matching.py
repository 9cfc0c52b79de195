"""Time fuzzy matching of 100,000 real segments against a memory of 100,000, into results/benchmarks/matching.csv.

    python experiments/bench_matching.py CORPORA

Both are drawn from every corpus there. The rival is RapidFuzz on lists of words, timed on a part and scaled up.
"""

import argparse
import random
import time
from pathlib import Path

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from timing import clocked, report, sources

from dap.text.matching import Memory

SEGMENTS, PART, LEAST = 100_000, 500, 75


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz")
    corpora = parser.parse_args().corpora
    domains = [file.name.partition(".")[0] for file in corpora.glob("en-de/*.train.tsv.xz")]
    drawn = random.Random(0).sample(sorted({each for name in domains for each in sources(corpora, name)}), 2 * SEGMENTS)
    text, memory = drawn[:SEGMENTS], drawn[SEGMENTS:]

    cpu = time.process_time()
    seconds, matched = clocked(lambda: int((Memory(memory).matches(text, LEAST) > 0).sum()))
    cpu = time.process_time() - cpu
    words = [[each.split() for each in side] for side in (text[:PART], memory)]
    part, _ = clocked(cdist, *words, scorer=Levenshtein.normalized_similarity, score_cutoff=LEAST / 100, workers=-1)
    plain = part * SEGMENTS / PART
    row = {"segments": SEGMENTS, "matched": matched, "seconds": seconds, "cpu_seconds": cpu, "plain_seconds": plain}
    report("matching", [{**row, "speed_ratio": plain / seconds}])


if __name__ == "__main__":
    main()
