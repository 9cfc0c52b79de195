"""Print the weight of each script at which translations have the features of their English, for features/letters.py.

    python experiments/script_weights.py CORPORA [LOCALES]

LOCALES is a folder of gettext catalogues, by default /usr/share/locale. The multiway messages are left out of them, as
script_gains.py checks the weights on those.
"""

import gettext
import lzma
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from dap.model.probe import of_text
from dap_features.letters import LETTER, WEIGHTS
from dap_features.profile import TextFeatures

Pairs = list[tuple[str, str]]  # English first
SIZE = 1000  # segments that are scored, and as many that may hold their wording


def rows_of(file: Path) -> list[list[str]]:
    with lzma.open(file, "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n").split("\t") for line in lines]


def catalogues(folder: Path, left_out: Collection[str]) -> Pairs:
    """Their messages of three words or more, without the lists of countries and languages."""
    messages: dict[object, str] = {}
    for file in sorted(folder.glob("LC_MESSAGES/*.mo")):
        if not file.name.startswith("iso_"):
            with file.open("rb") as stream:
                messages |= vars(gettext.GNUTranslations(stream))["_catalog"]
    spaced = {" ".join(key.split()): text for key, text in messages.items() if isinstance(key, str)}
    return [(key, text) for key, text in spaced.items() if key.count(" ") > 1 and key not in left_out]


def features(texts: Sequence[Sequence[str]]) -> np.ndarray:
    """[2]: their mean repetition and length, on the model's own scales."""
    found = [of_text(TextFeatures.of_repetition(each[:SIZE], each[SIZE:])) for each in texts]
    return np.mean([[each["repetition"], each["length"]] for each in found], 0)


def best_weight(scripts: Sequence[str], texts: Sequence[Pairs]) -> int:
    """It stays in `WEIGHTS`, as the kana's depends on that of the ideographs among them."""
    generator = np.random.default_rng(0)
    samples = [[pairs[at] for at in generator.permutation(len(pairs))[: 2 * SIZE]] for pairs in texts]
    english = features([[own for own, _ in pairs] for pairs in samples])

    def distance(weight: int) -> float:
        WEIGHTS.update(dict.fromkeys(scripts, weight))
        return float(np.linalg.norm(features([[own for _, own in pairs] for pairs in samples]) - english))

    best = min(range(LETTER, 4 * LETTER), key=distance)
    WEIGHTS.update(dict.fromkeys(scripts, best))
    return best


def main(corpora: str, locales: str = "/usr/share/locale") -> None:
    checked_on = {row[0] for row in rows_of(Path(corpora, "multiway/messages.tsv.xz"))}
    messages = {code: catalogues(Path(locales, code), checked_on) for code in ("zh_CN", "zh_TW", "ja", "ar", "he")}
    tanaka = [(english, japanese) for english, japanese in rows_of(Path(corpora, "en-ja/tanaka.train.tsv.xz"))]
    korean = [
        [(english, own) for own, english in rows_of(file) if english not in checked_on]
        for file in sorted(Path(corpora).glob("ko-en/*.train.tsv.xz"))
    ]
    texts = {
        ("CJK",): [messages["zh_CN"], messages["zh_TW"]],
        ("HIRAGANA", "KATAKANA"): [tanaka, messages["ja"]],
        ("HANGUL",): korean,
        ("ARABIC",): [messages["ar"]],
        ("HEBREW",): [messages["he"]],
    }
    for scripts, own in texts.items():
        print(f"{' and '.join(scripts)}: {best_weight(scripts, own) / LETTER}")


if __name__ == "__main__":
    main(*sys.argv[1:])
