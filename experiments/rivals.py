"""The benchmarks' yardsticks: DaP's work as anyone would write it with the stock libraries."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import torch
import transformers

from dap.systems.base import Conversation, messages
from dap.systems.recipe import Recipe

BATCH, IGNORED = 32, -100
T = TypeVar("T")


class PlainLoop:
    """The recipe, with padded batches. `prompt` holds {text}. A language model only replies."""

    def __init__(self, name: str, prompt: str, recipe: Recipe, precision: str = "float32") -> None:
        self.chats = not transformers.AutoConfig.from_pretrained(name).is_encoder_decoder
        kind = transformers.AutoModelForCausalLM if self.chats else transformers.AutoModelForSeq2SeqLM
        self.model: Any = kind.from_pretrained(name, dtype=precision)
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name)
        self.prompt, self.recipe = prompt, recipe

    def _chat_inputs(self, asked: Sequence[Conversation]) -> Any:
        texts = self.tokenizer.apply_chat_template([*map(messages, asked)], tokenize=False, add_generation_prompt=True)
        return self.tokenizer(texts, return_tensors="pt", padding=True, padding_side="left")

    def _inputs(self, sources: Sequence[str], **settings: Any) -> Any:
        texts = [self.prompt.format(text=source) for source in sources]
        longest = self.recipe.max_tokens
        return self.tokenizer(texts, return_tensors="pt", padding=True, truncation=True, max_length=longest, **settings)

    def _batch(self, pairs: Sequence[tuple[str, str]]) -> Any:
        sources, targets = map(list, zip(*pairs, strict=True))
        batch = self._inputs(sources, text_target=targets)
        batch["labels"][batch["labels"] == self.tokenizer.pad_token_id] = IGNORED
        return batch

    def train(self, pairs: Sequence[tuple[str, str]], at_once: int = BATCH) -> None:
        """An encoder-decoder, in full."""
        recipe = self.recipe
        order = np.random.default_rng(0)
        torch.manual_seed(0)
        weights = [weight for weight in self.model.train().parameters() if weight.requires_grad]
        optimiser = torch.optim.AdamW(weights, recipe.learning_rate, weight_decay=recipe.weight_decay)
        steps = recipe.epochs * math.ceil(len(pairs) / recipe.batch)
        schedule = transformers.get_linear_schedule_with_warmup(optimiser, math.ceil(steps * recipe.warmup), steps)
        for _ in range(recipe.epochs):
            shuffled = [pairs[at] for at in order.permutation(len(pairs))]
            for start in range(0, len(pairs), recipe.batch):
                batch = shuffled[start : start + recipe.batch]
                parts = [batch[at : at + at_once] for at in range(0, len(batch), at_once)]
                for part in parts:
                    (self.model(**self._batch(part)).loss / len(parts)).backward()
                torch.nn.utils.clip_grad_norm_(weights, recipe.clip)
                optimiser.step()
                schedule.step()
                optimiser.zero_grad()
        self.model.eval()

    def _generate(self, asked: Sequence[T], length: Callable[[T], int], encode: Callable[[list[T]], Any]) -> list[str]:
        """Greedily, in batches of like length."""
        order, found = sorted(dict.fromkeys(asked), key=length), dict[T, str]()
        for at in range(0, len(order), BATCH):
            inputs = encode(batch := order[at : at + BATCH])
            output = self.model.generate(**inputs, max_new_tokens=self.recipe.max_tokens, do_sample=False, num_beams=1)
            own = output[:, inputs.input_ids.shape[1] :] if self.chats else output
            found |= dict(zip(batch, self.tokenizer.batch_decode(own, skip_special_tokens=True), strict=True))
        return [found[each] for each in asked]

    def translate(self, sources: Sequence[str]) -> list[str]:
        return self._generate(sources, len, self._inputs)

    def reply(self, asked: Sequence[Conversation]) -> list[str]:
        return self._generate(asked, lambda turns: sum(map(len, turns)), self._chat_inputs)

    @torch.inference_mode()
    def features(self, segments: Sequence[str]) -> tuple[list[str], list[torch.Tensor]]:
        """The translations of segments in order of length, and each batch's mean states and step statistics."""
        texts, features = [], []
        for at in range(0, len(segments), BATCH):
            inputs = self._inputs(segments[at : at + BATCH])
            encoded, real = self.model.get_encoder()(**inputs), inputs.attention_mask[..., None]
            features.append((encoded.last_hidden_state * real).sum(1) / real.sum(1))
            settings = {"max_new_tokens": self.recipe.max_tokens, "output_logits": True}
            output = self.model.generate(**inputs, encoder_outputs=encoded, return_dict_in_generate=True, **settings)
            texts += self.tokenizer.batch_decode(output.sequences, skip_special_tokens=True)
            steps = []
            for logits in output.logits:
                log_p = logits.log_softmax(-1)
                first, second = log_p.topk(2).values.exp().T
                steps.append(torch.stack([1 - first, second - first, -(log_p.exp() * log_p).sum(-1)], 1))
            taken = (output.sequences[:, 1:] != self.tokenizer.pad_token_id)[..., None]
            features.append((torch.stack(steps, 1) * taken).sum(1) / taken.sum(1))
        return texts, features


def similarity(sources: list[str], translations: list[str]) -> torch.Tensor:
    from sentence_transformers import SentenceTransformer

    labse = SentenceTransformer("sentence-transformers/LaBSE")
    return labse.similarity_pairwise(labse.encode(sources), labse.encode(translations))
