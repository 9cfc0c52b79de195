"""What the curve is made of. A gain is the share of the room left that adapting closes, in units of a usual curve:

    ln((100 - start) / (100 - score(n))) = unit(n) * sinh(response(n))

So scores flatten by themselves near the top, a response of 0 gains nothing at any size, small gains err by points and
large ones by factors. The response is the sum of `RESPONSE`. The start is a probe's forecast plus the sum of `LEVEL`.
"""

from collections.abc import Collection, Sequence

import numpy as np

from dap.model.process import DesignMatrix, Effect
from dap.observations import levels
from dap.observations.rows import MATCHES, Task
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
    Effect("way", ("set_phrases",)),  # what repeats in long segments, a baseline may have learnt already
    Effect("way", ("entropy",), _SLOPE),
    Effect("way", ("clustering",), _SLOPE),
    Effect("way", ("misses",), _SLOPE),
    Effect("probe", ("probed",), _SLOPE, near="encoder"),  # like texts gain alike, and far ones tell nothing
    # A low start is a free translation, a weak model, or a language that is still to be learnt.
    Effect("all", ("low",), _SLOPE),
    Effect("all", ("unlearnt",), 2 * _SLOPE),
    Effect("system", ("low",)),
    Effect("curve", ("low",)),
    # A production system that someone else adapts: the published ones, and a vendor's engine.
    Effect("all", ("production",), _SLOPE),
    Effect("all", ("production", "low"), 0.1),
    Effect("system", ("production",), _SLOPE),
    # What nothing explains.
    Effect("study", guess=_SLOPE),
    Effect("study", ("trend",)),
    Effect("study", ("bends",)),
    Effect("system", guess=_SLOPE),
    Effect("system", ("trend",)),
    Effect("system", ("misses",)),
    Effect("pair"),
    Effect("setup"),
    Effect("family", ("text",), _SLOPE),
    Effect("family", ("trend",)),
    Effect("domain", ("text",), _SLOPE),
    Effect("domain", ("textless",), _SLOPE),  # also all that its text would have explained
    Effect("domain", ("trend",)),
    Effect("curve"),
    Effect("curve", ("trend",)),
    Effect("curve", ("bends",)),
    Effect("curve", ("early",), _SLOPE),  # a few steps of training move a model by chance
    Effect("curve", ("published", "bends")),  # some of those runs failed, which must not widen other ranges
    Effect("curve", ("repetition",)),
    Effect("curve", ("length",)),
    Effect("curve", ("textless",), _SLOPE),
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

_BENDS = np.arange(1, 23, 1.5)  # in ln n
_BEND_WIDTH = 1.5


def unit(task: Task, sizes: np.ndarray) -> np.ndarray:
    """Matches gain with their squared closeness, and the banks' fine-tuning with a power of the size.

    The published curves do not steepen as the banks' do, so a production system gains with the size's logarithm.
    The two units meet at 1,000.
    """
    if task.way == MATCHES and CLOSENESS in task.features:
        return 0.25 * np.interp(np.log1p(sizes), np.log1p(GRID), task.features[CLOSENESS]) + 1e-4 * np.sign(sizes)
    if task.is_production:
        return 0.018 * np.log1p(sizes / 100)
    return 0.043 * (sizes / 1000) ** 0.3 * sizes / (sizes + 20)


def response(start: np.ndarray, score: np.ndarray, units: np.ndarray) -> np.ndarray:
    return np.arcsinh(np.log((100 - np.minimum(start, TOP)) / (100 - np.minimum(score, TOP))) / units)


def response_error(start: np.ndarray, score: np.ndarray, error: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Of a score with this standard error."""
    score = np.minimum(score, TOP - error)
    return (response(start, score + error, units) - response(start, score - error, units)) / 2


def score_of(start: np.ndarray, responses: np.ndarray, units: np.ndarray) -> np.ndarray:
    """The inverse of `response`."""
    return (100 - (100 - start) * np.exp((-units * np.sinh(responses)).clip(-20, 20))).clip(0)


def lowness(start: np.ndarray, pair: str) -> np.ndarray:
    """[..., 2], on the Latin script's scale. The design is linear in both.

    The first is how far a start lies below 45, in steps of 20 points, with the corner rounded. The second goes from
    0 to 1 as it falls past 20, where a system hardly knows the language.
    """
    scaled = start / levels.scale(pair)
    return np.stack([np.logaddexp(0, (45 - scaled) / 8) * 8 / 20, 1 / (1 + np.exp((scaled - 20) / 5))], -1)


def bends(sizes: np.ndarray) -> np.ndarray:
    """[sizes, bumps] of unit length. With random heights they make a smooth function of ln n."""
    bumps = np.exp(-(((np.log(sizes)[:, None] - _BENDS) / _BEND_WIDTH) ** 2))
    return bumps / np.linalg.norm(bumps, axis=1, keepdims=True)


def _feature(tasks: Sequence[Task], name: str) -> np.ndarray:
    """0 where it is not known."""
    values = [np.ravel(task.features.get(name, 0)) for task in tasks]
    column = np.zeros((len(tasks), max(map(len, values), default=1)))
    for row, own in zip(column, values, strict=True):
        row[: len(own)] = own
    return column


def design(
    tasks: Sequence[Task], sizes: np.ndarray, lows: np.ndarray, known: Collection[str] = FEATURES
) -> DesignMatrix:
    """A row for each task, size and `lowness`. Features that are not `known` are left to the effects."""
    low, unlearnt = np.reshape(lows, (-1, 2)).T
    labels: dict[str, Sequence[object]] = {"all": [""] * len(tasks), "curve": tasks}
    labels["study"] = [(task.way, task.system if task.is_engine else task.study) for task in tasks]
    for label in ("way", "system", "pair", "setup", "family", "domain", "probe"):
        labels[label] = [(task.way, getattr(task, label)) for task in tasks]

    flat = {"low": low, "unlearnt": unlearnt, "trend": 1.5 * np.tanh(np.log(sizes / 1000) / 3)}
    flat["published"] = np.array([task.is_published for task in tasks], float)
    flat["early"] = (1 - flat["published"]) / np.hypot(1, sizes / 100)
    flat["production"] = np.array([task.is_production for task in tasks], float)
    flat["textless"] = flat["production"] * ["repetition" not in task.features for task in tasks]
    flat["text"] = 1 - flat["textless"]
    for name in ("short", "other_metric", "newly_prompted"):
        flat[name] = np.array([task.features.get(name, 0) for task in tasks], float)
    columns = {name: values[:, None] for name, values in flat.items()}
    columns["bends"] = bends(sizes)

    told = {name: _feature(tasks, name) if name in known else np.zeros((len(tasks), 1)) for name in FEATURES}
    columns["encoder"] = told.pop("encoder")
    told["probed"] = columns["encoder"].any(1, keepdims=True)
    told["set_phrases"] = told["repetition"] * told["length"]
    # A system that has a language to learn gains on any text, so there the text says little.
    weights = 1 - unlearnt * [task.way != MATCHES for task in tasks]
    columns |= {name: weights[:, None] * values for name, values in told.items()}
    return DesignMatrix(labels, columns)
