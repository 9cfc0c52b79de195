"""Starting a new model's embeddings from a BERT model's."""

import torch
from transformers import AutoModel

from dap.systems import hub
from dap.systems.scratch.vocabulary import SPECIAL, Vocabulary


@torch.no_grad()
def start_from(name: str, vocabulary: Vocabulary, weight: torch.Tensor) -> None:
    """A token gets the mean of the word pieces that spell it, on the principal axes of all such means."""
    tokenizer = hub.read_tokenizer(name, hub.fetch(name))
    table = hub.read_model(name, AutoModel, needed="word_embeddings").get_input_embeddings()
    tagged = range(vocabulary.outputs if vocabulary.design.units == "characters" else 0)
    spelt = [token[:-2] if at in tagged else token.replace("▁", "") for at, token in enumerate(vocabulary.tokens)]
    pieces = dict(enumerate(tokenizer(spelt, add_special_tokens=False).input_ids))
    known = [at for at, own in pieces.items() if at >= len(SPECIAL) and own and tokenizer.unk_token_id not in own]
    if len(known) < 2:
        return
    means = torch.stack([table.weight[pieces[at]].float().mean(0) for at in known])
    left, lengths, _ = torch.linalg.svd(means - means.mean(0), full_matrices=False)
    projected = (left * lengths)[:, : weight.shape[1]].to(weight.device)
    weight[known, : projected.shape[1]] = projected * weight.std() / projected.std()
