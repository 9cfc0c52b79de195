"""What a measured gain is set beside: its forecast, and its payback."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from dap.answer import Payback
from dap.decision.payback import measured_payback
from dap.errors import DapError
from dap.estimates import Estimate
from dap.metrics.score import paired_gain
from dap.observations.findings import Verdict
from dap.observations.proof import Proof
from dap.project import Line
from dap.selection.partition import Partition
from dap.text.in_memory import text_of
from dap.text.segments import count_words

if TYPE_CHECKING:
    from dap.forecasting.baseline import Baseline


@dataclass(frozen=True)
class Outcome:
    expected: Estimate | None  # the gain that the sources alone foretold, if that was asked for
    spent: float | None  # on this line, if the books know
    record: Path | None  # of the adaptation, if a result was added to it
    warnings: list[str]


def forecast_gain(
    baseline: "Baseline", sources: Sequence[str], size: int, seed: int, warnings: list[str]
) -> Estimate | None:
    """In chrF, of so many segments like these, from their text alone."""
    from dap.forecasting import pipeline  # which a plain score does without
    from dap.forecasting.request import Request, check_source

    try:
        text = check_source(text_of(sources), baseline.pair.source)
        return pipeline.forecast(Partition(text, seed), Request(baseline, seed=seed)).chrf.gain(size)
    except DapError as error:
        warnings.append(f"The page has no forecast: {error.marked}.")
        return None


def check_prices(line: Line, spent: float | None) -> None:
    is_asked = spent is not None or line.editing_cost is not None
    if is_asked and line.rate is None and (spent is None or line.editing_cost is None):
        raise DapError("a payback needs prices; give ⟦rate⟧, or ⟦spent⟧ with ⟦editing_cost⟧")


def payback_of(proof: Proof, line: Line, spent: float | None, warnings: list[str]) -> Payback | None:
    """None without prices, or without a gain to act on. Without `spent`, the pairs are priced at the rate."""
    compared = proof.findings.comparison
    if not (proof.before and compared and (line.rate or line.editing_cost)):
        return None
    if compared.verdict in (Verdict.BIASED, Verdict.DEFECTIVE):
        warnings.append("There is no payback, as the gain is not one to act on.")
        return None
    if spent is None:
        if not (pairs := proof.provenance.trained_on):
            raise DapError("a payback needs what the translations cost; give ⟦spent⟧, or ⟦trained_on=N⟧")
        segments = proof.sources if any(proof.sources) else proof.references
        spent = (line.rate or 0) * (pairs + len(segments)) * fmean(map(count_words, segments))
    gain = paired_gain(proof.before.chrf, proof.after.chrf, proof.seed)
    is_new = proof.provenance.held_out == "documents"
    return measured_payback(line, line, spent, gain.value, gain.standard_error, on_new_documents=is_new)
