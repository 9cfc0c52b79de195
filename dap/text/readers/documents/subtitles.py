"""SRT and WebVTT: one segment a cue."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from dap.errors import DapError
from dap.text.readers.decoding import lines
from dap.text.readers.document import Document, Unit

_CHUNK_LINES = 5000
_SAMPLED_CUES = 200
_BLANK = "<blank>"  # a line of spaces, as a tag, so that the library keeps it inside its cue
_TIMING = re.compile(r"\d.*-->")
# Narrower than the library's own pattern, which would take "a < b and c > d" for a tag.
_TAG = re.compile(r"</?[A-Za-z][^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}")
_READING_AID = re.compile(r"<(r[tp])\b[^<>]*>[^<]*(?:<(?!/?r[tp]\b|/ruby)[^<]*)*+(?:</\1>)?")
_WORD_TIMING = re.compile(r"<\d[\d:.]*>")


def _chunks(document: Document) -> Iterator[list[str]]:
    """Runs of whole cues, since the library holds all that it parses in memory."""
    chunk: list[str] = []
    spaced = False
    for raw in lines(document):
        line = raw.strip()
        if not line and (not chunk or raw.strip("\r\n")):
            spaced = bool(chunk)
            continue
        if spaced and line:
            # A line of spaces is part of a cue, unless it was typed for the blank line before the next block.
            if _TIMING.match(line) or line.startswith("NOTE"):
                chunk.append("")
            elif chunk[-1]:
                chunk.append(_BLANK)
        elif chunk[-2:-1] == [_BLANK] and _TIMING.match(line):
            chunk[-2] = ""
        spaced = False
        if len(chunk) > _CHUNK_LINES and _TIMING.match(line) and "" in chunk[-2:]:
            start = len(chunk) - bool(chunk[-1])
            yield chunk[:start]
            chunk = ["WEBVTT", "", *chunk[start:]] if document.format == "vtt" else chunk[start:]
        chunk.append(line)
    if chunk:
        yield chunk


def _cues(document: Document) -> Iterator[webvtt.Caption]:
    for chunk in _chunks(document):
        try:
            cues = webvtt.from_buffer(chunk, format=document.format).captions
        except (MalformedFileError, MalformedCaptionError) as error:
            opening = "WEBVTT" if document.format == "vtt" else "a cue number and a timing"
            advice = document.options.advice("give ⟦format⟧", "end its name as its format does")
            raise DapError(f"{document.name} does not start with {opening}; mend it, or {advice}") from error
        timings = sum(bool(_TIMING.match(line)) for line in chunk)
        document.skipped["without text or a valid timing"] += timings - len(cues)
        yield from cues


def _spoken(text: str, document: Document) -> str:
    text = _TAG.sub("", text.replace("<br>", " "))
    return html.unescape(text) if document.format == "vtt" else text


def _rolled(before: list[str], now: list[str]) -> int:
    """How many of a cue's first lines were the last of the cue before it. The last may have grown by some words."""
    for count in range(min(len(before), len(now), 4), 0, -1):
        if before[-count:-1] == now[: count - 1] and f"{now[count - 1]} ".startswith(f"{before[-1]} "):
            return count
    return 0


def _rolls(cues: list[webvtt.Caption], document: Document) -> bool:
    """Whether lines move up from cue to cue, as in automatic captions. A line that is just said twice does not."""
    shown = [_shown(cue, document) for cue in cues]
    moved = sum(before != now and _rolled(before, now) > 0 for before, now in pairwise(shown))
    return moved > (0 if any(_WORD_TIMING.search(cue.raw_text) for cue in cues) else max(1, len(cues) / 3))


def _shown(cue: webvtt.Caption, document: Document) -> list[str]:
    return [text for line in cue.lines if (text := _spoken(_READING_AID.sub("", line), document).strip())]


def _rolling_units(cues: Iterable[webvtt.Caption], document: Document) -> Iterator[Unit]:
    """Each line once, from the cue that first shows it."""
    before: list[str] = []
    unit = None
    for cue in cues:
        now = _shown(cue, document)
        rolled = _rolled(before, now)
        whole = " ".join(now)
        if unit and rolled:
            grown = unit.source + now[rolled - 1].removeprefix(before[-1])
            unit = unit._replace(source=grown, within=tuple(dict.fromkeys([*unit.within, whole])))
        if now[rolled:]:
            if unit:
                yield unit
            unit = Unit(" ".join(now[rolled:]), "", f"cue at {cue.start}", within=(whole,))
        before = now or before
    if unit:
        yield unit


def read(document: Document) -> Iterator[Unit]:
    rest = _cues(document)
    sample = list(islice(rest, _SAMPLED_CUES))
    if _rolls(sample, document):
        document.warn("its captions roll, so each line was read once")
        yield from _rolling_units(chain(sample, rest), document)
        return
    for cue in chain(sample, rest):
        raw = cue.raw_text
        within = (
            (_spoken(raw.removeprefix(_BLANK).partition(_BLANK)[0], document),) if "<r" in raw or _BLANK in raw else ()
        )
        yield Unit(_spoken(_READING_AID.sub("", raw), document), "", f"cue at {cue.start}", within=within)
