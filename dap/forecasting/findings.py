"""Reading a text and forecasting its curve. Every input is checked before a model loads."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from dap.curves.curve import Curve
from dap.errors import DapError
from dap.forecasting import cache
from dap.forecasting.baseline import Baseline
from dap.predictors import PREDICTORS, storage
from dap.predictors.trained import ENOUGH_DOMAINS, ENOUGH_SEGMENTS, Trained, with_scores
from dap.selection.random import draw, shuffled
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, Text, check_language, read_pairs, read_text
from dap.text.readers.walk import counted
from dap.translators import DEFAULT_MODEL, model_name
from dap_features.profile import Profile

FEWEST_SEGMENTS = 50
PILOT_PAIRS = (20, 500)  # fewest accepted, most used


@dataclass(frozen=True)
class Settings:
    pair: Pair
    model: str | None = None
    predictor: Path | None = None
    seed: int = 0


@dataclass(frozen=True)
class Evidence:
    """What the user has paid for or measured already."""

    have: int | None = None  # None takes it from the files
    pilot: Sequence[tuple[str, str]] = ()
    observed: Mapping[int, float] = field(default_factory=dict)  # chrF by total size


@dataclass(frozen=True)
class Findings:
    text: Text
    trained: Trained
    seed: int
    evidence: Evidence
    scored: list[str]
    profile: Profile
    curve: Curve
    from_text_alone: Curve  # before the pilot and the observed scores
    doubtful: bool  # the text is short, or unlike the training domains
    warnings: list[str]

    @property
    def signature(self) -> str:
        """Everything that produced the forecast, but for the text."""
        trained, evidence = self.trained, self.evidence
        parts = {"model": trained.setup.model, "pair": trained.setup.pair, "recipe": trained.setup.recipe.signature}
        parts |= {"predictor": f"{trained.method}.{storage.fingerprint(trained)}", "metric": "mean-sentence-chrF2"}
        parts |= {"scored": len(self.scored), "seed": self.seed, "have": self.curve.have, "pilot": len(evidence.pilot)}
        parts |= {"observed": len(evidence.observed), "version": version("dap-mt")}
        return "|".join(f"{name}:{value}" for name, value in parts.items())


def find_predictor(settings: Settings) -> Trained:
    model = model_name(settings.model) if settings.model else None
    found = storage.find(model, settings.pair, settings.predictor)
    return found or storage.portable(model or DEFAULT_MODEL, settings.pair)


def _check_language(segments: Sequence[str], language: str, what: str) -> None:
    """A pass is remembered, as loading the identifier would be half the time of another question."""
    content = ["language", language, *segments]
    if cache.get([], content) is None:
        check_language(segments, language, what)
        cache.put([], content, {})


def read_source(inputs: Sequence[str | Path], options: ReadOptions, pair: Pair, targets: str | None = None) -> Text:
    text = read_text(inputs, options, targets)
    if text.distinct < FEWEST_SEGMENTS:
        raise DapError(
            f"{text.name} has {counted(text.distinct, 'distinct segment')}, too few to forecast from; "
            f"give at least {FEWEST_SEGMENTS}, and {ENOUGH_SEGMENTS:,} or more if you can"
        )
    _check_language([*text.untranslated, *text.translated], pair.source, f"the source text of {text.name}")
    return text


def read_pilot(
    path: str | Path, pair: Pair, encoding: str | None, targets: str | None = None
) -> tuple[list[tuple[str, str]], list[str]]:
    """The pairs to score, and warnings."""
    parallel = read_pairs([path], ReadOptions(pair, encoding), targets)
    pairs, (fewest, most) = dict(parallel.pairs), PILOT_PAIRS
    if len(pairs) < fewest:
        raise DapError(f"the pilot {path} has {counted(len(pairs), 'distinct pair')}; give at least {fewest}")
    _check_language(list(pairs), pair.source, f"the source text of {path}")
    _check_language(list(pairs.values()), pair.target, f"the translated text of {path}")
    return [(source, pairs[source]) for source in shuffled(pairs)[:most]], parallel.warnings


def check_observed(observed: Mapping[int, float]) -> None:
    for size, chrf in observed.items():
        if not (math.isfinite(chrf) and 0 <= chrf <= 100):
            raise DapError(f"the score {chrf:g} at size {size:,} is no chrF; give one from 0 to 100")
    if observed and max(observed.values()) <= 1:
        raise DapError("the observed scores look like fractions; give chrF from 0 to 100, as 'dap score' prints it")


def _text_warnings(text: Text, given: int | None) -> list[str]:
    warnings, translated = list(text.warnings), len(text.translated)
    if (repeats := text.segments - text.distinct) > text.segments / 10:
        warnings.append(f"{repeats:,} of {text.segments:,} segments are repeats; each is counted and paid for once.")
    if translated:
        counts = f"from --have {given:,}" if given is not None else f"from there, as with --have {translated}"
        warnings.append(
            f"{counted(translated, 'segment')} came with a translation: none is quoted, and gains count {counts}."
        )
    return warnings


def _doubts(text: Text, trained: Trained, profile: Profile) -> list[str]:
    doubts = []
    if text.distinct < ENOUGH_SEGMENTS:
        doubts.append(f"The text is short, at {text.distinct:,} distinct segments, so its ranges are wider.")
    if trained.strangeness(profile) > 1:
        doubts.append("The text is unlike every domain that the predictor was trained on, so its ranges are wider.")
    return doubts


def _uncalibrated(trained: Trained, curve: Curve) -> list[str]:
    if not trained.portable:
        return []
    remedy = "" if curve.has_level else " Only the gain is forecast; a --pilot adds the score."
    return [
        f"The forecast is uncalibrated for {trained.setup.model} {trained.setup.pair}: it comes from the curves of two "
        f"small T5 models between English and German, and yours may gain more or less than its range says.{remedy}"
    ]


def _surprises(curve: Curve, observed: Mapping[int, float]) -> list[str]:
    return [
        f"The observed {chrf:g} at {size:,} is far from the forecast {curve.chrf(size).value:.1f}; check that it is "
        "mean sentence chrF, from this model and recipe."
        for size, chrf in observed.items()
        if curve.has_level and not 0.005 < curve.chance_of_chrf(chrf, size) < 0.995
    ]


def examine(text: Text, trained: Trained, seed: int, evidence: Evidence, baseline: Baseline | None = None) -> Findings:
    """Translations that came with the text are counted, and never read."""
    baseline = baseline or baseline_for(trained)
    profiled = baseline.profile(draw([*text.untranslated, *text.translated], seed), trained.segments_wanted)
    profile, doubts = profiled.profile, _doubts(text, trained, profiled.profile)
    curve = alone = trained.curve(profile, text.distinct)
    if evidence.pilot:
        curve = trained.with_pilot(curve, profile, baseline.pilot(evidence.pilot))
    warnings = _text_warnings(text, evidence.have) + profiled.warnings + doubts + _surprises(curve, evidence.observed)
    if evidence.observed:
        curve = with_scores(curve, evidence.observed)
    warnings += _uncalibrated(trained, curve)
    if len(trained.known) < ENOUGH_DOMAINS:
        warnings.append(f"The predictor has seen only {len(trained.known)} domains, so even its ranges are rough.")
    have = len(text.translated) if evidence.have is None else evidence.have
    curves = curve.after(have), alone.after(have)
    return Findings(text, trained, seed, evidence, profiled.scored, profile, *curves, bool(doubts), warnings)


def baseline_for(trained: Trained) -> Baseline:
    return Baseline(trained.setup, PREDICTORS[trained.method].reads_labse)
