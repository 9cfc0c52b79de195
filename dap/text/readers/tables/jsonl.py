"""JSON Lines: on each line an object, whose keys are taken as columns, or a string."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from dap.errors import DapError
from dap.text.readers.decoding import lines
from dap.text.readers.document import Document, Unit
from dap.text.readers.tables.columns import choose, targets
from dap.text.readers.tables.history import History
from dap.text.readers.tables.rows import SAMPLED_ROWS

DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)


def cells_of(value: Any) -> dict[str, str]:
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        raise ValueError("it is neither an object nor a string")
    if isinstance(nested := value.get("translation"), dict):  # as Hugging Face data sets have it
        value = value | nested
    return {key: cell for key, cell in value.items() if isinstance(cell, str)}


def _records(document: Document) -> Iterator[tuple[int, dict[str, str]]]:
    for number, line in enumerate(lines(document), 1):
        if line.strip():
            try:
                cells = cells_of(DECODER.decode(line))
                "".join(cells.values()).encode()  # JSON can spell half of a surrogate pair, which is not text
            except (ValueError, RecursionError) as error:
                reason = getattr(error, "msg", error)
                raise DapError(f"{document.name}, line {number}: {reason}; put one JSON object on each line") from error
            yield number, cells


def record_units(records: Iterator[tuple[int, dict[str, str]]], document: Document, where: str) -> Iterator[Unit]:
    sample = list(islice(records, SAMPLED_ROWS))
    keys = list(dict.fromkeys(key for _, cells in sample for key in cells))
    if not keys:
        return
    rows = [[cells.get(key, "") for key in keys] for _, cells in sample]
    source, target = choose(keys, rows, len(keys), document)
    history = History(keys, rows, (source, target), document) or None

    @lru_cache(maxsize=256)
    def late_target(names: tuple[str, ...]) -> str | None:
        """The first translation may come after the sample."""
        return next((names[i] for i in targets(names, document.options) if names[i] != keys[source]), None)

    for number, cells in chain(sample, records):
        if keys[source] not in cells:
            document.skipped[f"without text under the key {keys[source]!r}"] += 1
            continue
        key = late_target(tuple(cells)) if target is None else keys[target]
        unit = Unit(cells[keys[source]], "" if key is None else cells.get(key, ""), f"{where} {number}")
        yield unit if history is None else history.added_to(unit, [cells.get(name, "") for name in keys])


def read(document: Document) -> Iterator[Unit]:
    return record_units(_records(document), document, "line")
