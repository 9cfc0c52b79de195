"""Word documents: the body with its tables and text boxes, then footnotes and endnotes."""

import re
from collections.abc import Iterator

from dap.text.readers.document import Document, Unit
from dap.text.readers.documents.office import Package, attribute, is_inside
from dap.text.readers.markup import Element, local_name

_SIGNS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_CODE_OR_CONTENTS = re.compile(r"(?i)(?<![a-z])code(?![a-z])|source ?code|code ?block|preformatted|macro|^toc ?\d")


def _is_shown(run: Element) -> bool:
    style = run.find("{*}rPr")
    marks = () if style is None else style.iterchildren("{*}vanish", "{*}strike", "{*}dstrike")
    if any(attribute(mark, "val") not in ("0", "false", "off") for mark in marks):
        return False
    return local_name(run.getparent().tag) == "p" or not is_inside(run, "del", "moveFrom", "rt", "oMath")


def _text(paragraph: Element) -> str:
    runs = filter(_is_shown, paragraph.iter("{*}r"))
    pieces = ((local_name(piece.tag), piece.text) for run in runs for piece in run)
    return "".join(text or "" if name == "t" else _SIGNS.get(name, "") for name, text in pieces)


def _unread_styles(package: Package, body: str) -> set[str | None]:
    """Word translates a style's id, but not its name."""
    return {
        attribute(style, "styleId")
        for part in package.links(body, "styles").values()
        for style in package.elements(part, "style")
        if _CODE_OR_CONTENTS.search(attribute(style.find("{*}name"), "val") or "")
    }


def read(document: Document) -> Iterator[Unit]:
    package = Package(document)
    body = package.main("word/document.xml")
    unread = _unread_styles(package, body)
    notes = {part: f"{kind}, " for kind in ("footnotes", "endnotes") for part in package.links(body, kind).values()}
    for part, where in {body: "", **notes}.items():
        # Rows are listed only so that they are freed.
        paragraphs = (element for element in package.elements(part, "p", "tr") if local_name(element.tag) == "p")
        for number, paragraph in enumerate(paragraphs, 1):
            style = attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
            # A text box is stored twice, the second time for older versions of Word.
            if not (style and style in unread) and not is_inside(paragraph, "Fallback"):
                yield Unit(_text(paragraph), "", f"{where}paragraph {number}")
