"""One line of progress for work that has several stages."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context

from dap.progress import Progress, Task, listening, say


@contextmanager
def part_of(task: Task, units: float) -> Iterator[None]:
    """The block is so many units of `task`. The tasks inside it advance that one, and show no line of their own."""
    outside = copy_context()
    start = task.done
    begun: set[str] = set()

    def listen(progress: Progress) -> None:
        if progress.finished:
            if progress.task not in begun:
                outside.run(say, progress.task)
            return
        begun.add(progress.task)
        if progress.total and progress.done:
            task.reach(max(task.done, start + units * progress.done / progress.total))

    with listening(listen):
        yield
    task.reach(start + units)
