"""Several engines' outputs for one pilot, compared as `dap score` compares them."""

from collections.abc import Sequence

from dap.errors import DapError
from dap.observations.findings import Findings
from dap.observations.pilots.checks import check_pilot
from dap.observations.pilots.reading import PILOT_PAIRS, PilotText
from dap.observations.proving import Entry, HeldOut, prove
from dap.observations.results import Provenance
from dap.text.checks.outputs import CheckedOutput, Origin
from dap.text.languages import Pair


def _entry(pilot: PilotText, sources: Sequence[str]) -> Entry:
    assert pilot.outputs is not None
    checked = check_pilot(pilot, pilot.outputs, Origin.FILE)
    places = {source: at for at, (source, _) in enumerate(pilot.pairs)}
    rows = [places[source] for source in sources]
    causes = {at: checked.causes[row] for at, row in enumerate(rows) if row in checked.causes}
    return Entry(CheckedOutput(pilot.engine, [checked.texts[row] for row in rows], causes, []))


def compare_engines(pilots: Sequence[PilotText], pair: Pair, seed: int = 0) -> list[Findings]:
    """Each engine beside the one that was post-edited, or else the first, on the pairs that all have."""
    first = pilots[0]
    shared = set(first.pairs).intersection(*(each.pairs for each in pilots))
    if len(shared) < PILOT_PAIRS[0]:
        raise DapError(f"the engines have only {len(shared)} of the sample's pairs in common; give each one's output")
    rows = [row for row, each in enumerate(first.pairs) if each in shared]
    sources, references = zip(*(first.pairs[row] for row in rows), strict=True)
    recorded = [first.recorded[row] for row in rows]
    documents = [first.documents[row] for row in rows]
    test = HeldOut(sources, references, documents, post_edited=first.said_post_edited, engine_outputs=recorded)
    entries = [_entry(each, sources) for each in pilots]
    return [proof.findings for proof in prove(test, entries, Provenance(pair=pair), seed=seed, has_baseline=False)]
