"""What the app knows of its folder just now. All of it follows from the files, so a restart loses nothing."""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from dap.app.folder import Folder, Stamps
from dap.app.jobs import Job, Question, Worker
from dap.app.plan import PlanFile, paths_of
from dap.errors import DapError
from dap.project import Project
from dap.project.project import slow_settings
from dap.storage.versions import Format

if TYPE_CHECKING:
    from dap.answer import Answer
    from dap.path.asking import Asked
    from dap.path.survey import Survey
    from dap.systems.consent import Requests

_REHEARSED = Format("rehearsal mark")


@dataclass
class Notice:
    """How a form's last use ended."""

    message: str  # with its settings marked
    is_error: bool = False
    field: str = ""  # that it belongs beside
    typed: Mapping[str, str] | None = None  # what was refused, so that it need not be typed again
    seen_on: str = ""  # a screen


@dataclass(frozen=True)
class Known:
    """The slow work, and the files and settings that it holds for."""

    project: Project
    stamps: Stamps
    survey: "Survey"
    asked: "Asked | None" = None
    samples: list[int] = field(default_factory=list)  # each line's rows in a sheet for its engines


@dataclass(frozen=True)
class View:
    """What a screen can show. The survey and the answer are None until they are worked out."""

    project: Project
    known: Known | None = None
    answer: "Answer | None" = None
    failure: Notice | None = None  # why they will not be


def with_rehearsal(project: Project) -> Project:
    return project.changed(lines=tuple(line.changed(rehearse=True) for line in project.lines))


def _consent(job: Job, requests: "Requests") -> None:
    text = (
        f"DaP is about to send {requests.count:,} requests with your text to {requests.url}. That is about "
        f"{requests.tokens_in:,} tokens in and {requests.tokens_out:,} out, which the service may charge for."
    )
    job.confirm(Question(text, f"Send {requests.count:,} requests"))


def _with_consent(work: Callable[[Job], str | None], job: Job) -> str | None:
    from dap.systems.consent import asking_first

    with asking_first(partial(_consent, job)):
        return work(job)


class Desk:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.plan = PlanFile(folder)
        self.worker = Worker()
        self.notices: dict[str, Notice] = {}  # by form
        self._known: Known | None = None
        self._answered: tuple[Asked, Project, Answer] | None = None
        self._failed: dict[bool, tuple[Project, Stamps, Notice]] = {}  # by whether an answer was wanted

    def stamps(self, project: Project) -> Stamps:
        """Of all that an answer reads. Refuses what lies outside the folder."""
        from dap.books.shelf import signposted

        folder = self.folder
        homes = [folder.batches, *folder.adapted.glob("*")]
        for home in (folder.adapted, *homes):
            for books in signposted(folder.inside(home)):
                folder.inside(books)
        waiting = filter(None, map(folder.waiting_sample, project.lines))
        return folder.stamps([*paths_of(project), *waiting, *sorted(folder.root.glob("*.orders"))])

    def _signature(self, project: Project) -> str:
        """Of what a rehearsal rests on. An order does not change that."""
        facts = [slow_settings(project), self.folder.stamps(paths_of(project))]
        return hashlib.sha256(repr(facts).encode(errors="replace")).hexdigest()

    def mark_rehearsed(self, project: Project) -> None:
        """Its runs are in the cache, so asking with the rehearsal again is quick."""
        _REHEARSED.write(self.folder.rehearsed, {"of": self._signature(project)})

    def as_asked(self, project: Project) -> Project:
        with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
            if _REHEARSED.read(self.folder.inside(self.folder.rehearsed))["of"] == self._signature(project):
                return with_rehearsal(project)
        return project

    def read(self, project: Project) -> None:
        from dap.books.books import read_books
        from dap.path.survey import survey

        stamps = self.stamps(project)
        self._known = Known(project, stamps, survey(read_books(project)))

    def ask(self, project: Project) -> "Answer":
        from dap.path.asking import ask
        from dap.path.engine_sheet import sample_sources
        from dap.path.survey import survey

        stamps = self.stamps(project)
        asked = ask(project)
        answer = self._answer(asked, project)
        waiting = self.folder.waiting_sample
        samples = [
            len(sample_sources(asked.books, line, waiting(line))) if line.engine else 0 for line in project.lines
        ]
        self._known = Known(project, stamps, survey(asked.books), asked, samples)
        return answer

    def _answer(self, asked: "Asked", project: Project) -> "Answer":
        last = self._answered
        if not (last and last[0] is asked and last[1] == project):
            last = self._answered = (asked, project, asked.answer(project))
        return last[2]

    def check_quickly(self, project: Project) -> bool:
        """Answers a changed project, if that takes no slow work."""
        project = self.as_asked(project)
        asked = self._known.asked if self._known else None
        if asked and asked.serves(project):
            self._answer(asked, project)
            return True
        return False

    def start(
        self,
        form: str,
        title: str,
        key: Hashable,
        work: Callable[[Job], str | None],
        tidy: Callable[[], object] = lambda: None,
    ) -> None:
        """How it ends is told beside the form."""

        def ended(_: Job, outcome: str | DapError | None) -> None:
            if isinstance(outcome, DapError):
                self.notices[form] = Notice(outcome.marked, is_error=True)
            elif outcome:
                self.notices[form] = Notice(outcome)
            tidy()

        self.worker.submit(Job(title, (form, key), partial(_with_consent, work), ended))

    def _work_out(self, project: Project, stamps: Stamps, wants_answer: bool) -> None:
        def work(_: Job) -> None:
            if wants_answer:
                self.ask(project)
            else:
                self.read(project)

        def ended(job: Job, outcome: str | DapError | None) -> None:
            if outcome is None or job.gave_way:
                return
            notice = Notice(outcome.marked, is_error=True) if isinstance(outcome, DapError) else Notice(outcome)
            self._failed[wants_answer] = (project, stamps, notice)
            if wants_answer:
                self.folder.rehearsed.unlink(missing_ok=True)

        title = "Working out the answer" if wants_answer else "Reading your files"
        self.worker.submit(Job(title, None, partial(_with_consent, work), ended, is_automatic=True))

    def unseen(self, warnings: Iterable[str]) -> list[str]:
        """Without those that the screens show already, beside the files that they are about."""
        seen = self._known.survey.warnings if self._known else ()
        return [each for each in dict.fromkeys(warnings) if each not in seen]

    def try_again(self) -> None:
        self._failed.clear()

    def view(self, wants_answer: bool) -> View:
        """Sets about what is lacking. Raises `DapError` for a plan that cannot be used."""
        project = self.as_asked(self.plan.project())
        if not project.lines[0].files:
            return View(project)
        stamps = self.stamps(project)
        known = self._known
        if not (known and known.stamps == stamps and slow_settings(known.project) == slow_settings(project)):
            known = None
        if known and known.asked and known.asked.serves(project):
            try:
                return View(project, known, self._answer(known.asked, project))
            except DapError as error:
                return View(project, known, failure=Notice(error.marked, is_error=True))
        if known and not wants_answer:
            return View(project, known)
        failed = self._failed.get(wants_answer)
        if failed and failed[:2] == (project, stamps):
            return View(project, known, failure=failed[2])
        self._work_out(project, stamps, wants_answer)
        return View(project, known)
