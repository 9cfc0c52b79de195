"""A paragraph as sentences."""

import re
from itertools import accumulate, pairwise

from dap.text.languages import standard_language
from dap.text.segments import has_letters

SENTENCE_END = re.compile(r"""[.!?:。！？][)"'”’»]*$""")
RAISED, LOWERED = "\ufdd0", "\ufdd1"  # a reader puts these noncharacters round a superscript

_CLOSERS = r"""[)"'”“’»«]"""
_NUMBERS = r"\d{1,3}(?:[,–-]\d{1,3}){0,9}"
_NOTE = rf"\[[^\[\]]{{1,40}}\]|[*†‡§¶⁰¹²³⁴-⁹][*†‡⁰¹²³⁴-⁹⁻⁾˒,–-]*+|⁽[⁰¹²³⁴-⁹]+⁾| ?{RAISED}[^{LOWERED}]{{0,40}}{LOWERED}"
# After a full stop. A number on the line is one only after a word, as in a PDF or in pasted text: not in "Vol.2 Maps".
_CITATION = re.compile(
    rf"(?:(?<=[.!?…])|(?<=[.!?…]{_CLOSERS}))(?:(?:{_NOTE})(?:[,–-]?(?:{_NOTE})){{0,20}}|\({_NUMBERS}\))(?= [^a-z]|$)"
    rf"|(?<=[.!?。！？])(?:\[{_NUMBERS}\]|{RAISED}[^{LOWERED}]{{0,40}}{LOWERED})++(?=[^\W\d_a-z])"
    rf"|(?:(?<=[^\W\dA-Z]{{3}}[.!?])(?<!max\.|min\.)|(?<=[.!?]{_CLOSERS})|(?<={_CLOSERS}[.!?]))"
    rf"{_NUMBERS}(?= [^a-z]|$)"
)
_MAY_CITE = re.compile(f"[.!?…。！？](?:[^ ]| {RAISED})")  # far quicker to look for
_LIST_MARK = re.compile(r"\W*(?:[A-Za-z]|[IVX]+|[ivx]+)[.)]\s*")
_BEFORE_NUMBER = re.compile(r"(?i)\b(?:approx|ca|max|min|incl|excl|tel|ext|qty|ref|para|chap)\. $")
_QUOTING_PARTICLES = ("と", "って")

_ORDINAL = re.compile(r"(?<![\w,:])(?<!\d\.)(?:\d{1,3}|[IVX]{1,5})\. $")
_GERMAN_ARTICLE = "d(?:e[mnrs]|ie|as)|(?:[dkms]?ein|ihr|unser|eue?r|jed|dies)(?:e[mnrs]?)?|[ai]m|[ai]ns|beim|vom|zu[mr]"
_SLAVIC = "[kosuvwz]|[kvwz]e|na|po|od|za|ob|pri|při|przy|iz|do|p[rř]ed|przed|během|podczas"
# The languages that write an ordinal with a full stop, and what comes before one but not before a sentence's last word.
_BEFORE_ORDINAL = {
    language: re.compile(rf"(?i)(?:(?<!\w)(?:{words}) |\d\.(?:[-–/]|, | (?:und|oder|bis|og|és|ja|[ai]) ))$")
    for languages, words in {
        "de gsw lb": rf"(?:{_GERMAN_ARTICLE})(?: (?-i:[a-zäöüß]+en?))?|ab|seit|als|nach|vor|in|per|mit|für",
        "da no nn is fo": "de[nt]|sin|sitt?|hans|[ií]|under|efter|etter|siden|þann",
        "cs sk pl sl hr bs sr": _SLAVIC,
        "hu": "az?",
        "fi et lv eu": "(?!)",
        "tr": r"\S+",  # a sentence ends with its verb
    }.items()
    for language in languages.split()
}
# German nouns have capitals, so a capital does not show that a sentence starts.
_GERMAN_OPENING = re.compile(
    rf"(?i)(?:{_GERMAN_ARTICLE}|ich|du|e[rs]|sie|wir|man|da(?:nn|nach|bei|her|mit|zu)?|dort|hier|bitte|wenn|aber|und"
    r"|doch|auch|in|an|auf|bei|mit|nach|für|wie|was|wer|so)\b|\w+n Sie\b"
)
_GERMAN_RANKED = re.compile(
    r"(?:Auflage|Etage|Geburtstag|Grades|Jahrhunderts?|Klasse|Lebensjahr|(?:Bundesl|L)iga|Platz|Quartal|Stock|Weltkrieg"
    r"|Reihe|FC|OG|J[aä]n(?:ua|ne)r|Februar|März|April|Mai|Ju[nl]i|August|(?:Septem|Okto|Novem|Dezem)ber)\b"
)


def _is_ordinal(sentence: str, following: str, language: str) -> bool:
    if language not in _BEFORE_ORDINAL or not (number := _ORDINAL.search(sentence)):
        return False
    if following[0].islower() or _GERMAN_RANKED.match(following):
        return True
    if language == "de" and _GERMAN_OPENING.match(following):
        return False
    return bool(_BEFORE_ORDINAL[language].search(sentence[: number.start()]))


def _is_unfinished(sentence: str, following: str) -> bool:
    """The splitter also cuts after a list's "1.", in "max. 5" and "photo.JPG", and after Japanese quoted speech."""
    if not has_letters(sentence) or _LIST_MARK.fullmatch(sentence):
        return True
    if following[0].isdigit() and _BEFORE_NUMBER.search(sentence[-9:]):
        return True
    if sentence[-1] in ".?!" and following[0].isascii():
        return True
    return sentence.endswith(("」", "』")) and following.startswith(_QUOTING_PARTICLES)


def unmarked(text: str) -> str:
    return text.replace(RAISED, "").replace(LOWERED, "")


def split_sentences(paragraph: str, language: str) -> list[str]:
    """The sentences of a normalised paragraph. Together they hold all of its text."""
    import sentencex

    language = standard_language(language)
    # The splitter sees spaces for citation marks, which so stay with the sentence before them.
    plain = text = unmarked(paragraph)
    if _MAY_CITE.search(paragraph):
        plain = unmarked(_CITATION.sub(lambda found: " " * len(unmarked(found[0])), paragraph))
    pieces = sentencex.segment(language, plain)
    cuts, start = [0], 0
    for (piece, following), end in zip(pairwise(pieces), accumulate(map(len, pieces)), strict=False):
        is_ordinal = _is_ordinal(plain[max(start, end - 60) : end], following, language)
        if not (is_ordinal or _is_unfinished(piece, following)):
            cuts.append(start := end)
    return [sentence for start, end in pairwise([*cuts, len(text)]) if (sentence := text[start:end].strip())]
