"""Fit every fold from the committed banks, and write the forecasts to results/folds/.

    OMP_NUM_THREADS=1 python experiments/refit.py

Each finished fold is kept in build/refit/ under a digest of its bank and of the code, so a stopped run resumes.
"""

import argparse
import dataclasses
import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import banks
import fold_files
import numpy as np
from banks import FLAN, KOREAN, MAIN, PUBLISHED_DOMAINS
from tqdm import tqdm

from dap.bank.records import Measured
from dap.curves.curve import Curve
from dap.evaluation import folds
from dap.evaluation.folds import FOLDS, Fold
from dap.evaluation.held_out import PILOT_RIVAL, HeldOut, forecast, with_anchors, with_pilot
from dap.predictors import METHODS
from dap.predictors.methods.portable import PORTABLE
from dap.predictors.trained import train
from dap.storage.writing import write_bytes, write_csv
from dap_features.difficulty import DIFFICULTY
from dap_features.profile import Profile

ROOT = banks.RESULTS.parent
SEEDS = 5  # of the neural rows in `published`
OBSERVED = 300  # the size whose score is given, beside that at 0, in the `observed` experiments
LATE = 3000  # the size from which gains count in the `late` experiment
TRAINING_DOMAINS = (2, 4, 8, 16)
WITH_RANGES = ("default", "mean-curve")
RIVALS = ("dap", "xgboost-instance", "xgboost-corpus", "exp3")
Forecasts = Iterator[tuple[str, HeldOut, Curve | None]]  # each with its experiment


def with_labse(domain: Measured) -> Measured:
    """`default` reads every surface feature, so this shows it the LaBSE cosine too."""
    segments = domain.profile.segments
    surface = np.column_stack([segments.surface, segments.difficulty[:, DIFFICULTY.index("labse")]])
    return dataclasses.replace(
        domain, profile=Profile(dataclasses.replace(segments, surface=surface), domain.profile.text)
    )


@cache
def folds_of(experiment: str, bank: str) -> list[Fold]:
    domains = banks.domains(bank)
    if experiment == "published":
        return folds.each_domain([domain for domain in domains if bank == KOREAN or domain.name in PUBLISHED_DOMAINS])
    if experiment == PORTABLE:
        return folds.other_banks(banks.fully_tuned(), banks.bank(bank).setup)
    if experiment.startswith("domains-"):
        return folds.fewer_domains(domains, int(experiment.removeprefix("domains-")), seed=0)
    if experiment == "labse":
        return folds.each_domain([with_labse(domain) for domain in domains])
    return folds.each_family(domains) if experiment == "pilot-families" else FOLDS[experiment](domains)


@dataclass(frozen=True)
class Job:
    experiment: str
    bank: str
    method: str
    seed: int
    fold: int


def jobs() -> Iterator[Job]:
    def each_fold(experiment: str, methods: tuple[str, ...], bank: str = MAIN, seed: int = 0) -> Iterator[Job]:
        for method in methods:
            yield from (Job(experiment, bank, method, seed, at) for at in range(len(folds_of(experiment, bank))))

    for bank in (MAIN, FLAN, KOREAN):
        for method in METHODS:
            for seed in range(SEEDS if method.startswith("dap") else 1):
                yield from each_fold("published", (method,), bank, seed)
    for bank in (MAIN, FLAN):
        yield from each_fold(PORTABLE, (PORTABLE, PILOT_RIVAL, "mean-curve"), bank)
    for experiment in ("all-domains", "families"):
        yield from each_fold(experiment, tuple(METHODS))
    for experiment in ("interpolation", "extrapolation"):
        yield from each_fold(experiment, (*WITH_RANGES, *RIVALS))
    yield from each_fold("zero-anchor", RIVALS)
    for experiment in ("pilot", "pilot-families"):
        yield from each_fold(experiment, (PILOT_RIVAL,))
    yield from each_fold("labse", ("default",))
    for count in TRAINING_DOMAINS:
        yield from each_fold(f"domains-{count}", (*WITH_RANGES, "dap"))


def with_ranges(job: Job, fold: Fold) -> Forecasts:
    """Ranges come from folds within the fold. That is slow, so the one predictor serves every kind of evidence."""
    trained = train(job.method, banks.bank(job.bank).setup, fold.training, job.seed)
    suffix = "-families" * (job.experiment == "families")
    for domain in fold.held_out:
        sizes, unaided = domain.sizes.tolist(), trained.curve(domain.profile)
        cases = [(job.experiment, unaided, 0, sizes)]
        later = [size for size in sizes if size > OBSERVED]
        cases.append((f"observed{suffix}", with_anchors(trained, domain, OBSERVED), OBSERVED, later))
        if job.method == "default":
            cases.append((f"pilot{suffix}", with_pilot(trained, domain), 0, sizes))
        if not suffix:
            cases.append(("zero-anchor", with_anchors(trained, domain, 0), 0, sizes[1:]))
            if sizes[-1] > LATE:
                cases.append(("late", unaided, LATE, sizes[-1:]))
        for experiment, curve, have, scored in cases:
            yield experiment, HeldOut.along(dataclasses.replace(fold, scored=scored), domain, curve), curve.after(have)


def from_text(job: Job, fold: Fold) -> Forecasts:
    for held in forecast(job.experiment, job.method, banks.bank(job.bank).setup, fold, job.seed):
        yield job.experiment, held, None


@cache
def digest(*patterns: str) -> str:
    files = sorted(file for pattern in patterns for file in ROOT.glob(pattern))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def progress_file(job: Job) -> Path:
    code = digest("dap/predictors/*.py", "dap/evaluation/*.py", "dap/bank/*.py", "dap/curve.py", "features/profile.py")
    code += digest("experiments/refit.py", "experiments/fold_files.py")
    used = (MAIN, FLAN) if job.experiment == PORTABLE else (job.bank,)
    data = digest(*(f"results/curves/{bank}/{part}" for bank in used for part in ("anchors.csv", "domains/**/*.*")))
    return ROOT / "build" / "refit" / f"{hashlib.sha256(f'{job}{code}{data}'.encode()).hexdigest()[:24]}.json"


def run(job: Job) -> list[list[str]]:
    """Rows of the fold files, each led by its experiment."""
    if not (file := progress_file(job)).exists():
        ranged = job.method in WITH_RANGES and job.experiment in ("all-domains", "families")
        make: Callable[[Job, Fold], Forecasts] = with_ranges if ranged else from_text
        pair = str(banks.bank(job.bank).setup.pair)
        rows = [
            [experiment, *map(str, row)]
            for experiment, held, curve in make(job, folds_of(job.experiment, job.bank)[job.fold])
            for row in fold_files.rows(pair, job.method, job.seed, held, curve)
        ]
        write_bytes(file, json.dumps(rows).encode())
    return json.loads(file.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--processes", type=int, default=min(8, os.cpu_count() or 1))
    wanted, files = list(jobs()), defaultdict(list)
    with ProcessPoolExecutor(parser.parse_args().processes) as pool:
        for rows in tqdm(pool.map(run, wanted), "fitting", len(wanted), unit="fold", disable=None):
            for experiment, *row in rows:
                files[experiment].append(row)
    for experiment, rows in files.items():
        write_csv(fold_files.FOLDER / f"{experiment}.csv", [fold_files.COLUMNS, *rows])


if __name__ == "__main__":
    main()
