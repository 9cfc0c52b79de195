import shlex
import sys
from pathlib import PurePosixPath

import pytest

from dap.storage.shell import command_line


def test_a_posix_shell_reads_the_same_words_back(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    words = ["dap", PurePosixPath("R&D/Anna's notes.txt"), "--rate", 0.12, ""]
    assert shlex.split(command_line(words)) == list(map(str, words))


@pytest.mark.parametrize(
    ("word", "written"),
    [
        (r"C:\texts\Übersicht.tmx", r"C:\texts\Übersicht.tmx"),
        (r"C:\My texts\a.tmx", r'"C:\My texts\a.tmx"'),
        ("My texts\\", r'"My texts\\"'),
        ("R&D.txt", '"R&D.txt"'),
        ("0=58,3000=63", '"0=58,3000=63"'),
        ("Anna's", '"Anna\'s"'),
        ('say "hi"', '"say ""hi"""'),
        ("", '""'),
    ],
)
def test_windows_gets_double_quotes_where_it_needs_any(monkeypatch, word, written):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(["dap", word]) == f"dap {written}"
