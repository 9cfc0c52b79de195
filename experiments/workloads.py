"""Large inputs for the benchmarks, made of real text."""

import lzma
import random
from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import escape

Pairs = list[tuple[str, str]]

PLANNED = ("medical", "law", "it", "erp", "news", "talks", "manpages", "graphicshelp", "parliament", "subtitles")
_PER_DOMAIN = 5000  # segments of a plan's domain
_BANDS = "{ 100 = 0.1, 95 = 0.3, 85 = 0.6, 75 = 0.8 }"


def _stored(corpora: Path, domain: str) -> Pairs:
    """Unchecked, and so quick."""
    with lzma.open(corpora / "en-de" / f"{domain}.train.tsv.xz", "rt", encoding="utf-8", newline="\n") as file:
        rows = (line.rstrip("\n").split("\t") for line in file)
        return [(source, target) for source, target in rows]


def sources(corpora: Path, domain: str) -> list[str]:
    return [source for source, _ in _stored(corpora, domain)]


def every_pair(corpora: Path) -> Pairs:
    """Of all domains, with distinct sources, in random order."""
    domains = sorted(file.name.split(".")[0] for file in corpora.glob("en-de/*.train.*"))
    found = list({source: target for domain in domains for source, target in _stored(corpora, domain)}.items())
    random.Random(0).shuffle(found)
    return found


def lines_file(path: Path, lines: Iterable[str]) -> str:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return str(path)


def tmx_file(path: Path, memory: Pairs) -> str:
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="de"><seg>{}</seg></tuv></tu>'
    units = (unit.format(escape(source), escape(target)) for source, target in memory)
    return lines_file(path, ['<tmx version="1.4"><header srclang="en"/><body>', *units, "</body></tmx>"])


def plan_with_memory(corpora: Path, folder: Path) -> None:
    """plan.toml, with a text for each of ten domains, and memory.tmx: 300,000 other pairs, of all domains."""
    settings = ["budget = 20000", "source = 'en'", "targets = ['de']", "engine = 'acme'", "memory = ['memory.tmx']"]
    settings += ["rates.word = 0.18", "rates.repetitions = 0.02", f"rates.matches = {_BANDS}"]
    planned = set()
    for domain in PLANNED:
        text = sources(corpora, domain)[:_PER_DOMAIN]
        planned.update(text)
        lines_file(folder / f"{domain}.txt", text)
        settings.append(f"domains.{domain}.files = ['{domain}.txt']")
    lines_file(folder / "plan.toml", settings)
    memory = [pair for pair in every_pair(corpora) if pair[0] not in planned]
    tmx_file(folder / "memory.tmx", memory[:300_000])


def table_of_pairs(corpora: Path, folder: Path, count: int) -> str:
    return lines_file(folder / "pairs.tsv", map("\t".join, [("source", "target"), *every_pair(corpora)[:count]]))


def million_segments(corpora: Path, folder: Path) -> list[str]:
    """Texts of 100,000 segments and of a million. The corpora hold fewer, so the rest are two of theirs joined."""
    chance = random.Random(0)
    real = [source for source, _ in every_pair(corpora)]
    segments = real + [" ".join(chance.sample(real, 2)) for _ in range(10**6 - len(real))]
    chance.shuffle(segments)
    return [lines_file(folder / f"{count}.txt", segments[:count]) for count in (10**5, 10**6)]
