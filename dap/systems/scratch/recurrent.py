"""A bidirectional recurrent encoder, and a recurrent decoder with attention."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from dap.systems.network import Decoder, Tokens, pad
from dap.systems.scratch.attention import Attention
from dap.systems.scratch.copying import Pointer
from dap.systems.scratch.vocabulary import PAD, SPECIAL, Vocabulary

_LEAST_CHANCE = 1e-12


@dataclass
class Memory:
    """A batch being decoded."""

    sources: Tensor  # [rows, tokens]
    states: Tensor  # [rows, tokens, width]
    keys: Tensor
    hidden: Tensor  # the decoder's: [1 or, with an LSTM's cell, 2; layers, rows, width]


class Recurrent(nn.Module):
    def __init__(self, vocabulary: Vocabulary, dropout: float) -> None:
        super().__init__()
        design, tokens = vocabulary.design, len(vocabulary.tokens)
        self.design, width, cell = design, design.width, nn.LSTM if design.architecture == "lstm" else nn.GRU
        self.embedding, self.drop = nn.Embedding(tokens, width), nn.Dropout(dropout)
        self.encoder = cell(width, width // 2, design.layers, batch_first=True, bidirectional=True)
        self.bridge, self.attention = nn.Linear(width, width), Attention(design.attention, width)
        self.decoder = cell(width * (1 + (design.attention == "bahdanau")), width, design.layers, batch_first=True)
        self.combine, self.output_bias = nn.Linear(2 * width, width), nn.Parameter(torch.zeros(vocabulary.outputs))
        nn.init.normal_(self.embedding.weight, std=width**-0.5)
        target_only = slice(len(SPECIAL), len(SPECIAL) + vocabulary.target_only)
        self.pointer = Pointer(width, target_only, tokens) if design.copy else None

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embedding

    def _embedded(self, tokens: Tensor) -> Tensor:
        return self.drop(self.embedding(tokens) * self.design.width**0.5)

    def remember(self, sources: Sequence[Tokens]) -> Memory:
        tokens, lengths = pad(sources, PAD, self.device), [len(source) for source in sources]
        packed = pack_padded_sequence(self._embedded(tokens), lengths, batch_first=True, enforce_sorted=False)
        output, last = self.encoder(packed)
        states, last = pad_packed_sequence(output, batch_first=True)[0], last[0] if isinstance(last, tuple) else last
        first = self.bridge(torch.cat([last[-2], last[-1]], 1)).tanh()
        hidden = first.repeat(1 + isinstance(self.decoder, nn.LSTM), self.design.layers, 1, 1)
        return Memory(tokens, states, self.attention.keys(states), hidden)

    def _recur(self, inputs: Tensor, memory: Memory) -> Tensor:
        if isinstance(self.decoder, nn.LSTM):
            states, last = self.decoder(inputs, tuple(memory.hidden))
            memory.hidden = torch.stack(last)
        else:
            states, last = self.decoder(inputs, memory.hidden[0])
            memory.hidden = last[None]
        return states

    def advance(self, given: Tensor, memory: Memory) -> tuple[Tensor, Tensor]:
        """[rows, steps] tokens -> [rows, steps, 2 x width] states with their contexts, and the attention."""
        embedded, padding = self._embedded(given), memory.sources == PAD
        if self.design.attention != "bahdanau":
            states = self._recur(embedded, memory)
            weights = self.attention(states, memory.keys, padding)
            return torch.cat([states, weights @ memory.states], 2), weights
        features, looks = [], []
        for token in embedded.split(1, 1):
            looks.append(self.attention(memory.hidden[0, -1, :, None], memory.keys, padding))
            context = looks[-1] @ memory.states
            features.append(torch.cat([self._recur(torch.cat([token, context], 2), memory), context], 2))
        return torch.cat(features, 1), torch.cat(looks, 1)

    def logits(self, features: Tensor, attention: Tensor, sources: Tensor) -> Tensor:
        """The arguments have a row for each step."""
        table = self.embedding.weight[: len(self.output_bias)]  # shared with the input, which helps on little text
        logits = linear(self.drop(self.combine(features).tanh()), table, self.output_bias)
        return self.pointer(features, logits, attention, sources).add(_LEAST_CHANCE).log() if self.pointer else logits

    def losses(self, sources: Sequence[Tokens], targets: Sequence[Tokens], seed: int) -> Iterator[Tensor]:
        torch.manual_seed(seed)
        memory, tokens = self.remember(sources), pad(targets, PAD, self.device)
        features, attention = self.advance(tokens[:, :-1], memory)
        rows, steps = (tokens[:, 1:] != PAD).nonzero().T
        logits = self.logits(features[rows, steps], attention[rows, steps], memory.sources[rows])
        loss = cross_entropy(logits, tokens[rows, steps + 1], reduction="sum")
        yield loss + (1 - self.pointer.reward(logits.exp())).sum() if self.pointer and self.design.reward else loss

    def encode(self, sources: Sequence[Tokens], steps: int) -> tuple[list[Tensor], Decoder]:
        memory = self.remember(sources)
        return [row[: len(source)] for row, source in zip(memory.states, sources, strict=True)], _Decoder(self, memory)


class _Decoder:
    def __init__(self, model: Recurrent, memory: Memory) -> None:
        self.model, self.memory = model, memory

    def step(self, tokens: Tensor) -> Tensor:
        features, attention = self.model.advance(tokens[:, None], self.memory)
        return self.model.logits(features[:, 0], attention[:, 0], self.memory.sources)

    def keep(self, rows: Tensor) -> None:
        old = self.memory
        self.memory = Memory(old.sources[rows], old.states[rows], old.keys[rows], old.hidden[:, :, rows])
