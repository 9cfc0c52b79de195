"""Which row of a table is its header, and which columns hold the source and the translation."""

import re
from collections import Counter
from collections.abc import Sequence

from dap.errors import DapError
from dap.text.languages import distance, language_of
from dap.text.readers.document import Document
from dap.text.readers.options import ReadOptions
from dap.text.segments import count_words

Row = Sequence[str]

_TITLE_ROWS = 10
_HEAD_THEM = "head one column source and one target"  # for a caller that has no setting for columns
_SUFFIX = r"( (text|segment|sentence|string))?( ?\(.*\)| [a-z]{2}( [a-z]{2})?(?<! id))?"
_SOURCE = re.compile(rf"(source|src|original|msgid){_SUFFIX}")
POST_EDIT = re.compile(rf"post ?edit(ed)?{_SUFFIX}")
_TARGET = re.compile(rf"(target|tgt|trg|translation|translated|reference|msgstr){_SUFFIX}")
_TEXT = re.compile("text|segment|sentence|string")
_ASIDE = re.compile(
    r"id|key|no\.?|nr\.?|#|context|comments?|notes?|file|document|origin|status|domain|date|speaker|role"
)
_KEY = re.compile(r"[\w-]+(?:[./:]+[\w-]+)+|\w*_\w+|[a-z]+(?:-[a-z\d]+)+|[a-z]+[A-Z]\w*|[A-Za-z]+-?\d\w*", re.ASCII)
_CONTENT = re.compile("title|body|name|value|description|summary|question|answer|subject|content")


def _label(cell: str) -> str:
    return " ".join(re.sub("[-_]", " ", cell).casefold().split())


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def matching(pattern: re.Pattern[str], header: Row) -> list[int]:
    return [i for i, cell in enumerate(header) if pattern.fullmatch(_label(cell))]


def named(name: str | None, header: Row) -> list[int]:
    return [i for i, cell in enumerate(header) if name and _label(cell) == _label(name)]


def languages(header: Row, options: ReadOptions) -> dict[int, str]:
    """The columns that are headed by a language, and its code."""
    expected = (options.pair.source, options.pair.target) if options.pair else ()
    return {i: code for i, cell in enumerate(header) if len(cell) < 40 and (code := language_of(cell, expected))}


def _in_language(wanted: str, header: Row, options: ReadOptions) -> list[int]:
    distances = {i: distance(code, wanted) for i, code in languages(header, options).items()}
    return [i for i in distances if distances[i] == 0] or [i for i in distances if distances[i] == 1]


def _sources(header: Row, options: ReadOptions) -> list[int]:
    found = named(options.source_column, header) or matching(_SOURCE, header)
    if options.pair:
        return found or _in_language(options.pair.source, header, options)
    codes = languages(header, options)
    return found or (list(codes)[:1] if len(set(codes.values())) == len(codes) == 2 else [])


def targets(header: Row, options: ReadOptions) -> list[int]:
    """The columns whose headings say that they hold the translation."""
    if options.target_column:
        return named(options.target_column, header)
    found = matching(_TARGET, header) or matching(POST_EDIT, header)
    return found or (_in_language(options.pair.target, header, options) if options.pair else [])


def _has_letters(rows: Sequence[Row], column: int) -> bool:
    return any(character.isalpha() for row in rows if column < len(row) for character in row[column])


def _holds_labels(rows: Sequence[Row], column: int, following: int) -> bool:
    """Whether a column names keys or speakers for the text beside it. A translation would be shaped like that text."""
    pairs = [(row[column].strip(), row[following].strip()) for row in rows if _filled(row[following : following + 1])]
    pairs = [(label, text) for label, text in pairs if label]
    if not pairs or any(len(label.split()) > 3 for label, _ in pairs):
        return False
    speakers = Counter(label for label, _ in set(pairs))
    clear = sum(
        (label.endswith((":", "：")) and not text.endswith((":", "：")))
        or (len(label) > 1 and label != text == label.capitalize())
        or bool(_KEY.fullmatch(label) and not _KEY.fullmatch(text))
        or (
            (speakers[label] > 1 or (label.isascii() and label.islower() and " " not in label))
            and _is_longer(text, label)
        )
        for label, text in pairs
    )
    return clear > len(pairs) / 2


def _is_longer(text: str, label: str) -> bool:
    return len(text.split()) > count_words(label) + 1


def find_header(rows: Sequence[Row], options: ReadOptions) -> int | None:
    """The header's place among the first non-empty rows of a table, or None if it starts with data."""
    top = rows[:_TITLE_ROWS]
    for i, row in enumerate(top):
        if _sources(row, options) and set(targets(row, options)) - set(_sources(row, options)):
            return i
    for i, row in enumerate(top):
        labels = [_label(cell) for cell in row if cell.strip()]
        opens = i == 0 or len(labels) > 1
        if len(labels) > 1 and len(set(labels)) == 1:
            return None  # a term that is its own translation
        if named(options.source_column, row) or matching(_SOURCE, row):
            return i
        if opens and (_sources(row, options) or matching(_TEXT, row)):
            return i
        if len(labels) > 1:
            known = {*matching(_ASIDE, row), *matching(_CONTENT, row), *languages(row, options)}
            below = rows[i + 1 :]
            heads_numbers = any(
                _has_letters([row], column)
                and not _has_letters(below, column)
                and sum(_filled(other[column : column + 1]) for other in below) > 2
                for column in range(len(row))
            )
            return i if len(known) > 1 or heads_numbers else None
    return None


def _listing(header: Row, columns: Sequence[int]) -> str:
    return ", ".join(
        f"{i + 1} ({header[i].strip()[:30]!r})" if _filled(header[i : i + 1]) else f"{i + 1}" for i in columns
    )


def _picked(choice: str, setting: str, header: Row, sample: Sequence[Row], document: Document) -> list[int]:
    width = max(map(len, [header, *sample]))
    if found := named(choice, header):
        return found
    if re.fullmatch("[0-9]{1,5}", choice) and 1 <= int(choice) <= width:
        return [int(choice) - 1]
    listing = _listing(header or sample[0], range(width))
    advice = document.options.advice(f"give {setting} one of", "its columns are")
    raise DapError(f"{document.name} has no column {choice!r}; {advice} {listing}")


def choose(header: Row, sample: Sequence[Row], width: int, document: Document) -> tuple[int, int | None]:
    """The source and target columns. `header` is empty if there is none, and `sample` is the first rows of data."""
    options = document.options
    texts = [i for i in range(width) if _has_letters(sample, i)]
    asides = matching(_ASIDE, header)
    if not header and len(texts) > 1 and _holds_labels(sample, texts[0], texts[1]):
        asides = texts[:1]
        if not options.source_column:
            advice = options.advice("give ⟦source_column⟧", _HEAD_THEM)
            document.warn(f"column {texts[0] + 1} was taken for keys or speakers; if it is text, {advice}")
    found = targets(header, options)
    if options.target_column:
        found = _picked(options.target_column, "⟦target_column⟧", header, sample, document)
    if options.source_column:
        sources = _picked(options.source_column, "⟦source_column⟧", header, sample, document)
    else:
        foreign = languages(header, options) if options.pair else {}
        unclaimed = [i for i in texts or range(width) if i not in (*found, *asides, *foreign)]
        labelled = _sources(header, options)
        sources = [i for i in labelled if i in texts] or labelled or matching(_TEXT, header) or unclaimed
        if not header and document.format == "tsv" and len(sources) == 2:
            sources = sources[:1]
    if len(sources) != 1:
        listing = _listing(header or sample[0], sources or range(width))
        advice = options.advice("pick it with ⟦source_column⟧", _HEAD_THEM)
        raise DapError(f"{document.name}: cannot tell the source among columns {listing}; {advice}")
    source = sources[0]
    if options.target_column and found == [source]:
        advice = options.advice("check ⟦target_column⟧", _HEAD_THEM)
        raise DapError(f"{document.name}: column {source + 1} cannot be both sides; {advice}")

    others = [i for i in texts if i != source and i not in asides]
    found = [i for i in found if i != source]
    if not found and not header and document.format == "tsv" and len(others) < 2:
        found = others or [i for i in [source + 1] if not any(_filled(row[i : i + 1]) for row in sample)]
    elif not found and not options.pair and len(codes := languages(header, options)) == 2 and source in codes:
        found = [i for i in codes if i != source]
    # A translator may add a column to a batch, and leave the one meant for the translations empty.
    if document.is_batch and not options.target_column and (len(found) > 1 or not set(found) & set(texts)):
        added = _in_language(options.pair.target, header, options) if options.pair else languages(header, options)
        found = [i for i in others if i in added or i in matching(_TARGET, header)] or found
    if len(found) > 1:
        listing = _listing(header, found)
        advice = options.advice("pick one with ⟦target_column⟧", _HEAD_THEM)
        raise DapError(f"{document.name} has translations in columns {listing}; {advice}")
    if others and (not found or (document.is_batch and found[0] not in texts)):
        listing = _listing(header, others)
        advice = options.advice("give ⟦target_column⟧", _HEAD_THEM)
        document.warn(f"text in column {listing} was not read; if it is the translation, {advice}")
    codes = languages(header, options)
    document.source_languages.update(codes[i] for i in sources if i in codes)
    document.target_languages.update(codes[i] for i in found if i in codes)
    return source, found[0] if found else None
