import numpy as np
import pytest
import torch
import toy_text

from dap.adaptation.finetuning import fine_tune
from dap.errors import DapError
from dap.systems import load_translator
from dap.systems.device import choose_device, enough_memory, fast_precision
from dap.systems.fast import linear
from dap.systems.fast.t5 import T5Network
from dap.systems.labse import SentenceEncoder
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

EN_DE, SEGMENTS = Pair("en", "de"), toy_text.sources(7)


@pytest.mark.parametrize(
    ("capabilities", "precision"),
    [
        ({"cpu_name": "Intel Xeon", "avx512_bf16": True, "amx_bf16": True}, "bfloat16"),
        ({"cpu_name": "Intel Xeon", "avx512_bf16": True, "amx_bf16": False}, "float32"),
        ({"cpu_name": "AMD EPYC", "avx512_bf16": True, "amx_bf16": False}, "bfloat16"),
        ({"cpu_name": "AMD EPYC", "avx512_bf16": False, "amx_bf16": False}, "float32"),
        ({"cpu_name": "Apple M2", "neon": True}, "float32"),
    ],
)
def test_bfloat16_is_used_only_on_processors_that_are_faster_at_it(monkeypatch, capabilities, precision):
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: capabilities)
    assert fast_precision("cpu") == precision


def test_a_device_is_chosen_among_those_that_torch_finds(monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("torch.cuda.device_count", lambda: 2)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: True)
    monkeypatch.setattr("torch.ones", lambda size, device: torch.zeros(size))
    assert [choose_device(name) for name in (None, "cpu", "cuda:1", "mps")] == ["cuda", "cpu", "cuda:1", "mps"]
    with pytest.raises(DapError, match=r"no device cuda:2 .* cpu, cuda:0, cuda:1"):
        choose_device("cuda:2")
    with pytest.raises(DapError, match="'gpu' is not a device"):
        choose_device("gpu")


def test_a_gpu_that_torch_has_no_kernels_for_gets_one_line(monkeypatch):
    def fail(size, device):
        raise torch.AcceleratorError("CUDA error: no kernel image is available for execution on the device\nFor debug")

    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("torch.cuda.device_count", lambda: 1)
    monkeypatch.setattr("torch.ones", fail)
    with pytest.raises(DapError, match=r"^torch \S+ cannot run on cuda \(CUDA error: no kernel.*--device cpu$"):
        choose_device()


def test_the_cpu_can_be_chosen_on_a_machine_with_a_gpu(tiny, tiny_labse, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    assert load_translator(tiny("t5"), EN_DE, device="cpu").model.device.type == "cpu"
    assert len(SentenceEncoder("cpu").embed(SEGMENTS)) == len(SEGMENTS)


def test_refreshing_a_bank_and_training_a_baseline_obey_the_device(dap, tiny, tmp_path):
    toy_text.write_pairs(tmp_path / "train.tsv", toy_text.pairs(4))
    toy_text.write_pairs(tmp_path / "test.tsv", toy_text.pairs(4, seed=1))
    toy_text.write_pairs(tmp_path / "many.tsv", toy_text.pairs(400))
    files = "--domain toy --train train.tsv --test test.tsv"
    assert dap(f"measure {files} --model {tiny('t5')} --pair en-de --sizes 0 --bank bank").status == 0
    for line in (f"bank refresh bank {files}", "baseline train --train many.tsv --pair en-de --out new"):
        assert "finds no device cuda:99" in dap(f"{line} --device cuda:99").err


def full_past(rows, function, position):
    """The function on a GPU that has room for so many rows."""

    def limited(*arguments, **settings):
        if len(arguments[position]) > rows:
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")
        return function(*arguments, **settings)

    return limited


def test_a_full_gpu_gets_smaller_batches_with_the_same_translations_and_then_one_line(tiny, monkeypatch):
    translator, encode = load_translator(tiny("t5"), EN_DE), T5Network.encode
    expected = translator.analyse(SEGMENTS, 40)
    monkeypatch.setattr(T5Network, "encode", full_past(3, encode, 1))
    found = translator.analyse(SEGMENTS, 40)
    assert found.texts == expected.texts
    np.testing.assert_allclose(np.concatenate(found.states), np.concatenate(expected.states), atol=1e-4)
    monkeypatch.setattr(T5Network, "encode", full_past(0, encode, 1))
    with pytest.raises(DapError, match=r"GPU is out of memory.*--device cpu"):
        translator.analyse(SEGMENTS, 40)


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (RuntimeError("DefaultCPUAllocator: not enough memory: you tried to allocate 9437184 bytes."), "^out of"),
        (RuntimeError("bad allocation"), "^out of"),
        (OSError("The paging file is too small for this operation to complete. (os error 1455)"), "^out of"),
        (RuntimeError("MPS backend out of memory (MPS allocated: 8.1 GB, max allowed: 9.07 GB)."), "the GPU is"),
        (RuntimeError("Invalid buffer size: 24.00 GB"), "the GPU is"),
    ],
)
def test_a_lack_of_memory_is_known_in_the_words_of_windows_and_of_mps(error, words):
    with pytest.raises(DapError, match=words), enough_memory():
        raise error


def test_a_full_gpu_splits_a_training_batch_and_keeps_its_gradient(tiny, monkeypatch):
    monkeypatch.setattr("dap.systems.neural.fast_precision", lambda device: "float32")
    run, losses = (tiny("t5"), EN_DE, toy_text.pairs(7), Recipe(epochs=2, dropout=0.0)), T5Network.losses
    whole = fine_tune(*run)[0].model.shared.weight

    def late(network, sources, targets, seed):
        """It fails after a part of the gradient is in."""
        yield from losses(network, sources, targets, seed)
        full_past(3, len, 0)(sources)

    monkeypatch.setattr(T5Network, "losses", late)
    torch.testing.assert_close(fine_tune(*run)[0].model.shared.weight, whole, atol=2e-5, rtol=0)


def test_a_full_gpu_gets_smaller_batches_of_the_sentence_encoder(tiny_labse):
    encoder = SentenceEncoder()
    expected = encoder.embed(SEGMENTS)
    encoder._model.encode = full_past(2, encoder._model.encode, 0)
    np.testing.assert_allclose(encoder.embed(SEGMENTS), expected, atol=0.05)


def test_decoding_needs_none_of_torchs_private_operators(tiny, monkeypatch):
    translator = load_translator(tiny("t5"), EN_DE)
    expected = translator.analyse(SEGMENTS[:2], 24)
    monkeypatch.setattr("dap.systems.fast.linear.torch.ops.mkldnn", object())
    monkeypatch.setattr(linear, "_has_onednn", linear._has_onednn.__wrapped__)
    np.testing.assert_allclose(translator.analyse(SEGMENTS[:2], 24).steps[0], expected.steps[0], atol=1e-4)
