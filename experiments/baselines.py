"""Run the comparisons of the from-scratch systems into results/baselines/scores.csv, and measure the Korean bank.

    python experiments/baselines.py CORPORA attention copy character korean

Models go to build/baselines/, so a stopped run resumes. Two processes may each take other experiments.
"""

import argparse
import csv
import dataclasses
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import banks
from filelock import FileLock
from workloads import lines_file

from dap.observations.bank import merge
from dap.observations.bank.records import Setup
from dap.observations.bank.store import Bank
from dap.research.pretraining import history
from dap.research.pretraining.quality import Quality
from dap.research.pretraining.splits import Pairs, folds
from dap.storage.writing import write_csv
from dap.text.readers import ReadOptions, read_pairs

WORK, SCORES = banks.RESULTS.parent / "build" / "baselines", banks.RESULTS / "baselines" / "scores.csv"
COLUMNS = ("experiment", "pair", "system", "fold", "epoch", "bleu", "chrf", "ribes")
SMALL = "--width 128 --dropout 0.1 --patience 3"
FOLDS, BEAM = 5, 8
KOREAN_DOMAINS, KOREAN_SIZES = ("bible", "news", "software", "tatoeba", "techdocs"), (0, 300, 1000, 3000)
Rows = Iterator[tuple[str, int, int, Quality]]  # system, fold (0 without folds), epoch


def dap(line: str) -> None:
    subprocess.run([sys.executable, "-m", "dap", *shlex.split(line)], check=True, cwd=WORK)


def read(stem: Path, split: str) -> Pairs:
    return read_pairs([f"{stem}.{split}.tsv.xz"], ReadOptions()).pairs


def given(flag: str, name: str, pairs: Pairs) -> str:
    """Writes the two sides, and returns the flags that name them."""
    for suffix, side in zip(("source", "target"), zip(*pairs, strict=True), strict=True):
        lines_file(WORK / f"{name}.{suffix}.txt", side)
    return f"--{flag} {name}.source.txt --{flag}-target {name}.target.txt"


def unchanged(test: Pairs, fold: int = 0) -> Rows:
    yield "source-copy", fold, 0, Quality.of([source for source, _ in test], [target for _, target in test])


def epochs(system: str, folder: str, fold: int = 0) -> Rows:
    """Up to the epoch that the development loss chose."""
    found = history.read(WORK / folder)
    yield from ((system, fold, each.number, each.quality) for each in found[: history.best(found).number + 1])


def attention(corpora: Path) -> Rows:
    pairs = read(corpora / "id-min" / "wiki", "train")[:5000]
    flags = f"{given('train', 'attention', pairs)} --pair id-min {SMALL} --vocabulary 2000 --batch 16 --epochs 9"
    for number, fold in enumerate(folds(pairs, FOLDS, 0), 1):
        yield from unchanged(fold.scored, number)
    for system, kind in (("luong", "general"), ("bahdanau", "bahdanau")):
        dap(f"baseline crossval {flags} --folds {FOLDS} --attention {kind} --out {system}")
        for number in range(1, FOLDS + 1):
            yield from epochs(system, f"{system}/fold-{number}", number)


def copy(corpora: Path) -> Rows:
    train, test = (read(corpora / "id-min" / "wiki", split) for split in ("train", "test"))
    flags = f"{given('train', 'copy', train)} {given('test', 'copy-test', test)} --pair id-min {SMALL} --epochs 5"
    yield from unchanged(test)
    for system, own in (("plain", ""), ("copy", "--copy"), ("copy-reward", "--reward")):
        dap(f"baseline train {flags} --vocabulary 2000 --architecture lstm {own} --out {system}")
        yield from epochs(system, system)


def character(corpora: Path) -> Rows:
    train, test = (read(corpora / "en-ja" / "tanaka", split) for split in ("train", "test"))
    flags = f"{given('train', 'tanaka', train)} {given('test', 'tanaka-test', test)} --pair en-ja {SMALL} --epochs 5"
    yield from unchanged(test)

    def scored(system: str, epoch: int, command: str) -> Rows:
        dap(f"baseline {command} --out {system}.txt --force")
        lines = (WORK / f"{system}.txt").read_text(encoding="utf-8").splitlines()
        yield system, 0, epoch, Quality.of(lines, [target for _, target in test])

    for system in ("word", "character"):
        dap(f"baseline train {flags} --vocabulary 4000 --batch 64 --architecture gru --units {system}s --out {system}")
        yield from (rows := list(epochs(system, system)))
        yield from scored(f"{system}-beam", rows[-1][2], f"translate {system} tanaka-test.source.txt --beam {BEAM}")
    dap(f"baseline translate word tanaka-test.source.txt --beam {BEAM} --n-best --out n-best.txt --force")
    yield from scored("word-reranked", rows[-1][2], "rerank character tanaka-test.source.txt n-best.txt")


def publish(bank: Bank) -> None:
    """The committed bank names the model, where the measured one has its folder."""
    public = Bank(
        banks.RESULTS / "curves" / "dap-baseline.ko-en", Setup("dap-baseline", bank.setup.pair, bank.setup.recipe)
    )
    merge.copy(bank, public, bank.corpora())


def korean(corpora: Path) -> Rows:
    most, stems = max(KOREAN_SIZES), {domain: corpora / "ko-en" / domain for domain in KOREAN_DOMAINS}
    train = [pair for stem in stems.values() for pair in read(stem, "train")[most:]]
    test = [pair for stem in stems.values() for pair in read(stem, "test")[:100]]
    flags = f"{given('train', 'korean', train)} {given('test', 'korean-test', test)} --pair ko-en {SMALL} --epochs 10"
    dap(f"baseline train {flags} --vocabulary 4000 --out transformer")
    yield from unchanged(test)
    yield from epochs("transformer", "transformer")
    for domain, stem in stems.items():
        files = given("train", domain, read(stem, "train")[:most])
        files += " " + given("test", f"{domain}-test", read(stem, "test"))
        sizes = ",".join(map(str, KOREAN_SIZES))
        setup = "--model transformer --pair ko-en --bank korean-bank --labse"
        dap(f"measure {files} {setup} --domain {domain} --sizes {sizes}")
    publish(Bank.open(WORK / "korean-bank"))


EXPERIMENTS = {
    "attention": ("id-min", attention),
    "copy": ("id-min", copy),
    "character": ("en-ja", character),
    "korean": ("ko-en", korean),
}


def store(experiment: str, rows: Sequence[Sequence[object]]) -> None:
    with FileLock(WORK / "scores.lock"):
        stored = list(csv.reader(SCORES.read_text().splitlines()))[1:] if SCORES.exists() else []
        kept = [*(row for row in stored if row[0] != experiment), *rows]
        write_csv(SCORES, [COLUMNS, *sorted(kept, key=lambda row: list(EXPERIMENTS).index(str(row[0])))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="holds PAIR/DOMAIN.train.tsv.xz and .test.tsv.xz")
    parser.add_argument("experiments", nargs="+", choices=EXPERIMENTS)
    args = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    for name in args.experiments:
        pair, run = EXPERIMENTS[name]
        store(name, [[name, pair, *row, *dataclasses.astuple(quality)] for *row, quality in run(args.corpora)])


if __name__ == "__main__":
    main()
