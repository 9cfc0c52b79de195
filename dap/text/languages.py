"""Language codes and pairs."""

import re
from dataclasses import dataclass

from dap.errors import DapError

_CODE = r"[A-Za-z]{2,3}(?:_[A-Za-z0-9]{2,4})*"
_TAG = r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,4})*"
_SHAPES = (rf"({_CODE})-({_CODE})", rf"({_TAG})[:>]({_TAG})", r"([a-z]{2,3}-[A-Z]{2})-([a-z]{2,3}-[A-Z]{2})")


def base_language(code: str) -> str:
    """`de` for `de-DE`, `DE_at` or `de`."""
    return re.split("[-_]", code)[0].lower()


@dataclass(frozen=True)
class Pair:
    """A translation direction. Codes are lower case, with `_` before a region or script: `en`, `pt_br`."""

    source: str
    target: str

    @classmethod
    def parse(cls, text: str) -> "Pair":
        """Read `en-de`, or with regions `en_US-de_AT`, `en-US-de-AT` or `en-US:de-AT`."""
        for shape in _SHAPES:
            if match := re.fullmatch(shape, text.strip()):
                source, target = (code.lower().replace("-", "_") for code in match.groups())
                if source == target:
                    raise DapError(f"the pair {text!r} names one language twice; write it as source-target, like en-de")
                return cls(source, target)
        raise DapError(f"{text!r} is not a language pair; write it like en-de, or en_US-de_AT with regions")

    @property
    def base(self) -> "Pair":
        """The pair without regions."""
        return Pair(base_language(self.source), base_language(self.target))

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"
