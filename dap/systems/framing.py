"""How a model is told where a segment starts and ends, and which languages it is between."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from dap.errors import DapError
from dap.text.languages import distance, english_name, is_near_miss, nearest, standard_language


@dataclass(frozen=True)
class Framing:
    """The tokens around a segment's own."""

    before: list[int]  # of the source
    after: list[int]
    start: list[int]  # given to the decoder before it chooses anything
    ends: tuple[int, ...]  # each ends a translation, and fine-tuning teaches the first
    prefix: str = ""  # `before` as a user might have typed it
    banned: tuple[int, ...] = ()  # never chosen


class Source(NamedTuple):
    """A segment as the network takes it."""

    tokens: list[int]
    own: slice  # where the segment's own tokens are
    cut: bool  # whether the length limit took some of them


def language_code(wanted: str, codes: Collection[str], warnings: list[str], target: bool = True) -> str:
    """The model's code for a language. A near miss adds a warning, unless it is only in the source's region."""
    code = nearest(wanted, codes)
    if code is None:
        others = sorted(each for each in codes if distance(each, standard_language(wanted)) is not None)
        only = f", only {', '.join(others)}" if others else ""
        raise DapError(f"the model has no language code for {wanted!r}{only}; check ⟦pair⟧, or choose another model")
    if is_near_miss(code, wanted, by_region=target):
        warnings.append(
            f"The model's nearest language to {english_name(wanted)} is its {code}, "
            "which may be another variety or script than your text's."
        )
    return code
