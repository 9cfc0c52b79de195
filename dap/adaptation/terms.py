"""Finding a term in a segment, as its language inflects it."""

import re
import unicodedata
from functools import lru_cache

from dap.text.checks.likeness import unpunctuated
from dap.text.segments import UNSPACED

_WORD = re.compile(f"[{UNSPACED}]|[^ {UNSPACED}]+")  # in a script without spaces, each character is one
_LONGEST_ENDING = 2  # letters
_SHORTEST_STEM = 4
_HANGUL = re.compile("[가-힣]")
# Korean writes particles, the copula and the verbs "do" and "become" straight after a noun, and several in a row.
_KOREAN_ENDING = re.compile(
    "들?(?:(?:에게서|에서|에게|한테|께서|으로서|으로써|으로|로서|로써|부터|까지|보다|처럼|마다|조차|마저|밖에|만큼|대로"
    "|이랑|하고|이나|이란|[이가은는을를의에와과도만로나랑뿐께란]){0,3}"
    "|(?:입니|이[다고며라었어에면지므자]|였|예요|라[고는면]|하[다고는며여기지세십시면려였겠도거]|합니|했|해[서야주요]"
    "|되[다고는며어기지면었도거]|됩니|됐).*|[인일임다한할함해된될됨])"
)
# Arabic and Hebrew write the article, and some prepositions and conjunctions, straight before a word.
_PREFIX = re.compile("[وف]?(?:[بك]?ال|لل|[بلك])?|ו?[שכ]?[הבלמכ]?")
_LONGEST_PREFIX = 4
_ACCENT = re.compile("[\u0300-\u036f]")


def words_of(text: str) -> list[str]:
    """In their own case, without punctuation."""
    return _WORD.findall(unpunctuated(text))


def _without_endings(word: str) -> set[str]:
    stems = {word[:-cut] for cut in range(1, _LONGEST_ENDING + 1) if len(word) - cut >= _SHORTEST_STEM}
    if _HANGUL.match(word[-1]):
        stems |= {word[:at] for at in range(1, len(word)) if _KOREAN_ENDING.fullmatch(word, at)}
    if word.endswith("s") and (len(word) == _SHORTEST_STEM or word[:-1].isupper()):  # rims, and PCs
        stems.add(word[:-1])
    if word.endswith("ies") and len(word) > _SHORTEST_STEM:
        stems.add(f"{word[:-3]}y")
    return {word, *stems}


@lru_cache(maxsize=2**16)
def forms(word: str) -> frozenset[str]:
    """What the word may be a form of, in lower case, and in capitals too where it is written so."""
    starts = [at for at in range(1, min(_LONGEST_PREFIX + 1, len(word) - 2)) if _PREFIX.fullmatch(word[:at])]
    stems = set().union(*(_without_endings(word[at:]) for at in (0, *starts)))
    return frozenset({*map(str.casefold, stems), *filter(str.isupper, stems)})


def _plain(text: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", text.casefold()))


def uses(translation: str, term: str) -> bool:
    """More leniently than a source term is found: each long word may lose its ending, or be part of a compound."""
    text = _plain(translation)
    if re.search(f"[{UNSPACED}]", term):
        return "".join(words_of(_plain(term))) in "".join(words_of(text))
    own = frozenset().union(*map(forms, words_of(translation)))

    def is_used(word: str) -> bool:
        if len(word) < _SHORTEST_STEM and not _HANGUL.match(word):
            return word.casefold() in own
        return _plain(word[: max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)]) in text

    return all(map(is_used, words_of(term)))
