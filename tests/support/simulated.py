"""Invented domains whose curves follow a known law. They test the arithmetic, and say nothing of real accuracy."""

import numpy as np

from dap.curves.curve import SIZES, Curve
from dap.forecasting.evidence.bleu import PilotBleu
from dap.forecasting.features import Piloted, Profiled
from dap.observations.bank.records import MeasuredCurve, Pilot, Setup
from dap.systems.recipe import Recipe
from dap.text.languages import Pair
from dap_features.coverage import COVERAGE
from dap_features.misses import PILOT_SIZES
from dap_features.profile import GRID, Profile, SegmentFeatures, TextFeatures
from dap_features.surface import SURFACE

SETUP = Setup("invented/model", Pair("en", "de"), Recipe())
SCORED = 60


def profile(ease, repetition, seed=0):
    """Both traits lie between 0 and 1."""
    rng = np.random.default_rng(seed)
    own = ease + rng.normal(0, 0.1, (SCORED, 1))
    difficulty = np.array([0.6, -0.3, 2.0, 0.6]) + own * np.array([-0.4, -0.5, -1.5, 0.3])
    surface = 0.5 + rng.normal(0, 0.05, (SCORED, len(SURFACE)))
    encoder = own * np.linspace(-1, 1, 8) + rng.normal(0, 0.1, (SCORED, 8))
    segments = SegmentFeatures(*(each.astype(np.float32) for each in (encoder, difficulty, surface)))
    covered = repetition * (GRID / (GRID + 2000)) ** 0.6
    distinct, ones = 9 * GRID ** (0.9 - 0.4 * repetition), np.sign(GRID)
    corpus = np.stack(
        [GRID, 10 * GRID, distinct, distinct / np.maximum(10 * GRID, 1), 10 * ones, 60 * ones, ones / 2], 1
    )
    coverage = covered[:, None, None] * np.ones((SCORED, len(COVERAGE)), np.float32)
    repeats = {"repeated": covered / 2, "log_letters": np.full(len(GRID), 4.0)}
    return Profile(segments, TextFeatures(GRID, corpus, coverage, repeats))


def domains(count, seed=0, sizes=(0, 300, 1000)):
    rng, noise, made = np.random.default_rng(seed), np.random.default_rng(seed + 1), []
    for number in range(count):
        described = profile(*rng.uniform(0.1, 0.9, 2), seed=seed * 1000 + number)
        level = 85 - 25 * described.segments.difficulty[:, 2] + rng.normal(0, 2)
        covered = described.text.mean_coverage_at(np.array(sizes))[:, :1]
        chrf = (level + 0.6 * np.exp(rng.normal(0, 0.2)) * covered * (100 - level)).clip(0, 100)
        misses = (chrf[-1] - chrf[0]).mean() / 1000 * np.exp(noise.normal(0, 0.1)) * np.arange(1, len(PILOT_SIZES) + 1)
        pilot, curve = Pilot(described.segments, chrf[0], misses), chrf.mean(1)
        bleu = dict(zip(sizes, 1.5 * (curve - curve[0]) + curve[0] / 3, strict=True))
        names = f"domain{number}", f"family{number % 3}"
        made.append(MeasuredCurve(*names, described, pilot, np.array(sizes), chrf, SETUP, bleu))
    return made


def curve(gain, level=50.0, measured=1000):
    """`gain` maps sizes to gains. The draws shift the level by up to 5 and scale the gain by 0.5 to 1.5."""
    shift, scale = np.meshgrid(np.linspace(-5, 5, 21), np.linspace(0.5, 1.5, 21))
    draws = level + shift.reshape(-1, 1) + scale.reshape(-1, 1) * gain(SIZES)
    return Curve.of_scores(np.vstack([level + gain(SIZES), draws]), measured)


class Extractor:
    """Stands in for the translation model: every text gets one profile."""

    def __init__(self, ease=0.5, repetition=0.5):
        self.described = profile(ease, repetition)

    def profile(self, drawn, wanted):
        return Profiled((drawn.test + drawn.pool * 2)[:SCORED], self.described, [])

    def pilot(self, given):
        pilot = Pilot(self.described.segments, np.linspace(55, 65, SCORED))
        return Piloted(pilot, PilotBleu(30.0, 1.0), [], lambda: [target for _, target in given.pairs])
