"""Downloading one file, whole or not at all."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from typing import IO
from urllib.error import HTTPError
from urllib.request import urlopen

from dap.errors import DapError
from dap.progress import working

_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1 << 16


class NotOnServer(DapError):
    """The server answered, and has no such file."""


@dataclass(frozen=True)
class Download:
    file: IO[bytes]
    sha256: str


@contextmanager
def downloading(url: str, folder: Path, label: str) -> Iterator[Download]:
    """Hold `url` in a nameless file, which the system reclaims even if the process is killed.

    The file is on the disk of `folder`, because the usual temporary folder is often kept in memory.
    """
    digest = hashlib.sha256()
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            for chunk in _chunks(url, label):
                file.write(chunk)
                digest.update(chunk)
            file.seek(0)
            yield Download(file, digest.hexdigest())
    except OSError as error:
        reason = error.strerror or error
        raise DapError(f"cannot store a download in {folder}: {reason}; free some space or change ⟦out⟧") from error


def _chunks(url: str, label: str) -> Iterator[bytes]:
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            with working(label, response.length) as task:
                while chunk := response.read(_CHUNK_BYTES):
                    task.advance(len(chunk))
                    yield chunk
            # A sized read takes a dropped connection for the end of the file; `length` is what is still owed.
            if response.length:
                raise DapError(f"the download of {url} broke off; check the connection and run the command again")
    except HTTPError as error:
        error.close()
        if error.code == HTTPStatus.NOT_FOUND:
            raise NotOnServer(f"{url} does not exist") from error
        raise DapError(f"{url} answered {error.code} {error.reason}; try again later, or give ⟦mirror⟧") from error
    except (OSError, HTTPException, UnicodeError) as error:
        reason = getattr(error, "reason", error)
        raise DapError(f"cannot download {url}: {reason}; check the connection, or give ⟦mirror⟧") from error
