"""Plain text: one segment a line, to be translated line by line into a second file."""

from dap.text.writers.batch import Batch


def render(batch: Batch) -> bytes:
    return "".join(f"{entry.source}\n" for entry in batch.entries).encode()
