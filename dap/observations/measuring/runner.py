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
from dap.observations.measuring.features import load_baseline, write_features, write_text_features
from dap.observations.measuring.plan import Step
from dap.systems import System, Translator, hub
from dap.systems.endpoint import Endpoint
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
    endpoint: System | None = None

    def left(self) -> list[Run]:
        done = self.bank.finished(self.runs)
        return [run for run in self.runs if run not in done]

    def job(self, run: Run, device: str | None = None) -> Job:
        train, spare = self.domain.training_pairs(run), self.domain.train[:PILOT_PAIRS]
        return Job(self.bank.setup, run, train, self.domain.test, self.general, device, spare, self.endpoint)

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
            if not step.endpoint:
                _check_weights(step.bank)
        domain = domains[key]
        runs = tuple(run for run in step.runs if run.sentences <= len(domain.train))
        if runs != step.runs and not step.as_far_as_it_goes:
            raise DapError(f"{domain.name} has {len(domain.train):,} training pairs; ask for no size above that")
        general = step.general.read(step.files.options)[0][:SCORED] if step.general else ()
        text_only = (
            step.files.text_only or step.bank.setup.recipe.method == MATCHES or step.bank.is_text_only(domain.name)
        )
        loaded.append(Loaded(step.bank, domain, runs, general, step.files.labse, text_only, step.endpoint))
    return loaded


class Recorder:
    """Stores anchors, and each domain's features with its first."""

    def __init__(self, listener: Listener, device: str | None = None) -> None:
        self.listener, self.device = listener, device
        self._told: set[str] = set()

    def _baseline(self, bank: Bank) -> Translator:
        """Loaded for each use, so that no second model is live during a run."""
        translator = load_baseline(bank, self.device)
        self.listener.warn([warning for warning in translator.warnings if warning not in self._told])
        self._told.update(translator.warnings)
        return translator

    def record(self, step: Loaded, outcome: Outcome | None) -> None:
        """Without an outcome, only supply the features that an earlier run did not get to."""
        bank, domain = step.bank, step.domain
        stored = bank.corpus(domain.name)
        if stored and stored.train_pairs < len(domain.train):
            write_text_features(bank, domain, None if step.text_only else self._baseline(bank))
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
                write_text_features(bank, domain, None)
            else:
                baseline = outcome.baseline if outcome else None
                self.listener.warn(write_features(bank, domain, self._baseline(bank), step.labse, baseline))


def _claim(bank: Bank, name: str, wait: bool) -> Iterator[None]:
    """Yields once if this process gets the named piece of work. The system frees the claim of a killed process."""
    try:
        with FileLock(bank.scratch(f"{name}.lock"), timeout=-1 if wait else 0):
            yield
    except Timeout:
        return


def announce_requests(steps: Sequence[Loaded]) -> None:
    """What all the runs that are left will take of an endpoint, before the first is paid for."""
    for step in steps:
        if step.endpoint:
            Endpoint(step.endpoint).announce([each.turns for run in step.left() for each in step.job(run).prompts()[1]])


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
