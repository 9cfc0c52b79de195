"""A language model behind an OpenAI-compatible chat endpoint. docs/engines.md states what is sent, kept and retried."""

import os
import threading
from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from dap.errors import DapError
from dap.progress import say, tracked
from dap.systems.base import Conversation, Replies, System, messages
from dap.systems.paid import PaidReply, ReplyStore
from dap.systems.replies import has_thinking, translation

KEY = "DAP_API_KEY"
AT_ONCE = 10  # requests
RETRIES, FIRST_RETRIES = 7, 2  # the client's waits add up to half a minute, unless the server names its own
_CONNECT_SECONDS, REPLY_SECONDS = 10, 300
_THINKING_TOKENS = 8192
_MOST_FAILURES, _FEWEST_TO_JUDGE = 0.2, 50  # a share of the replies, and a count of them
_BYTES_A_TOKEN, _TOKENS_A_TURN = 4, 4
_KEPT_HEADERS = ("content-type", "content-length")
# Each is tried where the one before is refused. Ollama knows only the first, OpenAI's reasoning models the second.
_LIMITS = ("max_tokens", "max_completion_tokens")


def about_tokens(turns: Sequence[str]) -> int:
    return sum(len(turn.encode()) // _BYTES_A_TOKEN + _TOKENS_A_TURN for turn in turns)


def _failure(reply: PaidReply) -> str | None:
    if reply.finish in ("refusal", "content_filter"):
        return "refused"
    if reply.finish == "length":
        return "cut at the length limit"
    if reply.finish in ("error", "abort", "tool_calls", "function_call"):
        return "broken off"
    return None if translation(reply.content) else "empty"


def _listed(replies: Collection[PaidReply]) -> str:
    """The failures among them."""
    return ", ".join(f"{count:,} {kind}" for kind, count in Counter(map(_failure, replies)).most_common() if kind)


def _too_many_failed(replies: Collection[PaidReply]) -> bool:
    """With so many left out, the rest would not stand for the text."""
    return sum(bool(_failure(each)) for each in replies) > _MOST_FAILURES * len(replies)


def _paid_reply(body: Any, conversation: Conversation) -> PaidReply:
    """Servers leave out what they please, so only a message is required."""
    choice, usage = body["choices"][0], body.get("usage") or {}
    message, content = choice["message"], choice["message"].get("content") or ""
    if not isinstance(content, str):  # in parts, of which some may be thinking
        content = "".join(part["text"] for part in content if part["type"] == "text")
    hidden = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    return PaidReply(
        content=content.encode(errors="replace").decode(),
        finish="refusal" if message.get("refusal") else str(choice.get("finish_reason") or "stop"),
        thought=bool(hidden or message.get("reasoning_content") or message.get("reasoning") or has_thinking(content)),
        prompt_tokens=int(usage.get("prompt_tokens") or about_tokens(conversation)),
        reply_tokens=int(usage.get("completion_tokens") or about_tokens([content])),
        model=str(body.get("model") or ""),
    )


class Endpoint:
    """A `ChatModel`. It sends nothing that it has a stored reply to."""

    device, precision = "endpoint", "unknown"

    def __init__(self, system: System) -> None:
        assert system.url
        self.system, self.url, self.revision = system, system.url, ""
        self._store, self._key = ReplyStore(self.url, system.model), os.environ.get(KEY, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise DapError(f"{KEY} holds a line break or a character that no key has; copy the key again")
        self._refused: set[str] = set()  # parameters
        self._thinks = False
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._paid: list[PaidReply] = []

    def announce(self, conversations: Sequence[Conversation]) -> list[Conversation]:
        """Say what these will take, and refuse them past the limit. Returns those that have to be sent."""
        distinct = list(dict.fromkeys(conversations))
        new = [each for each in distinct if self._store.get(each) is None]
        if (total := self.system.sent[0] + len(new)) > self.system.max_requests:
            raise DapError(
                f"this takes {total:,} requests to {self.url}, and ⟦max_requests⟧ is {self.system.max_requests:,}; "
                "raise it, or give fewer segments"
            )
        if self.system.announced.issuperset(distinct):
            return new
        self.system.announced.update(distinct)
        if stored := len(distinct) - len(new):
            say(f"Stored replies: {stored:,}, from {self._store.folder}; delete that folder if the engine has changed.")
        if new:
            asked, replied = sum(map(about_tokens, new)), sum(about_tokens(each[-1:]) for each in new)
            say(
                f"Requests to send to {self.url}: {len(new):,}, with about {asked:,} tokens in and {replied:,} out; "
                "a model that thinks first writes many more."
            )
        return new

    def reply(self, conversations: Sequence[Conversation], max_tokens: int) -> Replies:
        new = self.announce(conversations)
        is_whole = not new or self._send_all(new, max_tokens)
        found = {each: reply for each in conversations if (reply := self._store.get(each))}
        if not is_whole or _too_many_failed(found.values()):
            self._store.forget(each for each, reply in found.items() if _failure(reply))
            raise DapError(
                f"too many of {self.system.model}'s {len(found):,} replies hold no translation "
                f"({_listed(found.values())}); check the model and ⟦prompt⟧. The others are kept"
            )
        replies = [found[each] for each in conversations]
        if failures := _listed(replies):
            say(f"dap: warning: Of {len(replies):,} replies, these are not scored: {failures}.")
        self.revision = replies[-1].model if replies else ""
        texts = [None if _failure(each) else translation(each.content) for each in replies]
        return Replies(texts, texts.count(None), np.array([each.prompt_tokens for each in replies]))

    def _send_all(self, conversations: Sequence[Conversation], max_tokens: int) -> bool:
        """False if it stopped early, as too many replies were failures."""
        self._store.prepare()
        self._paid.clear()
        self._stopped.clear()
        first, *rest = conversations
        with self._client() as client:
            pool = ThreadPoolExecutor(AT_ONCE)
            try:
                # One goes ahead: it finds a wrong name or key, refused parameters, and whether the model thinks.
                replies = [self._ask(client.with_options(max_retries=FIRST_RETRIES), first, max_tokens)]
                futures = [pool.submit(self._ask, client, each, max_tokens) for each in rest]
                for future in tracked(as_completed(futures), "Translating", len(rest)):
                    replies.append(future.result())
                    if len(replies) % _FEWEST_TO_JUDGE == 0 and _too_many_failed(replies):
                        return False
                return True
            finally:
                self._stopped.set()
                pool.shutdown(cancel_futures=True)  # those under way are paid for, so their replies are awaited
                if paid := self._paid:
                    asked, replied = sum(each.prompt_tokens for each in paid), sum(each.reply_tokens for each in paid)
                    say(f"Requests answered: {len(paid):,}, with {asked:,} tokens in and {replied:,} out.")

    def _client(self) -> Any:
        """By default the client follows redirects, and takes proxies, keys and headers from the environment."""
        import openai

        def only_own_headers(request: Any) -> None:
            if self._stopped.is_set():
                raise openai.OpenAIError("stopped")  # ends the retries
            kept = {name: request.headers[name] for name in _KEPT_HEADERS if name in request.headers}
            request.headers.clear()
            request.headers.update(kept | {"host": request.url.netloc.decode(), "user-agent": "dap"})
            if self._key:
                request.headers["authorization"] = f"Bearer {self._key}"

        hooks = {"request": [only_own_headers]}
        return openai.OpenAI(
            base_url=self.url,
            api_key="unused",
            max_retries=RETRIES,
            timeout=openai.Timeout(REPLY_SECONDS, connect=_CONNECT_SECONDS),
            http_client=openai.DefaultHttpxClient(trust_env=False, follow_redirects=False, event_hooks=hooks),
        )

    def _ask(self, client: Any, conversation: Conversation, max_tokens: int) -> PaidReply:
        """Thinking counts towards the length limit, so a model that shows any gets room for it from then on."""
        limit = max_tokens + 2 * len(conversation[-1])  # room for a translation in any script
        had_room = self._thinks
        reply = self._request(client, conversation, limit + _THINKING_TOKENS if had_room else limit)
        is_cut = reply.finish == "length"
        if reply.thought or (is_cut and not reply.content.strip()):
            self._thinks = True
            if is_cut and not had_room:
                reply = self._request(client, conversation, limit + _THINKING_TOKENS)
        self._store.put(conversation, reply)
        return reply

    def _request(self, client: Any, conversation: Conversation, limit: int) -> PaidReply:
        import openai

        with self._lock:
            if self.system.sent[0] >= self.system.max_requests:
                raise DapError(
                    f"⟦max_requests⟧ is spent, as {self.system.model} had to be asked again with room to think; "
                    "run the same command again, which keeps the replies so far"
                )
            self.system.sent[0] += 1
        while True:
            length = [(name, limit) for name in _LIMITS if name not in self._refused][:1]
            settings = {name: value for name, value in [("temperature", 0), *length] if name not in self._refused}
            try:
                body = {"model": self.system.model, "messages": messages(conversation), **settings}
                reply = _paid_reply(client.post("/chat/completions", body=body, cast_to=object), conversation)
            except openai.APIStatusError as error:
                if error.code == "content_filter":  # Azure's answer to a prompt that it refuses
                    return PaidReply("", "refusal", False, 0, 0, "")
                named = {name for name in settings if name in error.message}
                if error.status_code not in (400, 422) or not named:
                    raise DapError(self._explained(error)) from None
                self._refused |= named
            except openai.APITimeoutError:
                raise DapError(
                    f"{self.url} did not answer in time; run again, which keeps the replies so far"
                ) from None
            except openai.APIConnectionError as error:
                cause = self._quoted(error.__cause__ or error)
                raise DapError(f"cannot reach {self.url} ({cause}); check ⟦url⟧. DaP uses no proxy") from None
            except (ValueError, LookupError, TypeError, AttributeError):
                raise DapError(f"{self.url} did not answer with a chat completion; check ⟦url⟧") from None
            else:
                self._paid.append(reply)
                return reply

    def _quoted(self, text: object) -> str:
        """One short line of a server's words, without the key."""
        shown = str(text).replace(self._key, "[key]") if self._key else str(text)
        return " ".join("".join(each if each.isprintable() else " " for each in shown).split())[:300]

    def _explained(self, error: Any) -> str:
        status, body = error.status_code, error.body
        if status in (401, 403):  # the server's own words may hold part of the key
            if not self._key:
                return f"{self.url} wants a key (status {status}); put it in {KEY}, as DaP reads no other variable"
            return f"{self.url} refused the key in {KEY} for {self.system.model} (status {status}); check both"
        if 300 <= status < 400:
            host = self._quoted(urlsplit(error.response.headers.get("location", "")).hostname or "another path")
            return f"{self.url} redirects to {host}, and text goes only where you name; give the final ⟦url⟧"
        advice = "run again later, which keeps the replies so far"
        if error.code == "insufficient_quota":
            advice = "add credit and run again, which keeps the replies so far"
        elif status in (404, 405):
            advice = "check ⟦engine⟧, and that ⟦url⟧ ends as the provider says, often in /v1"
        elif status < 500 and status not in (408, 409, 429):
            advice = "check ⟦engine⟧, and that the prompts fit the model's context"
        words = body.get("message", body) if isinstance(body, dict) else body
        return f"{self.url} answered with status {status} ({self._quoted(words or 'no reason')}); {advice}"
