"""The Python interface. `dap` exports all of it, and every other module is internal."""

import operator
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from dap.curves.estimates import Estimate, Target
from dap.errors import DapError
from dap.text.languages import Pair
from dap.text.segments import MAX_SENTENCES

if TYPE_CHECKING:
    from dap.forecasting.findings import Findings

File = str | os.PathLike[str]


def _count(number: int, what: str) -> int:
    try:
        if 0 <= operator.index(number) <= MAX_SENTENCES:
            return operator.index(number)
    except TypeError:
        pass
    raise DapError(f"{what} is {number!r}; give a whole number from 0 to {MAX_SENTENCES:,}")


class Forecast:
    """A text's learning curve, in mean sentence chrF from 0 to 100. Sizes count the sentences added to `have`."""

    def __init__(self, findings: "Findings") -> None:
        self._curve = findings.curve
        self.model: str = findings.trained.setup.model
        self.pair: str = str(findings.trained.setup.pair)
        self.recipe: str = findings.trained.recipe
        self.segments: int = findings.text.segments
        self.have: int = findings.curve.have
        self.signature: str = findings.signature
        self.warnings: list[str] = findings.warnings

    def chrf(self, sentences: int) -> Estimate:
        """The score after fine-tuning on so many translated sentences. An unmeasured model needs a pilot for it."""
        return self._curve.chrf(_count(sentences, "the number of sentences"))

    def gain(self, sentences: int) -> Estimate:
        """What so many translated sentences add to the score."""
        return self._curve.gain(_count(sentences, "the number of sentences"))

    def extrapolated(self, sentences: int) -> bool:
        """Whether the size is past every one that the predictor was trained on."""
        return self._curve.extrapolated(_count(sentences, "the number of sentences"))

    def sentences_for(self, *, chrf: float | None = None, gain: float | None = None) -> Target:
        """The fewest sentences that are forecast to reach a score, or else a gain."""
        given = [value for value in (chrf, gain) if value is not None]
        if len(given) != 1 or not 0 < given[0] <= 100:
            raise DapError("give either chrf or gain, as a number above 0 and up to 100")
        return (self._curve.sentences_for_gain if chrf is None else self._curve.sentences_for_chrf)(float(given[0]))

    def __repr__(self) -> str:
        return f"<Forecast for {self.model} {self.pair}: chrF {self.chrf(0)} at 0>"


def forecast(
    files: File | Sequence[File],
    pair: str,
    *,
    model: str | None = None,
    predictor: File | None = None,
    have: int | None = None,
    pilot: File | None = None,
    observed: Mapping[int, float] | None = None,
    seed: int = 0,
    encoding: str | None = None,
    source_column: str | None = None,
) -> Forecast:
    """Forecast the learning curve of the source text in files or folders. The arguments are `dap forecast`'s flags.

    Raises `DapError` for a mistake in the input.
    """
    from dap.forecasting import findings
    from dap.text.readers import ReadOptions

    languages = Pair.parse(pair)
    settings = findings.Settings(languages, model, Path(predictor) if predictor else None, _count(seed, "the seed"))
    scores = {_count(size, "an observed size"): chrf for size, chrf in (observed or {}).items()}
    findings.check_observed(scores)
    have = None if have is None else _count(have, "have")
    trained = findings.find_predictor(settings)
    inputs = [os.fspath(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    text = findings.read_source(inputs, ReadOptions(languages, encoding, source_column), languages)
    pairs, warnings = findings.read_pilot(Path(pilot), languages, encoding) if pilot else ([], [])
    found = findings.examine(text, trained, seed, findings.Evidence(have, pairs, scores))
    found.warnings.extend(warnings)
    return Forecast(found)
