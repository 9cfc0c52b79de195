"""Large inputs for the benchmarks, made of real text."""

import lzma
import random
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

Pairs = list[tuple[str, str]]

PLANNED = ("medical", "law", "it", "erp", "news", "talks", "manpages", "graphicshelp", "parliament", "subtitles")
_PER_DOMAIN = 5000  # segments of a plan's domain
_PER_DOCUMENT = 200  # segments
_BANDS = "{ 100 = 0.1, 95 = 0.3, 85 = 0.6, 75 = 0.8 }"


def _stored(corpora: Path, corpus: str) -> Pairs:
    """Unchecked, and so quick."""
    with lzma.open(corpora / f"{corpus}.train.tsv.xz", "rt", encoding="utf-8", newline="\n") as file:
        rows = (line.rstrip("\n").split("\t") for line in file)
        return [(source, target) for source, target in rows]


def sources(corpora: Path, domain: str) -> list[str]:
    return [source for source, _ in _stored(corpora, f"en-de/{domain}")]


def mixed(corpora: Path, names: Sequence[str], count: int | None = None) -> Pairs:
    """With distinct sources, in random order."""
    found = list({source: target for name in names for source, target in _stored(corpora, name)}.items())
    if len(found) < (count or 0):
        raise SystemExit(f"{', '.join(names)} hold only {len(found):,} distinct sources")
    random.Random(0).shuffle(found)
    return found[:count]


def every_pair(corpora: Path) -> Pairs:
    """Of all the domains from English to German."""
    domains = sorted(file.name.split(".")[0] for file in corpora.glob("en-de/*.train.*"))
    return mixed(corpora, [f"en-de/{domain}" for domain in domains])


def lines_file(path: Path, lines: Iterable[str]) -> str:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return str(path)


def tmx_file(path: Path, memory: Pairs) -> str:
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="de"><seg>{}</seg></tuv></tu>'
    units = (unit.format(escape(source), escape(target)) for source, target in memory)
    return lines_file(path, ['<tmx version="1.4"><header srclang="en"/><body>', *units, "</body></tmx>"])


def exported_tmx(path: Path, memory: Pairs, pair: str) -> None:
    """As a CAT tool writes it. Every tenth unit has inline tags."""
    languages = pair.split("-")

    def unit(at: int) -> str:
        document = at // _PER_DOCUMENT
        stamp = f"{2015 + document // 336}{1 + document // 28 % 12:02}{1 + document % 28:02}T101500Z"
        form = "{}" if at % 10 else '<bpt i="1">&lt;b&gt;</bpt>{}<ept i="1">&lt;/b&gt;</ept>'
        sides = zip(languages, map(escape, memory[at]), strict=True)
        return "\n".join(
            [
                f'<tu tuid="{at}" creationdate="{stamp}" creationid="vendor" changedate="{stamp}" changeid="vendor">',
                f'<prop type="x-document">job-{document}.docx</prop>',
                *(f'<tuv xml:lang="{code}"><seg>{form.format(text)}</seg></tuv>' for code, text in sides),
                "</tu>",
            ]
        )

    start = f'<tmx version="1.4"><header srclang="{languages[0]}"/><body>'
    lines_file(path, [start, *map(unit, range(len(memory))), "</body></tmx>"])


def pages(folder: Path, segments: Sequence[str]) -> None:
    """Web pages, with three segments a paragraph."""
    folder.mkdir()
    for start in range(0, len(segments), _PER_DOCUMENT):
        own = segments[start : start + _PER_DOCUMENT]
        body = (f"<p>{escape(' '.join(own[at : at + 3]))}</p>" for at in range(0, len(own), 3))
        lines_file(folder / f"{start}.html", ["<!DOCTYPE html><html><body>", *body, "</body></html>"])


def plan_file(path: Path, pair: str, files: Mapping[str, str]) -> None:
    """For these files of each domain, and memory.tmx."""
    source, target = pair.split("-")
    settings = ["budget = 20000", f"source = '{source}'", f"targets = ['{target}']", "engine = 'acme'"]
    settings += ["memory = ['memory.tmx']", "rates.word = 0.18", "rates.repetitions = 0.02"]
    settings.append(f"rates.matches = {_BANDS}")
    lines_file(path, [*settings, *(f"domains.{domain}.files = ['{file}']" for domain, file in files.items())])


def plan_with_memory(corpora: Path, folder: Path) -> None:
    """plan.toml, with a text for each of ten domains, and memory.tmx: 300,000 other pairs, of all domains."""
    planned = set()
    for domain in PLANNED:
        text = sources(corpora, domain)[:_PER_DOMAIN]
        planned.update(text)
        lines_file(folder / f"{domain}.txt", text)
    plan_file(folder / "plan.toml", "en-de", {domain: f"{domain}.txt" for domain in PLANNED})
    memory = [pair for pair in every_pair(corpora) if pair[0] not in planned]
    tmx_file(folder / "memory.tmx", memory[:300_000])


def _flawed(references: list[str], share: float) -> list[str]:
    """Outputs with a share of their references' words replaced at random."""
    chance = random.Random(share)
    words = " ".join(references).split()
    rows = (each.split() for each in references)
    return [" ".join(chance.choice(words) if chance.random() < share else word for word in row) for row in rows]


def scored_files(references: list[str]) -> list[str]:
    """after.txt, before.txt and references.txt."""
    texts = {"after": _flawed(references, 0.35), "before": _flawed(references, 0.45), "references": references}
    return [lines_file(Path(f"{name}.txt"), lines) for name, lines in texts.items()]


def table_of_pairs(corpora: Path, folder: Path, count: int) -> str:
    return lines_file(folder / "pairs.tsv", map("\t".join, [("source", "target"), *every_pair(corpora)[:count]]))


def million_segments(corpora: Path, folder: Path) -> list[str]:
    """Texts of 100,000 segments and of a million. The corpora hold fewer, so the rest are two of theirs joined."""
    chance = random.Random(0)
    real = [source for source, _ in every_pair(corpora)]
    segments = real + [" ".join(chance.sample(real, 2)) for _ in range(10**6 - len(real))]
    chance.shuffle(segments)
    return [lines_file(folder / f"{count}.txt", segments[:count]) for count in (10**5, 10**6)]
