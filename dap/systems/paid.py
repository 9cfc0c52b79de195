"""An endpoint's replies, kept from the moment that they come.

They are the user's text and money, so only the user can read them, and they lie apart from the cache.
"""

import dataclasses
import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from dap.errors import DapError
from dap.progress import say, working
from dap.storage.versions import Format
from dap.storage.writing import replacing
from dap.systems.base import Conversation

FORMAT = Format("reply")


@dataclass(frozen=True)
class PaidReply:
    """As the endpoint gave it, whether or not it holds a translation."""

    content: str
    finish: str  # the protocol's finish reason, or "refusal"
    thought: bool  # whether the model spent tokens on thinking
    prompt_tokens: int
    reply_tokens: int
    model: str  # as the endpoint names it, often with a date


def folder() -> Path:
    return Path(os.environ.get("DAP_DATA") or user_data_path("dap")) / "replies"


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]


def _acquired(lock: FileLock, seconds: float) -> bool:
    with suppress(Timeout):
        return bool(lock.acquire(seconds))
    return False


class ReplyStore:
    """Of one engine at one URL: a file for each conversation."""

    def __init__(self, url: str, engine: str) -> None:
        self.folder = folder() / _digest([url, engine])

    def _file(self, conversation: Conversation) -> Path:
        return self.folder / f"{_digest(conversation)}.json"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Around paying: one command at a time, so that two never buy one reply. A killed one's claim is freed."""
        try:
            for each in (self.folder.parent, self.folder):
                each.mkdir(0o700, parents=True, exist_ok=True)
            self.folder.chmod(0o700)
        except OSError as error:
            raise DapError(
                f"cannot keep replies in {self.folder.parent}: {error.strerror}; set DAP_DATA to another folder"
            ) from error
        lock = FileLock(self.folder.with_suffix(".lock"), mode=0o600)
        if not _acquired(lock, 0):
            say("Another command is asking this engine, so this one waits for it, and uses its replies.")
            with working("Waiting for another command") as task:
                while not _acquired(lock, 0.25):
                    task.advance(0)
        try:
            yield
        finally:
            lock.release()

    def get(self, conversation: Conversation) -> PaidReply | None:
        """None for a damaged one too."""
        with suppress(FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
            stored = FORMAT.read(self._file(conversation))
            return PaidReply(*(stored[each.name] for each in dataclasses.fields(PaidReply)))
        return None

    def put(self, conversation: Conversation, reply: PaidReply) -> None:
        with replacing(self._file(conversation)) as temporary:
            temporary.touch(0o600)
            temporary.write_text(json.dumps({"format": FORMAT.version, **vars(reply)}), encoding="ascii")

    def forget(self, conversations: Iterable[Conversation]) -> None:
        for each in conversations:
            self._file(each).unlink(missing_ok=True)

    def written(self, conversation: Conversation) -> int:
        """When its reply was stored, in nanoseconds."""
        return self._file(conversation).stat().st_mtime_ns

    def set_aside(self, conversations: Iterable[Conversation]) -> Path:
        """Their replies are no longer used, but they were paid for, so they move to a new folder inside."""
        place = Path(tempfile.mkdtemp(prefix="earlier-", dir=self.folder))
        for file in map(self._file, conversations):
            file.rename(place / file.name)
        return place
