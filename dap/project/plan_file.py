"""A project as a plan file, and back. A path in the file counts from the file's own folder."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path
from typing import Any

from dap.errors import DapError, current_spelling, spelling
from dap.project import Line, Prices, Project, Purchase
from dap.project.fields import facts, unknown
from dap.project.flags import as_text
from dap.storage.destinations import relative_name
from dap.storage.settings import read_toml
from dap.text.languages import Pair, distance

Table = dict[str, Any]

UNITS = ("word", "character")  # under [rates], each is both the rate and its unit
_OF_RATES = [name for name in Prices.model_fields if name not in ("rate", "rate_unit", "test_sentences")]
RATE_KEYS = (*UNITS, *_OF_RATES)
LINE_KEYS = [
    name
    for name, field in Line.model_fields.items()
    if facts(field).get("key") and name not in ("rate", "rate_unit", *_OF_RATES)
]
_NEEDED = ("budget", "source", "targets", "rates", "domains")
_TOP_KEYS = dict.fromkeys([*_NEEDED, *Purchase.model_fields, *LINE_KEYS])
_PATHS = ("files", "memory", "pilot", "pilot_target", "engine_output", "observed", "glossary", "predictor")
_OTHER_KEYS = {"pair": "targets", "rate": "word", "rate_unit": "character"}


@contextmanager
def as_keys(places: Mapping[str, str] | None = None, flags: Collection[str] = ()) -> Iterator[None]:
    """Messages name a plan's keys, at these places. A setting that is no key, or is in `flags`, keeps its spelling."""
    outer = current_spelling()

    def spell(name: str, value: str | None) -> str:
        key = _OTHER_KEYS.get(name, name)
        if name == "targets" or name in flags or not (key in _TOP_KEYS or key in RATE_KEYS):
            return outer(name, value)
        if value is not None:
            return f"{key} = {value}" if re.fullmatch("[0-9.]+|false", value) else f'{key} = "{value}"'
        return (places or {}).get(name, f"the key {key}")

    with spelling(spell):
        yield


def _table(given: Any, keys: Collection[str] | None, where: str, needed: Collection[str] = ()) -> Table:
    if not isinstance(given, dict):
        raise DapError(f"{where} is {given!r}; give a table")
    for key in given:
        if keys is not None and key not in keys:
            is_code = key in Line.model_fields and not facts(Line.model_fields[key]).get("key")
            advice = "give that on the command line" if is_code else unknown(key, keys)
            raise DapError(f"{where} has the unknown key {key!r}; {advice}")
    if missing := [key for key in needed if key not in given]:
        raise DapError(f"{where} needs the key {missing[0]!r}")
    return given


def _located(key: str, given: Any, plan: Path, where: str) -> Any:
    """With each path as seen from the working folder."""
    if key == "model" and isinstance(given, str) and (plan.parent / given).is_dir():
        return str(plan.parent / given)
    if key in _PATHS and isinstance(given, list):
        return [_located(key, each, plan, where) for each in given]
    if key not in _PATHS or not isinstance(given, str):
        return given
    if not (path := plan.parent / Path(given).expanduser()).exists():
        raise DapError(f"{key} in {where} names {path}, which does not exist; paths count from the plan's folder")
    return path


def _for_language(table: Table, target: str, targets: Sequence[str], plan: Path, where: str) -> Table:
    """The keys of a line that are given for this language, or for all."""
    own = {}
    for key in filter(table.__contains__, LINE_KEYS):
        value = table[key]
        is_scores = key == "observed" and isinstance(value, dict) and all(map(str.isdecimal, value))
        if key == "observed" and len(targets) > 1 and (is_scores or not isinstance(value, dict)):
            raise DapError(f"observed in {where} must name each language, like {{ {target} = ... }}")
        if isinstance(value, dict) and not is_scores:
            value = _table(value, targets, f"{key} in {where}").get(target)
        if value is not None:
            own[key] = _located(key, value, plan, where)
    return own


def _rates(stored: Table, target: str, plan: Path) -> tuple[Table, dict[str, str]]:
    """With the place of each. A language with a rate of its own takes no other language's price of post-editing."""
    rates: Table = {}
    places = {}
    general = _table(stored["rates"], [*RATE_KEYS, *stored["targets"]], f"[rates] of {plan}")
    for name, table in (("rates", general), (f"rates.{target}", general.get(target, {}))):
        where = f"[{name}] of {plan}"
        _table(table, [*RATE_KEYS, *(stored["targets"] if table is general else ())], where)
        if len(units := [unit for unit in UNITS if unit in table]) > 1:
            raise DapError(f"{where} has both word and character; give the one that your vendor charges on")
        if units:
            if rates.get("rate_unit") != units[0]:
                rates.pop("repetitions", None)
            rates.pop("post_editing", None)
            rates |= {"rate": table[units[0]], "rate_unit": units[0]}
            places["rate"] = f"{units[0]} in {where}"
        rates |= {key: table[key] for key in _OF_RATES if key in table}
        places |= {key: f"{key} in {where}" for key in _OF_RATES if key in table}
    if "rate" not in rates:
        raise DapError(f"[rates] of {plan} needs the key 'word', the price of a source word into {target}")
    return rates, places


def _pairs(stored: Table, plan: Path) -> dict[str, Pair]:
    source = stored["source"]
    targets = stored["targets"]
    if not (isinstance(targets, list) and targets and all(isinstance(each, str) for each in (source, *targets))):
        raise DapError(f'source and targets in {plan} are a code and a list of codes, like "en" and ["de", "fr"]')
    try:
        pairs = [Pair.parse(f"{source}:{target}") for target in targets]
    except DapError as error:
        raise DapError(f"source and targets in {plan}: {error.marked}") from error
    if any(distance(one.target, other.target) == 0 for one, other in combinations(pairs, 2)):
        raise DapError(f"targets in {plan} names a language twice; give each once")
    return dict(zip(targets, pairs, strict=True))


def _line(stored: Table, name: str, target: str, pair: Pair, plan: Path, flags: Mapping[str, Any]) -> Line:
    where = f"[domains.{name}] of {plan}"
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise DapError(f"{name!r} cannot name a domain; use up to 64 letters, digits, dots, dashes or underscores")
    settings, places = _rates(stored, target, plan)
    for table, place in ((stored, str(plan)), (_table(stored["domains"][name], LINE_KEYS, where, ["files"]), where)):
        own = _for_language(table, target, stored["targets"], plan, place)
        settings |= own
        places |= {key: f"{key} in {place}" for key in own}
    if not settings.get("files"):
        raise DapError(f"files in {where} is empty; list the files or folders of its source text")
    with as_keys(places, flags):
        return Line.of(settings | {"name": name, "pair": pair} | dict(flags))


def _check_all_or_none(key: str, lines: Sequence[Line], plan: Path) -> None:
    if (lacking := [line for line in lines if getattr(line, key) is None]) and len(lacking) < len(lines):
        raise DapError(
            f"[domains.{lacking[0].name}] of {plan} needs the key '{key}' for {lacking[0].pair}; "
            "give it for every domain and language, or none"
        )


def project_of(stored: Table, plan: Path, flags: Mapping[str, Any] | None = None) -> Project:
    """`flags` are settings for every line that are never a plan's keys, such as the device."""
    _table(stored, _TOP_KEYS, str(plan), _NEEDED)
    pairs = _pairs(stored, plan)
    if not _table(stored["domains"], None, f"domains in {plan}"):
        raise DapError(f"{plan} needs a table under 'domains', like [domains.manuals] with its files")
    lines = [_line(stored, name, *each, plan, flags or {}) for name in stored["domains"] for each in pairs.items()]
    for key in ("words_per_year", "max_cost_per_point"):
        _check_all_or_none(key, lines, plan)
    if not lines[0].words_per_year:
        _check_all_or_none("volume", lines, plan)
    whole = {key: _located(key, value, plan, str(plan)) for key, value in Purchase.picked(stored).items()}
    with as_keys({key: f"{key} in {plan}" for key in whole}):
        project = Project.of(whole | {"lines": lines, "plan": plan})
    return project.changed(returned=plan.parent / (project.returned or Path("returned")).expanduser())


def read_plan(plan: Path, flags: Mapping[str, Any] | None = None) -> Project:
    return project_of(read_toml(plan), plan, flags)


def as_stored(name: str, value: Any, folder: Path) -> Any:
    """A setting's value as a plan in this folder holds it."""
    import tomlkit

    if isinstance(value, tuple):
        items = [as_stored(name, each, folder) for each in value]
        return items[0] if name == "engine" and len(items) == 1 else items
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({str(key): as_stored(name, each, folder) for key, each in value.items()})
        return table
    if isinstance(value, Path) or (name == "model" and isinstance(value, str) and Path(value).is_dir()):
        return relative_name(Path(value), folder)
    if isinstance(value, float):
        return tomlkit.value(as_text(value))
    if not isinstance(value, str | int) and name != "metric":
        raise DapError(f"⟦{name}⟧ was given in memory, and a plan can only name files")
    return as_text(value) if name == "metric" else value


def _by_language(lines: Sequence[Line], names: Collection[str], folder: Path) -> Table:
    """Of one domain's lines: one value where they agree, and else one for each language."""
    table = {}
    for name in names:
        values = {line.pair.target: line.given()[name] for line in lines if name in line.given()}
        agree = len(values) == len(lines) and all(each == values[lines[0].pair.target] for each in values.values())
        if values:
            is_shared = agree and (name != "observed" or len(lines) == 1)
            table[name] = as_stored(name, values[lines[0].pair.target] if is_shared else values, folder)
    return table


def as_toml(project: Project, plan: Path) -> str:
    """The plan file that gives this project, were it to lie at `plan`. What is never a key is left out."""
    import tomlkit

    folder = plan.parent
    if project.budget is None or any(line.rate is None or not line.files for line in project.lines):
        raise DapError("a plan needs files, a ⟦budget⟧ and a ⟦rate⟧; give them")
    stored: Table = {"source": project.pairs[0].source, "targets": [pair.target for pair in project.pairs]}
    stored |= {name: as_stored(name, value, folder) for name, value in project.given(Purchase).items()}
    names = dict.fromkeys(line.name for line in project.lines)
    if len(names) * len(project.pairs) != len(project.lines) or any(line.targets for line in project.lines):
        raise DapError("a plan needs a name of its own for each domain, and bilingual files in place of ⟦targets⟧")
    by_domain = {name: [line for line in project.lines if line.name == name] for name in names}
    domains = {name: _by_language(lines, LINE_KEYS, folder) for name, lines in by_domain.items()}
    first, *others = domains.values()
    for key in [key for key in first if key not in ("files", "observed", "volume")]:
        if all(other.get(key) == first[key] for other in others):
            for table in domains.values():
                stored[key] = table.pop(key)
    rates = {}
    for line in by_domain[project.lines[0].name]:
        own = {line.rate_unit: line.rate} | {name: each for name, each in line.given().items() if name in _OF_RATES}
        rates[line.pair.target] = {name: as_stored(name, each, folder) for name, each in own.items()}
    shared, *other_rates = rates.values()
    stored["rates"] = shared if all(each == shared for each in other_rates) else rates
    return tomlkit.dumps(stored | {"domains": domains})
