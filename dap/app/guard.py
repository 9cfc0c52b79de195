"""The door: only this machine's browser gets in, with the token that opens the path of every address."""

import secrets
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from fastapi import Request
from fastapi.responses import PlainTextResponse

_Message = MutableMapping[str, Any]
_Receive = Callable[[], Awaitable[_Message]]
_Send = Callable[[_Message], Awaitable[None]]

# Plotly writes styles of its own. A cookie would also go to every other port of this machine, so there is none.
_HEADERS = {
    b"content-security-policy": b"default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    b"img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    b"referrer-policy": b"same-origin",
    b"x-content-type-options": b"nosniff",
    b"cross-origin-resource-policy": b"same-origin",
    b"cache-control": b"no-store",
}


class Guard:
    def __init__(self, app: Callable[[_Message, _Receive, _Send], Awaitable[None]], token: str, port: int) -> None:
        self._app = app
        self._token = token.encode()
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]

    def _objection(self, request: Request) -> str | None:
        host = request.headers.get("host")
        if host not in self._hosts:
            return "DaP answers only at the address in its link."
        if request.headers.get("origin") not in (None, f"http://{host}"):
            return "DaP takes no request from another site."
        token = request.scope["path"][1:].partition("/")[0]
        if not secrets.compare_digest(token.encode(errors="replace"), self._token):
            return "Open the link that DaP printed when it started. Each start has a new one."
        return None

    async def __call__(self, scope: _Message, receive: _Receive, send: _Send) -> None:
        async def send_with_headers(message: _Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = list((_HEADERS | dict(message["headers"])).items())
            await send(message)

        if scope["type"] != "http":
            return
        if objection := self._objection(Request(scope)):
            await PlainTextResponse(objection, 403)(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)
