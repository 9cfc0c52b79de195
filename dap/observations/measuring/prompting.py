"""Translating pairs with a language model, local or behind an endpoint, and scoring what it replies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dap.adaptation.matches import Pairs, Shown, conversation
from dap.metrics.chrf import chrf
from dap.progress import say
from dap.systems import ChatModel
from dap.systems.base import Conversation, Replies
from dap.systems.endpoint import Endpoint
from dap.systems.recipe import Recipe
from dap.text.languages import Pair
from dap.text.system_output import decode_output


@dataclass(frozen=True)
class Prompt:
    turns: Conversation
    reference: str


def prompts(pairs: Pairs, shown: Sequence[Shown], pair: Pair, recipe: Recipe) -> list[Prompt]:
    both = zip(pairs, shown, strict=True)
    return [Prompt(conversation(source, each, pair, recipe), reference) for (source, reference), each in both]


def ask(model: ChatModel, asked: Sequence[Prompt], recipe: Recipe) -> Replies:
    replies = model.reply([each.turns for each in asked], recipe.max_tokens)
    if not isinstance(model, Endpoint):
        return replies
    texts = [text or "" for text in replies.texts]
    plain, warnings = decode_output(texts, [each.reference for each in asked], f"the replies of {model.system.model}")
    for warning in warnings:
        say(f"dap: warning: {warning}")
    return replace(replies, texts=[own and text for own, text in zip(replies.texts, plain, strict=True)])


def chrf_of(texts: Sequence[str | None], references: Sequence[str]) -> np.ndarray:
    """[segments], and NaN where an endpoint gave no translation."""
    scores = chrf([text or "" for text in texts], references).segments
    return np.where([text is None for text in texts], np.nan, scores)
