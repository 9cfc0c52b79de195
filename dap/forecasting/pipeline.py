"""The one way from a request to a curve: source text, its features, the predictor's curve, then the evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version

from dap.curves.curve import Curve
from dap.forecasting.evidence import Evidence
from dap.forecasting.evidence.observed import ObservedScores
from dap.forecasting.evidence.pilot import PilotScore
from dap.forecasting.features import FeatureExtractor
from dap.forecasting.request import Request
from dap.predictors import storage
from dap.predictors.predictor import ENOUGH_DOMAINS, ENOUGH_SEGMENTS, LABSE, Predictor
from dap.selection import select
from dap.text.readers import Text
from dap.text.readers.walk import counted
from dap_features.profile import Profile


@dataclass(frozen=True)
class CurveForecast:
    text: Text
    request: Request
    scored: list[str]
    profile: Profile
    prior: Curve  # from the source text alone
    evidence: list[Evidence]
    curve: Curve
    atypical: bool  # the text is short, or unlike the training domains
    warnings: list[str]

    @property
    def predictor(self) -> Predictor:
        return self.request.predictor

    @property
    def signature(self) -> str:
        """Everything that produced the forecast, but for the text."""
        request, setup = self.request, self.predictor.setup
        parts = {"model": setup.model, "pair": setup.pair, "recipe": setup.recipe.signature}
        parts |= {"predictor": f"{self.predictor.name}.{storage.fingerprint(self.predictor)}"}
        parts |= {"metric": "mean-sentence-chrF2", "scored": len(self.scored), "seed": request.seed}
        parts |= {"have": self.curve.have, "pilot": len(request.pilot), "observed": len(request.observed)}
        return "|".join(f"{name}:{value}" for name, value in (parts | {"version": version("dap-mt")}).items())


def extractor_for(predictor: Predictor) -> FeatureExtractor:
    return FeatureExtractor(predictor.setup, LABSE in predictor.features)


def _evidence(request: Request, extractor: FeatureExtractor) -> Iterator[Evidence]:
    if request.pilot:
        yield PilotScore(extractor.pilot(request.pilot))
    if request.observed:
        yield ObservedScores(request.observed)


def _text_warnings(text: Text, given: int | None) -> Iterator[str]:
    yield from text.warnings
    if (repeats := text.segments - text.distinct) > text.segments / 10:
        yield f"{repeats:,} of {text.segments:,} segments are repeats; each is counted and paid for once."
    if translated := len(text.translated):
        counts = f"from --have {given:,}" if given is not None else f"from there, as with --have {translated}"
        yield f"{counted(translated, 'segment')} came with a translation: none is quoted, and gains count {counts}."


def _atypical(text: Text, predictor: Predictor, profile: Profile) -> Iterator[str]:
    if text.distinct < ENOUGH_SEGMENTS:
        yield f"The text is short, at {text.distinct:,} distinct segments, so its ranges are wider."
    if predictor.novelty(profile) > 1:
        yield "The text is unlike every domain that the predictor was trained on, so its ranges are wider."


def _predictor_warnings(predictor: Predictor, curve: Curve) -> Iterator[str]:
    if not predictor.calibrated:
        remedy = "" if curve.has_level else " Only the gain is forecast; a --pilot adds the score."
        yield (
            f"The forecast is uncalibrated for {predictor.setup.model} {predictor.setup.pair}: it comes from the "
            f"curves of other, small models, and yours may gain more or less than its range says.{remedy}"
        )
    if (count := len(predictor.out_of_fold)) < ENOUGH_DOMAINS:
        yield f"The predictor has seen only {count} domains, so even its ranges are rough."


def _forecast(text: Text, request: Request, extractor: FeatureExtractor) -> CurveForecast:
    predictor = request.predictor
    profiled = extractor.profile(
        select([*text.untranslated, *text.translated], request.seed), predictor.segments_wanted
    )
    profile, atypical = profiled.profile, list(_atypical(text, predictor, profiled.profile))
    warnings = [*_text_warnings(text, request.have), *profiled.warnings, *atypical]

    curve = prior = predictor.curve(profile, text.distinct)
    evidence = list(_evidence(request, extractor))
    for each in evidence:
        warnings += each.warnings(curve)
        curve = each.update(curve, predictor, profile)

    warnings += [*_predictor_warnings(predictor, curve), *request.warnings]
    curve = curve.after(len(text.translated) if request.have is None else request.have)
    return CurveForecast(text, request, profiled.scored, profile, prior, evidence, curve, bool(atypical), warnings)


def forecast(texts: Sequence[Text], request: Request) -> list[CurveForecast]:
    """One model load serves every text. Translations that came with a text are counted, and never read."""
    extractor = extractor_for(request.predictor)
    return [_forecast(text, request, extractor) for text in texts]
