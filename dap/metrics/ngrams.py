"""The n-grams that translations share with their references, counted for many segments at once."""

from collections.abc import Callable, Sequence

import numpy as np

from dap.progress import working

Symbols = Callable[[list[str]], tuple[np.ndarray, np.ndarray]]
"""From texts to [symbols] a whole number for each letter or word of them all, and [texts] how many each has."""

_AT_ONCE = 30_000  # characters. Parts that fit the processor's cache are the fastest, and keep memory small.


def _numbered(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique` with its inverse. Sorting each key together with its place takes half the time of `argsort`."""
    bits = len(keys).bit_length()
    packed = np.sort(keys << bits | np.arange(len(keys)))
    ordered = packed >> bits
    is_first = np.diff(ordered, prepend=-1) > 0
    numbers = np.empty(len(keys), int)
    numbers[packed & (2**bits - 1)] = is_first.cumsum() - 1
    return ordered[is_first], numbers


def _shared(symbols: np.ndarray, lengths: np.ndarray, longest: int) -> np.ndarray:
    """[segments, orders], where the texts are the translations and then their references."""
    count = len(lengths) // 2
    owners = np.repeat(np.arange(len(lengths)), lengths)
    left = lengths.cumsum()[owners] - np.arange(len(symbols))  # symbols from each to the end of its text
    is_reference = owners >= count
    alphabet = int(symbols.max(initial=0)) + 1

    # An n-gram's number stands for its segment too. It can be shared only where its first n - 1 symbols are.
    starts = np.arange(len(symbols))
    grams = owners % count
    segments = np.arange(count)  # of each n-gram's number
    shared = np.zeros((count, longest), int)
    for shift in range(longest):
        distinct, grams = _numbered(grams * alphabet + symbols[starts + shift])
        segments = segments[distinct // alphabet]
        times = np.bincount(2 * grams + is_reference[starts], minlength=2 * len(distinct))
        clipped = np.minimum(times[::2], times[1::2])
        shared[:, shift] = np.bincount(segments, clipped, count)
        going_on = np.flatnonzero((clipped[grams] > 0) & (left[starts] > shift + 1))
        starts = starts[going_on]
        grams = grams[going_on]
    return shared


def count_ngrams(
    translations: Sequence[str], references: Sequence[str], symbols: Symbols, longest: int, metric: str
) -> np.ndarray:
    """[segments, 3, orders]: the n-grams of each translation, those of its reference, and those in both."""
    sizes = np.cumsum([len(text) + len(wanted) + 1 for text, wanted in zip(translations, references, strict=True)])
    starts = np.flatnonzero(np.diff(sizes // _AT_ONCE, prepend=-1)).tolist()
    counts = np.zeros((len(sizes), 3, longest), int)
    with working(f"Scoring in {metric}", len(sizes)) as task:
        for start, stop in zip(starts, [*starts[1:], len(sizes)], strict=False):
            numbers, lengths = symbols([*translations[start:stop], *references[start:stop]])
            counts[start:stop, :2] = (lengths.reshape(2, -1).T[..., None] - np.arange(longest)).clip(0)
            counts[start:stop, 2] = _shared(numbers, lengths, longest)
            task.reach(stop)
    return counts
