"""The translation in a language model's reply, without the model's thinking."""

import re

_CHANNEL = "<|channel|>"
_FINAL = re.compile(r"<\|channel\|>final\b.*?<\|message\|>(.*?)(?:<\|(?:return|end|call|start)\|>|\Z)", re.DOTALL)
_THOUGHT = r"(?:think|thinking|seed:think)"
_OPENS = re.compile(rf"\s*(?:<{_THOUGHT}>|\[THINK\]|<\|channel>)")
_CLOSES = re.compile(rf"</{_THOUGHT}>|\[/THINK\]|<channel\|>")


def has_thinking(reply: str) -> bool:
    return _CHANNEL in reply or bool(_OPENS.match(reply) or _CLOSES.search(reply))


def translation(reply: str) -> str | None:
    """None if the reply ended while the model was still thinking. It must be decoded with its special tokens.

    A chat template may open the think block itself, so that the reply holds only its end.
    """
    if _CHANNEL in reply:
        final = _FINAL.search(reply)
        return final[1].strip() if final else None
    if end := _CLOSES.search(reply):
        return reply[end.end() :].strip()
    return None if _OPENS.match(reply) else reply.strip()
