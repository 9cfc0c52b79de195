"""What every kind of termbase comes to: terms with their translations, and whether each may be used."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from dap.text.readers.document import Document


class Entry(NamedTuple):
    source: str
    target: str
    rests_on: frozenset[str] = frozenset()  # the marks of the segments without which DaP would not have written it


class Status(IntEnum):
    """The best first."""

    PREFERRED = 0
    PLAIN = 1
    ADMITTED = 2
    FORBIDDEN = 3


# Each is looked for in a status without its case, spaces or punctuation, and the first that is found counts.
_WORDS = {
    Status.FORBIDDEN: "forbid|deprecat|supersed|obsolet|outdated|reject|prohib|banned|blacklist|avoid|nonterm|invalid"
    "|(?:not|dont|un|dis)(?:to)?(?:be)?(?:use|recommend|approv|allow|permit|accept|admit)|retired|incorrect|wrong"
    "|verboten|gesperrt|veraltet|abgelehnt|unzulässig|negativ|nicht(?:verwend|empfohl|zuge|zulässig|erlaubt|freig)"
    "|interdit|déconseill|proscri|rejet|rechaz|vietat|proibid|verboden|запрещ|禁止|禁用|非推奨|금지",
    Status.ADMITTED: "admit|allow|permit|accept|notprefer|nonprefer|propos|draft|pending|candidat|provisional"
    "|zugelassen|zulässig|erlaubt|admis|tolér",
    Status.PREFERRED: "prefer|recommend|bevorzug|vorzug|empfohl|préfér|privilégi|recommand|推奨",
    Status.PLAIN: "approv|valid|standard|confirm|verif|review|final|process|element|regulated|legal|active|new|^ok$"
    "|freigegeben|geprüft|approuv|aprobad",
}
_STATUS_FIELD = re.compile("status|statut|estado|stato|authori[sz]ation|状態|状态|상태")
_FIELD_WITH_STATUS = re.compile("terminfo|usage$|verwendung$|use$")  # these hold other things too
_PROSE_FIELD = re.compile("def|context|kontext|example|beispiel|subject|domain|categor")
_YES = ("true", "yes", "y", "x", "1", "ja", "oui", "wahr", "vrai")
_LONGEST_STATUS = 4  # letters that may follow its word, as in "deprecat-ed"


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _named_in(text: str) -> Status | None:
    return next((status for status, words in _WORDS.items() if re.search(words, text)), None)


def is_status_field(name: str) -> bool:
    """As "Status" is, or "Forbidden" with a tick."""
    name = _squeezed(name)
    return bool(_STATUS_FIELD.search(name) or _FIELD_WITH_STATUS.search(name) or _named_in(name) == Status.FORBIDDEN)


def stated(field: str, value: str, document: Document) -> Status | None:
    """What one field says of a term. Any field but a status must hold the word alone, as a note "Do not use" does."""
    name = _squeezed(field)
    said = _squeezed(value)
    if not said or _PROSE_FIELD.search(name):
        return None
    if said in _YES:
        return _named_in(name)
    if _STATUS_FIELD.search(name):
        if (status := _named_in(said)) is None and said.isalpha():
            document.warn(f"DaP does not know the status {value.strip()[:30]!r}, so it uses the terms that have it")
        return status
    if _FIELD_WITH_STATUS.search(name):
        return _named_in(said)
    is_bare = re.fullmatch(f"(?:do)?(?:{_WORDS[Status.FORBIDDEN]}).{{0,{_LONGEST_STATUS}}}", said)
    return Status.FORBIDDEN if is_bare else None


def overall(statuses: Iterable[Status | None]) -> Status:
    """Of a term with several. A ban outweighs the others, and "approved" says the least."""
    return max((each for each in statuses if each not in (None, Status.PLAIN)), default=Status.PLAIN)


def entries_of(sources: Iterable[str], targets: Iterable[tuple[str, Status]]) -> Iterator[tuple[Entry, Status]]:
    """Of one concept: each source term with the first of the best translations, and with each forbidden one.

    A source term counts whatever its own status, since a text may use it all the same.
    """
    targets = list(targets)
    allowed = sorted((each for each in targets if each[1] != Status.FORBIDDEN), key=lambda each: each[1])
    forbidden = [each for each in targets if each[1] == Status.FORBIDDEN]
    for source in sources:
        for target, status in allowed[:1] + forbidden:
            yield Entry(source, target), status
