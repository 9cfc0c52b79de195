"""The evidence that a forecast could have next, and how far it should narrow the range."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from dap.curves.curve import RUN_NOISE, Curve
from dap.forecasting.evidence.misses import RecurringMisses
from dap.forecasting.evidence.rehearsal import RehearsedGain
from dap.forecasting.pipeline import CurveForecast
from dap.observations.pilots.rehearsal import ADVISED_PAIRS, FEWEST_PAIRS, trained_on
from dap_features.misses import PILOT_SIZES

PILOT_SEGMENTS = PILOT_SIZES[-1]
_SENTENCE_SPREAD = 12.0  # chrF: a usual standard deviation of one sentence's gain


@dataclass(frozen=True)
class NextLevel:
    kind: Literal["pilot", "rehearsal", "run"]
    sentences: int  # that it takes in all
    to_buy: int  # those of them that are not translated yet
    curve: Curve  # if it came out as forecast
    of_test_set: bool = False  # a chosen batch cannot serve as a pilot


def _confirmed(curve: Curve, size: int, noise: float) -> Curve:
    whole = curve.after(0)
    return whole.given_gain(size, float(whole.gains(size)), noise).after(curve.have)


def next_level(forecast: CurveForecast) -> NextLevel:
    request, curve, predictor = forecast.request, forecast.curve, forecast.predictor
    pairs, scored = len(request.pilot.pairs) if request.pilot else 0, max(request.observed, default=0)
    if forecast.partition and not (request.rehearse or scored):
        chosen = bool(forecast.chosen(PILOT_SEGMENTS))
        on_hand = len(forecast.partition.test) if chosen else curve.have
        if not pairs and (expected := RecurringMisses.expected(curve, predictor)):
            return NextLevel("pilot", PILOT_SEGMENTS, max(0, PILOT_SEGMENTS - on_hand), expected, chosen)
        if request.subject.runs_here:
            size = pairs if pairs >= FEWEST_PAIRS else max(PILOT_SEGMENTS, ADVISED_PAIRS)
            noise = RehearsedGain(0, np.resize([-_SENTENCE_SPREAD, _SENTENCE_SPREAD], size)).standard_error
            confirmed = _confirmed(curve, trained_on(size), noise)
            return NextLevel("rehearsal", size, max(0, size - max(pairs, on_hand)), confirmed, chosen)
    size = max(3 * max(scored, pairs), 1000, curve.have)
    return NextLevel("run", size, size - max(curve.have, scored, pairs), _confirmed(curve, size, RUN_NOISE))
