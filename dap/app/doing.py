"""The jobs that order, rehearse, adapt and score. Each is one call of the path, and says how it ended."""

from pathlib import Path
from typing import TYPE_CHECKING

from dap.app.adding import one_file
from dap.app.desk import Desk, with_rehearsal
from dap.app.jobs import Job, Question
from dap.app.uploads import Upload
from dap.errors import DapError, spelling
from dap.project import Line, Project
from dap.project.commands import Adapting, Planning, Scoring
from dap.project.project import domain_name
from dap.storage.writing import write_bytes
from dap.text.languages import english_name

if TYPE_CHECKING:
    from dap.observations.proof import Proof
    from dap.path.outcome import Outcome


def _checked(desk: Desk) -> Project:
    project = desk.plan.project()
    if not project.lines[0].files:
        raise DapError("there is no text yet; add your documents first")
    desk.stamps(project)
    return project


def line_named(project: Project, name: str) -> Line:
    """By `DOMAIN.PAIR`."""
    for line in project.lines:
        if line.files and name == f"{line.name}.{line.pair}":
            return line
    raise DapError(f"{name} is no longer in the plan; check the domains and languages")


def _suffix(given: str | None) -> str:
    return Planning.of({"batch_format": given}).batch_format


def order(desk: Desk, quoted: str, suffix: str | None) -> str:
    from dap.path.confirming import order_quoted
    from dap.report.wording import money

    answer = order_quoted(desk.as_asked(_checked(desk)), quoted, desk.folder.batches, _suffix(suffix))
    return f"Ordered, for {money(answer.cost_now or 0, answer.currency)}. Send the files to your translators."


def order_sample(desk: Desk, job: Job, name: str, sentences: str) -> str:
    from dap.path.confirming import order_sample
    from dap.project.commands import Sampling
    from dap.report.wording import money

    project = _checked(desk)
    line = line_named(project, name)
    size = Sampling.of({"sentences": sentences}).sentences

    def agree(cost: float) -> None:
        price = money(cost, project.currency)
        what = f"{size:,} segments of {line.name} into {english_name(line.pair.target)}"
        text = f"A sample of {what} costs {price}, which counts as spent from the budget."
        job.confirm(Question(text, f"Order for {price}"))

    order_sample(project, line, size, desk.folder.batches, "xlf", agree)
    return "The sample is ordered. Its file is under Orders."


def reissue(desk: Desk, suffix: str | None) -> str:
    from dap.books import jobs
    from dap.books.books import read_books
    from dap.storage.writing import write_together

    files, remarks = jobs.reissued(read_books(_checked(desk)), desk.folder.batches, _suffix(suffix))
    write_together(files)
    return " ".join(remarks) or "What is still out is written again, at no new cost. The files are with their orders."


def cancel_order(desk: Desk, job: Job, name: str) -> str | None:
    from dap.path.confirming import order_files

    if not order_files(_checked(desk), name, desk.folder.batches):
        return None
    text = f"If you cancel {name}, it no longer counts as spent. DaP does not tell your translators."
    job.confirm(Question(text, "Cancel the order"))
    desk.folder.remove(order_files(_checked(desk), name, desk.folder.batches))
    return f"The order {name} is cancelled."


def rehearse(desk: Desk) -> str:
    project = _checked(desk)
    answer = desk.ask(with_rehearsal(project))
    if not any(line.basis.rehearsal for line in answer.lines):
        earlier = desk.ask(project).warnings
        raise DapError(" ".join(each for each in answer.warnings if each not in earlier) or "nothing was rehearsed")
    desk.mark_rehearsed(project)
    return "The rehearsal is done, and counts in the answer."


def proof_file(desk: Desk, adapted: Path) -> Path:
    return desk.folder.proofs / f"{adapted.name}.html"


def _prove(desk: Desk, project: Project, line: Line, folder: Path, proof: "Proof", outcome: "Outcome") -> str:
    from dap.app.fields import label
    from dap.path.outcome import payback_of
    from dap.report.proof import Expectation, headline, page

    payback = payback_of(proof, line, outcome.spent, outcome.warnings)
    expectation = Expectation(outcome.expected, payback, project.currency, outcome.record)
    with spelling(label):
        write_bytes(desk.folder.inside(proof_file(desk, folder)), page(proof.findings, expectation, outcome.warnings))
    return " ".join([headline(proof.findings), *desk.unseen(outcome.warnings)])


def adapt(desk: Desk, name: str, into: str, engine: str, way: str) -> str | None:
    """`into` names the new folder as the page did, so a second click finds it taken."""
    from dap.path import adapting

    project = _checked(desk)
    named = line_named(project, name)
    out = desk.folder.inside(desk.folder.adapted / Path(into).name)
    if out.exists() or not into.startswith(domain_name(named.name)):
        return None
    line = named.changed(
        engine=(engine,) if engine in named.engine else named.engine,
        adapt=way if named.adapt == "all" and way in ("finetune", "matches") else named.adapt,
    )
    project = project.changed(lines=tuple(line if each is named else each for each in project.lines))
    found = adapting.adapt(project, line, Adapting(out=out), has_page=bool(line.url or not line.engine))
    if found.kept.proofs:
        return _prove(desk, project, line, out, found.kept.proofs[0][1], found)
    return " ".join(["The training files are ready.", *desk.unseen(found.warnings)])


def score(desk: Desk, upload: Upload, name: str) -> str:
    from dap.path import scoring

    project = _checked(desk)
    line = line_named(project, name)
    folder = desk.folder.inside(desk.folder.adapted / Path(upload.fields.get("folder", "")).name)
    if not {"before", "after"} <= upload.files.keys():
        raise DapError("this takes two files; choose the translations from before adapting, and those from after")
    outputs = {side: one_file(upload, side) for side in ("before", "after")}
    wanted = Scoring.of({"hypotheses": outputs["after"], "baseline": outputs["before"], "trained_on": folder})
    found = scoring.score(project, line, wanted, report=proof_file(desk, folder))
    for side, file in outputs.items():
        desk.folder.keep(file, desk.folder.proofs / folder.name / side)
    return _prove(desk, project, line, folder, found.proofs[0], found)
