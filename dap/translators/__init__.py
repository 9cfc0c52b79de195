"""Translation models behind one small interface. torch is imported when a model is first loaded."""

from pathlib import Path

from dap.text.languages import Pair
from dap.translators.base import Training, Translations, Translator
from dap.translators.recipe import Recipe
from dap.translators.scratch import BASELINE_MANIFEST

__all__ = ["DEFAULT_MODEL", "Training", "Translations", "Translator", "default_recipe", "load_translator", "model_name"]

DEFAULT_MODEL = "google-t5/t5-small"


def _is_baseline(model: str) -> bool:
    return Path(model, BASELINE_MANIFEST).is_file()


def model_name(model: str) -> str:
    """The name under which banks and predictors know a model: its hub name, or its folder's absolute path."""
    if Path(model, "config.json").is_file() or _is_baseline(model):
        return str(Path(model).resolve())
    return DEFAULT_MODEL if model == "t5-small" else model


def default_recipe(model: str, method: str) -> Recipe:
    if _is_baseline(model):
        from dap.translators.scratch import translator

        return translator.default_recipe(Path(model), method)
    from dap.translators.huggingface import translator as huggingface

    return huggingface.default_recipe(model, method)


def load_translator(model: str, pair: Pair) -> Translator:
    if _is_baseline(model):
        from dap.translators.scratch.translator import BaselineTranslator

        return BaselineTranslator.load(Path(model), pair)
    from dap.translators.huggingface.translator import HuggingFaceTranslator

    return HuggingFaceTranslator(model, pair)
