"""A stored reply that turns out to hold no translation is forgotten, so that it is asked for again."""

from dap.adaptation.base import Lesson, Pairs
from dap.adaptation.matches import conversations
from dap.systems.own import OwnTranslator
from dap.systems.paid import ReplyStore


def forget(lesson: Lesson, segments: Pairs) -> None:
    """Each segment comes with the reference that it was translated with, or an empty one."""
    system = lesson.system
    if segments and system.own:
        OwnTranslator(system.own, lesson.pair, lesson.pairs).forget(source for source, _ in segments)
    elif segments and system.url:
        ReplyStore(system.url, system.model).forget(conversations(lesson, segments)[1])
