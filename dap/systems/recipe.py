"""How a model is adapted and decoded. A curve holds for one model and one recipe."""

import dataclasses
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dap.errors import DapError
from dap.storage.settings import Rule, checked
from dap.text.languages import Pair, english_name

MATCHES = "matches"
# What a recipe's empty prompt stands for. Stored curves depend on it, so it must not change.
DEFAULT_PROMPT = "Translate this {source} text into {target}. Reply with the translation only.\n\n{text}"
_RULES = {
    "method": Rule(str, choices=("full", "lora", "external", MATCHES)),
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
    "examples": Rule(int, 1, 50),
}
_ALWAYS_SIGNED = 12  # the first settings; a later one enters the signature only where it is not at its default


def checked_prompt(prompt: str) -> str:
    """A mistyped field would reach the model as it stands, and lower every score without a sign."""
    if prompt.count("{text}") != 1:
        raise DapError("the prompt must have {text} in it once, as in 'Translate into {target}: {text}'")
    if unknown := re.search(r"\{(?!(text|source|target)\})\w+\}", prompt):
        raise DapError(f"the prompt has {unknown[0]}, which DaP cannot fill in; use {{source}}, {{target}} or words")
    return prompt


def instruction(prompt: str, pair: Pair) -> str:
    """The prompt, or DaP's own for an empty one, with the languages filled in and `{text}` left."""
    filled = prompt or DEFAULT_PROMPT
    for field, code in (("{source}", pair.source), ("{target}", pair.target)):
        if field in filled and english_name(code) == code:
            raise DapError(f"DaP has no name for the language {code!r}; check ⟦pair⟧, or write it out in the prompt")
        filled = filled.replace(field, english_name(code))
    return filled


@dataclass(frozen=True)
class Recipe:
    """AdamW with linear warm-up and decay.

    The method `external` stands for fine-tuning in another toolkit. `matches` trains nothing, and reads only
    `max_tokens`, `prompt` and `examples`.
    """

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
    examples: int = 3  # matches shown with each segment

    def __post_init__(self) -> None:
        if self.prompt:
            checked_prompt(self.prompt)
        if self.method == MATCHES and self.beam != 1:
            raise DapError("matches in the prompt are measured with greedy decoding; leave beam out of the recipe")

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
        prompt = ", a prompt of its own" if self.prompt else ""
        if self.method == MATCHES:
            return f"{self.examples} {'match' if self.examples == 1 else 'matches'} in the prompt{prompt}"
        method = "full fine-tuning" if self.method == "full" else f"LoRA of rank {self.lora_rank}"
        search = "greedy decoding" if self.beam == 1 else f"beam {self.beam}"
        training = f"{self.epochs} epochs, learning rate {self.learning_rate:g}, batch {self.batch}"
        return f"{method}, {training}, {search}{prompt}"
