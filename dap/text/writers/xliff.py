"""XLIFF 1.2, the version that most translators' tools open."""

from lxml import etree

from dap.text.writers.batch import Batch
from dap.text.writers.inline import FORBIDDEN_IN_XML, source_element


def _tag(code: str) -> str:
    """`zh-Hant-TW` for `zh_hant_tw`."""
    language, *rest = code.split("_")
    return "-".join([language, *(part.title() if len(part) == 4 else part.upper() for part in rest)])


def render(batch: Batch) -> bytes:
    root = etree.Element("xliff", xmlns="urn:oasis:names:tc:xliff:document:1.2", version="1.2")
    file = etree.SubElement(root, "file", original=batch.name, datatype="plaintext")
    file.set("source-language", _tag(batch.source_language or "und"))
    if batch.target_language:
        file.set("target-language", _tag(batch.target_language))
    body = etree.SubElement(file, "body")
    # Indented by hand: a pretty-printer would add spaces between inline tags.
    root.text = file.text = body.text = body.tail = file.tail = "\n"
    for entry in batch.entries:
        unit = etree.SubElement(body, "trans-unit", id=str(entry.number))
        unit.append(source_element(entry))
        # No state="needs-translation": whoever fills in the target might leave it, and the work would not count.
        etree.SubElement(unit, "target").text = ""
        etree.SubElement(unit, "note", {"from": "origin"}).text = FORBIDDEN_IN_XML.sub("?", entry.origin)
        for note in batch.notes:
            etree.SubElement(unit, "note", priority="1").text = note
        unit.text = "\n  "
        for part in unit:
            part.tail = "\n  "
        unit[-1].tail = unit.tail = "\n"
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"
