import subprocess
import sys

import numpy as np
import pytest
import toy_text
from mock_endpoint import completion, serving
from sacrebleu import sentence_chrf
from toy_systems import from_examples, shouted

from dap.adaptation.base import Conditions, Output
from dap.adaptation.general import general_examples
from dap.adaptation.glossary import Glossary
from dap.errors import DapError
from dap.observations import cache
from dap.observations.bank.records import Setup
from dap.observations.pilots import rehearsal
from dap.observations.pilots.rehearsal import rehearse, translate
from dap.systems import System, Training
from dap.systems.recipe import MATCHES, Recipe
from dap.text.languages import Pair
from dap.trials import trial as trials

PAIRS, EN_DE = toy_text.pairs(181), Pair("en", "de")


def outcome(trial):
    """A pair scores its source's length, and 100 more after fine-tuning."""
    chrf = np.array([len(source) + 100.0 * bool(trial.lesson.pairs) for source, _ in trial.tests[0]])
    return trials.Result([trials.Tested(Output([]), chrf, 0)], Conditions("cpu", 1, Training("float32", 0, 0)))


@pytest.fixture
def jobs(monkeypatch):
    asked = []
    monkeypatch.setattr(rehearsal, "run_trial", lambda job, *_: asked.append(job) or outcome(job))
    return asked


@pytest.fixture
def setup(tmp_path):
    return Setup(str(tmp_path), EN_DE, Recipe())


def tuned(setup, pairs, **more):
    """Given outputs, so that only the fine-tuning runs."""
    return rehearse(System(setup.model), EN_DE, setup.recipe, pairs, [""] * len(pairs), **more)


def test_a_tiny_model_learns_and_only_its_scores_are_kept(tiny, capsys):
    recipe = Recipe(epochs=3, batch=16, learning_rate=0.01, max_tokens=24, dropout=0.0)
    found = rehearse(System(tiny("t5")), EN_DE, recipe, PAIRS)
    texts = translate(System(tiny("t5")), EN_DE, recipe, PAIRS)
    before = [sentence_chrf(text, [wanted]).score for text, (_, wanted) in zip(texts, PAIRS, strict=True)]
    assert found.before == pytest.approx(before)
    assert found.after.mean() > np.mean(before) + 3
    out, err = capsys.readouterr()
    assert not out and "runs to go: 4" in err
    stored = [np.load(entry) for entry in cache.entries()]
    assert len(stored) == 4 and {each[name].dtype.kind for each in stored for name in each} == {"f"}


def test_each_pair_is_scored_in_its_place_by_a_copy_that_saw_nothing_like_it(setup, jobs):
    pairs = PAIRS + [(source.upper().rstrip("."), target) for source, target in PAIRS[:30]]
    found = tuned(setup, pairs)
    sentences, after = found.sentences, found.after
    assert (after - 100).tolist() == [len(source) for source, _ in pairs]
    assert 130 <= sentences <= 140
    assert sorted(pair for job in jobs for pair in job.tests[0]) == sorted(pairs)
    for job in jobs:
        trained, tested = (
            {source.lower().rstrip(".") for source, _ in part} for part in (job.lesson.pairs, job.tests[0])
        )
        assert len(job.lesson.pairs) == sentences and not trained & tested


def test_no_finished_run_is_repeated_but_another_recipe_or_translation_runs_anew(setup, jobs, monkeypatch, capsys):
    def interrupted(job, *_):
        if len(jobs) == 2:
            raise KeyboardInterrupt
        return measure(job)

    measure = rehearsal.run_trial
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(rehearsal, "run_trial", interrupted)
        tuned(setup, PAIRS)
    found = tuned(setup, PAIRS)
    capsys.readouterr()
    assert tuned(setup, PAIRS).after.tolist() == found.after.tolist()
    assert len(jobs) == 3 and not capsys.readouterr().err
    tuned(Setup(setup.model, EN_DE, Recipe(epochs=2)), PAIRS)
    assert len(jobs) == 6
    tuned(setup, [(source, f"{target}!") for source, target in PAIRS])
    assert len(jobs) == 9


def test_a_clusters_runs_may_end_in_any_order(setup, jobs, monkeypatch):
    def backwards(address, sent, *_):
        assert address == "somewhere"
        return reversed(list(enumerate(map(outcome, sent))))

    monkeypatch.setattr(rehearsal, "run_on_cluster", backwards)
    assert tuned(setup, PAIRS, ray="somewhere").after.tolist() == [len(source) + 100 for source, _ in PAIRS]
    assert not jobs


def test_too_few_pairs_or_another_toolkits_recipe_is_refused_before_any_run(setup, jobs):
    rehearsal.check_rehearsal(setup, PAIRS[:180])
    with pytest.raises(DapError, match=r"about 200 distinct pairs.* 179"):
        tuned(setup, PAIRS[:179])
    with pytest.raises(DapError, match="another toolkit"):
        tuned(Setup(setup.model, EN_DE, Recipe("external")), PAIRS)
    assert not jobs


def test_importing_the_package_loads_no_torch():
    modules = ", ".join(f"dap.observations.pilots.{name}" for name in ("reading", "checks", "corrections", "rehearsal"))
    subprocess.run([sys.executable, "-c", f"import sys, {modules}; assert 'torch' not in sys.modules"], check=True)


def scores(pairs, shown):
    return [sentence_chrf(shouted(source, shown), [wanted]).score for source, wanted in pairs]


def learner(body):
    """It refuses one segment."""
    return from_examples(body, "content_filter" if body["messages"][-1]["content"] == PAIRS[5][0] else "stop")


def test_an_engine_gains_what_its_matches_give_and_a_refused_pair_is_left_out(capsys):
    with serving(learner) as server:
        system = System("learner", server.url)
        outputs = translate(system, EN_DE, Recipe(MATCHES), PAIRS)
        found = rehearse(system, EN_DE, Recipe(MATCHES), PAIRS, outputs)
        again = rehearse(System("learner", server.url), EN_DE, Recipe(MATCHES), PAIRS)
    assert len(server.requests) == 2 * len(PAIRS) and outputs[5] is None
    general = [target for _, target in general_examples(EN_DE)[:3]]
    assert found.before == pytest.approx(scores(PAIRS[:5] + PAIRS[6:], general))
    assert found.before.mean() + 30 < found.after.mean()
    assert found.sentences == 120 and 0.3 < found.closeness < 0.8 and 0.5 * 70 < found.added_tokens < 70
    assert again.after.tolist() == found.after.tolist()
    assert again.before.tolist() == found.before.tolist()
    assert "1 refused" in capsys.readouterr().err


def test_an_engine_that_ignores_its_matches_gains_nothing_but_what_the_glossary_adds():
    def engine(body):
        text = dict(PAIRS)[body["messages"][-1]["content"]]
        return completion(text if "farmer = Bauer" in body["messages"][0]["content"] else text.replace("Bauer", "Wirt"))

    with serving(engine) as server:
        glossary = Glossary([("farmer", "Bauer")])
        found = rehearse(System("deaf", server.url), EN_DE, Recipe(MATCHES), PAIRS, glossary=glossary)
    has_term = np.array(["farmer" in source for source, _ in PAIRS])
    assert found.after.tolist() == found.before.tolist() and ((found.before < 100) == has_term).all()
    assert (found.with_glossary == 100).all() and len(server.requests) == 2 * len(PAIRS) + has_term.sum()


def test_a_local_model_is_rehearsed_with_matches_once(tiny, monkeypatch):
    system, recipe = System(tiny("llama"), prompt="{text}"), Recipe(MATCHES, max_tokens=8, examples=1)
    found = rehearse(system, EN_DE, recipe, PAIRS)
    monkeypatch.setattr(rehearsal, "run_trial", None)
    assert rehearse(system, EN_DE, recipe, PAIRS).after.tolist() == found.after.tolist() != found.before.tolist()


def test_an_endpoint_is_not_fine_tuned():
    with serving(learner) as server, pytest.raises(DapError, match="cannot fine-tune"):
        rehearse(System("learner", server.url), EN_DE, Recipe(), PAIRS)
    assert not server.requests


def test_with_a_memory_a_small_pilot_is_only_scored(setup, jobs, monkeypatch):
    found = tuned(setup, PAIRS[:20], memory=PAIRS[20:])
    assert [(job.lesson.pairs, sorted(job.tests[0])) for job in jobs] == [(PAIRS[20:], sorted(PAIRS[:20]))]
    assert (found.after - 100).tolist() == [len(source) for source, _ in PAIRS[:20]] and found.sentences == 161
    monkeypatch.setattr(rehearsal, "run_trial", trials.run_trial)
    with serving(learner) as server:
        recipe = Recipe(MATCHES, examples=1)
        found = rehearse(System("learner", server.url), EN_DE, recipe, PAIRS[10:30], memory=PAIRS[:1])
    assert found.after == pytest.approx(scores(PAIRS[10:30], [PAIRS[0][1]]))


def test_a_document_stays_in_one_fold_unless_there_are_too_few_documents(setup, jobs):
    pairs = [*PAIRS, (PAIRS[0][0].upper(), "Kopie")]
    documents = [at // 20 or None for at in range(len(pairs))]
    assert tuned(setup, pairs, groups=documents).held_out == "documents"
    document = dict(zip(pairs, documents, strict=True))
    for job in jobs:
        assert {document[pair] for pair in job.lesson.pairs} & {document[pair] for pair in job.tests[0]} <= {None}
        assert (pairs[0] in job.tests[0]) == (pairs[-1] in job.tests[0])
    assert tuned(setup, pairs, groups=[at // 100 for at in range(len(pairs))]).held_out == "runs"


def test_without_documents_a_fold_is_a_few_runs_of_neighbours(setup, jobs):
    assert tuned(setup, PAIRS[:180]).held_out == "runs"
    for fold, job in enumerate(jobs):
        assert set(job.tests[0]) == {pair for at, pair in enumerate(PAIRS[:180]) if at // 20 % 3 == fold}


def test_a_glossary_whose_terms_do_not_occur_is_not_measured():
    with serving(from_examples) as server:
        glossary = Glossary([("valve", "Ventil")])
        found = rehearse(System("learner", server.url), EN_DE, Recipe(MATCHES), PAIRS, glossary=glossary)
    assert found.with_glossary is None
