"""Plain text: one segment a line, to be translated line by line into a second file."""

from dap.text.writers.batch import Batch
from dap.text.writers.inline import marked_source


def render(batch: Batch) -> bytes:
    return "".join(f"{marked_source(entry)}\n" for entry in batch.entries).encode()
