"""Words as characters, each tagged as the beginning of its word or as inside it (Lee, Kim, Lee and Lee)."""

from collections.abc import Iterable


def split(text: str) -> list[str]:
    return [f"{character}/{'I' if at else 'B'}" for word in text.split() for at, character in enumerate(word)]


def join(tokens: Iterable[str]) -> str:
    return "".join(" " * token.endswith("/B") + token[:-2] for token in tokens).lstrip(" ")
