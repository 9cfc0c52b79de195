import json
import shutil
from pathlib import Path

import openpyxl
import pytest
import sacrebleu
import toy_text
from matplotlib.image import imread

from dap.cli.main import main
from dap.research.pretraining import training

PAIRS = toy_text.pairs(440)
SMALL = "--pair en-de --width 32 --vocabulary 150 --batch 8 --learning-rate 0.02 --dropout 0.1"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    toy_text.write_pairs(folder / "train.tsv", PAIRS[:400])
    files = f"--train {folder}/train.tsv --out {folder}/model"
    assert main(f"baseline train {files} {SMALL} --attention general --epochs 6".split()) == 0
    return folder


@pytest.fixture
def baseline(dap, trained):
    shutil.copytree(trained, ".", dirs_exist_ok=True)
    for name, side in zip(("test.en", "test.de"), zip(*PAIRS[400:], strict=True), strict=True):
        Path(name).write_text("\n".join(side) + "\n", encoding="utf-8")
    toy_text.write_pairs(Path("few.tsv"), PAIRS[:60])
    return lambda line: dap(f"baseline {line}")


def test_a_trained_model_translates_sentences_that_it_has_not_seen(baseline):
    assert baseline("translate model test.en --out out.de").status == 0
    scores = baseline("score out.de test.de --json").json
    assert min(scores["bleu"], scores["chrf"], 100 * scores["ribes"]) > 60
    assert imread("model/history.png").std() > 0.05


def test_lines_stay_aligned_and_the_sheet_keeps_text_as_text(baseline):
    Path("in.txt").write_text(f"\n{PAIRS[0][0]}\r\n\n=1+1 $x^$\n")
    ran = baseline("translate model in.txt --sheet judge.xlsx --attention look.svg")
    Path("alone.txt").write_text(f"{PAIRS[0][0]}\n=1+1 $x^$\n")
    translation, other = baseline("translate model alone.txt").out.splitlines()
    assert translation
    assert ran.out.splitlines() == ["", translation, "", other]
    _, first, second = openpyxl.load_workbook("judge.xlsx").active.rows
    assert [cell.value for cell in first[:4]] == [2, PAIRS[0][0], translation, None]
    assert (second[1].value, second[1].data_type) == ("=1+1 $x^$", "s")
    assert "&lt;/s&gt;" in Path("look.svg").read_text(encoding="utf-8")


def test_reranking_finds_the_right_translation_in_another_systems_list(baseline):
    wrong = (
        f"{n} ||| {PAIRS[n][1]} ||| lm= -3 ||| -1\n{n} ||| {PAIRS[400 + n][1]} ||| lm= -4 ||| -2\n" for n in range(40)
    )
    Path("theirs.txt").write_text("".join(wrong), encoding="utf-8")
    chosen = baseline("rerank model test.en theirs.txt --weight 0.9").out.splitlines()
    assert sum(own == wanted for own, (_, wanted) in zip(chosen, PAIRS[400:], strict=True)) > 30  # their own order: 0
    assert baseline("translate model test.en --n-best --beam 3 --out own.txt").status == 0
    assert baseline("rerank model test.en own.txt --weight 0").out == baseline("translate model test.en --beam 3").out


@pytest.mark.parametrize("flags", ["--layers 1", "--reward --attention bahdanau"])
def test_a_run_stopped_within_an_epoch_resumes_to_the_same_weights(baseline, monkeypatch, flags):
    command, save = f"train --train few.tsv {SMALL} {flags} --epochs 2 --out", training.save_checkpoint

    def save_and_stop(path, optimiser, step, seconds):
        save(path, optimiser, step, seconds)
        if step in (3, 8):  # the second ends an epoch
            raise KeyboardInterrupt

    assert baseline(f"{command} whole").status == 0
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training, "save_checkpoint", save_and_stop)
    assert [baseline(f"{command} stopped").status for _ in range(3)] == [130, 130, 0]
    for name in ("model.safetensors", "history.csv"):
        assert Path("stopped", name).read_bytes() == Path("whole", name).read_bytes()


def test_training_stops_once_the_development_loss_has_not_fallen_and_keeps_the_best_epoch(baseline):
    toy_text.write_pairs(Path("dev.tsv"), [(source, "zwei zwei zwei zwei zwei") for source, _ in PAIRS[400:410]])
    command = f"train --train few.tsv --dev dev.tsv {SMALL} --attention dot --units words --patience 2"
    out = baseline(f"{command} --out early").out
    losses = [float(line.split(",")[1]) for line in Path("early/history.csv").read_text().splitlines()[1:]]
    best = losses.index(min(losses))
    assert len(losses) == best + 3 < 30 and f"holds epoch {best}," in out
    assert baseline(f"{command} --out exact --epochs {best}").status == 0
    assert Path("early/model.safetensors").read_bytes() == Path("exact/model.safetensors").read_bytes()


def test_cross_validation_scores_each_fold_at_each_epoch(baseline):
    ran = baseline(f"crossval --train train.tsv --out folds {SMALL} --attention dot --fold-case --folds 2 --epochs 1")
    rows = [line.split(",") for line in Path("folds/scores.csv").read_text().splitlines()[1:]]
    assert [row[:2] for row in rows] == [["1", "0"], ["1", "1"], ["2", "0"], ["2", "1"]]
    mean = next(line.split() for line in ran.out.splitlines() if line.startswith("mean"))
    assert float(mean[2]) == pytest.approx((float(rows[1][3]) + float(rows[3][3])) / 2, abs=0.011)


@pytest.mark.parametrize("flags", ["--layers 1", "--copy", "--attention bahdanau --units characters"])
def test_what_it_saves_is_a_model_for_measure_and_forecast(baseline, dap, tiny_labse, flags):
    assert baseline(f"train --train few.tsv --out own {SMALL} {flags} --epochs 1").status == 0
    Path("recipe.toml").write_text("learning_rate = 0.008\nbatch = 16\nepochs = 30\ndropout = 0\nmax_tokens = 64\n")
    files = "--train few.tsv --test test.en --test-target test.de --recipe recipe.toml"
    assert dap(f"measure {files} --model own --pair en-de --domain toy --sizes 0,60 --bank bank").status == 0
    before, after = (float(row.split(",")[6]) for row in Path("bank/anchors.csv").read_text().splitlines()[1:])
    assert after > before + 10
    Path("new.txt").write_text("\n".join(toy_text.sources(60, seed=5)))
    answer = dap("forecast new.txt --pair en-de --model own --json").json
    assert answer["model"] == str(Path("own").resolve()) and answer["curve"][-1]["gain"] > 0
    assert "translates en-de, not en-fr" in dap("forecast new.txt --pair en-fr --model own").refusal


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"train --train train.tsv --out model {SMALL} --attention dot", "differs in its attention"),
        (f"train --train few.tsv --out model {SMALL} --attention general", "differs in its text"),
        (f"train --train few.tsv --out . {SMALL}", "is not a model that"),
        (f"train --train few.tsv --test train.tsv --out new {SMALL}", "give at least 40"),
        (f"train --train few.tsv --out new {SMALL} --vocabulary 20", "larger --vocabulary"),
        (f"train --train few.tsv --out new {SMALL} --width 30", "multiple of 8"),
        (f"train --train few.tsv --out new {SMALL} --epochs 0", "--epochs is 0"),
        (f"train --train few.tsv --out new {SMALL} --dropout nan", "dropout"),
        (f"train --train few.tsv --out new {SMALL} --copy --units characters", "same --units"),
        (f"train --train few.tsv --out new {SMALL} --architecture transformer --attention dot", "has its own"),
        ("train --train train.tsv --out new --pair de-en", "swapped"),
        (f"crossval --train few.tsv --out new {SMALL} --folds 1", "--folds is 1"),
        (f"crossval --train few.tsv --out model {SMALL}", "holds no folds"),
        ("translate . test.en", "no baseline.json"),
        ("translate model test.en --out test.de", "--force"),
        ("translate model test.en --beam 0", "--beam"),
        ("rerank model test.en test.de", "line 1 is not like"),
        ("score test.de missing.de", "missing.de"),
    ],
)
def test_a_mistake_gets_one_line(baseline, line, message):
    assert message in baseline(line).refusal


@pytest.mark.parametrize("name", ["baseline.json", "tokens.json", "pieces.model", "model.safetensors"])
def test_a_damaged_file_gets_one_line(baseline, name):
    Path("model", name).write_bytes(Path("model", name).read_bytes()[:50])
    assert "is damaged" in baseline("translate model test.en").refusal


def test_a_later_format_is_told_to_upgrade(baseline):
    file = Path("model/baseline.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"format": 2}))
    assert "upgrade DaP" in baseline("translate model test.en").refusal


def test_the_pair_chooses_bleus_tokenizer(dap):
    Path("out.txt").write_text("这座房子很小。", encoding="utf-8")
    Path("ref.txt").write_text("这座房子非常小。", encoding="utf-8")
    expected = sacrebleu.corpus_bleu(["这座房子很小。"], [["这座房子非常小。"]], tokenize="zh").score
    assert dap("baseline score out.txt ref.txt --pair en-zh --json").json["bleu"] == pytest.approx(expected, abs=0.01)
