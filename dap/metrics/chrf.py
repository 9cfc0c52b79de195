"""chrF as sacreBLEU defines it, from 0 to 100."""

from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics import CHRF

from dap.metrics.ngrams import count_ngrams
from dap.metrics.score import Score


def _letters(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    unspaced = ["".join(text.split()) for text in texts]
    codes = np.frombuffer("".join(unspaced).encode("utf-32-le", "surrogatepass"), "<u4")
    return codes, np.array([len(text) for text in unspaced])


def _f_score(counts: np.ndarray) -> np.ndarray:
    """[..., 3, orders] -> [...]. Precision and recall are means over the orders that both sides have."""
    given, wanted, shared = np.moveaxis(counts, -2, 0)
    orders = ((given > 0) & (wanted > 0)).sum(-1).clip(1)
    precision = (shared / given.clip(1)).sum(-1) / orders
    recall = (shared / wanted.clip(1)).sum(-1) / orders
    weighted = CHRF.BETA**2 * precision + recall
    return 100 * ((1 + CHRF.BETA**2) * precision * recall / np.where(weighted > 0, weighted, 1))


def both_chrfs(translations: Sequence[str], references: Sequence[str]) -> tuple[Score, float]:
    """`chrf` and `corpus_chrf`, from one count."""
    counts = count_ngrams(translations, references, _letters, CHRF.CHAR_ORDER, "chrF")
    counts[:, 0] *= counts[:, 1] > 0  # n-grams that are longer than the whole reference do not count as wrong
    signature = str(CHRF(references=[[""]]).get_signature())
    return Score.mean_of(_f_score(counts), signature), float(_f_score(counts.sum(0)))


def chrf(translations: Sequence[str], references: Sequence[str]) -> Score:
    """The mean over sentences, which is what curves are measured in."""
    return both_chrfs(translations, references)[0]


def corpus_chrf(translations: Sequence[str], references: Sequence[str]) -> float:
    """What papers report. Long segments weigh more in it."""
    return both_chrfs(translations, references)[1]
