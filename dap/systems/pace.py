"""Telling the user how long work will take, from the pace that it has kept so far and never from a guess."""

import sys
import time

from tqdm import tqdm

_FIRST, _EVERY = 10.0, 60.0  # seconds before the first line, and between later ones


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def about(seconds: float) -> str:
    if seconds < 45:
        return "under a minute"
    minutes = max(1, round(seconds / 60))
    return f"about {minutes:,} {'minute' if minutes == 1 else 'minutes'}"


class Pace:
    """Of work that is counted in units which each take about as long."""

    def __init__(self, name: str) -> None:
        self.name, self._began = name, time.monotonic()
        self._next = self._began + _FIRST

    def __call__(self, done: float, total: float) -> None:
        if (now := time.monotonic()) >= self._next and 0 < done < total:
            self._next = now + _EVERY
            left = (now - self._began) * (total - done) / done
            say(f"{self.name}: {done / total:.0%} done, {about(left)} left at this pace.")
