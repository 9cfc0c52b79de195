"""A pilot's pairs, and an engine's translations of them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dap.errors import DapError, renamed
from dap.observations import cache
from dap.observations.pilots.checks import is_repetitive
from dap.observations.pilots.engine_output import read_output
from dap.selection.random import shuffled
from dap.text.in_memory import Segment, text_of
from dap.text.readers import ReadOptions, check_language
from dap.text.readers.document import Unit, counted
from dap.text.readers.walk import Walk
from dap.text.system_output import decode_output

PILOT_PAIRS = (20, 1000)  # fewest accepted, most used
_OWN_COLUMNS = {"source_column": "pilot_source_column", "target_column": "pilot_target_column"}
# The readers' advice on flags that apply to the text alone, and what to do for a pilot.
_OTHER_ADVICE = {
    r"pick one with ⟦sheet⟧|⟦sheet⟧ reads (?:it|one)": "save the pilot's sheet as a file of its own",
    r"give ⟦format=csv⟧": "end its name in .csv",
    r"give ⟦format⟧": "end its name as its format does",
    r"; ⟦split=none⟧ keeps each line whole": "",
}


@dataclass(frozen=True)
class PilotText:
    pairs: list[tuple[str, str]]  # of distinct sources, in random order
    outputs: list[str] | None  # an engine's translation for each pair
    warnings: list[str]
    rows: list[int]  # where each pair stood among the pilot's rows, from 0
    sources: Sequence[str] = ()  # of all its pairs, even past the most that are used


def check_language_once(segments: Sequence[str], language: str, what: str) -> None:
    """A pass is remembered, as loading the identifier would be half the time of another question."""
    content = ["language", language, *segments]
    if cache.get([], content) is None:
        check_language(segments, language, what)
        cache.put([], content, {})


def _for_pilot(message: str) -> str:
    for advice, instead in _OTHER_ADVICE.items():
        message = re.sub(advice, instead, message)
    return renamed(message, _OWN_COLUMNS)


def _walked(path: Path, targets: Path | None, options: ReadOptions) -> tuple[list[Unit], list[str]]:
    walk = Walk([path], options, targets)
    units = [unit for unit, _ in walk]
    if not any(unit.target for unit in units):
        raise DapError(
            f"the pilot {path} holds no translations; give a bilingual file, or add ⟦pilot_target⟧, "
            f"and check ⟦pair⟧ and ⟦target_column⟧. {' '.join(walk.warnings[:1])}"
        )
    return units, walk.warnings


def _from_file(
    path: Path, targets: Path | None, own: ReadOptions, text: ReadOptions
) -> tuple[list[Unit], list[str], ReadOptions]:
    """With the options that served. Those of the text are tried only where the pilot's own leave a doubt."""
    source, target = own.source_column or text.source_column, own.target_column or text.target_column
    columns = [(own.source_column, own.target_column), (source, target)]
    columns += [(source, own.target_column), (own.source_column, target)]
    errors = []
    for options in dict.fromkeys(replace(own, source_column=left, target_column=right) for left, right in columns):
        try:
            units, warnings = _walked(path, targets, options)
        except DapError as error:
            errors.append(error)
            if _OWN_COLUMNS.keys().isdisjoint(errors[0].settings):
                break
        else:
            return units, [_for_pilot(warning) for warning in warnings], options
    raise DapError(_for_pilot(errors[0].marked)) from errors[0]


def _from_memory(given: Iterable[Segment]) -> list[Unit]:
    """A repeated source has its first translation throughout."""
    segments = given if isinstance(given, str) else list(given)
    translated = text_of(segments).translated
    units = []
    for number, each in enumerate(segments, 1):
        row = text_of([each])
        units += [Unit(source, translated[source], f"line {number}") for source in row.translated]
        units += [Unit(source, "", f"line {number}") for source in row.untranslated]
    return units


def _left_out(units: Sequence[Unit], name: str) -> list[str]:
    """The readers mark targets as unfinished where a tool has filled them with the source."""
    missing, translated = sum(not unit.target for unit in units), [unit for unit in units if unit.target]
    unfinished = [unit for unit in translated if unit.fuzzy]
    if (copies := sum(unit.source == unit.target for unit in unfinished)) > len(translated) / 2:
        raise DapError(
            f"{copies:,} of the {len(translated):,} translations in the pilot {name} are copies of their source; "
            "give a translator's work, and check ⟦pilot_target_column⟧"
        )
    marked = "marked as fuzzy, draft or in need of review"
    if unfinished and len(unfinished) == len(translated):
        raise DapError(f"every translation in the pilot {name} is {marked}; confirm them")
    counts = {"segment": (missing, "without a translation"), "translation": (len(unfinished), marked)}
    return [f"Skipped {counted(count, what)} {why} in {name}." for what, (count, why) in counts.items() if count]


def _own_words(source: str, output: str) -> str:
    """Without the words that the engine left as they were, which say nothing of the language that it writes."""
    copied = set(source.split())
    return " ".join(word for word in output.split() if word not in copied)


def read_pilot(
    given: Path | Iterable[Segment],
    targets: Path | None,
    options: ReadOptions,
    engine_output: Path | Iterable[str] | None = None,
    source_column: str | None = None,
    target_column: str | None = None,
) -> PilotText:
    """`options` are those of the text, and the two columns are the pilot's own."""
    pair = options.pair
    assert pair is not None
    own = ReadOptions(pair, options.encoding, source_column, target_column)
    if isinstance(given, Path):
        name = str(given)
        units, warnings, own = _from_file(given, targets, own, options)
    else:
        name, units, warnings = "given", _from_memory(given), []
    warnings += _left_out(units, name if isinstance(given, Path) else "the pilot")
    rows = {unit.source: row for row, unit in enumerate(units) if unit.target and not unit.fuzzy}
    fewest, most = PILOT_PAIRS
    if len(rows) < fewest:
        raise DapError(f"the pilot {name} has {counted(len(rows), 'distinct pair')}; give at least {fewest}")
    references = [units[row].target for row in rows.values()]
    check_language_once(list(rows), pair.source, f"the source text of the pilot {name}")
    check_language_once(references, pair.target, f"the translated text of the pilot {name}")
    sources, outputs = shuffled(rows)[:most], None
    if engine_output is not None:
        found, more = read_output(engine_output, units, given if isinstance(given, Path) else None, own)
        wanted = [units[rows[source]].target for source in sources]
        outputs, decoded = decode_output([found[source] for source in sources], wanted, "the engine's output")
        warnings += more + decoded
        written = list(map(_own_words, sources, outputs))
        if not is_repetitive(outputs, wanted):
            check_language_once(written if any(written) else outputs, pair.target, "the engine's output")
    pairs = [(source, units[rows[source]].target) for source in sources]
    return PilotText(pairs, outputs, warnings, [rows[source] for source in sources], list(rows))
