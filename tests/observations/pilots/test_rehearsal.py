import subprocess
import sys

import numpy as np
import pytest
import toy_text
from sacrebleu import sentence_chrf

from dap.errors import DapError
from dap.observations import cache
from dap.observations.bank.records import Anchor, Setup
from dap.observations.measuring.anchor import Outcome
from dap.observations.pilots import rehearsal
from dap.observations.pilots.rehearsal import rehearse
from dap.systems import load_translator
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

PAIRS, EN_DE = toy_text.pairs(181), Pair("en", "de")


def outcome(job):
    """A pair scores its source's length, and 100 more after fine-tuning."""
    chrf = np.array([len(source) + 100.0 * bool(job.train) for source, _ in job.test])
    return Outcome(Anchor(job.run, 0, 0, len(job.train), 0, "cpu", 1, "float32", 0, 0), chrf, None)


@pytest.fixture
def jobs(monkeypatch):
    asked = []
    monkeypatch.setattr(rehearsal, "measure_anchor", lambda job: asked.append(job) or outcome(job))
    return asked


@pytest.fixture
def setup(tmp_path):
    return Setup(str(tmp_path), EN_DE, Recipe())


def test_a_tiny_model_learns_and_only_its_scores_are_kept(tiny, capsys):
    recipe = Recipe(epochs=3, batch=16, learning_rate=0.01, max_tokens=24, dropout=0.0)
    _, after = rehearse(Setup(tiny("t5"), EN_DE, recipe), PAIRS)
    sources, references = zip(*PAIRS, strict=True)
    texts = load_translator(tiny("t5"), EN_DE).translate(sources, recipe)[0]
    before = [sentence_chrf(text, [wanted]).score for text, wanted in zip(texts, references, strict=True)]
    assert after.mean() > np.mean(before) + 3
    out, err = capsys.readouterr()
    assert not out and "3 runs to go" in err and " left." in err and "3 of 3 done" in err
    stored = [np.load(entry) for entry in cache.entries()]
    assert len(stored) == 3 and {each[name].dtype.kind for each in stored for name in each} == {"f"}


def test_each_pair_is_scored_in_its_place_by_a_copy_that_saw_nothing_like_it(setup, jobs):
    pairs = PAIRS + [(source.upper().rstrip("."), target) for source, target in PAIRS[:30]]
    sentences, after = rehearse(setup, pairs)
    assert (after - 100).tolist() == [len(source) for source, _ in pairs]
    assert 139 <= sentences <= 140
    assert sorted(pair for job in jobs for pair in job.test) == sorted(pairs)
    for job in jobs:
        trained, tested = ({source.lower().rstrip(".") for source, _ in part} for part in (job.train, job.test))
        assert len(job.train) == sentences and not trained & tested


def test_no_finished_run_is_repeated_but_another_recipe_or_translation_runs_anew(setup, jobs, monkeypatch, capsys):
    def interrupted(job):
        if len(jobs) == 2:
            raise KeyboardInterrupt
        return measure(job)

    measure = rehearsal.measure_anchor
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(rehearsal, "measure_anchor", interrupted)
        rehearse(setup, PAIRS)
    found = rehearse(setup, PAIRS)
    capsys.readouterr()
    assert rehearse(setup, PAIRS[::-1])[1].tolist() == found[1][::-1].tolist()
    assert len(jobs) == 3 and not capsys.readouterr().err
    rehearse(Setup(setup.model, EN_DE, Recipe(epochs=2)), PAIRS)
    assert len(jobs) == 6
    rehearse(setup, [(source, f"{target}!") for source, target in PAIRS])
    assert len(jobs) == 9


def test_a_clusters_runs_may_end_in_any_order(setup, jobs, monkeypatch):
    def backwards(address, sent):
        assert address == "somewhere"
        return reversed(list(enumerate(map(outcome, sent))))

    monkeypatch.setattr(rehearsal, "measure_on_cluster", backwards)
    assert rehearse(setup, PAIRS, "somewhere")[1].tolist() == [len(source) + 100 for source, _ in PAIRS]
    assert not jobs


def test_too_few_pairs_or_another_toolkits_recipe_is_refused_before_any_run(setup, jobs):
    rehearsal.check_rehearsal(setup, PAIRS[:180])
    with pytest.raises(DapError, match=r"about 200 pairs.* 179 distinct"):
        rehearse(setup, PAIRS[:179])
    with pytest.raises(DapError, match="another toolkit"):
        rehearse(Setup(setup.model, EN_DE, Recipe("external")), PAIRS)
    assert not jobs


def test_importing_the_package_loads_no_torch():
    modules = ", ".join(f"dap.observations.pilots.{name}" for name in ("reading", "checks", "corrections", "rehearsal"))
    subprocess.run([sys.executable, "-c", f"import sys, {modules}; assert 'torch' not in sys.modules"], check=True)
