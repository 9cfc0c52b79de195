"""What a forecast is asked for. Every input is read and checked here, before any model loads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from dap.adaptation.glossary import Glossary
from dap.errors import DapError
from dap.forecasting.baseline import Baseline
from dap.forecasting.choosing import was_chosen
from dap.metrics.scale import BLEU, CHRF, Metric
from dap.model.probe import ENOUGH_SEGMENTS
from dap.observations.pilots.checks import unlike_text
from dap.observations.pilots.reading import PilotText, check_language_once
from dap.observations.rows import Observation
from dap.selection import RANDOM, strategy_named
from dap.selection.candidates import Orders
from dap.text.in_memory import Segment, read_either
from dap.text.readers import ReadOptions, Text
from dap.text.readers.document import counted
from dap.text.segments import FEWEST_SEGMENTS
from dap.text.sizes import size


def _unfit(pilot: PilotText, text: Text, seed: int) -> tuple[str, str] | None:
    """Why a pilot does not stand for the text, and the remedy."""
    sources = [source for source, _ in pilot.pairs]
    if unlike_text(sources, text.own):
        return "reads like another domain than the text", "take its sources from the text, as 'dap sample' does"
    if was_chosen(sources, text, seed):
        return "is a chosen batch, which is no fair sample of the text", "give the test set, or a random batch"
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
class Evidence:
    """What the user gives beside the source text."""

    pilot: PilotText | None = None
    observed: Sequence[Observation] = ()  # in points of the metric, by total size
    metric: Metric = CHRF
    engine_output: Path | Iterable[str] | None = None  # for a pilot that is still to be drawn from the memory
    rehearse: bool = False
    glossary: Glossary | None = None
    ray: str | None = None  # the address of a cluster to rehearse on

    def check(self, baseline: Baseline) -> None:
        if self.metric not in (CHRF, BLEU) and len({row.size for row in self.observed}) < 2:
            raise DapError(
                f"DaP has measured no curve in {self.metric}, so it needs your own scores at two sizes or more; "
                "give them with ⟦observed⟧, or use ⟦metric=chrf⟧ or bleu"
            )
        outputs = self.engine_output is not None or (self.pilot and self.pilot.outputs is not None)
        if outputs and not (baseline.is_engine and baseline.system is None):
            raise DapError("⟦engine_output⟧ is for an engine that DaP cannot run; name it with ⟦engine⟧, without ⟦url⟧")
        if (self.pilot or self.rehearse) and not (baseline.is_named or baseline.system):
            raise DapError("a pilot needs a system to translate it; name yours with ⟦model⟧ or ⟦engine⟧")
        if self.rehearse and not baseline.can_rehearse:
            raise DapError(
                "DaP cannot fine-tune an ⟦engine⟧, or by another toolkit's recipe; leave ⟦rehearse⟧ out and give your "
                "runs as ⟦observed⟧, or rehearse ⟦adapt=matches⟧ with ⟦url⟧"
            )
        if self.pilot and not (outputs or baseline.system):
            raise DapError(
                "DaP cannot run an ⟦engine⟧ without its ⟦url⟧; give its translations of the pilot as ⟦engine_output⟧"
            )
        if flag := next((flag for flag in ("ray", "glossary") if getattr(self, flag) and not self.rehearse), None):
            raise DapError(f"⟦{flag}⟧ is for a rehearsal; give ⟦rehearse⟧ too, or leave ⟦{flag}⟧ out")


@dataclass(frozen=True)
class Request:
    """Everything but the text that a curve depends on."""

    baseline: Baseline
    evidence: Evidence = field(default_factory=Evidence)
    seed: int = 0
    have: int | None = None  # None takes it from the text
    strategy: str = RANDOM
    orders: Orders = field(default_factory=Orders)
    warnings: Sequence[str] = ()

    def __post_init__(self) -> None:
        size(self.seed, "the seed")
        strategy_named(self.strategy)
        size(self.have or 0, "have")
        self.evidence.check(self.baseline)

    def for_text(self, text: Text | None) -> "Request":
        """Without a pilot that would say nothing of this text."""
        evidence = self.evidence
        if text is None:
            if not evidence.observed or evidence.pilot:
                raise DapError("give either files or segments of your text; only ⟦observed⟧ works without any")
            if self.strategy != RANDOM:
                raise DapError(f"⟦strategy={self.strategy}⟧ chooses from your text; give its files, or leave it out")
            return self
        if not evidence.pilot or not (unfit := _unfit(evidence.pilot, text, self.seed)):
            return self
        cause, advice = unfit
        if evidence.rehearse:
            raise DapError(f"the pilot {cause}, so it cannot answer this; {advice}")
        warning = f"The pilot {cause}, and was not used; {advice}."
        return replace(self, evidence=replace(evidence, pilot=None), warnings=[*self.warnings, warning])
