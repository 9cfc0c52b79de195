"""What the curve is made of. A gain is the share of the room left that adapting closes, in units of a usual curve:

    ln((100 - start) / (100 - score(n))) = unit(n) * sinh(response(n))

So scores flatten by themselves near the top, a response of 0 gains nothing at any size, small gains err by points and
large ones by factors. The response is the sum of `RESPONSE`. The start is a probe's forecast plus the sum of `LEVEL`.
"""

from collections.abc import Collection, Sequence

import numpy as np

from dap.model.process import DesignMatrix, Effect
from dap.observations.rows import MATCHES, OWN_STUDY, Task
from dap_features.closeness import CLOSENESS
from dap_features.profile import GRID

_SLOPE = 0.3
RESPONSE = (
    # The usual curve of each way of adapting, and what the text and the pilot say of it.
    Effect("way", guess=2),
    Effect("way", ("trend",)),
    Effect("way", ("repetition",), _SLOPE),
    Effect("way", ("repetition", "trend")),
    Effect("way", ("length",), _SLOPE),
    Effect("way", ("entropy",), _SLOPE),
    Effect("way", ("clustering",), _SLOPE),
    Effect("way", ("misses",), _SLOPE),
    Effect("probe", ("encoder",), _SLOPE),
    # A low start is mostly a free translation or a weak model. In a rare language it is something to learn.
    Effect("all", ("low",)),
    Effect("all", ("rare",), _SLOPE),
    Effect("all", ("rare", "low"), _SLOPE),
    Effect("all", ("rare", "trend")),
    Effect("study", ("rare",), _SLOPE),
    Effect("system", ("rare", "low"), _SLOPE),
    Effect("curve", ("rare",), _SLOPE),
    # What nothing explains.
    Effect("study", guess=_SLOPE),
    Effect("study", ("trend",)),
    Effect("study", ("bends",)),
    Effect("system", guess=_SLOPE),
    Effect("system", ("trend",)),
    Effect("system", ("misses",)),
    Effect("pair"),
    Effect("setup"),
    Effect("family"),
    Effect("domain"),
    Effect("domain", ("trend",)),
    Effect("curve"),
    Effect("curve", ("trend",)),
    Effect("curve", ("bends",)),
    Effect("curve", ("repetition",)),
    Effect("curve", ("length",)),
    Effect("curve", ("published",), _SLOPE),
    # No bank shows these, so their guesses stand: a short text, another metric than chrF, and matches for a new
    # system. The banks' prompted models are weak, and strong ones are reported to respond a third as much.
    Effect("curve", ("short",)),
    Effect("curve", ("other_metric",), _SLOPE),
    Effect("curve", ("newly_prompted",), 0.8),
)
LEVEL = (
    Effect("probe", ("encoder",), 3),
    Effect("family", guess=3),
    Effect("domain", guess=3),
    Effect("curve", guess=3),
)
FEATURES = ("repetition", "length", "entropy", "clustering", "misses", "encoder")  # each may be unknown
TOP = 99.9  # a score of 100 would leave no room

# The languages that translation models see most of: those of the EU and the UN, and other large markets.
_MAJOR = {"ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "et", "fa", "fi", "fr", "he", "hi", "hr", "hu", "id"}
_MAJOR |= {"it", "ja", "ko", "lt", "lv", "ms", "nl", "no", "pl", "pt", "ro", "ru", "sk", "sl", "sr", "sv", "th", "tr"}
_MAJOR |= {"uk", "vi", "zh"}
_BENDS, _BEND_WIDTH = np.arange(1, 23, 1.5), 1.5  # in ln n


def is_rare(pair: str) -> bool:
    return not _MAJOR.issuperset(pair.split("-"))


def unit(task: Task, sizes: np.ndarray) -> np.ndarray:
    """Fine-tuning gains with the logarithm of the size, and matches with their squared closeness."""
    if task.way == MATCHES and CLOSENESS in task.features:
        return 0.25 * np.interp(np.log1p(sizes), np.log1p(GRID), task.features[CLOSENESS]) + 1e-4 * np.sign(sizes)
    return 0.018 * np.log1p(sizes / 100)


def response(start: np.ndarray, score: np.ndarray, units: np.ndarray) -> np.ndarray:
    return np.arcsinh(np.log((100 - np.minimum(start, TOP)) / (100 - np.minimum(score, TOP))) / units)


def response_error(start: np.ndarray, score: np.ndarray, error: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Of a score with this standard error."""
    score = np.minimum(score, TOP - error)
    return (response(start, score + error, units) - response(start, score - error, units)) / 2


def score_of(start: np.ndarray, responses: np.ndarray, units: np.ndarray) -> np.ndarray:
    """The inverse of `response`."""
    return (100 - (100 - start) * np.exp((-units * np.sinh(responses)).clip(-20, 20))).clip(0)


def lowness(start: np.ndarray) -> np.ndarray:
    """How far a start lies below 45, in steps of 20 points, with the corner rounded."""
    return np.logaddexp(0, (45 - start) / 8) * 8 / 20


def bends(sizes: np.ndarray) -> np.ndarray:
    """[sizes, bumps] of unit length. With random heights they make a smooth function of ln n."""
    bumps = np.exp(-(((np.log(sizes)[:, None] - _BENDS) / _BEND_WIDTH) ** 2))
    return bumps / np.linalg.norm(bumps, axis=1, keepdims=True)


def _feature(tasks: Sequence[Task], name: str) -> np.ndarray:
    """0 where it is not known. Matches have closeness in their unit, and no bank that could fit slopes beside it."""
    values = [np.ravel(task.features.get(name, 0) if task.way != MATCHES else 0) for task in tasks]
    column = np.zeros((len(tasks), max(map(len, values))))
    for row, own in zip(column, values, strict=True):
        row[: len(own)] = own
    return column


def design(
    tasks: Sequence[Task], sizes: np.ndarray, low: np.ndarray, known: Collection[str] = FEATURES
) -> DesignMatrix:
    """A row for each task, size and `lowness`. Features that are not `known` are left to the effects."""
    labels: dict[str, Sequence[object]] = {"all": [""] * len(tasks), "curve": tasks}
    for label in ("way", "study", "system", "pair", "setup", "family", "domain", "probe"):
        labels[label] = [(task.way, getattr(task, label)) for task in tasks]
    flat = {"low": low, "trend": 1.5 * np.tanh(np.log(sizes / 1000) / 3)}
    flat["rare"] = np.array([is_rare(task.pair) for task in tasks], float)
    flat["published"] = np.array([task.study != OWN_STUDY for task in tasks], float)
    for name in ("short", "other_metric", "newly_prompted"):
        flat[name] = np.array([task.features.get(name, 0) for task in tasks], float)
    columns = {name: values[:, None] for name, values in flat.items()} | {"bends": bends(sizes)}
    columns |= {name: _feature(tasks, name) if name in known else np.zeros((len(tasks), 1)) for name in FEATURES}
    return DesignMatrix(labels, columns)
