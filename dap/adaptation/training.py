"""The fine-tuning loop, and its checkpoints: the trained weights and AdamW's moments, as safetensors."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch.nn.attention import SDPBackend, sdpa_kernel

from dap.errors import DapError
from dap.progress import working
from dap.storage.writing import replacing
from dap.systems import Checkpoint
from dap.systems.device import repeatable, shrinking
from dap.systems.fast.linear import training_layers
from dap.systems.network import Tokens
from dap.systems.neural import NeuralTranslator
from dap.systems.recipe import Recipe

CHECKPOINT_SECONDS = 300.0
_ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")
Encoded = Sequence[tuple[Tokens, Tokens]]


def learning_rate(recipe: Recipe, step: int, steps: int) -> float:
    """Linear from 0 up to the recipe's over the warm-up, and then down to 0 at `steps`."""
    warm = math.ceil(round(steps * recipe.warmup, 9))
    return recipe.learning_rate * (step / warm if step < warm else (steps - step) / (steps - warm))


def mixed_seed(*parts: int) -> int:
    """A seed that depends on every part in its low 32 bits, which are all that torch's CPU generator reads."""
    return int(np.random.SeedSequence(parts).generate_state(1)[0])


def _batches(pairs: int, recipe: Recipe, seed: int) -> list[np.ndarray]:
    generator = np.random.default_rng(seed)
    epochs = (generator.permutation(pairs) for _ in range(recipe.epochs))
    return [order[at : at + recipe.batch] for order in epochs for at in range(0, pairs, recipe.batch)]


def save_checkpoint(path: Path, optimiser: torch.optim.Optimizer, step: int, seconds: float) -> None:
    tensors = {"step": torch.tensor(step), "seconds": torch.tensor(seconds)}
    for index, weight in enumerate(optimiser.param_groups[0]["params"]):
        tensors[f"{index}.weight"] = weight.detach()
        tensors |= {f"{index}.{name}": value for name, value in optimiser.state[weight].items()}
    with replacing(path) as temporary:
        try:
            save_file(tensors, temporary)
        except SafetensorError as error:
            raise OSError(str(error)) from error


def resume(path: Path, optimiser: torch.optim.Optimizer) -> tuple[int, float]:
    """The next step and the seconds spent so far. Without a whole checkpoint of these weights, the run starts again."""
    try:
        tensors = load_file(path)
    except (FileNotFoundError, SafetensorError):
        return 0, 0.0
    stored = optimiser.state_dict()
    weights = optimiser.param_groups[0]["params"]
    shapes = {name: tensor.shape for name, tensor in tensors.items() if name.endswith(".weight")}
    if shapes != {f"{index}.weight": weight.shape for index, weight in enumerate(weights)}:
        return 0, 0.0
    for index, weight in enumerate(weights):
        weight.data.copy_(tensors[f"{index}.weight"])
        if f"{index}.step" in tensors:
            stored["state"][index] = {name: tensors[f"{index}.{name}"].clone() for name in _ADAM_STATE}
    optimiser.load_state_dict(stored)
    return int(tensors["step"]), float(tensors["seconds"])


def prepare(translator: NeuralTranslator, recipe: Recipe, seed: int) -> None:
    """Set the recipe's dropout, and leave as trainable what its method trains, in float32."""
    model = translator.model
    has_dropout = False
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = recipe.dropout
            has_dropout = True
        elif isinstance(getattr(module, "dropout", None), float) and "Attention" not in type(module).__name__:
            module.dropout = recipe.dropout  # the BART-like families keep the rate as a number
            has_dropout = True
    if recipe.method != "lora":
        model.float()
        return
    from peft import LoraConfig, get_peft_model
    from peft.tuners.lora import LoraLayer

    torch.manual_seed(seed)
    dropout = 0.0 if has_dropout else recipe.dropout  # most language models have none of their own
    config = LoraConfig(
        target_modules="all-linear",
        exclude_modules=list(translator.unused_layers) or None,
        lora_dropout=dropout,
        r=recipe.lora_rank,
        lora_alpha=recipe.lora_alpha,
    )
    translator.adapter = get_peft_model(model, config)
    for module in model.modules():
        if isinstance(module, LoraLayer):
            module.cast_input_dtype_enabled = False  # or each adapter keeps a copy of its input


def _gradient(translator: NeuralTranslator, batch: Encoded, seed: tuple[int, int], at_once: int) -> None:
    """Leaves in the weights the gradient of the batch's summed loss, however it is split."""
    model = translator.model
    model.zero_grad()  # of an attempt that ran out of memory
    for at in range(0, len(batch), at_once):
        sources, targets = zip(*batch[at : at + at_once], strict=True)
        parts = translator.network.losses(sources, targets, mixed_seed(*seed, at))
        while True:
            with torch.autocast(model.device.type, torch.bfloat16, enabled=translator.precision == "bfloat16"):
                loss = next(parts, None)
            if loss is None:
                break
            if not loss.isfinite():
                raise DapError("the training loss is not a number, so no anchor was stored; lower the learning rate")
            loss.backward()


def _average_and_clip(weights: Sequence[torch.Tensor], tokens: int, clip: float) -> None:
    """Makes the gradient that of the mean loss of a token, with a norm of at most `clip`, in one pass over it."""
    gradients = [weight.grad for weight in weights if weight.grad is not None]
    norm = float(torch.nn.utils.get_total_norm(gradients)) / tokens
    for gradient in gradients:
        gradient.mul_(min(1, clip / (norm + 1e-6)) / tokens)


def train(
    translator: NeuralTranslator,
    pairs: Encoded,
    recipe: Recipe,
    seed: int,
    checkpoint: Checkpoint | None,
    progress: Callable[[int, int], None],
) -> float:
    """Returns the seconds spent. Each step's randomness follows from the seed, so resuming changes no result."""
    began = saved = time.monotonic()
    model = translator.model
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, weight_decay=recipe.weight_decay, fused=True)
    batches = _batches(len(pairs), recipe, seed)
    first, earlier = resume(checkpoint.path, optimiser) if checkpoint else (0, 0.0)
    at_once = recipe.batch
    # On a CPU, the backward pass of torch's fused attention is ten times as slow in bfloat16 as the plain one.
    kernels = sdpa_kernel(SDPBackend.MATH) if translator.device == "cpu" else repeatable(translator.device)
    with training_layers(model.train(), translator.precision), kernels, working("Fine-tuning", len(batches)) as task:
        for step in range(first, len(batches)):
            batch = [pairs[i] for i in batches[step]]
            _, at_once = shrinking(partial(_gradient, translator, batch, (seed, step)), at_once)
            _average_and_clip(weights, sum(len(target) - 1 for _, target in batch), recipe.clip)
            optimiser.param_groups[0]["lr"] = learning_rate(recipe, step, len(batches))
            optimiser.step()
            optimiser.zero_grad()
            if checkpoint and time.monotonic() - saved >= CHECKPOINT_SECONDS:
                save_checkpoint(checkpoint.path, optimiser, step + 1, earlier + time.monotonic() - began)
                checkpoint.on_save()
                saved = time.monotonic()
            progress(step + 1, len(batches))
            task.reach(step + 1)
    model.eval()
    return earlier + time.monotonic() - began
