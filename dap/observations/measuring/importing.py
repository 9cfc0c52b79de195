"""Anchors from translations that another toolkit made."""

from collections.abc import Mapping
from pathlib import Path

from dap.errors import DapError
from dap.observations.bank.records import Anchor, Run
from dap.observations.bank.store import Bank
from dap.observations.measuring.anchor import Outcome, quality
from dap.observations.measuring.domain import Domain
from dap.observations.measuring.features import load_baseline
from dap.observations.measuring.plan import DomainFiles
from dap.observations.measuring.runner import Listener, Loaded, Recorder
from dap.text.readers import read_lines
from dap.text.system_output import decode_output
from dap.trials.trial import chrf_of


def _translations(domain: Domain, run: Run, path: Path, files: DomainFiles, test_pairs: int) -> list[str]:
    if run.sentences > len(domain.train):
        raise DapError(f"{domain.name} has {len(domain.train):,} training pairs; give no size above that")
    lines = read_lines(path, files.options)
    if len(lines) != test_pairs:
        raise DapError(
            f"{path} has {len(lines):,} lines and {files.test.paths[0]} has {test_pairs:,} pairs; "
            "give a translation for each pair, one a line"
        )
    return [lines[line] for line in domain.test_lines]


def import_anchors(bank: Bank, files: DomainFiles, translations: Mapping[int, Path], listener: Listener) -> None:
    """Nothing is stored unless every file fits. The features come from the bank's model."""
    domain, warnings = files.read(bank)
    listener.warn(warnings)
    runs = {Run(domain.name, size): path for size, path in sorted(translations.items())}
    test_pairs = len(files.test.read(files.options)[0])
    references = [reference for _, reference in domain.test]
    outcomes = []
    for run, path in runs.items():
        texts, warnings = decode_output(_translations(domain, run, path, files, test_pairs), references, str(path))
        listener.warn(warnings)
        each = chrf_of(texts, references)
        scores = quality(texts, each, domain.test, bank.setup.pair.target)
        outcomes.append(Outcome(Anchor(run, *scores, 0.0, "imported", 0, "unknown", 0, 0), each, None))
    listener.warn([f"The bank has {run} already, and keeps that." for run in sorted(bank.finished(runs))])
    recorder = Recorder(listener)
    if not files.text_only:
        load_baseline(bank)  # a model that cannot load must not leave a bank behind in its name
    for outcome in outcomes:
        recorder.record(Loaded(bank, domain, tuple(runs), (), files.labse, files.text_only), outcome)
