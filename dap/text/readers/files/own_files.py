"""Recognising what DaP itself has written, other than batches."""

import io
import re
from pathlib import Path
from typing import IO

from dap.text.readers.document import Document, NotSourceTextError

OWN = "that DaP wrote"
_ENDS = 2**14  # bytes looked at
_OPENING = re.compile(
    rb'\{\s*"format":\s*\d+\s*,'  # answers, banks, predictors and baselines
    rb'|\{\s*"domain":[^{]*"train_pairs":\s*\d'  # what a corpus is made of
    rb'|\{\s*"target_only":\s*\d'  # a baseline's vocabulary
    rb"|model,pair,domain,|experiment,pair,|(?:fold,epoch|epoch,loss),bleu,"  # tables of scores
    rb"|match,segments,words,rate,cost"  # a job's analysis
)
_FOOTER = re.compile(rb"<footer[^<>]*>(?:(?!</footer>).)*\|metric:mean-sentence-chrF2\|", re.DOTALL)


def _is_report(stream: IO[bytes]) -> bool:
    stream.seek(0)
    start = stream.read(_ENDS)
    if b"<title>Proof of adaptation" in start:
        return True
    if b"<title>Translation plan for" not in start:
        return False
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - _ENDS))
    return bool(_FOOTER.search(stream.read()))


def is_report(path: Path) -> bool:
    """Whether this is an HTML report of DaP's. A file that is missing or cannot be read is none."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as stream:
            return _is_report(stream)
    except OSError:
        return False


def check_not_own(document: Document) -> None:
    # PowerShell saves a command's output as UTF-16.
    start = document.head(_ENDS).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \r\n")
    if _OPENING.match(start) or _is_report(document.stream):
        raise NotSourceTextError(document.name, OWN)
