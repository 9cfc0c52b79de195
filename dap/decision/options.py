"""Several systems or ways of adapting, side by side. The first is the system in use."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dap.answer import Difference, Option
from dap.decision.basis import basis_of
from dap.decision.points import band_of, spaced
from dap.decision.schedule import LEAST_GAIN
from dap.decision.weighing import Weighing
from dap.estimates import Estimate
from dap.forecasting.pipeline import CurveForecast
from dap.model.curve import SIZES
from dap.observations.findings import Verdict
from dap.observations.pilots.engines import compare_engines
from dap.storage.keeping import kept_with_first


@kept_with_first
def _difference(own: CurveForecast, *, in_use: CurveForecast) -> Difference | None:
    """As `dap score` would compare the two outputs."""
    if own.baseline.name == in_use.baseline.name:
        return None
    samples = []
    for each in (in_use, own):
        if not (each.evidence.pilot and each.pilot):
            return None
        outputs = each.evidence.pilot.outputs or [text or "" for text in each.pilot.outputs()]
        samples.append(replace(each.evidence.pilot, outputs=outputs, engine=each.baseline.name))
    [findings] = compare_engines(samples, own.baseline.pair, own.request.seed)
    found = findings.comparison
    assert found is not None
    gain = found.gain
    if findings.after.name != own.baseline.name:
        gain = Estimate(-gain.value, -gain.high, -gain.low)
    is_settled = found.verdict in (Verdict.GAIN, Verdict.LOSS)
    return Difference(gain, min(found.p, found.p_no_loss), is_settled, found.verdict is Verdict.BIASED, found.at_least)


def _today(weighing: Weighing) -> float | None:
    curve = weighing.forecast.chrf.after(weighing.deployed)
    return curve.score(0).value if curve.has_level else None


def with_leads(weighings: Sequence[Weighing]) -> list[Weighing]:
    """Each knows how far it is ahead of the system in use today, where that can be told."""
    first, *others = weighings
    found = [first]
    for each in others:
        ours = _today(each)
        theirs = _today(first)
        is_known = each.system.name == first.system.name or _difference(each.forecast, in_use=first.forecast)
        found.append(replace(each, lead=ours - theirs) if is_known and ours and theirs else each)
    return found


def _gains(weighing: Weighing, totals: np.ndarray) -> np.ndarray:
    """[1 + draws, sizes] chrF over the system in use today, as far as the product takes so many pairs."""
    schedules = weighing.choices.schedules
    totals = np.where(totals < schedules.least, 0, totals.clip(0, schedules.most))
    return weighing.savings.chrf.drawn_gains((totals - weighing.deployed).clip(0)) + weighing.lead


def _option(weighing: Weighing, weighings: Sequence[Weighing]) -> tuple[Option, float]:
    """With its worth: money or, where nobody has said what quality is worth, points."""
    in_use = weighings[0]
    difference = _difference(weighing.forecast, in_use=in_use.forecast)
    edited = [each for each in weighings if each.forecast.post_edited]
    if difference and edited and weighing not in edited and in_use not in edited:  # they favour whichever is like that
        difference = replace(difference, is_settled=False, is_biased=True)
    savings = weighing.savings
    advice = weighing.choices.advise(weighing.limit)
    size = max(weighing.deployed, *advice.schedule, weighing.have + advice.planned if advice.planned else 0)
    [(_, gain)] = band_of(np.array([size]), _gains(weighing, np.array([size])))
    if difference:  # the lead today is measured, with an error of its own
        below = np.hypot(gain.value - gain.low, difference.gain.value - difference.gain.low)
        above = np.hypot(gain.high - gain.value, difference.gain.high - difference.gain.value)
        gain = Estimate(gain.value, gain.value - float(below), gain.value + float(above))
    flow = weighing.choices.cashflow(advice)
    worth = gain.value
    editing_left = None
    by_switching = None
    if savings.stakes.max_cost_per_point:
        worth = advice.net + weighing.lead * savings.stakes.max_cost_per_point
    elif savings.is_money:
        editing = savings.words * savings.assumed.editing_cost
        by_switching = editing * float(savings.time_saved_already.mean())
        worth = advice.net + by_switching
        editing_left = editing - by_switching - float(flow.worth.mean())
    drawn = spaced(max(savings.chrf.measured, size), size)
    option = Option(
        system=weighing.system,
        in_use=weighing.system.name == in_use.system.name,
        recommendation=weighing.recommendation(advice, weighing.limit, charted=False),
        points=tuple(map(weighing.point, weighing.sizes)),
        today=None if basis_of(weighing.forecast).usual_start else _today(weighing),
        difference=difference,
        size=size,
        gain=gain,
        gains=band_of(drawn, _gains(weighing, drawn)),
        largest_measured=savings.chrf.measured,
        payback=weighing.payback(flow, charted=False),
        editing_left=editing_left,
        by_switching=by_switching,
        ahead_from=None,
    )
    return option, worth


def _is_open(option: Option, kept: float) -> bool:
    """A switch needs a fair sample, and a lead today or after adapting that is more than that sample's noise."""
    difference = option.difference
    if option.in_use:
        return True
    if not difference or difference.is_biased:
        return False
    noise = difference.gain.high - difference.gain.low
    return (difference.is_settled and difference.gain.value > 0) or option.gain.value - kept > max(noise, LEAST_GAIN)


def _ahead_from(other: Weighing, best: Weighing, size: int) -> int | None:
    """The total size, past the planned one, from which the other is forecast to score higher."""
    sizes = SIZES[(size < SIZES) & (best.forecast.chrf.after(0).horizon >= SIZES)]
    lags = np.flatnonzero(_gains(other, sizes)[0] <= _gains(best, sizes)[0])
    if not len(lags) or lags[-1] + 1 == len(sizes):
        return None
    return int(sizes[lags[-1] + 1])


def choose(weighings: Sequence[Weighing]) -> tuple[int, tuple[Option, ...]]:
    """The place of the one that is worth most, and all of them with that one first. Each has the whole budget."""
    if len(weighings) == 1:
        return 0, ()
    options, worths = zip(*(_option(each, weighings) for each in weighings), strict=True)
    kept = max(each.gain.value for each in options if each.in_use)
    best = max((at for at, each in enumerate(options) if _is_open(each, kept)), key=worths.__getitem__)
    others = [
        replace(option, ahead_from=_ahead_from(weighings[at], weighings[best], options[best].size))
        for at, option in enumerate(options)
        if at != best
    ]
    return best, (options[best], *others)
