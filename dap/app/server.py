"""The app as a process: one folder, one port of this machine, and one link."""

import os
import secrets
import shutil
import socket
import threading
import webbrowser
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import PlainTextResponse

from dap.app import downloads, forms, screens
from dap.app.desk import Desk
from dap.app.fields import label
from dap.app.folder import Folder
from dap.app.guard import Guard
from dap.errors import DapError, spelling

_PARTING = 5  # seconds for a cancelled job to tidy up


def application(desk: Desk, token: str, port: int) -> Guard:
    app = FastAPI(openapi_url=None)
    for module in (downloads, forms, screens):
        app.include_router(module.router(desk), prefix=f"/{token}")

    @app.exception_handler(DapError)
    def refuse(_: Request, error: DapError) -> PlainTextResponse:
        with spelling(label):
            return PlainTextResponse(screens.sentence(error.marked).encode(errors="replace"), 409)

    return Guard(app, token, port)


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise DapError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}; give another ⟦port⟧") from error


def serve(root: Path, port: int, opens_browser: bool) -> None:
    """Until Ctrl-C. It works in the folder, so that messages name files as the plan does."""
    if root.exists() and not root.is_dir():
        raise DapError(f"{root} is a file; give the folder that holds plan.toml, or a new one")
    with _listener(port) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        root.mkdir(parents=True, exist_ok=True)
        os.chdir(root)
        desk = Desk(Folder(Path()))
        shutil.rmtree(desk.folder.incoming, ignore_errors=True)  # what a killed app had not checked yet
        port = listener.getsockname()[1]
        token = secrets.token_urlsafe(24)
        app = application(desk, token, port)
        config = uvicorn.Config(app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=2)
        link = f"http://127.0.0.1:{port}/{token}/"
        print(link, flush=True)
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        try:
            uvicorn.Server(config).run([listener])
        finally:
            desk.worker.stop(_PARTING)
