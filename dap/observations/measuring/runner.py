"""Working through a plan. Several processes may share a bank: each takes the runs that are free."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from dap.adaptation.base import Pairs
from dap.errors import DapError
from dap.observations.bank.records import Anchor, Run
from dap.observations.bank.store import Bank
from dap.observations.measuring.anchor import Job, Outcome
from dap.observations.measuring.domain import PILOT_PAIRS, SCORED, Domain
from dap.observations.measuring.features import load_baseline, write_features, write_text_features
from dap.observations.measuring.plan import Step
from dap.progress import working
from dap.systems import Checkpoint, System, Translator, hub
from dap.systems.recipe import MATCHES
from dap.trials import cluster
from dap.trials.progress import part_of
from dap.trials.trial import announce, run_trial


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
    system: System | None = None  # None for a local model

    def left(self) -> list[Run]:
        done = self.bank.finished(self.runs)
        return [run for run in self.runs if run not in done]

    def job(self, run: Run, device: str | None = None) -> Job:
        setup = self.bank.setup
        system = self.system or System(setup.model, device=device)
        train = self.domain.training_pairs(run)
        return Job(setup, run, train, self.domain.test, self.general, self.domain.train[:PILOT_PAIRS], system)

    def checkpoint(self, job: Job) -> Checkpoint | None:
        return job.trial.checkpoint(self.bank.scratch("checkpoint").parent)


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
            if not step.system:
                _check_weights(step.bank)
        domain = domains[key]
        runs = tuple(run for run in step.runs if run.sentences <= len(domain.train))
        if runs != step.runs and not step.as_far_as_it_goes:
            raise DapError(f"{domain.name} has {len(domain.train):,} training pairs; ask for no size above that")
        general = step.general.read(step.files.options)[0][:SCORED] if step.general else ()
        has_no_model = step.system is not None or step.bank.setup.recipe.method == MATCHES
        text_only = has_no_model or step.files.text_only or step.bank.is_text_only(domain.name)
        loaded.append(Loaded(step.bank, domain, runs, general, step.files.labse, text_only, step.system))
    return loaded


class Recorder:
    """Stores anchors, and each domain's features with its first."""

    def __init__(self, listener: Listener, device: str | None = None) -> None:
        self.listener = listener
        self.device = device
        self._told: set[str] = set()

    def _baseline(self, bank: Bank) -> Translator:
        """Loaded for each use, so that no second model is live during a run."""
        translator = load_baseline(bank, self.device)
        self.listener.warn([warning for warning in translator.warnings if warning not in self._told])
        self._told.update(translator.warnings)
        return translator

    def record(self, step: Loaded, outcome: Outcome | None, checkpoint: Checkpoint | None = None) -> None:
        """Without an outcome, only supply the features that an earlier run did not get to."""
        bank = step.bank
        domain = step.domain
        stored = bank.corpus(domain.name)
        if stored and stored.train_pairs < len(domain.train):
            write_text_features(bank, domain, None if step.text_only else self._baseline(bank))
        bank.put_corpus(domain.corpus, domain.check_continues)
        if outcome:
            if (known := _revisions(bank)) and outcome.anchor.revision not in {"", *known}:
                if step.system and not step.system.is_local:
                    raise DapError(
                        f"{bank.setup.model} is now {outcome.anchor.revision!r}, but the anchors in {bank.path} are of "
                        f"{min(known)!r}, and a gain over another system would be false; measure in a new ⟦bank⟧"
                    )
                advice = "if its weights have changed, measure every size again in a new bank"
                self.listener.warn([f"{bank.setup.model} has a new revision since the earlier anchors; {advice}."])
            if bank.add_anchor(outcome.anchor, outcome.sentence_chrf, **outcome.of_matches):
                self.listener.stored(outcome.anchor)
        if checkpoint:
            checkpoint.remove()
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
        if step.system:
            announce(step.job(run).trial for run in step.left())


def _jobs_left(steps: Sequence[Loaded], device: str | None) -> list[tuple[Loaded, Job]]:
    """Each once, though several steps may name it."""
    left: dict[tuple[Path, Run], Loaded] = {}
    for step in steps:
        for run in step.left():
            left.setdefault((step.bank.path, run), step)
    return [(step, step.job(run, device)) for (_, run), step in left.items()]


def run_here(steps: Sequence[Loaded], listener: Listener, device: str | None = None) -> None:
    recorder = Recorder(listener, device)
    left = _jobs_left(steps, device)
    with working("Measuring", sum(job.trial.effort for _, job in left)) as task:

        def measure(step: Loaded, job: Job, wait: bool) -> None:
            for _ in _claim(step.bank, f"{job.run.domain}-{job.run.name}", wait):
                if job.run in step.left():
                    checkpoint = step.checkpoint(job)
                    result = run_trial(job.trial, checkpoint, task)
                    listener.warn(result.warnings)
                    with part_of(task, 0):
                        recorder.record(step, job.outcome(result), checkpoint)

        for step, job in left:
            measure(step, job, wait=False)
        for step, job in left:  # what other processes had in hand, in case one of them has died
            measure(step, job, wait=True)
    for step in steps:
        recorder.record(step, None)


def run_on_cluster(address: str, steps: Sequence[Loaded], listener: Listener, device: str | None = None) -> None:
    recorder = Recorder(listener, device if device == "cpu" else None)  # this machine may lack the workers' GPUs
    left = _jobs_left(steps, device)
    trials = [job.trial for _, job in left]
    checkpoints = [step.checkpoint(job) for step, job in left]
    with working("Measuring", sum(trial.effort for trial in trials)) as task:
        for at, result in cluster.run_on_cluster(address, trials, checkpoints, task):
            step, job = left[at]
            with part_of(task, 0):
                recorder.record(step, job.outcome(result), checkpoints[at])
    for step in steps:
        recorder.record(step, None)
