"""What the benchmarks share: their text, a timed cold process, and the name of the processor."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

from banks import RESULTS

from dap.storage.writing import write_csv
from dap.text.readers import ReadOptions, read_pairs

DOMAINS = ("subtitles", "medical", "law")  # short, medium and long sentences
T = TypeVar("T")


@dataclass(frozen=True)
class Timed:
    answer: dict[str, Any]
    cpu: float  # seconds
    wall: float
    peak_mb: float


def clocked(work: Callable[..., T], *arguments: Any, **settings: Any) -> tuple[float, T]:
    """Seconds, and the result."""
    start = time.perf_counter()
    result = work(*arguments, **settings)
    return time.perf_counter() - start, result


def apart(work: Callable[..., T], *arguments: Any) -> T:
    """In a process of its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def command(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "dap", *arguments], check=True)


def timed(*arguments: str) -> Timed:
    """A `dap` command."""
    return timed_python("-m", "dap", *arguments, "--json")


def timed_python(*arguments: str) -> Timed:
    """A program that prints JSON. Runs on Linux and macOS."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as run:
        assert run.stdout is not None
        printed = run.stdout.read()
        _, _, usage = os.wait4(run.pid, 0)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Timed(json.loads(printed), usage.ru_utime + usage.ru_stime, time.perf_counter() - start, peak / 1e6)


def pairs(corpora: Path, domain: str, split: str = "train") -> list[tuple[str, str]]:
    return list(read_pairs([corpora / "en-de" / f"{domain}.{split}.tsv.xz"], ReadOptions()).pairs)


def sources(corpora: Path, domain: str, split: str = "train") -> list[str]:
    return [source for source, _ in pairs(corpora, domain, split)]


def lines_file(path: Path, lines: Sequence[str]) -> str:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return str(path)


def report(name: str, rows: Sequence[dict[str, object]]) -> None:
    """To results/benchmarks/, with the processor in every row."""
    import torch

    has = torch.cpu.get_capabilities()
    vectors = "AMX" if has.get("amx_bf16") else torch.backends.cpu.get_cpu_capability()
    processor = f"{has['cpu_name']}; {torch.get_num_threads()} threads; {vectors}"
    cells = [[f"{cell:.2f}" if isinstance(cell, float) else cell for cell in row.values()] for row in rows]
    write_csv(
        file := RESULTS / "benchmarks" / f"{name}.csv", [[*rows[0], "processor"], *([*c, processor] for c in cells)]
    )
    print(file.read_text())
