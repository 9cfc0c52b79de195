"""Inline tags that an XLIFF unit holds as characters, not as elements: HTML, and Phrase's braces."""

import html
import re
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from dap.text.placeholders import TAG
from dap.text.readers.bilingual.vendors import PHRASE
from dap.text.readers.markup import Element, parts_words

_HTML = re.compile(rf"(<!--.*?(?:-->|$)|<(?i:script|style)\b.*?(?:</(?i:script|style)>|$)|{TAG})", re.DOTALL)
_BRACES = re.compile(r"(\{(?:\d+|[biu_^]{1,4})>|<(?:\d+|[biu_^]{1,4})\}|\{(?:\d+|j)\})")


@dataclass(frozen=True)
class TypedTags:
    pattern: re.Pattern[str]
    codes: dict[str, str] = field(default_factory=dict)  # the native code that a tag stands for, if not itself

    def apart(self, text: str) -> tuple[str, str | None]:
        """The words, and a `source` element that has the tags as placeholders."""
        pieces = self.pattern.split(text)
        words = []
        markup = []
        for i, piece in enumerate(pieces):
            if i % 2:
                code = self.codes.get(piece, piece)
                words.append(" " if parts_words(code) else "")
                markup.append(f'<ph id="{i // 2 + 1}">{escape(code)}</ph>')
            else:
                words.append(html.unescape(piece) if self.pattern is _HTML else piece)
                markup.append(escape(words[-1]))
        return "".join(words), f"<source>{''.join(markup)}</source>" if len(pieces) > 1 else None


def typed_tags(unit: Element, datatype: str) -> TypedTags | None:
    if PHRASE in "".join(unit.keys()):
        marks = unit.iter(f"{PHRASE}mark")
        codes = {f"{{{mark.get('id')}}}": mark.findtext(f"{PHRASE}content") for mark in marks}
        return TypedTags(_BRACES, {"{j}": " "} | {tag: code for tag, code in codes.items() if code})
    return TypedTags(_HTML) if "html" in datatype.lower() else None
