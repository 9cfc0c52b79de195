"""The three scores that models trained from scratch are compared on."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from dap.research.pretraining.ribes import sentence_ribes
from dap.text.scoring import score


@dataclass(frozen=True)
class Quality:
    bleu: float
    chrf: float  # the mean over sentences, as everywhere in DaP
    ribes: float

    @classmethod
    def of(cls, translations: Sequence[str], references: Sequence[str], language: str | None = None) -> "Quality":
        scores = score(translations, references, language)
        ribes = fmean(map(sentence_ribes, translations, references))
        return cls(round(scores.bleu, 2), round(scores.chrf, 2), round(ribes, 4))

    def __str__(self) -> str:
        return f"BLEU {self.bleu:.2f}, mean sentence chrF {self.chrf:.2f}, RIBES {self.ribes:.4f}"
