"""Which family a model belongs to. transformers is imported only once the model's files are at hand."""

import dataclasses
from typing import TYPE_CHECKING, Any

from dap.errors import DapError
from dap.systems import hub
from dap.systems.device import choose_device
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

if TYPE_CHECKING:
    from dap.systems.huggingface.translator import HuggingFaceTranslator


def _families() -> list[type["HuggingFaceTranslator"]]:
    """The first that recognises a model gets it."""
    from dap.systems.huggingface import chat, m2m100, marian, t5

    return [t5.Madlad, t5.T5, marian.Marian, m2m100.M2M100, m2m100.MBart, chat.TranslateGemma, chat.Chat]


def recognise(model: str) -> tuple[type["HuggingFaceTranslator"], Any, Any]:
    """With the config and the tokenizer."""
    folder = hub.fetch(model, with_weights=False)
    if not (folder / "config.json").is_file():
        adapter = (folder / "adapter_config.json").is_file()
        advice = "merge the adapter into its base model first" if adapter else "give a model in the transformers format"
        raise DapError(f"cannot load the model {model}: it has no config.json; {advice}")
    from transformers import AutoConfig

    with hub.loading(model):
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    # Without this, transformers splits text for Mistral's later models unlike their training, and only warns.
    settings = {"fix_mistral_regex": True} if "stral" in config.model_type else {}
    tokenizer = hub.read_tokenizer(model, folder, **settings)
    for family in _families():
        if family.recognises(config, tokenizer):
            return family, config, tokenizer
    names = ", ".join(family.name for family in _families())
    raise DapError(f"DaP cannot use this {config.model_type} model; choose one of: {names}")


def default_recipe(model: str, method: str | None) -> Recipe:
    family = recognise(model)[0]
    method = method or family.recipe.method
    rate = family.lora_learning_rate if method == "lora" else family.recipe.learning_rate
    return dataclasses.replace(family.recipe, method=method, learning_rate=rate)


def load(model: str, pair: Pair, prompt: str, device: str | None) -> "HuggingFaceTranslator":
    family, config, tokenizer = recognise(model)
    return family(model, config, tokenizer, pair, prompt, choose_device(device))
