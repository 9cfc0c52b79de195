import csv
import errno
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import sacrebleu
import toy_text
from safetensors.numpy import load_file, save_file

from dap.metrics.chrf import chrf
from dap.observations.bank import arrays
from dap.observations.bank.records import Run
from dap.observations.bank.store import Bank
from dap.selection import coverage
from dap.systems import load_translator
from dap.text.languages import Pair


@pytest.fixture
def measure(dap, flags):
    return lambda more, bank="bank": dap(f"measure {flags} --domain toy --bank {bank} {more}")


def rows(bank="bank"):
    return list(csv.DictReader(Path(bank, "anchors.csv").read_text().splitlines()))


def files(folder="bank"):
    return {file: file.read_bytes() for file in Path(folder).rglob("*.*") if ".work" not in file.parts}


def test_anchors_are_scored_on_test_pairs_that_training_lacks(measure, tiny_baseline):
    ran = measure("--sizes 0,120")
    assert "Dropped 2 test pairs" in ran.err
    sources, references = zip(*toy_text.pairs(140)[120:], strict=True)
    texts = load_translator(tiny_baseline, Pair("en", "de")).analyse(sources, 56).texts
    expected = [sacrebleu.sentence_chrf(text, [wanted]).score for text, wanted in zip(texts, references, strict=True)]
    assert Bank.open(Path("bank")).sentence_chrf(Run("toy", 0)) == pytest.approx(expected, abs=1e-4)
    before, after = rows()
    assert float(before["chrf"]) == pytest.approx(np.mean(expected), abs=1e-4)
    assert float(after["chrf"]) > float(before["chrf"]) + 5 > 6
    assert (after["pair"], after["domain"], after["sentences"], after["sample"]) == ("en-de", "toy", "120", "0")


def test_a_chosen_anchor_trains_on_the_chosen_pairs_and_is_shown_apart(dap, measure):
    pairs = toy_text.pairs(120)
    chosen = [pairs[at] for at in coverage.order([source for source, _ in pairs])]
    measure("--sizes 0,32")
    assert "Skipping 1 run" in measure("--sizes 0,32 --strategy coverage").out
    toy_text.write_pairs(Path("train.tsv"), chosen)
    measure("--sizes 32", bank="other")
    scores = {row["strategy"]: row["chrf"] for row in rows() if row["sentences"] == "32"}
    assert scores["coverage"] == rows("other")[0]["chrf"] != scores["random"]
    shown = dap("bank show bank").out
    assert "chosen by coverage" in shown and "2 runs" not in shown


def test_a_bank_holds_numbers_and_no_text(measure):
    measure("--sizes 0,16")
    for file, content in files().items():
        if file.suffix == ".npz":
            assert all(array.dtype.kind in "iuf" for array in np.load(file).values())
        else:
            assert b"farmer" not in content and b"Bauer" not in content


def test_each_size_starts_afresh_and_finished_ones_are_skipped(measure):
    measure("--sizes 16")
    first = rows()[0]
    assert "Skipping 1 run" in measure("--sizes 16,32").out
    measure("--sizes 32", bank="other")
    assert rows()[0] == first
    assert rows()[1]["chrf"] == rows("other")[0]["chrf"]


def test_a_dry_run_lists_what_is_left_and_stores_nothing(measure):
    assert "2 runs left. For an estimate" in measure("--sizes 0,16 --dry-run").out
    assert not Path("bank").exists()
    measure("--sizes 16")
    assert "2 runs left, about" in measure("--sizes 0,16,32 --dry-run").out


def test_an_anchor_whose_scores_are_damaged_is_measured_again(measure):
    measure("--sizes 0,16")
    expected = Bank.open(Path("bank")).sentence_chrf(Run("toy", 16))
    os.truncate("bank/domains/toy/scores/16-0-0.npz", 40)
    ran = measure("--sizes 0,16")
    assert "Skipping 1 run" in ran.out and "toy at 16:" in ran.out
    assert Bank.open(Path("bank")).sentence_chrf(Run("toy", 16)) == pytest.approx(expected)
    assert len(rows()) == 2


def test_labse_is_loaded_only_if_asked_for_and_a_refresh_keeps_it(measure, dap, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("dap.systems.labse.SentenceEncoder", lambda *_: pytest.fail("LaBSE was loaded"))
        assert measure("--sizes 0", bank="plain").status == 0
    measure("--sizes 0 --labse")
    for bank, has_it in (("plain", False), ("bank", True)):
        assert dap(f"bank refresh {bank} --domain toy --train train.tsv --test test.tsv").status == 0
        assert ("labse" in Bank.open(Path(bank)).features("toy", "segments", arrays.to_segments).named) == has_it


def test_a_language_model_gets_lora_and_its_prompt_for_anchors_and_features(measure, tiny, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)  # so that only --device can choose the CPU
    Path("recipe.toml").write_text("epochs = 1\nmax_tokens = 8")
    model, prompt = tiny("llama"), "In {target}: {text}"
    assert measure(f"--model {model} --sizes 0,8 --scored 4 --device cpu --prompt '{prompt}'").status == 0
    bank = Bank.open(Path("bank"))
    assert (bank.setup.recipe.method, bank.setup.recipe.prompt) == ("lora", prompt)
    translator = load_translator(model, Pair("en", "de"), prompt, "cpu")
    assert {(row["device"], row["revision"]) for row in rows()} == {("cpu", translator.revision)}
    sources, references = zip(*toy_text.pairs(140)[:120], strict=True)
    expected = chrf(translator.analyse(sources, 8).texts, references).segments
    assert bank.measured()[0].pilot.chrf == pytest.approx(expected, abs=0.05)
    assert f"prompt '{prompt}', not DaP's own" in measure(f"--model {model} --sizes 16").refusal


def test_a_bank_refuses_a_folder_whose_weights_have_changed(measure, tiny_baseline):
    shutil.copytree(tiny_baseline, "model")
    measure("--model model --sizes 0")
    stored = load_file("model/model.safetensors")
    save_file({name: weight * 1.01 for name, weight in stored.items()}, "model/model.safetensors")
    assert "have changed since bank was measured" in measure("--model model --sizes 16").err
    assert len(rows()) == 1


def test_a_new_revision_on_the_hub_is_named_once(measure, tiny_baseline, monkeypatch):
    monkeypatch.setattr("dap.systems.hub.fetch", lambda model, with_weights=True: Path(tiny_baseline))
    assert "new revision" not in measure("--model org/name --sizes 0").err
    monkeypatch.setattr("dap.systems.hub.stored_revision", lambda model: "later")
    assert measure("--model org/name --sizes 8,16").err.count("org/name has a new revision") == 1


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("--pair en-fr", "the pair en-de, not en-fr"),
        ("--model t5-small", "not google-t5/t5-small"),
        ("--recipe other.toml", "epochs 3, not 5"),
        ("--train test.tsv --test train.tsv", "give the same files"),
        ("--sizes 500", "120 training pairs"),
        ("--device gpu", "'gpu' is not a device"),
        ("--device cuda:99", "finds no device cuda:99"),
        ("--device cuda:1 --ray local", "give --device cuda, not cuda:1"),
        ("--prompt Translate", "must have {text}"),
        ("--prompt '{language}: {text}'", "has {language}, which DaP cannot fill in"),
        ("--domain ../up", "cannot name a domain"),
    ],
)
def test_a_bank_refuses_runs_that_do_not_belong(measure, more, message):
    measure("--sizes 0")
    before = files()
    Path("other.toml").write_text("epochs = 5")
    ran = measure(f"--sizes 16 {more}")
    assert ran.status == 2 and message in ran.err.splitlines()[-1]
    assert files() == before


@pytest.mark.parametrize(
    ("where", "error", "message"),
    [
        ("os.fsync", OSError(errno.ENOSPC, "No space left on device"), "free some space"),
        ("torch.optim.AdamW.step", RuntimeError("DefaultCPUAllocator: can't allocate memory"), "out of memory"),
    ],
)
def test_a_full_disk_or_memory_loses_only_the_anchor_in_hand(measure, monkeypatch, where, error, message):
    measure("--sizes 0")
    before = files()

    def fail(*arguments):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(where, fail)
        ran = measure("--sizes 0,16")
    assert ran.status == 2 and message in ran.err
    assert files() == before
    assert measure("--sizes 0,16").status == 0 and len(rows()) == 2


def test_refresh_brings_features_back_without_fine_tuning(measure, dap):
    measure("--sizes 0,16")
    before, anchors = Bank.open(Path("bank")).measured()[0].profile, rows()
    for file in Path("bank/domains/toy").glob("*.npz"):
        file.unlink()
    assert "run 'dap bank refresh'" in dap("bank show bank").err
    assert dap("bank refresh bank --domain toy --train train.tsv --test test.tsv").status == 0
    after = Bank.open(Path("bank")).measured()[0].profile
    np.testing.assert_allclose(after.segments.difficulty, before.segments.difficulty, atol=1e-5)
    np.testing.assert_array_equal(after.text.corpus, before.text.corpus)
    assert rows() == anchors


def test_merged_banks_hold_every_anchor_once(measure, dap):
    measure("--sizes 0,16")
    measure("--sizes 0,32 --general-test train.tsv", bank="other")
    assert "Added 3 anchors" in dap("bank merge bank other --out both").out
    assert rows("both") == [*rows(), rows("other")[1]]
    assert float(rows("both")[2]["general_chrf"]) > 0
    assert Bank.open(Path("both")).measured()[0].sizes.tolist() == [0, 16, 32]


def test_another_toolkits_translations_become_anchors(flags, dap, tiny):
    references = [target for _, target in toy_text.pairs(140)[118:]]
    Path("perfect.txt").write_text("\n".join(references), encoding="utf-8")
    Path("silent.txt").write_text("nichts\nnichts\n" + "\n" * 20)
    Path("short.txt").write_text("nichts\n")
    command = f"bank import bank --train train.tsv --test test.tsv --domain toy --pair en-de --model {tiny('t5')}"
    assert dap(f"{command} --translations 0=silent.txt 100=perfect.txt").status == 0
    assert [float(row["chrf"]) for row in rows()] == [0, 100]
    assert "has 1 lines" in dap(f"{command} --translations 50=short.txt").err


def test_a_config_runs_a_grid_as_far_as_the_text_goes(flags, dap, tiny):
    Path("text/en-de").mkdir(parents=True)
    for part in ("train", "test"):
        shutil.copy(f"{part}.tsv", f"text/en-de/toy.{part}.tsv")
    Path("bank.toml").write_text(f"""
        corpora = "text"
        families.play = ["toy"]
        steps = [{{ bank = "a", domains = ["toy"], sizes = [0, 16, 9000], samples = [0, 1] }}]
        [banks.a]
        path = "bank"
        pair = "en-de"
        model = '{tiny("marian")}'
        train = "{{pair}}/{{domain}}.train.tsv"
        test = "{{pair}}/{{domain}}.test.tsv"
        recipe = {{ method = "lora", max_tokens = 32 }}
    """)
    assert dap("measure --config bank.toml").status == 0
    assert [(row["sentences"], row["sample"]) for row in rows()] == [("0", "0"), ("16", "0"), ("16", "1")]
    assert "play" in dap("bank show bank").out


def test_a_finished_bank_whose_model_is_out_of_reach_does_not_hold_up_the_others(flags, dap, tiny):
    shutil.copytree(tiny("marian"), "broken")
    config = f"""
        steps = [{{ bank = "a", domains = ["toy"], sizes = [0] }}, {{ bank = "b", domains = ["toy"], sizes = [0] }}]
        banks.a = {{ path = "a", pair = "en-de", train = "train.tsv", test = "test.tsv", model = "broken" }}
        banks.b = {{ path = "b", pair = "en-de", train = "train.tsv", test = "test.tsv", model = '{tiny("t5")}' }}
    """
    Path("bank.toml").write_text(config)
    assert dap(f"measure {flags} --domain toy --bank a --sizes 0 --model broken").status == 0
    Path("broken/config.json").write_text("{")
    assert dap("measure --config bank.toml").status == 0
    assert len(rows("a")) == len(rows("b")) == 1
    Path("bank.toml").write_text(config.replace("[0]", "[0, 16]"))
    ran = dap("measure --config bank.toml")
    assert ran.status == 2 and "broken" in ran.err.splitlines()[-1]


@pytest.mark.parametrize(("file", "content"), [("bank.json", "{"), ("anchors.csv", "a,b\n1,2\n")])
def test_a_damaged_bank_is_named(measure, dap, file, content):
    measure("--sizes 0")
    Path("bank", file).write_text(content)
    assert file in dap("bank show bank").refusal
