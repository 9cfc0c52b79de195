"""How a model is fine-tuned and decoded. A curve holds for one model and one recipe."""

import dataclasses
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dap.errors import DapError
from dap.storage.settings import Rule, checked

_RULES = {
    "method": Rule(str, choices=("full", "lora", "external")),
    "epochs": Rule(int, 1, 1000),
    "learning_rate": Rule(float, 1e-9, 1),
    "batch": Rule(int, 1, 4096),
    "max_tokens": Rule(int, 8, 1024),
    "warmup": Rule(float, 0, 1),
    "weight_decay": Rule(float, 0, 1),
    "clip": Rule(float, 1e-9),
    "dropout": Rule(float, 0, 0.9),
    "beam": Rule(int, 1, 32),
    "lora_rank": Rule(int, 1, 1024),
    "lora_alpha": Rule(int, 1, 4096),
    "prompt": Rule(str),
}
_ALWAYS_SIGNED = 12  # the first settings; a later one enters the signature only where it is not at its default


def checked_prompt(prompt: str) -> str:
    """A mistyped field would reach the model as it stands, and lower every score without a sign."""
    if prompt.count("{text}") != 1:
        raise DapError("the prompt must have {text} in it once, as in 'Translate into {target}: {text}'")
    if unknown := re.search(r"\{(?!(text|source|target)\})\w+\}", prompt):
        raise DapError(f"the prompt has {unknown[0]}, which DaP cannot fill in; use {{source}}, {{target}} or words")
    return prompt


@dataclass(frozen=True)
class Recipe:
    """AdamW with linear warm-up and decay. The method `external` stands for fine-tuning in another toolkit."""

    method: str = "full"
    epochs: int = 3
    learning_rate: float = 5e-4
    batch: int = 32  # pairs
    max_tokens: int = 128  # a side
    warmup: float = 0.1  # share of the steps
    weight_decay: float = 0.0
    clip: float = 1.0  # gradient norm
    dropout: float = 0.1
    beam: int = 1
    lora_rank: int = 16
    lora_alpha: int = 32
    prompt: str = ""  # of an instruction-tuned model; empty for DaP's own

    def __post_init__(self) -> None:
        if self.prompt:
            checked_prompt(self.prompt)

    def changed(self, settings: Mapping[str, Any]) -> "Recipe":
        """This recipe with some settings replaced, each of them checked."""
        return dataclasses.replace(self, **checked(dict(settings), _RULES, "the recipe"))

    def differences(self, other: "Recipe") -> str:
        mine, theirs = (
            vars(each) | {"prompt": repr(each.prompt) if each.prompt else "DaP's own"} for each in (self, other)
        )
        return ", ".join(f"{name} {mine[name]}, not {theirs[name]}" for name in mine if mine[name] != theirs[name])

    @property
    def signature(self) -> str:
        """The method, and a digest of the settings. It outlasts a new setting that is added at the end."""
        values = list(vars(self).items())
        settings = [value if name == "method" else float(value) for name, value in values[:_ALWAYS_SIGNED]]
        settings += [(name, value) for name, value in values[_ALWAYS_SIGNED:] if value != getattr(type(self), name)]
        return f"{self.method}.{hashlib.sha256(repr(settings).encode()).hexdigest()[:8]}"

    def __str__(self) -> str:
        if self.method == "external":
            return "fine-tuning in another toolkit"
        method = "full fine-tuning" if self.method == "full" else f"LoRA of rank {self.lora_rank}"
        search = "greedy decoding" if self.beam == 1 else f"beam {self.beam}"
        search += ", a prompt of its own" * bool(self.prompt)
        return f"{method}, {self.epochs} epochs, learning rate {self.learning_rate:g}, batch {self.batch}, {search}"
