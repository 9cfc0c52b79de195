"""Adapting a model by training it on the pairs."""

from collections.abc import Sequence

from dap.systems import Checkpoint, Training, Translator, load_neural
from dap.systems.recipe import Recipe
from dap.text.languages import Pair


def fine_tune(
    model: str,
    pair: Pair,
    pairs: Sequence[tuple[str, str]],
    recipe: Recipe,
    seed: int = 0,
    checkpoint: Checkpoint | None = None,
    device: str | None = None,
) -> tuple[Translator, Training]:
    """A new translator, trained from weights of its own: no other one changes, and no second copy is held."""
    translator = load_neural(model, pair, recipe.prompt, device)
    return translator, translator.train(pairs, recipe, seed, checkpoint)
