from pathlib import Path

import numpy as np
import pytest
import toy_text
from mock_endpoint import completion, serving
from sacrebleu import sentence_chrf
from toy_systems import shouted

from dap.adaptation.general import general_examples
from dap.observations.bank.store import Bank
from dap.text.languages import Pair

PAIRS = toy_text.pairs(140)


@pytest.fixture
def measure(dap):
    toy_text.write_pairs(Path("train.tsv"), PAIRS[:120])
    toy_text.write_pairs(Path("test.tsv"), PAIRS[120:])
    return lambda more: dap(f"measure --train train.tsv --test test.tsv --pair en-de --domain toy --bank bank {more}")


def learner(body):
    turns = [each["content"] for each in body["messages"]]
    is_cut = turns[-1] == PAIRS[120][0] and "Schwester" in turns[-2]
    return completion(shouted(turns[-1], turns[1::2]).replace("ü", "&uuml;"), "length" if is_cut else "stop")


def test_an_engine_gains_from_its_matches_and_a_failure_counts_at_no_size(measure, dap):
    with serving(learner) as server:
        flags = f"--engine learner --url {server.url} --sizes 0,10,120"
        assert "takes 60 requests" in measure(f"{flags} --max-requests 59").refusal
        assert ": 60, with about" in measure(f"{flags} --dry-run").err and not server.requests
        assert "1 test segments without a translation" in measure(flags).out
    assert dap("bank merge bank --out merged").status == 0
    [curve] = Bank.open(Path("merged")).measured()
    shown = [target for _, target in general_examples(Pair("en", "de"))[:3]]
    general = [sentence_chrf(shouted(source, shown), [wanted]).score for source, wanted in PAIRS[121:]]
    copied = [sentence_chrf(shown[-1], [wanted]).score for _, wanted in PAIRS[121:]]
    assert curve.chrf[0] == pytest.approx(general, abs=1e-4)
    assert Bank.open(Path("bank")).anchors()[0].chrf == pytest.approx(np.mean(general), abs=1e-4)
    assert curve.match_chrf[0] == pytest.approx(copied, abs=1e-4) and (np.diff(curve.curve) > 5).all()
    feature = curve.profile.text.at(np.array([10]), ["closeness"])[0, 0]
    stored = Bank.open(Path("bank"))
    assert feature == pytest.approx(np.mean(stored.scores(stored.anchors()[1].run)["closeness"] ** 2))
    assert len(curve.profile.segments) == len(curve.pilot.chrf) == 0
    shown = dap("bank show bank")
    assert "3 matches in the prompt" in shown.out and not shown.err
    assert dap("bank refresh bank --domain toy --train train.tsv --test test.tsv").status == 0


def test_a_local_model_is_measured_with_matches_in_a_bank_of_their_own(measure, tiny):
    Path("recipe.toml").write_text("max_tokens = 8\n")
    flags = f"--model {tiny('llama')} --recipe recipe.toml --prompt {{text}} --sizes 0,30 --adapt matches"
    assert measure(f"{flags} --examples 1").status == 0
    assert Bank.open(Path("bank")).measured()[0].closeness.shape == (2, 20)
    assert "examples 1, not 2" in measure(f"{flags} --examples 2").refusal


def test_a_fine_tuned_domain_may_have_text_features_alone(measure, tiny_baseline):
    assert measure(f"--model {tiny_baseline} --sizes 0,4 --scored 2 --text-only").status == 0
    [curve] = Bank.open(Path("bank")).measured()
    assert curve.closeness is None and curve.profile.names == {"encoder", "sizes", "repeated", "log_letters"}


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--url {}", "give --engine"),
        ("--engine m", "give --url"),
        ("--engine m --url {} --adapt finetune", "cannot fine-tune"),
        ("--engine m --url {} --model m", "--model is for a local model"),
        ("--examples 2", "goes with --adapt matches"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(measure, flags, words):
    with serving(learner) as server:
        assert words in measure(f"--sizes 0 {flags.format(server.url)}").refusal
