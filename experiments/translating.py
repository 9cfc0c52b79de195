"""Time `dap translate` beside CTranslate2 in float32, on one thread, into results/benchmarks/translating.csv.

Both get t5-small, adapted on a few pairs, and go from a file to a file in a fresh process. Time is processor time.
"""

import argparse
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from multiprocessing import get_context
from pathlib import Path
from statistics import median

TABLE = Path(__file__).parent.parent / "results" / "benchmarks" / "translating.csv"
SEGMENTS = {"subtitles": 500, "medical": 200}
Times = tuple[float, float]  # of translating alone, and of the whole process


def _prepare(corpora: Path, domain: str, folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    import dap
    from dap.systems import DEFAULT_MODEL
    from dap.text.readers import ReadOptions, read_pairs

    pairs = list(dict(read_pairs([corpora / "en-de" / f"{domain}.train.tsv.xz"], ReadOptions()).pairs).items())
    with chdir(folder):  # where the books go, which hold the test set
        dap.adapt(segments=pairs[:8], test=pairs[8:16], pair="en-de", model=DEFAULT_MODEL, out=folder / "adapted")
    TransformersConverter(str(folder / "adapted")).convert(str(folder / "converted"))
    sources = [source for source, _ in pairs[16 : 16 + SEGMENTS[domain]]]
    (folder / "new.txt").write_text("".join(f"{source}\n" for source in sources), "utf-8")


def _rival(folder: Path) -> Times:
    import ctranslate2
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "adapted" / "tokenizer.json"))
    engine = ctranslate2.Translator(str(folder / "converted"), compute_type="float32", intra_threads=1)
    began = time.process_time()
    lines = (folder / "new.txt").read_text("utf-8").splitlines()
    sources = [tokenizer.encode(f"translate English to German: {line}").tokens for line in lines]
    found = engine.translate_batch(sources, max_batch_size=64, beam_size=1, max_decoding_length=128)
    texts = [tokenizer.decode([tokenizer.token_to_id(piece) or 0 for piece in each.hypotheses[0]]) for each in found]
    (folder / "rival.txt").write_text("".join(f"{text}\n" for text in texts), "utf-8")
    return time.process_time() - began, time.process_time()


def _own(folder: Path) -> Times:
    from dap.deployment.deployed import deployed
    from dap.deployment.translating import translate_file
    from dap.process import tune_process
    from dap.text.readers import ReadOptions

    tune_process()
    system = deployed(folder / "adapted", device="cpu")
    assert system.part_size  # which loads the model
    began = time.process_time()
    translate_file(system, folder / "new.txt", folder / "own.txt", ReadOptions())
    return time.process_time() - began, time.process_time()


def main() -> None:
    from dap.storage.writing import write_csv

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz")
    parser.add_argument("--runs", type=int, default=3, help="default: %(default)s")
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    rows: list[list[object]] = []
    for domain, count in SEGMENTS.items():
        with (
            tempfile.TemporaryDirectory() as name,
            ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as apart,
        ):
            folder = Path(name)
            apart.submit(_prepare, args.corpora.resolve(), domain, folder).result()
            runs = [[apart.submit(side, folder).result() for side in (_rival, _own)] for _ in range(args.runs)]
            texts = [(folder / file).read_text("utf-8").splitlines() for file in ("rival.txt", "own.txt")]
        same = sum(theirs.split() == ours.split() for theirs, ours in zip(*texts, strict=True))
        for at, figure in enumerate(("translating", "whole process")):
            rival, own = (median(run[side][at] for run in runs) for side in (0, 1))
            rows.append([domain, count, same, figure, f"{rival:.1f}", f"{own:.1f}", f"{rival / own:.2f}", args.runs])
            print(*rows[-1], flush=True)
    header = ["domain", "segments", "same_translation", "seconds_of", "ctranslate2", "dap", "rival_over_dap", "runs"]
    write_csv(TABLE, [header, *rows])


if __name__ == "__main__":
    main()
