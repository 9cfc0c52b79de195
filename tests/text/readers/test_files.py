import bz2
import gzip
import io
import lzma
import os
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dap.errors import DapError
from dap.text.readers import ReadOptions, limits, read_pairs, read_text
from dap.text.segments import normalise

Save = Callable[[str, str | bytes], Path]
AUTO = ReadOptions()

TABLE = b"one\teins\ntwo\tzwei\n"
PAIRS = [("one", "eins"), ("two", "zwei")]
SAMPLES = {
    "tsv": TABLE,
    "csv": b"id;source;target\n1;one;eins\n2;two;zwei\n",
    "jsonl": b'{"source": "one"}\n{"source": "two"}\n',
    "tmx": b'<?xml version="1.0"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n<tmx><header srclang="en"/><body>'
    b'<tu><tuv lang="en"><seg>one</seg></tuv></tu><tu><tuv lang="en"><seg>two</seg></tuv></tu></body></tmx>',
    "xliff": b"<xliff><file><trans-unit><source>one</source></trans-unit>"
    b"<trans-unit><source>two</source></trans-unit></file></xliff>",
    "po": b'# note\n\nmsgid "one"\nmsgstr ""\n\nmsgid "two"\nmsgstr ""\n',
    "srt": b"1\n00:00:01,000 --> 00:00:02,000\none\n\n2\n00:00:03,000 --> 00:00:04,000\ntwo\n",
    "vtt": b"WEBVTT\n\n00:01.000 --> 00:02.000\none\n\n00:03.000 --> 00:04.000\ntwo\n",
    "text": b"one\ntwo\n",
}


def zipped(members: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


PACKERS: dict[str, Any] = {
    "gz": gzip.compress,
    "xz": lzma.compress,
    "bz2": bz2.compress,
    "zip": lambda content: zipped({"a.tsv": content}),
}


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_files_are_read_and_refused_when_cut_short(save: Save, suffix: str) -> None:
    packed = PACKERS[suffix](TABLE)
    assert read_pairs([save(f"a.tsv.{suffix}", packed)], AUTO).pairs == PAIRS
    with pytest.raises(DapError, match="damaged or cut short"):
        read_pairs([save(f"b.tsv.{suffix}", packed[:-9])], AUTO)


@pytest.mark.parametrize("suffix", PACKERS)
def test_the_unpacked_size_is_limited(save: Save, monkeypatch: pytest.MonkeyPatch, suffix: str) -> None:
    path = save(f"a.tsv.{suffix}", PACKERS[suffix](TABLE))
    monkeypatch.setattr(limits, "UNPACKED_BYTES", len(TABLE))
    assert read_pairs([path], AUTO).pairs == PAIRS
    monkeypatch.setattr(limits, "UNPACKED_BYTES", len(TABLE) - 1)
    with pytest.raises(DapError, match="unpacks to more than"):
        read_pairs([path], AUTO)


@pytest.mark.parametrize(("limit", "cause"), [("FILE_BYTES", "GB a file"), ("ENTRIES_PER_FILE", "limit of 1 segments")])
def test_files_are_limited(save: Save, monkeypatch: pytest.MonkeyPatch, limit: str, cause: str) -> None:
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(DapError, match=cause):
        read_text([save("a.tsv", TABLE)], AUTO)


@pytest.mark.parametrize("kind", SAMPLES)
def test_the_format_of_a_pipe_is_told_by_its_content(monkeypatch: pytest.MonkeyPatch, kind: str) -> None:
    reading, writing = os.pipe()
    os.write(writing, gzip.compress(SAMPLES[kind]))
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=pipe))
        text = read_text(["-"], AUTO)
    assert (text.files[0].format, [*text.translated, *text.untranslated]) == (kind, ["one", "two"])


def test_the_format_option_overrides(save: Save) -> None:
    assert read_text([save("a.tsv", TABLE)], ReadOptions(format="text")).untranslated == ["one eins", "two zwei"]


def test_a_folder_is_read_in_order_and_says_what_it_passed_over(save: Save) -> None:
    for name in ("tm/sub/c.TXT", "tm/b.txt", "tm/logo.png", "tm/.git/d.txt", "tm/~$lock.xlsx"):
        save(name, name)
    save("tm/c.zip", zipped({"x/in.txt": b"zipped", "__MACOSX/x/._in.txt": b"\0"}))
    text = read_text([save("tm/a.txt", "").parent], AUTO)
    assert text.untranslated == ["tm/b.txt", "zipped", "tm/sub/c.TXT"]
    assert [("logo.png" in warning, "a.txt" in warning) for warning in text.warnings] == [(True, False), (False, True)]


def test_a_translation_anywhere_takes_the_segment_off_the_list(save: Save) -> None:
    text = read_text([save("a.txt", "three\ntwo\n"), save("b.tsv", TABLE), save("c.txt", "one\n")], AUTO)
    assert (text.untranslated, text.translated, text.segments, text.distinct) == (["three"], dict(PAIRS), 5, 3)


def test_missing_files_and_other_office_documents_are_refused(save: Save, tmp_path: Path) -> None:
    with pytest.raises(DapError, match=r"cannot read .*gone\.txt"):
        read_text([tmp_path / "gone.txt"], AUTO)
    with pytest.raises(DapError, match="save it as text"):
        read_text([save("a.odt", zipped({"mimetype": b"text"}))], AUTO)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.sampled_from(sorted(SAMPLES)), st.integers(0, 200), st.integers(0, 30), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(
    tmp_path_factory: pytest.TempPathFactory, kind: str, start: int, length: int, junk: bytes
) -> None:
    sample, path = SAMPLES[kind], tmp_path_factory.getbasetemp() / f"damaged.{kind}"
    start %= len(sample)
    path.write_bytes(sample[:start] + junk + sample[start + length :])
    with suppress(DapError):
        assert all(segment == normalise(segment) != "" for segment in read_text([path], AUTO).untranslated)
