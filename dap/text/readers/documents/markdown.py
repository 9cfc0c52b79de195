"""Markdown, with tables, footnotes, embedded HTML, the call-outs and tabs of site generators, and MDX."""

import re
from collections.abc import Iterator

import regex
from markdown_it import MarkdownIt
from mdit_py_plugins import deflist, dollarmath, footnote, front_matter

from dap.errors import DapError
from dap.text.readers import limits
from dap.text.readers.decoding import whole_text
from dap.text.readers.document import Document, Unit
from dap.text.readers.documents.html import BLOCKS, paragraphs

# A title becomes a heading, and a tab or call-out a list item, which is indented alike. No line is added or lost.
_REWRITES = {
    r"\A\+\+\+\s*\n(?s:.*?)\n\+\+\+": lambda found: "\n" * found[0].count("\n"),
    r"""(?m)^([ \t>]*)(?:===[+!]{0,2} +|(?:!!!|\?\?\?\+?) ?\w[\w -]*+)["'](.*)["'] *$""": r"\1-   # \2",
    r"(?m)^([ \t>]*)(?:!!!|\?\?\?\+?) ?[A-Za-z][\w-]*(?: inline(?: end)?)?(.*)$": r"\1-   # \2",
    r"(?m)^([ \t>]*)(?::{3,} *(?:\{.*?\}|[\w.-]*)|/{3,}(?: [\w-]+ *\|?|$)) *(?:\[(.*)\].*|\{.*|(.*))$": r"\1# \2\3",
    r"(?m)^([ \t>]*)(?:\{%[^{}]*%\}|\{\{[<%][^{}]*\}\}|--8<--.*|\[TOC\]) *$": r"\1#",
}
# Tasks, call-outs, anchors, attributes and icons.
_MARKS = re.compile(r"(?m)^\[(?:[ xX]|![A-Z]+)\]|\{:? *[#.][\w-][^{}\n]*\}|:(?:material|octicons|fontawesome)-[\w-]+:")
_MDX_SIGN = re.compile(r"""(?m)^import\b.*\bfrom ["']|^ *<(?:Tabs|TabItem)\b""")
_FENCE = r"^[ \t>*-]*+(?<fence>`{3,}+(?!.*`)|~{3,}+)(?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*+[ ]*$|\Z)"
_MDX = regex.compile(
    r"""(?mx)(?(DEFINE)(?<braces>\{(?:[^{}"'`/]++|"(?:[^"\\\n]|\\.)*+"|(?<!\w)'(?:[^'\\\n]|\\.)*+'|`[^`]*+`
        |/\*(?s:.*?)\*/|(?<=\s)//.*+|(?&braces)|["'`/])*+\}))
    (?:"""
    + _FENCE
    + r"""|\A---\n(?s:.*?)\n---|(?<ticks>`++)(?:.|\n(?!\n))*?(?P=ticks)|\$\$[^$]*\$\$|\\.|<!--(?s:.*?)-->|\{\#[\w-]+\})
        (*SKIP)(*FAIL)
    |(?<=\A|\n[ ]*\n|---\n|^\#.*\n)
        (?<module>(?:import|export)[ ](?:(?&braces)|.|\n(?![ ]*$|\#)|\n\s*\n(?=[ \t)\]]))*+)
    |<(?<end>/?)(?:(?<name>[A-Za-z][\w.-]*+)
        (?:\s++(?:(?<attribute>[\w:-]++\s*=\s*(?:"[^"]*+"|'[^']*+'))|(?:[\w:-]++\s*=\s*)?(?&braces)|[\w:-]++))*+)?
        \s*+(?<empty>/?)>
    |(?&braces)"""
)
# Control characters for where a component's tag was, for a line that a tag or expression went on over, and for a break.
_TAG = "\x01"
_WRAPPED = "\x02\n\x02"
_BREAK = "\x03"


def _without_code(found: regex.Match[str]) -> str:
    """An expression becomes a placeholder, and a tag of JSX one of HTML."""
    code = found[0]
    name = found["name"] or ""
    if name.islower() and not BLOCKS.fullmatch(name):
        tag = " ".join([name, *found.captures("attribute")]).replace("\n", " ")
        text = f"<{found['end']}{tag}{found['empty']}>"
    elif code.startswith("<") or found["module"] or re.fullmatch(r"(?s)\{\s*(?:/\*.*\*/\s*)?\}", code):
        text = _TAG + _BREAK if name.islower() else _TAG
    elif literal := re.fullmatch(r"""\{(["'])([^"'\n]*)\1\}""", code):
        text = literal[2]
    else:
        text = code if re.fullmatch(r"\{[\w.]+\}", code) else "{}"
    return text + _WRAPPED * code.count("\n")


def _from_mdx(text: str) -> str:
    text = _MDX.sub(_without_code, text)
    alone = rf"(?m)^([ \t>]*+){_TAG}(?:[{_TAG}{_BREAK} \t]|{_WRAPPED})*+$"
    text = re.sub(alone, lambda found: found[1] + "\n" * found[0].count("\n"), text)
    return re.sub(rf"{_TAG}( *\n\s*){_TAG}", rf"{_BREAK}\1", text).replace(_TAG, "")


def _parser(is_mdx: bool) -> MarkdownIt:
    # A list is two levels to the parser, which drops what lies deeper without a word.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * limits.NESTING + 4}).enable(["table", "strikethrough"])
    parser.use(front_matter.front_matter_plugin).use(deflist.deflist_plugin)
    parser.use(footnote.footnote_plugin, inline=False, move_to_end=False).add_render_rule("footnote_ref", lambda *_: "")
    parser.use(dollarmath.dollarmath_plugin).disable("math_inline")  # "$5 or $6" is no formula
    return parser.disable("code") if is_mdx else parser


def read(document: Document) -> Iterator[Unit]:
    text = re.sub(r"\r\n?", "\n", whole_text(document))
    lines = text.split("\n")
    is_mdx = ".mdx" in document.name.lower()[-8:] or bool(_MDX_SIGN.search(regex.sub(f"(?m){_FENCE}", "", text)))
    for pattern, instead in _REWRITES.items():
        text = re.sub(pattern, instead, text)  # type: ignore[call-overload]
    too_deep = DapError(f"{document.name} is nested deeper than the limit of {limits.NESTING} levels; flatten it")
    if is_mdx and text.count("{") - text.count("}") > limits.NESTING:
        raise too_deep
    parser = _parser(is_mdx)
    for token in parser.parse(_from_mdx(text) if is_mdx else text):
        if token.level > 2 * limits.NESTING + 1:
            raise too_deep
        if token.type not in ("inline", "html_block") or not token.map:
            continue
        if token.children and all(child.type in ("text", "softbreak") for child in token.children):
            found = ["".join(child.content if child.type == "text" else "\n" for child in token.children)]
        else:
            found = paragraphs(parser.renderer.render([token], parser.options, {}), token.type == "inline")
        start, end = token.map
        within = tuple(lines[start:end])
        for paragraph in _BREAK.join(found).replace(_WRAPPED, "").split(_BREAK):
            yield Unit(_MARKS.sub("", paragraph), "", f"line {start + 1}", within=within)
