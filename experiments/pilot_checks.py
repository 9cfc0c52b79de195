"""How often the checks of a pilot object to real pilots, and how often they catch spoilt ones.

python experiments/pilot_checks.py CORPORA TRANSLATIONS

TRANSLATIONS keeps t5-small's translations of each en-de domain's first 300 training pairs, as DOMAIN.txt. A second,
much worse engine translates every domain of every pair: word for word, from a glossary that it draws from other pairs.
Its pilots are spoilt for every fourth corpus.
"""

import argparse
import lzma
import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, permutations
from pathlib import Path

import numpy as np
from banks import RESULTS
from sklearn.feature_extraction.text import CountVectorizer

from dap.errors import DapError
from dap.observations.pilots.checks import check_pilot, unlike_text
from dap.observations.pilots.reading import PilotText
from dap.storage.writing import write_bytes, write_csv
from dap.systems import DEFAULT_MODEL, default_recipe, load_translator
from dap.text.checks.outputs import Origin
from dap.text.languages import Pair
from dap.text.segments import normalise

Pairs = Sequence[tuple[str, str]]
SIZES = (50, 300)
GLOSSARY_PAIRS = 1500
OTHER_DOMAINS = 3  # that each domain's pilot is set against


def read(path: Path, count: int) -> list[tuple[str, str]]:
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as file:
        rows = [line.split("\t") for line in islice(file, count)]
    return [(normalise(source), normalise(target)) for source, target in rows]


def by_model(sources: Sequence[str], kept: Path) -> list[str]:
    if not kept.exists():
        texts, _ = load_translator(DEFAULT_MODEL, Pair("en", "de")).translate(sources, default_recipe(DEFAULT_MODEL))
        write_bytes(kept, "".join(f"{normalise(text)}\n" for text in texts).encode())
    return kept.read_text(encoding="utf-8").split("\n")[: len(sources)]


def word_for_word(sources: Sequence[str], known: Pairs) -> list[str]:
    """Each word becomes the one that it most often occurs with, by Dice's coefficient. An unknown word is kept."""
    left, right = (CountVectorizer(analyzer=str.split, binary=True) for _ in range(2))
    rows, columns = left.fit_transform(pair[0] for pair in known), right.fit_transform(pair[1] for pair in known)
    dice = (rows.T @ columns).tocoo().astype(float)
    dice.data /= np.ravel(rows.sum(0))[dice.row] + np.ravel(columns.sum(0))[dice.col]
    best = right.get_feature_names_out()[np.ravel(dice.argmax(1))]
    glossary = dict(zip(left.get_feature_names_out(), best, strict=True))
    return [" ".join(glossary.get(word, word) for word in source.split()) for source in sources]


def cases(pairs: Pairs, outputs: list[str]) -> Iterator[tuple[str, list[str], list[str]]]:
    """The name of each, its references and its outputs. Those whose names start with 'sound' should pass."""
    sources, references = map(list, zip(*pairs, strict=True))
    size, generator = len(pairs), random.Random(0)

    def shifted(lines: list[str], start: int) -> list[str]:
        return [*lines[:start], *lines[start + 1 :], lines[start]]

    third = generator.sample(range(size), size // 3)
    swaps = dict(zip(third, third[1:] + third[:1], strict=True))
    yield "sound", references, outputs
    unedited = set(generator.sample(range(size), size // 2))
    yield "sound: half left unedited", [(outputs if at in unedited else references)[at] for at in range(size)], outputs
    words = [output.split() or ["?"] for output in outputs]
    kept = [sorted(generator.sample(range(len(each)), math.ceil(len(each) / 3))) for each in words]
    terse = [" ".join(each[at] for at in places) for each, places in zip(words, kept, strict=True)]
    yield "sound: a third of the words", references, terse
    yield "sound: stops early", references, [" ".join(each[: 1 + len(each) // 3]) + "." for each in words]
    stock = [generator.choice(outputs[:5]) if generator.random() < 0.8 else output for output in outputs]
    yield "sound: stock phrases", references, stock
    yield "sound: loops", references, [" ".join(generator.sample(each, min(2, len(each))) * 12) for each in words]
    yield "shifted", shifted(references, 0), outputs
    yield "last quarter shifted", shifted(references, size * 3 // 4), outputs
    yield "shuffled", generator.sample(references, size), outputs
    yield "a third shuffled", [references[swaps.get(at, at)] for at in range(size)], outputs
    yield "output shifted", references, shifted(outputs, 0)
    yield "output shuffled", references, generator.sample(outputs, size)
    yield "copied from the source", sources, outputs
    yield "copied from the engine", outputs, outputs
    yield "output cut to 40%", references, [output[: round(0.4 * len(output))] for output in outputs]


def verdict(pairs: Pairs, outputs: list[str], case: str) -> tuple[bool, bool, bool]:
    """Whether it is refused, only warned of, and refused with the blame on the right file."""
    try:
        pilot = PilotText(list(pairs), outputs, [], list(range(len(pairs))))
        return False, bool(check_pilot(pilot, outputs, Origin.FILE).warnings), False
    except DapError as error:
        blames_pilot = re.search("translations look|copies of their source|are the same", str(error)) is not None
        return True, False, not case.startswith("sound") and blames_pilot != ("output" in case)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="holds PAIR/DOMAIN.train.tsv.xz and .test.tsv.xz")
    parser.add_argument("translations", type=Path)
    parser.add_argument("--only-kept", action="store_true", help="run no model: leave out what it has not translated")
    parser.add_argument("--out", type=Path, default=RESULTS / "tables/pilot_checks.csv")
    args = parser.parse_args()
    found: dict[tuple[str, str, int], list[tuple[bool, bool, bool]]] = defaultdict(list)
    texts, pilots = {}, {}
    for number, path in enumerate(sorted(args.corpora.glob("*/*.train.tsv.xz"))):
        pair, domain = path.parent.name, path.name.partition(".")[0]
        train = read(path, max(SIZES) + GLOSSARY_PAIRS)
        pilot, sources = train[: max(SIZES)], [source for source, _ in train[: max(SIZES)]]
        engines = {"word for word": word_for_word(sources, train[max(SIZES) :])}
        kept = args.translations / f"{domain}.txt"
        if pair == "en-de" and (kept.exists() or not args.only_kept):
            engines["t5-small"] = by_model(sources, kept)
        for engine, outputs in engines.items():
            count = None if engine == "t5-small" or number % 4 == 0 else 1
            for size in SIZES:
                for case, references, given in islice(cases(pilot[:size], outputs[:size]), count):
                    result = verdict(list(zip(sources, references, strict=False)), given, case)
                    found[case, engine, size].append(result)
                    if case == "sound" and any(result):
                        print(f"{pair} {domain}, {size} pairs, {engine}: {'refused' if result[0] else 'a warning'}")
        if pair == "en-de" or not pair.startswith("en-") or pair == "en-ja":  # the others repeat en-de's sources
            texts[pair, domain] = [source for source, _ in train[-500:]]
            pilots[pair, domain] = [source for source, _ in read(path.with_name(f"{domain}.test.tsv.xz"), max(SIZES))]

    others = [(one, other) for one, other in permutations(texts, 2) if one[0] == other[0]]
    random.Random(0).shuffle(others)
    taken: Counter[tuple[str, str]] = Counter()
    for one, other in [*zip(texts, texts, strict=True), *others]:
        taken[one] += 1
        for size in SIZES if taken[one] <= 1 + OTHER_DOMAINS else ():
            case = "sound: same domain" if one == other else "another domain"
            found[case, "", size].append((False, unlike_text(pilots[one][:size], texts[other]), False))

    rows = [[*key, len(results), *np.mean(results, 0).round(3)] for key, results in sorted(found.items())]
    write_csv(args.out, [["case", "engine", "pairs", "pilots", "refused", "warned", "blamed_rightly"], *rows])


if __name__ == "__main__":
    main()
