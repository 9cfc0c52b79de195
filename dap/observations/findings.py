"""What a proof found, in plain numbers and strings. Its text, its JSON and its page read nothing else."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from dap.estimates import Estimate
from dap.observations.results import FORMAT, Provenance

Pieces = tuple[tuple[str, bool], ...]  # of a translation, each with whether the other translation lacks it


class Favoured(StrEnum):
    """Whose output the references are post-edits of."""

    NEITHER = "neither"
    BASELINE = "baseline"
    SYSTEM = "system"
    BOTH = "both"  # they may be of either
    ANOTHER = "another"  # a third system's, which favours whichever of the two is more like it
    EACH = "each"  # each system is scored against post-edits of its own output, which is fair


class Verdict(StrEnum):
    GAIN = "gain"
    LOSS = "loss"
    SAME = "same"
    UNSETTLED = "unsettled"
    BIASED = "biased"  # post-edited references may account for the difference, or hide one
    DEFECTIVE = "defective"  # it scores higher, but breaks more than the baseline


@dataclass(frozen=True)
class Figures:
    """One system's scores. The first two are in the proof's metric."""

    name: str  # of its output
    score: float
    error: float
    chrf: float
    corpus_chrf: float
    bleu: float

    def fields(self, prefix: str = "") -> dict[str, float]:
        return {prefix + name: round(getattr(self, name), 4) for name in ("chrf", "corpus_chrf", "bleu")}


@dataclass(frozen=True)
class MetricRow:
    name: str
    places: int  # decimals to show
    after: float
    before: float | None = None
    gain: float | None = None


@dataclass(frozen=True)
class Defect:
    """How many segments have it, before and after."""

    kind: str  # placeholders, numbers or failures
    before: int
    after: int
    is_worse: bool


@dataclass(frozen=True)
class Change:
    """One segment."""

    gain: float
    source: str
    reference: str
    before: Pieces
    after: Pieces


@dataclass(frozen=True)
class Comparison:
    before: Figures
    gain: Estimate
    error: float
    p: float  # of no gain
    p_no_loss: float
    verdict: Verdict
    settled: bool  # a gain or a loss is more than chance, and than any bias of the references
    at_least: bool  # the difference goes against that bias, so the true one is larger
    segments_to_settle: int | None
    defects: tuple[Defect, ...]
    near_copies: int | None  # test segments with one in training; None where the training pairs are not known
    gain_elsewhere: Estimate | None  # on the other segments
    by: str  # the metric of single segments, as in what follows
    better: int
    worse: int
    same: int
    gained: tuple[Change, ...]
    lost: tuple[Change, ...]


@dataclass(frozen=True)
class Findings:
    provenance: Provenance
    test_set: str | None  # a digest of its sources
    metric: str  # as the setting takes it
    metric_name: str
    places: int  # decimals to show of it
    segments: int  # that were scored
    skipped: int  # rows without a finished reference
    left_out: int  # segments for which some output holds no translation
    documents: int
    by_document: bool  # the bootstrap resampled documents, not segments
    post_edited: bool
    favoured: Favoured
    after: Figures
    rows: tuple[MetricRow, ...]
    chrf_signature: str
    bleu_signature: str
    comparison: Comparison | None

    def fields(self) -> dict[str, Any]:
        """What `read_result` reads, and more."""
        return {
            "format": FORMAT,
            "segments": self.segments,
            "skipped": self.skipped,
            "left_out": self.left_out,
            **self.after.fields(),
            "chrf_signature": self.chrf_signature,
            "bleu_signature": self.bleu_signature,
            **self.provenance.fields(),
            "test_set": self.test_set,
            "post_edited": self.post_edited,
            "favoured": str(self.favoured),
            "metric": self.metric,
            **self._rounded(score=self.after.score, score_error=self.after.error),
            **(self._compared(self.comparison) if self.comparison else {}),
        }

    def _rounded(self, **figures: float) -> dict[str, float]:
        return {name: round(value, self.places + 2) for name, value in figures.items()}

    def _compared(self, found: Comparison) -> dict[str, Any]:
        return {
            **self._rounded(baseline=found.before.score, baseline_error=found.before.error),
            **self._rounded(gain=found.gain.value, gain_low=found.gain.low, gain_high=found.gain.high),
            **self._rounded(gain_error=found.error),
            "p": float(f"{found.p:.3g}"),
            "verdict": str(found.verdict),
            "settled": found.settled,
            "at_least": found.at_least,
            "segments_to_settle": found.segments_to_settle,
            "resampled": "documents" if self.by_document else "segments",
            "defects": {each.kind: {"before": each.before, "after": each.after} for each in found.defects},
            "with_near_copies": found.near_copies,
            "gain_elsewhere": self._rounded(**asdict(found.gain_elsewhere)) if found.gain_elsewhere else None,
            **found.before.fields("baseline_"),
        }
