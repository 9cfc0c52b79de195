"""Time fine-tuning and scoring beside the plain loop: T5's anchors, a Marian of real size, and an LLM with LoRA.

Neither side's time holds the loading of the model. Each side has a process of its own, as DaP sets the allocator.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import banks
import sentencepiece
import transformers
from plain_loop import PlainLoop
from timing import DOMAINS, apart, clocked, pairs, report

from dap.observations.bank.records import Run
from dap.observations.measuring.anchor import Job, measure_anchor
from dap.observations.measuring.domain import SCORED
from dap.systems import default_recipe
from dap.systems.allocator import keep_freed_memory
from dap.systems.huggingface.families import load
from dap.systems.recipe import DEFAULT_PROMPT, Recipe
from dap.text.scoring import score

SETUP, SIZES, PREFIX = banks.bank(banks.MAIN).setup, (0, 300), "translate English to German: {text}"
LLM, LLM_PAIRS_AT_ONCE = "HuggingFaceTB/SmolLM2-135M-Instruct", 8
TUNED, TRANSLATED, TOKENS = 64, 100, 64  # for the other families: a fifth of an anchor at 300, at half the length limit
MARIAN_VOCABULARY = 58_101  # as in opus-mt-en-de, like the other sizes below
Pairs = list[tuple[str, str]]


def plain_anchor(train: Pairs, test: Pairs) -> tuple[float, float]:
    """chrF and seconds."""
    loop, (sources, references) = PlainLoop(SETUP.model, PREFIX, SETUP.recipe), zip(*test, strict=True)
    tuning = clocked(loop.train, train)[0] if train else 0
    translating, texts = clocked(loop.translate, sources)
    return score(texts, references).chrf, tuning + translating


def anchors(corpora: Path) -> Iterator[dict[str, object]]:
    for domain in DOMAINS:
        train, test = pairs(corpora, domain), pairs(corpora, domain, "test")[:SCORED]
        for size in SIZES:
            chrf, seconds = apart(plain_anchor, train[:size], test)
            own = apart(measure_anchor, Job(SETUP, Run(domain, size), train[:size], test)).anchor
            row = {"domain": domain, "sentences": size, "plain_chrf": chrf, "dap_chrf": own.chrf}
            row |= {"plain_seconds": seconds, "dap_seconds": own.seconds, "speed_ratio": seconds / own.seconds}
            yield row | {"precision": own.precision}


def random_marian(text: Pairs, folder: Path) -> str:
    """Its translations never end, so each is as long as the limit."""
    pieces, vocabulary = folder / "pieces", folder / "vocab.json"
    sentences = (side for pair in text for side in pair)
    sentencepiece.SentencePieceTrainer.train(sentence_iterator=sentences, model_prefix=pieces, minloglevel=2)
    known = [line.split("\t")[0] for line in pieces.with_suffix(".vocab").read_text(encoding="utf-8").splitlines()]
    tokens = [*known, *(f"unused{at}" for at in range(len(known) + 1, MARIAN_VOCABULARY)), "<pad>"]
    vocabulary.write_text(json.dumps({token: at for at, token in enumerate(tokens)}))
    model, padding = f"{pieces}.model", MARIAN_VOCABULARY - 1
    tokenizer = transformers.MarianTokenizer(model, model, str(vocabulary), source_lang="en", target_lang="de")
    each = {"layers": 6, "attention_heads": 8, "ffn_dim": 2048}
    sizes: dict[str, Any] = {f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in each.items()}
    sizes |= {"vocab_size": MARIAN_VOCABULARY, "d_model": 512, "max_position_embeddings": 512}
    sizes |= {"pad_token_id": padding, "decoder_start_token_id": padding, "eos_token_id": tokenizer.eos_token_id}
    transformers.set_seed(0)
    for part in (
        tokenizer,
        transformers.MarianMTModel(transformers.MarianConfig(activation_function="swish", **sizes)),
    ):
        part.save_pretrained(folder / "marian")
    return str(folder / "marian")


def plain_stages(model: str, recipe: Recipe, train: Pairs, sources: list[str]) -> tuple[float, float]:
    """Seconds to translate, and then to fine-tune. In this order both sides translate with the same weights."""
    loop = PlainLoop(model, DEFAULT_PROMPT if model == LLM else "{text}", recipe)
    loop.prompt = loop.prompt.format(source="English", target="German", text="{text}")
    return clocked(loop.translate, sources)[0], clocked(loop.train, train, LLM_PAIRS_AT_ONCE * (model == LLM))[0]


def own_stages(model: str, recipe: Recipe, train: Pairs, sources: list[str]) -> tuple[float, float]:
    keep_freed_memory()
    own = load(model, SETUP.pair, "", "cpu")
    return clocked(own.translate, sources, recipe)[0], clocked(own.train, train, recipe, 0, None)[0]


def families(corpora: Path, folder: Path) -> Iterator[dict[str, object]]:
    text = pairs(corpora, "medical")
    train, sources = text[:TUNED], [source for source, _ in text[-TRANSLATED:]]
    for name, model in (("Marian", random_marian(text, folder)), ("SmolLM2-135M with LoRA", LLM)):
        recipe = replace(default_recipe(model), max_tokens=TOKENS)
        plain, own = (apart(stages, model, recipe, train, sources) for stages in (plain_stages, own_stages))
        row = {
            "model": name,
            "plain_seconds": sum(plain),
            "dap_seconds": sum(own),
            "speed_ratio": sum(plain) / sum(own),
        }
        yield row | {"translating_ratio": plain[0] / own[0], "fine_tuning_ratio": plain[1] / own[1]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz and .test.tsv.xz")
    corpora = parser.parse_args().corpora
    with tempfile.TemporaryDirectory() as folder:
        report("families", list(families(corpora, Path(folder))))
    report("against-plain", list(anchors(corpora)))


if __name__ == "__main__":
    main()
