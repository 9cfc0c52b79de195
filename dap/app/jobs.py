"""Long work, one job at a time in a thread of its own, so that the pages go on answering."""

import logging
import threading
import uuid
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from dap.errors import DapError
from dap.progress import Progress, listening


class Cancelled(BaseException):
    """Like Ctrl-C, it passes every handler of errors."""


@dataclass(frozen=True)
class Question:
    text: str
    yes: str  # on its button
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass(eq=False)
class Job:
    title: str
    key: Hashable  # a second click makes a job with the same one
    work: Callable[["Job"], str | None]
    ended: Callable[["Job", str | DapError | None], object]  # with what the work said, or with why it failed
    is_automatic: bool = False  # it only reads, and gives way to any other
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    progress: Progress | None = None
    question: Question | None = None
    is_cancelled: bool = False
    gave_way: bool = False
    _woken: threading.Event = field(default_factory=threading.Event)

    def _check(self) -> None:
        if self.is_cancelled:
            raise Cancelled

    def listen(self, progress: Progress) -> None:
        if not progress.finished:
            self._check()
        self.progress = None if progress.finished else progress

    def confirm(self, question: Question) -> None:
        """Waits for a yes. A no cancels the job."""
        self._woken.clear()
        self._check()
        self.question = question
        self._woken.wait()
        self.question = None
        self._check()

    def agree(self, question: str) -> None:
        if self.question and self.question.id == question:
            self.question = None
            self._woken.set()

    def cancel(self) -> None:
        self.is_cancelled = True
        self.question = None
        self._woken.set()

    def outcome(self) -> str | DapError | None:
        try:
            self._check()
            with listening(self.listen):
                return self.work(self)
        except Cancelled:
            return "That was cancelled."
        except DapError as error:
            return error
        except OSError as error:
            return DapError(str(error))
        except MemoryError:
            return DapError("out of memory; close other programs or give less input, and try again")
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", self.title)
            return DapError(f"a fault in DaP stopped this ({type(error).__name__}); its terminal has the details")


class Worker:
    def __init__(self) -> None:
        self._jobs: list[Job] = []  # the first is running
        self._changed = threading.Condition()
        threading.Thread(target=self._run, daemon=True).start()

    @property
    def current(self) -> Job | None:
        """The one to show."""
        with self._changed:
            return next((job for job in self._jobs if not job.gave_way), next(iter(self._jobs), None))

    def submit(self, job: Job) -> None:
        with self._changed:
            waiting = [each for each in self._jobs if not each.is_cancelled]
            if any(job.is_automatic or each.key == job.key for each in waiting):
                return
            self.make_way()
            for each in waiting:
                if each.question:  # the user has turned to something else, which would wait for ever
                    each.cancel()
            self._jobs.append(job)
            self._changed.notify_all()

    def make_way(self) -> None:
        with self._changed:
            for job in self._jobs:
                if job.is_automatic:
                    job.gave_way = True
                    job.cancel()

    def wait(self, seconds: float) -> bool:
        """Whether all is done within that time."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._jobs, seconds)

    def stop(self, seconds: float) -> None:
        with self._changed:
            for job in self._jobs:
                job.gave_way = True
                job.cancel()
        self.wait(seconds)

    def _run(self) -> None:
        while True:
            with self._changed:
                job = self._changed.wait_for(lambda: self._jobs)[0]
            try:
                job.ended(job, job.outcome())
            except Exception:  # the next job must still run
                logging.getLogger(__name__).exception("%s did not end well", job.title)
            with self._changed:
                self._jobs.remove(job)
                self._changed.notify_all()
