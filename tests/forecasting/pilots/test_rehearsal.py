import subprocess
import sys

import numpy as np
import pytest
import toy_text
from sacrebleu import corpus_bleu, sentence_chrf

from dap.bank.records import Anchor, Setup
from dap.errors import DapError
from dap.forecasting import cache
from dap.forecasting.pilots import rehearsal
from dap.forecasting.pilots.rehearsal import rehearse
from dap.measuring.anchor import Outcome
from dap.text.languages import Pair
from dap.translators import load_translator
from dap.translators.recipe import Recipe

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


def test_a_tiny_model_learns_and_its_untuned_scores_are_sacrebleus(tiny, capsys):
    recipe = Recipe(epochs=3, batch=16, learning_rate=0.01, max_tokens=24, dropout=0.0)
    found = rehearse(Setup(tiny("t5"), EN_DE, recipe), PAIRS)
    sources, references = zip(*PAIRS, strict=True)
    texts = load_translator(tiny("t5"), EN_DE).translate(sources, recipe)[0]
    expected = [sentence_chrf(text, [wanted]).score for text, wanted in zip(texts, references, strict=True)]
    np.testing.assert_allclose(found.before, expected)
    first = np.flatnonzero(found.fold == 0)
    bleu = corpus_bleu([texts[at] for at in first], [[references[at] for at in first]]).score
    assert found.bleu_before[0] == pytest.approx(bleu)
    assert found.after.mean() > found.before.mean() + 3
    out, err = capsys.readouterr()
    assert not out and "6 runs to go" in err and " left." in err and "6 of 6 done" in err
    stored = [np.load(entry) for entry in cache.entries()]
    assert len(stored) == 6 and {each[name].dtype.kind for each in stored for name in each} == {"f"}


def test_each_pair_is_scored_in_its_place_by_a_copy_that_saw_nothing_like_it(setup, jobs):
    pairs = PAIRS + [(source.upper().rstrip("."), target) for source, target in PAIRS[:30]]
    found = rehearse(setup, pairs)
    assert found.before.tolist() == [len(source) for source, _ in pairs] == (found.after - 100).tolist()
    assert (found.bleu_before.tolist(), found.bleu_after.tolist()) == ([0] * 3, [found.sentences] * 3)
    assert 139 <= found.sentences <= 140
    for number, job in enumerate(job for job in jobs if job.train):
        trained, tested = ({source.lower().rstrip(".") for source, _ in part} for part in (job.train, job.test))
        assert len(job.train) == found.sentences and not trained & tested
        assert set(job.test) == {pairs[at] for at in np.flatnonzero(found.fold == number)}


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
    assert rehearse(setup, PAIRS[::-1]).after.tolist() == found.after[::-1].tolist()
    assert len(jobs) == 6 and not capsys.readouterr().err
    rehearse(Setup(setup.model, EN_DE, Recipe(epochs=2)), PAIRS)
    assert len(jobs) == 12
    rehearse(setup, [(source, f"{target}!") for source, target in PAIRS])
    assert len(jobs) == 18


def test_a_clusters_runs_may_end_in_any_order(setup, jobs, monkeypatch):
    def backwards(address, sent):
        assert address == "somewhere"
        return reversed(list(enumerate(map(outcome, sent))))

    monkeypatch.setattr(rehearsal, "measure_on_cluster", backwards)
    assert rehearse(setup, PAIRS, "somewhere").after.tolist() == [len(source) + 100 for source, _ in PAIRS]
    assert not jobs


def test_too_few_pairs_or_another_toolkits_recipe_is_refused_before_any_run(setup, jobs):
    rehearsal.check_rehearsal(setup, PAIRS[:180])
    with pytest.raises(DapError, match=r"about 200 pairs.* 179 distinct"):
        rehearse(setup, PAIRS[:179])
    with pytest.raises(DapError, match="another toolkit"):
        rehearse(Setup(setup.model, EN_DE, Recipe("external")), PAIRS)
    assert not jobs


def test_importing_the_package_loads_no_torch():
    modules = ", ".join(f"dap.forecasting.pilots.{name}" for name in ("reading", "checks", "corrections", "rehearsal"))
    subprocess.run([sys.executable, "-c", f"import sys, {modules}; assert 'torch' not in sys.modules"], check=True)
