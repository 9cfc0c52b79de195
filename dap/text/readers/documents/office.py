"""The parts of a Word or PowerPoint file, and the links between them."""

import posixpath
import zipfile
from collections.abc import Iterator
from dataclasses import replace

from dap.errors import DapError
from dap.text.readers.document import Document, damage_named
from dap.text.readers.markup import Element, elements, local_name


def attribute(element: Element | None, name: str) -> str | None:
    """By its name alone, as the strict and the usual dialect have different namespaces."""
    return None if element is None else next((value for key, value in element.items() if local_name(key) == name), None)


def is_inside(element: Element, *names: str) -> bool:
    return next(element.iterancestors(*(f"{{*}}{name}" for name in names)), None) is not None


class Package:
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
