"""How Trados, memoQ and Phrase mark the status of a segment in XLIFF."""

from dap.text.readers.markup import Element, local_name

PHRASE = "{http://www.memsource.com/mxlf/2.0}"
MEMOQ = "{MQXliff}"
TRADOS = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
_TRADOS_CONFIRMED = {"Translated", "ApprovedTranslation", "ApprovedSignOff"}
_MEMOQ_UNFINISHED = {
    "NotStarted",
    "PreTranslated",
    "PartiallyEdited",
    "AssembledFromFragments",
    "MachineTranslated",
    "Rejected",
}


def is_finished(unit: Element) -> bool | None:
    """None where no vendor's mark says."""
    if status := unit.get(f"{MEMOQ}status"):
        return status not in _MEMOQ_UNFINISHED
    if level := unit.get(f"{PHRASE}confirmed"):
        return level not in ("0", "false")
    return None


def is_locked(element: Element) -> bool:
    """Every vendor calls the attribute `locked`, in a namespace of its own."""
    for name, value in element.items():
        if local_name(name) == "locked":
            return value.lower() in ("true", "locked", "yes", "1")
    return False


def trados_segments(unit: Element) -> dict[str, Element]:
    """What Trados notes of each segment, by its id."""
    return {mark.get("id"): mark for mark in unit.iter(f"{TRADOS}seg")}


def is_confirmed_in_trados(segment: Element) -> bool:
    return segment.get("conf") in _TRADOS_CONFIRMED
