"""A recipe as anyone would write it in stock transformers and peft: the yardstick of the fine-tuning benchmarks."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from peft import LoraConfig, get_peft_model

from dap.systems.recipe import Recipe

DECODED_AT_ONCE, IGNORED = 32, -100


class PlainLoop:
    """`prompt` holds {text}. A language model gets it as a user's turn."""

    def __init__(self, name: str, prompt: str, recipe: Recipe) -> None:
        self.chats = not transformers.AutoConfig.from_pretrained(name).is_encoder_decoder
        kind = transformers.AutoModelForCausalLM if self.chats else transformers.AutoModelForSeq2SeqLM
        self.model: Any = kind.from_pretrained(name, dtype=torch.float32)
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name)
        self.prompt, self.recipe = prompt, recipe

    def _inputs(self, sources: Sequence[str], **settings: Any) -> Any:
        texts, settings = [self.prompt.format(text=source) for source in sources], settings | {"padding": True}
        if self.chats:
            turns = [[{"role": "user", "content": text}] for text in texts]
            texts = self.tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True)
            return self.tokenizer(texts, return_tensors="pt", padding_side="left", **settings)
        return self.tokenizer(
            texts, return_tensors="pt", truncation=True, max_length=self.recipe.max_tokens, **settings
        )

    def _batch(self, pairs: Sequence[tuple[str, str]]) -> Any:
        sources, targets = map(list, zip(*pairs, strict=True))
        if not self.chats:
            batch = self._inputs(sources, text_target=targets)
            batch["labels"][batch["labels"] == self.tokenizer.pad_token_id] = IGNORED
            return batch
        rows = []
        for source, target in zip(sources, self.tokenizer(targets, add_special_tokens=False).input_ids, strict=True):
            asked = self._inputs([source]).input_ids[0].tolist()
            answer = [*target[: self.recipe.max_tokens - 1], self.tokenizer.eos_token_id]
            rows.append({"input_ids": asked + answer, "labels": [IGNORED] * len(asked) + answer})
        return transformers.DataCollatorForSeq2Seq(self.tokenizer)(rows)

    def train(self, pairs: Sequence[tuple[str, str]], at_once: int | None = None) -> None:
        """A batch that would not fit the memory is taken `at_once` pairs at a time."""
        recipe, order = self.recipe, np.random.default_rng(0)
        torch.manual_seed(0)
        if recipe.method == "lora":
            adapters = LoraConfig(target_modules="all-linear", r=recipe.lora_rank, lora_alpha=recipe.lora_alpha)
            self.model = get_peft_model(self.model, adapters)
        weights = [weight for weight in self.model.train().parameters() if weight.requires_grad]
        optimiser = torch.optim.AdamW(weights, recipe.learning_rate, weight_decay=recipe.weight_decay)
        steps, at_once = recipe.epochs * math.ceil(len(pairs) / recipe.batch), at_once or recipe.batch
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

    def translate(self, sources: Sequence[str]) -> list[str]:
        """Greedily, in batches of like length."""
        order, found = sorted(set(sources), key=len), dict[str, str]()
        for at in range(0, len(order), DECODED_AT_ONCE):
            inputs = self._inputs(batch := order[at : at + DECODED_AT_ONCE])
            output = self.model.generate(**inputs, max_new_tokens=self.recipe.max_tokens, do_sample=False, num_beams=1)
            own = output[:, inputs.input_ids.shape[1] :] if self.chats else output
            found |= dict(zip(batch, self.tokenizer.batch_decode(own, skip_special_tokens=True), strict=True))
        return [found[source] for source in sources]
