"""Pairs as the files that vendors adapt their engines on. Each file is written as a stream."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from itertools import chain, compress, repeat
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from dap.errors import DapError
from dap.progress import tracked
from dap.storage.writing import replacing
from dap.systems.recipe import instruction
from dap.systems.vendors import Product, standard_code
from dap.text.checks.likeness import bare
from dap.text.languages import Pair
from dap.text.readers.document import counted
from dap.text.segments import normalise
from dap.text.writers.inline import FORBIDDEN_IN_XML

TRAINING = "train.tmx"
SOURCES = "test/source.txt"
REFERENCES = "test/reference.txt"
TEST = "test/test.tmx"
BEFORE = "test/before.txt"  # the system's translations
AFTER = "test/after.txt"

_VALIDATION_SHARE = 0.1
_MOST_VALIDATION = 500  # pairs
_FEWEST_VALIDATION = 10

Pairs = Sequence[tuple[str, str]]
_Files = dict[str, Iterable[str]]  # by name, the pieces of each one's text


def _plain(pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Without the control characters that XML cannot hold, so that every format has the same text."""
    for source, target in pairs:
        yield normalise(FORBIDDEN_IN_XML.sub(" ", source)), normalise(FORBIDDEN_IN_XML.sub(" ", target))


def as_lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _tmx(pairs: Pairs, codes: tuple[str, str], documents: Sequence[str] = ()) -> Iterator[str]:
    """TMX 1.4, with every attribute that it requires."""
    source_code, target_code = map(quoteattr, codes)
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'  <header creationtool="DaP" creationtoolversion="{version("dap-mt")}" segtype="sentence" o-tmf="DaP" '
        f'adminlang="en" srclang={source_code} datatype="plaintext"/>\n  <body>\n'
    )
    for (source, target), document in zip(_plain(pairs), documents or repeat("", len(pairs)), strict=True):
        name = escape(FORBIDDEN_IN_XML.sub(" ", document))
        origin = f'      <prop type="x-document">{name}</prop>\n' if name else ""
        yield (
            f"    <tu>\n{origin}      <tuv xml:lang={source_code}><seg>{escape(source)}</seg></tuv>\n"
            f"      <tuv xml:lang={target_code}><seg>{escape(target)}</seg></tuv>\n    </tu>\n"
        )
    yield "  </body>\n</tmx>\n"


def _chats(pairs: Pairs, request: str) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for source, target in _plain(pairs):
        turns = [
            {"role": "user", "content": request.replace("{text}", source)},
            {"role": "assistant", "content": target},
        ]
        yield encode({"messages": turns}) + "\n"


def _codes(pair: Pair, product: Product | None) -> tuple[str, str]:
    return product.codes(pair) if product else (standard_code(pair.source), standard_code(pair.target))


def _in_each_format(stem: str, pairs: Pairs, pair: Pair, product: Product | None, prompt: str) -> _Files:
    """The TSV has no quoting, as no segment holds a tab or a line break."""
    codes = _codes(pair, product)
    header = [codes] if product and product.tsv_has_header else []
    return {
        f"{stem}.tmx": _tmx(pairs, codes),
        f"{stem}.tsv": (f"{source}\t{target}\n" for source, target in chain(header, _plain(pairs))),
        f"{stem}.jsonl": _chats(pairs, instruction(prompt, pair)),
    }


def files_of_test_set(
    pairs: Pairs, pair: Pair, product: Product | None = None, documents: Sequence[str] = ()
) -> dict[str, bytes]:
    """`documents` are those of each pair, if they are known, so that a gain on the set is resampled by document."""
    return {
        TEST: "".join(_tmx(pairs, _codes(pair, product), documents)).encode(errors="replace"),
        SOURCES: as_lines(source for source, _ in _plain(pairs)),
        REFERENCES: as_lines(target for _, target in _plain(pairs)),
    }


@dataclass(frozen=True)
class Upload:
    """The pairs that an engine can take, and the count of those that it cannot."""

    pair: Pair
    product: Product | None  # None for an unknown engine
    training: Pairs
    validation: Pairs
    too_long: int = 0
    too_many: int = 0

    @property
    def warnings(self) -> list[str]:
        if not self.product:
            return []
        title = self.product.title
        reasons = {
            f"{title} takes at most {self.product.length_limit}": self.too_long,
            f"{title} takes at most {self.product.most_pairs or 0:,} pairs": self.too_many,
        }
        return [f"Left out {counted(count, 'pair')}, as {reason}." for reason, count in reasons.items() if count]

    def write(self, folder: Path, prompt: str = "") -> None:
        """`prompt` is the request in each conversation of the JSONL files; empty for DaP's own."""
        files = _in_each_format("train", self.training, self.pair, self.product, prompt)
        if self.validation:
            files |= _in_each_format("validation", self.validation, self.pair, self.product, prompt)
        for name, pieces in tracked(files.items(), "Writing the files"):
            with (
                replacing(folder / name) as temporary,
                temporary.open("w", encoding="utf-8", errors="replace", newline="\n") as file,
            ):
                file.writelines(pieces)


def _drawn(pairs: Pairs, most: int) -> np.ndarray:
    """[pairs]: whether each is in a random draw of at most so many.

    Sources that differ only in case or punctuation are drawn together, and the pairs' order does not count.
    """
    sources = (bare(source).encode(errors="replace") for source, _ in tracked(pairs, "Drawing pairs"))
    lots = np.fromiter(map(zlib.crc32, sources), np.uint32, len(pairs))
    return lots < np.partition(lots, most)[most]


def _for_validation(pairs: Pairs, least: int, product: Product | None) -> np.ndarray:
    """[pairs]: whether each is held out. Only training needs a validation set, and it must leave `least` pairs."""
    if product is None or "finetune" in product.ways:
        held_out = _drawn(pairs, min(int(_VALIDATION_SHARE * len(pairs)), _MOST_VALIDATION, len(pairs) - least))
        if held_out.sum() >= max(_FEWEST_VALIDATION, product.least_validation if product else 0):
            return held_out
    return np.zeros(len(pairs), bool)


def _least(product: Product | None, least_pairs: int | None) -> int:
    return max(least_pairs or 1, product.least_pairs if product else 1)


def check_enough(count: int, product: Product | None, least_pairs: int | None, too_long: int = 0) -> None:
    if product and not product.ways:
        raise DapError(
            f"{product.title} takes no training files, as it adapts by {product.adapts_by}. Have it translate a test "
            "set without and with your glossary, and compare the two with 'dap score'"
        )
    if count < (least := _least(product, least_pairs)):
        others = f", and {too_long:,} more that exceed {product.length_limit}" if product and too_long else ""
        raise DapError(
            f"{product.title if product else 'the engine'} needs at least {counted(least, 'pair')} beside the test "
            f"set, and there are {count:,}{others}; add translations, or choose another ⟦engine⟧"
        )


def upload(pairs: Pairs, pair: Pair, product: Product | None = None, least_pairs: int | None = None) -> Upload:
    """Refuses too few pairs, or a language that the product lacks. `least_pairs` is the user's own limit."""
    _codes(pair, product)
    fitting = pairs
    if product and product.length_limit:
        fitting = list(compress(pairs, (product.fits(*each) for each in _plain(pairs))))
    too_long = len(pairs) - len(fitting)
    check_enough(len(fitting), product, least_pairs, too_long)
    if product and product.most_pairs and len(fitting) > product.most_pairs:
        kept = list(compress(fitting, _drawn(fitting, product.most_pairs)))
        return Upload(pair, product, kept, [], too_long, len(fitting) - len(kept))
    held_out = _for_validation(fitting, _least(product, least_pairs), product)
    return Upload(pair, product, list(compress(fitting, ~held_out)), list(compress(fitting, held_out)), too_long)
