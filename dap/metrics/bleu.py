"""Corpus BLEU as sacreBLEU defines it, with its tokenizers, from 0 to 100."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count

import numpy as np
from sacrebleu.metrics import BLEU

from dap.metrics.ngrams import count_ngrams
from dap.metrics.score import Score
from dap.text.languages import standard_language

# By ISO 15924 script. sacreBLEU's own choice for Japanese and Korean is MeCab, a further install with dictionaries.
_TOKENIZERS = dict.fromkeys(["Hans", "Hant", "Hani"], "zh") | dict.fromkeys(
    ["Jpan", "Hira", "Kana", "Kore", "Hang", "Thai", "Laoo", "Khmr", "Mymr", "Tibt", "Lana", "Tale", "Talu", "Yiii"],
    "char",
)
_REMEMBERED = 2**16  # words


def tokenizer_for(language: str | None) -> str:
    """That of the script which the code states, or else of the language's usual one."""
    from langcodes import Language

    if not language:
        return BLEU.TOKENIZER_DEFAULT
    stated = [part.title() for part in language.replace("-", "_").split("_")[1:] if len(part) == 4]
    script = stated[0] if stated else Language.make(standard_language(language)).maximize().script
    return _TOKENIZERS.get(script or "", BLEU.TOKENIZER_DEFAULT)


def _formula(sums: np.ndarray) -> np.ndarray:
    """[..., statistics] -> [...]. The k-th order with no match counts as 1 / 2^k of one, as in mteval."""
    length = sums[..., 0]
    wanted = sums[..., 1]
    shared, given = np.split(sums[..., 2:], 2, -1)
    smoothed = np.where(shared > 0, shared, 0.5 ** (shared == 0).cumsum(-1))
    precision = np.exp(np.log(smoothed / given.clip(1)).mean(-1))
    brevity = np.exp(1 - wanted / length.clip(1)).clip(max=1)
    return 100 * brevity * precision * (shared.any(-1) & given.all(-1))


def bleu(translations: Sequence[str], references: Sequence[str], language: str | None = None) -> Score:
    """`language` is that of the translations."""
    tokenizer = tokenizer_for(language)
    metric = BLEU(tokenize=tokenizer, references=[[""]])
    # No rule of 13a looks across a space or parts letters and digits, so few words need its slow patterns, each once.
    by_word = tokenizer == "13a"
    numbers: defaultdict[str, int] = defaultdict(count().__next__)

    @lru_cache(_REMEMBERED)
    def numbered(piece: str) -> list[int]:
        spaced = piece if by_word and piece.isalnum() else metric.tokenizer(piece)
        return [numbers[token] for token in spaced.split()]

    def tokens(text: str) -> list[int]:
        pieces = text.split(" ") if by_word else [text]
        return list(chain.from_iterable(map(numbered, pieces)))

    def words(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        rows = [tokens(text.rstrip()) for text in texts]
        return np.fromiter(chain.from_iterable(rows), int), np.array([len(row) for row in rows])

    counts = count_ngrams(translations, references, words, metric.max_ngram_order, "BLEU")
    given, wanted, shared = np.moveaxis(counts, 1, 0)
    return Score(np.column_stack([given[:, 0], wanted[:, 0], shared, given]), _formula, str(metric.get_signature()))
