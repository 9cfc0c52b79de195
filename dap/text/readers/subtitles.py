"""SRT and WebVTT: one segment a cue."""

import html
import re
from collections.abc import Iterator

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from dap.errors import DapError
from dap.text.readers.decoding import lines
from dap.text.readers.document import Document, Unit

_CHUNK_LINES = 5000
_TIMING = re.compile(r"\d.*-->")
# Narrower than the library's own pattern, which would take "a < b and c > d" for a tag.
_TAG = re.compile(r"</?[A-Za-z][^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}")


def _chunks(document: Document) -> Iterator[list[str]]:
    """Runs of whole cues, since the library holds all that it parses in memory."""
    chunk: list[str] = []
    for raw in lines(document):
        line = raw.strip()
        if not line and (not chunk or (raw.startswith(" ") and _TIMING.match(chunk[-1]))):
            continue  # automatic captions put a line of one space between a timing and its text
        if len(chunk) > _CHUNK_LINES and _TIMING.match(line) and "" in chunk[-2:]:
            start = len(chunk) - bool(chunk[-1])
            yield chunk[:start]
            chunk = ["WEBVTT", "", *chunk[start:]] if document.format == "vtt" else chunk[start:]
        chunk.append(line)
    if chunk:
        yield chunk


def read(document: Document) -> Iterator[Unit]:
    for chunk in _chunks(document):
        try:
            cues = webvtt.from_buffer(chunk, format=document.format).captions
        except (MalformedFileError, MalformedCaptionError) as error:
            opening = "WEBVTT" if document.format == "vtt" else "a cue number and a timing"
            raise DapError(f"{document.name} does not start with {opening}; mend it, or give --format") from error
        document.skipped["without text or a valid timing"] += sum(bool(_TIMING.match(line)) for line in chunk) - len(
            cues
        )
        for cue in cues:
            text = _TAG.sub("", cue.raw_text.replace("<br>", " "))
            yield Unit(html.unescape(text) if document.format == "vtt" else text, "", f"cue at {cue.start}")
