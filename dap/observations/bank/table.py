"""anchors.csv: a row for each run."""

import csv
import io
from collections.abc import Iterable

from dap.observations.bank.records import Anchor, Run, Setup, check_domain_name
from dap.selection import RANDOM

COLUMNS = (
    *("model", "pair", "domain", "sentences", "seed", "sample", "chrf", "seconds", "corpus_chrf", "bleu"),
    *("device", "threads", "precision", "cut_train", "cut_test", "general_chrf"),
)
_SINCE_FORMAT_2 = {"strategy": RANDOM, "revision": ""}  # with their values in an older table


def format_anchors(setup: Setup, anchors: Iterable[Anchor]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, [*COLUMNS, *_SINCE_FORMAT_2], extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for anchor in sorted(anchors, key=lambda anchor: anchor.run):
        row = {"model": setup.model, "pair": setup.pair, **vars(anchor.run), **vars(anchor)}
        writer.writerow({name: round(value, 4) if isinstance(value, float) else value for name, value in row.items()})
    return text.getvalue().encode()


def parse_anchors(text: str) -> list[Anchor]:
    reader = csv.DictReader(io.StringIO(text))
    if missing := set(COLUMNS) - set(reader.fieldnames or ()):
        raise ValueError(f"it lacks the column {min(missing)}")
    return [_anchor(_SINCE_FORMAT_2 | row) for row in reader]


def _anchor(row: dict[str, str]) -> Anchor:
    check_domain_name(row["domain"])
    if not row["strategy"].isidentifier():
        raise ValueError(f"{row['strategy']!r} is no strategy")
    return Anchor(
        run=Run(row["domain"], int(row["sentences"]), int(row["seed"]), int(row["sample"]), row["strategy"]),
        chrf=float(row["chrf"]),
        corpus_chrf=float(row["corpus_chrf"]),
        bleu=float(row["bleu"]),
        seconds=float(row["seconds"]),
        device=row["device"],
        threads=int(row["threads"]),
        precision=row["precision"],
        cut_train=int(row["cut_train"]),
        cut_test=int(row["cut_test"]),
        general_chrf=float(row["general_chrf"]) if row["general_chrf"] else None,
        revision=row["revision"],
    )
