"""Which way of adapting a lesson takes."""

from dap.adaptation.base import Adapted, Lesson
from dap.adaptation.finetuning import FineTuned
from dap.adaptation.matches import WithMatches
from dap.adaptation.own import OwnWay
from dap.errors import DapError
from dap.systems import Checkpoint
from dap.systems.recipe import MATCHES


def way_of(lesson: Lesson) -> type[FineTuned | WithMatches | OwnWay]:
    if lesson.system.own:
        return OwnWay
    if lesson.recipe.method == MATCHES:
        return WithMatches
    if lesson.system.url:
        raise DapError("DaP cannot fine-tune a model behind ⟦url⟧; give ⟦adapt=matches⟧")
    return FineTuned


def adapt(lesson: Lesson, checkpoint: Checkpoint | None = None) -> Adapted:
    """The lesson's system is left as it is. Long training saves itself to `checkpoint`, and resumes from there."""
    return way_of(lesson)(lesson, checkpoint)
