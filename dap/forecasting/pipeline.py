"""The one way from a request to a curve: source text, its features, the predictor's curve, then the evidence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib.metadata import version

from dap.curves.curve import Curve
from dap.curves.metric import BLEU, CHRF, Metric
from dap.curves.worth import Worth
from dap.forecasting import choosing
from dap.forecasting.evidence import Evidence
from dap.forecasting.evidence.misses import RecurringMisses
from dap.forecasting.evidence.observed import ObservedScores
from dap.forecasting.evidence.pilot import PilotScore
from dap.forecasting.evidence.rehearsal import RehearsedGain
from dap.forecasting.features import FeatureExtractor, Piloted
from dap.forecasting.request import Request
from dap.forecasting.rescaling import Ratio
from dap.forecasting.subject import Subject
from dap.observations.pilots.rehearsal import rehearse
from dap.predictors import storage
from dap.predictors.predictor import ENOUGH_DOMAINS, ENOUGH_SEGMENTS, Predictor
from dap.selection import RANDOM
from dap.selection.candidates import Candidates, candidates_of
from dap.selection.partition import Partition
from dap.text.readers import Text
from dap.text.readers.walk import counted
from dap_features.profile import Profile


@dataclass(frozen=True)
class CurveForecast:
    text: Text | None  # None where there are only the user's own scores, as in `partition`, `sale` and `profile`
    partition: Partition | None
    sale: Candidates | None
    worth: Worth | None  # None also for segments drawn at random
    request: Request
    predictor: Predictor
    scored: list[str]
    profile: Profile | None
    piloted: Piloted | None
    prior: Curve  # as `curve`, from the source text alone
    evidence: list[Evidence]
    chrf: Curve  # given the evidence. Its `have` is the relevant part of what is translated.
    curve: Curve  # the same, in the request's metric
    have: int  # all that is translated, but for a test set
    warnings: list[str]

    @property
    def metric(self) -> Metric:
        return self.request.metric

    @property
    def rehearsal(self) -> RehearsedGain | None:
        return next((each for each in self.evidence if isinstance(each, RehearsedGain)), None)

    def chosen(self, sentences: int) -> int:
        """How many of the next so many segments are no random draw."""
        return max(0, sentences - self.sale.drawn) if self.sale and self.worth else 0

    @property
    def signature(self) -> str:
        """Everything that produced the forecast, but for the text."""
        request, setup = self.request, self.predictor.setup
        parts: dict[str, object] = {"model": setup.model, "pair": setup.pair, "recipe": setup.recipe.signature}
        parts |= {"predictor": f"{self.predictor.name}.{storage.fingerprint(self.predictor)}"}
        parts |= {"metric": "mean-sentence-chrF2", "scored": len(self.scored), "seed": request.seed, "have": self.have}
        parts |= {"pilot": len(request.pilot.pairs) if request.pilot else 0, "observed": len(request.observed)}
        more: dict[str, object] = {
            "rehearsed": self.rehearsal and self.rehearsal.sentences,
            "in": self.metric != CHRF and self.metric,
        }
        more |= {"strategy": request.strategy != RANDOM and request.strategy}
        parts |= {name: value for name, value in more.items() if value} | {"version": version("dap-mt")}
        return "|".join(f"{name}:{value}" for name, value in parts.items())


def extractor_for(subject: Subject) -> FeatureExtractor:
    return FeatureExtractor(subject)


def _of_pilot(request: Request, piloted: Piloted | None) -> Iterator[Evidence]:
    if not (piloted and request.pilot):
        return
    misses = RecurringMisses(piloted.pilot.misses)
    if misses.applies(request.subject.predictor) and not piloted.warnings:
        yield misses
    yield PilotScore(piloted.pilot, bool(piloted.warnings))
    if request.rehearse:
        subject = request.subject
        sentences, after = rehearse(subject.setup, request.pilot.pairs, request.ray, subject.device)
        yield RehearsedGain(sentences, after - piloted.pilot.chrf)


def _text_warnings(text: Text, partition: Partition, given: int | None) -> Iterator[str]:
    yield from text.warnings
    if (repeats := text.segments - text.distinct) > text.segments / 10:
        yield f"{repeats:,} of {text.segments:,} segments are repeats; each is counted and paid for once."
    if tested := len(partition.test & text.translated.keys()):
        yield f"{counted(tested, 'translated segment')} make up your test set: they are not trained on or quoted again."
    if translated := len(partition.memory):
        counts = f"from there, as with --have {translated}"
        if partition.relevant < translated:
            counts = f"from the {partition.relevant:,} segments of this text that they are worth"
        counts = f"from --have {given:,}" if given is not None else counts
        yield f"{counted(translated, 'segment')} came with a translation: none is quoted, and gains count {counts}."


def _atypical(distinct: int, predictor: Predictor, profile: Profile) -> Iterator[str]:
    if distinct < ENOUGH_SEGMENTS:
        yield f"The text is short, at {distinct:,} distinct segments, so its ranges are wider."
    if predictor.novelty(profile) > 1:
        yield "The text is unlike every domain that the predictor was trained on, so its ranges are wider."


def _predictor_warnings(subject: Subject, predictor: Predictor, curve: Curve) -> Iterator[str]:
    remedy = "" if curve.has_level else " Only the gain is forecast; a --pilot adds the score."
    if subject.is_engine:
        yield (
            f"The forecast is uncalibrated for {predictor.setup.model}: a vendor's way of adapting its engine has not "
            f"been measured, and DaP's curves come from fine-tuning small open models.{remedy}"
        )
    elif not predictor.calibrated:
        yield (
            f"The forecast is uncalibrated for {predictor.setup.model} {predictor.setup.pair}: it comes from the "
            f"curves of other, small models, and yours may gain more or less than its range says.{remedy}"
        )
    if (count := len(predictor.out_of_fold)) < ENOUGH_DOMAINS:
        yield f"The predictor has seen only {count} domains, so even its ranges are rough."


def forecast(text: Text | None, request: Request, extractor: FeatureExtractor | None = None) -> CurveForecast:
    """Forecasts that share an `extractor` load their model once. A text's own translations are never read."""
    extractor, predictor = extractor or extractor_for(request.subject), request.subject.predictor
    partition, profile, scored, warnings = None, None, [], list(request.warnings)
    piloted = extractor.pilot(request.pilot) if request.pilot else None  # first, as it may be refused
    if text is None:
        portable = predictor if predictor.method.portable and predictor.version > 1 else storage.portable()
        predictor, prior = replace(portable, setup=predictor.setup).without_text()
    else:
        partition = Partition.of(text, request.seed)
        profiled = extractor.profile(partition.profiled, predictor.segments_wanted)
        profile, scored, distinct = profiled.profile, profiled.scored, len(partition.domain)
        warnings += [*_text_warnings(text, partition, request.have), *profiled.warnings]
        warnings += _atypical(distinct, predictor, profile)
        prior = predictor.curve(profile, distinct)
    if request.pilot and piloted:
        warnings += request.pilot.warnings + piloted.warnings

    have, relevant = (len(partition.memory), partition.relevant) if partition else (0, 0)
    have, relevant = (have, relevant) if request.have is None else (request.have, request.have)
    relevant += request.orders.out  # what is out is paid for, so gains count from there
    order = choosing.remembered(request.strategy)
    sale = candidates_of(partition, order, request.have, request.orders) if partition else None
    worth = choosing.worth_of(sale, relevant, choosing.measured_lead()) if sale and request.strategy != RANDOM else None
    evidence: list[Evidence] = []

    def updated(curve: Curve, kinds: list[Evidence]) -> Curve:
        for each in kinds:
            warnings.extend(each.warnings(curve))
            curve = each.update(curve, predictor, profile)
        evidence.extend(kinds)
        return curve

    own: list[Evidence] = [ObservedScores(request.observed, request.metric)] if request.observed else []
    chrf = updated(prior, list(_of_pilot(request, piloted)))
    if worth:  # a pilot is a random draw, and the user's own runs are on what was chosen
        prior, chrf = worth.curve(prior), worth.curve(chrf)
    if request.metric == CHRF:
        chrf = curve = updated(chrf, own)
    else:
        ratio, in_bleu = Ratio.of(request.metric, predictor), request.metric == BLEU
        prior = ratio.from_chrf(prior)
        curve = updated(ratio.from_chrf(chrf), [piloted.bleu, *own] if piloted and in_bleu else own)
        chrf = ratio.to_chrf(curve, chrf) if in_bleu and len(request.observed) > 1 else chrf

    warnings += _predictor_warnings(request.subject, predictor, curve)
    prior, chrf, curve = (each.after(relevant) for each in (prior, chrf, curve))
    return CurveForecast(
        text,
        partition,
        sale,
        worth,
        request,
        predictor,
        scored,
        profile,
        piloted,
        prior,
        evidence,
        chrf,
        curve,
        have,
        warnings,
    )
