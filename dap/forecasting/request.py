"""What a forecast is asked for. Every input is read and checked here, before any model loads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dap.errors import DapError
from dap.forecasting import cache
from dap.forecasting.evidence.observed import check_observed
from dap.predictors import storage
from dap.predictors.predictor import ENOUGH_SEGMENTS, Predictor
from dap.selection.random import shuffled
from dap.text.in_memory import Segment, read_either, text_of
from dap.text.languages import Pair
from dap.text.readers import Parallel, ReadOptions, Text, check_language, read_pairs
from dap.text.readers.walk import counted
from dap.text.sizes import size
from dap.translators import DEFAULT_MODEL, model_name

FEWEST_SEGMENTS = 50
PILOT_PAIRS = (20, 500)  # fewest accepted, most used


def _check_language(segments: Sequence[str], language: str, what: str) -> None:
    """A pass is remembered, as loading the identifier would be half the time of another question."""
    content = ["language", language, *segments]
    if cache.get([], content) is None:
        check_language(segments, language, what)
        cache.put([], content, {})


def read_source(
    files: Sequence[str],
    segments: Iterable[Segment] | None,
    options: ReadOptions,
    targets: Path | None = None,
    name: str = "the text",
) -> Text:
    assert options.pair is not None
    text = read_either(files, segments, options, targets, name=name)
    if text.distinct < FEWEST_SEGMENTS:
        raise DapError(
            f"{text.name} has {counted(text.distinct, 'distinct segment')}, too few to forecast from; "
            f"give at least {FEWEST_SEGMENTS}, and {ENOUGH_SEGMENTS:,} or more if you can"
        )
    _check_language([*text.untranslated, *text.translated], options.pair.source, f"the source text of {text.name}")
    return text


def _read_pilot(given: Path | Iterable[Segment], targets: Path | None, pair: Pair, encoding: str | None) -> Parallel:
    """The distinct pairs to score, in random order."""
    if isinstance(given, Path):
        name, parallel = str(given), read_pairs([given], ReadOptions(pair, encoding), targets)
    else:
        name, parallel = "given", Parallel(list(text_of(given).translated.items()), [])
    pairs, (fewest, most) = dict(parallel.pairs), PILOT_PAIRS
    if len(pairs) < fewest:
        raise DapError(f"the pilot {name} has {counted(len(pairs), 'distinct pair')}; give at least {fewest}")
    _check_language(list(pairs), pair.source, f"the source text of the pilot {name}")
    _check_language(list(pairs.values()), pair.target, f"the translated text of the pilot {name}")
    return Parallel([(source, pairs[source]) for source in shuffled(pairs)[:most]], parallel.warnings)


def find_predictor(pair: Pair, model: str | None, folder: Path | None) -> Predictor:
    name = model_name(model) if model else None
    return storage.find(name, pair, folder) or storage.portable(name or DEFAULT_MODEL, pair)


@dataclass(frozen=True)
class Request:
    """Everything but the text that a curve depends on."""

    predictor: Predictor
    seed: int = 0
    have: int | None = None  # None takes it from the text
    pilot: Sequence[tuple[str, str]] = ()
    observed: Mapping[int, float] = field(default_factory=dict)  # chrF by total size
    files: Sequence[Path] = ()  # that were read for it
    warnings: Sequence[str] = ()

    @classmethod
    def of(
        cls,
        options: ReadOptions,
        model: str | None,
        predictor: Path | None,
        seed: int,
        have: int | None = None,
        pilot: Path | Iterable[Segment] | None = None,
        pilot_target: Path | None = None,
        observed: Mapping[int, float] | None = None,
    ) -> "Request":
        assert options.pair is not None
        if pilot_target and not pilot:
            raise DapError("--pilot-target needs its source text; give --pilot too")
        scores = {size(each, "an observed size"): chrf for each, chrf in (observed or {}).items()}
        check_observed(scores)
        seed, have = size(seed, "the seed"), None if have is None else size(have, "have")
        found = find_predictor(options.pair, model, predictor)
        pairs = _read_pilot(pilot, pilot_target, options.pair, options.encoding) if pilot else Parallel([], [])
        files = [each for each in (pilot, pilot_target) if isinstance(each, Path)]
        return cls(found, seed, have, pairs.pairs, scores, files, pairs.warnings)

    @property
    def gives_level(self) -> bool:
        return self.predictor.method.gives_level or bool(self.pilot or self.observed)
