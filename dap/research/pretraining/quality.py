"""The three scores that models trained from scratch are compared on."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from dap.metrics.bleu import bleu
from dap.metrics.chrf import chrf
from dap.research.pretraining.ribes import sentence_ribes


@dataclass(frozen=True)
class Quality:
    bleu: float
    chrf: float  # the mean over sentences, as everywhere in DaP
    ribes: float

    @classmethod
    def of(cls, translations: Sequence[str], references: Sequence[str], language: str | None = None) -> "Quality":
        scores = bleu(translations, references, language), chrf(translations, references)
        ribes = fmean(map(sentence_ribes, translations, references))
        return cls(round(scores[0].value, 2), round(scores[1].value, 2), round(ribes, 4))

    def __str__(self) -> str:
        return f"BLEU {self.bleu:.2f}, mean sentence chrF {self.chrf:.2f}, RIBES {self.ribes:.4f}"
