"""Time `dap forecast` from a cold process: beside stock tools, on a busy machine, for an engine, and at a million.

The rival at a million segments is the released version, taken from this clone's history.
"""

import argparse
import compileall
import io
import os
import random
import re
import subprocess
import sys
import tarfile
import tempfile
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from timing import DOMAINS, Timed, apart, lines_file, report, sources, timed, timed_python

from dap.selection import select

SEGMENTS = 10_000
RELEASED, ROOT = "c12e284", Path(__file__).parent.parent
STOCK = str(Path(__file__).with_name("stock_features.py"))


def ask(file: str, target: str, *flags: str) -> Timed:
    return timed("forecast", file, "--pair", "en-de", "--target", target, *flags)


def first_time(file: str, *flags: str, **environment: str) -> Timed:
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, DAP_CACHE=cache, **environment):
        return ask(file, "+2", *flags)


def beside(case: str, run: Timed, rival: Timed) -> dict[str, object]:
    row: dict[str, object] = {"case": case, "seconds": run.wall, "cpu_seconds": run.cpu, "peak_mb": round(run.peak_mb)}
    row |= {"rival_seconds": rival.wall, "rival_cpu_seconds": rival.cpu, "rival_peak_mb": round(rival.peak_mb)}
    return row | {"cpu_ratio": run.cpu / rival.cpu, "peak_ratio": run.peak_mb / rival.peak_mb}


def while_busy(file: str) -> Timed:
    with ExitStack() as others:
        for _ in range(2):
            others.callback(others.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"])).kill)
        return first_time(file)


def as_released(file: str, folder: Path) -> Timed:
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASED], check=True, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    (folder / "features").rename(folder / "dap_features")
    compileall.compile_dir(folder, quiet=1)
    return first_time(file, PYTHONPATH=str(folder), PYTHONSAFEPATH="1")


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


def large_texts(corpora: Path, folder: Path) -> dict[int, str]:
    """The corpora hold under a million sources, so the rest are two of them joined."""
    domains = sorted(file.name.split(".")[0] for file in corpora.glob("en-de/*.train.*"))
    real = list(dict.fromkeys(source for domain in domains for source in sources(corpora, domain)))
    chance = random.Random(0)
    segments = real + [" ".join(chance.sample(real, 2)) for _ in range(10**6 - len(real))]
    chance.shuffle(segments)
    return {count: lines_file(folder / f"{count}.txt", segments[:count]) for count in (10**5, 10**6)}


def scaling(runs: dict[int, Timed]) -> list[dict[str, object]]:
    return [
        {"segments": n, "seconds": run.wall, "time_ratio": run.wall / runs[10**5].wall, "peak_mb": round(run.peak_mb)}
        for n, run in runs.items()
    ]


def imports_torch(*arguments: str) -> dict[str, object]:
    command = [sys.executable, "-X", "importtime", "-m", "dap", *arguments]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    name = f"dap {arguments[0]}" + " --engine" * ("--engine" in arguments)
    return {"command": name, "imports_torch": bool(re.search(r"\| +torch$", log, re.MULTILINE))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz")
    corpora = parser.parse_args().corpora
    with tempfile.TemporaryDirectory() as name:
        os.environ["DAP_CACHE"], folder = name, Path(name)
        timed_python(STOCK, lines_file(folder / "few.txt", sources(corpora, DOMAINS[0])[:2]))  # downloads the models
        report("forecast", [against_stock(corpora, domain, folder) for domain in DOMAINS])
        text, engine = str(folder / "text.txt"), ("--engine", "acme")
        again = ["forecast", text, "--pair", "en-de"]
        report("imports", [imports_torch(*each) for each in (["--help"], ["inspect", text], again, [*again, *engine])])
        idle = first_time(text)
        cases = [beside("a busy machine, beside an idle one", while_busy(text), idle)]
        cases += [beside("an engine, beside t5-small", first_time(text, *engine), idle)]
        files = apart(large_texts, corpora, folder)  # on Linux, a child's peak memory starts from its parent's
        runs = {count: first_time(file) for count, file in files.items()}
        released = as_released(files[10**6], folder / RELEASED)
    report("scaling", scaling(runs))
    report("cases", [*cases, beside(f"a million segments, beside {RELEASED}", runs[10**6], released)])


if __name__ == "__main__":
    main()
