"""String files of nested keys.

JSON may be Flutter's ARB, or hold messages with notes as in Chrome and FormatJS. YAML is read as events, so no alias is
expanded and `No` stays a word.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import yaml

from dap.errors import DapError
from dap.text.languages import language_of
from dap.text.readers import limits
from dap.text.readers.decoding import whole_text
from dap.text.readers.document import Document, Unit
from dap.text.readers.files.siblings import closest, target_among
from dap.text.readers.strings.values import whole_characters
from dap.text.readers.tables import jsonl

_PARENT_CHARACTERS = 100  # of a key that is repeated in the place of every value below it
_MESSAGE_KEYS = ("defaultMessage", "message", "string", "translation", "value")
_NOTE_KEYS = {"id", "description", "placeholders", "comment", "context", "developer_comment", "character_limit"}
_TELLING_KEYS = {"defaultMessage", "placeholders", "comment", "developer_comment", "character_limit"}
_REMARK = re.compile(r"@|\$schema$|smartling$|//|#|_+comment|\$comment", re.IGNORECASE)
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NOT_TEXT = re.compile(r"true|false|null|:\w+")  # the last is a Ruby symbol


class _Leaf(NamedTuple):
    path: tuple[str, ...]
    text: str
    within: tuple[str, ...] = ()


def _below(path: tuple[str, ...], key: str, document: Document) -> tuple[str, ...]:
    """The path of what is nested under `key`."""
    if len(path) >= limits.NESTING:
        raise DapError(f"{document.name} is nested deeper than the limit of {limits.NESTING} levels; flatten it")
    return (*path, key[:_PARENT_CHARACTERS])


def _languages(leaves: list[_Leaf], level: int, document: Document) -> dict[str, str]:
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


def _tree_units(leaves: list[_Leaf], document: Document) -> Iterator[Unit]:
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


class _ExtraDataError(DapError):
    pass


def parsed(document: Document) -> Any:
    text = whole_text(document)
    try:
        return json.loads(text, strict=False, parse_int=float) if text.strip() else {}
    except json.JSONDecodeError as error:
        problem = _ExtraDataError if error.msg == "Extra data" else DapError
        raise problem(f"{document.name}, line {error.lineno} is not valid JSON: {error.msg}; mend it") from error
    except RecursionError as error:
        raise DapError(f"{document.name} is nested too deeply; flatten it") from error


def _message_key(entry: Any) -> str | None:
    if not isinstance(entry, dict):
        return None
    key = next((key for key in _MESSAGE_KEYS if isinstance(entry.get(key), str)), None)
    return key if entry.keys() - _NOTE_KEYS == {key} else None


def _is_annotated(entry: Any) -> bool:
    """Whether it is a message with notes beyond doubt. A dialogue box, too, has a "message" and a "description"."""
    return bool(_message_key(entry)) and not _TELLING_KEYS.isdisjoint(entry)


def _json_leaves(node: dict[str, Any] | list[Any], path: tuple[str, ...], document: Document) -> Iterator[_Leaf]:
    for key, value in node.items() if isinstance(node, dict) else ((str(i), item) for i, item in enumerate(node)):
        if _REMARK.match(key):
            continue
        if _is_annotated(value):
            value = value[_message_key(value)]
        if isinstance(value, dict | list):
            yield from _json_leaves(value, _below(path, key, document), document)
        else:
            yield _Leaf((*path, key), whole_characters(value, document) if isinstance(value, str) else "")


def read_json(document: Document) -> Iterator[Unit]:
    try:
        root = parsed(document)
    except _ExtraDataError:
        return jsonl.read(document)
    if isinstance(root, dict):
        root = {key: value for key, value in root.items() if not _REMARK.match(key)}
    entries = list(root.values()) if isinstance(root, dict) else root if isinstance(root, list) else [root]
    if all(map(_message_key, entries)):
        keys = root if isinstance(root, dict) else (str(entry.get("id", i)) for i, entry in enumerate(entries))
        root = {key: entry[_message_key(entry)] for key, entry in zip(keys, entries, strict=True)}
    elif isinstance(root, list) and all(isinstance(entry, dict) for entry in root):
        cells = ({k: whole_characters(v, document) for k, v in jsonl.cells_of(entry).items()} for entry in root)
        return jsonl.record_units(enumerate(cells, 1), document, "item")
    return _tree_units(list(_json_leaves(root if isinstance(root, dict) else entries, (), document)), document)


@dataclass
class _Collection:
    path: tuple[str, ...]
    is_mapping: bool
    nodes: int = 0
    key: str = ""


def _yaml_leaves(text: str, document: Document) -> Iterator[_Leaf]:
    lines = re.split("\r\n|[\r\n\x85\u2028\u2029]", text)  # as YAML counts them
    stack: list[_Collection] = []
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.CollectionEndEvent):
            stack.pop()
        if not isinstance(event, yaml.NodeEvent):
            continue
        parent = stack[-1] if stack else _Collection((), False)
        is_key = parent.is_mapping and parent.nodes % 2 == 0
        if is_key or not parent.is_mapping:
            parent.key = getattr(event, "value", "") if is_key else str(parent.nodes)
        parent.nodes += 1
        if isinstance(event, yaml.CollectionStartEvent):
            path = _below(parent.path, parent.key, document) if stack else ()
            stack.append(_Collection(path, isinstance(event, yaml.MappingStartEvent)))
        elif isinstance(event, yaml.ScalarEvent) and not is_key and event.start_mark and event.end_mark:
            is_text = event.style or not _NOT_TEXT.fullmatch(event.value)
            within = tuple(lines[event.start_mark.line : event.end_mark.line + bool(event.end_mark.column)])
            yield _Leaf((*parent.path, parent.key), event.value.replace("\0", "") if is_text else "", within)


def read_yaml(document: Document) -> Iterator[Unit]:
    try:
        leaves = list(_yaml_leaves(whole_text(document), document))
    except yaml.YAMLError as error:
        where = f", line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        problem = getattr(error, "problem", None) or getattr(error, "reason", "")
        raise DapError(f"{document.name}{where} is not valid YAML: {problem}; mend it") from error
    return _tree_units(leaves, document)
