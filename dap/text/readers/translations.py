"""What stands where a translation should, but is none: a spreadsheet's error, or a copy of the source."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from dap.text.languages import base_language
from dap.text.readers.document import Document, Unit
from dap.text.readers.overlap import spelling
from dap.text.segments import has_letters

_SAMPLED_UNITS = 200
# Spreadsheets translate the names of their errors: #N/A is #NV in German, and #VALUE! is #¡VALOR! in Spanish.
_ERROR = re.compile(
    r"#(?:N/[ABD]|NV|I/T|YOK|HIÁNYZIK|Н/Д|GETTING_DATA|#{3,}|[¡¿]?[A-ZÀ-ÞĀ-žА-Я/0_.]{2,}[!?])|Err:\d{3}"
)
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[^\W\d_]+(?=[.,;:!?]?(?!\S))")
# Corpora for measuring come in these formats, and hold copies and the names of errors on purpose.
_CORPUS_FORMATS = ("text", "tsv")


def _is_sentence(text: str) -> bool:
    """Names and terms are often the same in two languages; running text is not."""
    return sum(word == word.lower() for word in _LOWER_CASE_WORD.findall(text)) >= 3


def _is_copy(unit: Unit) -> bool:
    """A vendor who confirms a copy in a batch has still not translated it."""
    vouched = unit.confirmed and not unit.role
    return spelling(unit.target) == spelling(unit.source) and not (vouched or unit.fuzzy) and has_letters(unit.source)


def _is_prefilled(sample: list[Unit], share: float) -> bool:
    """Whether a tool has filled the targets with the source."""
    copies = [unit.source for unit in sample if _is_copy(unit)]
    return len(copies) > max(1, sum(bool(unit.target) for unit in sample) * share)


def _is_one_language(document: Document) -> bool:
    """From British into American English, most good translations are copies."""
    pair = document.options.pair
    sides = ({pair.source}, {pair.target}) if pair else (document.source_languages, document.target_languages)
    sources, targets = (set(map(base_language, side - {""})) for side in sides)
    return bool(sources & targets)


def vetted(units: Iterator[Unit], document: Document) -> Iterator[Unit]:
    """Errors are taken away, and copies marked as unfinished. The units are normalised."""
    sample = list(islice(units, _SAMPLED_UNITS))
    if document.is_batch:  # a translator may give up on any part of it
        sample += units
    copies_are_fine = _is_one_language(document)
    prefilled = _is_prefilled(sample, 0.2 if document.is_batch else 0.5)
    doubts_sentences = document.is_batch or document.format not in _CORPUS_FORMATS

    def is_doubted(unit: Unit) -> bool:
        return (
            not copies_are_fine and _is_copy(unit) and (prefilled or (doubts_sentences and _is_sentence(unit.source)))
        )

    for unit in chain(sample, units):
        source = unit.source
        target = unit.target
        if source[:1] in "#E" and _ERROR.fullmatch(source):
            if target and target != source and document.format in _CORPUS_FORMATS:
                yield unit
            else:
                document.skipped["with a spreadsheet error as the source"] += 1
        elif target and target[0] in "#E" and _ERROR.fullmatch(target):
            document.warn("spreadsheet errors such as #N/A were not read as translations")
            yield unit._replace(target="")
        elif target and is_doubted(unit):
            document.warn("some targets are copies of their source, and count as unfinished")
            yield unit._replace(fuzzy=True)
        else:
            yield unit
