"""The five screens. Their sentences and tables are the report's."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from dap.app import adding, doing, fields
from dap.app.desk import Desk, View
from dap.app.folder import files_in
from dap.app.plan import is_example
from dap.errors import DapError, spelled, spelling
from dap.estimates import Estimate
from dap.project import Project
from dap.project.plan_file import UNITS
from dap.systems.vendors import products
from dap.text.languages import english_name

if TYPE_CHECKING:
    from dap.answer import Answer, LineAnswer
    from dap.report.tables import Table

SCREENS = {"start": "Start", "answer": "Answer", "evidence": "Evidence", "orders": "Orders", "results": "Results"}
_REPORT = ("advice", "grounds", "questions", "summary", "tables", "wording")
_MOST_LISTED = 200  # files in one list


@dataclass(frozen=True)
class Listed:
    name: str  # within the project's folder
    shown: str
    count: int | None  # of its segments or translations; None until it is read
    is_removable: bool


@dataclass(frozen=True)
class Next:
    """The one thing to do next, and the screen where it is done."""

    screen: str
    sentence: str
    button: str


def _of_line(line: "LineAnswer") -> Iterator[Next]:
    for step in line.steps:
        if step.kind == "score":
            yield Next("results", "Have the old and the adapted engine translate the test set.", "Prove the gain")
        elif step.kind == "adapt" and step.is_due:
            yield Next("results", "Adapt on the translations that you have, and measure the gain.", "Go on to adapt")
        elif step.kind == "sheet":
            yield Next("evidence", "Have your engine translate a slice of your memory.", "Get the sheet")
        elif step.kind == "order" and (line.order_sentences or line.order_test_sentences):
            what = "the translations" if line.order_sentences else "the test set"
            yield Next("orders", f"Order {what}. You see the price before you confirm.", "Review the order")


def _next_steps(answer: "Answer") -> Iterator[Next]:
    """Of the lines' first steps, an order comes first, as the headline is about it."""
    firsts = [step for line in answer.lines for step in islice(_of_line(line), 1)]
    yield from sorted(firsts, key=lambda step: step.screen != "orders")
    if answer.still_out:
        yield Next("orders", "Send out the batches, and bring back the translations.", "Go to the orders")
    if any(step.month for _, step in answer.steps):
        yield Next("start", "Add your post-edits as a translation memory, as they come in.", "Add post-edits")
    yield Next("results", "There is nothing to order now. Take the answer to whoever signs.", "Get the page")


def _listed(desk: Desk, view: View, paths: list[Path], counts: dict[Path, int] | None) -> list[Listed]:
    """A zip counts what its members hold."""
    found: list[Listed] = []
    for path in dict.fromkeys(paths):
        for file in files_in(path):
            if len(found) == _MOST_LISTED:
                return found
            count = None if counts is None else counts.get(file, 0)
            shown = file.relative_to(path).as_posix() if path.is_dir() else file.name
            found.append(Listed(desk.folder.name(file), shown, count, adding.is_removable(desk, view.project, file)))
    return found


def _by_file(counts: Iterator[tuple[Path, int]]) -> dict[Path, int]:
    """The members of an archive count for the archive."""
    found: dict[Path, int] = {}
    for path, count in counts:
        file = next((each for each in (path, *path.parents) if os.path.isfile(each)), path)  # noqa: PTH113
        found[file] = found.get(file, 0) + count
    return found


def _domains(desk: Desk, view: View) -> list[dict[str, Any]]:
    """As they are read for the first language."""
    found = []
    for at, line in enumerate(view.project.lines):
        if line.files and line.pair == view.project.pairs[0]:
            read = view.known.survey.lines[at] if view.known else None
            counts = _by_file((Path(file.name), file.segments) for file in read.files) if read else None
            found.append({"name": line.name, "read": read, "files": _listed(desk, view, list(line.files), counts)})
    return found


def _translations(desk: Desk, view: View, paths: list[Path]) -> list[Listed]:
    counts = _by_file(iter(view.known.survey.translations.items())) if view.known else None
    return _listed(desk, view, [path for path in paths if isinstance(path, Path)], counts)


def _batches(desk: Desk, order: str) -> list[Path]:
    files = [file for file in files_in(desk.folder.batches) if file.name.startswith(f"{order}.")]
    return sorted(files, key=lambda file: (file.name.endswith(".analysis.csv"), ".again-" in file.name, len(file.name)))


def _places(estimates: list[Estimate]) -> list[tuple[float, float, float]]:
    """Each range's low end, value and high end, in per cent of one axis for them all."""
    low = min(0, *(each.low for each in estimates))
    width = 1.2 * max(each.high for each in estimates) - low or 1
    return [
        (100 * (each.low - low) / width, 100 * (each.value - low) / width, 100 * (each.high - low) / width)
        for each in estimates
    ]


def _without_p(table: "Table") -> "Table":
    """The sentences give a paired test's verdict, and the signer's page its p."""
    kept = [at for at, heading in enumerate(table.rows[0]) if heading != "paired test"]
    return table._replace(rows=[[row[at] for at in kept] for row in table.rows])


def sentence(message: str) -> str:
    """A message of the command line, with the app's labels."""
    said = spelled(message).strip()
    first = said.partition(" ")[0]
    said = said[0].upper() + said[1:] if first.rstrip(":,").isalpha() and first.islower() else said
    return said if said.endswith((".", "?")) else f"{said}."


@cache
def _templates() -> Environment:
    environment = Environment(loader=PackageLoader("dap.app"), autoescape=True, undefined=StrictUndefined)
    environment.filters |= {"spelled": spelled, "sentence": sentence, "count": "{:,}".format, "without_p": _without_p}
    environment.filters |= {"language": english_name, "places": _places}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _of_answer(view: View) -> dict[str, Any]:
    from dap.app import charts
    from dap.path.confirming import quote
    from dap.path.narrowing import narrowings

    assert view.answer is not None
    assert view.known is not None
    assert view.known.asked is not None
    values: dict[str, Any] = {name: import_module(f"dap.report.{name}") for name in _REPORT}
    values |= {"charts": charts, "quote": quote, "narrowings": partial(narrowings, view.known.asked, view.answer)}
    return values | {"next": next(_next_steps(view.answer))}


def _of_project(desk: Desk, screen: str) -> dict[str, Any]:
    view = desk.view(wants_answer=screen != "start")
    document = desk.plan.document()
    project: Project = view.project
    values = {
        "view": view,
        "project": project,
        "answer": view.answer,
        "has_plan": desk.plan.path.exists(),
        "has_text": bool(project.lines[0].files),
        "is_demo": adding.is_demo(project),
        "has_key": bool(os.environ.get("DAP_API_KEY")),
        "rate_is_example": any(is_example(document, ("rates", unit)) for unit in UNITS),
        "forms": fields.forms(document),
        "products": products(),
        "domains": partial(_domains, desk, view),
        "translations": partial(_translations, desk, view),
        "batches": partial(_batches, desk),
        "files_in": files_in,
        "proof_file": partial(doing.proof_file, desk),
    }
    return values | (_of_answer(view) if view.answer else {})


def rendered(desk: Desk, screen: str) -> str:
    """A notice stays until the next form is sent, or until it has been seen and its screen is left."""
    was_busy = (
        desk.worker.current is not None
    )  # a job that ends while the page is made must be followed by another look
    try:
        values = _of_project(desk, screen) | {"broken": None}
    except (DapError, OSError) as error:
        values = {"broken": getattr(error, "marked", str(error)), "is_demo": False}
    view = values.get("view")
    is_lacking = (
        view and values["has_text"] and not (view.failure or (view.known if screen == "start" else view.answer))
    )
    notices = {form: each for form, each in list(desk.notices.items()) if each.seen_on in ("", screen)}
    for form, notice in list(desk.notices.items()):
        if form in notices:
            notice.seen_on = screen
        else:
            desk.notices.pop(form, None)
    job = desk.worker.current
    values |= {"screen": screen, "screens": SCREENS, "folder": desk.folder, "notices": notices, "job": job}
    values["untold"] = dict(notices)  # each form takes its own from here, and the rest go at the top
    with spelling(fields.label):
        return _templates().get_template("layout.html").render(**values, is_busy=bool(was_busy or job or is_lacking))


def router(desk: Desk) -> APIRouter:
    routes = APIRouter()

    @routes.get("/")
    def home() -> RedirectResponse:
        try:
            has_text = bool(desk.plan.project().lines[0].files)
        except (DapError, OSError):
            has_text = False
        return RedirectResponse("answer" if has_text else "start", 303)

    @routes.get("/{screen}")
    def show(screen: str) -> HTMLResponse:
        if screen not in SCREENS:
            raise HTTPException(404)
        return HTMLResponse(rendered(desk, screen).encode(errors="replace"))

    return routes
