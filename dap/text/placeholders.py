"""The code inside a segment: placeholders, tags and ICU syntax. It stays in the text, and is not billed."""

import re

GAP = "\0"  # stands where code was; no segment holds it
TAG = r"""</?[A-Za-z][\w:-]*+(?:\s++[\w:-]++(?:\s*=\s*(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))?)*+\s*/?>"""
BREAKING_TAG = r"(?i:</?(?:br|p|div|li|ul|ol|td|th|tr|h[1-6]|hr)(?![\w:-])[^<>]*+>)"

_PLACEHOLDER = "|".join(
    [
        r"\{\{[^{}]{0,200}\}\}\}?|\{%[^{}]{0,200}%\}",  # i18next, Mustache, Liquid
        r"[%$#]?\{\s*[\w.@$-]*\s*(?:[,:!][^{}]{0,80})?\}",  # ICU, .NET, Python, Ruby
        r"%(?:\d+\$)?#@\w+@|%\w+%|\$[A-Za-z_]\w*\$|\$t\([^()]{0,200}\)",  # Apple, Symfony, Chrome, i18next
        r"%(?:\d+\$|\(\w+\)|<\w+>)?[-+#,]?\d*(?:\.\d+)?(?:ll|[lhz])?[A-Za-z@]|%[1-9](?!\w)",  # printf, Ruby, Qt
        # "Press <Enter>" has two words, so a bare name is a tag only if something closes it.
        r"(?=</|<[^<>]*[=/]|<(?P<name>\w+)>.{0,2000}?</(?P=name)>)" + TAG,
        r"</?\d+/?>",
    ]
)
_CASE = r"\s*(?:=\d+|[\w-]+)\s*\{"
_CHOICE = rf"\{{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\s*\d+)?{_CASE}"
_CHOICE += r"|\{\s*\w+\s*,\s*choice\s*,\s*-?[\d.]+[#<]"  # Java's older form, whose cases a bar sets apart
_CODE = re.compile(rf"(?P<apart>{BREAKING_TAG})|{_PLACEHOLDER}")
# Scanning from the left takes whole placeholders first, so a brace that is left over closes a case.
_CODE_WITH_CHOICES = re.compile(
    rf"(?P<apart>{BREAKING_TAG}|{_CHOICE}|\|[\d.]+[#<]|\}}{_CASE}|\}}\s*\}})|{_PLACEHOLDER}|#"
)
_HAS_CHOICE = re.compile(_CHOICE)
MARK = re.compile(r"\[\[(\d{1,6}): ((?:(?!\[\[).)*?)\]\]")


def mark(number: int, code: str) -> str:
    """An inline tag, as a batch shows it in a format that has no tags."""
    spaced = re.sub(r"(?<=\[)(?=\[)|(?<=\])(?=\]|$)", " ", " ".join(code.split()))  # so that it ends no mark
    return f"[[{number}: {spaced}]]"


def unmarked(text: str) -> str:
    return MARK.sub("", text) if "[[" in text else text


def is_variable(code: str) -> bool:
    """Whether this is one placeholder, such as `{name}` or `%s`, and no tag."""
    return not code.startswith("<") and bool(_CODE.fullmatch(code))


def _code_of(segment: str) -> re.Pattern[str]:
    return _CODE_WITH_CHOICES if _HAS_CHOICE.search(segment) else _CODE


def code_in(segment: str) -> list[re.Match[str]]:
    """Each piece of code. One that parts words, as a line break or an ICU case does, has the group `apart`."""
    return list(_code_of(segment).finditer(segment))


def placeholders_in(segment: str) -> list[str]:
    """Its marks, placeholders and tags, without ICU's cases, which differ between languages."""
    return [found[0] for found in (*MARK.finditer(segment), *_CODE.finditer(unmarked(segment)))]


def without_code(segment: str) -> str:
    """The segment with a GAP for each piece of code, and a space too where that parts words."""
    if not ("{" in segment or "%" in segment or "<" in segment or "$" in segment):  # quicker than a pattern
        return segment
    return _code_of(segment).sub(lambda found: f"{GAP} {GAP}" if found["apart"] else GAP, segment)
