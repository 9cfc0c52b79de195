from collections.abc import Callable
from pathlib import Path

import pytest

from dap.errors import DapError
from dap.text.readers import ReadOptions, read_text

Save = Callable[[str, str | bytes], Path]
AUTO = ReadOptions()

SRT = """
1
00:00:01,000 --> 00:00:02,000 X1:1 X2:2
{\\an8}<i>Two lines</i>
in <font color="red">one</font> cue

2
00:00:03,000 --> 00:00:04,000

3
00:00:05,000 --> 00:00:06,000
1984
\x20
4
00:00:07,000 --> 00:00:08,000
If 1 < 2 & 3 > 2
"""
VTT = """WEBVTT - a film

STYLE
::cue { color: red }

NOTE not said
by anyone

opening
00:01.000 --> 00:02.000 align:start
<v Ann>Two <00:01.500>lines
in <c.red>one</c> cue

00:03.000 --> 00:04.000

NOTE nor this

00:05.000 --> 00:06.000
\x20
1984

00:07.000 --> 00:08.000
If 1 &lt; 2 &amp; 3 &gt; 2
"""


@pytest.mark.parametrize(("name", "content"), [("a.srt", SRT), ("a.vtt", VTT)], ids=["srt", "vtt"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("chunk", [3, 5000])
def test_one_segment_a_cue(
    save: Save, monkeypatch: pytest.MonkeyPatch, name: str, content: str, end: str, chunk: int
) -> None:
    monkeypatch.setattr("dap.text.readers.documents.subtitles._CHUNK_LINES", chunk)
    text = read_text([save(name, content.replace("\n", end).encode("utf-8-sig"))], AUTO)
    assert text.untranslated == ["Two lines in one cue", "1984", "If 1 < 2 & 3 > 2"]
    assert sum(text.files[0].skipped.values()) == 1


def test_text_that_is_not_subtitles_is_refused(save: Save) -> None:
    with pytest.raises(DapError, match="does not start with WEBVTT"):
        read_text([save("a.vtt", "Just text\n")], AUTO)


def spoken(save, kind, cues, between="\n\n"):
    mark, start = (",", "") if kind == "srt" else (".", "WEBVTT\n\n")
    timed = (f"{i}\n00:00:{i:02}{mark}000 --> 00:00:{i:02}{mark}900\n{cue}" for i, cue in enumerate(cues, 1))
    found = []
    read_text([save(f"a.{kind}", start + between.join(timed))], AUTO, observe=lambda unit, _: found.append(unit.source))
    return found


@pytest.mark.parametrize("kind", ["srt", "vtt"])
@pytest.mark.parametrize("between", ["\n\n", "\n \n", "\n \n\n"])
def test_a_line_of_spaces_ends_a_cue_only_before_the_next(save, kind, between):
    assert spoken(save, kind, ["Gate two\n\t\nis shut", " \nGo on"], between) == ["Gate two is shut", "Go on"]


@pytest.mark.parametrize("ruby", ["<ruby>門<rt>もん</rt></ruby>", "<ruby>門<rp>(</rp><rt.small><b>もん</b></ruby>"])
def test_ruby_is_not_part_of_the_sentence(save, ruby):
    assert spoken(save, "vtt", [f"{ruby}です"]) == ["門です"]


@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_rolling_lines_count_once_but_lines_said_twice_count_twice(save, kind):
    rolling = ["first we", "first we\n ", "first we\nshut the", "shut the", "shut the\nmain tap", "main tap\nfirst we"]
    assert spoken(save, kind, rolling) == ["first we", "shut the", "main tap", "first we"]
    assert spoken(save, kind, ["Run!", "Run!", "Run!\nWhy?"]) == ["Run!", "Run!", "Run! Why?"]


def test_lines_that_grow_word_by_word_count_once(save):
    growing = ["first", "first we", "first we\nshut", "first we\nshut the tap", "then", "then we go"]
    assert spoken(save, "vtt", growing) == ["first we", "shut the tap", "then we go"]
