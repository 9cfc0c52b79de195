"""The files that a page links to: the app's own, the project's, and those that are made from the answer."""

from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse, Response

from dap.app.desk import Desk
from dap.app.doing import line_named
from dap.errors import DapError

if TYPE_CHECKING:
    from dap.answer import Answer

_STATIC = {
    "app.css": ("dap.app", "static/app.css", "text/css"),
    "app.js": ("dap.app", "static/app.js", "text/javascript"),
    "plotly.js": ("plotly", "package_data/plotly.min.js", "text/javascript"),
}
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_NO_SCRIPTS = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def _attachment(content: bytes, name: str, kind: str) -> Response:
    return Response(
        content, media_type=kind, headers={"content-disposition": f"attachment; filename*=utf-8''{quote(name)}"}
    )


def router(desk: Desk) -> APIRouter:
    routes = APIRouter()
    folder = desk.folder

    def answer() -> "Answer":
        if not (found := desk.view(wants_answer=True).answer):
            raise DapError("the answer is being worked out again; go back, and download this when it is there")
        return found

    def within(name: str, *homes: Path) -> Path:
        path = folder.root / name.replace("\0", "")
        resolved = path.resolve()
        if not (any(folder.inside(home).resolve() in resolved.parents for home in homes) and resolved.is_file()):
            raise HTTPException(404)
        return path

    @routes.get("/static/{name}")
    def static(name: str) -> FileResponse:
        if name not in _STATIC:
            raise HTTPException(404)
        package, resource, kind = _STATIC[name]
        headers = {"cache-control": "private, max-age=86400"}  # each start has new addresses
        return FileResponse(str(files(package) / resource), media_type=kind, headers=headers)

    @routes.get("/file")
    def file(path: str) -> FileResponse:
        found = within(path, folder.batches, folder.adapted, folder.proofs)
        return FileResponse(found, media_type="application/octet-stream", filename=found.name)

    @routes.get("/proof")
    def proof(path: str) -> FileResponse:
        headers = {"content-security-policy": _NO_SCRIPTS}
        return FileResponse(within(path, folder.proofs), media_type="text/html", headers=headers)

    @routes.get("/page")
    def page() -> Response:
        from dap.report.page import page

        return _attachment(page(answer()), "translation-plan.html", "text/html")

    @routes.get("/workbook")
    def workbook() -> Response:
        from dap.report.workbook import statement

        return _attachment(statement(answer()), "statement.xlsx", _WORKBOOK)

    @routes.get("/sheet")
    def sheet(line: str) -> Response:
        from dap.path import engine_sheet

        answer()
        known = desk.view(wants_answer=True).known
        if not (known and known.asked):
            raise HTTPException(404)
        books = known.asked.books
        named = line_named(books.project, line)
        content = engine_sheet.sheet(books, named, folder.waiting_sample(named))
        return _attachment(content, f"{line}.engines.xlsx", _WORKBOOK)

    return routes
