"""`dap.score`."""

import dataclasses
import os
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from dap.api.arguments import File, Reading, Segments, file_or, path_of
from dap.api.forecasting import forecast
from dap.errors import DapError
from dap.estimates import Estimate
from dap.storage.destinations import check_destination
from dap.storage.settings import Rule
from dap.storage.writing import write_bytes
from dap.text.languages import Pair
from dap.text.segments import MAX_SENTENCES

if TYPE_CHECKING:
    from dap.decision.outcome import Outlay
    from dap.observations.proof import Proof
    from dap.report.proof import Expectation

Scores = File | Iterable[float]
_SEED = Rule(int, 0, MAX_SENTENCES)


class Evaluation:
    """A system's score on a test set. With a baseline, it has that one's score, the gain, and `p`, of no gain."""

    def __init__(self, proof: "Proof", expectation: "Expectation", warnings: list[str]) -> None:
        self._proof, self._expectation, self.warnings = proof, expectation, warnings
        self.score: float = proof.after.score(proof.metric).value
        self.baseline: float | None = proof.before.score(proof.metric).value if proof.before else None
        self.gain: Estimate | None = Estimate(gain.value, gain.low, gain.high) if (gain := proof.gain) else None
        self.p: float | None = gain.p if gain else None

    def to_dict(self) -> dict[str, Any]:
        """What `dap score --json` prints."""
        from dap.report.fields import payback_fields

        payback = self._expectation.payback
        return self._proof.fields() | ({"payback": payback_fields(payback)} if payback else {})

    def to_text(self) -> str:
        """What `dap score` prints."""
        from dap.report.proof import text

        return "\n\n".join(filter(None, [text(self._proof), textwrap.fill(self._expectation.in_money, 110)]))

    def _repr_html_(self) -> str:
        from dap.report.proof import notebook_view

        return notebook_view(self._proof, self._expectation)

    def __repr__(self) -> str:
        from dap.report.proof import headline

        return f"<Evaluation: {headline(self._proof)}>"


class AdaptKeywords(Reading, total=False):
    """The flags for reading, and the prices for the page's payback."""

    rate: float | None
    spent: float | None
    words_per_year: float | None
    years: float
    editing_cost: float | None
    fixed_cost: float
    saving_per_point: float | None


def _parted(settings: AdaptKeywords) -> "tuple[Any, Outlay]":
    from dap.decision.outcome import Outlay

    prices: dict[str, Any] = {name: value for name, value in settings.items() if name not in Reading.__annotations__}
    return {name: value for name, value in settings.items() if name not in prices}, Outlay.of(**prices)


def _forecast_gain(
    proof: "Proof", sources: Sequence[str], size: int | None, warnings: list[str], **system: Any
) -> Estimate | None:
    """For `size` segments like `sources`. `system` is for `forecast`."""
    known = proof.provenance
    if not (sources and size and proof.metric == "chrf"):
        return None
    try:
        found = forecast(segments=[*sources, *proof.sources], pair=str(known.pair), seed=proof.seed, **system)
    except DapError as error:
        warnings.append(f"The page has no forecast: {error}.")
        return None
    return found.gain(size)


def _evaluation(
    proof: "Proof", report: Path | None, expected: Estimate | None, outlay: "Outlay", warnings: list[str]
) -> Evaluation:
    from dap.report.proof import Expectation, page

    expectation = Expectation(expected, outlay.payback(proof), outlay.stakes)
    if report:
        write_bytes(report, page(proof, expectation, warnings))
    return Evaluation(proof, expectation, warnings)


def _check_report(report: Path | None, inputs: Iterable[object]) -> None:
    from dap.report.proof import unless_a_proof

    files = [each for each in inputs if isinstance(each, str | os.PathLike)]
    check_destination("⟦report⟧", report, (".html", ".htm"), files, unless_a_proof)


def score(
    hypotheses: File | Segments,
    references: File | Segments,
    pair: str | None = None,
    *,
    baseline: File | Segments | None = None,
    metric: str | None = None,
    scores: Scores | None = None,
    baseline_scores: Scores | None = None,
    trained_on: int | File | None = None,
    engine: str | None = None,
    report: File | None = None,
    seed: int = 0,
    encoding: str | None = None,
    source_column: str | None = None,
    **settings: Unpack[AdaptKeywords],
) -> Evaluation:
    """Score translations against references, and test their gain over `baseline`'s. Each is a file or a list.

    Raises `DapError` for a mistake in the input.
    """
    from dap.adaptation.export import TRAINING
    from dap.metrics.imported import gain_metric, segment_scores
    from dap.observations.outputs import References, adapted_folder
    from dap.observations.proof import Proof, Scored
    from dap.observations.results import RECORD, Provenance, read_provenance
    from dap.text.readers import ReadOptions, read_text

    reading, outlay = _parted(settings)
    comparing = {"⟦report⟧": report, "⟦baseline_scores⟧": baseline_scores, "⟦trained_on⟧": trained_on}
    if baseline is None and (flags := [flag for flag, value in comparing.items() if value is not None]):
        raise DapError(f"{flags[0]} goes with a comparison; give ⟦baseline⟧, the translations from before adapting")
    if scores is None and baseline_scores is not None:
        raise DapError("⟦baseline_scores⟧ goes with ⟦scores⟧; give both")
    given: list[Any] = [file_or(each) for each in (hypotheses, references, baseline)]
    _check_report(path_of(report), [*given, scores, baseline_scores])
    languages = Pair.parse(pair) if pair else None
    wanted = References(given[1], ReadOptions(languages, encoding, source_column, **reading))
    outputs = [wanted.output(given[0])]
    if baseline is not None:
        outputs.append(wanted.output(given[2], "the baseline's list"))

    size = Path(trained_on) if isinstance(trained_on, str | os.PathLike) else trained_on
    folder = None if baseline is None else adapted_folder(size, given, wanted)
    known = read_provenance(folder / RECORD) if folder else Provenance()
    if size is not None and not isinstance(size, Path):
        known = dataclasses.replace(known, trained_on=int(Rule(int, 1, MAX_SENTENCES).check(size, "⟦trained_on⟧")))
    known = dataclasses.replace(known, system=engine or known.system, pair=languages or known.pair)

    imported, scored, language = [], [], known.pair.target if known.pair else None
    for output, own in zip(outputs, (scores, baseline_scores), strict=False):
        if (listed := file_or(scores if own is None else own)) is not None:
            imported.append(segment_scores(listed, output.name, shared=own is None))
        scored.append(
            Scored.of(output.texts, wanted.texts, language, output.scored(imported[-1]) if imported else None)
        )
    before, name = None if baseline is None else scored[1], gain_metric(metric, imported)
    proof = Proof(
        known, wanted.sources, wanted.texts, scored[0], before, name, wanted.skipped, _SEED.check(seed, "the seed")
    )
    uploaded = report and folder and (folder / TRAINING).is_file()
    sources = list(read_text([folder / TRAINING], ReadOptions(known.pair)).translated) if folder and uploaded else []
    warnings = wanted.warnings + wanted.tokenizer_warnings(language)
    expected = _forecast_gain(proof, sources, known.trained_on, warnings, engine=known.system)
    return _evaluation(proof, path_of(report), expected, outlay, warnings)
