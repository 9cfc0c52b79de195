"""The fine-tuning loop."""

import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from dap.errors import DapError
from dap.translators import checkpoint as checkpoints
from dap.translators.network import Network, Tokens
from dap.translators.recipe import Recipe

CHECKPOINT_SECONDS = 300.0


def learning_rate(recipe: Recipe, step: int, steps: int) -> float:
    warm = math.ceil(round(steps * recipe.warmup, 9))
    return recipe.learning_rate * (step / warm if step < warm else (steps - step) / (steps - warm))


def _batches(pairs: int, recipe: Recipe, seed: int) -> list[np.ndarray]:
    generator = np.random.default_rng(seed)
    epochs = (generator.permutation(pairs) for _ in range(recipe.epochs))
    return [order[at : at + recipe.batch] for order in epochs for at in range(0, pairs, recipe.batch)]


def prepare(model: Any, recipe: Recipe, seed: int) -> None:
    """Set the recipe's dropout and, for LoRA, freeze the model and add adapters to its linear layers."""
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = recipe.dropout
        elif isinstance(getattr(module, "dropout", None), float) and "Attention" not in type(module).__name__:
            module.dropout = recipe.dropout  # the BART-like families keep the rate as a number
    if recipe.method == "lora":
        from peft import LoraConfig, inject_adapter_in_model

        torch.manual_seed(seed)
        adapters = LoraConfig(r=recipe.lora_rank, lora_alpha=recipe.lora_alpha, target_modules="all-linear")
        inject_adapter_in_model(adapters, model)


def train(
    model: Any,
    network: Network,
    pairs: Sequence[tuple[Tokens, Tokens]],
    recipe: Recipe,
    seed: int,
    precision: str,
    checkpoint: Path | None,
) -> float:
    """Returns the seconds spent. Each step's randomness follows from the seed, so resuming changes no result."""
    began = saved = time.monotonic()
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, weight_decay=recipe.weight_decay, fused=True)
    batches = _batches(len(pairs), recipe, seed)
    first, earlier = checkpoints.resume(checkpoint, optimiser) if checkpoint else (0, 0.0)
    model.train()
    steps = range(first, len(batches))
    for step in tqdm(steps, "fine-tuning", len(batches), initial=first, unit="step", leave=False, disable=None):
        sources, targets = zip(*(pairs[i] for i in batches[step]), strict=True)
        tokens = sum(len(target) - 1 for target in targets)
        parts = network.losses(sources, targets, seed * 2**32 + step)
        while True:
            with torch.autocast(model.device.type, torch.bfloat16, enabled=precision == "bfloat16"):
                loss = next(parts, None)
            if loss is None:
                break
            if not loss.isfinite():
                raise DapError("the training loss is not a number, so no anchor was stored; lower the learning rate")
            (loss / tokens).backward()
        torch.nn.utils.clip_grad_norm_(weights, recipe.clip)
        optimiser.param_groups[0]["lr"] = learning_rate(recipe, step, len(batches))
        optimiser.step()
        optimiser.zero_grad()
        if checkpoint and time.monotonic() - saved >= CHECKPOINT_SECONDS:
            checkpoints.save(checkpoint, optimiser, step + 1, earlier + time.monotonic() - began)
            saved = time.monotonic()
    model.eval()
    return earlier + time.monotonic() - began
