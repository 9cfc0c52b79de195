"""Cut large corpora short, extend their text features by the growth laws, and compare with the whole text.

python experiments/growth_law.py CORPORA --out results/growth-law.csv
"""

import argparse
from pathlib import Path

import numpy as np

from dap.selection import select
from dap.storage.writing import write_csv
from dap.systems import DEFAULT_MODEL, load_translator
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_pairs
from dap_features.corpus import CORPUS, corpus_features
from dap_features.profile import GRID
from dap_features.repetition import repetition_features

DOMAINS = ("it", "manpages", "bible", "buddhist", "subtitles", "everyday", "news", "captions")
SHORT, LONG = 2000, 20_000
SHOWN = ("tokens", "distinct", "overlap", "repeated")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    vocabulary, sizes = load_translator(DEFAULT_MODEL, Pair("en", "de")).single_tokens, GRID[GRID <= LONG]

    def features(scored: list[str], pool: list[str], size: int) -> dict[str, float]:
        at = list(sizes).index(size)
        named = dict(zip(CORPUS, corpus_features(pool, sizes, vocabulary)[at], strict=True))
        return named | {"repeated": repetition_features(scored, pool, sizes)["repeated"][at]}

    rows: list[tuple[str, str, float, float]] = []
    for domain in DOMAINS:
        pairs = read_pairs([args.corpora / "en-de" / f"{domain}.train.tsv.xz"], ReadOptions()).pairs
        drawn = select(source for source, _ in pairs)
        extended, true = (features(drawn.test, drawn.pool[:size], LONG) for size in (SHORT, LONG))
        rows += [(domain, name, round(float(true[name]), 4), round(float(extended[name]), 4)) for name in SHOWN]
    write_csv(args.out, [["domain", "feature", "true", "extended"], *rows])
    for name in SHOWN:
        errors = np.array([extended / true - 1 for _, each, true, extended in rows if each == name])
        print(f"{name}: bias {errors.mean():+.1%}, mean error {abs(errors).mean():.1%}, worst {abs(errors).max():.1%}")


if __name__ == "__main__":
    main()
