"""Pairs as the files that vendors train their engines on."""

import json
from collections.abc import Iterable, Sequence
from importlib.metadata import version

from langcodes import standardize_tag, tag_is_valid
from lxml import etree

from dap.systems.recipe import instruction
from dap.text.languages import Pair
from dap.text.readers.markup import XML_LANG
from dap.text.segments import normalise
from dap.text.writers.inline import FORBIDDEN_IN_XML

TRAINING = "train.tmx"
SOURCES, REFERENCES, TEST = "test/source.txt", "test/reference.txt", "test/test.tmx"
BEFORE, AFTER = "test/before.txt", "test/after.txt"  # a model's translations

Pairs = Sequence[tuple[str, str]]


def _plain(pairs: Pairs) -> Pairs:
    """Without the control characters that XML cannot hold, so that every format has the same text."""
    return [(normalise(FORBIDDEN_IN_XML.sub(" ", a)), normalise(FORBIDDEN_IN_XML.sub(" ", b))) for a, b in pairs]


def as_lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _tmx(pairs: Pairs, pair: Pair) -> bytes:
    """TMX 1.4, with every attribute that it requires."""
    codes = [standardize_tag(code) if tag_is_valid(code) else code for code in (pair.source, pair.target)]
    root = etree.Element("tmx", version="1.4")
    header = {"creationtool": "DaP", "creationtoolversion": version("dap-mt"), "segtype": "sentence", "o-tmf": "DaP"}
    etree.SubElement(root, "header", header, adminlang="en", srclang=codes[0], datatype="plaintext")
    body = etree.SubElement(root, "body")
    for sides in pairs:
        unit = etree.SubElement(body, "tu")
        for code, text in zip(codes, sides, strict=True):
            etree.SubElement(etree.SubElement(unit, "tuv", {XML_LANG: code}), "seg").text = text
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _chat(source: str, target: str, request: str) -> str:
    turns = {"user": request.replace("{text}", source), "assistant": target}
    return json.dumps(
        {"messages": [{"role": role, "content": text} for role, text in turns.items()]}, ensure_ascii=False
    )


def training_files(pairs: Pairs, pair: Pair, prompt: str) -> dict[str, bytes]:
    """By name. The TSV has no header and no quoting, and no segment holds a tab or a line break."""
    pairs, request = _plain(pairs), instruction(prompt, pair)
    return {
        TRAINING: _tmx(pairs, pair),
        "train.tsv": as_lines(map("\t".join, pairs)),
        "train.jsonl": as_lines(_chat(source, target, request) for source, target in pairs),
    }


def files_of_test_set(pairs: Pairs, pair: Pair) -> dict[str, bytes]:
    pairs = _plain(pairs)
    sources, references = zip(*pairs, strict=True)
    return {TEST: _tmx(pairs, pair), SOURCES: as_lines(sources), REFERENCES: as_lines(references)}
