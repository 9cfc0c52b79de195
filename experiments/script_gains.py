"""Print the gain that is forecast for the same messages in four languages, each into English by one engine.

python experiments/script_gains.py CORPORA
"""

import lzma
import sys
from pathlib import Path

import dap

SIZE = 1000
SEEDS = range(3)  # each draws another sample of the text


def main(corpora: str) -> None:
    with lzma.open(Path(corpora, "multiway/messages.tsv.xz"), "rt", encoding="utf-8") as lines:
        columns = zip(*(line.rstrip("\n").split("\t") for line in lines), strict=True)
    texts = {language: segments for language, *segments in columns if language != "en"}
    for seed in SEEDS:
        gains = {}
        for language, segments in texts.items():
            found = dap.forecast(segments=segments, pair=f"{language}-en", engine="any", observed={0: 55}, seed=seed)
            gains[language] = found.gain(SIZE).value
        listed = ", ".join(f"{language} {gain:.1f}" for language, gain in gains.items())
        print(f"Seed {seed}: {listed}. The largest is {max(gains.values()) / min(gains.values()):.2f} times the least.")


if __name__ == "__main__":
    main(sys.argv[1])
