"""Time a team's whole job, through the command line and through Python, into results/benchmarks/commands.csv.

The text is web pages, and the memory has dates, documents and inline tags, as a CAT tool exports it. The system is a
vendor's engine, so no model runs. Each interface has a folder and a cache of its own, and each step a fresh process.
"""

import argparse
import os
import tempfile
import time
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import workloads
from bench import BANDS, apart, command

import dap
from dap.storage.writing import write_csv

TABLE = Path(__file__).resolve().parent.parent / "results" / "benchmarks" / "commands.csv"
DOMAINS = ("manuals", "support")


@dataclass(frozen=True)
class Team:
    pair: str
    corpora: tuple[str, ...]  # folders and domains, as in ko-en/news
    segments: int  # of its text, in all
    memory: int
    scored: int


_LARGE = ("swisslaw", "swissgov", "parliament", "wikipedia", "biographies", "captions", "everyday", "subtitles")
TEAMS = {
    "small": Team("ko-en", ("ko-en/techdocs",), 2000, 1000, 500),
    "middling": Team("en-ja", ("en-ja/tanaka",), 20_000, 25_000, 5000),
    "large": Team("en-de", tuple(f"en-de/{name}" for name in _LARGE), 60_000, 200_000, 20_000),
}


class Step(NamedTuple):
    name: str
    command: str
    files: list[str]
    settings: dict[str, Any]

    def arguments(self) -> list[str]:
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in self.settings.items()]
        return [self.command, *self.files, *flags, "--json"]


def _steps(pair: str) -> list[Step]:
    files = [*DOMAINS, "memory.tmx"]
    engine = {"pair": pair, "engine": "acme"}
    priced = engine | {"rate": 0.18, "matches": BANDS}
    scored = {"pair": pair, "baseline": "before.txt", "report": "proof.html"}
    return [
        Step("inspect", "inspect", files, {"pair": pair}),
        Step("forecast", "forecast", files, priced | {"target": "+2"}),
        Step("forecast again, with a page", "forecast", files, priced | {"words_per_year": 10**6, "report": "a.html"}),
        Step("compare", "compare", list(DOMAINS), engine | {"rate": 0.18, "budget": 20_000}),
        Step("plan", "plan", ["plan.toml"], {}),
        Step("sample", "sample", files, priced | {"sentences": 500, "out": "batch.xlf"}),
        Step("adapt", "adapt", files, engine | {"out": "upload"}),
        Step("plan again, with orders", "plan", ["plan.toml"], {"out": "batches"}),
        Step("score", "score", ["after.txt", "references.txt"], scored),
    ]


def _prepare(corpora: Path, team: Team) -> None:
    pairs = workloads.mixed(corpora, team.corpora, team.segments + team.memory)
    for at, domain in enumerate(DOMAINS):
        workloads.pages(Path(domain), [source for source, _ in pairs[at : team.segments : len(DOMAINS)]])
    workloads.exported_tmx(Path("memory.tmx"), pairs[team.segments :], team.pair)
    workloads.plan_file(Path("plan.toml"), team.pair, {domain: domain for domain in DOMAINS})
    workloads.scored_files([target for _, target in pairs[: team.scored]])


def _in_python(step: Step) -> float:
    """The process's seconds."""
    files = step.files if step.command in ("plan", "score") else [step.files]
    getattr(dap, step.command)(*files, **step.settings, progress=False)
    return time.process_time()


def _timed(corpora: Path, team: Team, is_python: bool) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder), patch.dict(os.environ, DAP_CACHE="cache"):
        apart(_prepare, corpora, team)
        if is_python:
            return [
                [f"{apart(_in_python, step):.1f}" if hasattr(dap, step.command) else ""] for step in _steps(team.pair)
            ]
        runs = [command(*step.arguments()) for step in _steps(team.pair)]
        return [[f"{run.cpu:.1f}", f"{run.peak_mb:.0f}"] for run in runs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds PAIR/DOMAIN.train.tsv.xz")
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    rows = []
    for name, team in TEAMS.items():
        sides = [_timed(args.corpora.resolve(), team, is_python) for is_python in (False, True)]
        for step, by_command, in_python in zip(_steps(team.pair), *sides, strict=True):
            rows.append([name, step.name, *by_command, *in_python])
            print(*rows[-1], sep=", ", flush=True)
    write_csv(TABLE, [["team", "step", "command_seconds", "command_peak_mb", "python_seconds"], *rows])


if __name__ == "__main__":
    main()
