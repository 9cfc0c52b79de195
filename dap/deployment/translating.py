"""Translating one file with a system, in parts that are saved, so that a stopped run goes on where it was."""

import hashlib
import importlib
import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from dap.deployment.codes import shown, translated
from dap.deployment.deployed import Deployed
from dap.deployment.files.base import Opened
from dap.errors import DapError
from dap.progress import say, working
from dap.storage.writing import write_bytes
from dap.text.readers import ReadOptions, check_language
from dap.text.readers.aligned import single_file
from dap.text.readers.dispatch import identify
from dap.text.readers.document import Document, counted, some
from dap.text.readers.formats import format_by_name
from dap.trials.progress import part_of

_MODULES = {"text": "text", "xliff": "xliff", "csv": "tables", "tsv": "tables", "xlsx": "tables"}


@dataclass(frozen=True)
class Translated:
    rows: list[tuple[str, str, str]]  # each translated segment's place, source and translation
    left_alone: int  # segments that had a translation, or are locked
    mended: list[str]  # the places of those whose placeholders were put back
    failed: list[str]  # the places of those for which the system gave nothing
    warnings: list[str]


class _Saved:
    """A system whose translations so far lie in a hidden file beside the output, a part on each line."""

    def __init__(self, system: Deployed, out: Path | None) -> None:
        self._system = system
        self._texts: dict[str, str | None] = {}
        self.cut = 0
        self.warnings: list[str] = []
        name = hashlib.sha256(ascii((system.identity, out and out.name)).encode()).hexdigest()[:12]
        self._file = out.with_name(f".{name}.translated") if out else None
        for line in self._file.read_bytes().splitlines() if self._file and self._file.is_file() else ():
            with suppress(ValueError, TypeError):  # a part that was being written as the run was killed
                self._add(*json.loads(line))
        if self._texts:
            say(f"Going on from the {counted(len(self._texts), 'translation')} of a run that was stopped.")

    def _add(self, texts: dict[str, str | None], cut: int) -> None:
        self._texts.update(texts)
        self.cut += cut

    def _translate_part(self, segments: Sequence[str]) -> None:
        output = self._system.translate(segments)
        texts = dict(zip(segments, output.texts, strict=True))
        self._add(texts, output.cut)
        self.warnings += (each for each in output.warnings if each not in self.warnings)
        if self._file and self._system.part_size:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with self._file.open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps([texts, output.cut]))

    def translate(self, segments: Sequence[str]) -> list[str | None]:
        new = [each for each in segments if each not in self._texts]
        size = (self._system.part_size or len(new)) if new else 1
        if len(new) > size:
            new.sort(key=len, reverse=True)  # a part of like lengths has little padding
        with working("Translating", sum(map(len, new))) as task:
            for at in range(0, len(new), size):
                part = new[at : at + size]
                with part_of(task, sum(map(len, part))):
                    self._translate_part(part)
        return [self._texts[each] for each in segments]

    def remove(self) -> None:
        if self._file:
            self._file.unlink(missing_ok=True)


def _format(document: Document) -> str:
    """A line with a tab in it is still a line, unless the file's name or the user says that it is a table."""
    stated = document.options.format or format_by_name(document.name)
    if stated == "markdown" or not document.head(1):
        return "text"
    found = identify(document)
    return "text" if found == "tsv" and stated != "tsv" else found


def _opened(document: Document, out: Path | None) -> Opened:
    name = _format(document)
    if name not in _MODULES:
        raise DapError(
            f"{document.name} is read as {name}, which DaP cannot write; give plain text, XLIFF, CSV, TSV or XLSX"
        )
    if out is None and name == "xlsx":
        raise DapError("a workbook cannot be printed; name the new one with ⟦out⟧")
    wanted = format_by_name(out.name) if out else None
    if wanted in _MODULES and wanted != name and wanted != format_by_name(document.name):
        raise DapError(f"the translation of {document.name} is {name} too; give ⟦out⟧ a name that says so")
    opened: Opened = importlib.import_module(f"dap.deployment.files.{_MODULES[name]}").opened(document)
    if not opened.segments and opened.left_alone:
        raise DapError(f"every segment of {document.name} is translated or locked; give a file with empty targets")
    if not opened.segments:
        raise DapError(f"{document.name} holds no text; give a segment on each line, XLIFF or a table")
    return opened


def _warnings(mended: list[str], failed: list[str], cut: int) -> list[str]:
    warnings = []
    if mended:
        warnings.append(
            f"The system lost a placeholder or tag in {counted(len(mended), 'segment')}, and DaP put it back; "
            f"check {some(mended)}."
        )
    if failed:
        warnings.append(f"The system gave no translation of {counted(len(failed), 'segment')}: {some(failed)}.")
    if cut:
        warnings.append(f"The model's length limit cut {counted(cut, 'translation')} short.")
    return warnings


def translate_file(system: Deployed, file: str | Path, out: Path | None, options: ReadOptions) -> Translated:
    """Writes the file again with its translations, to `out` or else to standard output."""
    with single_file(file, replace(options, pair=system.pair)) as document:
        opened = _opened(document, out)
    sources = list(map(shown, opened.segments))
    check_language(sources, system.pair.source, f"the text of {document.name}")
    saved = _Saved(system, out)
    found = translated(opened.segments, saved.translate)
    content = opened.filled([each.pieces if each else None for each in found])
    if out:
        write_bytes(out, content)
    else:
        sys.stdout.buffer.write(content)
    saved.remove()
    placed = list(zip(opened.places, sources, found, strict=True))
    rows = [(place, source, shown(each.pieces)) for place, source, each in placed if each]
    mended = [place for place, _, each in placed if each and each.is_mended]
    failed = [place for place, _, each in placed if not each]
    warnings = document.warnings + _warnings(mended, failed, saved.cut) + saved.warnings
    return Translated(rows, opened.left_alone, mended, failed, warnings)
