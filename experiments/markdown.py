"""Tables as Markdown pages under results/."""

import textwrap
from collections.abc import Iterable, Sequence

from banks import RESULTS

from dap.storage.writing import write_bytes


def table(rows: Sequence[Sequence[object]], left: int = 1) -> str:
    """The first row is the header. Columns align right, but for the first `left`."""
    rule = ["---"] * left + ["---:"] * (len(rows[0]) - left)
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (rows[0], rule, *rows[1:]))


def listed(sizes: Iterable[int]) -> str:
    *first, last = (f"{size:,}" for size in sorted(set(sizes)))
    return f"{', '.join(first)} and {last}" if first else last


def write(name: str, title: str, blocks: Iterable[str], folder: str = "tables") -> None:
    wrapped = (block if block[0] in "|#" else textwrap.fill(block, 120, break_on_hyphens=False) for block in blocks)
    write_bytes(RESULTS / folder / f"{name}.md", ("\n\n".join([f"# {title}", *wrapped]) + "\n").encode())
