"""The one way of showing what long work is doing, and how far it is. A listener that raises cancels the work."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from dap.errors import spelled

_Item = TypeVar("_Item")
_QUIET = 2.0  # seconds of work before a terminal shows anything
_REDRAWN = 0.25  # seconds between two reports
_FIRST_LOGGED = 10.0  # seconds before a log gets a line
_LOGGED = 60.0  # seconds between its later lines


@dataclass(frozen=True)
class Progress:
    """How far one task is. The time left follows from the pace that the task has kept so far."""

    task: str
    done: float = 0
    total: float | None = None  # None where it is not known
    seconds_left: float | None = None
    finished: bool = False

    def __str__(self) -> str:
        if not self.total:
            return f"{self.task}: {self.done:,.0f} so far" if self.done else self.task
        said = f"{self.task}: {self.done / self.total:.0%} done"
        if self.seconds_left is None:
            return said
        return f"{said}, {duration(self.seconds_left)} left"


Listener = Callable[[Progress], object]


def duration(seconds: float) -> str:
    if seconds < 45:
        return "under a minute"
    if seconds >= 7200:
        return f"about {seconds / 3600:.1f} hours"
    minutes = max(1, round(seconds / 60))
    return f"about {minutes} {'minute' if minutes == 1 else 'minutes'}"


class _StandardError:
    """A terminal has one line, which is redrawn. A log gets a line now and then."""

    def __init__(self) -> None:
        self._open: dict[str, Progress] = {}  # the tasks under way, the outermost first
        self._began = 0.0
        self._logged = 0.0
        self._width = 0
        self._lock = threading.RLock()
        self._timer: threading.Timer | None = None  # for work that cannot report as it goes, such as an import

    def _clear(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
            self._width = 0

    def _draw(self) -> None:
        with self._lock:
            if self._open:
                room = shutil.get_terminal_size().columns - 1  # a line that wraps cannot be redrawn
                line = str(next(reversed(self._open.values())))[-room:]
                print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
                self._width = len(line)

    def say(self, line: str) -> None:
        with self._lock:
            self._clear()
            print(line, file=sys.stderr, flush=True)

    def _begin(self) -> None:
        self._began = time.monotonic()
        if sys.stderr.isatty():
            self._timer = threading.Timer(_QUIET, self._draw)
            self._timer.daemon = True
            self._timer.start()

    def _end(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._clear()

    def stop(self) -> None:
        with self._lock:
            self._open.clear()
            self._end()

    def __call__(self, progress: Progress) -> None:
        with self._lock:
            if progress.finished:
                self._open.pop(progress.task, None)
            else:
                if not self._open:
                    self._begin()
                self._open[progress.task] = progress
            now = time.monotonic()
            waited = now - self._began
            is_due = waited >= _FIRST_LOGGED and now - self._logged >= _LOGGED
            if not self._open:
                self._end()
            elif sys.stderr.isatty() and waited >= _QUIET:
                self._draw()
            elif is_due and progress.seconds_left is not None:
                self.say(f"{progress}.")
                self._logged = now


_STANDARD_ERROR = _StandardError()
_listener: ContextVar[Listener | None] = ContextVar("listener", default=_STANDARD_ERROR)


@contextmanager
def listening(listener: Listener | bool) -> Iterator[None]:
    """Progress goes to the listener. True leaves it where it goes already, and False turns it off."""
    if listener is True:
        yield
        return
    token = _listener.set(listener or None)
    try:
        yield
    finally:
        _listener.reset(token)


def say(message: str) -> None:
    """A line that stays, such as what is about to be paid for."""
    listener = _listener.get()
    if listener is _STANDARD_ERROR:
        _STANDARD_ERROR.say(spelled(message))
    elif listener:
        listener(Progress(spelled(message), finished=True))


def stop_showing() -> None:
    """Before an error is printed. It may have left generators unfinished, and their tasks with them."""
    _STANDARD_ERROR.stop()


class Task:
    """Work that is counted in units which each take about as long."""

    def __init__(self, name: str, total: float | None) -> None:
        self.name = name
        self.total = total
        self.done = 0.0
        self._listener = _listener.get()
        self._first: tuple[float, float] | None = None  # time and count; loading is slower than what follows it
        self._reported = 0.0

    def advance(self, units: float = 1) -> None:
        self.reach(self.done + units)

    def reach(self, done: float, total: float | None = None) -> None:
        self.done = done
        self.total = total or self.total
        now = time.monotonic()
        self._first = self._first or (now, done)
        if now - self._reported < _REDRAWN:
            return
        self._reported = now
        began, earlier = self._first
        left = None
        if self.total and done > earlier:
            left = (now - began) * (self.total - done) / (done - earlier)
        self.report(left)

    def report(self, seconds_left: float | None = None, finished: bool = False) -> None:
        if self._listener:
            self._listener(Progress(self.name, self.done, self.total, seconds_left, finished))


@contextmanager
def working(name: str, total: float | None = None) -> Iterator[Task]:
    """`name` starts with a capital, as in "Reading the files". The innermost task is the one that shows."""
    task = Task(name, total)
    task.report()
    try:
        yield task
    finally:
        task.report(finished=True)


def tracked(items: Iterable[_Item], name: str, total: float | None = None) -> Iterator[_Item]:
    """The items, each of which is one unit of a task."""
    with working(name, len(items) if isinstance(items, Sized) else total) as task:
        for item in items:
            yield item
            task.advance()
