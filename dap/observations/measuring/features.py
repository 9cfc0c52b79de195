"""Computing a domain's features and storing them in its bank. No model is held afterwards."""

from dap.adaptation.base import Pairs
from dap.metrics.chrf import chrf
from dap.observations.bank import arrays
from dap.observations.bank.records import Pilot
from dap.observations.bank.store import Bank
from dap.observations.measuring.domain import PILOT_PAIRS, Domain
from dap.observations.measuring.profiling import describe, text_features
from dap.systems import Translations, Translator, labse, load_translator
from dap.systems.device import enough_memory
from dap.systems.recipe import MATCHES, Recipe
from dap_features.misses import recurring_misses
from dap_features.profile import TextFeatures


def load_baseline(bank: Bank, device: str | None = None) -> Translator:
    return load_translator(bank.setup.model, bank.setup.pair, bank.setup.recipe.prompt, device)


def write_text_features(bank: Bank, domain: Domain, translator: Translator | None) -> None:
    """Without a translator, those that need no vocabulary."""
    scored, pool = ([source for source, _ in pairs] for pairs in (domain.test, domain.train))
    features = text_features(scored, pool, translator) if translator else TextFeatures.of_repetition(scored, pool)
    if bank.setup.recipe.method == MATCHES:
        features = features.with_closeness(scored, pool)
    bank.put_features(domain.name, "text", arrays.from_text(features))


def _pilot(
    pairs: Pairs, recipe: Recipe, translator: Translator, encoder: labse.SentenceEncoder | None
) -> tuple[Pilot, int]:
    """With how many segments the sentence encoder cut."""
    sources, references = zip(*pairs, strict=True)
    translations = translator.analyse(sources, recipe.max_tokens)
    described = describe(sources, translations, translator, encoder)
    texts = translations.texts if recipe.beam == 1 else translator.translate(sources, recipe)[0]
    pilot = Pilot(described.features, chrf(texts, references).segments, recurring_misses(references, texts))
    return pilot, described.cut_by_encoder


@enough_memory()
def write_features(
    bank: Bank, domain: Domain, translator: Translator, with_labse: bool, baseline: Translations | None = None
) -> list[str]:
    """All of them. `baseline` is the translator's pass over the test pairs, if it has been made. Returns warnings."""
    encoder = labse.SentenceEncoder(translator.device) if with_labse else None
    recipe, scored = bank.setup.recipe, [source for source, _ in domain.test]
    test = describe(scored, baseline or translator.analyse(scored, recipe.max_tokens), translator, encoder)
    pilot, cut = _pilot(domain.train[:PILOT_PAIRS], recipe, translator, encoder)
    bank.put_features(domain.name, "segments", arrays.from_segments(test.features))
    bank.put_features(domain.name, "pilot", arrays.from_pilot(pilot))
    write_text_features(bank, domain, translator)
    cut += test.cut_by_encoder
    return [f"LaBSE's length limit cut {cut:,} of the segments of {domain.name}."] if cut else []
