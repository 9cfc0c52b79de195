"""Saving and resuming a fine-tuning run: the trained weights and AdamW's moments, as safetensors."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from dap.storage.writing import replacing

_STATE = ("step", "exp_avg", "exp_avg_sq")


def save(path: Path, optimiser: torch.optim.Optimizer, step: int, seconds: float) -> None:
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
    stored, weights = optimiser.state_dict(), optimiser.param_groups[0]["params"]
    shapes = {name: tensor.shape for name, tensor in tensors.items() if name.endswith(".weight")}
    if shapes != {f"{index}.weight": weight.shape for index, weight in enumerate(weights)}:
        return 0, 0.0
    for index, weight in enumerate(weights):
        weight.data.copy_(tensors[f"{index}.weight"])
        if f"{index}.step" in tensors:
            stored["state"][index] = {name: tensors[f"{index}.{name}"].clone() for name in _STATE}
    optimiser.load_state_dict(stored)
    return int(tensors["step"]), float(tensors["seconds"])
