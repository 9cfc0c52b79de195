"""Nested keys and values as strings: the part that JSON and YAML share."""

from collections.abc import Iterator
from typing import NamedTuple

from dap.errors import DapError
from dap.text.readers import limits
from dap.text.readers.document import Document, Unit
from dap.text.readers.files.siblings import closest, target_among
from dap.text.readers.language_tags import language_of

_PARENT_CHARACTERS = 100  # of a key that is repeated in the place of every value below it


class Leaf(NamedTuple):
    path: tuple[str, ...]
    text: str
    within: tuple[str, ...] = ()


def below(path: tuple[str, ...], key: str, document: Document) -> tuple[str, ...]:
    """The path of what is nested under `key`."""
    if len(path) >= limits.NESTING:
        raise DapError(f"{document.name} is nested deeper than the limit of {limits.NESTING} levels; flatten it")
    return (*path, key[:_PARENT_CHARACTERS])


def _languages(leaves: list[Leaf], level: int, document: Document) -> dict[str, str]:
    """The keys of this level and their codes, if all are languages, as the root of a Rails file is."""
    pair = document.options.pair
    expected = (pair.source, pair.target) if pair else ()
    codes: dict[str, str] = {}
    for path, _, _ in leaves:
        if len(path) < 2:
            return {}
        if (key := path[level]) not in codes:
            if not (code := language_of(key, (*expected, "id", "no")) if len(key) < 12 else None):
                return {}
            codes[key] = code
    return codes


def tree_units(leaves: list[Leaf], document: Document) -> Iterator[Unit]:
    """One file may hold several languages, under its first keys or its last."""
    pair = document.options.pair
    for level, rest in ((0, slice(1, None)), (-1, slice(-1))):
        codes = _languages(leaves, level, document)
        source = closest(codes, document.language or (pair.source if pair else "en"))
        if source is None and len(codes) == 1 and level == 0:
            [source] = codes
            if pair and not document.named and not document.language:
                document.skipped[f"with {codes[source]}, not {pair.source}, as the source language"] += len(leaves)
                return
        if source is None:
            continue
        others = {key: code for key, code in codes.items() if key != source}
        target = target_among(others, pair)
        document.source_languages.add(codes[source])
        document.target_languages.add(codes.get(target or "", ""))
        translations = {path[rest]: text for path, text, _ in leaves if path[level] == target}
        for path, text, within in leaves:
            if path[level] == source:
                yield Unit(text, translations.get(path[rest], ""), ".".join(path[rest]), within=within)
        return
    yield from (Unit(text, "", ".".join(path), within=within) for path, text, within in leaves)
