"""Corpus BLEU from sacreBLEU, from 0 to 100."""

from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics import BLEU

from dap.metrics.score import Score
from dap.text.languages import standard_language

# By ISO 15924 script. sacreBLEU's own choice for Japanese and Korean is MeCab, a further install with dictionaries.
_TOKENIZERS = dict.fromkeys(["Hans", "Hant", "Hani"], "zh") | dict.fromkeys(
    ["Jpan", "Hira", "Kana", "Kore", "Hang", "Thai", "Laoo", "Khmr", "Mymr", "Tibt", "Lana", "Tale", "Talu", "Yiii"],
    "char",
)


def tokenizer_for(language: str | None) -> str:
    """That of the script which the code states, or else of the language's usual one."""
    from langcodes import Language

    if not language:
        return BLEU.TOKENIZER_DEFAULT
    stated = [part.title() for part in language.replace("-", "_").split("_")[1:] if len(part) == 4]
    script = stated[0] if stated else Language.make(standard_language(language)).maximize().script
    return _TOKENIZERS.get(script or "", BLEU.TOKENIZER_DEFAULT)


def bleu(translations: Sequence[str], references: Sequence[str], language: str | None = None) -> Score:
    """`language` is that of the translations."""
    metric, rows = BLEU(force=True, tokenize=tokenizer_for(language)), zip(translations, references, strict=True)
    each = (metric.corpus_score([text], [[wanted]]) for text, wanted in rows)
    statistics = np.array([[found.sys_len, found.ref_len, *found.counts, *found.totals] for found in each])

    def formula(sums: np.ndarray) -> float:
        length, wanted, *ngrams = sums.tolist()
        return BLEU.compute_bleu(ngrams[:4], ngrams[4:], length, wanted, metric.smooth_method).score

    return Score(statistics, formula, str(metric.get_signature()))
