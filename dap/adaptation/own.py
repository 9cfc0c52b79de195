"""Adapting the user's own system, by its own `adapt`."""

from dap.adaptation.base import Conditions, Lesson, Output, Pairs
from dap.systems import Checkpoint, Training
from dap.systems.own import OwnTranslator


class OwnWay:
    """It needs no checkpoint, as its translations are stored and it adapts only when one is missing."""

    def __init__(self, lesson: Lesson, checkpoint: Checkpoint | None = None) -> None:
        assert lesson.system.own
        self._translator = OwnTranslator(lesson.system.own, lesson.pair, lesson.pairs)
        self.conditions = Conditions("own", 0, Training("unknown", 0, 0.0), lesson.system.own.revision)

    def translate(self, segments: Pairs) -> Output:
        return Output(self._translator.translate([source for source, _ in segments]))
