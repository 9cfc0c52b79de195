"""Time `dap forecast` from a cold process: beside stock tools, beside another question, and at a million segments."""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import DOMAINS, Timed, lines_file, report, sources, timed, timed_python

from dap.selection import select

SEGMENTS = 10_000
STOCK = str(Path(__file__).with_name("stock_features.py"))


def ask(file: str, target: str) -> Timed:
    return timed("forecast", file, "--pair", "en-de", "--target", target)


def scored(forecast: Timed) -> int:
    return int(re.findall(r"\|scored:(\d+)", forecast.answer["signature"])[0])


def against_stock(corpora: Path, domain: str, folder: Path) -> dict[str, object]:
    segments = sources(corpora, domain)[:SEGMENTS]
    file = lines_file(folder / "text.txt", segments)
    first, second = ask(file, "+2"), ask(file, "+3")
    sample = lines_file(folder / "sample.txt", select(segments).test[: scored(first)])
    stock, without = timed_python(STOCK, sample), timed_python(STOCK, sample, "--no-labse")
    row = {"domain": domain, "scored": scored(first), "seconds": first.wall, "peak_mb": round(first.peak_mb)}
    row |= {"stock_seconds": stock.wall, "speed_ratio": stock.wall / first.wall}
    row |= {"speed_ratio_without_labse": without.wall / first.wall}
    return row | {"second_question_seconds": second.wall, "second_question_ratio": second.wall / first.wall}


def scaling(corpora: Path, folder: Path) -> list[dict[str, object]]:
    """The corpora hold under a million sources, so the rest are two of them joined."""
    domains = sorted(file.name.split(".")[0] for file in corpora.glob("en-de/*.train.*"))
    real = list(dict.fromkeys(source for domain in domains for source in sources(corpora, domain)))
    chance = random.Random(0)
    segments = real + [" ".join(chance.sample(real, 2)) for _ in range(10**6 - len(real))]
    chance.shuffle(segments)
    files = {count: lines_file(folder / f"{count}.txt", segments[:count]) for count in (10**5, 10**6)}
    del real, segments  # on Linux, a child's peak memory starts from its parent's
    runs = {count: ask(file, "+2") for count, file in files.items()}
    return [
        {"segments": n, "seconds": run.wall, "time_ratio": run.wall / runs[10**5].wall, "peak_mb": round(run.peak_mb)}
        for n, run in runs.items()
    ]


def imports_torch(*arguments: str) -> dict[str, object]:
    command = [sys.executable, "-X", "importtime", "-m", "dap", *arguments]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    return {"command": f"dap {arguments[0]}", "imports_torch": bool(re.search(r"\| +torch$", log, re.MULTILINE))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz")
    corpora = parser.parse_args().corpora
    with tempfile.TemporaryDirectory() as name:
        os.environ["DAP_CACHE"], folder = name, Path(name)
        timed_python(STOCK, lines_file(folder / "few.txt", sources(corpora, DOMAINS[0])[:2]))  # downloads the models
        rows = [against_stock(corpora, domain, folder) for domain in DOMAINS]
        text = str(folder / "text.txt")
        commands = (["--help"], ["inspect", text], ["forecast", text, "--pair", "en-de"])
        imports = [imports_torch(*command) for command in commands]
        report("scaling", scaling(corpora, folder))
    report("forecast", rows)
    report("imports", imports)


if __name__ == "__main__":
    main()
