import itertools
import math

import numpy as np
import pytest
import torch
import toy_text
import transformers

from dap.research.pretraining.embeddings import start_from
from dap.systems.scratch import beam
from dap.systems.scratch.design import Design
from dap.systems.scratch.recurrent import Attention, Pointer
from dap.systems.scratch.translator import ScratchTranslator
from dap.systems.scratch.vocabulary import END, Vocabulary

PAIRS = toy_text.pairs(60)
DESIGNS = {
    "transformer": Design(width=16, vocabulary=90),
    **{kind: Design("gru", kind, width=16, vocabulary=90) for kind in ("bahdanau", "dot", "general", "concat")},
    "copy": Design("lstm", "bahdanau", copy=True, width=16, layers=2, vocabulary=90),
    "characters": Design("gru", units="characters", width=16),
}


def untrained(design):
    torch.manual_seed(0)
    return ScratchTranslator(Vocabulary.learn(PAIRS, design))


@pytest.mark.parametrize(
    ("kind", "scores"),
    [
        ("dot", [1, 2]),
        ("general", [1 * 1 + 2 * 2, 1 * 0 + 2 * -1]),  # W s is (1, 2) and (0, -1)
        ("concat", [math.tanh(0.5 + 1) - 2 * math.tanh(1 + 2), math.tanh(0.5 + 0) - 2 * math.tanh(1 - 1)]),
        ("bahdanau", [math.tanh(0.5 + 1) - 2 * math.tanh(1 + 2), math.tanh(0.5 + 0) - 2 * math.tanh(1 - 1)]),
    ],
)
def test_attention_worked_by_hand(kind, scores):
    attention = Attention(kind, 2)
    weights = {"keys.weight": [[1.0, 0], [2, -1]], "queries.weight": [[0.5, 0], [0, 0.5]], "energy.weight": [[1.0, -2]]}
    attention.load_state_dict({name: torch.tensor(weights[name]) for name in attention.state_dict()})
    encoded, padding = torch.tensor([[[1.0, 0], [0, 1], [9, 9]]]), torch.tensor([[False, False, True]])
    found = attention(torch.tensor([[[1.0, 2]]]), attention.keys(encoded), padding)
    first = 1 / (1 + math.exp(scores[1] - scores[0]))
    assert found[0, 0].tolist() == pytest.approx([first, 1 - first, 0], abs=1e-6)


@pytest.mark.parametrize(("kind", "looks_first"), [("bahdanau", True), ("concat", False)])
def test_bahdanau_attends_before_reading_the_last_token_and_luong_after(kind, looks_first):
    model = untrained(DESIGNS[kind]).model
    tokens = torch.tensor([[[7]], [[8]]], device=model.device)
    one, other = (model.advance(token, model.remember([[5, 6, END]]))[1] for token in tokens)
    assert torch.equal(one, other) == looks_first


def test_the_gate_and_the_reward_worked_by_hand():
    pointer = Pointer(2, target_only=slice(1, 3), tokens=5)
    pointer.gate[2].weight.data.zero_()
    pointer.gate[2].bias.data = torch.tensor([0.5, 0.3, 0.2]).log()  # copy, generate, target only
    logits, attention = torch.tensor([[0.1, 0.1, 0.3, 0.5]]).log(), torch.tensor([[0.6, 0.3, 0.1]])
    chances = pointer(torch.ones(1, 4), logits, attention, torch.tensor([[4, 3, 4]]))
    expected = [0.03, 0.03 + 0.2 * 0.25, 0.09 + 0.2 * 0.75, 0.15 + 0.5 * 0.3, 0.5 * (0.6 + 0.1)]
    assert chances[0].tolist() == pytest.approx(expected) and sum(expected) == pytest.approx(1)
    assert pointer.reward(chances).item() == pytest.approx(0.32)


def test_the_mixture_sums_to_one_where_no_token_is_only_in_targets():
    chances = Pointer(2, slice(1, 1), 4)(torch.ones(1, 4), torch.ones(1, 3), torch.ones(1, 1), torch.tensor([[3]]))
    assert chances.sum().item() == pytest.approx(1)


@torch.no_grad()
def test_one_less_the_reward_is_added_to_the_loss_at_each_step():
    plain, rewarded = (
        untrained(Design("lstm", copy=True, reward=each, width=16, vocabulary=90)) for each in (False, True)
    )
    [(source, target)] = plain.encoded(PAIRS[:1], 128)[0]
    decoder, only = plain.network.encode([source], 128)[1], slice(3, 3 + plain.vocabulary.target_only)
    given = torch.tensor(target[:-1], device=plain.device)[:, None]
    rewards = [decoder.step(token).softmax(-1)[0, only].sum().item() for token in given]
    before, after = (next(each.network.losses([source], [target], 0)).item() for each in (plain, rewarded))
    assert after - before == pytest.approx(len(rewards) - sum(rewards), abs=1e-3)


@pytest.mark.parametrize("name", DESIGNS)
@torch.no_grad()
def test_training_and_decoding_agree_and_padding_changes_nothing(name):
    translator = untrained(DESIGNS[name])
    sources, targets = zip(*translator.encoded(PAIRS[:5], translator.max_tokens)[0], strict=True)
    loss = sum(translator.network.losses(sources, targets, 0)).item()
    alone = [next(translator.log_probabilities([pair])) for pair in PAIRS[:5]]
    assert -loss == pytest.approx(sum(mean * (len(t) - 1) for mean, t in zip(alone, targets, strict=True)), rel=1e-4)
    assert list(translator.log_probabilities(PAIRS[:5])) == pytest.approx(alone, abs=1e-4)


@pytest.mark.parametrize("name", DESIGNS)
@torch.no_grad()
def test_a_beam_of_one_is_greedy_and_a_wider_one_reports_true_scores(name):
    translator, segments = untrained(DESIGNS[name]), toy_text.sources(3)
    sources, greedy = [each.tokens for each in translator._sources(segments, 8)], translator.analyse(segments, 8)
    assert [translator._text(tokens) for tokens in translator._beam(sources, 1, 8)] == greedy.texts
    assert [each.shape for each in greedy.states] == [(len(source) - 1, 16) for source in sources]
    for source, found in zip(sources, translator._search(sources, 3, 8), strict=True):
        decoder = translator.network.encode([source] * 3, 9)[1]
        scores = beam.forced(decoder, [[END, *each.tokens] for each in found], translator.device)
        assert [each.score for each in found] == pytest.approx(scores, abs=1e-4)


class Chain:
    """The next token depends on the last alone: greedy takes 3, though 4 leads to a surer end."""

    CHANCES = torch.tensor([[0, 0, 0, 0.6, 0.4], [0, 0, 0.4, 0.3, 0.3], [0, 0, 0.9, 0.05, 0.05]])

    def step(self, tokens):
        return self.CHANCES[tokens - END].log()

    def keep(self, rows):
        pass


def test_beam_search_worked_by_hand():
    [[greedy]], [wide] = (beam.search(Chain(), 1, width, 2, "cpu") for width in (1, 2))
    assert [greedy.tokens, *(each.tokens for each in wide)] == [[3, END], [4, END], [3, END]]
    assert wide[0].score == pytest.approx(math.log(0.4 * 0.9) / 2)


def test_embeddings_keep_the_distances_of_a_bert_models(tiny_encoder_folder):
    vocabulary = Vocabulary.learn(PAIRS, Design("gru", units="words"))
    weight = torch.randn(len(vocabulary.tokens), 24)
    start_from(tiny_encoder_folder, vocabulary, weight)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder_folder)
    table = transformers.AutoModel.from_pretrained(tiny_encoder_folder).embeddings.word_embeddings.weight.detach()
    ratios = []
    for words in itertools.combinations(["farmer", "teacher", "Bauer", "kauft"], 2):
        ours = [weight[vocabulary.tokens.index(word), :16] for word in words]
        theirs = [table[tokenizer(word, add_special_tokens=False).input_ids].mean(0) for word in words]
        ratios.append(torch.dist(*ours) / torch.dist(*theirs))
    np.testing.assert_allclose(ratios, ratios[0], rtol=1e-3)
