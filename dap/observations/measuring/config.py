"""Reading a plan from a TOML file. docs/measuring.md describes the keys."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dap.errors import DapError
from dap.observations.bank.records import check_domain_name
from dap.observations.bank.store import Bank
from dap.observations.measuring.plan import DomainFiles, Files, Step, bank_for, grid
from dap.selection import RANDOM, STRATEGIES
from dap.storage.settings import Rule, checked, read_toml
from dap.text.languages import Pair
from dap.text.readers import ReadOptions

_TEXT, _TABLE = Rule(str), Rule(dict)
_NAMES, _COUNTS = Rule(list, item=_TEXT), Rule(list, item=Rule(int, 0))
_TOP = {"corpora": _TEXT, "families": _TABLE, "banks": _TABLE, "steps": Rule(list)}
_BANK = dict.fromkeys(("path", "model", "pair", "train", "test", "general_test"), _TEXT)
_BANK |= {"swap": Rule(bool), "labse": Rule(bool), "text_only": Rule(bool), "scored": Rule(int, 1), "recipe": _TABLE}
_STEP = {"bank": _TEXT, "domains": _NAMES, "sizes": _COUNTS, "seeds": _COUNTS, "samples": _COUNTS}
_STEP |= {"strategy": Rule(str, choices=STRATEGIES)}


@dataclass(frozen=True)
class _Source:
    """A bank and where its text is."""

    bank: Bank
    table: dict[str, Any]
    corpora: Path
    options: ReadOptions

    def files(self, pattern: str, domain: str = "") -> Files:
        name = pattern.replace("{pair}", self.table["pair"]).replace("{domain}", domain)
        return Files((self.corpora / name,), swapped=self.table.get("swap", False))

    def domain(self, name: str, family: str | None) -> DomainFiles:
        check_domain_name(name)
        train, test = (self.table.get(part, f"{{pair}}/{{domain}}.{part}.tsv.xz") for part in ("train", "test"))
        more = self.table.get("scored"), self.table.get("labse", False), self.table.get("text_only", False)
        return DomainFiles(name, self.files(train, name), self.files(test, name), self.options, family, *more)


def read_config(path: Path, corpora: Path | None, options: ReadOptions) -> list[Step]:
    """Paths in the file are relative to its folder; `corpora` overrides where the text is."""
    config = checked(read_toml(path), _TOP, str(path), ("banks", "steps"))
    corpora = corpora or path.parent / config.get("corpora", ".")
    families = {
        domain: family
        for family, domains in config.get("families", {}).items()
        for domain in _NAMES.check(domains, f"the family {family} of {path}")
    }
    sources = {}
    for name, entry in config["banks"].items():
        table = checked(entry, _BANK, f"[banks.{name}] of {path}", ("path", "pair"))
        model, pair = table.get("model"), Pair.parse(table["pair"])
        if model and (path.parent / model).is_dir():
            model = str(path.parent / model)
        bank = bank_for((path.parent / table["path"]).resolve(), model, pair, table.get("recipe", {}))
        sources[name] = _Source(bank, table, corpora, dataclasses.replace(options, pair=pair))

    steps = []
    for number, entry in enumerate(config["steps"], 1):
        where = f"step {number} of {path}"
        table = checked(entry, _STEP, where, ("bank", "domains", "sizes"))
        if (source := sources.get(table["bank"])) is None:
            raise DapError(f"{where} names the bank {table['bank']!r}; choose from {', '.join(sources)}")
        axes = [*(table.get(key, [0]) for key in ("sizes", "seeds", "samples")), table.get("strategy", RANDOM)]
        general = source.files(source.table["general_test"]) if "general_test" in source.table else None
        for domain in table["domains"]:
            files = source.domain(domain, families.get(domain))
            steps.append(Step(source.bank, files, grid(domain, *axes), general, as_far_as_it_goes=True))
    return steps
