import pytest

from dap.errors import DapError
from dap.text.system_output import decode_output

PLAIN = 'The well-oiled pump won\'t start & says "é".'


@pytest.mark.parametrize(
    ("output", "named"),
    [
        ("The well-oiled pump won&#39;t start &amp; says &quot;&eacute;&quot;.", "entities"),
        ("The well-oiled pump won&amp;#x27;t start &amp;amp; says &#34;é&#34;.", "entities"),
        ('The well@@ -@@ oiled pu@@ mp won\'t start & says "é".@@', "@@"),
        ("The well @-@ oiled pu@@ mp won&ap@@ os;t start &amp; says &quot;é&quot;.", "@@ and Moses's @-@ and HTML"),
        ('▁The ▁well - oil ed ▁pump ▁won \' t ▁start ▁& ▁says ▁" <0xC3> <0xA9> ".', "▁"),
        ('eng_Latn ▁The ▁well-oiled ▁pu mp ▁won\'t ▁start ▁& ▁says ▁"é". </s>', "</s> and language tags and"),
        ('The well-oiled pump won\'t start & ▁says "é".', "▁"),
        ('The well-oiled pu ##mp won\'t start & says "é".', "##"),
        ('The well ￭-￭ oiled pump won\'t start & says "é" ￭.', "￭"),
        (f"<pad> {PLAIN}</s> <pad>", "</s>"),
    ],
)
def test_marks_are_decoded_and_named(output, named):
    lines, [warning] = decode_output([output, ""], ["The pump fails.", ""], "out.txt")
    assert lines == [PLAIN, ""]
    assert named in warning and "out.txt" in warning


@pytest.mark.parametrize("line", ["Type &amp; for it", "a@@ b", "Bars ▁ ▂", "<s>Old</s>", "See ##notes"])
def test_a_mark_that_the_reference_has_is_text(line):
    assert decode_output([line], [line], "it") == ([line], [])


def test_what_only_looks_like_a_mark_is_text():
    lines = ["R&D; see ?a=1&copy=2 &notit;", "@@ -1 +1 @@", "Ġużè ġie minn Għawdex"]
    assert decode_output(lines, [""] * 3, "it") == (lines, [])


def test_only_the_escaping_that_the_reference_lacks_is_undone():
    assert decode_output(["it&#39;s &amp;lt; &amp;"], ["&lt; &amp;"], "it")[0] == ["it's &lt; &amp;"]


def test_what_cannot_be_decoded_is_refused_by_name():
    with pytest.raises(DapError, match="Ġ"):
        decode_output(["The Ġpump Ġst arts"] * 9, [""] * 9, "it")
    with pytest.raises(DapError, match=r"references .* @@"):
        decode_output(["pu@@ mp"] * 9, ["pu@@ mp"] * 9, "it")
