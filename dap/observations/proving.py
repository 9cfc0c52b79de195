"""From checked outputs to proofs: on the segments that all of them translate, and under the rule for post-edits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from dap.errors import DapError
from dap.metrics.chrf import chrf
from dap.metrics.score import Score
from dap.observations.findings import Favoured
from dap.observations.proof import Proof, Scored
from dap.observations.results import Provenance, digest_of_test_set
from dap.text.checks.failures import Cause
from dap.text.checks.outputs import MOST_LEFT_OUT, CheckedOutput
from dap.text.checks.post_edits import Texts, edited_from
from dap.text.matching import Memory
from dap.text.segments import normalise

NEAR_COPY = 85  # the fuzzy match of two sources, in percent, from which one gives the other away
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class HeldOut:
    """A test set. Each sequence has an entry for every segment, or none."""

    sources: Sequence[str]  # empty strings where it has none
    references: Sequence[str]
    documents: Sequence[str] = ()
    near_copies: Sequence[bool] | None = None
    post_edited: bool | None = None  # by the setting or the file's record; None leaves it to the outputs to show
    engine_outputs: Sequence[str] = ()  # that the file keeps as the start of each reference
    skipped: int = 0  # rows without a finished reference

    def beside_training(self, sources: Iterable[str]) -> "HeldOut":
        """Knowing which segments have a near copy among these sources."""
        return replace(self, near_copies=(Memory(sources).matches(self.sources, NEAR_COPY) > 0).tolist())


@dataclass(frozen=True)
class Entry:
    """One system's output for a test set."""

    output: CheckedOutput
    is_newer: bool = False  # the system was made after the references, which so cannot be post-edits of it
    scores: Sequence[float] = ()  # another tool's
    references: Sequence[str] = ()  # post-edits of this output, where the test set's are of another


def _favoured(baseline: bool, system: bool, any_output: bool) -> Favoured:
    if baseline:
        return Favoured.BOTH if system else Favoured.BASELINE
    if system:
        return Favoured.SYSTEM
    return Favoured.ANOTHER if any_output else Favoured.NEITHER


def _check_own_references(systems: Sequence[Scored]) -> None:
    for own, other in (systems, systems[::-1]):
        if chrf(own.texts, other.references).value >= own.chrf.value:
            raise DapError(
                f"{own.name} is no closer to its references than to those of {other.name}, so they are not post-edits "
                "of it; give the baseline's post-edits as ⟦baseline_references⟧, and the other's as the references"
            )


def prove(
    test: HeldOut,
    entries: Sequence[Entry],
    provenance: Provenance,
    metric: str = "chrf",
    seed: int = 0,
    has_baseline: bool = True,
) -> list[Proof]:
    """A proof for each entry but the baseline, which is the first. A single entry gets its scores alone.

    Where the user named no baseline, it is the entry that the references are post-edits of, as only a comparison with
    that one can have a verdict.
    """
    count = len(test.references)
    rows = [row for row in range(count) if all(row not in each.output.causes for each in entries)]
    if count - len(rows) > MOST_LEFT_OUT * count:
        names = " or ".join(each.output.name for each in entries if each.output.causes)
        raise DapError(
            f"{count - len(rows):,} of the {count:,} segments lack a translation in {names}; "
            "score each output alone to see why, and have those translated again"
        )

    def kept(items: Sequence[_Item]) -> list[_Item]:
        return [items[row] for row in rows] if len(items) else []

    texts = [[text or "" for text in kept(each.output.texts)] for each in entries]
    wanted = [kept(each.references or test.references) for each in entries]
    language = provenance.pair.target if provenance.pair else None
    systems = []
    for each, scored in zip(entries, Scored.all_of(texts, wanted, language), strict=True):
        imported = Score.mean_of(kept(each.scores)) if each.scores else None
        systems.append(replace(scored, imported=imported, name=each.output.name, failed=frozenset(each.output.causes)))
    older = [None if each.is_newer else each.output.texts for each in entries]
    edited = edited_from(older, test.references, test.post_edited, test.engine_outputs, has_baseline)
    alone = Proof(
        provenance,
        kept(test.sources),
        kept(test.references),
        systems[0],
        None,
        metric,
        test.skipped,
        seed,
        documents=kept(test.documents),
        near_copies=None if test.near_copies is None else kept(test.near_copies),
        favoured=_favoured(False, edited[0], False),
        left_out=count - len(rows),
        test_set=digest_of_test_set(test.sources) if all(test.sources) else None,
        comparisons=max(1, len(entries) - 1),
    )
    if len(entries) == 1:
        return [alone]
    if entries[0].references:
        _check_own_references(systems)
        return [replace(alone, before=systems[0], after=systems[1], favoured=Favoured.EACH)]
    are_post_edits = any(edited) or bool(test.post_edited)
    base = 0 if has_baseline or not any(edited) else edited.index(True)
    return [
        replace(alone, before=systems[base], after=system, favoured=_favoured(edited[base], edited[at], are_post_edits))
        for at, system in enumerate(systems)
        if at != base
    ]


def prove_adapted(test: HeldOut, before: Texts, after: Texts, provenance: Provenance, seed: int = 0) -> Proof:
    """For a system that DaP ran before and after adapting it. None stands for a segment that a trial left out."""
    entries = []
    for name, texts, is_newer in (("the unadapted output", before, False), ("the adapted output", after, True)):
        causes = {row: Cause.NO_REPLY for row, text in enumerate(texts) if text is None}
        output = CheckedOutput(name, [text and normalise(text) for text in texts], causes, [])
        entries.append(Entry(output, is_newer))
    return prove(test, entries, provenance, seed=seed)[0]
