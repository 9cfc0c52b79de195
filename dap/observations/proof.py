"""A system's scores on a test set, beside its baseline's where there is one, and what they show."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from dap.errors import DapError
from dap.estimates import Estimate
from dap.metrics.bleu import bleu
from dap.metrics.chrf import both_chrfs
from dap.metrics.scale import Metric
from dap.metrics.score import SIGNIFICANCE, Gain, Score, paired_gain
from dap.observations.findings import (
    Change,
    Comparison,
    Defect,
    Favoured,
    Figures,
    Findings,
    MetricRow,
    Pieces,
    Verdict,
)
from dap.observations.results import Provenance
from dap.text.checks import defects
from dap.text.segments import UNSPACED

FEWEST_DOCUMENTS = 8  # resampling fewer could settle next to nothing
_FEWEST_ELSEWHERE = 20  # segments without a near copy, to give a gain on
_GRAVE = 3  # segments with a broken placeholder
_SHOWN = 6  # segments that gained most, and as many that lost most
_TOKEN = re.compile(rf"[{UNSPACED}]|[^\s.,;:!?()\"„“”{UNSPACED}]+|.")
_CHRF = "mean sentence chrF"


@dataclass(frozen=True)
class Scored:
    """One system's translations, with every score of them."""

    texts: list[str]
    references: list[str]
    chrf: Score
    corpus_chrf: float
    bleu: Score
    imported: Score | None = None  # another tool's
    name: str = ""
    failed: frozenset[int] = frozenset()  # the test set's rows for which it gave no translation

    @classmethod
    def all_of(cls, texts: Sequence[list[str]], wanted: Sequence[list[str]], language: str | None) -> list["Scored"]:
        """For outputs of one length, each with its references. BLEU tokenizes a word once for them all."""
        whole = bleu(list(chain(*texts)), list(chain(*wanted)), language)
        parts = (replace(whole, statistics=part) for part in np.split(whole.statistics, len(texts)))
        return [
            cls(own, references, *both_chrfs(own, references), part)
            for own, references, part in zip(texts, wanted, parts, strict=True)
        ]

    def score(self, metric: str) -> Score:
        return self.imported or (self.bleu if metric == "bleu" else self.chrf)


def marked(before: str, after: str) -> tuple[Pieces, Pieces]:
    old = _TOKEN.findall(before)
    new = _TOKEN.findall(after)
    # Spaces match everywhere, and would cut a changed phrase into single words.
    edits = SequenceMatcher(str.isspace, old, new, autojunk=False).get_opcodes()
    return (
        tuple(("".join(old[start:stop]), kind != "equal") for kind, start, stop, _, _ in edits if stop > start),
        tuple(("".join(new[start:stop]), kind != "equal") for kind, _, _, start, stop in edits if stop > start),
    )


def _defect(kind: str, before: frozenset[int], after: frozenset[int], grave: float = math.inf) -> Defect:
    """Worse by a sign test, or if there are twice as many and as many as are `grave`."""
    from scipy.special import bdtr

    mended = len(before - after)
    new = len(after - before)
    is_worse = new > 0 and bdtr(mended, mended + new, 0.5) < SIGNIFICANCE
    is_doubled = len(after) > 2 * len(before) and len(after) >= grave
    return Defect(kind, len(before), len(after), bool(is_worse or is_doubled))


def _verdict(gain: Gain, favoured: Favoured, is_defective: bool) -> Verdict:
    if not gain.is_settled and gain.segments_to_settle is None:
        return Verdict.SAME
    if favoured not in (Favoured.NEITHER, Favoured.EACH):
        loser = Favoured.BASELINE if gain.value > 0 else Favoured.SYSTEM
        if not (gain.is_settled and favoured is loser):
            return Verdict.BIASED
    if not gain.is_settled:
        return Verdict.UNSETTLED
    if gain.value < 0:
        return Verdict.LOSS
    return Verdict.DEFECTIVE if is_defective else Verdict.GAIN


def _estimate(gain: Gain) -> Estimate:
    return Estimate(gain.value, gain.low, gain.high)


@dataclass(frozen=True)
class Proof:
    """Every list has an entry for each scored segment. `dap.observations.proving.prove` makes one from outputs."""

    provenance: Provenance
    sources: list[str]  # empty strings where the test set has none
    references: list[str]
    after: Scored
    before: Scored | None
    metric: str = "chrf"  # of the gain, as the setting takes it
    skipped: int = 0  # rows without a finished reference
    seed: int = 0
    documents: Sequence[str] = ()
    near_copies: Sequence[bool] | None = None  # whether each segment has one in training
    favoured: Favoured = Favoured.NEITHER
    left_out: int = 0
    test_set: str | None = None  # the digest of all its sources, even those that were left out
    comparisons: int = 1  # that are made at once; each p is multiplied by it, after Bonferroni

    def __post_init__(self) -> None:
        if self.before and len(self.references) < 2:
            raise DapError("a comparison needs more than one segment; give a test set of a few hundred")

    @cached_property
    def scale(self) -> Metric:
        return Metric.parse(self.metric)

    @cached_property
    def groups(self) -> Sequence[str] | None:
        """What the bootstrap resamples, if not segments."""
        return self.documents if FEWEST_DOCUMENTS <= len(set(self.documents)) < len(self.documents) else None

    @cached_property
    def gain(self) -> Gain | None:
        if self.before is None:
            return None
        gain = paired_gain(self.before.score(self.metric), self.after.score(self.metric), self.seed, self.groups)
        return replace(gain, p=min(1, gain.p * self.comparisons), p_no_loss=min(1, gain.p_no_loss * self.comparisons))

    @cached_property
    def findings(self) -> Findings:
        return Findings(
            provenance=self.provenance,
            test_set=self.test_set,
            metric=self.metric,
            metric_name=_CHRF if self.metric == "chrf" else self.scale.name,
            places=self._places,
            segments=len(self.references),
            skipped=self.skipped,
            left_out=self.left_out,
            documents=len(set(self.documents)),
            by_document=self.groups is not None,
            post_edited=self.favoured is not Favoured.NEITHER,
            favoured=self.favoured,
            after=self._figures(self.after),
            rows=tuple(self._rows()),
            chrf_signature=self.after.chrf.signature,
            bleu_signature=self.after.bleu.signature,
            comparison=self._comparison(self.before, self.gain) if self.before and self.gain else None,
        )

    def fields(self) -> dict[str, Any]:
        return self.findings.fields()

    @property
    def _places(self) -> int:
        return 2 if self.scale.high - self.scale.low > 10 else 4

    def _figures(self, scored: Scored) -> Figures:
        score = scored.score(self.metric)
        error = (score.grouped(self.groups) if self.groups else score).standard_error
        return Figures(scored.name, score.value, error, scored.chrf.value, scored.corpus_chrf, scored.bleu.value)

    def _rows(self) -> Iterator[MetricRow]:
        metrics = [(self.scale.name, self._places, "score")] if self.after.imported else []
        metrics += [(_CHRF, 2, "chrf"), ("corpus chrF", 2, "corpus_chrf"), ("corpus BLEU", 2, "bleu")]
        after = vars(self._figures(self.after))
        before = vars(self._figures(self.before)) if self.before else {}
        for name, places, field in metrics:
            gain = after[field] - before[field] if before else None
            yield MetricRow(name, places, after[field], before.get(field), gain)

    def _defects(self, before: Scored) -> Iterator[Defect]:
        for kind, items in (("placeholders", defects.placeholders), ("numbers", defects.numbers)):
            broken: list[frozenset[int]] = []
            for scored in (before, self.after):
                if not broken or scored.references != before.references:
                    needed = defects.needed(items, scored.references, self.sources)
                broken.append(frozenset(row for row, wanted in needed.items() if wanted - items(scored.texts[row])))
            # A broken placeholder can stop a program, so fewer count than a sign test needs.
            grave = min(_GRAVE, max(2, len(needed))) if kind == "placeholders" else math.inf
            yield _defect(kind, broken[0], broken[1], grave)
        yield _defect("failures", before.failed, self.after.failed)

    def _gain_elsewhere(self, before: Scored) -> Estimate | None:
        rows = [row for row, is_near in enumerate(() if self.near_copies is None else self.near_copies) if not is_near]
        if not _FEWEST_ELSEWHERE <= len(rows) < len(self.references):
            return None
        scores = (each.score(self.metric) for each in (before, self.after))
        old, new = (replace(score, statistics=score.statistics[rows]) for score in scores)
        groups = [self.groups[row] for row in rows] if self.groups else None
        return _estimate(paired_gain(old, new, self.seed, groups))

    def _changes(self, before: Scored, gains: np.ndarray, sign: int) -> Iterator[Change]:
        for row in np.argsort(-sign * gains, kind="stable")[:_SHOWN]:
            if sign * gains[row] > 0:
                pieces = marked(before.texts[row], self.after.texts[row])
                yield Change(float(gains[row]), self.sources[row], self.references[row], *pieces)

    def _comparison(self, before: Scored, gain: Gain) -> Comparison:
        metric = "chrf" if self.metric == "bleu" else self.metric  # a short segment has no BLEU of its own
        gains = self.after.score(metric).segments - before.score(metric).segments
        found = tuple(self._defects(before))
        verdict = _verdict(gain, self.favoured, any(each.is_worse for each in found))
        settled = gain.is_settled and verdict is not Verdict.BIASED
        return Comparison(
            before=self._figures(before),
            gain=_estimate(gain),
            error=gain.standard_error,
            p=gain.p,
            p_no_loss=gain.p_no_loss,
            verdict=verdict,
            settled=settled,
            at_least=settled and self.favoured in (Favoured.BASELINE, Favoured.SYSTEM),
            segments_to_settle=gain.segments_to_settle if verdict is Verdict.UNSETTLED else None,
            defects=found,
            near_copies=None if self.near_copies is None else int(sum(self.near_copies)),
            gain_elsewhere=self._gain_elsewhere(before),
            by=self.scale.name if self.after.imported else "chrF",
            better=int(np.sum(gains > 0)),
            worse=int(np.sum(gains < 0)),
            same=int(np.sum(gains == 0)),
            gained=tuple(self._changes(before, gains, 1)),
            lost=tuple(self._changes(before, gains, -1)),
        )
