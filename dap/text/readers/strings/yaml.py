"""YAML string files. They are read as events, so no alias is expanded and `No` stays a word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from dap.errors import DapError
from dap.text.readers.decoding import whole_text
from dap.text.readers.document import Document, Unit
from dap.text.readers.strings.tree import Leaf, below, tree_units

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NOT_TEXT = re.compile(r"true|false|null|:\w+")  # the last is a Ruby symbol


@dataclass
class _Collection:
    path: tuple[str, ...]
    is_mapping: bool
    nodes: int = 0
    key: str = ""


def _leaves(text: str, document: Document) -> Iterator[Leaf]:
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
            path = below(parent.path, parent.key, document) if stack else ()
            stack.append(_Collection(path, isinstance(event, yaml.MappingStartEvent)))
        elif isinstance(event, yaml.ScalarEvent) and not is_key and event.start_mark and event.end_mark:
            is_text = event.style or not _NOT_TEXT.fullmatch(event.value)
            within = tuple(lines[event.start_mark.line : event.end_mark.line + bool(event.end_mark.column)])
            yield Leaf((*parent.path, parent.key), event.value.replace("\0", "") if is_text else "", within)


def read(document: Document) -> Iterator[Unit]:
    try:
        leaves = list(_leaves(whole_text(document), document))
    except yaml.YAMLError as error:
        where = f", line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        problem = getattr(error, "problem", None) or getattr(error, "reason", "")
        raise DapError(f"{document.name}{where} is not valid YAML: {problem}; mend it") from error
    return tree_units(leaves, document)
