"""The user's own system: any object with `translate`, and perhaps `adapt`. docs/own-system.md describes it."""

import copy
import hashlib
import importlib.util
import inspect
import pickle
import sys
import traceback
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from dap.errors import DapError
from dap.progress import say, working
from dap.systems.paid import PaidReply, ReplyStore
from dap.text.languages import Pair

_AT_ONCE = 64  # segments in one call of `translate`; each call's translations are stored before the next
_EXAMPLE = "mine.py:Mine"


@contextmanager
def _running(what: str, advice: str) -> Iterator[None]:
    """Around the user's code. What it prints goes to standard error, so that DaP's answer stays whole."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [each for each in frames if each.filename != __file__ and Path(each.filename).is_file()]
        place = f" at {Path(theirs[0].filename).name}, line {theirs[0].lineno}" if theirs else ""
        reason = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")[:300]
        raise DapError(f"{what} failed{place} ({reason}); {advice}") from error


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def _imported(file: Path, name: str) -> Any:
    """The file may import its neighbours, as it could if it were run as a script."""
    spec = importlib.util.spec_from_file_location(f"dap_system_{uuid.uuid4().hex}", file)
    if not (file.is_file() and spec and spec.loader):
        raise DapError(f"{file} is no Python file; give ⟦system⟧ a file and a name in it, like {_EXAMPLE}")
    module = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = module
    sys.path.append(str(file.resolve().parent))
    with _running(f"loading {file}", "correct it, and run again"):
        exec(compile(file.read_bytes(), file, "exec"), vars(module))  # a cached compilation could be an older file's
    if not hasattr(module, name):
        found = [key for key, value in vars(module).items() if hasattr(value, "translate") and key[0] != "_"]
        raise DapError(f"{file} defines no {name}; name its class or object, like {file}:{(found or ['Mine'])[0]}")
    return getattr(module, name)


def _revision_of(given: Any) -> str:
    """A digest of an object's code and attributes. It is empty where either cannot be had, as in a notebook."""
    kind = given if inspect.isclass(given) else type(given)
    try:
        code = Path(inspect.getfile(kind)).read_bytes()
        state = b"" if given is kind else pickle.dumps(vars(given))  # only digested, and never loaded
    except (OSError, TypeError, AttributeError, pickle.PicklingError):
        return ""
    return _digest(code, kind.__qualname__.encode(), state)


@dataclass(frozen=True, eq=False)
class OwnSystem:
    name: str
    revision: str  # what its translations are stored under; empty if they last only as long as this object
    given: Any  # a class or an instance
    translations: dict[tuple[str, str], str] = field(default_factory=dict, repr=False)  # by lesson and segment

    @classmethod
    def of(cls, system: object, name: str | None = None) -> "OwnSystem":
        """From a class, an instance, or text like `mine.py:Mine`, which runs that file. `name` is the user's own."""
        if isinstance(system, OwnSystem):
            return system
        if name is not None and not name.strip():
            raise DapError("⟦system_name⟧ needs a name, like ⟦system_name=marian-v2⟧")
        if isinstance(system, str | Path):
            file, _, label = str(system).rpartition(":")
            if not (file and label.isidentifier()):
                raise DapError(f"⟦system⟧ takes a Python file and the name of a class or object in it, like {_EXAMPLE}")
            given = _imported(Path(file), label)
            revision = _digest(Path(file).read_bytes(), label.encode())
        else:
            given = system
            label = given.__name__ if inspect.isclass(given) else type(given).__name__
            revision = "" if name else _revision_of(given)
        if isinstance(given, str) or not callable(getattr(given, "translate", None)):
            raise DapError(f"{label} has no method translate(segments), which ⟦system⟧ needs; see docs/own-system.md")
        if name:
            label = revision = " ".join(name.split())
        if not revision:
            say(f"The translations of {label} will not be stored, as DaP cannot identify it; give ⟦system_name⟧.")
        return cls(label, revision, given)

    @property
    def can_adapt(self) -> bool:
        return callable(getattr(self.given, "adapt", None))

    def _made(self) -> Any:
        with _running(f"{self.name}()", "correct it, or name an object that is made already"):
            return self.given()

    @cached_property
    def unadapted(self) -> Any:
        return self._made() if inspect.isclass(self.given) else self.given

    def _fresh(self) -> Any:
        """One that `adapt` may change. An object that cannot be copied stands for itself."""
        if inspect.isclass(self.given):
            return self._made()
        try:
            return copy.deepcopy(self.given)
        except (TypeError, RuntimeError, copy.Error, pickle.PicklingError):
            return self.given

    def check_adapts(self) -> None:
        if not self.can_adapt:
            raise DapError(f"{self.name} has no method adapt(pairs); add one that returns the adapted system")

    def adapted(self, pairs: Sequence[tuple[str, str]]) -> Any:
        self.check_adapts()
        fresh = self._fresh()
        with _running(f"{self.name}.adapt", "correct it and run again, which keeps the translations so far"):
            result = fresh.adapt([(source, target) for source, target in pairs])
        if isinstance(result, str) or not callable(getattr(result, "translate", None)):
            raise DapError(f"{self.name}.adapt returned {type(result).__name__}; it must return the adapted system")
        if result is self.given:  # the next run would start from what this one has learnt, test segments included
            raise DapError(
                f"{self.name}.adapt returned the object that was given, which DaP cannot copy; "
                "return a new object, or give the class as ⟦system⟧"
            )
        return result


class OwnTranslator:
    """An own system, adapted on some pairs or none. It asks for nothing that it has a stored translation of."""

    def __init__(self, system: OwnSystem, pair: Pair, pairs: Sequence[tuple[str, str]] = ()) -> None:
        self._system = system
        self._pairs = pairs
        self._lesson = _digest(ascii((str(pair), list(map(tuple, pairs)))).encode())
        self._store = ReplyStore(f"system {system.revision}", self._lesson) if system.revision else None

    @cached_property
    def _object(self) -> Any:
        return self._system.adapted(self._pairs) if self._pairs else self._system.unadapted

    def _stored(self, segment: str) -> str | None:
        if reply := self._store and self._store.get((segment,)):
            return reply.content
        return self._system.translations.get((self._lesson, segment))

    def _keep(self, segment: str, text: str) -> None:
        """An empty translation may be a passing failure, so a later command asks for it again."""
        self._system.translations[self._lesson, segment] = text
        if self._store and text.strip():
            self._store.put((segment,), PaidReply(text, "stop", False, 0, 0, self._system.name))

    def forget(self, segments: Iterable[str]) -> None:
        """So that a later command asks for them again."""
        if self._store:
            self._store.forget((segment,) for segment in segments)

    def _asked(self, segments: list[str]) -> list[str]:
        what = f"{self._system.name}.translate"
        advice = "correct it and run again, which keeps the translations so far"
        translator = self._object
        with _running(what, advice):
            given = translator.translate(list(segments))
            is_list = isinstance(given, Iterable) and not isinstance(given, str | bytes | dict)
            texts = list(given) if is_list else []
        if not is_list:
            raise DapError(f"{what} returned {type(given).__name__}, and must return a list of strings; {advice}")
        if len(texts) != len(segments):
            raise DapError(f"{what} returned {len(texts):,} translations for {len(segments):,} segments; {advice}")
        for text in texts:
            if not isinstance(text, str):
                raise DapError(f"{what} returned {type(text).__name__} in its list, and must give strings; {advice}")
        return [text.encode(errors="replace").decode() for text in texts]

    def _missing(self, segments: Sequence[str]) -> list[str]:
        return [segment for segment in dict.fromkeys(segments) if self._stored(segment) is None]

    def translate(self, segments: Sequence[str]) -> list[str]:
        with self._store.claimed() if self._store else nullcontext():
            new = self._missing(segments)
            with working("Translating", len(new)) as task:
                for at in range(0, len(new), _AT_ONCE):
                    part = new[at : at + _AT_ONCE]
                    for segment, text in zip(part, self._asked(part), strict=True):
                        self._keep(segment, text)
                    task.advance(len(part))
        return [self._stored(segment) or "" for segment in segments]
