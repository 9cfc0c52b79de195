"""A bank on disk. docs/measuring.md describes the files.

Every file is replaced whole, under one lock, and a row enters anchors.csv only after the files that it points to.
"""

import dataclasses
import json
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import numpy as np
from filelock import FileLock

from dap.errors import DapError
from dap.observations.bank import arrays
from dap.observations.bank.records import Anchor, Corpus, MeasuredCurve, Pilot, Run, Setup
from dap.observations.bank.table import format_anchors, parse_anchors
from dap.selection import RANDOM
from dap.storage.versions import Format
from dap.storage.writing import write_bytes, write_json
from dap.systems.recipe import MATCHES, Recipe
from dap.text.languages import Pair
from dap_features.profile import Profile, SegmentFeatures

# Format 2 names its features and adds two columns; `arrays` and `table` read either form.
# Format 3 adds the recipe's `examples`, and lets a domain have text features alone.
FORMAT = Format("bank", [lambda manifest: manifest, lambda manifest: manifest])
_MODEL_FEATURES = {"segments", "pilot"}  # the files that take a pass of the baseline
_OF_MATCHES = ("closeness", "match_chrf")
T = TypeVar("T")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error) as error:
        remedy = "restore it from a copy"
        if path.parent.name == "scores":
            remedy += ", or run the same 'dap measure' again"
        elif path.suffix == ".npz":
            remedy = "run 'dap bank refresh'"
        raise DapError(f"{path} is missing or damaged ({error}); {remedy}") from error


class Bank:
    def __init__(self, path: Path, setup: Setup) -> None:
        """The bank of `setup` at `path`. The folder is made when something is first stored."""
        self.path, self.setup = path, setup
        self._check()

    @classmethod
    def open(cls, path: Path) -> "Bank":
        if (setup := cls.setup_at(path)) is None:
            raise DapError(f"{path} is not a bank: it has no bank.json; give a folder that 'dap measure' wrote")
        return cls(path, setup)

    @staticmethod
    def setup_at(path: Path) -> Setup | None:
        file = path / "bank.json"
        if not file.exists():
            return None
        with _reading(file):
            stored = FORMAT.read(file)
            return Setup(stored["model"], Pair.stored(stored["pair"]), Recipe(**stored["recipe"]))

    def _check(self) -> None:
        if self.path.is_file():
            raise DapError(f"{self.path} is a file; a bank is a folder")
        if (stored := self.setup_at(self.path)) and (difference := stored.difference(self.setup)):
            raise DapError(f"the bank {self.path} holds runs of {difference}; give these runs a bank of their own")
        if stored is None and (self.path / "anchors.csv").exists():
            raise DapError(f"{self.path} has an anchors.csv but no bank.json; restore it, or choose another folder")

    def scratch(self, name: str) -> Path:
        """A place for locks and checkpoints, which git ignores."""
        folder = self.path / ".work"
        if not (folder / ".gitignore").exists():
            write_bytes(folder / ".gitignore", b"*\n")
        return folder / name

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with FileLock(self.scratch("bank.lock")):
            self._check()
            if not (file := self.path / "bank.json").exists() or FORMAT.read(file)["format"] < FORMAT.version:
                model, pair, recipe = self.setup.model, str(self.setup.pair), dataclasses.asdict(self.setup.recipe)
                FORMAT.write(file, {"model": model, "pair": pair, "recipe": recipe})
            yield

    def folder(self, domain: str) -> Path:
        return self.path / "domains" / domain

    def anchors(self) -> list[Anchor]:
        file = self.path / "anchors.csv"
        with _reading(file):
            return parse_anchors(file.read_text(encoding="utf-8-sig")) if file.exists() else []

    def runs(self) -> set[Run]:
        return {anchor.run for anchor in self.anchors()}

    def finished(self, runs: Iterable[Run]) -> set[Run]:
        """Those of the runs that the bank has whole. One whose scores are damaged is to be measured again."""
        whole = set()
        for run in self.runs().intersection(runs):
            with suppress(DapError):
                self.sentence_chrf(run)
                whole.add(run)
        return whole

    def add_anchor(self, anchor: Anchor, sentence_chrf: np.ndarray, **more: np.ndarray) -> bool:
        """`more` are other values for each segment. Returns False, and changes nothing, if the bank has this run."""
        with self._writing():
            if self.finished([anchor.run]):
                return False
            others = [each for each in self.anchors() if each.run != anchor.run]
            scores = {name: values.astype(np.float32) for name, values in {"chrf": sentence_chrf, **more}.items()}
            write_bytes(self._scores_file(anchor.run), arrays.pack(scores))
            write_bytes(self.path / "anchors.csv", format_anchors(self.setup, [*others, anchor]))
            return True

    def _scores_file(self, run: Run) -> Path:
        return self.folder(run.domain) / "scores" / f"{run.name}.npz"

    def scores(self, run: Run) -> dict[str, np.ndarray]:
        """[scored segments] each: `chrf`, and with matches in the prompt `closeness` and `match_chrf`."""
        names = ("chrf", *_OF_MATCHES) if self.setup.recipe.method == MATCHES else ("chrf",)
        return self._load(self._scores_file(run), lambda stored: {name: stored[name].astype(float) for name in names})

    def sentence_chrf(self, run: Run) -> np.ndarray:
        return self.scores(run)["chrf"]

    def corpus(self, domain: str) -> Corpus | None:
        file = self.folder(domain) / "corpus.json"
        with _reading(file):
            return Corpus(**json.loads(file.read_bytes())) if file.exists() else None

    def corpora(self) -> list[Corpus]:
        measured = {run.domain for run in self.runs()}
        found = {
            name: self.corpus(name) for name in sorted(measured.union(f.name for f in self.path.glob("domains/*/")))
        }
        if lost := [name for name in found if name in measured and found[name] is None]:
            raise DapError(
                f"{self.folder(lost[0]) / 'corpus.json'} is missing; restore it from a copy, "
                "or run the same 'dap measure' again"
            )
        return list(filter(None, found.values()))

    def check_domains(self, names: Iterable[str]) -> None:
        known = [corpus.domain for corpus in self.corpora()]
        if unknown := [name for name in names if name not in known]:
            raise DapError(f"{self.path} has no domain {unknown[0]}; choose from {', '.join(known)}")

    def put_corpus(self, corpus: Corpus, check: Callable[[Corpus], None]) -> None:
        """`check` sees the record that is there already, and raises if the two cannot be one domain."""
        with self._writing():
            if stored := self.corpus(corpus.domain):
                check(stored)
            if stored != corpus:
                write_json(self.folder(corpus.domain) / "corpus.json", dataclasses.asdict(corpus))

    def feature_file(self, domain: str, name: str) -> Path:
        return self.folder(domain) / f"{name}.npz"

    def feature_files(self, domain: str) -> set[str]:
        return {file.stem for file in self.folder(domain).glob("[!.]*.npz")}

    def has_features(self, domain: str, text_only: bool = False) -> bool:
        return self.feature_files(domain).issuperset({"text"} if text_only else {"text", *_MODEL_FEATURES})

    def is_text_only(self, domain: str) -> bool:
        """Whether the domain was measured with the features that need no model, and no others."""
        return self.has_features(domain, text_only=True) and _MODEL_FEATURES.isdisjoint(self.feature_files(domain))

    def put_features(self, domain: str, name: str, content: arrays.Arrays) -> None:
        with self._writing():
            write_bytes(self.feature_file(domain, name), arrays.pack(content))

    def features(self, domain: str, name: str, convert: Callable[[arrays.Arrays], T]) -> T:
        return self._load(self.feature_file(domain, name), convert)

    def _load(self, file: Path, convert: Callable[[arrays.Arrays], T]) -> T:
        with _reading(file), file.open("rb") as handle, np.load(handle, allow_pickle=False) as stored:
            return convert(stored)

    def measured(self, strategy: str = RANDOM) -> list[MeasuredCurve]:
        """The domains that have their features, the anchor at 0 and at least one more that the strategy picked."""
        bleus = {anchor.run: anchor.bleu for anchor in self.anchors()}
        runs, domains = sorted(run for run in bleus if run.strategy == strategy or not run.sentences), []
        for corpus in self.corpora():
            name = corpus.domain
            own = [run for run in runs if run.domain == name]
            sizes = sorted({run.sentences for run in own})
            if len(sizes) < 2 or sizes[0] != 0 or not (self.has_features(name) or self.is_text_only(name)):
                continue
            repeats = [[self.scores(run) for run in own if run.sentences == size] for size in sizes]
            means = {key: np.stack([np.mean([each[key] for each in at], 0) for at in repeats]) for key in repeats[0][0]}
            translated = np.isfinite(means["chrf"]).all(0)
            means = {key: values[:, translated] for key, values in means.items()}
            bleu = {size: float(np.mean([bleus[run] for run in own if run.sentences == size])) for size in sizes}
            profile, pilot = self._described(name)
            curve = MeasuredCurve(name, corpus.family, profile, pilot, np.array(sizes), means["chrf"], self.setup, bleu)
            domains.append(
                dataclasses.replace(curve, closeness=means.get("closeness"), match_chrf=means.get("match_chrf"))
            )
        return domains

    def _described(self, domain: str) -> tuple[Profile, Pilot]:
        text = self.features(domain, "text", arrays.to_text)
        if self.is_text_only(domain):
            return Profile(SegmentFeatures.empty(), text), Pilot(SegmentFeatures.empty(), np.zeros(0))
        segments = self.features(domain, "segments", arrays.to_segments)
        return Profile(segments, text), self.features(domain, "pilot", arrays.to_pilot)
