"""A Transformer, as Marian's in transformers, with one embedding table for both sides and the output."""

from transformers import MarianConfig, MarianMTModel

from dap.systems.scratch.design import HEADS
from dap.systems.scratch.vocabulary import END, PAD, Vocabulary

POSITIONS = 1024


def build(vocabulary: Vocabulary, dropout: float) -> MarianMTModel:
    design = vocabulary.design
    each_side = {"layers": design.layers, "attention_heads": HEADS, "ffn_dim": 4 * design.width}
    settings = {f"{side}_{name}": value for side in ("encoder", "decoder") for name, value in each_side.items()}
    settings |= {"vocab_size": len(vocabulary.tokens), "d_model": design.width, "max_position_embeddings": POSITIONS}
    settings |= {"pad_token_id": PAD, "eos_token_id": END, "decoder_start_token_id": END}
    return MarianMTModel(MarianConfig.from_dict({**settings, "dropout": dropout, "scale_embedding": True}))
