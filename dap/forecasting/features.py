"""What a predictor reads of a user's text and pilot, through the same feature code and rounding as a bank's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache as once
from functools import cached_property, partial
from itertools import chain
from typing import Any

import numpy as np

from dap.forecasting.baseline import Baseline
from dap.forecasting.predictor import LABSE
from dap.observations import cache
from dap.observations.bank import arrays
from dap.observations.bank.records import Pilot
from dap.observations.measuring.profiling import describe, text_features
from dap.observations.pilots import rehearsal
from dap.observations.pilots.checks import check_pilot
from dap.observations.pilots.reading import PilotText
from dap.observations.rows import MATCHES
from dap.selection import Selection
from dap.storage.sealing import sealed, unsealed
from dap.systems import DEFAULT_MODEL, Translator, hub, labse, load_chat, load_translator
from dap.systems.letters import check_letters
from dap.text.checks.outputs import CheckedOutput, Origin
from dap.text.checks.post_edits import edited_from
from dap_features.misses import recurring_misses
from dap_features.profile import POOL_LIMIT, Profile, SegmentFeatures, TextFeatures

SCORED = 200  # segments that a probe translates
_COUNTED = 5000  # segments whose length in tokens is checked


@dataclass(frozen=True)
class Profiled:
    scored: list[str]  # those that the model translated
    profile: Profile
    warnings: list[str]

    @property
    def probed(self) -> "Profiled":
        """What the default predictor reads of a published method's, which has translated more segments."""
        return Profiled(self.scored[:SCORED], Profile(self.profile.segments[:SCORED], self.profile.text), self.warnings)


@dataclass(frozen=True)
class ScoredPilot:
    scores: Pilot
    bleu: tuple[float, float]  # with its standard error
    warnings: list[str]
    outputs: Callable[[], Sequence[str | None]]  # None for one that was left out
    post_edited: bool = False  # the scores are against post-edits


class FeatureExtractor:
    """Loads a model only when the cache lacks what is asked for."""

    def __init__(self, baseline: Baseline) -> None:
        self._baseline = baseline
        self._system = baseline.system
        self._with_labse = LABSE in baseline.predictor.features

    @cached_property
    def _translator(self) -> Translator:
        assert self._system is not None
        if self._baseline.way == MATCHES:
            return load_chat(self._system, self._baseline.setup.pair)  # type: ignore[return-value]
        model = self._system.model
        try:
            return load_translator(model, self._baseline.setup.pair, self._system.prompt, self._system.device)
        except hub.NotPublicError as error:
            if model == DEFAULT_MODEL or model != self._baseline.predictor.setups[0].model:
                raise
            raise hub.NotPublicError(
                f"the predictor runs the model {model}, which is not public, or is barred from here, and is no folder; "
                "run 'hf auth login' if it is yours, or use the default predictor"
            ) from error

    def _cached(self, content: Sequence[str], compute: Callable[[], arrays.Arrays]) -> dict[str, Any]:
        """A result with a warning that quotes the user's text is not kept."""
        setup = self._baseline.setup
        models = [self._system.model] if self._system and self._baseline.is_local else []
        models += [labse.LABSE] if self._with_labse else []
        content = [str(self._baseline.pair), repr(setup.recipe), *content]
        if (features := cache.get(models, content)) is None:
            features = compute()
            if not len(features.get("doubts", ())):
                cache.put(models, content, features)
        return dict(features)

    def profile(self, selection: Selection) -> Profiled:
        test = selection.test
        pool = selection.pool[:POOL_LIMIT]
        predictor = self._baseline.predictor
        stored = self._cached(
            [f"text {bool(predictor.method)} {len(test)}", *test, *pool], lambda: self._text(test, pool)
        )
        warnings = stored.pop("warnings").tolist()
        text = arrays.to_text(stored)
        if not (self._baseline.is_local and predictor.reads_model(self._baseline.setup)):
            return Profiled([], Profile(SegmentFeatures.empty(), text), warnings)
        scored = test if predictor.method else test[:SCORED]
        stored = self._cached(["segments", *scored], lambda: self._segments(scored))
        if cut := int(stored.pop("cut")):
            warnings.append(f"LaBSE's length limit cut {cut:,} of the scored segments.")
        return Profiled(scored, Profile(arrays.to_segments(stored), text), warnings)

    def _text(self, test: list[str], pool: list[str]) -> arrays.Arrays:
        features = None
        warnings = []
        if self._baseline.is_local:
            check_letters(self._translator, self._baseline.setup.model, self._baseline.pair.target)
            limit = self._baseline.recipe.max_tokens
            checked = (test + pool)[:_COUNTED]
            warnings = list(self._translator.warnings)
            if long := self._translator.too_long(checked, limit):
                kind = "sampled" if len(checked) < len(test) + len(pool) else "distinct"
                warnings.append(
                    f"{long:,} of {len(checked):,} {kind} segments are too long for the model's limit of {limit} "
                    "tokens, and it reads only their start; split paragraphs into sentences."
                )
            features = text_features(test, pool, self._translator, bool(self._baseline.predictor.method))
        features = features or TextFeatures.of_repetition(test, pool)
        if self._baseline.way == MATCHES:
            features = features.with_closeness(test, pool)
        return {**arrays.from_text(features), "warnings": np.array(warnings, str)}

    def _segments(self, scored: list[str]) -> arrays.Arrays:
        encoder = labse.SentenceEncoder(self._translator.device) if self._with_labse else None
        translations = self._translator.analyse(scored, self._baseline.recipe.max_tokens)
        described = describe(scored, translations, self._translator, encoder)
        return {**arrays.from_segments(described.features), "cut": np.array(described.cut_by_encoder)}

    def pilot(self, given: PilotText) -> ScoredPilot:
        """Refuses a pilot that cannot be trusted. A pair without a sound translation is left out."""
        baseline = self._baseline

        @once
        def translated() -> Sequence[str | None]:
            if given.outputs is not None:
                return given.outputs
            assert self._system is not None
            translate = partial(rehearsal.translate, self._system, baseline.setup.pair, baseline.recipe, given.pairs)
            if not self._system.is_local:
                return translate()
            secret = [*chain.from_iterable(given.pairs)]
            stored = self._cached(["sealed outputs", *secret], lambda: {"sealed": sealed(translate(), secret)})
            return unsealed(stored["sealed"], secret)

        @once
        def checked() -> CheckedOutput:
            origin = Origin.ENDPOINT if self._system and self._system.url else Origin.MODEL
            return check_pilot(given, translated(), origin if given.outputs is None else Origin.FILE)

        def compute() -> arrays.Arrays:
            from dap.metrics.bleu import bleu
            from dap.metrics.chrf import chrf

            outputs = [text for text in checked().texts if text is not None]
            references = [target for at, (_, target) in enumerate(given.pairs) if at not in checked().causes]
            whole = bleu(outputs, references, baseline.pair.target)
            found = {"chrf": chrf(outputs, references).segments, "misses": recurring_misses(references, outputs)}
            found["edited"] = np.array(edited_from([outputs], references, None))
            doubts = np.array(checked().warnings, str)
            return found | {"doubts": doubts, "bleu": np.array([whole.value, whole.standard_error])}

        content = ["checked pilot", repr((given.rows, given.said_post_edited)), *chain.from_iterable(given.pairs)]
        content += given.outputs or ()
        has_store = self._system and not self._system.is_local  # its translations are kept already
        stored = compute() if has_store else self._cached(content, compute)
        scores = Pilot(SegmentFeatures.empty(), stored["chrf"], stored["misses"])
        is_edited = given.post_edited or (given.said_post_edited is None and bool(stored["edited"][0]))
        doubts = stored["doubts"].tolist()
        return ScoredPilot(scores, tuple(stored["bleu"].tolist()), doubts, lambda: checked().texts, is_edited)
