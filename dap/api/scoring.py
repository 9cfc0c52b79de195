"""`dap.score`."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dap.api.arguments import File, Segments
from dap.api.fronts import inputs_of, line_of, takes
from dap.errors import spelled
from dap.estimates import Estimate
from dap.project import Line, Project
from dap.project.commands import SCORE, Proving, Scoring
from dap.storage.destinations import check_destination
from dap.storage.writing import write_bytes

if TYPE_CHECKING:
    from dap.observations.findings import Findings
    from dap.observations.proof import Proof
    from dap.path.outcome import Outcome
    from dap.report.proof import Expectation


class Evaluation:
    """A system's score on a test set. With a baseline, it has that one's score, the gain, `p` and a verdict."""

    def __init__(
        self, found: "Findings", expectation: "Expectation | None" = None, warnings: Iterable[str] = ()
    ) -> None:
        from dap.report.proof import Expectation

        self._found = found
        self._expectation = expectation or Expectation()
        self.warnings = list(map(spelled, dict.fromkeys(warnings)))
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

        beside = self._expectation
        return "\n\n".join(filter(None, [text(self._found), textwrap.fill(beside.in_money, 110), beside.recorded]))

    def _repr_html_(self) -> str:
        from dap.report.proof import notebook_view

        return notebook_view(self._found, self._expectation)

    def __repr__(self) -> str:
        from dap.report.proof import headline

        return f"<Evaluation: {headline(self._found)}>"


class Standings:
    """Several outputs. `evaluations` has each one's comparison with the output that is named `against`."""

    def __init__(self, each: "Sequence[Findings]", warnings: list[str]) -> None:
        assert each[0].comparison is not None
        self._each = each
        self.warnings = list(map(spelled, warnings))
        self.against = each[0].comparison.before.name
        self.evaluations = {found.after.name: Evaluation(found, None, warnings) for found in each}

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


def proving(settings: Mapping[str, Any], project: Project, line: Line, inputs: Iterable[object]) -> Proving:
    """The settings of a proof, checked before any work. `inputs` may not be written over, like the project's files."""
    from dap.path.outcome import check_prices
    from dap.report.proof import unless_a_proof

    found = Proving.of(Proving.picked(settings))
    check_prices(line, found.spent)
    files = [*inputs_of(project), *(each for each in inputs if isinstance(each, Path))]
    check_destination("⟦report⟧", found.report, (".html", ".htm"), files, unless_a_proof)
    return found


def evaluation_of(proof: "Proof", outcome: "Outcome", shown: Proving, line: Line, currency: str) -> Evaluation:
    """Writes the page, if one is asked for."""
    from dap.path.outcome import payback_of
    from dap.report.proof import Expectation, page

    spent = outcome.spent if shown.spent is None else shown.spent
    payback = payback_of(proof, line, spent, outcome.warnings)
    expectation = Expectation(outcome.expected, payback, currency, outcome.record, is_spent=spent is not None)
    if shown.report:
        write_bytes(shown.report, page(proof.findings, expectation, outcome.warnings))
    return Evaluation(proof.findings, expectation, outcome.warnings)


@takes(SCORE)
def score(
    hypotheses: File | Segments | Mapping[str, File | Segments],
    references: File | Segments | None = None,
    pair: str | None = None,
    **settings: Any,
) -> Evaluation | Standings:
    """Score translations against references, and test their gain over `baseline`'s. Each is a file or a list.

    Several outputs, by name, give `Standings`. Raises `DapError` for a mistake in the input.
    """
    from dap.path import scoring

    wanted = Scoring.of(Scoring.picked(settings) | {"hypotheses": hypotheses, "references": references})
    project, line = line_of({"pair": pair, **settings}, Scoring)
    shown = proving(settings, project, line, [*wanted.hypotheses.values(), *wanted.given().values()])
    found = scoring.score(project, line, wanted, **shown.given())
    if len(wanted.hypotheses) > 1:
        return Standings([proof.findings for proof in found.proofs], found.warnings)
    return evaluation_of(found.proofs[0], found, shown, line, project.currency)
