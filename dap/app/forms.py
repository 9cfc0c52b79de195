"""What the pages' forms do. Each leads back to a screen, which tells how it ended beside the form."""

import re
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from dap.app import adding, doing, fields, uploads
from dap.app.desk import Desk, Notice
from dap.app.jobs import Job
from dap.app.plan import Table
from dap.app.screens import SCREENS
from dap.app.uploads import Upload
from dap.errors import DapError
from dap.project import Line, Project

_Form = Mapping[str, str]
_MAY_HOLD_A_KEY = re.compile(r"//.*[@?#]")  # such an address is not shown again
_QUICK = 0.2  # seconds, within which a job shows no progress


def _line(desk: Desk, upload: Upload) -> Line:
    return doing.line_named(desk.plan.project(), upload.fields.get("line", ""))


@dataclass(frozen=True)
class _Action:
    title: str
    work: Callable[[Desk, Job, _Form], str | None]


_ACTIONS = {
    "demo": _Action("Setting up the demo", lambda desk, job, form: adding.demo(desk)),
    "clear-demo": _Action("Clearing the demo", lambda desk, job, form: adding.clear_demo(desk)),
    "remove": _Action("Removing the file", lambda desk, job, form: adding.remove(desk, form["path"])),
    "order": _Action("Ordering", lambda desk, job, form: doing.order(desk, form["quote"], form.get("format"))),
    "order-sample": _Action(
        "Ordering a sample", lambda desk, job, form: doing.order_sample(desk, job, form["line"], form["sentences"])
    ),
    "reissue": _Action("Writing what is still out", lambda desk, job, form: doing.reissue(desk, form.get("format"))),
    "cancel-order": _Action(
        "Cancelling an order", lambda desk, job, form: doing.cancel_order(desk, job, form["order"])
    ),
    "rehearse": _Action("Rehearsing", lambda desk, job, form: doing.rehearse(desk)),
    "adapt": _Action(
        "Adapting",
        lambda desk, job, form: doing.adapt(desk, form["line"], form["into"], form.get("engine", ""), form["way"]),
    ),
}
_UPLOADS: dict[str, Callable[[Desk, Upload], str]] = {
    "text": adding.text,
    "memory": adding.memory,
    "glossary": adding.glossary,
    "deliveries": adding.deliveries,
    "sample": lambda desk, upload: adding.sample(desk, upload, _line(desk, upload)),
    "sheet": lambda desk, upload: adding.sheet(desk, upload, _line(desk, upload)),
    "outputs": lambda desk, upload: doing.score(desk, upload, upload.fields.get("line", "")),
}


class _Typed(dict[str, str]):
    def __missing__(self, name: str) -> str:
        raise DapError(f"the form lacks its field {name}; reload the page, and try again")


def _check_settings(desk: Desk, project: Project, changed: list[fields.Field]) -> None:
    """A system is checked before it is saved, so that an address with a key in it never is."""
    if desk.check_quickly(project):
        return
    if any(field.setting == "target" for field in changed):
        from dap.decision.question import goal_of

        for line in project.lines:
            goal_of(project, line)
    if any(line.engine or line.url for line in project.lines):
        from dap.path.systems import opened_systems

        with opened_systems() as systems:
            for line in project.lines:
                if line.engine or line.url:
                    systems.of(line)
    if any(field.setting not in fields.ON_THE_ANSWER for field in changed):
        desk.worker.make_way()


def save_settings(desk: Desk, name: str, form: _Form) -> None:
    """Only what differs from the page's own `was` is saved, so that a stale tab undoes nothing."""
    typed = {key: value for key, value in form.items() if value != form.get(f"was:{key}")}
    changed: list[fields.Field] = []
    is_checking = False

    def edit(document: Table) -> None:
        nonlocal is_checking
        given = [field for group in fields.forms(document).values() for field in group if field.name in typed]
        for field in sorted(given, key=lambda field: field.setting == "rate_unit"):  # which renames the rates' keys
            changed.append(field)
            fields.write(document, field, typed[field.name])
        is_checking = True

    try:
        desk.plan.project()
        desk.plan.change(edit, lambda project: _check_settings(desk, project, changed))
    except (DapError, OSError) as failure:
        error = failure if isinstance(failure, DapError) else DapError(str(failure))
        typed = {key: value for key, value in typed.items() if not _MAY_HOLD_A_KEY.search(value)}
        named = [field for setting in error.settings for field in changed if field.setting == setting]
        beside = (named or changed) if is_checking else changed[-1:]
        desk.notices[name] = Notice(error.marked, True, beside[0].name if beside else "", typed)


def _without_stage(error: DapError, upload: Upload) -> DapError:
    """Messages call files by their own names."""
    message = error.marked
    for field, files in upload.files.items():
        folder = upload.stage / field
        message = message.replace(str(folder / "_")[:-1], "").replace(str(folder), files[0].name)
    return DapError(message)


def _tidy(stage: Path) -> None:
    shutil.rmtree(stage.parent, ignore_errors=True)


def _start_upload(desk: Desk, name: str, kind: str, upload: Upload) -> None:
    def work(_: Job) -> str:
        try:
            return _without_stage(DapError(_UPLOADS[kind](desk, upload)), upload).marked
        except DapError as error:
            raise _without_stage(error, upload) from error

    desk.start(name, "Reading your files", upload.stage, work, lambda: _tidy(upload.stage))


def router(desk: Desk) -> APIRouter:
    """Each address has the `screen` to go back to, and the `form` that a notice belongs beside."""
    routes = APIRouter()

    async def back(screen: str, patience: float = _QUICK) -> RedirectResponse:
        await run_in_threadpool(desk.worker.wait, patience)
        return RedirectResponse(screen if screen in SCREENS else "start", 303)

    async def fields_of(request: Request) -> _Typed:
        return _Typed({key: str(value) for key, value in (await request.form(max_files=0)).items()})

    @routes.post("/settings")
    async def settings(request: Request, screen: str = "", form: str = "") -> RedirectResponse:
        typed = await fields_of(request)
        desk.notices.clear()
        await run_in_threadpool(save_settings, desk, form, typed)
        return await back(screen, 0)

    @routes.post("/do")
    async def do(request: Request, action: str, screen: str = "", form: str = "") -> RedirectResponse:
        if not (chosen := _ACTIONS.get(action)):
            raise HTTPException(404)
        typed = await fields_of(request)
        desk.notices.clear()
        desk.start(form, chosen.title, (action, *typed.items()), lambda job: chosen.work(desk, job, typed))
        return await back(screen)

    @routes.post("/upload")
    async def upload(request: Request, kind: str, screen: str = "", form: str = "") -> RedirectResponse:
        if kind not in _UPLOADS:
            raise HTTPException(404)
        desk.notices.clear()
        stage = None
        try:
            stage = desk.folder.new_stage()
            _start_upload(desk, form, kind, await uploads.receive(request, stage))
            stage = None
        except (DapError, OSError) as error:
            desk.notices[form] = Notice(getattr(error, "marked", str(error)), is_error=True)
        finally:
            if stage:
                _tidy(stage)
        return await back(screen)

    @routes.post("/job")
    async def job(request: Request, screen: str = "") -> RedirectResponse:
        typed = await fields_of(request)
        current = desk.worker.current
        if current and typed.get("cancel") == current.id:
            current.cancel()
        elif current and "agree" in typed:
            current.agree(typed["agree"])
        elif "again" in typed:
            desk.try_again()
        return await back(screen)

    return routes
