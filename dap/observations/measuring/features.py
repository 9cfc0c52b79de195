"""Computing a domain's features and storing them in its bank."""

from functools import cached_property

from dap.observations.bank import arrays
from dap.observations.bank.store import Bank
from dap.observations.measuring.anchor import enough_memory
from dap.observations.measuring.domain import PILOT_PAIRS, Domain
from dap.observations.measuring.profiling import describe, describe_pilot, scored_pilot, text_features
from dap.systems import Translations, Translator, labse, load_translator
from dap.systems.recipe import MATCHES
from dap_features.profile import TextFeatures


def write_text_alone(bank: Bank, domain: Domain) -> None:
    """The features that need no model."""
    scored, pool = ([source for source, _ in pairs] for pairs in (domain.test, domain.train))
    features = TextFeatures.of_repetition(scored, pool)
    if bank.setup.recipe.method == MATCHES:
        features = features.with_closeness(scored, pool)
    bank.put_features(domain.name, "text", arrays.from_text(features))


class FeatureWriter:
    """Loads its models once, when they are first needed."""

    def __init__(self, bank: Bank) -> None:
        self.bank = bank

    @cached_property
    def translator(self) -> Translator:
        return load_translator(self.bank.setup.model, self.bank.setup.pair, self.bank.setup.recipe.prompt)

    @cached_property
    def _encoder(self) -> labse.SentenceEncoder:
        return labse.SentenceEncoder()

    def write_text(self, domain: Domain) -> None:
        scored, pool = ([source for source, _ in pairs] for pairs in (domain.test, domain.train))
        self.bank.put_features(domain.name, "text", arrays.from_text(text_features(scored, pool, self.translator)))

    def write_all(self, domain: Domain, with_labse: bool, baseline: Translations | None = None) -> int:
        """Returns how many segments were too long for the sentence encoder."""
        encoder = self._encoder if with_labse else None
        translator, recipe = self.translator, self.bank.setup.recipe
        scored = [source for source, _ in domain.test]
        with enough_memory():
            baseline = baseline or translator.analyse(scored, recipe.max_tokens)
            test = describe(scored, baseline, translator, encoder)
            features, outputs, cut = describe_pilot(first := domain.train[:PILOT_PAIRS], recipe, translator, encoder)
        pilot = scored_pilot([target for _, target in first], outputs, features)
        self.bank.put_features(domain.name, "segments", arrays.from_segments(test.features))
        self.bank.put_features(domain.name, "pilot", arrays.from_pilot(pilot))
        self.write_text(domain)
        return test.cut_by_encoder + cut
