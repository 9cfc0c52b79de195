"""Files that are one text in several languages, told by their paths: `en.json` and `de.json`, `values-de/`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import PurePath

from dap.text.languages import Pair, base_language, distance, language_of
from dap.text.readers.formats import Kind, kind_by_name

_ANDROID_FOLDER = re.compile(r"values-(?:b\+([\w+]+)|([a-z]{2,3})(?:-r([A-Z]{2}))?)(-.*)?")
_RARELY_CODES = ("id", "no", "fil", "yue", "ckb", "haw", "kab", "ast", "ceb")  # but they are in a file's path
_ALSO_WORDS = {"am", "an", "as", "be", "cv", "hr", "id", "in", "is", "it", "ml", "my", "no", "or", "os", "so", "to"}


@dataclass(frozen=True)
class Role:
    """What to do with a file. One without a role is in another language, or is read with its source."""

    language: str = ""
    sibling: str | None = None
    sibling_language: str = ""


@dataclass(frozen=True)
class _Mark:
    text: tuple[str, ...]  # the path without the language
    language: str
    home: tuple[str, ...]  # the path as far as the language


_language_of = lru_cache(maxsize=4096)(language_of)  # the same folders recur in every path


def _parts(name: str) -> tuple[str, ...]:
    return tuple(part for part in PurePath(name).parts if part != "Base.lproj")


def _marks(name: str, expected: tuple[str, ...]) -> Iterator[_Mark]:
    """Each way to find a language in the path, the deepest first."""
    parts = _parts(name)
    path = PurePath(name)
    for start in (0, *(found.end() for found in re.finditer(r"[-_. ]", path.stem))):
        if language := _language_of(path.stem[start:], expected):
            yield _Mark((*parts[:-1], path.stem[: max(start - 1, 0)] + path.suffix), language, parts)
            break
    for i in reversed(range(len(parts) - 1)):
        label = parts[i].removesuffix(".lproj")
        rest = []
        if android := _ANDROID_FOLDER.fullmatch(label):
            label = "-".join(filter(None, android.group(1, 2, 3))).replace("+", "-")
            rest = [f"values{android[4] or ''}"]
        if language := _language_of(label, expected):
            yield _Mark((*parts[:i], *rest, *parts[i + 1 :]), language, parts[: i + 1])


def closest(languages: Mapping[str, str], wanted: str) -> str | None:
    """The name whose language code comes nearest."""
    ranked = [(gap, name) for name, code in languages.items() if code and (gap := distance(code, wanted)) is not None]
    return min(ranked)[1] if ranked else None


def target_among(languages: Mapping[str, str], pair: Pair | None) -> str | None:
    """The name in the pair's target language or, without a pair, the only one."""
    return closest(languages, pair.target) if pair else min(languages) if len(languages) == 1 else None


def _source(languages: Mapping[str, str], sizes: Mapping[str, int], wanted: str) -> str | None:
    marked = closest(languages, wanted)
    plain = next((name for name, code in languages.items() if not code), None)
    if not (marked and plain):
        return marked or plain
    # Beside a default file, which is usually English, `en_GB` or a much smaller `en` only overrides some strings.
    partial = distance(languages[marked], wanted) != 0 or sizes[marked] < sizes[plain] / 2
    return plain if partial and base_language(wanted) == "en" else marked


def _may_have_siblings(name: str) -> bool:
    path = PurePath(name)
    if path.suffix == ".xml":
        return path.parent.name.startswith("values") or "strings" in path.name
    return path.suffix in (".sdlxliff", ".po") or kind_by_name(name) not in (None, Kind.BILINGUAL)


def _groups(marks: Mapping[str, list[_Mark]]) -> list[dict[str, _Mark]]:
    """In `locales/en/hr.json`, the language is the part that most other files differ in."""
    options = {name: [*found, _Mark(_parts(name), "", ())] for name, found in marks.items()}
    languages = defaultdict(set)
    for mark in chain.from_iterable(options.values()):
        languages[mark.text].add(mark.language)
    groups: defaultdict[tuple[str, ...], dict[str, _Mark]] = defaultdict(dict)
    for name, found in options.items():
        mark = max(found, key=lambda mark: len(languages[mark.text]))
        mark = mark if len(languages[mark.text]) > 1 else found[-1]
        groups[mark.text][name] = mark
    return list(groups.values())


def roles(sizes: Mapping[str, int], pair: Pair | None, is_keyed: Callable[[str, Role], bool]) -> dict[str, Role]:
    """The files to read as source text, among those of these names and sizes. `is_keyed` looks into a catalogue."""
    names = [name for name in sizes if _may_have_siblings(name)]
    if len(names) == 1 and kind_by_name(names[0]) is not Kind.STRINGS:
        names = []  # spares loading the names of languages
    wanted = pair.source if pair else "en"
    expected = (*((pair.source, pair.target) if pair else ()), *_RARELY_CODES)
    marks = {name: list(_marks(name, expected)) for name in names}
    groups = _groups(marks)
    # Folders and files that siblings show to be in one language. Without a pair, only strings are presumed English.
    homes = {
        mark.home for group in groups for name, mark in group.items() if pair or kind_by_name(name) is Kind.STRINGS
    }
    found = dict.fromkeys(sizes.keys() - marks.keys(), Role())
    for group in groups:
        languages = {name: mark.language for name, mark in group.items()}
        kind = kind_by_name(next(iter(group)))
        source = _source(languages, sizes, wanted) if len(group) > 1 else None
        others = {name: code for name, code in languages.items() if name != source and code}
        target = target_among(others, pair)
        role = Role(languages.get(source or "", ""), target, languages.get(target or "", ""))
        if next(iter(group)).endswith(".po"):
            found |= {source: role} if source and is_keyed(source, role) else dict.fromkeys(group, Role())
        elif kind is Kind.BILINGUAL:
            # A Trados project has a copy of each document for every language, and all of them hold the source.
            found[target or source or min(group)] = Role()
        elif source:
            if kind is not Kind.STRINGS and not languages[source]:
                # Among documents, `hr` and `it` are more often departments.
                found |= {
                    name: Role() for name in others if others[name] in _ALSO_WORDS and not (pair and name == target)
                }
            found[source] = Role(role.language) if target in found else role
        else:
            for name in group:
                own = next((mark.language for mark in marks[name] if distance(mark.language, wanted) is not None), "")
                foreign = [
                    mark for mark in marks[name] if mark.home in homes and distance(mark.language, wanted) is None
                ]
                if not any(mark.language not in _ALSO_WORDS or (kind is Kind.STRINGS and not own) for mark in foreign):
                    found[name] = Role(own)
    return found
