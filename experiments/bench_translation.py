"""Time translation with step statistics beside CTranslate2, and each stage beside the processor's matrix throughput."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import banks
import ctranslate2
import torch
from timing import DOMAINS, clocked, pairs, report, sources

from dap.systems.allocator import keep_freed_memory
from dap.systems.fast.linear import arranged_weights
from dap.systems.huggingface.families import load
from dap.systems.huggingface.translator import HuggingFaceTranslator

SEGMENTS, TUNED_PAIRS, BATCHES = 200, 64, (64, 200)  # CTranslate2 gets the better of these batch sizes
SETUP = banks.bank(banks.MAIN).setup
LIMIT = SETUP.recipe.max_tokens


def peak_flops(precision: str) -> float:
    """The better of torch's default product and oneDNN's: on AMD processors the default falls far short."""
    matrix, layer = torch.randn(2048, 2048, dtype=getattr(torch, precision)), torch.nn.Linear(2048, 2048, bias=False)
    with torch.inference_mode(), arranged_weights(layer, precision):
        seconds = [clocked(work, matrix)[0] for work in (matrix.mm, layer) for _ in range(10)]
    return 2 * 2048**3 / min(seconds)


def weights(model: Any) -> tuple[int, int, int]:
    """Those that multiply each source token in the encoder, each in the decoder, and each target token."""
    sizes = {name: each.weight.numel() for name, each in model.named_modules() if isinstance(each, torch.nn.Linear)}
    encoder = sum(size for name, size in sizes.items() if name.startswith("encoder"))
    cross = sum(size for name, size in sizes.items() if name.endswith(("EncDecAttention.k", "EncDecAttention.v")))
    return encoder, cross, sum(sizes.values()) - encoder - cross


def framed(translator: HuggingFaceTranslator, texts: list[str]) -> list[list[int]]:
    prefixed = [f"{translator.framing.prefix} {text}" for text in texts]
    return translator.tokenizer(prefixed, truncation=True, max_length=LIMIT).input_ids


def against_engine(translator: HuggingFaceTranslator, engine: Any, segments: list[str]) -> dict[str, object]:
    tokenizer = translator.tokenizer
    tokens = [tokenizer.convert_ids_to_tokens(each) for each in framed(translator, segments)]
    settings = {"beam_size": 1, "max_decoding_length": LIMIT}
    runs = [clocked(engine.translate_batch, tokens, max_batch_size=size, **settings) for size in BATCHES]
    theirs, results = min(runs, key=lambda run: run[0])
    seconds, own = min((clocked(translator.analyse, segments, LIMIT) for _ in BATCHES), key=lambda run: run[0])
    ids = [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]
    same = sum(
        text == tokenizer.decode(each, skip_special_tokens=True) for text, each in zip(own.texts, ids, strict=True)
    )
    row = {"segments": len(segments), "same_translations": same, "seconds": seconds}
    return row | {"ctranslate2_seconds": theirs, "time_ratio": seconds / theirs}


def stages(batch: list[tuple[str, str]]) -> Iterator[tuple[str, float, float, str]]:
    """Each with its seconds, the operations in its linear layers, and its precision."""
    translator = load(SETUP.model, SETUP.pair, "", "cpu")
    (encoder, cross, decoder), segments = weights(translator.model), [source for source, _ in batch]
    given = sorted(framed(translator, segments), key=len)
    with torch.inference_mode(), arranged_weights(translator.model, "float32"):
        encoding = sum(clocked(translator.network.encode, given[at : at + 50], 1)[0] for at in range(0, len(given), 50))
    yield "encoding", encoding, 2 * (encoder + cross) * sum(map(len, given)), "float32"
    whole, found = clocked(translator.analyse, segments, LIMIT)
    yield "decoding with statistics", whole - encoding, 2 * decoder * sum(map(len, found.steps)), "float32"
    tuned = translator.train(batch[:TUNED_PAIRS], SETUP.recipe, 0, None)
    targets = translator.tokenizer([target for _, target in batch[:TUNED_PAIRS]]).input_ids
    forward = (encoder + cross) * sum(map(len, framed(translator, segments[:TUNED_PAIRS]))) + decoder * sum(
        map(len, targets)
    )
    yield "fine-tuning", tuned.seconds, 6 * SETUP.recipe.epochs * forward, tuned.precision


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.test.tsv.xz")
    corpora = parser.parse_args().corpora
    keep_freed_memory()
    with tempfile.TemporaryDirectory() as folder:
        ctranslate2.converters.TransformersConverter(SETUP.model).convert(folder, force=True)
        engine = ctranslate2.Translator(folder, compute_type="float32", intra_threads=torch.get_num_threads())
    translator, rows, shares = load(SETUP.model, SETUP.pair, "", "cpu"), [], []
    for domain in DOMAINS:
        rows.append(
            {"domain": domain} | against_engine(translator, engine, sources(corpora, domain, "test")[:SEGMENTS])
        )
        for stage, seconds, operations, precision in stages(pairs(corpora, domain, "test")[:SEGMENTS]):
            rate, peak = operations / seconds / 1e9, peak_flops(precision) / 1e9
            row = {"domain": domain, "stage": stage, "precision": precision, "seconds": seconds}
            shares.append(row | {"gflops": rate, "peak_gflops": peak, "share_of_peak": rate / peak})
    report("translation", rows)
    report("stages", shares)


if __name__ == "__main__":
    main()
