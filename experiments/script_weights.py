"""Print how many English letters a character of each script stands for: the weights of features/letters.py.

    python experiments/script_weights.py CORPORA [LOCALES]

LOCALES is a folder of gettext catalogues, by default /usr/share/locale. The multiway messages are not read, as
script_gains.py checks the weights on them.
"""

import gettext
import lzma
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from dap_features.letters import script_of

Pairs = list[tuple[str, str]]  # English first
_MOST = 3000  # pairs of one file


def corpus(file: Path, english_first: bool) -> Pairs:
    with lzma.open(file, "rt", encoding="utf-8") as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines][:_MOST]
    return [(one, other) if english_first else (other, one) for one, other in rows]


def catalogues(folder: Path) -> Pairs:
    """Their messages of three words or more, without the lists of countries and languages."""
    messages = {}
    for file in sorted(folder.glob("LC_MESSAGES/*.mo")):
        if not file.name.startswith("iso_"):
            with file.open("rb") as stream:
                messages |= vars(gettext.GNUTranslations(stream))["_catalog"]
    return [(key, text) for key, text in messages.items() if isinstance(key, str) and len(key.split()) > 2]


def weights(pairs: Pairs, groups: list[tuple[str, ...]]) -> np.ndarray:
    """[groups of scripts], by least squares. A length's variance grows with the length."""
    counts = []
    unexplained = []  # English letters, less the Latin ones of the translation
    for english, translation in pairs:
        own = Counter(map(script_of, translation))
        counts.append([sum(own[script] for script in group) for group in groups])
        unexplained.append(Counter(map(script_of, english))["LATIN"] - own["LATIN"])
    design = np.array(counts, float)
    weighted = design / design.sum(1, keepdims=True).clip(1)
    return np.linalg.solve(weighted.T @ design, weighted.T @ np.array(unexplained))


def main(corpora: str, locales: str = "/usr/share/locale") -> None:
    korean = [pair for file in sorted(Path(corpora).glob("ko-en/*.train.tsv.xz")) for pair in corpus(file, False)]
    japanese = corpus(Path(corpora, "en-ja/tanaka.train.tsv.xz"), True)
    texts: list[tuple[Pairs, list[tuple[str, ...]]]] = [
        (japanese, [("CJK",), ("HIRAGANA", "KATAKANA")]),
        (korean, [("HANGUL",)]),
        (catalogues(Path(locales, "ar")), [("ARABIC",)]),
        (catalogues(Path(locales, "he")), [("HEBREW",)]),
    ]
    for pairs, groups in texts:
        for group, weight in zip(groups, weights(pairs, groups), strict=True):
            print(f"{' and '.join(group)}: {weight:.2f}, from {len(pairs):,} pairs")


if __name__ == "__main__":
    main(*sys.argv[1:])
