"""Files, folders, archives and standard input as open documents."""

import os
import re
import sys
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, TypeAlias

from dap.errors import DapError
from dap.text.readers.document import Document, damage_named
from dap.text.readers.files.settings_files import LIBRARY_FOLDERS
from dap.text.readers.files.siblings import Role, roles
from dap.text.readers.files.unpacking import check_size, check_unpacked, seekable, unpacked
from dap.text.readers.formats import Kind, format_by_name, has_keys, kind_by_name
from dap.text.readers.options import ReadOptions

PassedOver: TypeAlias = defaultdict[str, list[str]]  # names of files, by a reason that follows the word "file"

_ARCHIVES = (".zip", ".mqxlz", ".sdlppx", ".sdlrpx", ".wsxz")
_OFFICE_FOLDERS = {"xl": "xlsx", "word": "docx", "ppt": "pptx"}
_NOT_ENGLISH = "in another language than English (⟦pair⟧ chooses the source)"
_UNKNOWN = "of unknown format"


@dataclass(frozen=True)
class _File:
    name: str
    origin: str
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    named: bool = False
    in_archive: bool = False


def documents(
    inputs: Sequence[str | Path], options: ReadOptions, passed_over: PassedOver, besides: Sequence[str | Path] = ()
) -> Iterator[Document]:
    """Open each file of source text in turn, but for those in `besides`."""
    files: dict[str, _File] = {}
    for given in inputs:
        for file in _listed(given, passed_over):
            files.setdefault(os.path.realpath(file.name), file)
    for path in besides:
        files.pop(os.path.realpath(path), None)
    return _arranged(files.values(), options, passed_over)


def _on_disk(path: Path, origin: str, named: bool = False) -> _File:
    def opened() -> IO[bytes]:
        try:
            check_size(str(path), path.stat().st_size)
            return path.open("rb")
        except OSError as error:
            advice = "check its name and permissions, and close it if another program has it open"
            raise DapError(f"cannot read {path}: {error.strerror}; {advice}") from error

    return _File(str(path), origin, path.stat().st_size if os.path.isfile(path) else 0, opened, named)  # noqa: PTH113


def _listed(given: str | Path, passed_over: PassedOver) -> Iterator[_File]:
    if str(given) == "-":
        yield _File("standard input", "standard input", 0, lambda: nullcontext(sys.stdin.buffer), named=True)
        return
    if not Path(given).is_dir():
        yield _on_disk(Path(given), Path(given).name, named=True)
        return
    closed = "that could not be opened"
    for folder, subfolders, names in os.walk(given, onerror=lambda error: passed_over[closed].append(error.filename)):
        if "adaptation.json" in names and _is_record(Path(folder, "adaptation.json")):
            passed_over["that DaP wrote"] += [str(path) for path in Path(folder).rglob("*") if path.is_file()]
            subfolders.clear()
            continue
        subfolders[:] = sorted(name for name in subfolders if not _hidden(name))
        for path in (Path(folder, name) for name in sorted(names) if not _hidden(name)):
            if path.is_file() and (format_by_name(path.name) or path.suffix.lower() in _ARCHIVES):
                yield _on_disk(path, path.relative_to(given).as_posix())
            else:
                passed_over[_UNKNOWN].append(str(path))


def _is_record(path: Path) -> bool:
    """Whether `dap adapt` wrote this, and so its folder, where a copy of the test set bears no mark."""
    with _on_disk(path, path.name).open() as stream:
        return bool(re.match(rb'\{\s*"format":\s*\d', stream.read(100)))


def _hidden(name: str) -> bool:
    """Dot files, Office's lock files, the shadow folder that macOS adds to archives, and other people's code."""
    return (name.startswith((".", "~$", "__MACOSX")) and name != "..") or name in LIBRARY_FOLDERS


def _roles(files: dict[str, _File], options: ReadOptions) -> dict[str, Role]:
    def is_keyed(name: str, role: Role) -> bool:
        from dap.text.readers.bilingual.po import holds_source

        with _opened(files[name], options, role.language) as document:
            return holds_source(document, bool(role.sibling))

    return roles({name: file.size for name, file in files.items()}, options.pair, is_keyed)


def _neighbour(file: _File, options: ReadOptions) -> tuple[_File | None, str]:
    """The sibling of a file that was named without it, and that sibling's language."""
    path = Path(os.path.abspath(file.name))  # noqa: PTH100 (a link's siblings are beside the link)
    near = {path, *path.parent.glob(f"*{path.suffix}")}
    for folder in path.parents[1:3]:
        inner = path.relative_to(folder).parts[1:]
        near.update(other.joinpath(*inner) for other in folder.glob("*"))
    files = {str(other): _on_disk(other, other.name) for other in near if os.path.isfile(other)}  # noqa: PTH113
    role = _roles(dict(sorted(files.items())), options).get(str(path), Role())
    return files.get(role.sibling or ""), role.sibling_language


def sibling_of(path: Path, options: ReadOptions) -> str | None:
    """The file beside this one that would be read as its translation."""
    sibling, _ = _neighbour(_on_disk(path, path.name), options)
    return sibling.name if sibling else None


def _arranged(listed: Iterable[_File], options: ReadOptions, passed_over: PassedOver) -> Iterator[Document]:
    files = {file.name: file for file in listed}
    found = _roles(files, options)
    siblings = {role.sibling for role in found.values()}
    for name, file in files.items():
        if f"{name}.sdlxliff" in files:
            continue  # Trados keeps each original beside its XLIFF
        if name not in found:
            if name not in siblings and not name.endswith(".sdlxliff"):
                passed_over[f"in a language outside {options.pair}" if options.pair else _NOT_ENGLISH].append(name)
            continue
        role = found[name]
        other = files.get(role.sibling or "")
        language = role.sibling_language
        if not other and file.named and options.pair and has_keys(name):
            other, language = _neighbour(file, options)
        with ExitStack() as stack:
            document = stack.enter_context(_opened(file, options, role.language))
            if other:
                document.sibling = stack.enter_context(_opened(other, options, language))
            yield from _contents(document, file.in_archive, passed_over)


@contextmanager
def _opened(file: _File, options: ReadOptions, language: str) -> Iterator[Document]:
    with file.open() as stream:
        document = Document(file.name, file.origin, stream, options, named=file.named, language=language)
        with seekable(document) as document.stream, unpacked(document) as document.stream:
            yield document


def _contents(document: Document, in_archive: bool, passed_over: PassedOver) -> Iterator[Document]:
    if document.head(4) != b"PK\x03\x04":
        yield document
        return
    with damage_named(document.name):
        archive = zipfile.ZipFile(document.stream)
    check_unpacked(document.name, sum(member.file_size for member in archive.infolist()))
    names = archive.namelist()
    office = next((kind for name in names if (kind := _OFFICE_FOLDERS.get(name.partition("/")[0]))), None)
    if office and ("[Content_Types].xml" in names or "xl/workbook.xml" in names):
        document.format = office
        yield document
    elif {"[Content_Types].xml", "mimetype"} & set(names):
        raise DapError(f"{document.name} is a kind of document that DaP cannot read; save it as text, DOCX or XLSX")
    elif in_archive:
        raise DapError(f"{document.name} is an archive inside an archive; unpack it first")
    else:
        yield from _arranged(_members(archive, document, passed_over), document.options, passed_over)


def _members(archive: zipfile.ZipFile, outer: Document, passed_over: PassedOver) -> Iterator[_File]:
    # The rest of a Trados package is the project's settings, reports and material for reference.
    trados = any(name.endswith(".sdlproj") for name in archive.namelist())
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        inner = member.filename.replace("\\", "/")  # as some Windows programs write it
        name = f"{outer.name}/{inner}"
        origin = f"{outer.origin}/{inner}"
        if member.is_dir() or any(map(_hidden, PurePath(inner).parts)):
            continue
        if trados and kind_by_name(name) is not Kind.BILINGUAL:
            continue
        if not format_by_name(name):
            passed_over[_UNKNOWN].append(name)
        elif member.flag_bits & 1:
            raise DapError(f"{outer.name} has a password; unpack it first")
        else:
            yield _File(name, origin, member.file_size, partial(_member, archive, member, name), in_archive=True)


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> IO[bytes]:
    with damage_named(name):
        stream = archive.open(member)
        while stream.read(2**20):  # reaches the checksum before any text is believed
            pass
    return stream
