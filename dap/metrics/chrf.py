"""chrF from sacreBLEU, from 0 to 100."""

from collections.abc import Sequence

from sacrebleu.metrics import CHRF

from dap.metrics.score import Score


def chrf(translations: Sequence[str], references: Sequence[str]) -> Score:
    """The mean over sentences, which is what curves are measured in."""
    metric, rows = CHRF(), zip(translations, references, strict=True)
    scores = [metric.sentence_score(text, [wanted]).score for text, wanted in rows]
    return Score.mean_of(scores, str(metric.get_signature()))


def corpus_chrf(translations: Sequence[str], references: Sequence[str]) -> float:
    """What papers report. Long segments weigh more in it."""
    return CHRF().corpus_score(translations, [references]).score
