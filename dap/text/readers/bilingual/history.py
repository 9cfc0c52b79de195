"""When and how a translation was made, as XLIFF and the tools that extend it record that."""

from collections.abc import Callable

from dap.text.readers.bilingual.vendors import MEMOQ, PHRASE, TRADOS
from dap.text.readers.dates import date_of, phrase_date, trados_date
from dap.text.readers.document import Unit
from dap.text.readers.markup import Element

MACHINE_QUALIFIERS = {"mt-suggestion", "leveraged-mt"}
_MACHINE_ORIGINS = {"mt", "nmt", "amt", "machine-trans", "adaptive-machine-translation"}

Words = Callable[[Element], str]


def _with_output(unit: Unit, record: Element, engine: str, words: Words) -> Unit:
    output = record.find("{*}target")
    text = "" if output is None else words(output).strip()
    return unit._replace(engine=engine, engine_output=text) if text else unit


def is_offered_by_segment(element: Element) -> bool:
    """Whether each suggestion in a `trans-unit` names its segment."""
    return all(record.get("mid") for record in element.iterchildren("{*}alt-trans", f"{MEMOQ}insertedmatch"))


def with_history(unit: Unit, element: Element, target: Element | None, words: Words, mid: str = "") -> Unit:
    """From an XLIFF 1.2 `trans-unit`, for its segment `mid`. A suggestion that was only on offer makes no post-edit."""
    if date := phrase_date(element.get(f"{PHRASE}modified-at")) or date_of(element.get(f"{MEMOQ}lastchangedtimestamp")):
        unit = unit._replace(date=date)
    qualifier = None if target is None else target.get("state-qualifier")
    if qualifier in MACHINE_QUALIFIERS or element.get(f"{PHRASE}trans-origin") in _MACHINE_ORIGINS:
        unit = unit._replace(post_edit=True)
    for record in element.iterchildren("{*}alt-trans", f"{MEMOQ}insertedmatch"):
        if record.get("mid", mid) != mid:
            continue
        if record.get("matchtype") == "1":
            engine = record.get("source", "").removeprefix("MT / ")
            return _with_output(unit._replace(post_edit=True, engine=engine), record, engine, words)
        if record.get("origin", "").lower() in _MACHINE_ORIGINS and not unit.engine_output:
            unit = _with_output(unit, record, "", words)
    return unit


def with_trados_history(unit: Unit, segment: Element) -> Unit:
    """From an `sdl:seg`, within which each earlier origin is nested. Trados does not keep the engine's text."""
    steps = [segment, *segment.iter(f"{TRADOS}prev-origin")]
    machine = next((step for step in steps if step.get("origin") in _MACHINE_ORIGINS), None)
    unit = unit._replace(date=trados_date(segment.findtext(f"{TRADOS}value[@key='modified_on']")))
    if machine is not None:
        return unit._replace(post_edit=True, engine=machine.get("origin-system", ""))
    # A match from a memory may once have been a post-edit.
    was_typed = {step.get("origin") for step in steps} - {"source", "not-translated", None} == {"interactive"}
    return unit._replace(post_edit=False) if was_typed else unit


def with_version_2_history(unit: Unit, element: Element, words: Words) -> Unit:
    """From the translation candidates of an XLIFF 2 `unit` of one segment."""
    match = element.find("{*}matches/{*}match[@type='mt']")
    return unit if match is None else _with_output(unit, match, match.get("origin", ""), words)
