"""Sending conversations to an endpoint: side by side, again after a passing fault, and never past the user's limit."""

import os
import re
import ssl
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any
from urllib.parse import urlsplit

from dap.errors import DapError
from dap.progress import Task, say, working
from dap.systems.base import Conversation, System, messages
from dap.systems.paid import PaidReply, ReplyStore
from dap.systems.protocol import Fault, fault, paid_reply

KEY = "DAP_API_KEY"
CERTIFICATES = "SSL_CERT_FILE"
AT_ONCE = 10  # requests
RETRIES = 7  # their waits add up to half a minute
FIRST_RETRIES = 2
LIMITED_RETRIES = 18  # two minutes, which outlast a limit by the minute
FIRST_WAIT = 0.5  # seconds, doubled at each try
REPLY_SECONDS = 300
GRACE_SECONDS = 2.0  # for the replies under way, once the user has stopped the work
_LONGEST_WAIT = 8
_LONGEST_NAMED_WAIT = 120
_CONNECT_SECONDS = 10
_TICK = 0.25  # seconds between looks at a silent server, at each of which the work can be cancelled
_THINKING_TOKENS = 8192
_KEPT_HEADERS = ("content-type", "content-length")
# Each is tried where the one before is refused. Ollama knows only the first, OpenAI's reasoning models the second.
_LIMITS = ("max_tokens", "max_completion_tokens")
_AGAIN = "run again, which keeps the replies so far"


class _PassingError(DapError):
    """Another try may succeed."""

    def __init__(self, message: str, answer: Fault | None = None) -> None:
        super().__init__(message)
        self.is_limit = bool(answer and answer.status == 429)
        self.wait = answer.wait if answer else None


def api_key() -> str:
    key = os.environ.get(KEY, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise DapError(f"{KEY} holds a line break or a character that no key has; copy the key again")
    return key


def _trusted(url: str) -> ssl.SSLContext | bool:
    """The client reads this variable only together with the proxies' variables."""
    if not url.startswith("https") or not (file := os.environ.get(CERTIFICATES)):
        return True
    try:
        return ssl.create_default_context(cafile=file)
    except OSError as error:
        raise DapError(f"{CERTIFICATES} names {file}, which is no file of PEM certificates; correct it") from error


class Sender:
    """Stores each reply as it comes, and remembers what the server refuses and whether its model thinks."""

    def __init__(self, system: System, url: str, store: ReplyStore) -> None:
        self.system = system
        self.url = url
        self._store = store
        self._key = api_key()
        self._refused: set[str] = set()  # parameters
        self._thinks = False
        self._is_limited = False
        self._told_of_limit = False
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._paid: list[PaidReply] = []

    def send(self, conversations: Sequence[Conversation], max_tokens: int, goes_on: Callable[[int], bool]) -> None:
        """`goes_on` is asked after each reply, with their count so far."""
        self._paid = []
        self._stopped = threading.Event()
        try:
            with self._client() as client, working("Translating", len(conversations)) as task:
                # One goes ahead: it finds a wrong name or key, refused parameters, and whether the model thinks.
                for part, retries in ((conversations[:1], FIRST_RETRIES), (conversations[1:], RETRIES)):
                    if not self._stopped.is_set():
                        self._side_by_side(part, partial(self._ask, client, max_tokens, retries), task, goes_on)
        finally:
            if self._paid:
                asked = sum(each.prompt_tokens for each in self._paid)
                replied = sum(each.reply_tokens for each in self._paid)
                say(f"Requests answered: {len(self._paid):,}, with {asked:,} tokens in and {replied:,} out.")

    def _side_by_side(
        self,
        conversations: Sequence[Conversation],
        ask: Callable[[Conversation], None],
        task: Task,
        goes_on: Callable[[int], bool],
    ) -> None:
        """In daemon threads, as Python waits for an executor's on exit, however long a server hangs.

        A request is handed out for each reply that has been judged, so a fast server cannot outrun the judging.
        """
        left = iter(conversations)
        handed: SimpleQueue[Conversation | None] = SimpleQueue()
        outcomes: SimpleQueue[Exception | None] = SimpleQueue()
        stopped = self._stopped

        def work() -> None:
            while (conversation := handed.get()) is not None and not stopped.is_set():
                outcomes.put(_error_of(ask, conversation))

        def finish(seconds: float) -> None:
            for _ in workers:
                handed.put(None)
            _await(workers, seconds, task)

        workers = [threading.Thread(target=work, daemon=True) for _ in conversations[:AT_ONCE]]
        failed = None
        try:
            for worker in workers:
                handed.put(next(left))
                worker.start()
            for _ in conversations:
                if failed := self._next(outcomes, task):
                    raise failed
                task.advance()
                if not goes_on(int(task.done)):
                    stopped.set()
                    break
                handed.put(next(left, None))
        except BaseException as error:
            stopped.set()
            finish(REPLY_SECONDS if error is failed else GRACE_SECONDS)
            raise
        finish(REPLY_SECONDS)

    def _next(self, outcomes: SimpleQueue[Exception | None], task: Task) -> Exception | None:
        while True:
            with suppress(Empty):
                return outcomes.get(timeout=_TICK)
            if self._is_limited and not self._told_of_limit:
                self._told_of_limit = True
                say(f"{self.url} limits how fast it is asked, so DaP waits for it.")
            task.advance(0)

    def _client(self) -> Any:
        """By default the client follows redirects, and takes proxies, keys and headers from the environment."""
        import openai

        def only_own_headers(request: Any) -> None:
            kept = {name: request.headers[name] for name in _KEPT_HEADERS if name in request.headers}
            request.headers.clear()
            request.headers.update(kept | {"host": request.url.netloc.decode(), "user-agent": "dap"})
            if self._key:
                request.headers["authorization"] = f"Bearer {self._key}"

        return openai.OpenAI(
            base_url=self.url,
            api_key="unused",
            max_retries=0,  # its own would be neither counted nor stopped
            timeout=openai.Timeout(REPLY_SECONDS, connect=_CONNECT_SECONDS),
            http_client=openai.DefaultHttpxClient(
                verify=_trusted(self.url),
                trust_env=False,
                follow_redirects=False,
                event_hooks={"request": [only_own_headers]},
            ),
        )

    def _ask(self, client: Any, max_tokens: int, retries: int, conversation: Conversation) -> None:
        """Thinking counts towards the length limit, so a model that shows any gets room for it from then on."""
        limit = max_tokens + 2 * len(conversation[-1])  # room for a translation in any script
        had_room = self._thinks
        reply = self._insist(client, conversation, limit + _THINKING_TOKENS if had_room else limit, retries)
        is_cut = reply.finish == "length"
        if reply.thought or (is_cut and not reply.content.strip()):
            self._thinks = True
            if is_cut and not had_room:
                reply = self._insist(client, conversation, limit + _THINKING_TOKENS, retries)
        self._store.put(conversation, reply)

    def _insist(self, client: Any, conversation: Conversation, limit: int, retries: int) -> PaidReply:
        stopped = self._stopped
        tries = 0
        answered = len(self._paid)
        cause = f"{self.system.model} had to be asked again"
        while True:
            self._count_request(cause)
            try:
                if reply := self._request(client, conversation, limit):
                    return reply
            except _PassingError as error:
                if error.is_limit and len(self._paid) > answered:  # others get through, so its turn will come
                    answered = len(self._paid)
                    tries = 0
                self._is_limited |= error.is_limit
                wait = error.wait if error.wait and error.wait > 0 else min(FIRST_WAIT * 2**tries, _LONGEST_WAIT)
                is_last = tries >= (LIMITED_RETRIES if error.is_limit else retries) or wait > _LONGEST_NAMED_WAIT
                if is_last or stopped.wait(wait):
                    raise DapError(error.marked) from None
                tries += 1
                cause = error.marked.rpartition(";")[0]

    def _count_request(self, cause: str) -> None:
        """Before it is sent, as one whose reply is lost on the way may be charged for all the same."""
        with self._lock:
            if self.system.sent[0] >= self.system.max_requests:
                raise DapError(f"⟦max_requests⟧ is spent, as some requests were repeated: {cause}; {_AGAIN}")
            self.system.sent[0] += 1

    def _request(self, client: Any, conversation: Conversation, limit: int) -> PaidReply | None:
        """None where the server refused a parameter, which is left out from now on."""
        length = [(name, limit) for name in _LIMITS if name not in self._refused][:1]
        settings = {name: value for name, value in [("temperature", 0), *length] if name not in self._refused}
        try:
            body = {"model": self.system.model, "messages": messages(conversation), **settings}
            status, answer, headers = self._post(client, body)
            if not (error := fault(status, answer, headers)):
                reply = paid_reply(answer, conversation)
                self._paid.append(reply)
                return reply
        except (ValueError, LookupError, TypeError, AttributeError):
            raise DapError(f"{self.url} did not answer with a chat completion; check ⟦url⟧") from None
        with self._lock:
            self.system.sent[0] -= 1  # an error is not charged for
        if error.is_filter:
            return PaidReply("", "refusal", False, 0, 0, "")
        if error.status in (400, 422) and (named := {name for name in settings if name in str(answer)}):
            self._refused |= named
            return None
        if 300 <= error.status < 400:
            host = self._quoted(urlsplit(headers.get("location", "")).hostname or "another path")
            raise DapError(f"{self.url} redirects to {host}, and text goes only where you name; give the final ⟦url⟧")
        message = self._explained(error)
        raise _PassingError(message, error) if error.may_pass else DapError(message)

    def _post(self, client: Any, body: object) -> tuple[int, Any, Any]:
        """The answer's status, body and headers."""
        import openai

        try:
            return 200, client.post("/chat/completions", body=body, cast_to=object), {}
        except openai.APIStatusError as error:
            return error.status_code, error.body, error.response.headers
        except openai.APITimeoutError:
            raise _PassingError(f"{self.url} did not answer in time; {_AGAIN}") from None
        except openai.APIConnectionError as error:
            cause = self._quoted(error.__cause__ or error)
            if "certificate" in cause.lower():
                advice = f"if your company signed it, name the company's certificate in {CERTIFICATES}"
                raise DapError(f"the certificate of {self.url} is not trusted ({cause}); {advice}") from None
            raise _PassingError(f"cannot reach {self.url} ({cause}); check ⟦url⟧. DaP uses no proxy") from None

    def _quoted(self, text: object) -> str:
        """One short line of a server's words, without the key or a word that shows either end of it."""
        words = "".join(each if each.isprintable() else " " for each in str(text)).split()
        ends = (self._key[:6], self._key[-4:]) if self._key else ()
        return " ".join("[key]" if any(end in word for end in ends) else word for word in words)[:300]

    def _explained(self, error: Fault) -> str:
        status = error.status
        if status == 401 or (status in (400, 403) and re.search("(?i)api.?key", error.words)):
            if not self._key:
                return f"{self.url} wants a key (status {status}); put it in {KEY}, as DaP reads no other variable"
            return f"{self.url} refused the key in {KEY} for {self.system.model} (status {status}); check both"
        if error.lacks_credit:
            advice = f"add credit and {_AGAIN}"
        elif error.may_pass:
            advice = "run again later, which keeps the replies so far"
        elif status == 403:
            advice = f"check that this machine, and the key in {KEY}, may use {self.system.model}"
        elif status in (404, 405):
            advice = "check ⟦engine⟧, and that ⟦url⟧ ends as the provider says, often in /v1"
        else:
            advice = "check ⟦engine⟧, and that the prompts fit the model's context"
        return f"{self.url} answered with status {status} ({self._quoted(error.words)}); {advice}"


def _error_of(ask: Callable[[Conversation], None], conversation: Conversation) -> Exception | None:
    try:
        ask(conversation)
    except Exception as error:  # it is raised again in the thread that waits
        return error
    return None


def _await(workers: Sequence[threading.Thread], seconds: float, task: Task) -> None:
    """The requests under way are paid for, so their replies are worth a wait."""
    deadline = time.monotonic() + seconds
    for worker in workers:
        while worker.is_alive() and time.monotonic() < deadline:
            worker.join(_TICK)
            task.advance(0)
