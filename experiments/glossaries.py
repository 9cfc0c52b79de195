"""Whether a glossary that is written from a scored sample holds on other segments: results/tables/glossaries.md.

python experiments/glossaries.py CORPORA TRANSLATIONS POSTEDITS

CORPORA and TRANSLATIONS are those of pilot_checks.py. POSTEDITS is MTPEdocs as a table, with the columns `source`,
and `ENGINE` and `ENGINE_edited` for each of its three engines.
"""

import argparse
import csv
import lzma
import random
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import markdown
from pilot_checks import Pairs, by_model, read

from dap.adaptation.glossary import Glossary, read_glossary
from dap.adaptation.terms import uses
from dap.observations.pilots.corrections import write_glossary
from dap.text.languages import Pair
from dap.text.segments import normalise

SAMPLE = 300
OTHERS = 2000
DOMAINS = ("erp", "it", "law", "medical", "subtitles")
EDITORS = {"deepl": "google", "google": "textra", "textra": "deepl"}  # an engine is scored against another's post-edits


def held(glossary: Glossary, pairs: Pairs) -> list[int]:
    """How often a term is shown, and how often its translation is then in the reference."""
    found = [uses(reference, term[1]) for source, reference in pairs for term in glossary.terms_in(source, reference)]
    return [len(found), sum(found)]


def counts(pair: Pair, pairs: Pairs, outputs: Sequence[str]) -> list[int]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "terms.csv")
        count = write_glossary(path, pair, pairs[:SAMPLE], outputs[:SAMPLE])
        glossary = read_glossary(path, pair) if count else Glossary([])
    return [count, *held(glossary, pairs[:SAMPLE]), *held(glossary, pairs[SAMPLE:])]


def of_engines(path: Path) -> Iterator[tuple[str, list[int]]]:
    with lzma.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = list(
            {each["source"]: each for each in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)}.values()
        )
    random.Random(0).shuffle(rows)
    for engine, editor in EDITORS.items():
        pairs = [(normalise(each["source"]), normalise(each[f"{editor}_edited"])) for each in rows]
        yield f"{engine}, ja-en", counts(Pair("ja", "en"), pairs, [each[engine] for each in rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("corpora", "translations", "postedits"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    found = {}
    for domain in DOMAINS:
        pairs = read(args.corpora / f"en-de/{domain}.train.tsv.xz", SAMPLE + OTHERS)
        outputs = by_model([source for source, _ in pairs[:SAMPLE]], args.translations / f"{domain}.txt")
        found[f"t5-small, {domain}, en-de"] = counts(Pair("en", "de"), pairs, outputs)
    found.update(of_engines(args.postedits))
    found["All"] = list(map(sum, zip(*found.values(), strict=True)))
    rows: list[list[object]] = [
        ["Engine and text", "Terms", "Shown in the sample", "Right", "Shown elsewhere", "Right"]
    ]
    rows += [[name, *own] for name, own in found.items()]
    about = (
        f"Each glossary is written from a sample of {SAMPLE} pairs. A term that is shown for a segment is right if the "
        "reference has its translation. In the sample, a term is not shown for a segment that it rests on."
    )
    markdown.write("glossaries", "Glossaries written from a sample", [about, markdown.table(rows)])


if __name__ == "__main__":
    main()
