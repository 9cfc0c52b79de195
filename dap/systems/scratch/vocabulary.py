"""Text to token numbers and back.

Both sides share one table, so that a token can be copied. It runs: the special tokens, those found only in targets,
those found on both sides, and the rest. A recurrent decoder's output layer stops before the rest.
"""

import io
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer, set_random_generator_seed

from dap.errors import DapError
from dap.systems.scratch.design import Design

PAD, UNKNOWN, END = 0, 1, 2
SPECIAL = ("<pad>", "<unk>", "</s>")
_MOST_LINES = 1_000_000  # that SentencePiece learns from


def prepared(text: str, design: Design) -> str:
    """Cleaning drops punctuation and symbols, but for hyphens and apostrophes, which belong to words."""
    if design.clean:
        text = "".join(c if c in "-'’" or unicodedata.category(c)[0] not in "PS" else " " for c in text)
    return " ".join((text.casefold() if design.fold_case else text).split())


def split_characters(text: str) -> list[str]:
    """Each is tagged as the beginning of its word or as inside it (Lee, Kim, Lee and Lee)."""
    return [f"{character}/{'I' if at else 'B'}" for word in text.split() for at, character in enumerate(word)]


def join_characters(tokens: Iterable[str]) -> str:
    return "".join(f" {token[:-2]}" if token.endswith("/B") else token[:-2] for token in tokens).lstrip(" ")


def _learn_pieces(lines: Sequence[str], size: int) -> bytes:
    content = io.BytesIO()
    set_random_generator_seed(0)
    try:
        SentencePieceTrainer.train(
            sentence_iterator=iter(lines), model_writer=content, vocab_size=size, hard_vocab_limit=False,
            character_coverage=0.9999, normalization_rule_name="identity", input_sentence_size=_MOST_LINES,
            num_threads=1, minloglevel=2,
        )  # fmt: skip
    except (RuntimeError, ValueError) as error:
        raise DapError(f"{size:,} pieces cannot spell this text; give a larger ⟦vocabulary⟧, or more text") from error
    return content.getvalue()


@dataclass(frozen=True)
class Vocabulary:
    design: Design
    pieces: bytes  # a SentencePiece model, or nothing
    tokens: Sequence[str] = ()
    target_only: int = 0  # how many tokens, after the special ones
    outputs: int = 0  # how many tokens can be generated, the special ones included

    @classmethod
    def learn(cls, pairs: Sequence[tuple[str, str]], design: Design) -> "Vocabulary":
        pieces = b""
        if design.units == "pieces":
            pieces = _learn_pieces([prepared(side, design) for pair in pairs for side in pair], design.vocabulary)
        empty = cls(design, pieces)
        counts = [Counter(t for pair in pairs for t in empty.split(pair[side], bool(side))) for side in (0, 1)]
        sources, targets = ({t for t, _ in each.most_common(design.vocabulary)} - set(SPECIAL) for each in counts)
        only = targets - counts[0].keys()
        tokens = [*SPECIAL, *sorted(only), *sorted(targets - only), *sorted(sources - targets)]
        return replace(empty, tokens=tokens, target_only=len(only), outputs=len(SPECIAL) + len(targets))

    @cached_property
    def _splitter(self) -> SentencePieceProcessor:
        return SentencePieceProcessor(model_proto=self.pieces)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.tokens) if number > END}

    def split(self, text: str, target: bool) -> list[str]:
        text = prepared(text, self.design)
        if self.design.units == "pieces":
            return self._splitter.encode(text, out_type=str)
        return split_characters(text) if target and self.design.units == "characters" else text.split()

    def encode(self, text: str, target: bool) -> list[int]:
        """A target's token that the model can neither generate nor copy is unknown."""
        known = self.outputs if target else len(self.tokens)
        numbers = (self._numbers.get(token, UNKNOWN) for token in self.split(text, target))
        return [number if number < known else UNKNOWN for number in numbers]

    def decode(self, numbers: Sequence[int]) -> str:
        tokens = [self.tokens[number] for number in numbers if number > END]
        if self.design.units == "pieces":
            return " ".join("".join(tokens).replace("▁", " ").split())
        return join_characters(tokens) if self.design.units == "characters" else " ".join(tokens)
