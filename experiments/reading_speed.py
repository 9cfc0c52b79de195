"""Time and memory of `dap inspect` at two sizes, one ten times the other, in every format.

    python experiments/reading_speed.py --out results/benchmarks/reading.csv --million txt json docx

Every segment is distinct, has 15 words and a typographic apostrophe (so Python holds it at two bytes a character),
and comes with a translation where the format has room for one. CI reads each format once, with `--check`.
"""

import argparse
import random
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from bench import timed
from xlsxwriter import Workbook

from dap.storage.writing import write_csv

COLUMNS = ["format", "segments", "file_mb", "cpu_seconds", "peak_mb", "cpu_ratio", "peak_ratio"]

# Suffix: the start of the file, each entry, and the end.
LAYOUTS = {
    "txt": ("", "{source}\n", ""),
    "tsv": ("", "{source}\t{target}\n", ""),
    "csv": ("id,source,target\n", '{i},"{source}","{target}"\n', ""),
    "jsonl": ("", '{{"source": "{source}", "target": "{target}"}}\n', ""),
    "xlsx": (
        '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
        '<row><c t="inlineStr"><is><t>source</t></is></c><c t="inlineStr"><is><t>target</t></is></c></row>',
        '<row><c t="inlineStr"><is><t>{source}</t></is></c><c t="inlineStr"><is><t>{target}</t></is></c></row>',
        "</sheetData></worksheet>",
    ),
    "tmx": (
        '<tmx version="1.4"><header srclang="en"/><body>\n',
        '<tu><tuv xml:lang="en"><seg>{source}<ph>&lt;br></ph></seg></tuv>'
        '<tuv xml:lang="de"><seg>{target}<ph>&lt;br></ph></seg></tuv></tu>\n',
        "</body></tmx>",
    ),
    "xlf": (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2"><file source-language="en"><body>\n',
        '<group><trans-unit id="{i}"><source><g id="1">{source}</g></source>'
        '<target><g id="1">{target}</g></target></trans-unit></group>\n',
        "</body></file></xliff>",
    ),
    "po": ("", 'msgid "{source}"\nmsgstr "{target}"\n\n', ""),
    "srt": ("", "{i}\n00:00:01,000 --> 00:00:02,000\n{source}\n\n", ""),
    "vtt": ("WEBVTT\n\n", "00:01.000 --> 00:02.000\n{source}\n\n", ""),
    "docx": ('<document xmlns="urn:w"><body>', "<p><r><t>{source}</t></r></p>", "</body></document>"),
    "pptx": ('<sld xmlns="urn:p">', "<p><r><t>{source}</t></r></p>", "</sld>"),
    "pdf": ("", "({source}) '\n", ""),
    "html": ("<html><body>\n", "<p><b>{source}</b></p>\n", "</body></html>"),
    "md": ("", "{source}\n\n", ""),
    "mdx": ("import Note from './note'\n\n", "<Note level={{1}}>{source}</Note>\n\n", ""),
    "json": ("{", '"key{i}": "{source}",\n', '"end": ""}'),
    "yml": ("en:\n", "  key{i}: {source}\n", ""),
    "properties": ("", "key{i}={source}\n", ""),
    "xml": ("<resources>\n", '<string name="key{i}">{source}</string>\n', "</resources>"),
    "resx": ("<root>\n", '<data name="key{i}"><value>{source}</value></data>\n', "</root>"),
    "strings": ("", '"key{i}" = "{source}";\n', ""),
    "xcstrings": ('{"sourceLanguage": "en", "strings": {', '"{source}": {{}},\n', '"": {}}}'),
}
# The one part of an Office file that holds the entries.
PARTS = {"xlsx": "xl/worksheets/sheet1.xml", "docx": "word/document.xml", "pptx": "ppt/slide.xml"}
LINES_A_PAGE = 20
GERMAN = "die der und nicht mit auf wird sich eine nach Schalter Deckel Leitung öffnen drehen langsam"


def pieces(suffix: str, segments: int) -> Iterator[str]:
    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 8))) for _ in range(5000)]
    phrases = [" ".join(rng.choices(words, k=13)) for _ in range(1000)]
    german = [" ".join(rng.choices(GERMAN.split(), k=13)) for _ in range(1000)]  # or the checks would object
    start, entry, end = LAYOUTS[suffix]
    yield start
    for i in range(1, segments + 1):
        yield entry.format(i=i, source=f"It’s {phrases[i % 1000]} {i}.", target=f"Für {german[i % 1000]} {i}.")
    yield end


def write_pdf(path: Path, segments: int) -> None:
    """Without the table of offsets, which PDFium builds for itself."""
    lines = list(pieces("pdf", segments))[1:-1]
    starts = range(0, segments, LINES_A_PAGE)
    font = "/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    kids = " ".join(f"{3 + 2 * page} 0 R" for page in range(len(starts)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(starts)}/Kids[{kids}]>>"]
    for start in starts:
        text = f"BT /F 9 Tf 30 TL 20 720 Td {''.join(lines[start : start + LINES_A_PAGE])} ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{font}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(text)}>>stream\n{text}\nendstream")
    body = "".join(f"{number} 0 obj {each} endobj\n" for number, each in enumerate(objects, 1))
    path.write_bytes(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode("cp1252"))


def write(path: Path, suffix: str, segments: int) -> None:
    if suffix == "pdf":
        write_pdf(path, segments)
        return
    if suffix not in PARTS:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(pieces(suffix, segments))
        return
    # An Office library would take longer to write the entries than DaP takes to read them.
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        if suffix == "xlsx":
            Workbook(empty := path.with_name("empty.xlsx")).close()
            with zipfile.ZipFile(empty) as shell:
                for name in set(shell.namelist()) - {PARTS[suffix]}:
                    package.writestr(name, shell.read(name))
        else:
            package.writestr("[Content_Types].xml", "<Types/>")
        if suffix == "pptx":
            package.writestr("ppt/presentation.xml", '<presentation><sldId id="a"/></presentation>')
            link = '<Relationships><Relationship Id="a" Type="urn:/slide" Target="slide.xml"/></Relationships>'
            package.writestr("ppt/_rels/presentation.xml.rels", link)
        with package.open(PARTS[suffix], "w") as member:
            member.writelines(piece.encode() for piece in pieces(suffix, segments))


def measure(path: Path, segments: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes of one run."""
    run = timed("inspect", str(path))
    if run.answer["distinct"] != segments:
        raise SystemExit(f"{path.name}: read {run.answer['distinct']} of {segments} segments")
    return run.cpu, run.peak_mb


def check(folder: Path) -> None:
    """Each format, and a workbook whose cells lie so far apart that another library reads it."""
    for suffix in LAYOUTS:
        write(path := folder / f"text.{suffix}", suffix, 30)
        measure(path, 30)
    with Workbook(path := folder / "wide.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["source", "Open the lid."])
        sheet.write(1000, 16_000, "A stray note")
    measure(path, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--out", type=Path)
    task.add_argument("--check", action="store_true", help="only see that a small file of each format is read")
    parser.add_argument("--formats", nargs="+", choices=LAYOUTS, default=list(LAYOUTS))
    parser.add_argument("--million", nargs="*", choices=LAYOUTS, default=list(LAYOUTS), help="formats to take that far")
    args = parser.parse_args()
    if args.check:
        with tempfile.TemporaryDirectory() as folder:
            check(Path(folder))
        return
    rows = [COLUMNS]
    for suffix in args.formats:
        runs = []
        for segments in (100_000, 1_000_000) if suffix in args.million and suffix != "pdf" else (10_000, 100_000):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, f"text.{suffix}")
                write(path, suffix, segments)
                runs.append(measure(path, segments))
                ratios = [now / first for now, first in zip(runs[-1], runs[0], strict=True)]
                figures = [path.stat().st_size / 1e6, *runs[-1], *ratios]
            rows.append([suffix, str(segments), *(f"{figure:.1f}" for figure in figures)])
            print(*rows[-1], sep="\t", file=sys.stderr)
    write_csv(args.out, rows)


if __name__ == "__main__":
    main()
