"""PDF with a text layer: its lines, and where they stand."""

import ctypes
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise

import pypdfium2
from pypdfium2 import raw

from dap.errors import DapError
from dap.text.readers import limits
from dap.text.readers.document import Document, NotSourceTextError, Unit
from dap.text.readers.documents.page_layout import HYPHEN, LIST_MARK, PrintedLine, paragraphs
from dap.text.sentences import LOWERED, RAISED

_LINE = re.compile(f"[^\\s{HYPHEN}][^\\r\\n{HYPHEN}]*{HYPHEN}?")
_WORD = re.compile(r"\S+")
_AFTER_STOP = re.compile(r"""(?:(?<=[.!?])|(?<=[.!?][)"”’]))\d+(?:[,–-] ?\d+)*""")
_MARGIN = 0.12  # of the page's height, at the top and at the bottom
_CELL_GAP = 1.2  # in heights of the line; even justified text has narrower spaces
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\0": ""})
_FIXED_WIDTH = re.compile(rb"(?i)courier|mon(?:o(?!type)|l-)|consol|menlo|cmtt")


def _characters(page: pypdfium2.PdfTextPage) -> str:
    """The text, with each character at the index that its box has."""
    text = page.get_text_range()
    if len(text) != page.count_chars():
        codes = (raw.FPDFText_GetUnicode(page, i) for i in range(page.count_chars()))
        text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
    return text.replace("\x02", HYPHEN)


def _is_fixed_width(page: pypdfium2.PdfTextPage, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    return bool(_FIXED_WIDTH.search(name.value))


def _gaps(page: pypdfium2.PdfTextPage, text: str, start: int, end: int) -> Iterator[tuple[int, int, float]]:
    """For each word of a line after a gap: its index, where it stands, and the gap in heights of the line."""
    if page.count_rects(start, end - start) < 2:
        return
    for before, word in pairwise(_WORD.finditer(text, start, end)):
        left, bottom, _, top = page.get_charbox(word.start(), loose=True)
        gap = (left - page.get_charbox(before.end() - 1, loose=True)[2]) / max(top - bottom, 1)
        # A bullet or number stands far from its item, but is no cell.
        if gap > _CELL_GAP / 2 and not LIST_MARK.fullmatch(text, start, word.start()):
            yield word.start(), round(left), gap


def _baseline_and_size(page: pypdfium2.PdfTextPage, index: int) -> tuple[float, float]:
    x = ctypes.c_double()
    y = ctypes.c_double()
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    raw.FPDFText_GetMatrix(page, index, matrix)
    return y.value, raw.FPDFText_GetFontSize(page, index) * math.hypot(matrix.c, matrix.d)


def _with_citations(page: pypdfium2.PdfTextPage, line: str, start: int) -> str:
    """Marks the numbers that stand higher than the full stop before them. The line begins at that index."""

    def marked(number: re.Match[str]) -> str:
        (below, size), (above, _) = (_baseline_and_size(page, start + number.start() + step) for step in (-1, 0))
        return f"{RAISED}{number[0]}{LOWERED}" if above - below > size / 6 else number[0]

    return _AFTER_STOP.sub(marked, line)


def _lines(page: pypdfium2.PdfPage, number: int) -> Iterator[PrintedLine]:
    _, floor, _, ceiling = page.get_bbox()
    with closing(page.get_textpage()) as layer:
        text = _characters(layer)
        rows = [(line.start(), line.start() + len(line[0].rstrip())) for line in _LINE.finditer(text)]
        gaps = {row: list(_gaps(layer, text, *row)) for row in rows}
        # A narrow gap parts columns too, where it lines up down the page.
        edges = Counter(left for found in gaps.values() for _, left, _ in found)
        for (first, last), found in gaps.items():
            cuts = [index for index, left, gap in found if gap >= _CELL_GAP or edges[left] >= max(3, len(rows) / 5)]
            for start, stop in pairwise([first, *cuts, last]):
                end = start + len(text[start:stop].rstrip())
                words = _with_citations(layer, text[start:end], start)
                words = words.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
                if not (words := words.translate(_LIGATURES).strip()):
                    continue
                # Any one character may be a footnote's mark or a name in another font.
                probes = [i for i in (start, (start + end) // 2, end - 1) if text[i] != " "]
                baseline, size = max((_baseline_and_size(layer, i) for i in probes), key=lambda found: found[1])
                boxes = [layer.get_charbox(i, loose=True) for i in (start, end - 1)]
                yield PrintedLine(
                    words,
                    number,
                    left=min(box[0] for box in boxes),
                    right=max(box[2] for box in boxes),
                    baseline=ceiling - baseline,
                    size=max(size, 1),
                    in_margin=min(ceiling - baseline, baseline - floor) < _MARGIN * (ceiling - floor),
                    is_cell=bool(cuts),
                    is_fixed_width=all(_is_fixed_width(layer, i) for i in probes),
                )


def _printed(document: Document) -> Iterator[PrintedLine]:
    document.stream.seek(0)
    # PDFium jumps about in the file, which a compressed stream does slowly.
    source = document.stream if isinstance(document.stream, io.BufferedReader) else document.stream.read()
    with closing(pypdfium2.PdfDocument(source)) as book:
        if len(book) > limits.PDF_PAGES:
            raise DapError(f"{document.name} is over the limit of {limits.PDF_PAGES:,} pages; split it")
        for number in range(1, len(book) + 1):
            with closing(book[number - 1]) as page:
                lines = list(_lines(page, number))
                if not lines and next(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), None):
                    document.warn("some pages are pictures without a text layer, and were not read; run OCR on them")
                yield from lines


def read(document: Document) -> Iterator[Unit]:
    try:
        found = list(paragraphs(list(_printed(document))))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise DapError(f"{document.name} is encrypted; save a copy without a password") from error
        raise DapError(f"{document.name} is damaged or is no PDF; copy or export it again") from error
    if not found:  # a scanner's stamp on each page is a footer
        advice = "it has no text layer, so run OCR on it or give the document that it was made from"
        raise NotSourceTextError(document.name, "of scanned pages", advice)
    return (Unit(text, "", f"page {page}") for page, text in found)
