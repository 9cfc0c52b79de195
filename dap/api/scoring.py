"""`dap.score`."""

import os
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from html import escape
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
    from dap.observations.findings import Findings
    from dap.observations.proof import Proof
    from dap.observations.scoring import Given, Submission
    from dap.report.proof import Expectation

Scores = File | Iterable[float]
_SEED = Rule(int, 0, MAX_SENTENCES)
_SIZE = Rule(int, 1, MAX_SENTENCES)


class Evaluation:
    """A system's score on a test set. With a baseline, it has that one's score, the gain, `p` and a verdict."""

    def __init__(self, found: "Findings", expectation: "Expectation", warnings: list[str]) -> None:
        self._found = found
        self._expectation = expectation
        self.warnings = warnings
        compared = found.comparison
        self.score: float = found.after.score
        self.baseline: float | None = compared.before.score if compared else None
        self.gain: Estimate | None = compared.gain if compared else None
        self.p: float | None = compared.p if compared else None
        self.verdict: str | None = str(compared.verdict) if compared else None

    def to_dict(self) -> dict[str, Any]:
        """What `dap score --json` prints."""
        from dap.report.fields import payback_fields

        payback = self._expectation.payback
        return self._found.fields() | ({"payback": payback_fields(payback)} if payback else {})

    def to_text(self) -> str:
        """What `dap score` prints."""
        from dap.report.proof import text

        return "\n\n".join(filter(None, [text(self._found), textwrap.fill(self._expectation.in_money, 110)]))

    def _repr_html_(self) -> str:
        from dap.report.proof import notebook_view

        return notebook_view(self._found, self._expectation)

    def __repr__(self) -> str:
        from dap.report.proof import headline

        return f"<Evaluation: {headline(self._found)}>"


class Standings:
    """Several outputs. `evaluations` has each one's comparison with the output that is named `against`."""

    def __init__(self, each: "Sequence[Findings]", warnings: list[str]) -> None:
        from dap.report.proof import Expectation

        assert each[0].comparison is not None
        self._each = each
        self.warnings = warnings
        self.against = each[0].comparison.before.name
        self.evaluations = {found.after.name: Evaluation(found, Expectation(), warnings) for found in each}

    def to_dict(self) -> dict[str, Any]:
        """What `dap score --json` prints for several outputs."""
        outputs = {name: evaluation.to_dict() for name, evaluation in self.evaluations.items()}
        return {"format": 1, "against": self.against, "outputs": outputs}

    def to_text(self) -> str:
        """What `dap score` prints for several outputs."""
        from dap.report.proof import standings

        return standings(self._each)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self.to_text())}</pre>"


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
    from dap.observations.findings import Verdict
    from dap.report.proof import Expectation, page

    found = proof.findings
    payback = outlay.payback(proof)
    if payback and found.comparison and found.comparison.verdict in (Verdict.BIASED, Verdict.DEFECTIVE):
        payback = None
        warnings = [*warnings, "There is no payback, as the gain is not one to act on."]
    expectation = Expectation(expected, payback, outlay.stakes)
    if report:
        write_bytes(report, page(found, expectation, warnings))
    return Evaluation(found, expectation, warnings)


def _check_report(report: Path | None, inputs: Iterable[object]) -> None:
    from dap.report.proof import unless_a_proof

    files = [each for each in inputs if isinstance(each, str | os.PathLike)]
    check_destination("⟦report⟧", report, (".html", ".htm"), files, unless_a_proof)


def _refuse(given: Mapping[str, object], why: str) -> None:
    if names := [name for name, value in given.items() if value is not None]:
        raise DapError(f"⟦{names[0]}⟧ {why}")


def _given(given: File | Segments) -> "Given":
    return Path(given) if isinstance(given, str | os.PathLike) else given


def _submissions(hypotheses: Any, scores: Any) -> "list[Submission]":
    from dap.observations.scoring import Submission

    named = hypotheses if isinstance(hypotheses, Mapping) else {None: hypotheses}
    if not named:
        raise DapError("there is no output to score; give one")
    return [Submission(_given(output), name, scores) for name, output in named.items()]


def score(
    hypotheses: File | Segments | Mapping[str, File | Segments],
    references: File | Segments,
    pair: str | None = None,
    *,
    baseline: File | Segments | None = None,
    baseline_references: File | Segments | None = None,
    post_edited: bool | None = None,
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
) -> Evaluation | Standings:
    """Score translations against references, and test their gain over `baseline`'s. Each is a file or a list.

    Several outputs, by name, give `Standings`. Raises `DapError` for a mistake in the input.
    """
    from dap.observations.results import Provenance
    from dap.observations.scoring import ScoreRequest, Submission, score_outputs
    from dap.text.readers import ReadOptions

    reading, outlay = _parted(settings)
    listed = file_or(scores)
    systems = _submissions(hypotheses, listed)
    of_one: dict[str, object] = {"report": report, "baseline_references": baseline_references, "trained_on": trained_on}
    if len(systems) > 1:
        of_one |= {"engine": engine, "rate": outlay.rate, "spent": outlay.spent}
        _refuse(of_one, "goes with one output and its baseline; score those two alone")
    if baseline is None:
        of_two = of_one | {"baseline_scores": baseline_scores}
        _refuse(of_two, "goes with a comparison; give ⟦baseline⟧, the translations from before adapting")
    if scores is None:
        _refuse({"baseline_scores": baseline_scores}, "goes with ⟦scores⟧; give both")
    _check_report(
        path_of(report), [systems[0].output, references, baseline, baseline_references, scores, baseline_scores]
    )
    before = None
    if baseline is not None:
        own_scores = listed if baseline_scores is None else file_or(baseline_scores)
        before = Submission(_given(baseline), "the baseline's list", own_scores, file_or(baseline_references))
    languages = Pair.parse(pair) if pair else None
    folder = Path(trained_on) if isinstance(trained_on, str | os.PathLike) else None
    size = None if folder or trained_on is None else int(_SIZE.check(trained_on, "⟦trained_on⟧"))
    request = ScoreRequest(
        systems,
        _given(references),
        before,
        ReadOptions(languages, encoding, source_column, **reading),
        metric,
        post_edited,
        folder,
        Provenance(engine, languages, trained_on=size),
        _SEED.check(seed, "the seed"),
    )
    found = score_outputs(request)
    if len(systems) > 1:
        return Standings([proof.findings for proof in found.proofs], found.warnings)
    [proof] = found.proofs
    known = proof.provenance
    sources = found.training_sources if report else []
    expected = _forecast_gain(proof, sources, known.trained_on, found.warnings, engine=known.system)
    return _evaluation(proof, path_of(report), expected, outlay, found.warnings)
