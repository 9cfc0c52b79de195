"""A chat endpoint on this machine that answers as a test tells it to."""

import json
import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from tempfile import TemporaryDirectory
from unittest import mock


def completion(content, finish="stop", **more):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **more}}
    return 200, {"model": "mock-1", "choices": [choice], "usage": {"prompt_tokens": 70, "completion_tokens": 9}}, {}


def error(status, message, code=None, **headers):
    return status, {"error": {"message": message, "code": code}}, {k.replace("_", "-"): v for k, v in headers.items()}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(body)
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        status, answer, headers = self.server.answer(body) if self.path == "/v1/chat/completions" else error(404, "no")
        content = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_):
        """A client that has timed out has gone."""


@contextmanager
def serving(answer, tls=None):
    """`answer` turns a request's body into a status, a body and headers. Replies are stored in a new folder."""
    with _Server(("127.0.0.1", 0), _Handler) as server, TemporaryDirectory() as data:
        server.answer, server.requests, server.headers = answer, [], []
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/v1"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            with mock.patch.dict(os.environ, DAP_DATA=data):
                yield server
        finally:
            server.shutdown()
