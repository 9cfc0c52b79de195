"""The scores of a set of translations, all from sacreBLEU."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from dap.text.languages import standard_language

# sacreBLEU's choice for each language. For the last two that is MeCab, a further install with its own dictionaries.
_BLEU_TOKENIZERS = {"zh": "zh", "ja": "char", "ko": "char"}


@dataclass(frozen=True)
class Scores:
    sentence_chrf: np.ndarray
    corpus_chrf: float
    bleu: float
    bleu_tokenizer: str
    chrf_signature: str
    bleu_signature: str

    @property
    def chrf(self) -> float:
        """The mean of sentence-level chrF: the value of a curve."""
        return float(self.sentence_chrf.mean())


def _bleu(language: str | None) -> BLEU:
    tokenizer = _BLEU_TOKENIZERS.get(standard_language(language) if language else "", BLEU.TOKENIZER_DEFAULT)
    return BLEU(force=True, tokenize=tokenizer)


def sentence_chrf(translations: Sequence[str], references: Sequence[str]) -> np.ndarray:
    chrf, rows = CHRF(), zip(translations, references, strict=True)
    return np.array([chrf.sentence_score(text, [wanted]).score for text, wanted in rows])


def bleu_scores(translations: Sequence[str], references: Sequence[str], language: str, parts: int) -> list[float]:
    """Corpus BLEU of the whole, and then of each of so many parts."""
    bleu, rows = _bleu(language), [slice(None), *(slice(first, None, parts) for first in range(parts))]
    return [bleu.corpus_score(translations[each], [references[each]]).score for each in rows]


def score(translations: Sequence[str], references: Sequence[str], language: str | None = None) -> Scores:
    """`language` is that of the translations, and chooses BLEU's tokenizer."""
    metrics = CHRF(), _bleu(language)
    corpus_chrf, bleu = (metric.corpus_score(translations, [references]).score for metric in metrics)
    signatures = (str(metric.get_signature()) for metric in metrics)
    return Scores(
        sentence_chrf(translations, references), corpus_chrf, bleu, metrics[1].tokenizer_signature, *signatures
    )
