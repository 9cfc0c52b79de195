"""Instruction-tuned language models: the prompt is a user's turn in the model's own chat template."""

import dataclasses
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import torch
import transformers

from dap.errors import DapError
from dap.systems import hub, replies, search
from dap.systems.base import Conversation, Replies, messages
from dap.systems.causal import CausalNetwork, left_padded
from dap.systems.device import enough_memory, fast_precision
from dap.systems.fast.linear import decoding_layers
from dap.systems.framing import Framing, Source, language_code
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
_STAND_IN = "\ufdd0"  # for a special token's name while a template is filled; Unicode keeps it out of all text


def _architecture(config: Any) -> Any:
    """The class that loads a decoder-only model, alone or inside a multimodal one; None for any other."""
    if config.is_encoder_decoder:
        return None
    if type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        return transformers.AutoModelForCausalLM
    if type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING:
        return transformers.AutoModelForImageTextToText
    return None


class Chat(HuggingFaceTranslator):
    name = "a language model with a chat template"
    recipe, lora_learning_rate = Recipe(method="lora", learning_rate=2e-5, dropout=0.0), 2e-4
    takes_prompt = True
    template_settings: ClassVar[dict[str, Any]] = {"enable_thinking": False}
    cue = ""  # added to the template's own, to turn off thinking that it has no setting for
    _in_parts = False  # whether the template takes a turn only as a list of parts

    @staticmethod
    def recognises(config: Any, tokenizer: Any) -> bool:
        return bool(_architecture(config) and tokenizer.chat_template and tokenizer.is_fast)

    def _read_model(self, name: str, device: str) -> Any:
        """Weights that are stored in 16 bits stay in 16, where the device is fast at that."""
        stored = self.config.dtype or self.config.get_text_config().dtype
        precision = fast_precision(device) if stored in (torch.bfloat16, torch.float16) else "float32"
        return hub.read_model(name, _architecture(self.config), precision)

    def _messages(self, turns: Sequence[str]) -> list[dict[str, Any]]:
        if self._in_parts:
            return [each | {"content": [{"type": "text", "text": each["content"]}]} for each in messages(turns)]
        return messages(turns)

    def messages(self, segment: str) -> list[dict[str, Any]]:
        """The user's turn, as `apply_chat_template` takes it."""
        return self._messages([self._request.replace("{text}", segment)])

    def _conversation(self, *turns: str) -> str:
        """The turns and then, if the user's is the last, the cue for the model's."""
        asking = len(turns) % 2 == 1
        with hub.loading(self.base_name):
            text = self.tokenizer.apply_chat_template(
                self._messages(turns),
                chat_template=_FIXED_DATE + self.tokenizer.get_chat_template(),
                tokenize=False,
                add_generation_prompt=asking,
                **self.template_settings,
            )
        return text + self.cue if asking else text

    def _ask(self, pair: Pair) -> str:
        """The user's turn, with `{text}` for the segment."""
        try:  # a multimodal model's template may fail on a plain string, or leave it out
            self._in_parts = "{text}" not in self._conversation("{text}")
        except DapError:
            self._in_parts = True
        return instruction(self.prompt, pair)

    def _frame(self, pair: Pair) -> Framing:
        self._request = self._ask(pair)
        asked = self._conversation(self._request)
        opening, _, closing = self._conversation(self._request, _ANSWER).rpartition(_ANSWER)
        self._lead = opening[len(asked) :] if opening.startswith(asked) else ""  # of an answer, such as a space
        if "<|channel|>" in self._lead:  # gpt-oss, which is sent straight to its final channel
            self.cue, self._lead = self._lead, ""
        elif asked.rstrip().endswith("<think>"):  # DeepSeek's, which is closed at once
            self.cue, self._lead = "\n</think>\n\n", ""
        self._head, _, self._tail = (asked + self.cue).partition("{text}")
        before, after, closers = map(self._markup_tokens, (self._head, self._tail, closing.strip()))
        # A turn often ends with another token than a document does.
        ends = [token for token in closers[:1] if token in self.tokenizer.added_tokens_decoder]
        if self.tokenizer.eos_token_id is not None:
            ends.append(self.tokenizer.eos_token_id)
        if not (after and ends):
            raise DapError("the model's chat template does not mark where a turn ends; choose another ⟦model⟧")
        return Framing(before, after[:-1], after[-1:], tuple(ends))

    def _network(self, model: Any) -> Network:
        return CausalNetwork(model)

    def _adjust(self) -> None:
        listed = self.model.generation_config.eos_token_id
        ends = [*self.framing.ends, *(listed if isinstance(listed, list) else [listed])]
        ends = [token for token in dict.fromkeys(ends) if token is not None]
        self.framing = dataclasses.replace(self.framing, ends=tuple(ends))
        if self.config.get_text_config() is not self.config:
            used = {*self.model.get_decoder().modules(), self.model.get_output_embeddings()}
            layers = ((name, each) for name, each in self.model.named_modules() if isinstance(each, torch.nn.Linear))
            self.unused_layers = [name for name, layer in layers if layer not in used]

    def _cached_values(self) -> int:
        config = self.config.get_text_config()
        heads = getattr(config, "num_attention_heads", 1)
        width = config.hidden_size // heads * (getattr(config, "num_key_value_heads", None) or heads)
        return width * config.num_hidden_layers

    def limit(self, max_tokens: int) -> int:
        """The prompt does not count towards `max_tokens`, but shares the model's positions with both sides."""
        if not self.positions:
            return max_tokens
        if (left := self.positions - len(self.framing.before) - len(self.framing.after)) < 4:
            raise DapError(f"the prompt fills the model's {self.positions:,} positions; shorten it")
        return min(max_tokens, left // 2)

    def _room(self, max_tokens: int) -> int:
        return self.limit(max_tokens)

    def _sources(self, segments: Sequence[str], max_tokens: int) -> list[Source]:
        """A token can span the segment's edge, such as the space before it, so the whole prompt is split at once."""
        sources, room, head = [], self._room(max_tokens), len(self._head)
        for segment in segments:
            text = self._head + segment + self._tail
            split = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
            tokens = split.input_ids
            first = sum(stop <= head and start < head for start, stop in split.offset_mapping)
            past = max(first, sum(start < head + len(segment) for start, _ in split.offset_mapping))
            own = self._spelt_out(tokens[first:past])
            kept = tokens[:first] + own[:room]
            sources.append(Source(kept + tokens[past:-1], slice(first, len(kept)), len(own) > room))
        return sources

    def _following(self, context: str, texts: Sequence[str]) -> list[Tokens]:
        """Each text's tokens as they are after the context; alone, many tokenizers would start it with a space."""
        known, joined = self._markup_tokens(context), (self._markup_tokens(context + text) for text in texts)
        return [
            tokens[len(known) :] if tokens[: len(known)] == known else self._markup_tokens(text)
            for tokens, text in zip(joined, texts, strict=True)
        ]

    @cached_property
    def _special_names(self) -> re.Pattern[str]:
        names = [*self._special.values(), self.tokenizer.unk_token, _STAND_IN]
        return re.compile("|".join(map(re.escape, filter(None, names))))

    def _spelling(self, name: str) -> Tokens:
        """Its first character goes apart from the rest, so that the tokenizer cannot find it again."""
        return [token for part in self._following("\n", [name[:1], name[1:]]) for token in part]

    def _tokens(self, texts: Sequence[str], target: bool = False) -> list[Tokens]:
        """Of answers; `_sources` splits the sources."""
        markup = self._lead.rstrip(" ")  # a space after it joins the answer's first word
        answers = self._following(self._tail + markup, [self._lead[len(markup) :] + text for text in texts])
        lead = self._following(self._tail, [markup])[0]
        return [lead + self._spelt_out(own) for own in answers]

    def single_tokens(self, words: Sequence[str]) -> np.ndarray:
        """As they are inside a sentence, after a space."""
        split = self._following("a", [f" {word}" for word in words])
        return np.array([len(tokens) == 1 and tokens[0] != self.unknown for tokens in split], bool)

    def _text(self, tokens: Tokens) -> str:
        """Without any thinking, whose marks may be special tokens."""
        reply = self.tokenizer.decode([token for token in tokens if token not in self.framing.ends])
        return self._special_names.sub("", replies.translation(reply) or "").strip()

    def prompts(self, conversations: Sequence[Conversation]) -> list[Tokens]:
        """Special tokens' names in the turns are text, so a stand-in keeps them apart from the template's own."""
        names, prompts = self._special_names, []
        for turns in conversations:
            first, *parts = self._conversation(*(names.sub(_STAND_IN, turn) for turn in turns)).split(_STAND_IN)
            tokens, found = self._markup_tokens(first), (name for turn in turns for name in names.findall(turn))
            for name, rest in zip(found, self._following("\n", parts), strict=False):
                tokens += self._spelling(name) + rest
            prompts.append(tokens)
        return prompts

    @enough_memory()
    def reply(self, conversations: Sequence[Conversation], max_tokens: int) -> Replies:
        prompts = self.prompts(conversations)
        longest = max(map(len, prompts), default=0)
        if self.positions and longest >= self.positions:
            raise DapError(
                f"a prompt of {longest:,} tokens passes the model's {self.positions:,} positions; "
                "show fewer ⟦examples⟧, or split the longest segments"
            )
        limit = min(max_tokens, self.positions - longest) if self.positions else max_tokens

        def decode(batch: Sequence[Tokens], stepped: search.Stepped) -> list[Tokens]:
            decoder = self.network.encode(batch, limit + 1)[1]
            return search.greedy(
                decoder, len(batch), self.framing, limit, self.device, statistics=False, stepped=stepped
            )[0]

        # Every prompt ends with the cue, whose last token the search gives.
        sources = [Source(prompt[:-1], slice(0, 0), False) for prompt in prompts]
        with decoding_layers(self.model, self.precision):
            found = in_batches(sources, _MOST_ROWS, _CACHED_KEYS // self._cached_values(), decode)
        texts = [self._text(tokens) for tokens in found]
        return Replies(texts, int(self._cut(sources, found).sum()), np.array([len(each) for each in prompts]))

    def _beam(self, sources: Sequence[Tokens], width: int, limit: int) -> list[Tokens]:
        tokens, mask = left_padded([source + self.framing.start for source in sources], torch.device(self.device))
        settings = self._beam_settings(width, limit, pad_token_id=self.framing.ends[0])
        output = self.model.generate(input_ids=tokens, attention_mask=mask, generation_config=settings)
        return output[:, tokens.shape[1] :].tolist()


class TranslateGemma(Chat):
    """Its template holds the prompt, and takes the segment with two codes from a table of its own."""

    name, takes_prompt = "TranslateGemma", False

    @staticmethod
    def recognises(config: Any, tokenizer: Any) -> bool:
        return Chat.recognises(config, tokenizer) and "source_lang_code" in str(tokenizer.chat_template)

    def _ask(self, pair: Pair) -> str:
        if self.prompt:
            raise DapError("TranslateGemma's prompt is fixed by its chat template; leave the prompt out")
        codes = re.findall(r"""["']([a-z]{2,3}(?:-\w+)*)["']\s*:""", self.tokenizer.get_chat_template())
        self._codes = {
            "source_lang_code": language_code(pair.source, codes, self.warnings, target=False),
            "target_lang_code": language_code(pair.target, codes, self.warnings),
        }
        return "{text}"

    def _messages(self, turns: Sequence[str]) -> list[dict[str, Any]]:
        asked, *answer = messages(turns)
        return [{"role": "user", "content": [{"type": "text", "text": asked["content"], **self._codes}]}, *answer]
