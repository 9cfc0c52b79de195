"""Running the baseline over segments to get their features."""

from collections.abc import Sequence
from dataclasses import dataclass

from dap.systems import Translations, Translator
from dap.systems.labse import SentenceEncoder
from dap_features.profile import POOL_LIMIT, SegmentFeatures, TextFeatures


@dataclass(frozen=True)
class Described:
    features: SegmentFeatures
    cut_by_encoder: int  # segments whose source or translation passed the sentence encoder's length limit


def describe(
    segments: Sequence[str], translations: Translations, translator: Translator, encoder: SentenceEncoder | None
) -> Described:
    """Without a sentence encoder, its feature is NaN."""
    sources = [translator.without_prefix(segment) for segment in segments]
    both = [*sources, *translations.texts]
    embeddings = encoder.embed(both) if encoder else None
    features = SegmentFeatures.of(sources, translations.texts, translations.steps, translations.states, embeddings)
    return Described(features, int(encoder.too_long(both).reshape(2, -1).any(0).sum()) if encoder else 0)


def text_features(
    scored: Sequence[str], pool: Sequence[str], translator: Translator, words: bool = True
) -> TextFeatures:
    """Without `words`, only the repetition features."""
    scored, pool = ([translator.without_prefix(segment) for segment in part[:POOL_LIMIT]] for part in (scored, pool))
    return (
        TextFeatures.of(scored, pool, translator.single_tokens) if words else TextFeatures.of_repetition(scored, pool)
    )
