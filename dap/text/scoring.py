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


def score(translations: Sequence[str], references: Sequence[str], language: str | None = None) -> Scores:
    """`language` is that of the translations, and chooses BLEU's tokenizer."""
    tokenizer = _BLEU_TOKENIZERS.get(standard_language(language) if language else "", BLEU.TOKENIZER_DEFAULT)
    chrf, bleu = CHRF(), BLEU(force=True, tokenize=tokenizer)
    each = [chrf.sentence_score(text, [wanted]).score for text, wanted in zip(translations, references, strict=True)]
    corpus_chrf, corpus_bleu = (metric.corpus_score(translations, [references]).score for metric in (chrf, bleu))
    return Scores(
        np.array(each), corpus_chrf, corpus_bleu, tokenizer, str(chrf.get_signature()), str(bleu.get_signature())
    )
