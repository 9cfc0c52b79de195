"""What the vendors' products can do with a customer's translations. The facts are in vendors.toml."""

import re
import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

from dap.errors import DapError
from dap.text.languages import Pair, language_name, nearest

# These say no more than the vendor's name does. Any other word may name a language model, as in "azure-gpt-4o".
_GENERAL_WORDS = {"ai", "api", "cloud", "mt", "nmt", "text", "translate", "translation", "translator", "v2", "v3"}


@dataclass(frozen=True)
class Product:
    """A limit of None is one that the vendor does not state."""

    name: str  # as the user gives it
    title: str  # as a sentence names it
    vendor: tuple[str, ...]  # the words that name its vendor
    known_by: tuple[str, ...]
    ways: tuple[str, ...]  # "finetune" or "matches"; none where more translations teach it nothing
    adapts_by: str  # in words, after "adapts by"
    source: str
    checked: date  # against the source
    least_pairs: int = 1
    most_pairs: int | None = None
    least_validation: int = 0  # pairs, where a validation set is given
    most_characters_a_side: int | None = None
    most_characters_a_pair: int | None = None
    most_bytes_a_side: int | None = None
    tsv_has_header: bool = False  # of the two language codes
    languages: tuple[str, ...] = ()  # its own codes; none where it takes those of BCP 47

    def fits(self, source: str, target: str) -> bool:
        """Whether the product takes a pair of this length."""
        if self.most_characters_a_side and max(len(source), len(target)) > self.most_characters_a_side:
            return False
        if self.most_characters_a_pair and len(source) + len(target) > self.most_characters_a_pair:
            return False
        if self.most_bytes_a_side:
            return all(len(side.encode(errors="replace")) <= self.most_bytes_a_side for side in (source, target))
        return True

    @property
    def length_limit(self) -> str:
        """In words; empty where there is none."""
        limits = {
            "characters a side": self.most_characters_a_side,
            "characters a pair": self.most_characters_a_pair,
            "bytes a side": self.most_bytes_a_side,
        }
        return " and ".join(f"{limit:,} {unit}" for unit, limit in limits.items() if limit)

    def codes(self, pair: Pair) -> tuple[str, str]:
        """The product's codes for the source and the target. Refuses a language that it does not have."""
        return self._code(pair.source), self._code(pair.target)

    def _code(self, language: str) -> str:
        if not self.languages:
            return standard_code(language)
        if code := nearest(language, self.languages):
            return code
        raise DapError(f"{self.title} does not translate {language_name(language)}; check ⟦pair⟧ and ⟦engine⟧")

    def check_way(self, way: str) -> None:
        if way in self.ways:
            return
        advice = f"give ⟦adapt={self.ways[0]}⟧" if self.ways else "measure a glossary with 'dap score'"
        raise DapError(f"{self.title} adapts by {self.adapts_by}, so ⟦adapt={way}⟧ is not open to it; {advice}")


def standard_code(language: str) -> str:
    """`pt-BR` for `pt_br`."""
    from langcodes import standardize_tag, tag_is_valid

    return standardize_tag(language) if tag_is_valid(language) else language


@cache
def products() -> tuple[Product, ...]:
    rows = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["products"]
    for row in rows:
        row.update({name: tuple(value) for name, value in row.items() if isinstance(value, list)})
    return tuple(Product(**row) for row in rows)


def product_named(engine: str) -> Product | None:
    """None for an unknown engine. Refuses a name that could be several products.

    An engine behind a URL is a language model whatever its name, so this is not for those.
    """
    words = set(re.findall(r"[^\W_]+", engine.casefold().replace("'s", "").replace("’s", "")))
    for product in products():
        if any(words.issuperset(phrase.split()) for phrase in product.known_by):
            return product
    telling = words - _GENERAL_WORDS
    choices = [each for each in products() if telling and telling.issubset(each.vendor)]
    if len(choices) > 1:
        listed = ", or ".join(f"⟦engine={each.name}⟧, which adapts by {each.adapts_by}" for each in choices)
        raise DapError(f"{engine.strip()} has several products, with different limits; give {listed}")
    return choices[0] if choices else None
