"""A paragraph as sentences."""

import re
from itertools import accumulate, pairwise

from dap.text.languages import standard_language
from dap.text.segments import HANGUL, has_letters

SENTENCE_END = re.compile(r"""[.!?:。！？؟।][)"'”’»」』）]*$""")
# A reader puts these noncharacters round a superscript.
RAISED = "\ufdd0"
LOWERED = "\ufdd1"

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
# A letter of any alphabet, a katakana, a syllable that Korean counts with, or a Roman numeral.
_LIST_MARK = re.compile(r"\W*(?:[^\W\d_\u2e80-\U0010ffff]|[ァ-ン가나다라마바사아자차카타파하]|[IVX]+|[ivx]+)[.)]\s*")
_BEFORE_NUMBER = re.compile(r"(?i)\b(?:approx|ca|max|min|incl|excl|tel|ext|qty|ref|para|chap)\. $")
# In scripts without capitals: an Arabic or Hebrew letter alone, unless it is the era after a year, and Hindi's titles.
_TITLE = re.compile(r"(?:^|(?<!\d) |[.(])(?:[\u05d0-\u05ea\u0621-\u064a\u0671-\u06d3]|डॉ|प्रो|श्री|पं)\. ?$")
_KOREAN_DATE = re.compile(rf"[{HANGUL}].*\d\. ?$")  # as in "2024. 1. 1."; a Korean sentence ends with its verb
# Quoted speech ends, and the sentence that quotes it goes on. The line break stands where the splitter cut.
_QUOTING = re.compile(
    rf"""[)"'”’」』）]\n(?:と|って|[{HANGUL}])"""
    r"""|[)"'”’」』?!] \n(?:(?:이?라|하)(?:고|며|면서|는|던|니|더니)[도는]?|이?란|[고며]|등[의을이]?)\b"""
    r"|\n이?라(?:고|며|는)\b"
)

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
    """The splitter also cuts in "max. 5", "photo.JPG" and dates, and after list marks, titles and quoted speech."""
    if not has_letters(sentence) or _LIST_MARK.fullmatch(sentence):
        return True
    if following[0].isdigit() and _BEFORE_NUMBER.search(sentence[-9:]):
        return True
    if sentence[-1] in ".?!" and following[0].isascii():
        return True
    if sentence.isascii() and following.isascii():
        return False
    ending = sentence[-60:]
    return bool(_TITLE.search(ending) or _KOREAN_DATE.search(ending) or _QUOTING.search(f"{ending}\n{following[:8]}"))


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
    cuts = [0]
    for (piece, following), end in zip(pairwise(pieces), accumulate(map(len, pieces)), strict=False):
        is_ordinal = _is_ordinal(plain[max(cuts[-1], end - 60) : end], following, language)
        if not (is_ordinal or _is_unfinished(piece, following)):
            cuts.append(end)
    return [sentence for start, end in pairwise([*cuts, len(text)]) if (sentence := text[start:end].strip())]
