"""What adapting a system gained on a test set: `result.json`, and what `dap score --json` prints."""

import hashlib
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dap.errors import DapError
from dap.metrics.scale import CHRF, Metric
from dap.storage.settings import Rule
from dap.text.languages import Pair
from dap.text.segments import MAX_SENTENCES

FORMAT = 1
RECORD = "adaptation.json"  # in a folder that `dap adapt` wrote
_NAMES = dict.fromkeys(("system", "pair", "adaptation", "domain", "held_out"), Rule(str))
_SIZE = {"trained_on": Rule(int, 1, MAX_SENTENCES)}
_TEST = {"metric": Rule(str), "segments": Rule(int, 2, MAX_SENTENCES)}
_CHRFS = dict.fromkeys(("chrf", "baseline_chrf"), Rule(float, CHRF.low, CHRF.high))


@dataclass(frozen=True)
class Provenance:
    """What was adapted, and how. None where nobody has said."""

    system: str | None = None
    pair: Pair | None = None
    adaptation: str | None = None  # a recipe's method: full, lora, or external for an engine's own training
    trained_on: int | None = None  # pairs in all
    domain: str | None = None  # as a plan names it
    held_out: str | None = None  # documents or neighbours, for a test set that was set aside from a memory
    test_post_edited: bool | None = None  # as the user or the files said of the test set when it was set aside

    def fields(self) -> dict[str, Any]:
        return vars(self) | {"pair": str(self.pair) if self.pair else None}


@dataclass(frozen=True)
class Result:
    """Scores and their standard errors are on the metric's own scale."""

    system: str | None
    pair: Pair | None
    adaptation: str | None
    trained_on: int
    metric: str  # as --metric takes it: chrf, bleu, or like COMET:0-1
    baseline: float
    score: float  # of the adapted system
    baseline_error: float
    gain_error: float  # paired, and so of `score - baseline` itself
    segments: int  # of the test set
    domain: str | None = None
    held_out: str | None = None
    test_set: str | None = None  # from `digest_of_test_set`
    post_edited: bool = False  # its references were, so neither score nor the gain is an unbiased observation
    defective: bool = False  # the adapted system scores higher, but breaks more placeholders or numbers


def from_the_start(results: Sequence[Result]) -> list[Result]:
    """By size, each over the unadapted system. A later round may have been scored against the round before it."""
    found: list[Result] = []
    for result in sorted(results, key=lambda each: each.trained_on):
        same = [each for each in found if (each.system, each.test_set) == (result.system, result.test_set)]
        smaller = [each for each in same if each.trained_on < result.trained_on and each.test_set]
        for earlier in smaller[::-1]:
            if abs(result.baseline - earlier.score) < abs(result.baseline - earlier.baseline):
                error = math.hypot(result.gain_error, earlier.gain_error)
                result = replace(
                    result, baseline=earlier.baseline, baseline_error=earlier.baseline_error, gain_error=error
                )
                break
        found.append(result)
    return found


def digest_of_test_set(sources: Iterable[str]) -> str:
    """Names a test set, whatever its order and repeats."""
    return hashlib.sha256("\n".join(sorted(set(sources))).encode(errors="replace")).hexdigest()[:16]


def _stored(path: Path) -> dict[str, Any]:
    advice = "give the result.json of 'dap adapt', or what 'dap score --json' printed"
    try:
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise DapError(f"cannot read {path}: {error.strerror}; {advice}") from error
    except (ValueError, RecursionError) as error:
        raise DapError(f"{path} is not whole JSON; {advice}") from error
    if not (isinstance(stored, dict) and "format" in stored and stored.keys() & {"chrf", "trained_on"}):
        raise DapError(f"{path} holds no result; {advice}")
    if stored["format"] != FORMAT:
        raise DapError(f"{path} has result format {stored['format']}, and this DaP reads up to {FORMAT}; upgrade DaP")
    return stored


def _checked(stored: Mapping[str, Any], rules: dict[str, Rule], path: Path, needed: bool) -> dict[str, Any]:
    values = {name: stored.get(name) for name in rules}
    for name, value in values.items():
        if (needed or value is not None) and not rules[name].allows(value):
            raise DapError(f"{path} is damaged: its {name} is {json.dumps(value)[:40]}; write it again")
    if pair := values.get("pair"):
        values["pair"] = Pair.stored(pair)
    return values


def read_provenance(path: Path) -> Provenance:
    stored = _stored(path)
    said = stored.get("test_post_edited")
    values = _checked(stored, _NAMES | _SIZE, path, needed=False)
    return Provenance(**values, test_post_edited=said if isinstance(said, bool) else None)


def read_result(path: Path) -> Result:
    """`path` may also be the folder of an adapted model."""
    path = path / "result.json" if path.is_dir() else path
    return result_of(_stored(path), path)


def result_of(stored: Mapping[str, Any], path: Path) -> Result:
    """From the fields that `dap score --json` prints. `path` is the file that held them, for messages."""
    if stored.get("baseline") is None:
        raise DapError(
            f"{path} holds no comparison; run 'dap score --json' with ⟦baseline⟧, the output before adapting"
        )
    if stored.get("trained_on") is None:
        raise DapError(f"{path} does not say how many pairs were trained on; run 'dap score' again with ⟦trained_on=N⟧")
    values = _checked(stored, _SIZE | _TEST, path, needed=True)
    scale = Metric.parse(values["metric"])
    figures = dict.fromkeys(("baseline", "score"), Rule(float, scale.low, scale.high))
    figures |= dict.fromkeys(("baseline_error", "gain_error"), Rule(float, 0, scale.high - scale.low))
    values |= _checked(stored, figures, path, needed=True)
    values |= _checked(stored, _NAMES | {"test_set": Rule(str)}, path, needed=False)
    _checked(stored, _CHRFS, path, needed=False)
    return Result(**values, post_edited=bool(stored.get("post_edited")), defective=stored.get("verdict") == "defective")
