"""The multilingual sentence encoder that compares a source with its translation."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dap.translators.hub import loading

LABSE = "sentence-transformers/LaBSE"


class SentenceEncoder:
    def __init__(self) -> None:
        with loading(LABSE):
            from sentence_transformers import SentenceTransformer

            self._model: Any = SentenceTransformer(LABSE)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, width]. Batches of like token counts leave almost no padding."""
        from dap.translators.device import best_device, fast_precision
        from dap.translators.fast.linear import arranged_weights

        order = np.argsort([len(tokens) for tokens in self._model.tokenizer(list(texts)).input_ids], kind="stable")
        batches = [[texts[i] for i in order[at : at + 16]] for at in range(0, len(order), 16)]
        with arranged_weights(self._model, fast_precision(best_device())):
            vectors = np.concatenate([self._model.encode(batch, show_progress_bar=False) for batch in batches])
        return vectors[np.argsort(order)]

    def too_long(self, texts: Sequence[str]) -> np.ndarray:
        limit = self._model.max_seq_length
        return np.array([len(tokens) > limit for tokens in self._model.tokenizer(list(texts)).input_ids])
