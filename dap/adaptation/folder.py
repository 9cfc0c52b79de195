"""What a folder of `dap adapt` knows of itself: its base, its recipe, its pairs and its result."""

import ast
import hashlib
import io
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from dap.adaptation.base import Lesson, Pairs
from dap.errors import DapError
from dap.storage.versions import Format
from dap.storage.writing import write_bytes
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

FORMAT = Format("adapted folder")
ORIGIN = "origin.json"
DIGESTS = "pairs.npy"
RESULT = "result.json"
CARD = "README.md"
MEMORY = "memory.tsv"
GLOSSARY = "glossary.tsv"
PROMPT = "prompt.txt"
UNNAMED = "loaded-model"  # stands for a model that was given loaded


def digests(segments: Sequence[str]) -> np.ndarray:
    """[segments], whatever their case, spacing and punctuation. Folders store them, so this must not change."""
    folded = (re.sub(r"[\W_]+", "", segment.casefold()) or segment for segment in segments)
    hashes = (hashlib.sha256(each.encode(errors="replace")).digest()[:8] for each in folded)
    return np.frombuffer(b"".join(hashes), "<u8")


@dataclass(frozen=True)
class AdaptedFolder:
    path: Path
    base: str | None  # the model, engine or own system that was adapted; None if it has no lasting name
    pair: Pair
    recipe: Recipe
    trained_on: int  # pairs
    revision: str = ""  # of the base
    url: str | None = None  # of an engine

    @classmethod
    def at(cls, path: Path) -> "AdaptedFolder | None":
        """None for any other folder, and for one of training files for an engine."""
        try:
            if (path / ORIGIN).is_file():
                stored = FORMAT.read(path / ORIGIN)
                pair = Pair.stored(stored["pair"])
                recipe = Recipe().changed(stored["recipe"])
                return cls(path, stored["base"], pair, recipe, stored["trained_on"], stored["revision"], stored["url"])
            return cls._without_origin(path)
        except (OSError, ValueError, KeyError, TypeError, AttributeError, SyntaxError) as error:
            raise DapError(f"the record of {path} is damaged ({error!r}); copy the folder or adapt again") from error

    @classmethod
    def _without_origin(cls, path: Path) -> "AdaptedFolder | None":
        """The first folders had their recipe in the model card alone, and no digests."""
        if not ((path / "adaptation.json").is_file() and (path / CARD).is_file()):
            return None
        record = json.loads((path / "adaptation.json").read_bytes())
        card = re.search(r"\*\*Settings:\*\* `(.*)`", (path / CARD).read_text("utf-8"))
        if not card:
            return None
        values = re.findall(r"""(\w+) ('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^,]+)""", card[1])
        recipe = Recipe().changed({name: ast.literal_eval(value) for name, value in values})
        base = None if record["system"] == UNNAMED else record["system"]
        return cls(path, base, Pair.stored(record["pair"]), recipe, record["trained_on"])

    def write(self, lesson: Lesson, earlier: "AdaptedFolder | None") -> None:
        """`earlier` is the folder whose weights the lesson started from, and whose pairs they have learnt too."""
        settings = {"base": self.base, "revision": self.revision, "url": self.url, "pair": str(self.pair)}
        FORMAT.write(self.path / ORIGIN, settings | {"recipe": asdict(self.recipe), "trained_on": self.trained_on})
        pairs = np.column_stack([digests(side) for side in zip(*lesson.pairs, strict=True)])
        if earlier and earlier.pairs is not None:
            pairs = np.vstack([earlier.pairs, pairs])
        content = io.BytesIO()
        np.save(content, np.unique(pairs, axis=0))
        write_bytes(self.path / DIGESTS, content.getvalue())

    @property
    def result(self) -> Path:
        """The base's scores before and after, as `read_result` takes them."""
        return self.path / RESULT

    @property
    def has_weights(self) -> bool:
        """Whether it is a whole model, and needs no base."""
        return self.recipe.method == "full"

    @property
    def is_on_its_bases_curve(self) -> bool:
        """Whether DaP can run the base, and its result is that of adapting the base afresh on `trained_on` pairs."""
        if self.base is None or self.recipe.method == "external":
            return False
        base = Path(self.base)
        return bool(self.url) or not ((base.is_absolute() and not base.is_dir()) or (base / RESULT).is_file())

    @cached_property
    def pairs(self) -> np.ndarray | None:
        """[pairs, 2] digests of source and translation. None where the folder has none."""
        try:
            return np.load(self.path / DIGESTS, allow_pickle=False).reshape(-1, 2)
        except FileNotFoundError:
            return None
        except (OSError, ValueError, EOFError) as error:
            raise DapError(f"{self.path / DIGESTS} is damaged; copy the folder or adapt again") from error

    def has_learnt(self, sources: Sequence[str]) -> np.ndarray:
        """[sources]: whether each was adapted on. All are False where the folder has no digests."""
        return np.isin(digests(sources), [] if self.pairs is None else self.pairs[:, 0])

    def share_among(self, pairs: Pairs) -> float:
        """The share of its own sources that these pairs have; 0 where it has no digests."""
        if self.pairs is None:
            return 0.0
        return float(np.isin(self.pairs[:, 0], digests([source for source, _ in pairs])).mean())
