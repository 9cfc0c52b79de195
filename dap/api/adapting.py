"""`dap.adapt`."""

from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dap.api.arguments import Files
from dap.api.fronts import line_of, takes
from dap.api.scoring import Evaluation, evaluation_of, proving
from dap.errors import DapError, spelled
from dap.estimates import Estimate
from dap.project.commands import ADAPT, Adapting
from dap.project.flags import score_command

if TYPE_CHECKING:
    from dap.deployment.adapting import Kept


class Adaptation:
    """What `dap.adapt` wrote to `folder`. An engine has no evaluation until its output is given to `dap.score`."""

    def __init__(
        self, folder: Path, kept: "Kept", evaluation: Evaluation | None, scoring: str, warnings: list[str]
    ) -> None:
        self._kept = kept
        self._scoring = scoring
        self.folder = folder
        self.evaluation = evaluation
        self.warnings = list(map(spelled, dict.fromkeys(warnings)))
        self.other_tests = [(name, Evaluation(proof.findings)) for name, proof in kept.proofs[1:]]

    @property
    def gain(self) -> Estimate | None:
        return self.evaluation.gain if self.evaluation else None

    def to_dict(self) -> dict[str, Any]:
        """What `dap adapt --json` prints. For a model, that is `result.json`."""
        return (self.evaluation.to_dict() if self.evaluation else {}) | self._kept.record

    def to_text(self) -> str:
        """What `dap adapt` prints."""
        opening = f"{self.evaluation.to_text()}\n\n" if self.evaluation else ""
        return opening + self._closing()

    def _closing(self) -> str:
        from dap.report.proof import next_steps, other_test

        others = "".join(f"{other_test(name, proof.findings)}\n\n" for name, proof in self._kept.proofs[1:])
        return others + next_steps(self.folder, self._kept.record, self._scoring)

    def _repr_html_(self) -> str:
        opening = self.evaluation._repr_html_() if self.evaluation else ""
        return f"{opening}<pre>{escape(self._closing())}</pre>"


@takes(ADAPT)
def adapt(files: Files | None = None, pair: str | None = None, **settings: Any) -> Adaptation:
    """Adapt a system on the translations in files, in `segments` or in a `plan`'s books, and prove the gain.

    An engine that DaP cannot run gets training files. `out` is a new folder. Raises `DapError` for a mistake.
    """
    from dap.path import adapting

    wanted = Adapting.of(Adapting.picked(settings))
    project, line = line_of({"files": files, "pair": pair, **settings}, Adapting)
    if line.pair is None:
        raise DapError("⟦pair⟧ is missing; give it, or a ⟦plan⟧")
    shown = proving(settings, project, line, wanted.test)
    found = adapting.adapt(project, line, wanted, has_page=bool(shown.report))
    evaluation = None
    if found.kept.proofs:
        evaluation = evaluation_of(found.kept.proofs[0][1], found, shown, line, project.currency)
    return Adaptation(wanted.out, found.kept, evaluation, score_command(project, line, wanted.out), found.warnings)
