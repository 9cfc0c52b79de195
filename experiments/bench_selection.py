"""Time `dap sample` for 10,000 of a million segments: chosen by coverage, beside drawn at random."""

import argparse
import tempfile
from pathlib import Path

from bench_forecast import beside, large_texts
from timing import apart, report, timed_python

PROGRAM = "import sys, dap; dap.sample(sys.argv[1], 'en-de', sentences=10_000, strategy=sys.argv[2], out=sys.argv[3])"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz")
    with tempfile.TemporaryDirectory() as folder:
        file = apart(large_texts, parser.parse_args().corpora, Path(folder))[10**6]
        runs = [
            timed_python("-c", f"{PROGRAM}; print({{}})", file, strategy, f"{folder}/{strategy}.xlf")
            for strategy in ("coverage", "random")
        ]
    report("selection", [beside("10,000 of a million by coverage, beside at random", *runs)])


if __name__ == "__main__":
    main()
