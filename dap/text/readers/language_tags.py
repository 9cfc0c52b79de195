"""Languages as files name them: `EN-us`, `deu`, `German`, `Deutsch`."""

import re
from functools import cache

from dap.text.languages import base_language, distance, standard_language

__all__ = ["canonical", "distance", "language_name", "language_of"]


@cache
def _languages() -> dict[str, str]:
    from babel import Locale

    return dict(Locale("en").languages)


@cache
def canonical(tag: str) -> str:
    """`de_at` for `DE-at` or `deu_AT`; empty where the tag names no language."""
    base, *rest = re.split("[-_@]", tag.strip().lower())
    return "" if base in ("", "und", "*all*") else "_".join([standard_language(base), *rest])


def language_name(code: str) -> str:
    """`German (de)`, or the code alone where it has no name."""
    name = _languages().get(base_language(code))
    return f"{name} ({code})" if name else code


@cache
def _codes_by_name(native: tuple[str, ...]) -> dict[str, str]:
    from babel import Locale, localedata

    codes = {name.casefold(): code for code, name in _languages().items() if "_" not in code}
    for own in filter(localedata.exists, native):
        codes |= {Locale(own).languages.get(code, code).casefold(): code for code in native}
    return codes


def language_of(label: str, expected: tuple[str, ...] = ()) -> str | None:
    """The code that a heading stands for. The `expected` languages are also known by their names in each other."""
    label = label.strip().casefold()
    name, _, bracket = (part.strip(" )") for part in label.partition("("))
    if code := _codes_by_name(tuple(map(base_language, expected))).get(name):
        return canonical(f"{code}_{bracket}" if re.fullmatch("[a-z]{2}", bracket) and bracket != code else code)
    if re.fullmatch(r"[a-z]{2,3}([-_]([a-z]{2}|[a-z]{4}|\d{3})){0,2}", label):
        base = base_language(canonical(label))
        # Many short words are some language's three-letter code, so those count only when expected.
        if base in (base_language(canonical(code)) for code in expected) or (
            len(base_language(label)) == 2 and base in _languages() and label not in ("id", "no", "nr")
        ):
            return canonical(label)
    return None
