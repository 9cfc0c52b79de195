"""The multilingual sentence encoder that compares a source with its translation."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dap.progress import say, tracked
from dap.systems import hub
from dap.systems.device import choose_device, fast_precision, shrinking

LABSE = "sentence-transformers/LaBSE"
_TEXTS_A_BATCH = 16


class SentenceEncoder:
    def __init__(self, device: str | None = None) -> None:
        self._device = choose_device(device)
        if not hub.is_downloaded(LABSE):
            say(f"Downloading {LABSE}, which the published method reads. It is 1.8 GB, and is fetched once.")
        folder = hub.fetch(LABSE)
        with hub.loading(LABSE):
            from sentence_transformers import SentenceTransformer

            self._model: Any = SentenceTransformer(
                str(folder), device=self._device, model_kwargs={"use_kernels": False}
            )

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, width]. Batches of like token counts leave almost no padding."""
        from dap.systems.fast.linear import decoding_layers

        order = np.argsort([len(tokens) for tokens in self._model.tokenizer(list(texts)).input_ids], kind="stable")

        def in_batches(size: int) -> np.ndarray:
            batches = [[texts[i] for i in order[at : at + size]] for at in range(0, len(order), size)]
            counted = tracked(batches, "Comparing the translations with their sources")
            return np.concatenate([self._model.encode(batch, show_progress_bar=False) for batch in counted])

        with decoding_layers(self._model, fast_precision(self._device)):
            return shrinking(in_batches, _TEXTS_A_BATCH)[0][np.argsort(order)]

    def too_long(self, texts: Sequence[str]) -> np.ndarray:
        limit = self._model.max_seq_length
        return np.array([len(tokens) > limit for tokens in self._model.tokenizer(list(texts)).input_ids])
