"""What a forecast is for and what it rests on, which no price changes."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from dap.answer import Basis, Memory, NextEvidence, OwnScore, Rehearsal, System
from dap.decision.points import scores_of, smallest_measured
from dap.decision.prices import Quote
from dap.decision.rule import SAMPLE_SEGMENTS, standard_error
from dap.forecasting.methods import shipped_methods
from dap.forecasting.pipeline import CurveForecast
from dap.metrics.scale import BLEU, CHRF
from dap.model.curve import Curve
from dap.observations import levels
from dap.observations.pilots.rehearsal import FEWEST_PAIRS, Split, trained_on
from dap.observations.rows import TYPED_TEST_SEGMENTS
from dap.storage.keeping import kept_with_first

_HARDEST = 8  # segments
_SIMILAR = 3  # curves


@kept_with_first
def system_of(forecast: CurveForecast, least_pairs: int | None) -> System:
    baseline = forecast.baseline
    product = baseline.product
    too_long = 0.0
    if product and product.length_limit and forecast.memory and forecast.text:
        translated = forecast.text.translated  # any other translation is taken to be as long as its source
        sources = forecast.memory.partition.domain
        too_long = sum(not product.fits(each, translated.get(each, each)) for each in sources) / len(sources)
    return System(
        name=baseline.name,
        way=baseline.way,
        recipe=baseline.adaptation,
        is_named=baseline.is_named,
        is_engine=baseline.is_engine,
        calibrated=baseline.calibrated,
        can_run=baseline.system is not None,
        can_rehearse=baseline.can_rehearse,
        probe=baseline.setup.model if baseline.system and not baseline.is_named else None,
        method=baseline.predictor.name if baseline.predictor.method else None,
        title=product.title if product else baseline.name,
        adapts_by=product.adapts_by if product else None,
        learns=not product or bool(product.ways),
        least_pairs=max(least_pairs or 1, product.least_pairs if product else 1),
        most_pairs=product.most_pairs if product else None,
        length_limit=product.length_limit if product else "",
        too_long=too_long,
    )


def _used(forecast: CurveForecast) -> tuple[str, ...]:
    sample = forecast.evidence.pilot
    kinds = {
        "source_text": forecast.text,
        "pilot": sample,
        "engine_output": sample and sample.outputs is not None,
        "rehearsal": forecast.rehearsal,
        "observed": forecast.evidence.observed,
    }
    return tuple(kind for kind, given in kinds.items() if given)


def _memory(forecast: CurveForecast) -> Memory | None:
    memory = forecast.memory
    if not (memory and memory.partition.memory):
        return None
    return Memory(
        owned=len(memory.partition.text.translated),
        segments=len(memory.partition.memory),
        training=len(memory.training),
        relevant=memory.relevant,
        test=memory.tested,
        pilot=len(memory.drawn.pilot) if memory.drawn else 0,
        gives_test=memory.drawn is not None,
        harmful=memory.harmful,
        chrf=scores_of(forecast.chrf.after(0), memory.relevant),
    )


def _rehearsal(forecast: CurveForecast) -> Rehearsal | None:
    if not (run := forecast.rehearsal):
        return None
    gains = run.after - run.before
    return Rehearsal(
        sentences=run.sentences,
        of_memory=forecast.rehearsed_memory,
        by_neighbours=run.held_out is Split.RUNS and not forecast.rehearsed_memory,
        before=float(run.before.mean()),
        after=float(run.after.mean()),
        error=float(gains.std(ddof=1) / np.sqrt(len(gains))),
        glossary_gain=None if run.with_glossary is None else float(np.mean(run.with_glossary - run.before)),
    )


def _own_scores(forecast: CurveForecast) -> Iterator[OwnScore]:
    """In points of the project's metric."""

    def own(by: Literal["pilot", "rehearsal", "scores"], size: int, score: float, start: float | None) -> OwnScore:
        gain = None if start is None else score - start
        return OwnScore(by, size, score, gain, scores_of(forecast.prior.after(0), size))

    if forecast.pilot and forecast.baseline.is_named and forecast.metric in (CHRF, BLEU):
        level = float(forecast.pilot.scores.chrf.mean()) if forecast.metric == CHRF else forecast.pilot.bleu[0]
        yield own("pilot", 0, level, None)
        if (run := forecast.rehearsal) and forecast.metric == CHRF:
            yield own("rehearsal", run.sentences, level + float(np.mean(run.after - run.before)), level)
    for size, row in sorted({row.size: row for row in forecast.evidence.observed}.items()):
        yield own("scores", size, row.score, row.start)


def _hardest(forecast: CurveForecast) -> tuple[tuple[str, float], ...]:
    """Segments with the model's mean confidence in its own translation, the lowest first."""
    if not (forecast.profiled and forecast.profiled.scored):
        return ()
    confidence = 1 - forecast.profiled.profile.segments.named["least_confidence"]
    return tuple((forecast.profiled.scored[at], float(confidence[at])) for at in np.argsort(confidence)[:_HARDEST])


def _method_errors(forecast: CurveForecast) -> tuple[float, float] | None:
    baseline = forecast.baseline
    for each in shipped_methods() if forecast.beside else ():
        if (each.name, each.setup) == (baseline.predictor.name, baseline.setup):
            return each.errors.gain, each.default_errors.gain
    return None


@kept_with_first
def basis_of(forecast: CurveForecast) -> Basis:
    text = forecast.text
    sample = forecast.evidence.pilot
    baseline = forecast.baseline
    pair = str(baseline.pair.base)
    own_scores = tuple(_own_scores(forecast))
    is_scored = own_scores and (forecast.pilot or forecast.metric == CHRF)
    today = forecast.chrf.after(0).score(0).value if is_scored and forecast.chrf.has_level else 0
    return Basis(
        text_name=text.name if text else None,
        segments=text.segments if text else 0,
        words=text.words if text else 0,
        distinct=text.distinct if text else 0,
        have=forecast.have,
        relevant=forecast.curve.have,
        smallest_measured=smallest_measured(forecast),
        largest_measured=forecast.curve.measured,
        horizon=forecast.curve.horizon,
        used=_used(forecast),
        sample=len(sample.pairs) if sample else 0,
        post_edited=forecast.post_edited,
        memory=_memory(forecast),
        rehearsal=_rehearsal(forecast),
        own_scores=own_scores,
        lead_measured_on=forecast.worth.lead.measured_on if forecast.worth else None,
        lead_words=forecast.worth.lead.words if forecast.worth else 0,
        script_scale=levels.lower_scale(pair),
        usual_start=forecast.chrf.has_level and not (own_scores or baseline.calibrated or forecast.pilot),
        near_human=bool(today) and not forecast.post_edited and levels.is_near_human(pair, today),
        method_errors=_method_errors(forecast),
        similar=dict(list(forecast.similar().items())[:_SIMILAR]),
        hardest=_hardest(forecast),
        scored=len(forecast.profiled.scored) if forecast.profiled else 0,
        corrections=tuple((each.output, each.reference, each.segments) for each in forecast.corrections),
        glossary_notes=tuple(forecast.glossary_notes),
        signature=forecast.signature,
    )


@kept_with_first
def _confirmed(forecast: CurveForecast, size: int, error: float) -> Curve:
    return forecast.confirmed(size, error)


def after_trial(forecast: CurveForecast, pairs: int = SAMPLE_SEGMENTS) -> Curve:
    """In chrF, were a rehearsal on so many pairs to come out as forecast."""
    return _confirmed(forecast, max(trained_on(pairs), forecast.curve.have), standard_error(pairs))


def _width(curve: Curve, sentences: int) -> float:
    gain = curve.gain(sentences)
    return gain.high - gain.low


def next_evidence(forecast: CurveForecast, quote: Quote, at: int) -> NextEvidence:
    """The cheapest thing that would narrow the range of the gain from a batch of this size."""
    given = forecast.evidence
    pairs = len(given.pilot.pairs) if given.pilot else 0
    scored = max((row.size for row in given.observed), default=0)
    is_untested = forecast.text is not None and not (forecast.rehearsal or scored)
    kind: Literal["pilot", "rehearsal", "run"]
    if is_untested and not pairs:
        kind = "pilot"
        size = SAMPLE_SEGMENTS
        after = _confirmed(forecast, 0, standard_error(size))
    elif is_untested and forecast.baseline.can_rehearse:
        kind = "rehearsal"
        size = pairs if pairs >= FEWEST_PAIRS else SAMPLE_SEGMENTS
        after = after_trial(forecast, size)
    else:
        kind = "run"
        size = max(3 * max(scored, pairs), 1000, forecast.curve.have)
        tested = (forecast.memory and forecast.memory.tested) or int(quote.tested_with(size)) or TYPED_TEST_SEGMENTS
        after = _confirmed(forecast, size, standard_error(tested))
    width = _width(forecast.curve, at)
    narrowing = min(1, _width(after, at) / max(_width(forecast.chrf, at), 1e-9))
    owned = max(forecast.curve.have, pairs, scored)
    return NextEvidence(kind, size, quote.batch(max(0, size - owned)), at, width, width * narrowing)
