"""A pilot's pairs, and an engine's translations of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dap.errors import DapError
from dap.observations.pilots.engine_output import kept_in_pilot, read_output
from dap.selection.random import shuffled
from dap.text.checks.post_edits import edited_from, stated
from dap.text.in_memory import Segment, units_of
from dap.text.readers import ReadOptions, check_language
from dap.text.readers.document import Unit, counted
from dap.text.readers.walk import Walk

PILOT_PAIRS = (20, 1000)  # fewest accepted, most used
# The pilot's names for the settings of reading. It lacks some that the text has.
_NAMES = {"source_column": "pilot_source_column", "target_column": "pilot_target_column"}
_NAMES_OR_NONE = {**_NAMES, "sheet": None, "format": None, "split": None}


@dataclass(frozen=True)
class PilotText:
    pairs: list[tuple[str, str]]  # to score: of distinct sources, in random order
    outputs: list[str] | None  # an engine's translation for each pair, as it was given; `check_pilot` is its door
    warnings: list[str]
    rows: list[int]  # where each pair stood among the pilot's rows, from 0
    owned: Sequence[tuple[str, str]] = ()  # every usable pair, also those that are not scored
    post_edited: bool = False  # the translations are post-edits: as was said, or as `outputs` show
    said_post_edited: bool | None = None  # by the setting or the file
    recorded: Sequence[str] = ()  # for each pair, the engine's text that the file keeps as its start
    documents: Sequence[str] = ()  # of each pair
    engine: str = ""  # whose `outputs` they are, if it was named


def _walked(path: Path, targets: Path | None, options: ReadOptions) -> tuple[list[Unit], list[str]]:
    walk = Walk([path], options, targets)
    units = [unit for unit, _ in walk]
    if not any(unit.target for unit in units):
        raise DapError(
            f"the sample {path} holds no translations; give a bilingual file, or add ⟦pilot_target⟧, "
            f"and check ⟦pair⟧ and ⟦pilot_target_column⟧. {' '.join(walk.warnings[:1])}"
        )
    return units, walk.warnings


def _from_file(
    path: Path, targets: Path | None, own: ReadOptions, text: ReadOptions
) -> tuple[list[Unit], list[str], ReadOptions]:
    """With the options that served. Those of the text are tried only where the pilot's own leave a doubt."""
    source = own.source_column or text.source_column
    target = own.target_column or text.target_column
    columns = [(own.source_column, own.target_column), (source, target)]
    columns += [(source, own.target_column), (own.source_column, target)]
    errors = []
    for options in dict.fromkeys(replace(own, source_column=left, target_column=right) for left, right in columns):
        try:
            units, warnings = _walked(path, targets, options)
        except DapError as error:
            errors.append(error)
            if set(_NAMES.values()).isdisjoint(errors[0].settings):
                break
        else:
            return units, warnings, options
    raise errors[0]


def _left_out(units: Sequence[Unit], name: str) -> list[str]:
    """The readers mark targets as unfinished where a tool has filled them with the source."""
    missing = sum(bool(unit.source) and not unit.target for unit in units)
    translated = [unit for unit in units if unit.target and not unit.fault]
    unfinished = [unit for unit in translated if unit.fuzzy]
    if (copies := sum(unit.source == unit.target for unit in unfinished)) > len(translated) / 2:
        raise DapError(
            f"{copies:,} of the {len(translated):,} translations in the sample {name} are copies of their source; "
            "give a translator's work, and check ⟦pilot_target_column⟧"
        )
    marked = "marked as fuzzy, draft or in need of review"
    if unfinished and len(unfinished) == len(translated):
        raise DapError(f"every translation in the sample {name} is {marked}; confirm them")
    counts = {"segment": (missing, "without a translation"), "translation": (len(unfinished), marked)}
    return [f"Skipped {counted(count, what)} {why} in {name}." for what, (count, why) in counts.items() if count]


def read_pilot(
    given: Path | Iterable[Segment],
    targets: Path | None,
    options: ReadOptions,
    engine_output: Path | Iterable[str] | None = None,
    source_column: str | None = None,
    target_column: str | None = None,
    *,
    engine: str | None = None,
    post_edited: bool | None = None,
) -> PilotText:
    """`options` are those of the text, and the two columns are the pilot's own.

    `engine` names a system that DaP cannot run, and so picks its column in a sheet of outputs. Without
    `engine_output`, its output is then looked for in the sample's own file.
    """
    pair = options.pair
    assert pair is not None
    own = ReadOptions(pair, options.encoding, source_column, target_column, names=_NAMES_OR_NONE)
    path = given if isinstance(given, Path) else None
    name = str(path or "given")
    if isinstance(given, Path):
        units, warnings, own = _from_file(given, targets, own, options)
    else:
        units, warnings = units_of(given, "the sample", own)
    warnings += _left_out(units, str(path or "the sample"))
    rows = {unit.source: row for row, unit in enumerate(units) if unit.source and unit.is_translated}
    fewest, most = PILOT_PAIRS
    if len(rows) < fewest:
        raise DapError(f"the sample {name} has {counted(len(rows), 'distinct pair')}; give at least {fewest}")
    owned = [(source, units[row].target) for source, row in rows.items()]
    check_language(list(rows), pair.source, f"the source text of the sample {name}")
    check_language([target for _, target in owned], pair.target, f"the translated text of the sample {name}")
    found = None
    if engine_output is not None:
        found, more = read_output(engine_output, units, path, own, engine)
        warnings += more
    elif engine and path and not targets:
        found, more = kept_in_pilot(path, units, own, engine, fewest)
        warnings += more
    sources = [source for source in shuffled(rows) if found is None or source in found][:most]
    scored = [units[rows[source]] for source in sources]
    outputs = None if found is None else [found[source] for source in sources]
    recorded = [unit.engine_output for unit in scored]
    said = stated(post_edited, scored)
    is_edited = outputs is not None and edited_from([outputs], [unit.target for unit in scored], said, recorded)[0]
    pairs = [(unit.source, unit.target) for unit in scored]
    places = [rows[source] for source in sources]
    documents = [unit.document for unit in scored]
    is_edited = bool(said) or is_edited
    return PilotText(pairs, outputs, warnings, places, owned, is_edited, said, recorded, documents, engine or "")
