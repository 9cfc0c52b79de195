"""Scoring outputs that were made elsewhere, and recording the result of an adaptation in its books."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dap.books import jobs
from dap.books.books import read_books
from dap.books.shelf import adaptation_in
from dap.errors import DapError
from dap.observations.proof import Proof
from dap.observations.results import Provenance
from dap.observations.scoring import ScoreRequest, Submission, score_outputs
from dap.path.outcome import Outcome, forecast_gain
from dap.project import Line, Project
from dap.project.commands import Scoring


@dataclass(frozen=True)
class Scored(Outcome):
    proofs: list[Proof]  # one for each output that is compared


def _refuse(given: dict[str, Any], why: str) -> None:
    if names := [name for name, value in given.items() if value is not None]:
        raise DapError(f"⟦{names[0]}⟧ {why}")


def _check(project: Project, line: Line, wanted: Scoring, of_proof: dict[str, Any]) -> None:
    of_one = {name: getattr(wanted, name) for name in ("baseline_references", "trained_on")} | of_proof
    if len(wanted.hypotheses) > 1:
        of_one |= {"engine": wanted.engine, "plan": project.plan, "rate": line.rate}
        _refuse(of_one, "goes with one output and its baseline; score those two alone")
    if wanted.baseline is None:
        of_two = of_one | {"baseline_scores": wanted.baseline_scores, "plan": project.plan}
        _refuse(of_two, "goes with a comparison; give ⟦baseline⟧, the translations from before adapting")
    if wanted.scores is None:
        _refuse({"baseline_scores": wanted.baseline_scores}, "goes with ⟦scores⟧; give both")
    if wanted.references is None and not project.plan:
        raise DapError("give the human translations after the outputs, or a ⟦plan⟧ whose books have the test set")


def _of_plan(project: Project, line: Line, wanted: Scoring) -> Scoring:
    """With the line's last adaptation and its test set."""
    books = read_books(project)
    standing = books.standing(books.account(line))
    folders = [each.folder for each in standing.adaptations if wanted.engine in (None, each.system)]
    if not folders:
        raise DapError(f"the books have no adaptation for {line.name}, {line.pair}; run 'dap adapt' with ⟦plan⟧ first")
    folder = wanted.trained_on if isinstance(wanted.trained_on, Path) else folders[-1]
    references = folder / "test" / "test.tmx" if wanted.references is None else wanted.references
    return wanted.changed(references=references, trained_on=folder)


def _request(project: Project, line: Line, wanted: Scoring) -> ScoreRequest:
    before = None
    if wanted.baseline is not None:
        scores = wanted.scores if wanted.baseline_scores is None else wanted.baseline_scores
        before = Submission(wanted.baseline, "the baseline's list", scores, wanted.baseline_references)
    folder = wanted.trained_on if isinstance(wanted.trained_on, Path) else None
    reading = Line(encoding=line.encoding) if project.plan else line  # a domain's columns are not an output's
    return ScoreRequest(
        [Submission(output, name, wanted.scores) for name, output in wanted.hypotheses.items()],
        wanted.references,
        before,
        reading.read_options(line.pair),
        wanted.metric,
        line.post_edited,
        folder,
        Provenance(wanted.engine, line.pair, trained_on=None if folder else wanted.trained_on),
        project.seed,
    )


def score(project: Project, line: Line, wanted: Scoring, **of_proof: Any) -> Scored:
    """`of_proof` are the settings that were given for a single comparison, such as its `report`."""
    _check(project, line, wanted, of_proof)
    if project.plan:
        wanted = _of_plan(project, line, wanted)
    found = score_outputs(_request(project, line, wanted))
    warnings = list(found.warnings)
    proof = found.proofs[0]
    known = proof.provenance
    record = adaptation_in(found.folder, project.books) if found.folder and len(found.proofs) == 1 else None
    if record and (known.system, known.trained_on) == (record.system, record.trained_on):
        if (earlier := record.results.get(proof.metric)) and earlier["gain"] != proof.fields()["gain"]:
            warnings.append(f"This result takes the place of an earlier one, with a gain of {earlier['gain']:+.2f}.")
        jobs.record_result(record, proof.metric, proof.fields())
    else:
        record = None
    expected = None
    if of_proof.get("report") and found.training_sources and known.pair and known.trained_on and proof.metric == "chrf":
        from dap.forecasting.baseline import SystemOptions

        [baseline] = SystemOptions(engine=known.system).baselines(known.pair)
        sources = [*found.training_sources, *proof.sources]
        expected = forecast_gain(baseline, sources, known.trained_on, project.seed, warnings)
    if record is None:
        return Scored(expected, None, None, warnings, found.proofs)
    return Scored(expected, record.spent, record.file, warnings, found.proofs)
