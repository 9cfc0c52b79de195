"""The scores of a set of translations, all from sacreBLEU's defaults."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sacrebleu.metrics import BLEU, CHRF


@dataclass(frozen=True)
class Scores:
    sentence_chrf: np.ndarray
    corpus_chrf: float
    bleu: float

    @property
    def chrf(self) -> float:
        """The mean of sentence-level chrF: the value of a curve."""
        return float(self.sentence_chrf.mean())


def score(translations: Sequence[str], references: Sequence[str]) -> Scores:
    chrf = CHRF()
    each = [chrf.sentence_score(text, [wanted]).score for text, wanted in zip(translations, references, strict=True)]
    corpus = [metric.corpus_score(translations, [references]).score for metric in (chrf, BLEU(force=True))]
    return Scores(np.array(each), *corpus)
