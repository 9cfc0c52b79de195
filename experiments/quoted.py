"""Write the figures that the README and the docs quote, from the tables in results/tables/.

In a page, a comment such as <!--family-error--> names the figure that follows it. On a line of its own, a comment names
the table that follows. `FIGURES` and `TABLES` say where each name is found.
"""

import re
from pathlib import Path
from typing import NamedTuple

import banks

from dap.storage.writing import write_bytes

ROOT = Path(__file__).parent.parent
PAGES = ("README.md", "docs/accuracy.md", "docs/advice.md", "docs/bank.md", "docs/choosing.md")
NUMBER = r"[+-]?\d+(?:[.,]\d+)*%?"
FIGURE = re.compile(rf"<!--([\w-]+)-->{NUMBER}")
TABLE = re.compile(r"(?m)^<!--([\w-]+)-->\n\n(?:\|.*\n)+")


class Table(NamedTuple):
    page: str
    heading: str
    number: int = 0  # under that heading

    def text(self) -> str:
        page = (banks.RESULTS / "tables" / f"{self.page}.md").read_text(encoding="utf-8")
        section = page.split(f"\n## {self.heading}\n")[1].partition("\n## ")[0]
        return re.findall(r"(?m)(?:^\|.*\n)+", section)[self.number]

    def figure(self, column: str, *labels: str) -> str:
        """The first number of a cell, in the one row that begins with these labels."""
        header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in self.text().splitlines())
        [row] = (row for row in rows if tuple(row[: len(labels)]) == labels)
        return re.findall(NUMBER, row[header.index(column)])[0]


TABLES = {
    "domains": Table("accuracy", "all-domains"),
    "families": Table("accuracy", "families"),
    "sizes": Table("accuracy", "all-domains", 2),
    "own-scores": Table("accuracy", "all-domains", 5),
    "ranges": Table("accuracy", "all-domains", 1),
    "bands": Table("accuracy", "Bands of sizes"),
    "redrawn-bands": Table("accuracy", "Bands of sizes", 1),
    "targets": Table("accuracy", "The size for a gain really reached"),
    "further": Table("accuracy", "Past the largest size in training"),
    "long-runs": Table("accuracy", "Long runs"),
    "long-misses": Table("accuracy", "Long runs", 1),
    "evidence": Table("evidence", "Levels of evidence"),
    "systems": Table("evidence", "Each system"),
    "own-bank": Table("evidence", "What a bank of one's own adds"),
    "published": Table("evidence", "Published systems"),
    "published-bands": Table("evidence", "Published systems", 1),
    "matches": Table("evidence", "Matches in the prompt"),
    "starts": Table("evidence", "Where an engine starts"),
    "documents": Table("evidence", "New documents"),
    "kept": Table("evidence", "New documents", 1),
    "draws": Table("evidence", "New documents", 2),
    "schedules": Table("advice", "Schedules"),
    "purchases": Table("advice", "Purchases"),
    "chances": Table("advice", "The size for a target"),
    "memories": Table("memories", "Training on the memory alone"),
    "saved": Table("selection", "Words saved for the random batch's score"),
    "settled-leads": Table("selection", "Settled on: chrF above the random batch"),
    "held-out-leads": Table("selection", "Held out: chrF above the random batch"),
    "chosen-forecasts": Table("selection", "Forecasts for a chosen batch"),
    "noise": Table("banks", "t5-small.en-de", 2),
    "devices": Table("banks", "A GPU against a CPU", 1),
}
_RATIO = "To `mean-curve`'s"
_FACTOR = "Out by a factor of"
FIGURES = {  # the table, the column, and the labels of the row
    "domain-held": ("evidence", "Held", "The domain", "Source text"),
    "family-error": ("evidence", "Error", "Its family", "Source text"),
    "family-held": ("evidence", "Held", "Its family", "Source text"),
    "redrawn-family-held": ("evidence", "Held", "Its family", "Source text, drawn afresh"),
    "system-ratio": ("evidence", _RATIO, "The domain and system", "Source text"),
    "system-rehearsed-ratio": ("evidence", _RATIO, "The domain and system", "A rehearsal on 500 pairs"),
    "small-ratio": ("bands", _RATIO, "The domain", "Under 1,000"),
    "small-held": ("bands", "Held", "The domain", "Under 1,000"),
    "smallest-held": ("sizes", "Gain inside its range", "At 100"),
    "sample-error": ("ranges", "Score: mean RMSE", "A pilot of 100 pairs"),
    "own-scores-error": ("own-scores", "`default`", "RMSE, in points"),
    "line-error": ("own-scores", "Straight line", "RMSE, in points"),
    "size-factor": ("targets", _FACTOR, "The domain", "Source text"),
    "rehearsed-size-factor": ("targets", _FACTOR, "The domain", "A rehearsal on 500 pairs"),
    "flan-measured": ("own-bank", "Flan-T5-small", "All the others"),
    "flan-engine": ("own-bank", "Flan-T5-small", "None, and named as an engine"),
    "flan-unknown": ("own-bank", "Flan-T5-small", "None"),
    "published-held": ("published", "Held", "The system"),
    "published-study-held": ("published", "Held", "The study"),
    "kept-share": ("kept", "Share", "In forecasts"),
    "by-relevance": ("memories", "By relevance", "Mean error"),
    "all-counts": ("memories", "All counts", "Mean error"),
    "none-counts": ("memories", "None counts", "Mean error"),
    "harmful-memory": ("memories", "Measured", "skills", "related"),
    "settled-saved": ("saved", "Median", "Settled on", "coverage", "1,000"),
    "held-out-saved": ("saved", "Median", "Held out", "coverage", "1,000"),
    "settled-control": ("saved", "Median", "Settled on", "short", "1,000"),
    "held-out-control": ("saved", "Median", "Held out", "short", "1,000"),
    "run-noise": ("noise", "chrF", "The standard deviation of one run"),
    "largest-gap": ("noise", "chrF", "The largest gap"),
    "gpu-mean-gap": ("devices", "chrF", "The mean gap"),
    "gpu-largest-gap": ("devices", "chrF", "The largest gap"),
}


def _figure(match: re.Match[str]) -> str:
    table, *place = FIGURES[match[1]]
    return f"<!--{match[1]}-->{TABLES[table].figure(*place)}"


def _table(match: re.Match[str]) -> str:
    return f"<!--{match[1]}-->\n\n{TABLES[match[1]].text()}"


def written(text: str) -> str:
    return FIGURE.sub(_figure, TABLE.sub(_table, text))


def main() -> None:
    for page in PAGES:
        write_bytes(ROOT / page, written((ROOT / page).read_text(encoding="utf-8")).encode())


if __name__ == "__main__":
    main()
