"""The baseline's view of a user's text, through the same feature code and rounding as a bank's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from dap.bank import arrays
from dap.bank.records import Pilot, Setup
from dap.forecasting import cache
from dap.measuring.profiling import describe, describe_pilot, text_features
from dap.selection import Selection
from dap.translators import Translator, labse, load_translator
from dap_features.profile import POOL_LIMIT, Profile, SegmentFeatures

FEWEST_SCORED = 200
_WORTH_A_PASS = 40  # segments; fewer would cut the sampling error by under a tenth
_COUNTED_AT_ONCE = 10_000


@dataclass(frozen=True)
class Profiled:
    scored: list[str]
    profile: Profile
    warnings: list[str]


class FeatureExtractor:
    """Loads a model only when the cache lacks what is asked for."""

    def __init__(self, setup: Setup, with_labse: bool) -> None:
        self.setup, self.with_labse = setup, with_labse

    @cached_property
    def _translator(self) -> Translator:
        return load_translator(self.setup.model, self.setup.pair)

    @cached_property
    def _encoder(self) -> labse.SentenceEncoder | None:
        return labse.SentenceEncoder() if self.with_labse else None

    def _cached(self, content: Sequence[str], compute: Callable[[], arrays.Arrays]) -> dict[str, Any]:
        models = [self.setup.model, *[labse.LABSE] * self.with_labse]
        content = [str(self.setup.pair), repr(self.setup.recipe), *content]
        if (features := cache.get(models, content)) is None:
            features = compute()
            cache.put(models, content, features)
        return dict(features)

    def profile(self, selection: Selection, wanted: Callable[[Profile], int]) -> Profiled:
        """Translates a first sample, and then as many more segments as `wanted` asks for after seeing it."""
        pool = selection.pool[:POOL_LIMIT]
        stored = self._cached(
            ["text", str(len(selection.test)), *selection.test, *pool], lambda: self._text(selection.test, pool)
        )
        warnings, text = stored.pop("warnings").tolist(), arrays.to_text(stored)
        segments, cut = self._segments(selection.test[:FEWEST_SCORED])
        more = selection.test[FEWEST_SCORED : wanted(Profile(segments, text))]
        if len(more) >= _WORTH_A_PASS:
            further, also_cut = self._segments(more)
            segments, cut = segments + further, cut + also_cut
        if cut:
            warnings.append(f"LaBSE's length limit cut {cut:,} of the scored segments.")
        return Profiled(selection.test[: len(segments)], Profile(segments, text), warnings)

    def _text(self, test: list[str], pool: list[str]) -> arrays.Arrays:
        translator, limit, checked = self._translator, self.setup.recipe.max_tokens, test + pool
        parts = (checked[at : at + _COUNTED_AT_ONCE] for at in range(0, len(checked), _COUNTED_AT_ONCE))
        warnings = list(translator.warnings)
        if long := sum(translator.too_long(part, limit) for part in parts):
            warnings.append(
                f"{long:,} of {len(checked):,} distinct segments are too long for the model's limit of {limit} tokens, "
                "and it reads only their start; split paragraphs into sentences."
            )
        return {**arrays.from_text(text_features(test, pool, translator)), "warnings": np.array(warnings, str)}

    def _segments(self, scored: list[str]) -> tuple[SegmentFeatures, int]:
        """With the number that the sentence encoder cut."""

        def compute() -> arrays.Arrays:
            translations = self._translator.analyse(scored, self.setup.recipe.max_tokens)
            described = describe(scored, translations, self._translator, self._encoder)
            return {**arrays.from_segments(described.features), "cut": np.array(described.cut_by_encoder)}

        stored = self._cached(["segments", *scored], compute)
        cut = int(stored.pop("cut"))
        return arrays.to_segments(stored), cut

    def pilot(self, pairs: Sequence[tuple[str, str]]) -> Pilot:
        def compute() -> arrays.Arrays:
            return arrays.from_pilot(describe_pilot(pairs, self.setup.recipe, self._translator, self._encoder)[0])

        return arrays.to_pilot(self._cached(["pilot", *chain.from_iterable(pairs)], compute))
