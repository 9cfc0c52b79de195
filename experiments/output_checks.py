"""How often the door for a system's outputs objects to real ones, and how often it catches spoilt ones.

python experiments/output_checks.py CORPORA TRANSLATIONS POSTEDITS

TRANSLATIONS is from quick_translations.py, and no model is run. POSTEDITS is MTPEdocs as one table, with the
columns source, deepl, deepl_edited, and likewise google and textra. It also writes post_edits.csv beside its table: the
verdict on each engine beside each other, with either's post-edits as references, with the third's, and with both.
"""

import argparse
import lzma
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

from banks import RESULTS
from pilot_checks import GLOSSARY_PAIRS, read, word_for_word

import dap
from dap.errors import DapError
from dap.storage.writing import write_csv
from dap.text.checks.outputs import Origin, check_output
from dap.text.checks.post_edits import edited_from
from dap.text.checks.wrapping import unwrapped
from dap.text.segments import normalise

SIZE = 300
ENGINES = ("deepl", "google", "textra")
COLUMNS = ("outputs", "refused", "taken_for_post_edited", "segments", "left_out", "changed")
Case = tuple[str, str, list[str], list[str], list[str]]  # its kind and name; sources, references and outputs


def corpora(folder: Path, translations: Path) -> Iterator[Case]:
    for path in sorted(folder.glob("*/*.train.tsv.xz")):
        pair = path.parent.name
        domain = path.name.partition(".")[0]
        train = read(path, SIZE + GLOSSARY_PAIRS)
        sources, references = map(list, zip(*train[:SIZE], strict=True))
        yield "word for word", f"{pair} {domain}", sources, references, word_for_word(sources, train[SIZE:])
        kept = translations / f"{domain}.txt"
        if pair == "en-de" and kept.exists():
            yield "t5-small", domain, sources, references, kept.read_text(encoding="utf-8").split("\n")[:SIZE]


def read_table(path: Path) -> dict[str, list[str]]:
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as file:
        header, *rows = ([normalise(cell) for cell in line.split("\t")] for line in file)
    return dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))


def post_edits(table: dict[str, list[str]]) -> Iterator[Case]:
    for start in range(0, len(table["source"]) - SIZE + 1, SIZE):
        part = {name: column[start : start + SIZE] for name, column in table.items()}
        for engine, edited in product(ENGINES, repeat=2):
            kind = "production, own post-edits" if engine == edited else "production, another's post-edits"
            yield kind, f"{engine} {edited} {start}", part["source"], part[f"{edited}_edited"], part[engine]


def verdicts(table: dict[str, list[str]]) -> Iterator[list[object]]:
    for baseline, engine in combinations(ENGINES, 2):
        for edited in (*ENGINES, "each"):
            own = {"baseline_references": table[f"{baseline}_edited"]} if edited == "each" else {}
            test = list(zip(table["source"], table[f"{engine if own else edited}_edited"], strict=True))
            found = dap.score(table[engine], test, "ja-en", baseline=table[baseline], **own).to_dict()
            yield [baseline, engine, edited, round(found["gain"], 1), found["verdict"], found["left_out"]]


def spoilt(case: Case) -> Iterator[Case]:
    _, name, sources, references, outputs = case
    yield "spoilt: a line lost", name, sources, references, [*outputs[:200], *outputs[201:], ""]
    yield "spoilt: halves swapped", name, sources, references, outputs[SIZE // 2 :] + outputs[: SIZE // 2]
    for kind, instead in (("a message", ["Monthly allowance used up"] * SIZE), ("the source", sources)):
        mixed = [instead[row] if row % 3 == 0 else text for row, text in enumerate(outputs)]
        yield f"spoilt: a third is {kind}", name, sources, references, mixed


def counts(case: Case, has_sources: bool) -> Counter[str]:
    kind, name, sources, references, outputs = case
    is_sound = not kind.startswith("spoilt")
    sources = sources if has_sources else [""] * len(sources)
    try:
        checked = check_output(outputs, references, sources, name=name, origin=Origin.FILE)
    except DapError as error:
        if is_sound:
            print(f"{kind}: {error}", flush=True)
        return Counter(outputs=1, refused=1)
    bared, _ = unwrapped(outputs, references, sources, name)
    return Counter(
        outputs=1,
        taken_for_post_edited=int(edited_from([checked.texts], references, None)[0]),
        segments=len(outputs),
        left_out=len(checked.causes),
        changed=sum(text != normalise(output) for text, output in zip(bared, outputs, strict=True)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("corpora", "translations", "postedits"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--out", type=Path, default=RESULTS / "tables/output_checks.csv")
    args = parser.parse_args()
    table = read_table(args.postedits)
    found: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for case in [*post_edits(table), *corpora(args.corpora, args.translations)]:
        is_spoilt_too = case[0] in ("t5-small", "production, own post-edits")
        for each, has_sources in product([case, *spoilt(case)] if is_spoilt_too else [case], (True, False)):
            found[each[0], "yes" if has_sources else "no"] += counts(each, has_sources)
    rows = [[*key, *(totals[column] for column in COLUMNS)] for key, totals in sorted(found.items())]
    write_csv(args.out, [["case", "sources", *COLUMNS], *rows])
    header = ["baseline", "engine", "post_edits_of", "gain", "verdict", "left_out"]
    write_csv(args.out.with_name("post_edits.csv"), [header, *verdicts(table)])


if __name__ == "__main__":
    main()
