"""What an answer says of a glossary: what was read, what occurs, what is missed, and how to measure its worth."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from dap.adaptation.glossary import Glossary, Term, mark_of
from dap.adaptation.terms import uses
from dap.progress import tracked
from dap.text.readers.document import counted

Pairs = Sequence[tuple[str, str]]

_MOST_LISTED = 20  # terms
_BY_SCORE = (
    "DaP cannot give this engine a glossary. To measure what it adds, have the engine translate segments whose "
    "references you have, once without it and once with it, and score the one against the other."
)


def _read(glossary: Glossary, occurring: int, segments: int, of: int) -> str:
    read = f"The glossary has {counted(len(glossary.terms), 'term')}"
    if glossary.forbidden:
        read += f", not counting {counted(glossary.forbidden, 'forbidden translation')}"
    if not occurring:
        source, target = glossary.terms[0]
        return f"{read}. None occurs in the text; check the file, whose first term is read as {source} = {target}."
    verb = "occurs" if occurring == 1 else "occur"
    return f"{read}. Of those, {occurring:,} {verb} in the text, in {segments:,} of its {counted(of, 'segment')}."


def _withheld(glossary: Glossary, sample: Pairs) -> Iterator[str]:
    count = sum(glossary.terms_in(source) != glossary.terms_in(source, reference) for source, reference in sample)
    marks = frozenset().union(*glossary.rests_on.values())
    if any(mark_of(source) in marks for source, _ in sample):
        yield (
            "It was written from the scored sample, so a term does not count for a segment without which it would "
            "not have been written. Other segments are the better test."
        )
    elif count:
        yield (
            f"It holds {count:,} of the scored segments, or sentences of them. Those entries do not count there, "
            "as they would give the references away."
        )


def _misses(glossary: Glossary, sample: Pairs, outputs: Sequence[str | None]) -> Iterator[str]:
    """A term with several translations is missed only where the output has none of them."""
    met: Counter[Term] = Counter()
    missed: Counter[Term] = Counter()
    wanted: Counter[Term] = Counter()  # of the missed, where the reference has the term
    for (source, reference), output in zip(sample, outputs, strict=True):
        senses: dict[str, list[str]] = {}
        for term, translation in glossary.terms_in(source, reference) if output else ():
            senses.setdefault(term, []).append(translation)
        for term, translations in senses.items():
            key = (term, " or ".join(translations))
            met[key] += 1
            if not any(uses(output or "", each) for each in translations):
                missed[key] += 1
                wanted[key] += any(uses(reference, each) for each in translations)
    if not met:
        return
    if not missed:
        yield "Your system already uses each of them wherever it occurs there, so they have little to add."
        return
    yield (
        f"Your system misses a term's translation {missed.total():,} of the {counted(met.total(), 'time')} that one "
        f"occurs there, and the reference has it in {wanted.total():,} of those."
    )
    listed = [f"{term[0]} = {term[1]}, {count:,} of {met[term]:,}" for term, count in missed.most_common(_MOST_LISTED)]
    more = f"; and {len(missed) - len(listed):,} more" if len(missed) > len(listed) else ""
    yield f"Misses by term: {'; '.join(listed)}{more}."


def _in_sample(glossary: Glossary, sample: Pairs, outputs: Sequence[str | None]) -> Iterator[str]:
    yield from _withheld(glossary, sample)
    if not (shown := glossary.segments_shown(sample)):
        yield "No term counts in the scored sample, so that cannot measure the glossary."
        return
    yield f"Terms occur in {shown:,} of the scored sample's {counted(len(sample), 'segment')}."
    if outputs:
        yield from _misses(glossary, sample, outputs)


def glossary_notes(
    glossary: Glossary,
    segments: Iterable[str],
    sample: Pairs = (),
    outputs: Sequence[str | None] = (),
    *,
    can_rehearse: bool = True,
    is_measured: bool = False,
) -> list[str]:
    """`segments` are the text's, and `outputs` are the system's translations of the scored `sample`, if it has any.

    `can_rehearse` is false for an engine that DaP cannot run, and `is_measured` is true after a rehearsal.
    """
    occurring: set[Term] = set()
    counts: Counter[bool] = Counter()  # of segments, by whether they hold a term
    for segment in tracked(list(segments), "Looking for terms"):
        terms = glossary.terms_in(segment)
        occurring.update(terms)
        counts[bool(terms)] += 1
    notes = [_read(glossary, len(occurring), counts[True], counts.total())] if counts else []
    if sample:
        notes += _in_sample(glossary, sample, outputs)
    if is_measured or (counts and not occurring):
        return notes
    if can_rehearse:
        return [*notes, "A language model can be shown the terms, and ⟦rehearse⟧ then measures what they add."]
    if not outputs:
        notes.append("To see how often the engine misses each term, give ⟦pilot⟧ and ⟦engine_output⟧.")
    return [*notes, _BY_SCORE]
