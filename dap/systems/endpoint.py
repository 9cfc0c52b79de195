"""A language model behind an OpenAI-compatible chat endpoint. docs/engines.md states what is sent, kept and retried."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from dap.errors import DapError
from dap.progress import say
from dap.systems.base import Conversation, Replies, System
from dap.systems.consent import Requests, ask_consent
from dap.systems.paid import PaidReply, ReplyStore
from dap.systems.protocol import about_tokens, context_overrun, failure
from dap.systems.replies import translation
from dap.systems.sending import Sender

_MOST_FAILURES = 0.2  # a share of the replies. With more left out, the rest would not stand for the text.
_FEWEST_TO_JUDGE = 50  # replies

_Found = Mapping[Conversation, PaidReply]


def _listed(replies: Collection[PaidReply]) -> str:
    """The failures among them."""
    return ", ".join(f"{count:,} {kind}" for kind, count in Counter(map(failure, replies)).most_common() if kind)


def _too_many_failed(found: _Found) -> bool:
    return sum(bool(failure(each)) for each in found.values()) > _MOST_FAILURES * len(found)


class Endpoint:
    """A `ChatModel`. It sends nothing that it has a stored reply to."""

    device = "endpoint"
    precision = "unknown"

    def __init__(self, system: System) -> None:
        assert system.url
        self.system = system
        self.url = system.url
        self.revision = ""
        self._store = ReplyStore(self.url, system.model)
        self._sender = Sender(system, self.url, self._store)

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
            asked = sum(map(about_tokens, new))
            replied = sum(about_tokens(each[-1:]) for each in new)
            say(
                f"Requests to send to {self.url}: {len(new):,}, with about {asked:,} tokens in and {replied:,} out; "
                "a model that thinks first writes many more."
            )
            ask_consent(Requests(self.url, len(new), asked, replied))
        return new

    def reply(self, conversations: Sequence[Conversation], max_tokens: int) -> Replies:
        new = self.announce(conversations)
        while True:  # sending stops early on a bad sign, which the replies then under way may clear
            if new:
                self._send(new, max_tokens)
            self._check_one_model()
            found = self._stored(conversations)
            self._check_whole_prompts(found)
            self._check_failures(found)
            if not (new := [each for each in new if each not in found]):
                break
        replies = [found[each] for each in conversations]
        if failures := _listed(replies):
            say(f"dap: warning: Of {len(replies):,} replies, these are not scored: {failures}.")
        self.revision = next((each.model for each in replies if not failure(each)), "")
        texts = [None if failure(each) else translation(each.content) for each in replies]
        return Replies(texts, texts.count(None), np.array([each.prompt_tokens for each in replies]))

    def _stored(self, conversations: Iterable[Conversation]) -> _Found:
        return {each: reply for each in conversations if (reply := self._store.get(each))}

    def _send(self, conversations: Sequence[Conversation], max_tokens: int) -> None:
        with self._store.claimed():
            new = [each for each in conversations if self._store.get(each) is None]  # another command may have asked

            def goes_on(count: int) -> bool:
                """Asked after the first reply, and then ever more seldom, so that a lost cause is not paid in full."""
                if count != 1 and count / _FEWEST_TO_JUDGE not in (1, 2, 4, 8, 16, 32, 64):
                    return True
                found = self._stored(new)
                has_failed = count > 1 and _too_many_failed(found)
                return not (has_failed or context_overrun(found) or len(set(self._models().values())) > 1)

            self._sender.send(new, max_tokens, goes_on)

    def _models(self) -> dict[Conversation, str]:
        """Which model gave each reply that this command uses. A filter's refusal need not name the model."""
        found = self._stored(self.system.announced)
        return {each: reply.model for each, reply in found.items() if reply.model and not failure(reply)}

    def _check_one_model(self) -> None:
        """A gain over another model's replies would be false."""
        models = self._models()
        if len(set(models.values())) < 2:
            return
        latest = models[max(models, key=self._store.written)]
        earlier = [each for each, model in models.items() if model != latest]
        place = self._store.set_aside(earlier)
        raise DapError(
            f"{self.url} now answers for {self.system.model} with {latest!r}, but earlier replies are those of "
            f"{models[earlier[0]]!r}, and two models cannot be compared; run again to ask for those {len(earlier):,} "
            f"anew. They have been moved to {place}"
        )

    def _check_whole_prompts(self, found: _Found) -> None:
        if context := context_overrun(found):
            self._store.forget(each for each, reply in found.items() if reply.prompt_tokens > 0.8 * context)
            raise DapError(
                f"{self.url} cuts long prompts to about {context:,} tokens, so the model does not see every match; "
                "give it a longer context (for Ollama, OLLAMA_CONTEXT_LENGTH), or lower ⟦examples⟧"
            )

    def _check_failures(self, found: _Found) -> None:
        if _too_many_failed(found):
            self._store.forget(each for each, reply in found.items() if failure(reply))
            raise DapError(
                f"too many of {self.system.model}'s {len(found):,} replies hold no translation "
                f"({_listed(found.values())}); check the model and ⟦prompt⟧. Any others are kept"
            )
