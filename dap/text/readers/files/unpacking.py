"""Pipes and compressed files as streams that can be read again."""

import bz2
import gzip
import lzma
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from dap.errors import DapError
from dap.text.readers import limits
from dap.text.readers.document import Document, damage_named

_PACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
}


def check_size(name: str, size: int) -> None:
    if size > limits.FILE_BYTES:
        raise DapError(
            f"{name} is over the limit of {limits.FILE_BYTES / 1e9:g} GB a file; split it into smaller files"
        )


@contextmanager
def seekable(document: Document) -> Iterator[IO[bytes]]:
    if document.stream.seekable():
        yield document.stream
        return
    with tempfile.TemporaryFile() as copy:
        while block := document.stream.read(2**20):
            copy.write(block)
            check_size(document.name, copy.tell())
        yield copy


@contextmanager
def unpacked(document: Document) -> Iterator[IO[bytes]]:
    start = document.head(10)
    packer = next((packer for magic, packer in _PACKERS.items() if re.match(magic, start)), None)
    if packer is None:
        yield document.stream
        return
    with packer(document.stream) as stream:
        # Unpacking is far quicker than parsing, so a dry run finds damage and excess early.
        with damage_named(document.name):
            size = stream.seek(limits.UNPACKED_BYTES + 1)
        check_unpacked(document.name, size)
        yield stream


def check_unpacked(name: str, size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise DapError(f"{name} unpacks to more than the limit of {limits.UNPACKED_BYTES / 1e9:g} GB; split it")
