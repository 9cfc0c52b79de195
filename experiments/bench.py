"""Measure DaP beside a rival, and put the medians in results/benchmarks/speed.csv.

A case yields figures, each with the rival's value and DaP's. Every side has a fresh process with one thread, the sides
take turns, and time is processor time, so that other work on the machine disturbs them little, and alike.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any, TypeVar
from unittest.mock import patch

from filelock import FileLock

from dap.adaptation.finetuning import fine_tune
from dap.adaptation.matches import choose_examples, conversation
from dap.metrics.chrf import chrf
from dap.selection import select
from dap.storage.writing import write_csv
from dap.systems import DEFAULT_MODEL, System, default_recipe, hub, load_chat, load_translator, weights
from dap.systems.base import Conversation, Replies, messages
from dap.systems.device import fast_precision, keep_freed_memory
from dap.systems.recipe import MATCHES, Recipe, instruction
from dap.text.languages import Pair
from dap.text.matching import Memory
from dap.text.readers import ReadOptions, read_pairs
from dap.text.readers.limits import ENTRIES_PER_FILE

TABLE = Path(__file__).parent.parent / "results" / "benchmarks" / "speed.csv"
# Short, medium and long sentences, each with the sample that the stock side of a forecast reads.
DOMAINS = {"subtitles": 288, "medical": 200, "law": 254}
EN_DE, PREFIX, SMOL = Pair("en", "de"), "translate English to German: {text}", "HuggingFaceTB/SmolLM2-{}-Instruct"
AVX2 = {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
LATENCY = 0.5  # seconds that the mock endpoint takes
T = TypeVar("T")
Pairs = list[tuple[str, str]]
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


def command(*arguments: str | Path, refused: str = "") -> Timed:
    """A `dap` command, with its answer if that is JSON. `refused` is part of an expected error. Not for Windows."""
    errors = subprocess.STDOUT if refused else None
    with subprocess.Popen([sys.executable, "-m", "dap", *arguments], stdout=subprocess.PIPE, stderr=errors) as run:
        assert run.stdout is not None
        printed, (_, status, usage) = run.stdout.read(), os.wait4(run.pid, 0)
    if bool(status) != bool(refused) or refused.encode() not in printed:
        sys.exit(f"dap {arguments[0]} {'was not refused as expected' if refused else 'failed'}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Timed(json.loads(printed) if "--json" in arguments else {}, usage.ru_utime + usage.ru_stime, peak / 1e6)


def timed(*arguments: str) -> Timed:
    return command(*arguments, "--json")


def pairs(corpora: Path, domain: str, split: str = "train") -> Pairs:
    return list(read_pairs([corpora / "en-de" / f"{domain}.{split}.tsv.xz"], ReadOptions()).pairs)


def sources(corpora: Path, domain: str) -> list[str]:
    return [source for source, _ in pairs(corpora, domain)]


def lines_file(path: Path, lines: Sequence[str]) -> str:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return str(path)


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


def _plain_anchor(model: str, recipe: Recipe, train: Pairs, test: Pairs) -> tuple[float, float]:
    """Seconds to fine-tune and translate, and chrF."""
    import rivals

    loop = rivals.PlainLoop(model, PREFIX if model == DEFAULT_MODEL else instruction("", EN_DE), recipe)
    tuning, (translating, texts) = clocked(loop.train, train)[0], clocked(loop.translate, [each for each, _ in test])
    return tuning + translating, chrf(texts, [each for _, each in test]).value


def _least_seconds(translator: Any, train: Pairs) -> float:
    """For T5's linear layers over one epoch, forward and back, at the pace of one large product."""
    import torch

    from dap.systems.fast.linear import training_layers

    layer, flops, encoded = torch.nn.Linear(2048, 2048, bias=False), 0, translator.encoded(train, Recipe.max_tokens)[0]
    with training_layers(layer.to(getattr(torch, translator.precision)), translator.precision):
        pace = 2 * 2048**3 / median(clocked(layer, layer.weight)[0] for _ in range(9))
    for name, each in translator.model.named_modules():
        if isinstance(each, torch.nn.Linear):
            reads_source = name.startswith("encoder") or name.endswith(("EncDecAttention.k", "EncDecAttention.v"))
            flops += 6 * each.weight.numel() * sum(len(a) if reads_source else len(b) - 1 for a, b in encoded)
    return flops / pace


def _own_anchor(model: str, recipe: Recipe, train: Pairs, test: Pairs) -> tuple[float, float, float, float]:
    """As `_plain_anchor`, and then the last epoch's least seconds and its real ones."""
    from dap.adaptation import training
    from dap.systems import neural

    def marked(*given: Any) -> float:
        marks.append(time.process_time())
        return train_now(*given)

    keep_freed_memory()
    marks, train_now = list[float](), training.train
    if os.environ.get("ATEN_CPU_CAPABILITY") == "avx2":
        patch.object(neural, "fast_precision", return_value="float32").start()
    patch.object(training, "train", marked).start()
    translator = fine_tune(model, EN_DE, train, recipe, progress=lambda *_: marks.append(time.process_time()))[0]
    texts = translator.translate([each for each, _ in test], recipe)[0]
    seconds, epoch = time.process_time() - marks[0], marks[-1] - marks[-1 - len(marks[1:]) // recipe.epochs]
    return seconds, chrf(texts, [each for _, each in test]).value, _least_seconds(translator, train), epoch


def anchor(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    """A tenth of an anchor at 300. Only DaP is held to AVX2, which can only favour the plain loop."""
    for domain in domains:
        work = DEFAULT_MODEL, Recipe(), pairs(corpora, domain)[:32], pairs(corpora, domain, "test")[:50]
        own, plain, held = apart(_own_anchor, *work), apart(_plain_anchor, *work), apart(_own_anchor, *work, **AVX2)
        for name, (seconds, _, least, epoch) in (("best precision", own), ("float32 and AVX2", held)):
            yield f"{domain}, {name}: seconds, beside the plain loop", plain[0], seconds
            yield f"{domain}, {name}: seconds of an epoch, beside its products at full pace", least, epoch


def recipe(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    """A whole anchor at 300. The plain loop takes most of an hour and never changes, so a stored score is kept."""
    for domain in domains:
        work = DEFAULT_MODEL, Recipe(), pairs(corpora, domain)[:300], pairs(corpora, domain, "test")[:500]
        figure = f"{domain}: chrF, beside the plain loop's"
        known = [float(row[2]) for row in stored_rows() if row[1] == figure]
        yield figure, known[0] if known else apart(_plain_anchor, *work)[1], apart(_own_anchor, *work)[1]


def lora(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    train, test, model = pairs(corpora, "subtitles")[:32], pairs(corpora, "subtitles", "test")[:16], SMOL.format("135M")
    work = model, replace(apart(default_recipe, model), epochs=2, max_tokens=64), train, test
    yield "SmolLM2-135M: seconds, beside the plain loop", apart(_plain_anchor, *work)[0], apart(_own_anchor, *work)[0]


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
    keep_freed_memory()
    return theirs, clocked(own.analyse, segments, 128)[0]


def translation(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    yield "medical: seconds, beside CTranslate2", *apart(_translating, sources(corpora, "medical")[:200], folder)


def _large_texts(corpora: Path, folder: Path) -> list[str]:
    """Of 100,000 segments and a million. The corpora hold fewer, so the rest are two of theirs joined."""
    domains, chance = sorted(file.name.split(".")[0] for file in corpora.glob("en-de/*.train.*")), random.Random(0)
    real = list(dict.fromkeys(source for domain in domains for source in sources(corpora, domain)))
    segments = real + [" ".join(chance.sample(real, 2)) for _ in range(10**6 - len(real))]
    chance.shuffle(segments)
    return [lines_file(folder / f"{count}.txt", segments[:count]) for count in (10**5, 10**6)]


def million(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    files = apart(_large_texts, corpora, folder)
    small, large = (timed("forecast", file, "--pair", "en-de") for file in files)
    yield "forecast: seconds, beside 100,000 segments", small.cpu, large.cpu
    yield "forecast: peak GB, beside 100,000 segments", small.peak_mb / 1e3, large.peak_mb / 1e3
    flags = ["sample", files[1], "--pair", "en-de", "--sentences", "10000", "--strategy"]
    drawn, chosen = (command(*flags, way, "--out", folder / f"{way}.xlf") for way in ("random", "coverage"))
    yield "10,000 chosen by coverage: seconds, beside drawing them at random", drawn.cpu, chosen.cpu


def plan(corpora: Path, domains: Sequence[str], folder: Path) -> Figures:
    settings = ["budget = 20000", "source = 'en'", "targets = ['de', 'fr']", "rates.word = 0.18"]
    for domain in DOMAINS:
        lines_file(folder / f"{domain}.txt", sources(corpora, domain)[:10_000])
        settings.append(f"domains.{domain}.files = ['{domain}.txt']")
    first, again = (timed("plan", lines_file(folder / "plan.toml", settings)) for _ in range(2))
    yield "three domains, two languages: seconds when run again, beside the first time", first.cpu, again.cpu


def _matching(corpora: Path) -> tuple[float, float]:
    """RapidFuzz is timed on a two-hundredth of the text."""
    from rapidfuzz import distance, process

    every = {each for file in corpora.glob("en-de/*.train.*") for each in sources(corpora, file.name.split(".")[0])}
    drawn = random.Random(0).sample(sorted(every), 200_000)
    words = [[each.split() for each in side] for side in (drawn[:500], drawn[100_000:])]
    part = clocked(process.cdist, *words, scorer=distance.Levenshtein.normalized_similarity, score_cutoff=0.75)[0]
    return 200 * part, clocked(lambda: Memory(drawn[100_000:]).matches(drawn[:100_000], 75))[0]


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
    keep_freed_memory()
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


_BY_DOMAIN, _OF_MODELS = (forecast, anchor, recipe), (lora, memory, translation, prompts, endpoint)
CASES = {case.__name__: case for case in (*_BY_DOMAIN, *_OF_MODELS, million, plan, matching, refusal)}


def _processor() -> str:
    import torch

    return f"{torch.cpu.get_capabilities()['cpu_name']}; 1 thread; {torch.backends.cpu.get_cpu_capability()}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz and .test.tsv.xz")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES, help="default: all")
    parser.add_argument("--domains", nargs="+", choices=DOMAINS, default=DOMAINS, help="for the first three cases")
    parser.add_argument("--runs", type=int, default=3, help="default: %(default)s")
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    for name in args.cases:
        found: dict[str, list[list[float]]] = {}
        for _ in range(args.runs):
            with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, DAP_CACHE=f"{folder}/cache"):
                for figure, *both in CASES[name](args.corpora, args.domains, Path(folder)):
                    print(f"{name}, {figure}: {both[1]:.2f} against {both[0]:.2f}", flush=True)
                    found.setdefault(figure, []).append(both)
        processor, rows = apart(_processor), []
        for figure, runs in found.items():
            rival, own = map(median, zip(*runs, strict=True))
            rows.append([name, figure, f"{rival:.2f}", f"{own:.2f}", f"{rival / own:.2f}", str(args.runs), processor])
        with FileLock(Path(tempfile.gettempdir(), "dap-bench.lock")):
            rows = sorted({tuple(row[:2]): row for row in [*stored_rows(), *rows]}.values())
            write_csv(TABLE, [["case", "figure", "rival", "dap", "rival_over_dap", "runs", "processor"], *rows])


if __name__ == "__main__":
    main()
