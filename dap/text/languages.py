"""Language pairs, and the one matcher of languages as files and models name them: `EN-us`, `deu`, `German`.

Aliases, macrolanguages and likely scripts are those of BCP 47 and the Unicode CLDR, through langcodes.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from dap.errors import DapError

_CODE = r"[A-Za-z]{2,3}(?:_[A-Za-z0-9]{2,4})*"
_TAG = r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,4})*"
_SHAPES = (rf"({_CODE})-({_CODE})", rf"({_TAG})[:>]({_TAG})", r"([a-z]{2,3}-[A-Z]{2})-([a-z]{2,3}-[A-Z]{2})")
# What translation tools mean by these, and the CLDR does not say. "pob" and "jap" are OPUS's; the rest, NLLB's.
_LANGUAGES = {"nb": "no", "pob": "pt_br", "jap": "ja", "fuv": "ff", "pbt": "ps", "quy": "qu"}
_SCRIPTS = {"Hang": "Kore"}
# Each is the code of a language that is seldom translated, and is far more often typed for a large one.
_MISTAKEN = {"kr": "ko", "se": "sv", "ee": "et", "ch": "zh", "tw": "zh_TW", "br": "pt_BR"}


def base_language(code: str) -> str:
    """`de` for `de-DE`, `DE_at` or `de`."""
    return re.split("[-_]", code)[0].lower()


def _check_code(code: str) -> None:
    """Refuse what names no language, or most likely another than was meant. Either is usually a country's code."""
    from babel.languages import get_official_languages
    from langcodes import Language, tag_is_valid

    if code in _MISTAKEN:
        meant = _MISTAKEN[code]
        raise DapError(
            f"{code} is the code of {english_name(code)}, not of {english_name(base_language(meant))}; "
            f"did you mean {meant}? For {english_name(code)}, write {Language.get(code).to_alpha3()}"
        )
    language = base_language(code)
    if language in _LANGUAGES or tag_is_valid(language):
        return
    if spoken := get_official_languages(language, de_facto=True):
        raise DapError(f"{language} is the code of a country, not of a language; did you mean {' or '.join(spoken)}?")
    raise DapError(
        f"{language} is not the code of a language; give its ISO 639 code, such as ko or kor, or qaa if it has none"
    )


@dataclass(frozen=True)
class Pair:
    """A translation direction. Codes are lower case, with `_` before a region or script: `en`, `pt_br`."""

    source: str
    target: str

    @classmethod
    def parse(cls, text: str) -> "Pair":
        """Read a user's `en-de`, or with regions `en_US-de_AT`, `en-US-de-AT` or `en-US:de-AT`."""
        pair = cls.stored(text)
        _check_code(pair.source)
        _check_code(pair.target)
        return pair

    @classmethod
    def stored(cls, text: str) -> "Pair":
        """As `parse`, with any codes, for what DaP wrote itself."""
        for shape in _SHAPES:
            if match := re.fullmatch(shape, text.strip()):
                source, target = (code.lower().replace("-", "_") for code in match.groups())
                if source == target:
                    raise DapError(f"the pair {text!r} names one language twice; write it as source-target, like en-de")
                return cls(source, target)
        raise DapError(f"{text!r} is not a language pair; write it like en-de, or en_US-de_AT with regions")

    @property
    def base(self) -> "Pair":
        """The pair without regions or scripts, in standard codes: `en-de` for `eng_Latn-de_AT`."""
        return Pair(standard_language(self.source), standard_language(self.target))

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"


class _Variety(NamedTuple):
    language: str
    script: str | None  # as stated, or as the region implies
    region: str | None
    likely_script: str | None
    likely_region: str | None
    broader: str | None  # the macrolanguage, as Arabic is of Egyptian Arabic


@cache
def _variety(code: str) -> _Variety:
    """`zh_CN`, `zho_Hans` and `cmn_Hans` have one language and script. An ill-formed code keeps its first part."""
    from langcodes import Language, LanguageTagError
    from langcodes.data_dicts import MACROLANGUAGES

    try:
        tag = Language.get(code.replace("@", "_")).prefer_macrolanguage()
    except LanguageTagError:
        base = base_language(code)
        return _variety(base) if base != code else _Variety(base, None, None, None, None, None)
    if tag.language in _LANGUAGES:
        tag = tag.update(Language.get(_LANGUAGES[tag.language]))
    language = tag.language or "und"
    script = _SCRIPTS.get(tag.script or "", tag.script)
    likely_script = Language.make(language, script=script, territory=tag.territory).maximize().script
    likely_region = Language.make(language, script=likely_script).maximize().territory
    known_script = likely_script if script or tag.territory else None
    return _Variety(language, known_script, tag.territory, likely_script, likely_region, MACROLANGUAGES.get(language))


def standard_language(code: str) -> str:
    """`de` for `deu_AT` or `ger`, and `zh` for `cmn`."""
    return _variety(code).language


def _agree(ours: str | None, theirs: str | None) -> bool:
    return ours is None or theirs is None or ours == theirs


@cache
def distance(code: str, wanted: str) -> int | None:
    """0 for the same variety, 1 where one code says more than the other, and None where they disagree."""
    ours = _variety(code)
    theirs = _variety(wanted)
    if ours.language != theirs.language or not (
        _agree(ours.script, theirs.script) and _agree(ours.region, theirs.region)
    ):
        return None
    return 0 if ours == theirs else 1


def _has_several_scripts(variety: _Variety) -> bool:
    from babel import localedata

    return localedata.exists(f"{variety.language}_{variety.likely_script}")  # the CLDR names a script only then


def english_name(code: str) -> str:
    """`Portuguese (Brazil)`, or `Chinese (Traditional, Taiwan)`; the code where its language has no name."""
    from babel import Locale

    english = Locale("en")
    variety = _variety(code)
    if variety.language not in english.languages:
        return code
    usual = variety.script == _variety(variety.language).likely_script and not _has_several_scripts(variety)
    details = [None if usual else english.scripts.get(variety.script), english.territories.get(variety.region)]
    said = ", ".join(filter(None, details))
    name = english.languages[variety.language]
    return f"{name} ({said})" if said else name


def nearest(wanted: str, codes: Collection[str]) -> str | None:
    """The best of a model's codes, which may be a near miss. Another language, or another script, is none."""
    asked = _variety(wanted)

    def rank(code: str) -> tuple[bool | str, ...]:
        own = _variety(code)
        return (
            code.lower() != wanted.lower(),
            own.language != asked.language,
            own.likely_script != asked.likely_script,
            own.region != asked.region,
            own.region not in (None, asked.likely_region),
            own.script is None,
            base_language(code) != base_language(wanted),
            code,
        )

    related = [code for code in codes if _variety(code).language in (asked.language, asked.broader)]
    return min((code for code in related if _agree(_variety(code).script, asked.script)), key=rank, default=None)


def is_near_miss(code: str, wanted: str, by_region: bool = True) -> bool:
    """Whether a model's code, from `nearest`, may stand for another variety or script than the one wanted."""
    own = _variety(code)
    asked = _variety(wanted)
    if own == asked:
        return False
    if own.language != asked.language or own.likely_script != asked.likely_script:
        return True
    if asked.script is None and _has_several_scripts(asked):
        return True
    # Plain Portuguese is Brazil's to the CLDR, but to a model it is whatever it was trained on.
    usual = None if asked.language == "pt" else asked.likely_region
    return by_region and (own.region or usual) != (asked.region or usual)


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
