"""A form with files, streamed into the project's folder. The web library would spool them elsewhere, at any size."""

import re
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from fastapi import Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from dap.errors import DapError

_NAME_BYTES = 150
_FIELD_BYTES = 10_000
_MOST_PARTS = 5_000
_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")  # of Windows


def safe_name(given: str) -> str:
    """One name that any system can hold, and no reader takes for a hidden file's. The suffix survives."""
    name = re.split(r"[/\\]", given)[-1]
    name = "".join(each if each.isprintable() and each not in '<>:"|?*⟦⟧' else "_" for each in name)
    name = name.encode()[-_NAME_BYTES:].decode(errors="ignore").strip(". ") or "file"
    return f"_{name}" if _DEVICES.match(name) else name


@dataclass
class Upload:
    stage: Path
    fields: dict[str, str] = field(default_factory=dict)
    files: dict[str, list[Path]] = field(default_factory=dict)  # by their field, which has a folder in the stage


class _Receiver:
    """The parser's callbacks."""

    def __init__(self, upload: Upload) -> None:
        self._upload = upload
        self._parts = 0
        self._headers = b""
        self._value = b""
        self._field = ""
        self._file: IO[bytes] | None = None
        self.is_complete = False

    def _header(self, data: bytes, start: int, end: int) -> None:
        self._headers += data[start:end]
        if len(self._headers) > _FIELD_BYTES:
            raise DapError("a file's name is too long; rename it")

    def _header_end(self) -> None:
        self._headers += b"\n"

    def _open(self) -> None:
        self._parts += 1
        if self._parts > _MOST_PARTS:
            raise DapError(f"these are over {_MOST_PARTS:,} files; put them in a zip")
        disposition = next((each for each in self._headers.split(b"\n") if each.startswith(b"form-data")), b"")
        _, options = parse_options_header(disposition)
        self._field = re.sub(r"\W", "", options.get(b"name", b"").decode("ascii", "ignore"))[:30] or "file"
        if not (given := options.get(b"filename")):
            return
        path = self._upload.stage / self._field / safe_name(given.decode(errors="replace"))
        if path.exists():
            raise DapError(f"two of these files are called {path.name}; add them one after the other, or as a zip")
        path.parent.mkdir(exist_ok=True)
        self._file = path.open("xb")
        self._upload.files.setdefault(self._field, []).append(path)

    def _data(self, data: bytes, start: int, end: int) -> None:
        if self._file:
            from dap.text.readers.files.unpacking import check_size

            check_size(Path(self._file.name).name, self._file.tell() + end - start)
            self._file.write(data[start:end])
        elif len(value := self._value + data[start:end]) > _FIELD_BYTES:
            raise DapError(f"a field is longer than {_FIELD_BYTES:,} characters; shorten it")
        else:
            self._value = value

    def close(self) -> None:
        if self._file:
            self._file.close()
        elif self._field:
            self._upload.fields[self._field] = self._value.decode(errors="replace")
        self._file = None
        self._headers = self._value = b""
        self._field = ""

    def _end(self) -> None:
        self.is_complete = True

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_header_value": self._header,
                "on_header_end": self._header_end,
                "on_headers_finished": self._open,
                "on_part_data": self._data,
                "on_part_end": self.close,
                "on_end": self._end,
            },
        )


async def _chunks(request: Request) -> AsyncIterator[bytes]:
    """They also end where the browser goes away."""
    while True:
        message = await request.receive()
        yield message.get("body", b"")
        if not message.get("more_body"):
            return


async def receive(request: Request, stage: Path) -> Upload:
    upload = Upload(stage)
    receiver = _Receiver(upload)
    options = parse_options_header(request.headers.get("content-type"))[1]
    chunks = _chunks(request)
    try:
        parser = receiver.parser(options.get(b"boundary", b"none"))
        async for chunk in chunks:
            parser.write(chunk)
    except FormParserError:
        receiver.is_complete = False
    finally:
        receiver.close()
        async for _ in chunks:  # a browser reads no refusal before it has sent everything
            pass
    if not receiver.is_complete:
        raise DapError("the files did not arrive whole, and none was kept; add them again")
    if not upload.files:
        raise DapError("no file was chosen; choose one, or drop it here")
    return upload
