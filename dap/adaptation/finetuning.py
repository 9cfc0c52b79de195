"""Adapting a model by training it on the pairs. torch is imported only when that begins."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from dap.adaptation.base import Conditions, Lesson, Output, Pairs
from dap.systems import Checkpoint, Training, load_neural
from dap.systems.device import enough_memory
from dap.systems.letters import check_letters
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

if TYPE_CHECKING:
    from dap.systems.neural import NeuralTranslator


@enough_memory()
def fine_tune(
    model: str,
    pair: Pair,
    pairs: Pairs,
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


class FineTuned:
    def __init__(self, lesson: Lesson, checkpoint: Checkpoint | None = None) -> None:
        import torch

        self._lesson = lesson
        system = lesson.system
        if lesson.pairs:
            translator, training = fine_tune(
                system.model, lesson.pair, lesson.pairs, lesson.recipe, lesson.seed, checkpoint, system.device
            )
        else:
            translator = load_neural(system.model, lesson.pair, lesson.recipe.prompt, system.device)
            training = Training(translator.precision, 0, 0.0)
        if lesson.is_kept:
            check_letters(translator, system.model, lesson.pair.target)
            translator.precision = translator.held_precision
        self.translator = translator
        self.conditions = Conditions(
            translator.device, torch.get_num_threads(), training, translator.revision, translator.warnings
        )

    def translate(self, segments: Pairs) -> Output:
        sources = [source for source, _ in segments]
        recipe = self._lesson.recipe
        if self._lesson.pairs or self._lesson.is_kept or recipe.beam != 1:
            return Output(*self.translator.translate(sources, recipe))
        analysis = self.translator.analyse(sources, recipe.max_tokens)
        return Output(analysis.texts, int(analysis.cut.sum()), analysis)
