"""A plan file. docs/planning.md lists its keys, and a path in it counts from the file's own folder."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any

from dap.errors import DapError
from dap.observations.bank.records import check_domain_name
from dap.purchase.rates import UNIT, Rates
from dap.selection import COVERAGE, STRATEGIES
from dap.storage.settings import Rule, checked, read_toml
from dap.text.languages import Pair, distance
from dap.text.segments import MAX_SENTENCES, TEST_SEGMENTS

_TEXT, _TABLE, _ANY = Rule(str), Rule(dict), Rule(object)
_MONEY, _AMOUNT = Rule(float, 0, 10**12, amount=True), Rule(float, 1e-9, 1e15, amount=True)
_PRICE = Rule(float, UNIT, 10**5, amount=True)
_BY_LANGUAGE = ("model", "engine", "predictor", "prompt")
_KEYS = {"budget": _MONEY, "currency": _TEXT, "source": _TEXT, "targets": Rule(list, item=_TEXT), "memory": _ANY}
_KEYS |= {"returned": _TEXT, **dict.fromkeys(_BY_LANGUAGE, _ANY), "engine_output": _ANY, "max_cost_per_point": _AMOUNT}
_KEYS |= {"test_sentences": Rule(int, 0, TEST_SEGMENTS), "seed": Rule(int, 0, MAX_SENTENCES), "encoding": _TEXT}
_KEYS |= {"strategy": Rule(str, choices=STRATEGIES), "rates": _TABLE, "domains": _TABLE}
_RATES = {"word": _PRICE, "minimum": _MONEY, "matches": _TABLE}
_RATES |= {"post_editing": _PRICE, "repetitions": replace(_PRICE, low=0)}
_READING = ("source_column", "target_column", "format", "sheet", "split")
_DOMAIN = {"files": _ANY, "volume": _AMOUNT, "observed": _TABLE, **dict.fromkeys(_READING, _TEXT)}
_LOWEST_MATCH = 50


@dataclass(frozen=True)
class Language:
    pair: Pair
    rates: Rates
    model: str | None
    engine: str | None
    predictor: Path | None
    prompt: str | None


@dataclass(frozen=True)
class Domain:
    name: str
    files: list[Path]
    volume: float | None
    observed: Mapping[Pair, Mapping[int, float]]
    reading: Mapping[str, str]  # as `ReadOptions` names them


@dataclass(frozen=True)
class Settings:
    path: Path
    budget: float
    currency: str
    languages: list[Language]
    domains: list[Domain]
    memory: list[Path]
    returned: Path
    engine_output: list[Path]
    max_cost_per_point: float | None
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


def _language(stored: dict[str, Any], target: str, plan: Path) -> Language:
    own = {}
    for key in _BY_LANGUAGE:
        if isinstance(value := stored.get(key), dict):
            value = checked(value, dict.fromkeys(stored["targets"], _TEXT), f"{key} in {plan}").get(target)
        own[key] = value if value is None else _TEXT.check(value, f"{key} in {plan}")
    model, engine, predictor, prompt = own.values()
    if engine is not None and (model or prompt):
        raise DapError(f"{plan} has both 'engine' and '{'model' if model else 'prompt'}' for {target}; keep one")
    if model and (plan.parent / model).is_dir():
        model = str(plan.parent / model)
    folder = _paths(predictor, f"predictor in {plan}", plan)[0] if predictor else None
    rates = _rates(stored["rates"], target, stored["targets"], plan)
    return Language(_pair(stored["source"], target, plan), rates, model, engine, folder, prompt)


def _domain(name: str, table: Any, pairs: Mapping[str, Pair], plan: Path) -> Domain:
    where = f"[domains.{name}] of {plan}"
    check_domain_name(name)
    if not (files := _paths(checked(table, _DOMAIN, where, ["files"])["files"], f"files in {where}", plan)):
        raise DapError(f"files in {where} is empty; list the files or folders of its source text")
    scores = checked(table.get("observed", {}), dict.fromkeys(pairs, _TABLE), f"observed in {where}")
    sizes, chrf = Rule(int, 0, MAX_SENTENCES), Rule(float, 0, 100)
    observed = {pairs[key]: _numbered(scores[key], sizes, chrf, f"observed.{key} in {where}") for key in scores}
    return Domain(name, files, table.get("volume"), observed, {key: table[key] for key in _READING if key in table})


def read_settings(plan: Path) -> Settings:
    stored = checked(read_toml(plan), _KEYS, str(plan), ["budget", "source", "targets", "rates", "domains"])
    languages = [_language(stored, target, plan) for target in stored["targets"]]
    if any(distance(one.pair.target, other.pair.target) == 0 for one, other in combinations(languages, 2)):
        raise DapError(f"targets in {plan} names a language twice; give each once")
    pairs = {target: each.pair for target, each in zip(stored["targets"], languages, strict=True)}
    if not (domains := [_domain(name, table, pairs, plan) for name, table in stored["domains"].items()]):
        raise DapError(f"{plan} needs a table under 'domains', like [domains.manuals] with its files")
    if (lacking := [each.name for each in domains if each.volume is None]) and len(lacking) < len(domains):
        raise DapError(f"[domains.{lacking[0]}] of {plan} needs the key 'volume'; give one for every domain, or none")
    if "engine_output" in stored and not any(each.engine for each in languages):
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
        max_cost_per_point=stored.get("max_cost_per_point"),
        test_sentences=stored.get("test_sentences"),
        seed=stored.get("seed", 0),
        strategy=stored.get("strategy", COVERAGE),
        encoding=stored.get("encoding"),
    )
