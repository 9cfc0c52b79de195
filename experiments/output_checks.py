"""How often the door for a system's outputs objects to real ones, and how often it catches spoilt ones.

python experiments/output_checks.py CORPORA TRANSLATIONS POSTEDITS

CORPORA and TRANSLATIONS are as for pilot_checks.py, and no model is run. POSTEDITS is MTPEdocs as one table, with the
columns source, deepl, deepl_edited, and likewise google and textra.
"""

import argparse
import lzma
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from banks import RESULTS
from pilot_checks import GLOSSARY_PAIRS, read, word_for_word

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


def post_edits(path: Path) -> Iterator[Case]:
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as file:
        header, *rows = ([normalise(cell) for cell in line.split("\t")] for line in file)
    for start in range(0, len(rows) - SIZE + 1, SIZE):
        table = dict(zip(header, map(list, zip(*rows[start : start + SIZE], strict=True)), strict=True))
        for engine in ENGINES:
            for edited in ENGINES:
                kind = "production, own post-edits" if engine == edited else "production, another's post-edits"
                yield kind, f"{engine} {edited} {start}", table["source"], table[f"{edited}_edited"], table[engine]


def spoilt(case: Case) -> Iterator[Case]:
    _, name, sources, references, outputs = case
    yield "spoilt: a line lost", name, sources, references, [*outputs[:200], *outputs[201:], ""]
    yield "spoilt: halves swapped", name, sources, references, outputs[SIZE // 2 :] + outputs[: SIZE // 2]
    for kind, instead in (("a message", ["Monthly allowance used up"] * SIZE), ("the source", sources)):
        mixed = [instead[row] if row % 3 == 0 else text for row, text in enumerate(outputs)]
        yield f"spoilt: a third is {kind}", name, sources, references, mixed


def counts(case: Case) -> Counter[str]:
    kind, name, sources, references, outputs = case
    is_sound = not kind.startswith("spoilt")
    try:
        checked = check_output(outputs, references, sources, name=name, origin=Origin.FILE)
    except DapError as error:
        if is_sound:
            print(f"{kind}: {error}", flush=True)
        return Counter(outputs=1, refused=1)
    if is_sound and checked.causes:
        print(f"{kind}, {name}: {dict(Counter(map(str, checked.causes.values())))}", flush=True)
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
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for case in [*post_edits(args.postedits), *corpora(args.corpora, args.translations)]:
        is_spoilt_too = case[0] in ("t5-small", "production, own post-edits")
        for each in [case, *spoilt(case)] if is_spoilt_too else [case]:
            found[each[0]] += counts(each)
    rows = [[kind, *(totals[column] for column in COLUMNS)] for kind, totals in sorted(found.items())]
    write_csv(args.out, [["case", *COLUMNS], *rows])


if __name__ == "__main__":
    main()
