"""Any encoder-decoder of transformers, through its own forward pass."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutput, Seq2SeqLMOutput

from dap.systems.fast.loss import logits_of, summed_cross_entropy
from dap.systems.network import IGNORED, Decoder, Tokens, pad

_CACHE = "cache" if "cache" in Seq2SeqLMOutput.__annotations__ else "past_key_values"  # renamed within transformers 5


def encoder_inputs(model: Any, sources: Sequence[Tokens]) -> dict[str, Tensor]:
    return {
        "input_ids": pad(sources, model.config.pad_token_id, model.device),
        "attention_mask": pad([[1] * len(source) for source in sources], 0, model.device),
    }


class StockNetwork:
    def __init__(self, model: Any, pairs_a_part: int = 8) -> None:
        self.model, self.pairs_a_part = model, pairs_a_part

    def losses(self, sources: Sequence[Tokens], targets: Sequence[Tokens], seed: int) -> Iterator[Tensor]:
        """Parts of like length waste less on padding, and their gradients add up to the whole batch's."""
        torch.manual_seed(seed)
        model = self.model
        order = sorted(range(len(sources)), key=lambda i: len(sources[i]) + len(targets[i]))
        for at in range(0, len(order), self.pairs_a_part):
            part = order[at : at + self.pairs_a_part]
            given = pad([targets[i][:-1] for i in part], model.config.pad_token_id, model.device)
            labels = pad([targets[i][1:] for i in part], IGNORED, model.device)
            inputs = encoder_inputs(model, [sources[i] for i in part])
            with logits_of(model, labels != IGNORED):
                logits = model(**inputs, decoder_input_ids=given, use_cache=False).logits
            yield summed_cross_entropy(logits[0], labels[labels != IGNORED])

    def encode(self, sources: Sequence[Tokens], steps: int) -> tuple[list[Tensor], Decoder]:
        inputs = encoder_inputs(self.model, sources)
        states = self.model.get_encoder()(**inputs).last_hidden_state
        each = [row[: len(source)] for row, source in zip(states, sources, strict=True)]
        return each, _StockDecoder(self.model, states, inputs["attention_mask"])


class _StockDecoder:
    def __init__(self, model: Any, states: Any, mask: Tensor) -> None:
        self.model, self.states, self.mask = model, states, mask
        self.cache: Any = None

    def step(self, tokens: Tensor) -> Tensor:
        output = self.model(
            encoder_outputs=BaseModelOutput(last_hidden_state=self.states),
            attention_mask=self.mask,
            decoder_input_ids=tokens[:, None],
            use_cache=True,
            **{_CACHE: self.cache},
        )
        self.cache = output[_CACHE]
        return output.logits[:, -1]

    def keep(self, rows: Tensor) -> None:
        self.states, self.mask = self.states[rows], self.mask[rows]
        self.cache.reorder_cache(rows)
