"""Scoring the outputs that a user gives: reading them, checking them, and proving what they show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from pathlib import Path

from dap.adaptation.export import TRAINING
from dap.errors import DapError
from dap.metrics.imported import check_scale, gain_metric, segment_scores
from dap.observations.outputs import Output, OwnRun, References, adapted_folder, own_run
from dap.observations.proof import Proof
from dap.observations.proving import Entry, HeldOut, prove
from dap.observations.results import RECORD, Provenance, read_provenance
from dap.progress import tracked
from dap.text.checks.failures import Cause
from dap.text.checks.outputs import Origin, check_output
from dap.text.checks.post_edits import stated
from dap.text.checks.twins import beside
from dap.text.in_memory import Segment
from dap.text.readers import ReadOptions, read_text

Given = Path | Iterable[Segment]


@dataclass(frozen=True)
class Submission:
    """One system's output, as it was given."""

    output: Given
    name: str | None = None  # for a list; a file goes by its path
    scores: Path | Iterable[object] | None = None  # another tool's; a file may hold those of several outputs
    references: Given | None = None  # post-edits of the baseline's output, where the test set's are of the other


@dataclass(frozen=True)
class ScoreRequest:
    systems: Sequence[Submission]
    references: Given
    baseline: Submission | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    metric: str | None = None
    post_edited: bool | None = None
    folder: Path | None = None  # that `dap adapt` wrote; by default the one that holds the files
    stated: Provenance = field(default_factory=Provenance)  # what it has overrides that folder's record
    seed: int = 0


@dataclass(frozen=True)
class Scoring:
    proofs: list[Proof]  # one, or one for each output beside that which all are compared with
    training_sources: list[str]  # where the folder of `dap adapt` has them
    warnings: list[str]
    folder: Path | None  # of `dap adapt`, if the outputs are of its adaptation


def _entry(
    submission: Submission, output: Output, run: OwnRun | None, wanted: References, post_edited: bool | None
) -> Entry:
    own: list[str] = []
    if submission.references is not None:
        own = wanted.output(submission.references, "the baseline's references").texts
        if "" in own:
            raise DapError(
                f"⟦baseline_references⟧ lacks segment {wanted.rows[own.index('')] + 1:,}; post-edit them all"
            )
    checked = check_output(
        [text or None for text in output.texts] if run and not run.is_local else output.texts,
        own or wanted.texts,
        wanted.sources,
        name=output.name,
        origin=Origin.MODEL if run else Origin.FILE,
        lines=wanted.rows,
        post_edited=post_edited,
    )
    return Entry(checked, is_newer=bool(run and run.is_adapted), references=own)


def _with_scores(entry: Entry, output: Output, scores: list[float], lines: Sequence[int]) -> Entry:
    """A score that another tool gave to a preamble or a note is not that of the translation."""
    both = enumerate(zip(entry.output.texts, output.texts, strict=True))
    wrapped = {row: Cause.WRAPPED for row, (bare, written) in both if bare != written}
    return replace(entry, output=entry.output.without(wrapped, lines), scores=scores)


def _entries(request: ScoreRequest, wanted: References, post_edited: bool | None) -> tuple[list[Entry], str]:
    """With the metric of the gain. The baseline comes first."""
    submissions = [request.baseline, *request.systems] if request.baseline else list(request.systems)
    outputs = [wanted.output(each.output, each.name or "the list of hypotheses") for each in submissions]
    runs = [own_run(each.output, wanted) for each in submissions]
    given = tracked(zip(submissions, outputs, runs, strict=True), "Checking the outputs", len(outputs))
    entries = [_entry(*each, wanted, post_edited) for each in given]
    for one, other in permutations(range(len(entries)), 2):
        if not runs[one]:
            checked = beside(entries[one].output, entries[other].output, wanted.texts, wanted.rows)
            entries[one] = replace(entries[one], output=checked)
    imported = []
    for each, output in zip(submissions, outputs, strict=True):
        if each.scores is not None:
            others = [other.name for other in outputs if other.name != output.name]
            is_shared = sum(other.scores is each.scores for other in submissions) > 1
            imported.append(segment_scores(each.scores, output.name, others, is_shared))
    metric = gain_metric(request.metric, imported)
    for at, scores in enumerate(imported):
        check_scale(scores, metric, outputs[at].name)
        entries[at] = _with_scores(entries[at], outputs[at], outputs[at].scored(scores), wanted.rows)
    return entries, metric


def score_outputs(request: ScoreRequest) -> Scoring:
    """Raises `DapError` for a mistake in the input, and for an output that can prove nothing."""
    wanted = References(request.references, request.options)
    folder = None
    known = Provenance()
    post_edited = stated(request.post_edited, wanted.units)
    if request.baseline:
        given = [request.systems[0].output, request.references, request.baseline.output]
        if folder := adapted_folder(request.folder, given, wanted):
            known = read_provenance(folder / RECORD)
            post_edited = known.test_post_edited if post_edited is None else post_edited
        post_edited = request.baseline.references is not None or post_edited
    known = replace(known, **{name: value for name, value in vars(request.stated).items() if value is not None})
    entries, metric = _entries(request, wanted, post_edited)
    test = HeldOut(
        wanted.sources,
        wanted.texts,
        documents=[unit.document for unit in wanted.units],
        post_edited=post_edited,
        engine_outputs=[unit.engine_output for unit in wanted.units],
        skipped=wanted.skipped,
    )
    training: list[str] = []
    if folder:
        entries[1:] = [replace(each, is_newer=True) for each in entries[1:]]
    if folder and (folder / TRAINING).is_file():
        training = list(read_text([folder / TRAINING], ReadOptions(known.pair)).translated)
    if training and all(test.sources):
        test = test.beside_training(training)
    proofs = prove(test, entries, known, metric, request.seed, has_baseline=request.baseline is not None)
    warnings = [*wanted.warnings, *(warning for each in entries for warning in each.output.warnings)]
    warnings += wanted.tokenizer_warnings(known.pair.target if known.pair else None)
    return Scoring(proofs, training, list(dict.fromkeys(warnings)), folder)
