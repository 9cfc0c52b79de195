import peft
import pytest
import tiny_models
import torch
import toy_text
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer, get_linear_schedule_with_warmup

from dap.adaptation import training
from dap.adaptation.finetuning import fine_tune
from dap.errors import DapError
from dap.systems import Checkpoint, load_translator
from dap.systems.fast.loss import summed_cross_entropy
from dap.systems.fast.packing import Dropout
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

EN_DE, PAIRS = Pair("en", "de"), toy_text.pairs(20)
CODES = {"m2m100": ("en", "de"), "nllb": ("eng_Latn", "deu_Latn"), "mbart": ("en_XX", "de_DE")}
CODES["mbart50"] = CODES["mbart"]
TAGS = {"marian-multi": ">>deu<< ", "madlad": "<2de> "}


@pytest.fixture(autouse=True)
def float32(monkeypatch):
    monkeypatch.setattr("dap.systems.neural.fast_precision", lambda device: "float32")


def weights(model):
    return torch.cat([weight.detach().flatten().cpu() for weight in model.parameters()])


def stock_fine_tuning(folder, family, steps, learning_rate):
    """One batch of all the pairs, so that their order cannot matter."""
    languages = dict(zip(("src_lang", "tgt_lang"), CODES.get(family, ()), strict=False))
    tokenizer, model = AutoTokenizer.from_pretrained(folder, **languages), AutoModelForSeq2SeqLM.from_pretrained(folder)
    prefix = "translate English to German: " if family.endswith("t5") else TAGS.get(family, "")
    for name, weight in model.named_parameters():  # Marian's positions are constants, which `from_pretrained` forgets
        weight.requires_grad_(not ("marian" in family and "embed_positions" in name))
    sources, targets = [prefix + source for source, _ in PAIRS], [target for _, target in PAIRS]
    batch = tokenizer(sources, text_target=targets, padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    if family == "mbart":  # its target's tag starts the decoder, and DaP stops at the end token before the tag recurs
        batch["decoder_input_ids"] = model.prepare_decoder_input_ids_from_labels(batch["labels"])
        batch["labels"][batch["labels"] == tokenizer.convert_tokens_to_ids("de_DE")] = -100
    optimiser = torch.optim.AdamW(model.parameters(), learning_rate, weight_decay=0)
    schedule = get_linear_schedule_with_warmup(optimiser, 1, steps)
    for _ in range(steps):
        model.eval()(**batch).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    return model


@pytest.mark.parametrize(("family", "densest"), [*((family, 0) for family in tiny_models.FAMILIES), ("t5", 1)])
def test_fine_tuning_moves_the_weights_as_a_stock_loop_does(tiny, family, densest, monkeypatch):
    monkeypatch.setattr("dap.systems.fast.sparse._DENSEST", densest)  # 1 always takes the sparse path
    before = weights(load_translator(tiny(family), EN_DE).model)
    translator, _ = fine_tune(tiny(family), EN_DE, PAIRS, Recipe(epochs=4, learning_rate=1e-3, dropout=0.0))
    ours, theirs = (
        weights(translator.model) - before,
        weights(stock_fine_tuning(tiny(family), family, 4, 1e-3)) - before,
    )
    assert (ours - theirs).norm() < 0.02 * theirs.norm()


def test_the_loss_in_place_has_the_stock_value_and_gradient():
    torch.manual_seed(0)
    source, labels = torch.randn(21, 50, requires_grad=True), torch.randint(50, (21,))
    ours = summed_cross_entropy(source * 2, labels) / 7
    theirs = torch.nn.functional.cross_entropy(source * 2, labels, reduction="sum") / 7
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(loss, source) for loss in (ours, theirs)))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_dropout_drops_its_share_and_keeps_the_mean(dtype):
    dropped = Dropout(0.1, 0)(torch.ones(100_001, dtype=dtype)).float()
    assert (dropped == 0).float().mean() == pytest.approx(0.1, abs=0.005)
    assert dropped.mean() == pytest.approx(1, abs=0.01)


def test_lora_trains_adapters_alone(tiny):
    baseline = load_translator(tiny("t5"), EN_DE)
    tuned, _ = fine_tune(tiny("t5"), EN_DE, PAIRS, Recipe(method="lora", learning_rate=0.01))
    kept = [weight.flatten() for name, weight in tuned.model.named_parameters() if "lora_" not in name]
    assert torch.equal(torch.cat(kept).cpu(), weights(baseline.model))
    before, after = (each.analyse(["Nobody buys bread."], 48).states[0] for each in (baseline, tuned))
    assert abs(after - before).max() > 0.01


def test_fine_tuning_changes_no_translator_that_was_loaded_before_or_after_it(tiny):
    shared = load_translator(tiny("t5"), EN_DE)
    before = weights(shared.model)
    tuned, _ = fine_tune(tiny("t5"), EN_DE, PAIRS, Recipe())
    assert not torch.equal(weights(tuned.model), before)
    assert torch.equal(weights(shared.model), before)
    assert torch.equal(weights(load_translator(tiny("t5"), EN_DE).model), before)


def test_marians_positions_stay_fixed(tiny):
    before, after = load_translator(tiny("marian"), EN_DE), fine_tune(tiny("marian"), EN_DE, PAIRS, Recipe())[0]
    for side in ("encoder", "decoder"):
        assert torch.equal(*(getattr(each.model.model, side).embed_positions.weight for each in (before, after)))


def test_a_resumed_run_ends_with_the_same_weights(tiny, tmp_path, monkeypatch):
    run, file, save = (
        (tiny("t5"), EN_DE, PAIRS, Recipe(batch=8), 0),
        Checkpoint(tmp_path / "run"),
        training.save_checkpoint,
    )
    whole, _ = fine_tune(*run)
    saved = []

    def save_then_stop(path, optimiser, step, seconds):
        save(path, optimiser, step, seconds)
        saved.append(step)
        if step == 4:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training, "save_checkpoint", save_then_stop)
    with pytest.raises(KeyboardInterrupt):
        fine_tune(*run, file)
    resumed, _ = fine_tune(*run, file)
    assert saved == list(range(1, 10))
    torch.testing.assert_close(weights(resumed.model), weights(whole.model))


@pytest.mark.parametrize("family", ["t5", "marian", "llama"])
def test_a_seed_gives_the_very_same_weights_again_in_bfloat16(tiny, family, monkeypatch):
    """On a GPU, the case of T5 fails without `repeatable`."""
    monkeypatch.setattr("dap.systems.neural.fast_precision", lambda device: "bfloat16")
    run = tiny(family), EN_DE, toy_text.pairs(64), Recipe(batch=16, learning_rate=0.01)
    assert torch.equal(*(weights(fine_tune(*run)[0].model) for _ in range(2)))
    assert not torch.are_deterministic_algorithms_enabled()


def test_a_checkpoint_of_other_weights_is_passed_over(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    run, file = (EN_DE, PAIRS, Recipe(epochs=2), 0), Checkpoint(tmp_path / "run")
    fine_tune(tiny("marian"), *run, file)
    assert torch.equal(*(weights(fine_tune(tiny("t5"), *run, each)[0].model) for each in (file, None)))


def test_a_loss_that_is_not_a_number_is_an_error(tiny):
    translator = load_translator(tiny("t5"), EN_DE)
    translator.model.shared.weight.data[:] = torch.nan
    with pytest.raises(DapError, match="not a number"):
        training.train(translator, translator.encoded(PAIRS, 24)[0], Recipe(), 0, None, print)


def test_two_seeds_give_different_dropout(tiny):
    """With one pair, the order of the pairs cannot differ."""
    first, again, other = (
        weights(fine_tune(tiny("marian"), EN_DE, PAIRS[:1], Recipe(), seed)[0].model) for seed in (0, 0, 1)
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


def test_progress_counts_the_steps(tiny):
    told = []
    fine_tune(tiny("t5"), EN_DE, PAIRS[:3], Recipe(epochs=2, batch=2), progress=lambda *steps: told.append(steps))
    assert told == [(1, 4), (2, 4), (3, 4), (4, 4)]


@pytest.mark.parametrize(("family", "method"), [("flan-t5", "full"), ("marian", "full"), ("llama", "lora")])
def test_a_saved_model_opens_in_stock_transformers_or_peft(tiny, tmp_path, family, method):
    tuned, _ = fine_tune(tiny(family), EN_DE, PAIRS[:3], Recipe(method, epochs=2, learning_rate=0.01))
    tuned.save(tmp_path)
    given = AutoTokenizer.from_pretrained(tmp_path)("the house", return_tensors="pt")
    if method == "lora":
        assert peft.PeftConfig.from_pretrained(tmp_path).base_model_name_or_path == tiny(family)
        opened = peft.PeftModel.from_pretrained(AutoModelForCausalLM.from_pretrained(tiny(family)), tmp_path)
    else:
        opened, given["decoder_input_ids"] = AutoModelForSeq2SeqLM.from_pretrained(tmp_path), given.input_ids
    assert opened.generation_config.num_beams == 3
    torch.testing.assert_close(opened(**given).logits, tuned.model.cpu()(**given).logits)
