"""Invented domains whose curves follow a known law. They test the arithmetic, and say nothing of real accuracy."""

import numpy as np

from dap.forecasting.features import Profiled, ScoredPilot
from dap.model.curve import SIZES, Curve
from dap.observations.bank.records import MeasuredCurve, Pilot, Setup
from dap.systems.recipe import Recipe
from dap.text.languages import Pair
from dap_features.corpus import CORPUS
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
    named = {"sizes": GRID, "repeated": covered / 2, "log_letters": np.full(len(GRID), 4.0)}
    return Profile(segments, TextFeatures.from_named(named | dict(zip(CORPUS, corpus.T, strict=True))))


def domains(count, seed=0, sizes=(0, 300, 1000)):
    rng, noise, made = np.random.default_rng(seed), np.random.default_rng(seed + 1), []
    for number in range(count):
        traits = rng.uniform(0.1, 0.9, 2)
        described, sample = (profile(*traits, seed=seed * 1000 + number + more) for more in (0, 500))
        level = 85 - 25 * described.segments.difficulty[:, 2] + rng.normal(0, 2)
        covered = 2 * described.text.at(np.array(sizes), ["repeated"])
        chrf = (level + 0.6 * np.exp(rng.normal(0, 0.2)) * covered * (100 - level)).clip(0, 100)
        misses = (chrf[-1] - chrf[0]).mean() / 1000 * np.exp(noise.normal(0, 0.1)) * np.arange(1, len(PILOT_SIZES) + 1)
        sampled = level + 25 * (described.segments.difficulty - sample.segments.difficulty)[:, 2]
        pilot, curve = Pilot(sample.segments, sampled.clip(0, 100), misses), chrf.mean(1)
        bleu = dict(zip(sizes, 1.5 * (curve - curve[0]) + curve[0] / 3, strict=True))
        names = f"domain{number}", f"family{number % 3}"
        made.append(MeasuredCurve(*names, described, pilot, np.array(sizes), chrf, SETUP, bleu))
    return made


def curve(gain, level=50.0, measured=1000):
    """`gain` maps sizes to gains. The draws shift the level by up to 5 and scale the gain by 0.5 to 1.5."""
    shift, scale = np.meshgrid(np.linspace(-5, 5, 21), np.linspace(0.5, 1.5, 21))
    draws = level + shift.reshape(-1, 1) + scale.reshape(-1, 1) * gain(SIZES)
    return Curve(np.vstack([level + gain(SIZES), draws]).clip(0, 100), measured)


def stand_in(monkeypatch, ease=0.5, repetition=0.5):
    """In place of the translation model: every text gets one profile, and every pilot a score of 60."""
    described = profile(ease, repetition)

    def profiled(self, drawn):
        return Profiled((drawn.test + drawn.pool * 2)[:SCORED], described, [])

    def piloted(self, given):
        scores = Pilot(SegmentFeatures.empty(), np.linspace(55, 65, SCORED))
        return ScoredPilot(scores, (30.0, 1.0), [], lambda: [target for _, target in given.pairs])

    monkeypatch.setattr("dap.forecasting.features.FeatureExtractor.profile", profiled)
    monkeypatch.setattr("dap.forecasting.features.FeatureExtractor.pilot", piloted)
