"""Files, folders, archives and standard input as open documents."""

import bz2
import gzip
import lzma
import os
import re
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, Any

from dap.errors import DapError
from dap.text.readers import limits
from dap.text.readers.document import Document
from dap.text.readers.formats import format_by_name
from dap.text.readers.options import ReadOptions

_PACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
}
_ARCHIVES = (".zip", ".mqxlz")
_DAMAGE = (EOFError, OSError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, NotImplementedError)


def documents(inputs: Sequence[str | Path], options: ReadOptions, passed_over: list[str]) -> Iterator[Document]:
    """Open each file in turn. The files of a folder or archive that are in no known format go to `passed_over`."""
    seen = set()
    for given in inputs:
        if str(given) == "-":
            yield from _contents(Document("standard input", "standard input", sys.stdin.buffer, options), passed_over)
            continue
        for path, origin in _files(Path(given), passed_over):
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                with _open(path) as stream:
                    yield from _contents(Document(str(path), origin, stream, options), passed_over)


def _open(path: Path) -> IO[bytes]:
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise _too_large(str(path))
        return path.open("rb")
    except OSError as error:
        raise DapError(f"cannot read {path}: {error.strerror}; check its name and permissions") from error


def _too_large(name: str) -> DapError:
    return DapError(f"{name} is over the limit of {limits.FILE_BYTES / 1e9:g} GB a file; split it into smaller files")


def _files(given: Path, passed_over: list[str]) -> Iterator[tuple[Path, str]]:
    if not given.is_dir():
        yield given, given.name
        return
    for folder, subfolders, names in os.walk(given, onerror=lambda error: passed_over.append(error.filename)):
        subfolders[:] = sorted(name for name in subfolders if not _hidden(name))
        for path in (Path(folder, name) for name in sorted(names) if not _hidden(name)):
            if path.is_file() and (format_by_name(path.name) or path.suffix.lower() in _ARCHIVES):
                yield path, path.relative_to(given).as_posix()
            else:
                passed_over.append(str(path))


def _hidden(name: str) -> bool:
    """Dot files, Office's lock files, and the shadow folder that macOS adds to archives."""
    return name.startswith((".", "~$", "__MACOSX"))


def _contents(document: Document, passed_over: list[str]) -> Iterator[Document]:
    with _seekable(document) as document.stream, _unpacked(document) as document.stream:
        if document.head(4) != b"PK\x03\x04":
            yield document
            return
        with _damage_named(document.name):
            archive = zipfile.ZipFile(document.stream)
        _check_unpacked(document.name, sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.xml" in archive.namelist():
            document.format = "xlsx"
            yield document
        elif {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise DapError(f"{document.name} is a kind of document that DaP cannot read; save it as text or XLSX")
        else:
            yield from _members(archive, document, passed_over)


def _members(archive: zipfile.ZipFile, outer: Document, passed_over: list[str]) -> Iterator[Document]:
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        name, origin = f"{outer.name}/{member.filename}", f"{outer.origin}/{member.filename}"
        if member.is_dir() or any(map(_hidden, PurePath(member.filename).parts)):
            continue
        if not format_by_name(name):
            passed_over.append(name)
            continue
        if member.flag_bits & 1:
            raise DapError(f"{outer.name} has a password; unpack it first")
        with _damage_named(name):
            stream = archive.open(member)
            while stream.read(2**20):  # reaches the checksum before any text is believed
                pass
        with stream:
            inner = Document(name, origin, stream, outer.options)
            if inner.head(4) == b"PK\x03\x04" and format_by_name(name) != "xlsx":
                raise DapError(f"{name} is an archive inside an archive; unpack it first")
            yield from _contents(inner, passed_over)


@contextmanager
def _seekable(document: Document) -> Iterator[IO[bytes]]:
    if document.stream.seekable():
        yield document.stream
        return
    with tempfile.TemporaryFile() as copy:
        while block := document.stream.read(2**20):
            copy.write(block)
            if copy.tell() > limits.FILE_BYTES:
                raise _too_large(document.name)
        yield copy


@contextmanager
def _unpacked(document: Document) -> Iterator[IO[bytes]]:
    start = document.head(10)
    packer = next((packer for magic, packer in _PACKERS.items() if re.match(magic, start)), None)
    if packer is None:
        yield document.stream
        return
    with packer(document.stream) as stream:
        # Unpacking is far quicker than parsing, so a dry run finds damage and excess early.
        with _damage_named(document.name):
            size = stream.seek(limits.UNPACKED_BYTES + 1)
        _check_unpacked(document.name, size)
        yield stream


def _check_unpacked(name: str, size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise DapError(f"{name} unpacks to more than the limit of {limits.UNPACKED_BYTES / 1e9:g} GB; split it")


@contextmanager
def _damage_named(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise DapError(f"{name} is damaged or cut short ({error}); copy or export it again") from error
