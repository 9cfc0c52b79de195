"""Measure DaP beside a rival, and put the medians in results/benchmarks/speed.csv.

A case yields figures, each with the rival's value and DaP's. Every side has a fresh process with one thread, the sides
take turns, and time is processor time, so that other work on the machine disturbs them little, and alike.
"""

import argparse
import csv
import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from dataclasses import dataclass
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any, TypeVar
from unittest.mock import patch

import workloads
from filelock import FileLock
from workloads import Pairs, lines_file, sources

import dap
from dap.adaptation.finetuning import fine_tune
from dap.adaptation.matches import choose_examples, conversation
from dap.metrics.chrf import chrf
from dap.process import tune_process
from dap.selection import COVERAGE, select, strategy_named
from dap.selection.random import shuffled
from dap.storage.writing import write_csv
from dap.systems import DEFAULT_MODEL, System, hub, load_chat, load_translator, weights
from dap.systems.base import Conversation, Replies, messages
from dap.systems.device import fast_precision
from dap.systems.recipe import MATCHES, Recipe
from dap.text.languages import Pair
from dap.text.matching import Memory
from dap.text.readers import ReadOptions, read_pairs
from dap.text.readers.limits import ENTRIES_PER_FILE

TABLE = Path(__file__).resolve().parent.parent / "results" / "benchmarks" / "speed.csv"
# Short, medium and long sentences, each with the sample that the stock side of a forecast reads.
DOMAINS = {"subtitles": 288, "medical": 200, "law": 254}
EN_DE, PREFIX, SMOL = Pair("en", "de"), "translate English to German: {text}", "HuggingFaceTB/SmolLM2-{}-Instruct"
ENGINE = ("--pair", "en-de", "--engine", "acme")
BANDS = "100=0.1,95=0.3,85=0.6,75=0.8"
LATENCY = 0.5  # seconds that the mock endpoint takes
T = TypeVar("T")
Figures = Iterator[tuple[str, float, float]]


@dataclass(frozen=True)
class Timed:
    answer: dict[str, Any]
    cpu: float  # seconds
    peak_mb: float


def clocked(work: Callable[..., T], *arguments: Any, **settings: Any) -> tuple[float, T]:
    """Processor seconds, and the result."""
    start = time.process_time()
    result = work(*arguments, **settings)
    return time.process_time() - start, result


def apart(work: Callable[..., T], *arguments: Any, **environment: str) -> T:
    """In a process of its own. On Linux a child's peak memory starts from its parent's, so this one stays small."""
    with patch.dict(os.environ, environment), ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def _bytes(peak: int) -> int:
    return peak if sys.platform == "darwin" else peak * 1024


def command(*arguments: str | Path, refused: str = "", module: str = "dap") -> Timed:
    """A `dap` command, with its answer if that is JSON. `refused` is part of an expected error. Not for Windows."""
    errors = subprocess.STDOUT if refused else None
    with subprocess.Popen([sys.executable, "-m", module, *arguments], stdout=subprocess.PIPE, stderr=errors) as run:
        assert run.stdout is not None
        printed, (_, status, usage) = run.stdout.read(), os.wait4(run.pid, 0)
    if bool(status) != bool(refused) or refused.encode() not in printed:
        sys.exit(f"{module} {arguments[0]} {'was not refused as expected' if refused else 'failed'}")
    peak = _bytes(usage.ru_maxrss)
    return Timed(json.loads(printed) if "--json" in arguments else {}, usage.ru_utime + usage.ru_stime, peak / 1e6)


def timed(*arguments: str) -> Timed:
    return command(*arguments, "--json")


def pairs(corpora: Path, domain: str, split: str = "train") -> Pairs:
    return list(read_pairs([corpora / "en-de" / f"{domain}.{split}.tsv.xz"], ReadOptions()).pairs)


def stored_rows() -> list[list[str]]:
    return list(csv.reader(TABLE.read_text().splitlines()))[1:] if TABLE.exists() else []


def _stock_forecast(sample: list[str]) -> tuple[float, float]:
    """The process's seconds after `generate`, and after LaBSE too."""
    import rivals

    texts = rivals.PlainLoop(DEFAULT_MODEL, PREFIX, Recipe()).features(sample := sorted(sample, key=len))[0]
    generated = time.process_time()
    rivals.similarity(sample, texts)
    return generated, time.process_time()


def forecast(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    for domain in domains:
        file = lines_file(folder / f"{domain}.txt", segments := sources(corpora, domain)[:10_000])
        cold, again = (timed("forecast", file, "--pair", "en-de", "--target", gain) for gain in ("+2", "+3"))
        generated, embedded = apart(_stock_forecast, select(segments).test[: DOMAINS[domain]])
        yield f"{domain}: seconds, beside generate and LaBSE", embedded, cold.cpu
        yield f"{domain}: seconds, beside generate alone", generated, cold.cpu
        yield f"{domain}: seconds for a second question, beside the first", cold.cpu, again.cpu


@dataclass(frozen=True)
class _Tuned:
    seconds: float  # of loading and training
    peak_gb: float
    outputs: list[str]


def _peak_gb() -> float:
    return _bytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss) / 1e9


def _plain_anchor(train: Pairs, test: list[str]) -> _Tuned:
    """A batch is taken in halves, which spares the loop memory and some padding."""
    import rivals

    loop = rivals.PlainLoop(DEFAULT_MODEL, PREFIX, Recipe())
    loop.train(train, rivals.BATCH // 2)
    return _Tuned(time.process_time(), _peak_gb(), loop.translate(test))


def _own_anchor(train: Pairs, test: list[str]) -> _Tuned:
    tune_process()
    tuned, _ = fine_tune(DEFAULT_MODEL, EN_DE, train, Recipe())
    return _Tuned(time.process_time(), _peak_gb(), tuned.translate(test, Recipe())[0])


def tuning(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    """A whole run on 1,000 pairs, scored on 300. Both sides shuffle alike, so they have the same batches."""
    for domain in domains:
        test, references = map(list, zip(*pairs(corpora, domain, "test")[:300], strict=True))
        plain, own = (apart(side, pairs(corpora, domain)[:1000], test) for side in (_plain_anchor, _own_anchor))
        scores = [chrf(side.outputs, references).value for side in (plain, own)]
        yield f"{domain}: seconds for 1,000 pairs, beside the plain loop", plain.seconds, own.seconds
        yield f"{domain}: peak GB, beside the plain loop's", plain.peak_gb, own.peak_gb
        yield f"{domain}: chrF, beside the plain loop's", scores[0], scores[1]


def memory(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    """The peak comes by the second step, so one epoch is enough. A low length limit ends the chatter early."""
    flags = ["--pair", "en-de", "--domain", "short", "--sizes", "64", "--recipe"]
    flags.append(lines_file(folder / "recipe.toml", ["epochs = 1", "max_tokens = 32"]))
    for split, count in (("train", 64), ("test", 12)):
        lines = ["\t".join(pair) for pair in pairs(corpora, "subtitles", split)[:count]]
        flags += [f"--{split}", lines_file(folder / f"{split}.tsv", lines)]
    for size in ("360M", "1.7B"):
        peak = command("measure", "--model", SMOL.format(size), "--bank", folder / size, *flags).peak_mb
        each = 2 if apart(fast_precision, "cpu") == "bfloat16" else 4
        held = each * weights.parameters(hub.fetch(SMOL.format(size)))
        yield f"SmolLM2-{size}: peak GB of dap measure, beside the weights as held", held / 1e9, peak / 1e3


def _translating(segments: list[str], folder: Path) -> tuple[float, float]:
    import ctranslate2

    ctranslate2.converters.TransformersConverter(DEFAULT_MODEL).convert(str(folder), force=True)
    engine = ctranslate2.Translator(str(folder), compute_type="float32", intra_threads=1)
    own: Any = load_translator(DEFAULT_MODEL, EN_DE)
    tokens = [[*own.tokenizer.tokenize(PREFIX.format(text=each))[:127], "</s>"] for each in segments]
    theirs = clocked(engine.translate_batch, tokens, max_batch_size=64, beam_size=1, max_decoding_length=128)[0]
    tune_process()
    return theirs, clocked(own.analyse, segments, 128)[0]


def translation(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    yield "medical: seconds, beside CTranslate2", *apart(_translating, sources(corpora, "medical")[:200], folder)


def million(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    files = apart(workloads.million_segments, corpora, folder)
    small, large = (timed("forecast", file, *ENGINE) for file in files)
    yield "forecast: seconds, beside 100,000 segments", small.cpu, large.cpu
    yield "forecast: peak GB, beside 100,000 segments", small.peak_mb / 1e3, large.peak_mb / 1e3


def _second_call(function: str, *arguments: Any, **settings: Any) -> float:
    call = partial(getattr(dap, function), *arguments, progress=False, **settings)
    call()
    return clocked(call)[0]


def plan(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    """Each command starts from an empty cache."""
    apart(workloads.plan_with_memory, corpora, folder)
    with patch.dict(os.environ, DAP_CACHE="inspected"):
        reading = timed("inspect", "memory.tmx")
    first, again = (timed("plan") for _ in range(2))
    assert first.answer == again.answer
    yield "ten domains: seconds, beside dap inspect of the memory", reading.cpu, first.cpu
    yield "ten domains: seconds when run again, beside the first time", first.cpu, again.cpu
    yield "ten domains: seconds again within one process, beside the first time", first.cpu, apart(_second_call, "plan")

    files = ["medical.txt", "memory.tmx"]
    with patch.dict(os.environ, DAP_CACHE="forecast"):
        flags = [*files, *ENGINE, "--rate", "0.18", "--matches", BANDS, "--target"]
        first, again = (timed("forecast", *flags, gain) for gain in ("+2", "+3"))
        within = apart(partial(_second_call, "forecast", files, "en-de", engine="acme", rate=0.18, matches=BANDS))
    yield "a forecast: seconds for a second question, beside the first", first.cpu, again.cpu
    yield "a forecast: seconds again within one process, beside the first time", first.cpu, within


def export(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    table = apart(workloads.table_of_pairs, corpora, folder, 500_000)
    peak = timed("adapt", table, *ENGINE, "--out", "upload").peak_mb
    yield "500,000 pairs: peak MB of dap adapt --engine, beside the file's size", Path(table).stat().st_size / 1e6, peak


def _ordering(segments: list[str]) -> float:
    order = strategy_named(COVERAGE)
    next(order(segments[:9]))  # which imports SciPy
    return clocked(list, order(shuffled(segments)))[0]


def coverage(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    """Of legal text, and of software's messages."""
    for domain, count in (("law", 17_000), ("it", 100_000)):
        texts = [sources(corpora, domain)[:size] for size in (count // 10, count)]
        added = []
        for text in texts:
            flags = ["forecast", lines_file(folder / "text.txt", text), *ENGINE]
            timed(*flags)
            added.append(timed(*flags, "--strategy", COVERAGE).cpu - timed(*flags).cpu)
        alone = [apart(_ordering, text) for text in texts]
        yield (
            f"{domain}: seconds more than a cached forecast for {count:,} segments, beside a tenth",
            added[0],
            added[1],
        )
        yield f"{domain}: seconds for the order alone of {count:,} segments, beside a tenth", alone[0], alone[1]


def _scored_files(corpora: Path, domain: str, count: int) -> list[str]:
    return workloads.scored_files([target for _, target in islice(cycle(pairs(corpora, domain)), count)])


def score(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    after, before, references = apart(_scored_files, corpora, "news", 5000)
    flags = ["score", after, references, "--baseline", before, "--pair", "en-de"]
    paired = ["-m", "bleu", "chrf", "--paired-bs", "-q", "-f", "text"]
    rival = command(references, "-i", before, after, *paired, module="sacrebleu")
    yield "5,000 lines of news: seconds, beside sacrebleu --paired-bs", rival.cpu, (small := timed(*flags)).cpu
    apart(_scored_files, corpora, "news", 50_000)
    yield "50,000 lines of news: peak MB, beside 5,000", small.peak_mb, timed(*flags).peak_mb


def question(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    """A small team's: 6,000 segments and a memory of 1,000, with a schedule of when to adapt."""
    known = pairs(corpora, "erp")
    text = lines_file(folder / "text.txt", (source for source, _ in known[:6000]))
    flags = ["forecast", text, workloads.tmx_file(folder / "memory.tmx", known[6000:7000]), *ENGINE, "--rate", "0.18"]
    first, again = (timed(*flags, "--fixed-cost", "300", "--words-per-year", each) for each in ("200000", "500000"))
    yield "with a schedule: seconds for a second question, beside the first", first.cpu, again.cpu
    yield "seconds for dap forecast --help, beside dap --help", command("--help").cpu, command("forecast", "--help").cpu


def _matching(corpora: Path) -> tuple[float, float]:
    """RapidFuzz is timed on a thousandth of the text."""
    from rapidfuzz import distance, process

    drawn = [source for source, _ in workloads.every_pair(corpora)[:200_000]]
    words = [[each.split() for each in side] for side in (drawn[:100], drawn[100_000:])]
    part = clocked(process.cdist, *words, scorer=distance.Levenshtein.normalized_similarity, score_cutoff=0.75)[0]
    return 1000 * part, clocked(lambda: Memory(drawn[100_000:]).matches(drawn[:100_000], 75))[0]


def matching(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    yield "100,000 segments against 100,000: seconds, beside RapidFuzz on words", *apart(_matching, corpora)


def refusal(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    with (path := folder / "text.txt").open("w", encoding="utf-8") as file:
        file.writelines(islice(cycle(f"{each}\n" for each in sources(corpora, "medical")), ENTRIES_PER_FILE + 1))
    with path.open(encoding="utf-8") as file:
        counting = clocked(sum, (1 for _ in file))[0]
    refusing = command("inspect", path, refused="over the limit").cpu
    yield "ten million and one lines: seconds, beside counting them in Python", counting, refusing


def _conversations(corpora: Path) -> list[Conversation]:
    """Of 64 short segments, with matches from a memory of 300."""
    test, recipe = pairs(corpora, "erp", "test")[:64], Recipe(MATCHES)
    shown = choose_examples(test, pairs(corpora, "erp")[:300], recipe.examples, EN_DE)
    return [conversation(source, each, EN_DE, recipe) for (source, _), each in zip(test, shown, strict=True)]


def _generating(asked: list[Conversation]) -> tuple[float, list[str]]:
    import rivals

    loop = rivals.PlainLoop(SMOL.format("360M"), "", Recipe(MATCHES), fast_precision("cpu"))
    return clocked(loop.reply, asked)


def _replying(asked: list[Conversation]) -> tuple[float, Replies]:
    tune_process()
    return clocked(load_chat(System(SMOL.format("360M"), device="cpu"), EN_DE).reply, asked, Recipe.max_tokens)


def prompts(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    asked, references = _conversations(corpora), [target for _, target in pairs(corpora, "erp", "test")[:64]]
    (theirs, texts), (own, replies) = apart(_generating, asked), apart(_replying, asked)
    yield "SmolLM2-360M with matches: seconds, beside batched generate", theirs, own
    scores = [chrf([text or "" for text in side], references).value for side in (texts, replies.texts)]
    yield "SmolLM2-360M with matches: chrF, beside batched generate's", scores[0], scores[1]


class _SlowEngine(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        time.sleep(LATENCY)
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": "Antwort"}}]}).encode())

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


def endpoint(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    """A mock on this machine, and the same client on both sides. Both wait, so these seconds are the clock's."""
    import openai

    asked = _conversations(corpora)
    with _Server(("127.0.0.1", 0), _SlowEngine) as server, patch.dict(os.environ, DAP_DATA=str(folder), DAP_API_KEY=""):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        client = openai.OpenAI(base_url=url, api_key="none", http_client=openai.DefaultHttpxClient(trust_env=False))
        began = time.monotonic()
        for turns in asked:
            client.post("/chat/completions", body={"model": "mock", "messages": messages(turns)}, cast_to=object)
        between = time.monotonic()
        load_chat(System("mock", url), EN_DE).reply(asked, Recipe.max_tokens)
        yield "64 requests: seconds by the clock, beside one at a time", between - began, time.monotonic() - between
        server.shutdown()


_BY_DOMAIN = (forecast, tuning)
_OF_MODELS = (memory, translation, prompts, endpoint)
_OF_TEXT = (question, plan, export, coverage, score, million, matching, refusal)
CASES = {case.__name__: case for case in (*_BY_DOMAIN, *_OF_MODELS, *_OF_TEXT)}


def _processor() -> str:
    import torch

    return f"{torch.cpu.get_capabilities()['cpu_name']}; 1 thread; {torch.backends.cpu.get_cpu_capability()}"


def _store(case: str, figure: str, runs: Sequence[Sequence[float]], processor: str) -> None:
    """At once, so that a run that is cut off can go on with the other cases or domains."""
    rival, own = map(median, zip(*runs, strict=True))
    new = [case, figure, f"{rival:.2f}", f"{own:.2f}", f"{rival / own:.2f}", str(len(runs)), processor]
    with FileLock(Path(tempfile.gettempdir(), "dap-bench.lock")):
        rows = sorted({(*row[:2], row[-1]): row for row in [*stored_rows(), new]}.values())
        write_csv(TABLE, [["case", "figure", "rival", "dap", "rival_over_dap", "runs", "processor"], *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz and .test.tsv.xz")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES, help="default: all")
    parser.add_argument("--domains", nargs="+", choices=DOMAINS, default=DOMAINS, help="for the first two cases")
    parser.add_argument("--runs", type=int, default=3, help="default: %(default)s")
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    corpora = args.corpora.resolve()
    processor = apart(_processor)
    for name in args.cases:
        found: dict[str, list[list[float]]] = {}
        for _ in range(args.runs):
            with tempfile.TemporaryDirectory() as folder, chdir(folder), patch.dict(os.environ, DAP_CACHE="cache"):
                for figure, *both in CASES[name](corpora, args.domains, Path(folder)):
                    print(f"{name}, {figure}: {both[1]:.2f} against {both[0]:.2f}", flush=True)
                    found.setdefault(figure, []).append(both)
                    _store(name, figure, found[figure], processor)


if __name__ == "__main__":
    main()
