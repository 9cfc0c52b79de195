"""The fine-tuning loop."""

import math
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from dap.errors import DapError
from dap.systems import checkpoint as checkpoints
from dap.systems.base import Checkpoint
from dap.systems.device import shrinking
from dap.systems.network import Network, Tokens
from dap.systems.recipe import Recipe

CHECKPOINT_SECONDS = 300.0


def learning_rate(recipe: Recipe, step: int, steps: int) -> float:
    """Linear from 0 up to the recipe's over the warm-up, and then down to 0 at `steps`."""
    warm = math.ceil(round(steps * recipe.warmup, 9))
    return recipe.learning_rate * (step / warm if step < warm else (steps - step) / (steps - warm))


def _batches(pairs: int, recipe: Recipe, seed: int) -> list[np.ndarray]:
    generator = np.random.default_rng(seed)
    epochs = (generator.permutation(pairs) for _ in range(recipe.epochs))
    return [order[at : at + recipe.batch] for order in epochs for at in range(0, pairs, recipe.batch)]


def prepare(model: Any, recipe: Recipe, seed: int) -> None:
    """Set the recipe's dropout and, for LoRA, freeze the model and add adapters to its linear layers."""
    has_dropout = False
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p, has_dropout = recipe.dropout, True
        elif isinstance(getattr(module, "dropout", None), float) and "Attention" not in type(module).__name__:
            module.dropout, has_dropout = recipe.dropout, True  # the BART-like families keep the rate as a number
    if recipe.method == "lora":
        from peft import LoraConfig, inject_adapter_in_model

        torch.manual_seed(seed)
        dropout = 0.0 if has_dropout else recipe.dropout  # most language models have none of their own
        config = LoraConfig(
            target_modules="all-linear", lora_dropout=dropout, r=recipe.lora_rank, lora_alpha=recipe.lora_alpha
        )
        inject_adapter_in_model(config, model)


def _gradient(
    model: Any, network: Network, batch: Sequence[tuple[Tokens, Tokens]], seed: int, precision: str, at_once: int
) -> None:
    """Leaves in the weights the gradient of the mean loss of the batch's target tokens, however it is split."""
    model.zero_grad()  # of an attempt that ran out of memory
    tokens = sum(len(target) - 1 for _, target in batch)
    for at in range(0, len(batch), at_once):
        sources, targets = zip(*batch[at : at + at_once], strict=True)
        parts = network.losses(sources, targets, seed + at * 2**20)
        while True:
            with torch.autocast(model.device.type, torch.bfloat16, enabled=precision == "bfloat16"):
                loss = next(parts, None)
            if loss is None:
                break
            if not loss.isfinite():
                raise DapError("the training loss is not a number, so no anchor was stored; lower the learning rate")
            (loss / tokens).backward()


def train(
    model: Any,
    network: Network,
    pairs: Sequence[tuple[Tokens, Tokens]],
    recipe: Recipe,
    seed: int,
    precision: str,
    checkpoint: Checkpoint | None,
) -> float:
    """Returns the seconds spent. Each step's randomness follows from the seed, so resuming changes no result."""
    began = saved = time.monotonic()
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, weight_decay=recipe.weight_decay, fused=True)
    batches = _batches(len(pairs), recipe, seed)
    first, earlier = checkpoints.resume(checkpoint.path, optimiser) if checkpoint else (0, 0.0)
    model.train()
    steps, at_once = range(first, len(batches)), recipe.batch
    for step in tqdm(steps, "fine-tuning", len(batches), initial=first, unit="step", leave=False, disable=None):
        batch = [pairs[i] for i in batches[step]]
        _, at_once = shrinking(partial(_gradient, model, network, batch, seed * 2**32 + step, precision), at_once)
        torch.nn.utils.clip_grad_norm_(weights, recipe.clip)
        optimiser.param_groups[0]["lr"] = learning_rate(recipe, step, len(batches))
        optimiser.step()
        optimiser.zero_grad()
        if checkpoint and time.monotonic() - saved >= CHECKPOINT_SECONDS:
            checkpoints.save(checkpoint.path, optimiser, step + 1, earlier + time.monotonic() - began)
            checkpoint.on_save()
            saved = time.monotonic()
    model.eval()
    return earlier + time.monotonic() - began
