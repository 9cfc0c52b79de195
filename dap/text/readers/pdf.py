"""PDF with a text layer: its lines, and where they stand."""

import ctypes
import io
import re
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from dap.errors import DapError
from dap.text.readers import limits
from dap.text.readers.document import Document, NotSourceTextError, Unit
from dap.text.readers.page_layout import HYPHEN, Line, paragraphs

_LINE = re.compile(f"[^\\s{HYPHEN}][^\\r\\n{HYPHEN}]*{HYPHEN}?")
_WORD = re.compile(r"\S+")
_CELL_GAP = 1.2  # in heights of the line; even justified text has narrower spaces
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\0": ""})
_FIXED_WIDTH = re.compile(rb"(?i)courier|mono(?!type)|consol|menlo|cmtt")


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


def _cells(page: pypdfium2.PdfTextPage, text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The stretches of a line that wide gaps set apart."""
    if page.count_rects(start, end - start) < 2:
        return [(start, end)]
    cells: list[tuple[int, int]] = []
    for word in _WORD.finditer(text, start, end):
        left, bottom, _, top = page.get_charbox(word.start(), loose=True)
        if cells and left - page.get_charbox(cells[-1][1] - 1, loose=True)[2] < _CELL_GAP * (top - bottom):
            cells[-1] = (cells[-1][0], word.end())
        else:
            cells.append(word.span())
    return cells


def _lines(page: pypdfium2.PdfPage, number: int) -> Iterator[Line]:
    _, floor, _, ceiling = page.get_bbox()
    with closing(page.get_textpage()) as layer:
        text = _characters(layer)
        for line in _LINE.finditer(text):
            cells = _cells(layer, text, line.start(), line.start() + len(line[0].rstrip()))
            for start, end in cells:
                left, right = layer.get_charbox(start, loose=True)[0], layer.get_charbox(end - 1, loose=True)[2]
                _, bottom, _, top = layer.get_charbox(
                    (start + end) // 2 - (text[(start + end) // 2] == " "), loose=True
                )
                words = (
                    text[start:end].translate(_LIGATURES).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
                )
                code = _is_fixed_width(layer, start) and _is_fixed_width(layer, end - 1)
                height = (ceiling - (top + bottom) / 2) / max(ceiling - floor, 1)
                if words.strip():
                    yield Line(
                        words,
                        number,
                        min(left, right),
                        max(left, right),
                        -bottom,
                        top - bottom,
                        height,
                        len(cells) > 1,
                        code,
                    )


def _pages(document: Document) -> Iterator[list[Line]]:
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
                yield lines


def read(document: Document) -> Iterator[Unit]:
    try:
        pages = list(_pages(document))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise DapError(f"{document.name} is encrypted; save a copy without a password") from error
        raise DapError(f"{document.name} is damaged or is no PDF; copy or export it again") from error
    if not any(pages):
        advice = "it has no text layer, so run OCR on it or give the document that it was made from"
        raise NotSourceTextError(document.name, "of scanned pages", advice)
    return (Unit(text, "", f"page {page}") for page, text in paragraphs(pages))
