"""PowerPoint presentations: each slide with its tables, diagrams and chart titles, then its speaker's notes."""

from collections.abc import Iterator

from dap.text.readers.document import Document, Unit
from dap.text.readers.documents.office import Package, is_inside
from dap.text.readers.markup import Element, local_name

_MARGINS = ("hdr", "ftr", "dt", "sldNum")


def _in_margin(paragraph: Element) -> bool:
    shape = next(paragraph.iterancestors("{*}sp"), None)
    holder = None if shape is None else shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    return holder is not None and holder.get("type") in _MARGINS


def _text(paragraph: Element) -> str:
    pieces = paragraph.iterchildren("{*}r", "{*}br")
    return "".join(" " if local_name(piece.tag) == "br" else piece.findtext("{*}t", "") for piece in pieces)


def read(document: Document) -> Iterator[Unit]:
    package = Package(document)
    main = package.main("ppt/presentation.xml")
    slides = package.links(main, "slide")
    order = [slides[value] for entry in package.elements(main, "sldId") for value in entry.values() if value in slides]
    for number, slide in enumerate(dict.fromkeys(order), 1):
        if any(root.get("show") in ("0", "false") for root in package.elements(slide, "sld")):
            document.warn("hidden slides were not read")
            continue
        figures = (part for kind in ("diagramData", "chart") for part in package.links(slide, kind).values())
        parts = dict.fromkeys([slide, *figures], f"slide {number}")
        parts |= dict.fromkeys(package.links(slide, "notesSlide").values(), f"slide {number}, notes")
        for part, place in parts.items():
            for paragraph in package.elements(part, "p"):
                if not _in_margin(paragraph) and not is_inside(paragraph, "Fallback"):
                    yield Unit(_text(paragraph), "", place)
