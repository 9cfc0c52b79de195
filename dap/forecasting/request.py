"""What a forecast is asked for. Every input is read and checked here, before any model loads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from dap.curves.metric import BLEU, CHRF, Metric
from dap.errors import DapError
from dap.forecasting.choosing import was_chosen
from dap.forecasting.evidence.observed import check_observed
from dap.forecasting.subject import Subject
from dap.observations.pilots.checks import unlike_text
from dap.observations.pilots.reading import PilotText, check_language_once
from dap.observations.pilots.rehearsal import check_rehearsal
from dap.predictors.predictor import ENOUGH_SEGMENTS
from dap.selection import RANDOM, strategy_named
from dap.selection.candidates import Orders
from dap.text.in_memory import Segment, read_either
from dap.text.readers import ReadOptions, Text
from dap.text.readers.walk import counted
from dap.text.segments import FEWEST_SEGMENTS
from dap.text.sizes import size


def _unfit(pilot: PilotText, text: Text, seed: int) -> tuple[str, str] | None:
    """Why a pilot does not stand for the text, and the remedy."""
    sources = [source for source, _ in pilot.pairs]
    if unlike_text(sources, text.own):
        return (
            "reads like another domain than the text",
            "take its sources from the text at random, as 'dap sample' does",
        )
    if was_chosen(sources, text, seed):
        return (
            "is a chosen batch, which is no fair sample of the text",
            "give the test set as the pilot, or a random batch",
        )
    return None


def check_source(text: Text, language: str) -> Text:
    if text.distinct < FEWEST_SEGMENTS:
        raise DapError(
            f"{text.name} has {counted(text.distinct, 'distinct segment')}, too few to forecast from; "
            f"give at least {FEWEST_SEGMENTS}, and {ENOUGH_SEGMENTS:,} or more if you can"
        )
    check_language_once([*text.untranslated, *text.translated], language, f"the source text of {text.name}")
    return text


def read_source(
    files: Sequence[str],
    segments: Iterable[Segment] | None,
    options: ReadOptions,
    targets: Path | None = None,
    name: str = "the text",
) -> Text:
    assert options.pair is not None
    return check_source(read_either(files, segments, options, targets, name=name), options.pair.source)


@dataclass(frozen=True)
class Request:
    """Everything but the text that a curve depends on."""

    subject: Subject
    seed: int = 0
    have: int | None = None  # None takes it from the text
    pilot: PilotText | None = None
    observed: Mapping[int, float] = field(default_factory=dict)  # scores by total size, on the metric's scale
    metric: Metric = CHRF
    rehearse: bool = False
    ray: str | None = None  # the address of a cluster to rehearse on
    strategy: str = RANDOM
    orders: Orders = field(default_factory=Orders)
    warnings: Sequence[str] = ()

    def __post_init__(self) -> None:
        size(self.seed, "the seed")
        strategy_named(self.strategy)
        size(self.have or 0, "have")
        check_observed(self.observed, self.metric)
        if self.metric not in (CHRF, BLEU) and len(self.observed) < 2:
            raise DapError(
                f"DaP has measured no curve in {self.metric}, so it needs your own scores at two sizes or more; "
                "give them with --observed, or use --metric chrf or bleu"
            )
        engine, outputs = self.subject.is_engine, self.pilot and self.pilot.outputs is not None
        if outputs and not engine:
            raise DapError("--engine-output is for an engine that DaP cannot run; name it with --engine")
        if engine and self.rehearse:
            raise DapError("DaP cannot fine-tune an --engine; leave --rehearse out, and give your runs as --observed")
        if engine and self.pilot and not outputs:
            raise DapError(
                "DaP cannot run an --engine; give its translations of the pilot's sources as --engine-output"
            )
        if self.ray and not self.rehearse:
            raise DapError("--ray spreads the runs of a rehearsal; give --rehearse too, or leave --ray out")
        if self.rehearse:
            if not self.pilot:
                raise DapError("--rehearse fine-tunes on a pilot; give about 200 pairs or more as --pilot")
            check_rehearsal(self.subject.predictor.setup, self.pilot.pairs)

    @property
    def gives_level(self) -> bool:
        of_pilot = bool(self.pilot) and self.metric in (CHRF, BLEU)
        return bool(self.observed) or of_pilot or (self.subject.predictor.method.gives_level and self.metric == CHRF)

    def for_text(self, text: Text | None, needs_level: bool = False) -> "Request":
        """Without a pilot that would say nothing of this text."""
        if text is None:
            if not self.observed or self.pilot:
                raise DapError("give either files or segments of your text; only --observed works without any")
            if self.strategy != RANDOM:
                raise DapError(f"--strategy {self.strategy} chooses from your text; give its files, or leave it out")
            return self
        if not self.pilot or not (unfit := _unfit(self.pilot, text, self.seed)):
            return self
        cause, advice = unfit
        warning = f"The pilot {cause}, and was not used; {advice}."
        without = replace(self, pilot=None, rehearse=False, ray=None, warnings=[*self.warnings, warning])
        if self.rehearse or (needs_level and not without.gives_level):
            raise DapError(f"the pilot {cause}, so it cannot answer this; {advice}")
        return without
