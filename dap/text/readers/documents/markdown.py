"""Markdown, with tables, footnotes, call-outs and embedded HTML."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from dap.text.readers.decoding import whole_text
from dap.text.readers.document import Document, Unit
from dap.text.readers.documents.html import paragraphs

_TOML_FRONT_MATTER = re.compile(r"\A\+\+\+\s*\n.*?\n\+\+\+", re.DOTALL)
_MARKS = re.compile(r"^\[(?:[ xX]|![A-Z]+)\]|^:::.*|\s\{#[\w-]+\}$", re.MULTILINE)  # tasks, call-outs and anchors


def read(document: Document) -> Iterator[Unit]:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(front_matter_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False).add_render_rule("footnote_ref", lambda *_: "")
    parser.use(admon_plugin).use(dollarmath_plugin).disable("math_inline")  # "$5 or $6" is no formula
    text = _TOML_FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), whole_text(document))
    lines = re.split(r"\r\n?|\n", text)
    for token in parser.parse(text):
        if token.type not in ("inline", "html_block") or not token.map:
            continue
        start, end = token.map
        if token.children and all(child.type in ("text", "softbreak") for child in token.children):
            found = ["".join(child.content if child.type == "text" else "\n" for child in token.children)]
        else:
            found = paragraphs(parser.renderer.render([token], parser.options, {}), token.type == "inline")
        for paragraph in found:
            yield Unit(_MARKS.sub("", paragraph), "", f"line {start + 1}", within=tuple(lines[start:end]))
