"""A bidirectional recurrent encoder, and a recurrent decoder with attention."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from dap.systems.network import Decoder, Tokens, pad
from dap.systems.scratch.vocabulary import PAD, SPECIAL, Vocabulary

_LEAST_CHANCE = 1e-12


class Attention(nn.Module):
    """Of decoder states h over encoder states s.

        dot: h . s      general: h . W s      concat and bahdanau: v . tanh(U h + W s)

    Bahdanau's differs from Luong's concat in when it is taken: before the decoder's step, not after it.
    """

    def __init__(self, kind: str, width: int) -> None:
        super().__init__()
        self.additive = kind in ("bahdanau", "concat")
        self.keys = nn.Identity() if kind == "dot" else nn.Linear(width, width, bias=False)
        if self.additive:
            self.queries, self.energy = nn.Linear(width, width, bias=False), nn.Linear(width, 1, bias=False)

    def forward(self, states: Tensor, keys: Tensor, padding: Tensor) -> Tensor:
        """[rows, steps, width], `self.keys` of [rows, tokens, width], and [rows, tokens] -> [rows, steps, tokens]"""
        if self.additive:
            scores = self.energy((self.queries(states)[:, :, None] + keys[:, None]).tanh_())[..., 0]
        else:
            scores = states @ keys.transpose(1, 2)
        return scores.masked_fill(padding[:, None], -torch.inf).softmax(-1)


class Pointer(nn.Module):
    """Park and Cha's pointer-generator: copy from the source, generate, or take a token that only targets have."""

    def __init__(self, width: int, target_only: slice, tokens: int) -> None:
        super().__init__()
        self.target_only, self.tokens = target_only, tokens
        self.gate = nn.Sequential(nn.Linear(2 * width, width), nn.Tanh(), nn.Linear(width, 3))

    def forward(self, features: Tensor, logits: Tensor, attention: Tensor, sources: Tensor) -> Tensor:
        """A row for each step: state and context, output logits, attention over `sources` -> [steps, tokens] chances"""
        only = logits[:, self.target_only]
        copy, generate, special = self.gate(features).softmax(-1).split(1, -1)
        if not only.shape[1]:
            generate = generate + special
        mixed = nn.functional.pad(generate * logits.softmax(-1), (0, self.tokens - logits.shape[1]))
        mixed[:, self.target_only] += special * only.softmax(-1)
        return mixed.scatter_add_(1, sources, copy * attention)

    def reward(self, chances: Tensor) -> Tensor:
        """[steps]: the probability given to the tokens that only targets have."""
        return chances[:, self.target_only].sum(1)


@dataclass
class _Batch:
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

    def remember(self, sources: Sequence[Tokens]) -> _Batch:
        tokens, lengths = pad(sources, PAD, self.device), [len(source) for source in sources]
        packed = pack_padded_sequence(self._embedded(tokens), lengths, batch_first=True, enforce_sorted=False)
        output, last = self.encoder(packed)
        states, last = pad_packed_sequence(output, batch_first=True)[0], last[0] if isinstance(last, tuple) else last
        first = self.bridge(torch.cat([last[-2], last[-1]], 1)).tanh()
        hidden = first.repeat(1 + isinstance(self.decoder, nn.LSTM), self.design.layers, 1, 1)
        return _Batch(tokens, states, self.attention.keys(states), hidden)

    def _recur(self, inputs: Tensor, batch: _Batch) -> Tensor:
        if isinstance(self.decoder, nn.LSTM):
            states, last = self.decoder(inputs, tuple(batch.hidden))
            batch.hidden = torch.stack(last)
        else:
            states, last = self.decoder(inputs, batch.hidden[0])
            batch.hidden = last[None]
        return states

    def advance(self, given: Tensor, batch: _Batch) -> tuple[Tensor, Tensor]:
        """[rows, steps] tokens -> [rows, steps, 2 x width] states with their contexts, and the attention."""
        embedded, padding = self._embedded(given), batch.sources == PAD
        if self.design.attention != "bahdanau":
            states = self._recur(embedded, batch)
            weights = self.attention(states, batch.keys, padding)
            return torch.cat([states, weights @ batch.states], 2), weights
        features, looks = [], []
        for token in embedded.split(1, 1):
            looks.append(self.attention(batch.hidden[0, -1, :, None], batch.keys, padding))
            context = looks[-1] @ batch.states
            features.append(torch.cat([self._recur(torch.cat([token, context], 2), batch), context], 2))
        return torch.cat(features, 1), torch.cat(looks, 1)

    def logits(self, features: Tensor, attention: Tensor, sources: Tensor) -> Tensor:
        """The arguments have a row for each step."""
        table = self.embedding.weight[: len(self.output_bias)]  # shared with the input, which helps on little text
        logits = linear(self.drop(self.combine(features).tanh()), table, self.output_bias)
        return self.pointer(features, logits, attention, sources).add(_LEAST_CHANCE).log() if self.pointer else logits

    def losses(self, sources: Sequence[Tokens], targets: Sequence[Tokens], seed: int) -> Iterator[Tensor]:
        torch.manual_seed(seed)
        batch, tokens = self.remember(sources), pad(targets, PAD, self.device)
        features, attention = self.advance(tokens[:, :-1], batch)
        rows, steps = (tokens[:, 1:] != PAD).nonzero().T
        logits = self.logits(features[rows, steps], attention[rows, steps], batch.sources[rows])
        loss = cross_entropy(logits, tokens[rows, steps + 1], reduction="sum")
        yield loss + (1 - self.pointer.reward(logits.exp())).sum() if self.pointer and self.design.reward else loss

    def encode(self, sources: Sequence[Tokens], steps: int) -> tuple[list[Tensor], Decoder]:
        batch = self.remember(sources)
        each = [row[: len(source)] for row, source in zip(batch.states, sources, strict=True)]
        return each, _RecurrentDecoder(self, batch)


class _RecurrentDecoder:
    def __init__(self, model: Recurrent, batch: _Batch) -> None:
        self.model, self.batch = model, batch

    def step(self, tokens: Tensor) -> Tensor:
        features, attention = self.model.advance(tokens[:, None], self.batch)
        return self.model.logits(features[:, 0], attention[:, 0], self.batch.sources)

    def keep(self, rows: Tensor) -> None:
        old = self.batch
        self.batch = _Batch(old.sources[rows], old.states[rows], old.keys[rows], old.hidden[:, :, rows])
