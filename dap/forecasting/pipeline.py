"""The one way from a request to a curve: the text's features, and everything that is known as observations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version

import numpy as np

from dap.adaptation.glossary_notes import glossary_notes
from dap.errors import DapError
from dap.forecasting import choosing, storage
from dap.forecasting.baseline import UNKNOWN, Baseline
from dap.forecasting.features import FeatureExtractor, Profiled, ScoredPilot
from dap.forecasting.memory import WORTH_TRYING, OwnTranslations
from dap.forecasting.request import Evidence, Request
from dap.metrics.scale import BLEU, CHRF, Metric
from dap.model.curve import Curve
from dap.model.probe import ENOUGH_SEGMENTS, joined
from dap.model.worth import Worth
from dap.observations import rows
from dap.observations.pilots.corrections import Correction, recurring_corrections
from dap.observations.pilots.reading import PilotText
from dap.observations.pilots.rehearsal import Rehearsal, Split, announce, check_rehearsal, rehearse
from dap.observations.rows import FINETUNE, Observation, Task
from dap.selection import RANDOM
from dap.selection.candidates import Candidates, candidates_of
from dap.selection.partition import Partition
from dap.text.readers import Text
from dap.text.segments import FEWEST_SEGMENTS

_BLEU_BELOW_CHRF = 25  # points, over the banks, where the two gain alike


@dataclass(frozen=True)
class CurveForecast:
    request: Request
    text: Text | None = None  # None where there are only the user's own scores, as are the next three
    memory: OwnTranslations | None = None
    candidates: Candidates | None = None
    profiled: Profiled | None = None
    worth: Worth | None = None  # None for segments drawn at random
    pilot: ScoredPilot | None = None
    rehearsal: Rehearsal | None = None
    rehearsed_memory: bool = False  # the rehearsal adapted on the memory, and not on parts of the pilot
    beside: "CurveForecast | None" = None  # the default predictor's, where this is a published method's

    @property
    def baseline(self) -> Baseline:
        return self.request.baseline

    @property
    def evidence(self) -> Evidence:
        return self.request.evidence

    @property
    def metric(self) -> Metric:
        return self.evidence.metric

    @property
    def have(self) -> int:
        """All that is translated, but for a test set."""
        holdings = self.request.holdings
        return max(self._on_hand, holdings.measured) if holdings.have is None else holdings.have

    @property
    def _on_hand(self) -> int:
        return len(self.memory.partition.memory) if self.memory else 0

    @property
    def relevant(self) -> int:
        """The size that gains count from. What is out with a translator is paid for, and so counts too."""
        holdings = self.request.holdings
        owned = self.memory.relevant if self.memory else 0
        owned += round((self._joined - 1) * holdings.sampled)
        if holdings.have is not None:
            return owned if holdings.have == self._on_hand else holdings.have
        return owned + max(holdings.out, holdings.measured - self._on_hand)

    @property
    def untried(self) -> bool:
        """Whether the files hold translations that are worth adapting on, and most of them have never been."""
        owned = (self.memory.relevant if self.memory else 0) - self.request.holdings.sampled
        tried = self._counted(self.evidence.tried)
        return owned >= WORTH_TRYING and not self.rehearsal and tried < owned / 2

    @property
    def owns_test(self) -> bool:
        """Whoever has measured a run has a test set too."""
        return bool((self.memory and self.memory.tested) or self.request.holdings.measured)

    @property
    def is_on_new_documents(self) -> bool:
        """Whether the curve rests on a run that was scored on other documents than it had learnt."""
        if self.evidence.on_new_documents or not self.rehearsal:
            return self.evidence.on_new_documents
        if self.rehearsed_memory:
            return bool(self.memory and self.memory.sliced and self.memory.sliced.by == "documents")
        return self.rehearsal.held_out == Split.DOCUMENTS

    @property
    def post_edited(self) -> bool:
        """Whether today's score is against post-edits of this system's own output."""
        return bool(self.pilot and self.pilot.post_edited)

    @cached_property
    def scored_sample(self) -> tuple[list[tuple[str, str]], list[str]]:
        """The sample's pairs that the user's own system translated soundly, and those translations."""
        if not (self.evidence.pilot and self.pilot and self.baseline.is_named):
            return [], []
        sound = {pair: text for pair, text in zip(self.evidence.pilot.pairs, self.pilot.outputs(), strict=True) if text}
        return list(sound), list(sound.values())

    @cached_property
    def corrections(self) -> list[Correction]:
        """What the sample's translators keep changing in the system's output."""
        pairs, outputs = self.scored_sample
        return recurring_corrections([target for _, target in pairs], outputs) if pairs else []

    @cached_property
    def glossary_notes(self) -> list[str]:
        if not (self.evidence.glossary and self.text):
            return []
        return glossary_notes(
            self.evidence.glossary,
            self.text.own,
            *self.scored_sample,
            can_rehearse=bool(self.baseline.system),
            is_measured=bool(self.rehearsal),
        )

    def _counted(self, size: int) -> int:
        return self.memory.counted(size) if self.memory else size

    def _random_size(self, size: int) -> int:
        """The random segments of the text that a run on so many is worth."""
        sizes = np.array([self._counted(size)])
        return (
            round(self.worth.random_sizes(sizes, np.array([self.worth.lead.median])).item())
            if self.worth
            else sizes.item()
        )

    @cached_property
    def _joined(self) -> float:
        """How many of the text's segments one pair of the sample is as long as."""
        if not (self.evidence.pilot and self.memory):
            return 1
        sample = dict(self.evidence.pilot.pairs)
        others = [source for source in self.memory.partition.domain if source not in sample]
        return joined(list(sample), others) if len(others) >= FEWEST_SEGMENTS else 1

    def _tasks(self, with_pilot: bool) -> tuple[Task, Task]:
        """Of the user's system, and of what DaP ran. They differ where that was only a probe."""
        pilot = self.pilot.scores if self.pilot and with_pilot else None
        distinct = len(self.memory.partition.domain) if self.memory else ENOUGH_SEGMENTS
        ran = self.baseline.predictor.task(
            self.baseline.setup, self.profiled and self.profiled.profile, pilot, distinct, self._joined
        )
        return (ran, ran) if self.baseline.is_named or not self.baseline.system else (replace(ran, system=UNKNOWN), ran)

    def _rows(self, task: Task, ran: Task, metric: Metric, shift: float) -> Iterator[Observation]:
        """A gain over its own start holds in any metric. A score does so only in its own, less `shift`."""
        if self.pilot and (metric == CHRF or ran is not task):
            yield rows.of_pilot(ran, self.pilot.scores.chrf)
        elif self.pilot and metric == BLEU:
            yield Observation(ran, 0, self.pilot.bleu[0] + shift, max(self.pilot.bleu[1], rows.ROUNDING_NOISE))
        if (run := self.rehearsal) and not (self.memory and self.memory.harmful):
            size = self._random_size(run.sentences) if self.rehearsed_memory else round(self._joined * run.sentences)
            yield rows.of_rehearsal(ran, max(size, 1), run.before, run.after)
        for row in self.evidence.observed:
            size = self._random_size(row.size)
            start = None if row.start is None else row.start + shift
            if bool(size) == bool(row.size) and (metric == self.metric or start is not None):
                yield Observation(task, size, row.score + shift, row.error, start)

    def _curve(self, metric: Metric, informed: bool = True, supposed: Sequence[Observation] = ()) -> Curve:
        task, ran = self._tasks(informed)
        more = {} if metric == CHRF else {"other_metric": np.ones(())}
        if any(not row.size for row in supposed) and "repetition" in task.features:
            more["misses"] = task.features["repetition"]  # a pilot's, as the text makes them likely
        if more:
            other = replace(task, features={**task.features, **more})
            if ran is task:
                ran = other
            task = other
        top = max([self.pilot.bleu[0] if self.pilot else 0, *(row.score for row in self.evidence.observed)])
        shift = min(_BLEU_BELOW_CHRF, (100 - top) / 2) if self.metric == BLEU else 0
        seen = list(self._rows(task, ran, metric, shift)) if informed else []
        seen += [replace(row, task=task) for row in supposed]
        curve = self.baseline.predictor.curve(task, seen, self.profiled and self.profiled.profile)
        if metric != CHRF:
            has_level = any(row.task is task and row.start is None for row in seen)
            curve = replace(curve, scores=(curve.scores - shift).clip(0), has_level=has_level)
        return (self.worth.curve(curve) if self.worth else curve).after(self.relevant)

    @cached_property
    def chrf(self) -> Curve:
        return self._curve(CHRF)

    @cached_property
    def curve(self) -> Curve:
        """In the request's metric."""
        return self.chrf if self.metric == CHRF else self._curve(self.metric)

    @cached_property
    def prior(self) -> Curve:
        """In chrF, from the source text alone."""
        return self._curve(CHRF, informed=False) if self.pilot or self.evidence.observed else self.chrf

    def confirmed(self, size: int, error: float) -> Curve:
        """`chrf`, were a score at this total size to come out as forecast, with this standard error."""
        start = self.chrf.scores[0, 0]
        score = self.chrf.after(0).drawn_scores(size)[0]
        return self._curve(CHRF, supposed=[Observation(Task("", ""), size, score, error, start if size else None)])

    def similar(self) -> dict[str, dict[int, float]]:
        """The measured curves that vouch for this forecast, the nearest in length and repetition first."""
        model = self.baseline.predictor.model
        own, _ = self._tasks(False)
        names = ("repetition", "length")
        comparable = [each for each in model.measured(own) if names[0] in each.features and names[0] in own.features]
        nearest = sorted(comparable, key=lambda each: sum((each.features[n] - own.features[n]) ** 2 for n in names))
        return {f"{each.domain}, {each.system.split('/')[-1]} {each.pair}": model.curves[each] for each in nearest}

    @property
    def warnings(self) -> list[str]:
        found = [*self.request.warnings, *(self.text.warnings if self.text else ())]
        if self.text and (repeats := self.text.repeats - self.text.given_twice) > self.text.segments / 10:
            found.append(f"{repeats:,} of {self.text.segments:,} segments are repeats; each is paid for once.")
        if self.memory and (distinct := len(self.memory.partition.domain)) < ENOUGH_SEGMENTS:
            found.append(f"The text is short, at {distinct:,} distinct segments, so its ranges are wider.")
        found += self.profiled.warnings if self.profiled else []
        return found + (
            self.evidence.pilot.warnings + self.pilot.warnings if self.evidence.pilot and self.pilot else []
        )

    @property
    def signature(self) -> str:
        """Everything that produced the forecast, but for the text."""
        request = self.request
        baseline = self.baseline
        pilot = self.evidence.pilot
        parts: dict[str, object] = {"model": baseline.name, "pair": baseline.pair}
        parts["recipe"] = baseline.setup.recipe.signature
        parts["predictor"] = f"{baseline.predictor.name}.{storage.fingerprint(baseline.predictor)}"
        parts |= {"metric": "mean-sentence-chrF2", "scored": len(self.profiled.scored) if self.profiled else 0}
        parts |= {"seed": request.seed, "have": self.have, "pilot": len(pilot.pairs) if pilot else 0}
        parts["observed"] = len(self.evidence.observed)
        more: dict[str, object] = {"rehearsed": self.rehearsal and self.rehearsal.sentences}
        more |= {"in": self.metric != CHRF and self.metric, "strategy": request.strategy != RANDOM and request.strategy}
        parts |= {name: value for name, value in more.items() if value} | {"version": version("dap-mt")}
        return "|".join(f"{name}:{value}" for name, value in parts.items())


def _in_file_order(pilot: PilotText) -> tuple[list[int], list[tuple[str, str]], list[str]]:
    """The places, pairs and documents of a sample, as a rehearsal takes them."""
    order = sorted(range(len(pilot.pairs)), key=pilot.rows.__getitem__)
    return order, [pilot.pairs[at] for at in order], [pilot.documents[at] for at in order]


def _rehearsed(found: CurveForecast) -> CurveForecast:
    baseline = found.baseline
    evidence = found.evidence
    memory = found.memory
    assert baseline.system and evidence.pilot and found.pilot and memory
    order, pairs, documents = _in_file_order(evidence.pilot)
    owned = memory.to_rehearse(pairs)
    outputs = None if baseline.system.is_local else [found.pilot.outputs()[at] for at in order]
    pair = baseline.setup.pair
    run = rehearse(
        baseline.system, pair, baseline.recipe, pairs, outputs, evidence.glossary, evidence.ray, owned, documents
    )
    # A pilot of the memory's own cannot tell a memory in another style from a system that does not respond.
    foreign = bool(owned and memory.partition.foreign) and not (memory.drawn and memory.drawn.pilot)
    harmful = foreign and run.after.mean() < run.before.mean()
    return replace(found, rehearsal=run, rehearsed_memory=bool(owned), memory=replace(memory, harmful=harmful))


def with_default(found: CurveForecast) -> CurveForecast:
    """A published method's forecast, with the default predictor's beside it, from the same evidence."""
    assert found.profiled is not None
    request = replace(found.request, baseline=replace(found.baseline, predictor=storage.shipped()))
    return replace(found, beside=replace(found, request=request, profiled=found.profiled.probed))


def forecast(partition: Partition | None, request: Request, extractor: FeatureExtractor | None = None) -> CurveForecast:
    """Forecasts that share an `extractor` load their model once."""
    baseline = request.baseline
    extractor = extractor or FeatureExtractor(baseline)
    memory = OwnTranslations.of(partition, request) if partition else None
    evidence = memory.with_pilot(request) if memory else request.evidence
    if evidence.rehearse:
        if not (evidence.pilot and memory):
            raise DapError(
                "⟦rehearse⟧ needs about 200 pairs or more; give them as ⟦pilot⟧, or a memory among the files"
            )
        _, pairs, documents = _in_file_order(evidence.pilot)
        owned = memory.to_rehearse(pairs)
        check_rehearsal(baseline.setup, pairs, owned)
        if (system := baseline.system) and not system.is_local:
            announce(system, baseline.setup.pair, baseline.recipe, pairs, owned, evidence.glossary, documents)
    found = CurveForecast(replace(request, evidence=evidence), partition.text if partition else None, memory)
    if not memory:
        return found
    pilot = extractor.pilot(evidence.pilot) if evidence.pilot else None  # first, as it may be refused
    found = replace(found, pilot=pilot, profiled=extractor.profile(memory.partition.profiled))
    found = _rehearsed(found) if evidence.rehearse else found
    candidates = candidates_of(memory.partition, choosing.remembered(request.strategy), request.holdings)
    lead = request.strategy != RANDOM and baseline.way == FINETUNE  # none was measured with matches
    worth = choosing.worth_of(candidates, found.relevant, choosing.measured_lead()) if lead else None
    return replace(found, candidates=candidates, worth=worth)
