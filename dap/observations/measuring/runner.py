"""Working through a plan in this process. Several processes may share a bank: each takes the runs that are free."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm

from dap.errors import DapError
from dap.observations.bank.records import Anchor, Run
from dap.observations.bank.store import Bank
from dap.observations.measuring.anchor import Job, Outcome, measure_anchor
from dap.observations.measuring.domain import PILOT_PAIRS, SCORED, Domain, Pairs
from dap.observations.measuring.features import FeatureWriter, write_text_alone
from dap.observations.measuring.plan import Step
from dap.systems import hub, load_translator
from dap.systems.recipe import MATCHES

SCORING_AS_SENTENCES = 100  # scoring an anchor takes about as long as fine-tuning on this many more


@dataclass(frozen=True)
class Listener:
    stored: Callable[[Anchor], None]
    warn: Callable[[Sequence[str]], None]


@dataclass(frozen=True)
class Loaded:
    """A step with its text."""

    bank: Bank
    domain: Domain
    runs: tuple[Run, ...]
    general: Pairs
    labse: bool
    text_only: bool = False

    def left(self) -> list[Run]:
        done = self.bank.finished(self.runs)
        return [run for run in self.runs if run not in done]

    def job(self, run: Run, device: str | None = None) -> Job:
        train, spare = self.domain.training_pairs(run), self.domain.train[:PILOT_PAIRS]
        return Job(self.bank.setup, run, train, self.domain.test, self.general, device, spare)

    def checkpoint(self, run: Run) -> Path:
        return self.bank.scratch(f"{run.domain}-{run.name}-{self.domain.corpus.train_digest[:12]}.safetensors")


def _revisions(bank: Bank) -> set[str]:
    return {anchor.revision for anchor in bank.anchors() if anchor.revision}


def _check_weights(bank: Bank) -> None:
    """A folder keeps its name when its model is trained further, and gains over another baseline would be false."""
    if Path(model := bank.setup.model).is_dir() and _revisions(bank) - {hub.stored_revision(model)}:
        raise DapError(f"the weights in {model} have changed since {bank.path} was measured; give a new bank")


def load(steps: Sequence[Step], warn: Callable[[Sequence[str]], None]) -> list[Loaded]:
    """Read and check every file before the first run, so that a mistake does not surface hours in."""
    domains: dict[tuple[Path, str], Domain] = {}
    loaded = []
    for step in steps:
        if (key := (step.bank.path, step.files.name)) not in domains:
            domains[key], warnings = step.files.read(step.bank)
            warn(warnings)
            _check_weights(step.bank)
        domain = domains[key]
        runs = tuple(run for run in step.runs if run.sentences <= len(domain.train))
        if runs != step.runs and not step.as_far_as_it_goes:
            raise DapError(f"{domain.name} has {len(domain.train):,} training pairs; ask for no size above that")
        general = step.general.read(step.files.options)[0][:SCORED] if step.general else ()
        text_only = step.files.text_only or step.bank.setup.recipe.method == MATCHES
        loaded.append(Loaded(step.bank, domain, runs, general, step.files.labse, text_only))
    return loaded


class Recorder:
    """Stores anchors, and each domain's features with its first."""

    def __init__(self, listener: Listener, device: str | None = None) -> None:
        self.listener, self.device = listener, device
        self._writer: FeatureWriter | None = None

    def writer(self, bank: Bank) -> FeatureWriter:
        if self._writer is None or self._writer.bank.path != bank.path:
            self._writer, setup = FeatureWriter(bank), bank.setup
            self._writer.translator = load_translator(setup.model, setup.pair, setup.recipe.prompt, self.device)
            self.listener.warn(self._writer.translator.warnings)
        return self._writer

    def record(self, step: Loaded, outcome: Outcome | None) -> None:
        """Without an outcome, only supply the features that an earlier run did not get to."""
        bank, domain = step.bank, step.domain
        stored = bank.corpus(domain.name)
        if stored and stored.train_pairs < len(domain.train):
            if step.text_only:
                write_text_alone(bank, domain)
            else:
                self.writer(bank).write_text(domain)
        bank.put_corpus(domain.corpus, domain.check_continues)
        if outcome:
            if (known := _revisions(bank)) and outcome.anchor.revision not in {"", *known}:
                advice = "if its weights have changed, measure every size again in a new bank"
                self.listener.warn([f"{bank.setup.model} has a new revision since the earlier anchors; {advice}."])
            if bank.add_anchor(outcome.anchor, outcome.sentence_chrf, **outcome.of_matches):
                self.listener.stored(outcome.anchor)
            step.checkpoint(outcome.anchor.run).unlink(missing_ok=True)
        for _ in _claim(bank, f"{domain.name}-features", wait=outcome is None):
            if bank.has_features(domain.name, step.text_only):
                continue
            if step.text_only:
                write_text_alone(bank, domain)
            elif cut := self.writer(bank).write_all(domain, step.labse, outcome.baseline if outcome else None):
                self.listener.warn([f"LaBSE's length limit cut {cut:,} of the segments of {domain.name}."])


def _claim(bank: Bank, name: str, wait: bool) -> Iterator[None]:
    """Yields once if this process gets the named piece of work. The system frees the claim of a killed process."""
    try:
        with FileLock(bank.scratch(f"{name}.lock"), timeout=-1 if wait else 0):
            yield
    except Timeout:
        return


def work(runs: Sequence[Run]) -> int:
    return sum(run.sentences + SCORING_AS_SENTENCES for run in runs)


def progress_bar(steps: Sequence[Loaded]) -> tqdm:
    shape = "{l_bar}{bar}| {elapsed} so far, {remaining} left"
    return tqdm(desc="measuring", total=sum(work(step.left()) for step in steps), bar_format=shape, disable=None)


def run_here(steps: Sequence[Loaded], listener: Listener, device: str | None = None) -> None:
    recorder = Recorder(listener, device)
    with progress_bar(steps) as progress:
        # The second round waits for what other processes had in hand, in case one of them has died.
        for wait in (False, True):
            for step in steps:
                if wait:
                    recorder.record(step, None)
                for run in step.left():
                    for _ in _claim(step.bank, f"{run.domain}-{run.name}", wait):
                        if run in step.left():
                            progress.set_description(str(run))
                            recorder.record(step, measure_anchor(step.job(run, device), step.checkpoint(run)))
                        progress.update(work([run]))
