"""Bilingual files of several languages, as a memory or a folder of returned batches holds them."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from dap.errors import DapError
from dap.text.readers import ReadOptions, check_language
from dap.text.readers.document import Unit
from dap.text.readers.language_tags import distance
from dap.text.readers.walk import FileReport, Walk


def reads_as(translations: Sequence[str], language: str) -> bool:
    try:
        check_language(translations, language, "")
    except DapError:
        return False
    return True


def _is_into(language: str, file: FileReport, units: Sequence[Unit], only: bool) -> bool:
    if file.target_languages:
        return any(distance(code, language) is not None for code in file.target_languages)
    translations = [unit.target for unit in units if unit.target]
    return only or (bool(translations) and reads_as(translations, language))


def read_into(inputs: Sequence[Path], options: ReadOptions, only: bool) -> tuple[dict[str, list[Unit]], list[str]]:
    """The units of each file that is in the pair's target language, and warnings.

    A file that names no language is told by its translations, unless that one is the plan's `only` language.
    """
    assert options.pair is not None
    walk, found = Walk([path for path in inputs if path.is_file() or any(path.iterdir())], options), defaultdict(list)
    for unit, _ in walk.units():
        found[len(walk.files)].append(unit)
    files = {file.name: (file, found[at]) for at, file in enumerate(walk.files)}
    own = {name: units for name, (file, units) in files.items() if _is_into(options.pair.target, file, units, only)}
    foreign = tuple(f"{name}:" for name in files.keys() - own.keys())
    return own, [warning for warning in walk.warnings if not warning.startswith(foreign)]
