"""Adapting a model by training it on the pairs. torch is imported only when that begins."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from dap.systems import Checkpoint, Training, load_neural
from dap.systems.device import enough_memory
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

if TYPE_CHECKING:
    from dap.systems.neural import NeuralTranslator


@enough_memory()
def fine_tune(
    model: str,
    pair: Pair,
    pairs: Sequence[tuple[str, str]],
    recipe: Recipe,
    seed: int = 0,
    checkpoint: Checkpoint | None = None,
    device: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> tuple["NeuralTranslator", Training]:
    """A new translator, trained from weights of its own, so no other one changes. `progress` counts steps."""
    from dap.adaptation import training

    translator = load_neural(model, pair, recipe.prompt, device)
    translator.precision = translator.training_precision()
    encoded, cut = translator.encoded(pairs, recipe.max_tokens)
    training.prepare(translator, recipe, seed)
    seconds = training.train(translator, encoded, recipe, seed, checkpoint, progress)
    return translator, Training(translator.precision, cut, seconds)
