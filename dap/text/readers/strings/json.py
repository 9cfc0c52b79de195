"""JSON string files: flat, nested, Flutter's ARB, and messages with notes as in Chrome and FormatJS."""

import json
import re
from collections.abc import Iterator
from typing import Any

from dap.errors import DapError
from dap.text.readers.decoding import whole_text
from dap.text.readers.document import Document, Unit
from dap.text.readers.strings.escapes import whole_characters
from dap.text.readers.strings.tree import Leaf, below, tree_units
from dap.text.readers.tables import jsonl

_MESSAGE_KEYS = ("defaultMessage", "message", "string", "translation", "value")
_NOTE_KEYS = {"id", "description", "placeholders", "comment", "context", "developer_comment", "character_limit"}
_TELLING_KEYS = {"defaultMessage", "placeholders", "comment", "developer_comment", "character_limit"}
_REMARK = re.compile(r"@|\$schema$|smartling$|//|#|_+comment|\$comment", re.IGNORECASE)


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


def _leaves(node: dict[str, Any] | list[Any], path: tuple[str, ...], document: Document) -> Iterator[Leaf]:
    for key, value in node.items() if isinstance(node, dict) else ((str(i), item) for i, item in enumerate(node)):
        if _REMARK.match(key):
            continue
        if _is_annotated(value):
            value = value[_message_key(value)]
        if isinstance(value, dict | list):
            yield from _leaves(value, below(path, key, document), document)
        else:
            yield Leaf((*path, key), whole_characters(value, document) if isinstance(value, str) else "")


def read(document: Document) -> Iterator[Unit]:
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
    return tree_units(list(_leaves(root if isinstance(root, dict) else entries, (), document)), document)
