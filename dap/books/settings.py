"""A plan file. docs/planning.md lists its keys, and a path in it counts from the file's own folder."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any

from dap.decision.payback import EDITING_SHARE, RULES, Stakes
from dap.errors import DapError, spelled
from dap.forecasting.baseline import SystemOptions
from dap.forecasting.observed import Observed
from dap.metrics.scale import Metric
from dap.observations.bank.records import check_domain_name
from dap.purchase.rates import UNIT, Rates
from dap.selection import COVERAGE, STRATEGIES
from dap.storage.settings import Rule, checked, read_toml
from dap.text.languages import Pair, distance
from dap.text.segments import MAX_SENTENCES, TEST_SEGMENTS

_TEXT, _TABLE, _ANY = Rule(str), Rule(dict), Rule(object)
_MONEY, _AMOUNT = Rule(float, 0, 10**12, amount=True), Rule(float, 1e-9, 1e15, amount=True)
_PRICE = Rule(float, UNIT, 10**5, amount=True)
# Each of these is one value, or a table with one for each language.
_SYSTEM = dict.fromkeys(("model", "engine", "url", "predictor", "prompt", "adapt", "glossary"), _TEXT)
_SYSTEM |= dict.fromkeys(("examples", "max_requests"), Rule(int, 1))
_STAKES = {name: replace(rule, amount=True) for name, rule in RULES.items()}  # in a domain, or for every one
_KEYS = {"budget": _MONEY, "currency": _TEXT, "source": _TEXT, "targets": Rule(list, item=_TEXT), "metric": _TEXT}
_KEYS |= {"returned": _TEXT, **dict.fromkeys(("memory", "engine_output", "pilot", *_SYSTEM, *_STAKES), _ANY)}
_KEYS |= {"test_sentences": Rule(int, 0, TEST_SEGMENTS), "seed": Rule(int, 0, MAX_SENTENCES), "encoding": _TEXT}
_KEYS |= {"strategy": Rule(str, choices=STRATEGIES), "rates": _TABLE, "domains": _TABLE}
_RATES = {"word": _PRICE, "minimum": _MONEY, "matches": _TABLE}
_RATES |= {"post_editing": _PRICE, "repetitions": replace(_PRICE, low=0)}
_READING = ("source_column", "target_column", "format", "sheet", "split")
_DOMAIN = {"files": _ANY, "volume": _AMOUNT, **dict.fromkeys(_READING, _TEXT)}
_DOMAIN |= dict.fromkeys(("observed", "pilot", *_STAKES), _ANY)
_LOWEST_MATCH = 50
_KEY_OF_FLAG = {f"--{key.replace('_', '-')}": key for key in (*_KEYS, *_DOMAIN)} | {"⟦pair⟧": "targets"}


@dataclass(frozen=True)
class Language:
    pair: Pair
    rates: Rates
    system: SystemOptions
    glossary: Path | None


@dataclass(frozen=True)
class DomainSettings:
    name: str
    files: list[Path]
    volume: float | None
    stakes: Mapping[Pair, Stakes]
    observed: Mapping[Pair, Observed]
    pilot: Mapping[Pair, Path]
    reading: Mapping[str, str]  # as `ReadOptions` names them


@dataclass(frozen=True)
class Settings:
    path: Path
    budget: float
    currency: str
    languages: list[Language]
    domains: list[DomainSettings]
    memory: list[Path]
    returned: Path
    engine_output: list[Path]
    metric: Metric
    test_sentences: int | None
    seed: int
    strategy: str
    encoding: str | None

    @property
    def orders(self) -> Path:
        return self.path.with_suffix(".orders")

    def pair_for(self, target: str) -> Pair | None:
        """The plan's pair that comes nearest to a code, as `en-de_de` to `de`. Of equals, it is the first."""
        gaps = {each.pair: gap for each in self.languages if (gap := distance(target, each.pair.target)) is not None}
        return min(gaps, key=gaps.__getitem__, default=None)


def in_keys(message: str) -> str:
    """What is a flag of the other commands is a key in a plan."""

    def key(flag: re.Match[str]) -> str:
        return f"the key {_KEY_OF_FLAG[flag[0]]}" if flag[0] in _KEY_OF_FLAG else flag[0]

    return re.sub(r"(?<!\S)--[a-z-]+", key, spelled(message))


def _paths(given: Any, key: str, plan: Path) -> list[Path]:
    """One, or a list of them."""
    names = [] if given == [] else Rule(list, item=_TEXT).check([given] if isinstance(given, str) else given, key)
    paths = [plan.parent / Path(name).expanduser() for name in names]
    if missing := [path for path in paths if not path.exists()]:
        raise DapError(f"{key} names {missing[0]}, which does not exist; paths count from the folder of {plan.name}")
    return paths


def _numbered(table: Any, keys: Rule, values: Rule, where: str) -> dict[int, float]:
    """TOML's keys are always text."""
    numbers = {key: int(key) if re.fullmatch("[0-9]{1,18}", key) else key for key in _TABLE.check(table, where)}
    return {
        keys.check(numbers[key], f"a key of {where}"): values.check(table[key], f"{key} in {where}") for key in table
    }


def _own_rates(table: dict[str, Any], where: str) -> dict[str, Any]:
    if "matches" not in table:
        return table
    bands = _numbered(table["matches"], Rule(int, _LOWEST_MATCH, 100), Rule(float, 0, 1), f"matches in {where}")
    return table | {"matches": bands}


def _rates(table: dict[str, Any], target: str, targets: Sequence[str], plan: Path) -> Rates:
    general, particular = f"[rates] of {plan}", f"[rates.{target}] of {plan}"
    checked(table, _RATES | dict.fromkeys(targets, _TABLE), general)
    rates = _own_rates({key: value for key, value in table.items() if key in _RATES}, general)
    rates |= _own_rates(checked(table.get(target, {}), _RATES, particular), particular)
    if "word" not in rates:
        raise DapError(f"{general} needs the key 'word', the price of a source word into {target}")
    return Rates(**rates)


def _pair(source: str, target: str, plan: Path) -> Pair:
    try:
        return Pair.parse(f"{source}:{target}")
    except DapError as error:
        raise DapError(
            f"source and targets in {plan} give {source!r} and {target!r}; give two different codes, like en and de"
        ) from error


def _for_language(
    table: dict[str, Any], rules: Mapping[str, Rule], target: str, targets: Sequence[str], where: str
) -> dict[str, Any]:
    """The keys that are given for this language, or for all."""
    own = {}
    for key in rules.keys() & table.keys():
        if isinstance(value := table[key], dict):
            value = checked(value, dict.fromkeys(targets, rules[key]), f"{key} in {where}").get(target)
        if value is not None:
            own[key] = rules[key].check(value, f"{key} in {where}")
    return own


def _language(stored: dict[str, Any], target: str, plan: Path) -> Language:
    own = _for_language(stored, _SYSTEM, target, stored["targets"], str(plan))
    if "model" in own and (plan.parent / own["model"]).is_dir():
        own["model"] = str(plan.parent / own["model"])
    own |= {key: _paths(own[key], f"{key} in {plan}", plan)[0] for key in ("predictor", "glossary") if key in own}
    glossary, rates = own.pop("glossary", None), _rates(stored["rates"], target, stored["targets"], plan)
    try:
        return Language(_pair(stored["source"], target, plan), rates, SystemOptions(**own), glossary)
    except DapError as error:
        raise DapError(f"in {plan}, for {target}: {error}") from error


def _observed(given: Any, where: str, plan: Path) -> Observed:
    """Scores by size, or the files of results."""
    if isinstance(given, dict):
        return _numbered(given, Rule(int, 0, MAX_SENTENCES), Rule(float, -1e9, 1e9), where)
    return _paths(given, where, plan)


def _domain(name: str, stored: dict[str, Any], languages: Mapping[str, Language], plan: Path) -> DomainSettings:
    where, table = f"[domains.{name}] of {plan}", stored["domains"][name]
    check_domain_name(name)
    if not (files := _paths(checked(table, _DOMAIN, where, ["files"])["files"], f"files in {where}", plan)):
        raise DapError(f"files in {where} is empty; list the files or folders of its source text")
    scores = table.get("observed", {})
    scores = scores if isinstance(scores, dict) or len(languages) > 1 else dict.fromkeys(languages, scores)
    scores = checked(scores, dict.fromkeys(languages, _ANY), f"observed in {where}")
    observed = {languages[key].pair: _observed(scores[key], f"observed.{key} in {where}", plan) for key in scores}
    stakes, pilots, rules = {}, {}, _STAKES | {"pilot": _TEXT}
    for target, language in languages.items():
        own = {"editing_cost": language.rates.post_editing or EDITING_SHARE * language.rates.word}
        own |= _for_language(stored, rules, target, list(languages), str(plan))
        own |= _for_language(table, rules, target, list(languages), where)
        if "pilot" in own:
            [pilots[language.pair]] = _paths(own.pop("pilot"), f"pilot in {where}", plan)
        stakes[language.pair] = Stakes(**own)
    reading = {key: table[key] for key in _READING if key in table}
    return DomainSettings(name, files, table.get("volume"), stakes, observed, pilots, reading)


def _check_all_or_none(key: str, given: Mapping[str, object], plan: Path) -> None:
    if (lacking := [name for name, value in given.items() if value is None]) and len(lacking) < len(given):
        raise DapError(f"{lacking[0]} of {plan} needs the key '{key}'; give it for every domain and language, or none")


def read_settings(plan: Path) -> Settings:
    stored = checked(read_toml(plan), _KEYS, str(plan), ["budget", "source", "targets", "rates", "domains"])
    languages = [_language(stored, target, plan) for target in stored["targets"]]
    if any(distance(one.pair.target, other.pair.target) == 0 for one, other in combinations(languages, 2)):
        raise DapError(f"targets in {plan} names a language twice; give each once")
    by_target = dict(zip(stored["targets"], languages, strict=True))
    if not (domains := [_domain(name, stored, by_target, plan) for name in stored["domains"]]):
        raise DapError(f"{plan} needs a table under 'domains', like [domains.manuals] with its files")
    stakes = {f"[domains.{each.name}], {pair},": own for each in domains for pair, own in each.stakes.items()}
    for key in ("words_per_year", "max_cost_per_point"):
        _check_all_or_none(key, {name: getattr(own, key) for name, own in stakes.items()}, plan)
    if not any(own.words_per_year for own in stakes.values()):
        _check_all_or_none("volume", {f"[domains.{each.name}]": each.volume for each in domains}, plan)
    if "engine_output" in stored and not any(each.system.engine for each in languages):
        raise DapError(f"engine_output in {plan} is for an engine that DaP cannot run; name it as 'engine'")
    return Settings(
        path=plan,
        budget=stored["budget"],
        currency=stored.get("currency", "").strip(),
        languages=languages,
        domains=domains,
        memory=_paths(stored.get("memory", []), f"memory in {plan}", plan),
        returned=plan.parent / Path(stored.get("returned", "returned")).expanduser(),
        engine_output=_paths(stored.get("engine_output", []), f"engine_output in {plan}", plan),
        metric=Metric.parse(stored.get("metric", "chrf")),
        test_sentences=stored.get("test_sentences"),
        seed=stored.get("seed", 0),
        strategy=stored.get("strategy", COVERAGE),
        encoding=stored.get("encoding"),
    )
