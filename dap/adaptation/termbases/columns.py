"""What each column of a table of terms holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from dap.adaptation.termbases.entries import is_status_field
from dap.errors import DapError
from dap.text.languages import Pair, canonical, distance, language_of, standard_language
from dap.text.readers.document import Document

Row = Sequence[str]

_TITLE_ROWS = 10
_TERM = {"term", "terms", "text", "word", "phrase", "segment", "begriff", "benennung", "terme", "término", "keyword"}
_SOURCE = {"source", "src", "original", "quelle", "quellbegriff", "ausgangssprache"}
_TARGET = {"target", "tgt", "trg", "translation", "translated", "reference", "ziel", "zielbegriff", "zielsprache"}
_TARGET |= {"übersetzung", "traduction", "traducción"}
_FILLERS = _TERM | {"language", "lang", "preferred", "approved", "synonym", "synonyms"}
_ASIDE = re.compile("(?i)def|note|comment|example|context|descr|gender|speech")


@dataclass(frozen=True)
class Layout:
    """Columns count from 0."""

    header: Row  # empty where there is none
    body: Sequence[Row]
    sources: list[int]  # several hold synonyms
    targets: list[int]
    fields: dict[int, list[int]]  # by each of the targets, the columns that may give its status
    languages: list[int]  # the two in which each row names its languages, as DeepL's do; or none


@cache
def _varieties() -> dict[str, str]:
    """The codes of regions and scripts, by their English names."""
    from babel import Locale

    english = Locale("en")
    named = {name.casefold(): code for code, name in (*english.territories.items(), *english.scripts.items())}
    return named | {"prc": "CN"}


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", heading.casefold())


def _language(heading: str, pair: Pair) -> str | None:
    """As in `de-AT`, `German`, memoQ's `German_Austria`, `Term [de]` and `Target (German)`."""
    expected = (pair.source, pair.target)
    words = [word for word in _words(heading) if word not in _FILLERS | _SOURCE | _TARGET]
    if not words or len(heading) > 60 or _is_aside(heading):
        return None
    code = language_of(words[0], expected)
    if code and (variety := _varieties().get(" ".join(words[1:]))):
        return canonical(f"{code}_{variety}")
    if found := language_of(heading, expected) or language_of("-".join(words), expected):
        return found
    return code if len(words[0]) > 3 else None  # by its name, in a variety that is not known


def _is_aside(heading: str) -> bool:
    """Whether it says something about a term, as `German_Def` does."""
    return bool(_ASIDE.search(heading)) or is_status_field(heading)


def _is_role(heading: str, role: set[str]) -> bool:
    words = set(_words(heading))
    return bool(words & role) and words <= role | _FILLERS


def _side(header: Row, language: str, roles: Sequence[set[str]], pair: Pair, coded: list[int]) -> list[int]:
    """The columns of the closest variety, or else those of the first role that has any."""
    headings = {at: each for at, each in enumerate(header) if at not in coded}
    gaps = {at: distance(code, language) for at, each in headings.items() if (code := _language(each, pair))}
    found = [[at for at, gap in gaps.items() if gap == closest] for closest in (0, 1)]
    found += [[at for at, each in headings.items() if _is_role(each, role)] for role in roles]
    return next(filter(None, found), [])


def _fields(header: Row, sources: list[int], targets: list[int], pair: Pair) -> dict[int, list[int]]:
    """A repeated heading is of the term on its left, as in memoQ. Any other is of the row, or names its side."""
    languages = {at: code for at, each in enumerate(header) if (code := _language(each, pair))}
    terms = sorted({*sources, *targets, *languages})
    others = {standard_language(code) for code in (pair.source, *languages.values())} - {standard_language(pair.target)}
    fields: dict[int, list[int]] = {at: [] for at in targets}
    for at, heading in enumerate(header):
        names_another = any(word in _SOURCE or language_of(word, tuple(others)) in others for word in _words(heading))
        if at in terms or names_another:
            continue
        left = [each for each in terms if each < at]
        for target in left[-1:] if left and header.count(heading) > 1 else targets:
            fields.get(target, []).append(at)
    return fields


def _column(rows: Sequence[Row], at: int) -> list[str]:
    return [row[at] for row in rows if at < len(row) and row[at]]


def _coded(rows: Sequence[Row], pair: Pair) -> list[int]:
    """The two columns of nothing but languages, if there are such beside two others."""
    width = max(map(len, rows), default=0)
    values = (set(_column(rows, at)) for at in range(width))
    expected = (pair.source, pair.target)
    found = [at for at, own in enumerate(values) if own and all(language_of(each, expected) for each in own)]
    return found if len(found) == 2 and width >= 4 else []


def _headed(rows: Sequence[Row], pair: Pair) -> Layout | None:
    for place, header in enumerate(rows[:_TITLE_ROWS]):
        body = rows[place + 1 :]
        coded = _coded(body, pair)
        targets = _side(header, pair.target, [_TARGET], pair, coded)
        sources = _side(header, pair.source, [_SOURCE, _TERM], pair, coded)
        if sources and targets and set(sources).isdisjoint(targets):
            return Layout(header, body, sources, targets, _fields(header, sources, targets, pair), coded)
    return None


def _is_text(cells: Sequence[str]) -> bool:
    return sum(any(map(str.isalpha, cell)) for cell in cells) > len(cells) / 2


def layout_of(rows: Sequence[Row], pair: Pair, document: Document) -> Layout:
    """Without a header, the term comes before its translation."""
    coded = _coded(rows, pair)
    if not coded and (layout := _headed(rows, pair)):
        return layout
    advice = f"head the column of terms {pair.source}, and that of their translations {pair.target}"
    named = {code for each in rows[0] if (code := _language(each, pair))}
    if not coded and (len(named) > 1 or (named and any(map(is_status_field, rows[0])))):
        listed = ", ".join(sorted(named))
        raise DapError(f"{document.name} has columns for {listed}, and the pair is {pair}; check ⟦pair⟧, or {advice}")
    texts = [at for at in range(max(map(len, rows))) if at not in coded and _is_text(_column(rows, at))]
    if len(texts) < 2:
        raise DapError(f"{document.name} has no two columns of text; {advice}")
    source, target, *others = texts
    if others:
        document.warn(
            f"it has no header that DaP knows, so column {source + 1} was read as the terms and column {target + 1} "
            f"as their translations; if that is wrong, {advice}"
        )
    return Layout((), rows, [source], [target], {target: others}, coded)
