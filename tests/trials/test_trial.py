import pytest
import toy_text
from sacrebleu import sentence_chrf

from dap.adaptation import training
from dap.adaptation.base import Lesson
from dap.progress import listening
from dap.systems import System
from dap.systems.recipe import Recipe
from dap.text.languages import Pair
from dap.trials.trial import Trial, run_trial

PAIRS = toy_text.pairs(40)
RECIPE = Recipe(epochs=2, batch=8, learning_rate=0.01, max_tokens=16)


@pytest.fixture
def trial(tiny):
    return Trial(Lesson(System(tiny("t5")), Pair("en", "de"), RECIPE, PAIRS[:32]), [PAIRS[32:36], PAIRS[36:]])


@pytest.fixture(autouse=True)
def every_report(monkeypatch):
    monkeypatch.setattr("dap.progress._REDRAWN", 0)


def test_a_trial_scores_each_segment_of_each_set_under_one_line_of_progress(trial):
    heard = []
    with listening(heard.append):
        result = run_trial(trial)
    for test, tested in zip(trial.tests, result.tests, strict=True):
        wanted = [sentence_chrf(text, [pair[1]]).score for text, pair in zip(tested.output.texts, test, strict=True)]
        assert tested.chrf == pytest.approx(wanted)
    assert {each.task for each in heard} == {"Adapting and scoring"}
    done = [each.done for each in heard]
    assert done == sorted(done)
    assert len(set(done)) > 8
    assert done[-1] == pytest.approx(heard[-1].total)


def test_a_cancelled_trial_goes_on_from_its_checkpoint_to_the_same_weights(trial, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", -1)
    steps = []
    gradient = training._gradient
    monkeypatch.setattr(training, "_gradient", lambda *given: steps.append(1) or gradient(*given))

    def cancel(progress):
        if len(steps) == 3:
            raise KeyboardInterrupt

    kept = []
    with pytest.raises(KeyboardInterrupt), listening(cancel):
        run_trial(trial, trial.checkpoint(tmp_path))
    run_trial(trial, trial.checkpoint(tmp_path), keep=kept.append)
    assert len(steps) == 8
    run_trial(trial, keep=kept.append)
    resumed, whole = (each.translator.model.parameters() for each in kept)
    assert all(own.allclose(other, atol=1e-5) for own, other in zip(resumed, whole, strict=True))
