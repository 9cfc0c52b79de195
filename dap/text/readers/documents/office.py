"""Word documents and PowerPoint presentations, which are packed alike."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from dap.errors import DapError
from dap.text.readers import limits
from dap.text.readers.document import Document, Unit, damage_named
from dap.text.readers.markup import Element, elements, local_name
from dap.text.sentences import LOWERED, RAISED

_SIGNS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off", "baseline", "subscript")
_HIDING = ("vanish", "strike", "dstrike")
_SWITCHES = (*_HIDING, "vertAlign")
# The names of the styles of code, of contents, and of what translation tools are to leave alone.
_PROTECTED_STYLE = re.compile(
    r"(?i)(?<![a-z])code(?![a-z])|source ?code|code ?block|preformatted|macro|^toc ?\d"
    r"|tw4win(?:external|internal|mark)|(?:do[ _-]?not|don.?t|no|non|not)[ _-]?translat(?!ed)|^dnt$"
)
_MARGINS = ("hdr", "ftr", "dt", "sldNum")


def _attribute(element: Element | None, name: str = "val") -> str | None:
    """By its name alone, as the strict and the usual dialect have different namespaces."""
    return None if element is None else next((value for key, value in element.items() if local_name(key) == name), None)


def _is_inside(element: Element, *names: str) -> bool:
    return next(element.iterancestors(*(f"{{*}}{name}" for name in names)), None) is not None


class _Package:
    def __init__(self, document: Document) -> None:
        self._document = document
        with damage_named(document.name):
            self._archive = zipfile.ZipFile(document.stream)

    def elements(self, part: str, *names: str) -> Iterator[Element]:
        if part not in self._archive.NameToInfo:
            raise DapError(f"{self._document.name} is damaged (it lacks {part}); copy or export it again")
        with damage_named(self._document.name), self._archive.open(part) as stream:
            options = replace(self._document.options, encoding=None)
            yield from elements(Document(self._document.name, part, stream, options), *names)

    def links(self, part: str, kind: str) -> dict[str, str]:
        """The parts of this kind that `part` points to, by the id of the link."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        if listing not in self._archive.NameToInfo:
            return {}
        return {
            link.get("Id"): posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            for link in self.elements(listing, "Relationship")
            if link.get("Type", "").endswith(f"/{kind}") and link.get("TargetMode") != "External"
        }

    def main(self, usual: str) -> str:
        return next(iter(self.links("", "officeDocument").values()), usual)


def _switches(holder: Element) -> dict[str, bool]:
    """What a run or a style turns on or off."""
    marks = holder.iterfind("{*}rPr/*")
    return {name: _attribute(mark) not in _OFF for mark in marks if (name := local_name(mark.tag)) in _SWITCHES}


def _styles(package: _Package, body: str) -> dict[str | None, dict[str, bool]]:
    """Each style's switches with those that it inherits, by its id. None is the default style of paragraphs."""
    own: dict[str | None, tuple[str, dict[str, bool]]] = {}
    for style in (each for part in package.links(body, "styles").values() for each in package.elements(part, "style")):
        switches = _switches(style)
        if _PROTECTED_STYLE.search(_attribute(style.find("{*}name")) or ""):  # Word translates an id, but not a name
            switches["protected"] = True
        own[_attribute(style, "styleId")] = entry = (_attribute(style.find("{*}basedOn")) or "", switches)
        if _attribute(style, "type") == "paragraph" and _attribute(style, "default") not in (None, *_OFF):
            own[None] = entry

    @cache
    def inherited(name: str | None, depth: int = 0) -> dict[str, bool]:
        return inherited(own[name][0], depth + 1) | own[name][1] if name in own and depth < limits.NESTING else {}

    return {name: inherited(name) for name in own}


def _word_text(paragraph: Element, styles: dict[str | None, dict[str, bool]]) -> str:
    """Protected words stay in a sentence, but make none alone."""
    outer = styles.get(_attribute(paragraph.find("{*}pPr/{*}pStyle")), {})
    pieces = []
    translatable = False
    for run in paragraph.iter("{*}r"):
        switches = outer
        if run.find("{*}rPr") is not None:
            inner = styles.get(_attribute(run.find("{*}rPr/{*}rStyle")) or "", {})
            # In Word, a character style toggles what the paragraph's style hides.
            toggled = {name: inner[name] != outer.get(name, False) for name in _HIDING if name in inner}
            switches = outer | inner | toggled | _switches(run)
        is_aside = run.getparent() is not paragraph and _is_inside(run, "del", "moveFrom", "rt", "oMath")
        if not (is_aside or any(map(switches.get, _HIDING))):
            parts = ((local_name(part.tag), part.text) for part in run)
            text = "".join(text or "" if name == "t" else _SIGNS.get(name, "") for name, text in parts)
            pieces.append(RAISED + text + LOWERED if switches.get("vertAlign") else text)
            translatable = translatable or (not switches.get("protected") and any(map(str.isalpha, text)))
    return "".join(pieces) if translatable else ""


def read_docx(document: Document) -> Iterator[Unit]:
    """The body with its tables and text boxes, then footnotes and endnotes."""
    package = _Package(document)
    body = package.main("word/document.xml")
    styles = _styles(package, body)
    notes = {part: f"{kind}, " for kind in ("footnotes", "endnotes") for part in package.links(body, kind).values()}
    for part, where in {body: "", **notes}.items():
        # Rows are listed only so that they are freed.
        paragraphs = (element for element in package.elements(part, "p", "tr") if local_name(element.tag) == "p")
        for number, paragraph in enumerate(paragraphs, 1):
            # A text box is stored twice, the second time for older versions of Word.
            if not _is_inside(paragraph, "Fallback"):
                yield Unit(_word_text(paragraph, styles), "", f"{where}paragraph {number}")


def _slide_text(paragraph: Element) -> Iterator[str]:
    for shape in paragraph.iterancestors("{*}sp", "{*}grpSp", "{*}graphicFrame"):
        hidden = _attribute(shape.find("*/{*}cNvPr"), "hidden")
        role = _attribute(shape.find("*/*/{*}ph"), "type")
        if hidden in ("1", "true") or role in _MARGINS:
            return
    for piece in paragraph.iterchildren("{*}r", "{*}br"):
        style = piece.find("{*}rPr")
        text = " " if local_name(piece.tag) == "br" else piece.findtext("{*}t", "")
        if _attribute(style, "strike") in (None, "noStrike"):
            yield text if (_attribute(style, "baseline") or "0").startswith(("0", "-")) else RAISED + text + LOWERED


def read_pptx(document: Document) -> Iterator[Unit]:
    """Each slide with its tables, diagrams and chart titles, then its speaker's notes."""
    package = _Package(document)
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
                if not _is_inside(paragraph, "Fallback"):
                    yield Unit("".join(_slide_text(paragraph)), "", place)
