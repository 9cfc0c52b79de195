"""Telling the user how long work will take, from the pace that it has kept so far and never from a guess."""

import time

from dap.progress import say

_FIRST, _EVERY = 10.0, 60.0  # seconds before the first line, and between later ones


def about(seconds: float) -> str:
    if seconds < 45:
        return "under a minute"
    minutes = max(1, round(seconds / 60))
    return f"about {minutes:,} {'minute' if minutes == 1 else 'minutes'}"


class Pace:
    """Of work that is counted in units which each take about as long. It is timed from the first call."""

    def __init__(self, name: str) -> None:
        self.name, self._next = name, 0.0
        self._first: tuple[float, float] | None = None

    def __call__(self, done: float, total: float) -> None:
        now = time.monotonic()
        if self._first is None:
            self._first, self._next = (now, done), now + _FIRST
        began, earlier = self._first
        if now >= self._next and earlier < done < total:
            self._next = now + _EVERY
            left = (now - began) * (total - done) / (done - earlier)
            say(f"{self.name}: {done / total:.0%} done, {about(left)} left at this pace.")
