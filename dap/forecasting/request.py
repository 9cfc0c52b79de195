"""What a forecast is asked for. Every input is read and checked here, before any model loads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dap.adaptation.glossary import Glossary
from dap.errors import DapError
from dap.forecasting.baseline import Baseline
from dap.metrics.scale import BLEU, CHRF, Metric
from dap.model.probe import ENOUGH_SEGMENTS
from dap.observations.pilots.reading import PilotText
from dap.observations.rows import Observation
from dap.selection import RANDOM
from dap.selection.candidates import Holdings
from dap.text.readers import Text, check_language
from dap.text.readers.document import counted
from dap.text.segments import FEWEST_SEGMENTS


def check_source(text: Text, language: str) -> Text:
    if text.distinct < FEWEST_SEGMENTS:
        raise DapError(
            f"{text.name} has {counted(text.distinct, 'distinct segment')}, too few to forecast from; "
            f"give at least {FEWEST_SEGMENTS}, and {ENOUGH_SEGMENTS:,} or more if you can"
        )
    check_language([*text.untranslated, *text.translated], language, f"the source text of {text.name}")
    return text


@dataclass(frozen=True)
class Evidence:
    """What the user gives beside the source text."""

    pilot: PilotText | None = None
    observed: Sequence[Observation] = ()  # in points of the metric, by total size
    metric: Metric = CHRF
    # For a sample that is still to be drawn from the memory: its translations in order, or any by source.
    engine_output: Path | Sequence[str] | Mapping[str, str] | None = None
    rehearse: bool = False
    glossary: Glossary | None = None
    ray: str | None = None  # the address of a cluster to rehearse on
    post_edited: bool | None = None  # whether the translations are post-edits, if the user or the files say
    on_new_documents: bool = False  # a result among `observed` was on documents that were not trained on
    tried: int = 0  # the largest size that this system was adapted on and scored, also where that is no observation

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
            raise DapError("a scored sample needs a system to translate it; name yours with ⟦model⟧ or ⟦engine⟧")
        if self.rehearse and baseline.system and baseline.system.own:
            baseline.system.own.check_adapts()
        if self.rehearse and not baseline.can_rehearse:
            raise DapError(
                "DaP cannot fine-tune an ⟦engine⟧, or by another toolkit's recipe; leave ⟦rehearse⟧ out and give your "
                "runs as ⟦observed⟧, or rehearse ⟦adapt=matches⟧ with ⟦url⟧"
            )
        if self.pilot and not (outputs or baseline.system):
            raise DapError(
                "DaP cannot run an ⟦engine⟧ without its ⟦url⟧; give its translations of the sample as ⟦engine_output⟧"
            )
        if self.ray and not self.rehearse:
            raise DapError("⟦ray⟧ is for a rehearsal; give ⟦rehearse⟧ too, or leave ⟦ray⟧ out")


@dataclass(frozen=True)
class Request:
    """Everything but the text that a curve depends on."""

    baseline: Baseline
    evidence: Evidence = field(default_factory=Evidence)
    seed: int = 0
    strategy: str = RANDOM
    holdings: Holdings = field(default_factory=Holdings)
    warnings: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.evidence.check(self.baseline)
