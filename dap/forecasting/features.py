"""What a predictor reads of a user's text and pilot, through the same feature code and rounding as a bank's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache as once
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from dap.forecasting.evidence.bleu import PilotBleu
from dap.forecasting.subject import Subject
from dap.observations import cache
from dap.observations.bank import arrays
from dap.observations.bank.records import Pilot
from dap.observations.measuring.profiling import describe, describe_pilot, scored_pilot, text_features
from dap.observations.pilots.checks import check_pilot
from dap.observations.pilots.reading import PilotText
from dap.predictors.predictor import LABSE
from dap.selection import Selection
from dap.systems import Translator, labse, load_translator
from dap_features.profile import POOL_LIMIT, Profile, SegmentFeatures, TextFeatures

FEWEST_SCORED = 200
_WORTH_A_PASS = 40  # segments; fewer would cut the sampling error by under a tenth
_COUNTED = 5000  # segments whose length in tokens is checked
_UNSEEN = SegmentFeatures.from_named({"encoder": np.zeros((0, 1), np.float32)})  # where no model has translated


@dataclass(frozen=True)
class Profiled:
    scored: list[str]  # those that the model translated
    profile: Profile
    warnings: list[str]


@dataclass(frozen=True)
class Piloted:
    pilot: Pilot
    bleu: PilotBleu
    warnings: list[str]
    outputs: Callable[[], Sequence[str]]  # the cache holds no text, so this may have to translate again


class FeatureExtractor:
    """Loads a model only when the cache lacks what is asked for."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._method = subject, subject.predictor.method
        self._with_labse = LABSE in subject.predictor.features

    @cached_property
    def _translator(self) -> Translator:
        setup = self._subject.setup
        return load_translator(setup.model, setup.pair, setup.recipe.prompt, self._subject.device)

    @cached_property
    def _encoder(self) -> labse.SentenceEncoder | None:
        return labse.SentenceEncoder() if self._with_labse else None

    def _cached(self, content: Sequence[str], compute: Callable[[], arrays.Arrays]) -> dict[str, Any]:
        """A result with a warning that quotes the user's text is not kept."""
        setup = self._subject.predictor.setup
        models = [*filter(None, [self._subject.weights]), *[labse.LABSE] * self._with_labse]
        content = [str(setup.pair), repr(setup.recipe), *content]
        if (features := cache.get(models, content)) is None:
            features = compute()
            if not len(features.get("doubts", ())):
                cache.put(models, content, features)
        return dict(features)

    def profile(self, selection: Selection, wanted: Callable[[Profile], int]) -> Profiled:
        """Translates a first sample, and then as many more segments as `wanted` asks for after seeing it."""
        test, pool = selection.test, selection.pool[:POOL_LIMIT]
        key = f"text {self._method.counts_words} {len(test)}"
        stored = self._cached([key, *test, *pool], lambda: self._text(test, pool))
        warnings, text = stored.pop("warnings").tolist(), arrays.to_text(stored)
        if not self._method.reads_model:
            return Profiled([], Profile(_UNSEEN, text), warnings)
        segments, cut = self._segments(test[:FEWEST_SCORED])
        more = test[FEWEST_SCORED : wanted(Profile(segments, text))]
        if len(more) >= _WORTH_A_PASS:
            further, also_cut = self._segments(more)
            segments, cut = segments + further, cut + also_cut
        if cut:
            warnings.append(f"LaBSE's length limit cut {cut:,} of the scored segments.")
        return Profiled(test[: len(segments)], Profile(segments, text), warnings)

    def _text(self, test: list[str], pool: list[str]) -> arrays.Arrays:
        if self._subject.is_engine:
            return {**arrays.from_text(TextFeatures.of_repetition(test, pool)), "warnings": np.array([], str)}
        translator, limit, checked = self._translator, self._subject.setup.recipe.max_tokens, (test + pool)[:_COUNTED]
        warnings = list(translator.warnings)
        if long := translator.too_long(checked, limit):
            kind = "sampled" if len(checked) < len(test) + len(pool) else "distinct"
            warnings.append(
                f"{long:,} of {len(checked):,} {kind} segments are too long for the model's limit of {limit} tokens, "
                "and it reads only their start; split paragraphs into sentences."
            )
        features = text_features(test, pool, translator, self._method.counts_words)
        return {**arrays.from_text(features), "warnings": np.array(warnings, str)}

    def _segments(self, scored: list[str]) -> tuple[SegmentFeatures, int]:
        """With the number that the sentence encoder cut."""

        def compute() -> arrays.Arrays:
            translations = self._translator.analyse(scored, self._subject.setup.recipe.max_tokens)
            described = describe(scored, translations, self._translator, self._encoder)
            return {**arrays.from_segments(described.features), "cut": np.array(described.cut_by_encoder)}

        stored = self._cached(["segments", *scored], compute)
        cut = int(stored.pop("cut"))
        return arrays.to_segments(stored), cut

    def pilot(self, given: PilotText) -> Piloted:
        """Refuses a pilot that cannot be trusted."""
        references, language = [target for _, target in given.pairs], self._subject.predictor.setup.pair.target

        @once
        def translated() -> tuple[SegmentFeatures, Sequence[str]]:
            if given.outputs is not None:
                return _UNSEEN, given.outputs
            return describe_pilot(given.pairs, self._subject.setup.recipe, self._translator, self._encoder)[:2]

        def compute() -> arrays.Arrays:
            features, outputs = translated()
            doubts = check_pilot(given.pairs, outputs, rows=given.rows, engine=self._subject.is_engine)
            bleu = PilotBleu.of(outputs, references, language)
            more = {"doubts": np.array(doubts, str), "bleu": np.array([bleu.score, bleu.standard_error])}
            return {**arrays.from_pilot(scored_pilot(references, outputs, features)), **more}

        content = ["pilot", repr(given.rows), *chain.from_iterable(given.pairs), *(given.outputs or ())]
        stored = self._cached(content, compute)
        doubts, bleu = stored.pop("doubts").tolist(), PilotBleu(*stored.pop("bleu").tolist())
        return Piloted(arrays.to_pilot(stored), bleu, doubts, lambda: translated()[1])
