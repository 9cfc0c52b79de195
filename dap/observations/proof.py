"""A system's scores on a test set, beside its baseline's where there is one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dap.errors import DapError
from dap.metrics.bleu import bleu
from dap.metrics.chrf import chrf, corpus_chrf
from dap.metrics.scale import Metric
from dap.metrics.score import Gain, Score, paired_gain
from dap.observations.results import FORMAT, Provenance


@dataclass(frozen=True)
class Scored:
    """One system's translations, with every score of them."""

    texts: list[str]
    chrf: Score
    corpus_chrf: float
    bleu: Score
    imported: Score | None  # another tool's

    @classmethod
    def of(cls, texts: list[str], wanted: list[str], language: str | None, imported: Score | None = None) -> "Scored":
        return cls(texts, chrf(texts, wanted), corpus_chrf(texts, wanted), bleu(texts, wanted, language), imported)

    def score(self, metric: str) -> Score:
        return self.imported or (self.bleu if metric == "bleu" else self.chrf)

    def fields(self, prefix: str = "") -> dict[str, float]:
        figures = {"chrf": self.chrf.value, "corpus_chrf": self.corpus_chrf, "bleu": self.bleu.value}
        return {prefix + name: round(value, 4) for name, value in figures.items()}


@dataclass(frozen=True)
class Proof:
    provenance: Provenance
    sources: list[str]  # empty strings where the test set has none
    references: list[str]
    after: Scored
    before: Scored | None
    metric: str = "chrf"  # of the gain, as --metric takes it
    skipped: int = 0  # rows without a finished reference
    seed: int = 0

    def __post_init__(self) -> None:
        if self.before and len(self.references) < 2:
            raise DapError("a comparison needs more than one segment; give a test set of a few hundred")
        for each in (self.after, self.before):
            if each and each.imported and not self.scale.low <= each.imported.value <= self.scale.high:
                raise DapError(
                    f"the scores average {each.imported.value:.4g}, which is off the scale {self.metric}; "
                    "state theirs with ⟦metric⟧, like comet:0-100"
                )

    @cached_property
    def scale(self) -> Metric:
        return Metric.parse(self.metric)

    @cached_property
    def gain(self) -> Gain | None:
        if self.before is None:
            return None
        return paired_gain(self.before.score(self.metric), self.after.score(self.metric), self.seed)

    def fields(self) -> dict[str, Any]:
        """What `read_result` reads, and more."""
        after, score = self.after, self.after.score(self.metric)
        fields = {"format": FORMAT, "segments": len(self.references), "skipped": self.skipped, **after.fields()}
        signatures = {"chrf_signature": after.chrf.signature, "bleu_signature": after.bleu.signature}
        figures = {"score": score.value, "score_error": score.standard_error}
        more: dict[str, Any] = {}
        if self.before and (gain := self.gain):
            baseline = self.before.score(self.metric)
            figures |= {"baseline": baseline.value, "baseline_error": baseline.standard_error, "gain": gain.value}
            figures |= {"gain_low": gain.low, "gain_high": gain.high, "gain_error": gain.standard_error}
            more = {"p": float(f"{gain.p:.3g}"), "settled": gain.is_settled}
            more |= {"segments_to_settle": gain.segments_to_settle, **self.before.fields("baseline_")}
        places = 4 if self.scale.high - self.scale.low > 10 else 6
        rounded = {name: round(value, places) for name, value in figures.items()}
        return fields | signatures | self.provenance.fields() | {"metric": self.metric} | rounded | more
