"""Xcode's string catalogues, which hold every language in one file."""

from collections.abc import Iterator
from typing import Any

from dap.errors import DapError
from dap.text.languages import canonical
from dap.text.readers.document import Document, Unit
from dap.text.readers.files.siblings import closest, target_among
from dap.text.readers.strings.nested import parsed
from dap.text.readers.strings.values import whole_characters
from dap.text.segments import is_translatable


def _forms(node: dict[str, Any], path: str = "") -> Iterator[tuple[str, dict[str, str]]]:
    """Each variant by plural, device or substitution."""
    for key, value in node.items():
        if key == "stringUnit":
            yield path, value
        elif isinstance(value, dict):
            yield from _forms(value, path if key in ("variations", "substitutions") else f"{path}.{key}")


def _units(catalogue: dict[str, Any], document: Document) -> Iterator[Unit]:
    pair = document.options.pair
    own = catalogue["sourceLanguage"]
    entries = catalogue["strings"]
    codes = {code: code for entry in entries.values() for code in (own, *entry.get("localizations", {}))}
    source = closest(codes, pair.source) if pair else own
    if source is None:
        document.skipped[f"with {own}, not {pair and pair.source}, as the source language"] += len(entries)
        return
    codes.pop(source, None)
    target = target_among(codes, pair)
    document.source_languages.add(canonical(source))
    document.target_languages.add(canonical(target or ""))
    for key, entry in entries.items():
        if entry.get("shouldTranslate") is False or entry.get("extractionState") == "stale":
            document.skipped["marked stale or not to be translated"] += 1
            continue
        sources, targets = (dict(_forms(entry.get("localizations", {}).get(code, {}))) for code in (source, target))
        for path, form in (sources or {"": {"value": key if source == own else ""}}).items():
            # Languages differ in their plural forms, but all have "other".
            other = targets.get(f"{path.rpartition('.')[0] or '.plural'}.other") or targets.get("", {})
            translation = targets.get(path, other)
            text, translated = (whole_characters(side.get("value", ""), document) for side in (form, translation))
            if is_translatable(text):
                done = translation.get("state", "translated") == "translated"
                yield Unit(text, translated, key[:100] + path, not done, confirmed=done)


def read(document: Document) -> Iterator[Unit]:
    try:
        yield from _units(parsed(document), document)
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise DapError(f"{document.name} is not laid out as a string catalogue; save it again from Xcode") from error
