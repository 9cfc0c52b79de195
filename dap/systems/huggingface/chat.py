"""Instruction-tuned language models: the prompt is a user's turn in the model's own chat template."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import MODEL_FOR_CAUSAL_LM_MAPPING, AutoModelForCausalLM

from dap.errors import DapError
from dap.systems import hub, search
from dap.systems.base import Conversation, Replies, messages
from dap.systems.causal import CausalNetwork, left_padded
from dap.systems.device import enough_memory, fast_precision
from dap.systems.fast.linear import arranged_weights
from dap.systems.framing import Framing, Source
from dap.systems.huggingface.translator import HuggingFaceTranslator
from dap.systems.network import Network, Tokens
from dap.systems.neural import in_batches
from dap.systems.recipe import Recipe, instruction
from dap.text.languages import Pair

# Some templates write today's date, which would move the scores from day to day.
_FIXED_DATE = "{% macro strftime_now(format) %}01 Jan 2025{% endmacro %}"
_ANSWER = "{answer}"
_CACHED_KEYS = 400_000_000  # of a batch's prompts; with their values, 1.6 GB in bfloat16
_MOST_ROWS = 256


class Chat(HuggingFaceTranslator):
    name = "a language model with a chat template"
    recipe, lora_learning_rate = Recipe(method="lora", learning_rate=2e-5, dropout=0.0), 2e-4
    architecture, takes_prompt = AutoModelForCausalLM, True

    @staticmethod
    def recognises(config: Any, tokenizer: Any) -> bool:
        decoder_only = type(config) in MODEL_FOR_CAUSAL_LM_MAPPING and not config.is_encoder_decoder
        return decoder_only and bool(tokenizer.chat_template) and tokenizer.is_fast

    def _conversation(self, *turns: str) -> str:
        """The turns and then, if the user's is the last, the cue for the model's."""
        settings = {"tokenize": False, "add_generation_prompt": len(turns) % 2 == 1, "enable_thinking": False}
        with hub.loading(self.tokenizer.name_or_path):
            template = _FIXED_DATE + self.tokenizer.get_chat_template()
            return self.tokenizer.apply_chat_template(messages(turns), chat_template=template, **settings)

    def _frame(self, pair: Pair) -> Framing:
        request = instruction(self.prompt, pair)
        asked = self._conversation(request)
        opening, _, closing = self._conversation(request, _ANSWER).rpartition(_ANSWER)
        self._head, _, self._tail = asked.partition("{text}")
        self._lead = opening[len(asked) :] if opening.startswith(asked) else ""  # of an answer, such as a space
        before, after, closers = super()._tokens([self._head, self._tail, closing.strip()])
        # A turn often ends with another token than a document does.
        ends = [token for token in closers[:1] if token in self.tokenizer.added_tokens_decoder]
        ends += [self.tokenizer.eos_token_id] * (self.tokenizer.eos_token_id is not None)
        if not (after and ends):
            raise DapError("the model's chat template does not mark where a turn ends; choose another --model")
        return Framing(before, after[:-1], after[-1:], tuple(ends))

    def _network(self, model: Any) -> Network:
        return CausalNetwork(model)

    def _adjust(self) -> None:
        listed = self.model.generation_config.eos_token_id
        more = listed if isinstance(listed, list) else [listed] * (listed is not None)
        self.framing = dataclasses.replace(self.framing, ends=tuple(dict.fromkeys([*self.framing.ends, *more])))

    def _cached_values(self) -> int:
        config = self.config.get_text_config()
        heads = getattr(config, "num_attention_heads", 1)
        width = config.hidden_size // heads * (getattr(config, "num_key_value_heads", None) or heads)
        return width * config.num_hidden_layers

    def _limit(self, max_tokens: int) -> int:
        """The prompt does not count towards `max_tokens`, but shares the model's positions with both sides."""
        if not self.positions:
            return max_tokens
        if (left := self.positions - len(self.framing.before) - len(self.framing.after)) < 4:
            raise DapError(f"the prompt fills the model's {self.positions:,} positions; shorten it")
        return min(max_tokens, left // 2)

    def _room(self, max_tokens: int) -> int:
        return self._limit(max_tokens)

    def _sources(self, segments: Sequence[str], max_tokens: int) -> list[Source]:
        """A token can span the segment's edge, such as the space before it, so the whole prompt is split at once."""
        sources, room, head = [], self._room(max_tokens), len(self._head)
        for segment in segments:
            text = self._head + segment + self._tail
            split = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
            tokens = split.input_ids
            first = sum(stop <= head and start < head for start, stop in split.offset_mapping)
            past = max(first, sum(start < head + len(segment) for start, _ in split.offset_mapping))
            kept = min(past, first + room)
            sources.append(Source(tokens[:kept] + tokens[past:-1], slice(first, kept), kept < past))
        return sources

    def _following(self, context: str, texts: Sequence[str]) -> list[Tokens]:
        """Each text's tokens as they are after the context; alone, many tokenizers would start it with a space."""
        known, *joined = super()._tokens([context, *(context + text for text in texts)])
        alone = super()._tokens
        return [
            tokens[len(known) :] if tokens[: len(known)] == known else alone([text])[0]
            for tokens, text in zip(joined, texts, strict=True)
        ]

    def _tokens(self, texts: Sequence[str], target: bool = False) -> list[Tokens]:
        return self._following(self._tail, [self._lead + text for text in texts]) if target else super()._tokens(texts)

    def single_tokens(self, words: Sequence[str]) -> np.ndarray:
        """As they are inside a sentence, after a space."""
        split = self._following("a", [f" {word}" for word in words])
        return np.array([len(tokens) == 1 and tokens[0] != self.unknown for tokens in split], bool)

    def _text(self, tokens: Tokens) -> str:
        return super()._text([token for token in tokens if token not in self.framing.ends]).strip()

    @property
    def reply_precision(self) -> str:
        return fast_precision(self.device)

    def prompts(self, conversations: Sequence[Conversation]) -> list[Tokens]:
        return super()._tokens([self._conversation(*turns) for turns in conversations])

    @enough_memory()
    def reply(self, conversations: Sequence[Conversation], max_tokens: int) -> Replies:
        prompts, precision = self.prompts(conversations), self.reply_precision
        longest = max(map(len, prompts), default=0)
        if self.positions and longest >= self.positions:
            raise DapError(
                f"a prompt of {longest:,} tokens passes the model's {self.positions:,} positions; "
                "show fewer --examples, or split the longest segments"
            )
        limit = min(max_tokens, self.positions - longest) if self.positions else max_tokens

        def decode(batch: Sequence[Tokens]) -> list[Tokens]:
            decoder = self.network.encode(batch, limit + 1)[1]
            return search.greedy(decoder, len(batch), self.framing, limit, self.device, statistics=False)[0]

        # Every prompt ends with the cue, whose last token the search gives.
        sources = [Source(prompt[:-1], slice(0), False) for prompt in prompts]
        autocast = torch.autocast(self.model.device.type, torch.bfloat16, enabled=precision == "bfloat16")
        with arranged_weights(self.model, precision), autocast:
            found = in_batches(sources, _MOST_ROWS, decode, _CACHED_KEYS // self._cached_values())
        texts = [self._text(tokens) for tokens in found]
        return Replies(texts, int(self._cut(sources, found).sum()), np.array([len(each) for each in prompts]))

    def _beam(self, sources: Sequence[Tokens], width: int, limit: int) -> list[Tokens]:
        tokens, mask = left_padded([source + self.framing.start for source in sources], torch.device(self.device))
        settings = self._beam_settings(width, limit, pad_token_id=self.framing.ends[0])
        output = self.model.generate(input_ids=tokens, attention_mask=mask, generation_config=settings)
        return output[:, tokens.shape[1] :].tolist()


FAMILY = Chat
