"""Translation models behind one small interface. torch is imported when a model is first loaded."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from dap.errors import DapError
from dap.progress import working
from dap.systems import hub
from dap.systems.base import ChatModel, Checkpoint, System, Training, Translations, Translator
from dap.systems.device import enough_memory
from dap.systems.endpoint import Endpoint
from dap.systems.hub import known_model
from dap.systems.recipe import MATCHES, Recipe
from dap.systems.scratch import MANIFEST
from dap.text.languages import Pair

if TYPE_CHECKING:
    from dap.systems.neural import NeuralTranslator

__all__ = [
    "DEFAULT_MODEL",
    "ChatModel",
    "Checkpoint",
    "System",
    "Training",
    "Translations",
    "Translator",
    "default_recipe",
    "known_model",
    "load_chat",
    "load_neural",
    "load_translator",
    "model_name",
    "takes_prompt",
]

DEFAULT_MODEL = "google-t5/t5-small"


def _is_scratch(model: str) -> bool:
    return Path(model, MANIFEST).is_file()


def model_name(model: str) -> str:
    """The name under which banks and predictors know a model: its hub name, or its folder's absolute path."""
    if Path(model, "config.json").is_file() or _is_scratch(model):
        return str(Path(model).resolve())
    return DEFAULT_MODEL if model == "t5-small" else model


def default_recipe(model: str, method: str | None = None) -> Recipe:
    """Without a method, that of the model's family. No weights are downloaded."""
    if method == MATCHES:
        return Recipe(MATCHES)
    if _is_scratch(model):
        from dap.systems.scratch import translator

        return translator.default_recipe(Path(model), method or "full")
    from dap.systems.huggingface import families

    return families.default_recipe(model, method)


def takes_prompt(model: str) -> bool:
    """Whether it is an instruction-tuned language model. No weights are downloaded."""
    from dap.systems.huggingface import families

    return not _is_scratch(model) and families.recognise(model)[0].takes_prompt


@enough_memory()
@working("Loading the model")
def load_neural(model: str, pair: Pair, prompt: str, device: str | None) -> "NeuralTranslator":
    translator: NeuralTranslator
    if _is_scratch(model):
        from dap.systems.scratch.translator import ScratchTranslator

        translator = ScratchTranslator.load(Path(model), pair, device)
    else:
        from dap.systems.huggingface import families

        translator = families.load(model, pair, prompt, device)
    if prompt and not translator.takes_prompt:
        raise DapError(f"{model} is not an instruction-tuned language model, and takes no prompt; leave the prompt out")
    translator.revision = hub.stored_revision(model)
    return translator


def load_translator(model: str, pair: Pair, prompt: str = "", device: str | None = None) -> Translator:
    """The baseline. `prompt` is the recipe's, and `device` is `cpu`, `cuda`, `cuda:N` or, for the best, None."""
    return load_neural(model, pair, prompt, device)


def load_chat(system: System, pair: Pair) -> ChatModel:
    if system.url:
        return Endpoint(system)
    translator = load_neural(system.model, pair, "", system.device)
    if not translator.takes_prompt:
        raise DapError(
            f"{system.model} takes no prompt of DaP's, so it cannot be shown matches or a glossary; "
            "choose an instruction-tuned ⟦model⟧, or fine-tune this one"
        )
    return cast(ChatModel, translator)
