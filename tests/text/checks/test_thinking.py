import pytest

from dap.text.checks.thinking import has_thinking, translation

ANALYSIS = "<|channel|>analysis<|message|>The final word is Haus.<|end|><|start|>assistant"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (f"{ANALYSIS}<|channel|>final<|message|>Das Haus.<|return|>", "Das Haus."),
        (f"{ANALYSIS}<|channel|>final<|message|>Das\nHaus.", "Das\nHaus."),
        (ANALYSIS, None),
        ("<think>\nHaus?\n</think>\n\nDas Haus.", "Das Haus."),
        ("The template opened this.</think>Das Haus.", "Das Haus."),
        ("[THINK]Haus?[/THINK]Das Haus.", "Das Haus."),
        ("\n<think>Haus, or", None),
        ("<think></think>", ""),
        ("<|channel>thought\nHaus?<channel|>Das Haus.", "Das Haus."),
        ("<|channel>thought\nHaus, or", None),
    ],
)
def test_only_what_follows_the_thinking_is_kept(reply, expected):
    assert translation(reply) == expected
    assert has_thinking(reply)


def test_a_plain_reply_keeps_its_own_tags():
    assert translation(" <b>Das</b> Element <think> ") == "<b>Das</b> Element <think>"
    assert not has_thinking("<b>Das</b> Element <think>")
