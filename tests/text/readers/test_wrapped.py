"""Paragraphs that were wrapped, in scripts without spaces or capitals."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dap.text.readers import ReadOptions, read_text
from dap.text.segments import joined_lines

CHINESE = [
    "每天早上请先检查水泵的压力是否正常，然后再慢慢打开通往温室的总阀门。",
    "如果压力表的指针一直不动，请立即关闭电源并且通知值班的维修人员前来处理。",
    "冬天来临之前必须把所有管道里的水放干净，以免结冰以后把管道冻裂。",
]
KOREAN = [
    "매일 아침 펌프의 압력이 정상인지 먼저 확인한 다음 온실로 가는 밸브를 천천히 연다.",
    "압력계의 바늘이 움직이지 않으면 바로 전원을 끄고 당직 정비사에게 알려야 한다.",
    "겨울이 오기 전에 모든 배관의 물을 빼 두어야 얼어서 터지는 일을 막을 수 있다.",
]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(("name", "frame"), [("a.txt", "{}\n"), ("a.md", "{}\n"), ("a.html", "<p>\n  {}\n</p>")])
@pytest.mark.parametrize(("sentences", "space"), [(CHINESE, ""), (KOREAN, " ")])
def test_wrapping_changes_no_sentence(save, sentences, space, name, frame, end):
    wrapped = frame.format(textwrap.fill(space.join(sentences), 25)).replace("\n", end)
    assert read_text([save(name, wrapped)], ReadOptions()).untranslated == sentences


def test_a_list_of_chinese_lines_stays_a_list(save):
    lines = ["检查水泵的压力", "慢慢打开通往温室的总阀门并且记录时间和水量", "关闭电源", "通知值班人员", "完成。"]
    assert read_text([save("a.txt", "\n".join(lines))], ReadOptions()).untranslated == lines


@pytest.mark.parametrize(
    ("lines", "whole"),
    [
        (["打开 the", "main valve，", "USB 他说", "“好”", "吗"], "打开 the main valve，USB 他说“好”吗"),
        (["ドアを", "  閉めて"], "ドアを閉めて"),
        (["農業", "用水를 쓴다."], "農業 用水를 쓴다."),
        (["He said", "“no” —", "", "“yes”"], "He said “no” — “yes”"),
    ],
)
def test_a_break_is_a_space_only_where_the_script_has_them(lines, whole):
    assert joined_lines(lines) == whole


@settings(derandomize=True)
@given(st.lists(st.text("a门문。“ \t", max_size=4), max_size=5))
def test_joining_loses_nothing(lines):
    assert "".join(joined_lines(lines).split()) == "".join("".join(lines).split())
