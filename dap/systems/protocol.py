"""What an OpenAI-compatible server's answer means. Each server words the protocol a little differently."""

import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import numpy as np

from dap.systems.base import Conversation
from dap.systems.paid import PaidReply
from dap.systems.replies import has_thinking, translation

_BYTES_A_TOKEN = 4
_TOKENS_A_TURN = 4
_SMALLEST_CONTEXT = 400  # tokens; a lower count is not that of a full context
_FILTERED = re.compile(r"content[ _](filter|policy|management|exists risk)|usage policy|inappropriate content", re.I)
_FAILED_FINISHES = {
    "refused": re.compile("refusal|content_filter|safety|recitation|prohibited|blocklist"),
    "cut at the length limit": re.compile("length|model_length|max_tokens"),
    "broken off": re.compile("error|abort|tool_calls|function_call|insufficient_system_resource"),
}


def about_tokens(turns: Sequence[str]) -> int:
    return sum(len(turn.encode()) // _BYTES_A_TOKEN + _TOKENS_A_TURN for turn in turns)


def failure(reply: PaidReply) -> str | None:
    """Why the reply holds no translation. Gemini adds its cause to a reason, as in "content_filter: RECITATION"."""
    for kind, reasons in _FAILED_FINISHES.items():
        if reasons.match(reply.finish.lower()):
            return kind
    return None if translation(reply.content) else "empty"


def paid_reply(body: Any, conversation: Conversation) -> PaidReply:
    """Servers leave out what they please, so only a message or a reason for its lack is required."""
    choice = body["choices"][0]
    finish = choice.get("finish_reason")
    message = (choice.get("message") or {}) if finish else choice["message"]
    content = message.get("content") or ""
    if not isinstance(content, str):  # in parts, of which some may be thinking
        content = "".join(part["text"] for part in content if part["type"] == "text")
    usage = body.get("usage") or {}
    asked = int(usage.get("prompt_tokens") or about_tokens(conversation))
    replied = int(usage.get("completion_tokens") or about_tokens([content]))
    unlisted = max(0, int(usage.get("total_tokens") or 0) - asked - replied)  # Gemini's thinking shows only here
    hidden = unlisted or (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    return PaidReply(
        content=content.encode(errors="replace").decode(),
        finish="refusal" if message.get("refusal") else str(finish or "stop"),
        thought=bool(hidden or message.get("reasoning_content") or message.get("reasoning") or has_thinking(content)),
        prompt_tokens=asked,
        reply_tokens=replied + unlisted,
        model=str(body.get("model") or ""),
    )


@dataclass(frozen=True)
class Fault:
    """An answer that is an error."""

    status: int
    code: str
    words: str
    wait: float | None  # seconds, where the server names them

    @property
    def is_filter(self) -> bool:
        """Whether it refuses this one prompt for its content."""
        return self.status in (400, 422) and bool(_FILTERED.search(f"{self.code} {self.words}"))

    @property
    def lacks_credit(self) -> bool:
        return self.status == 402 or self.code == "insufficient_quota"

    @property
    def may_pass(self) -> bool:
        return not self.lacks_credit and (self.status in (408, 409, 429) or self.status >= 500)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return None


def fault(status: int, body: Any, headers: Mapping[str, str]) -> Fault | None:
    """None for an answer that is no error. A gateway sends its provider's error with status 200, and the code in it."""
    if isinstance(body, list) and body:
        body = body[0]
    if status < 300 and not (isinstance(body, dict) and body.get("error") and not body.get("choices")):
        return None
    if isinstance(body, dict):
        body = body.get("error") or body.get("detail") or body
    details = body if isinstance(body, dict) else {}
    code = str(details.get("code") or "")
    if status < 300:
        status = int(code) if re.fullmatch("[45][0-9][0-9]", code) else 502
    return Fault(status, code, str(details.get("message") or body or "no reason"), _retry_after(headers))


def context_overrun(replies: Mapping[Conversation, PaidReply]) -> int | None:
    """About the count of tokens at which the server cuts prompts without saying so, as Ollama does. None if it doesn't.

    Either it counted fewer tokens than a prompt has words, or its counts stop growing with the prompts' length.
    """
    counts = []  # by our estimate, and by the server's
    for turns, reply in replies.items():
        estimate = about_tokens(turns)
        if reply.prompt_tokens < _SMALLEST_CONTEXT or reply.prompt_tokens == estimate:
            continue
        if reply.prompt_tokens < sum(len(turn.split()) for turn in turns):
            return reply.prompt_tokens
        counts.append((estimate, reply.prompt_tokens))
    if len(counts) < 50:
        return None
    *shorter, longest = (np.median(tenth, axis=0) for tenth in np.array_split(sorted(counts), 10))
    for tenth in shorter:
        grown, counted = longest / tenth - 1
        if grown > 0.15 and counted < grown / 4:
            return int(longest[1])
    return None
