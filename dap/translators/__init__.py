"""Translation models behind one small interface. torch is imported when a model is first loaded."""

from pathlib import Path

from dap.languages import Pair
from dap.recipe import Recipe
from dap.translators.base import Training, Translations, Translator

__all__ = ["DEFAULT_MODEL", "Training", "Translations", "Translator", "default_recipe", "load_translator", "model_name"]

DEFAULT_MODEL = "google-t5/t5-small"
BASELINE_MANIFEST = "baseline.json"  # marks a folder that `dap baseline train` wrote


def _is_baseline(model: str) -> bool:
    return Path(model, BASELINE_MANIFEST).is_file()


def model_name(model: str) -> str:
    """The name under which banks and predictors know a model: its hub name, or its folder's absolute path."""
    if Path(model, "config.json").is_file() or _is_baseline(model):
        return str(Path(model).resolve())
    return DEFAULT_MODEL if model == "t5-small" else model


def default_recipe(model: str, method: str) -> Recipe:
    if _is_baseline(model):
        from dap.baseline import translator

        return translator.default_recipe(Path(model), method)
    from dap.translators import huggingface

    return huggingface.default_recipe(model, method)


def load_translator(model: str, pair: Pair) -> Translator:
    if _is_baseline(model):
        from dap.baseline.translator import BaselineTranslator

        return BaselineTranslator.load(Path(model), pair)
    from dap.translators.huggingface import HuggingFaceTranslator

    return HuggingFaceTranslator(model, pair)
