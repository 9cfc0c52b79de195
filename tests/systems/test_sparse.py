import peft
import pytest
import torch
from transformers import T5Config
from transformers.models.t5.modeling_t5 import T5DenseActDense

from dap.systems.fast import sparse
from dap.systems.fast.packing import Dropout


def mostly_silent(width=200, units=300, activation="relu"):
    """The first input is a constant that pulls every unit down. Unit 7 and token 3 are never active."""
    torch.manual_seed(0)
    dense = T5DenseActDense(T5Config(d_model=width, d_ff=units, dropout_rate=0.0, feed_forward_proj=activation))
    normed = torch.randn(40, width)
    normed[:, 0], normed[3, 0], dense.wi.weight.data[:, 0], dense.wi.weight.data[7, 0] = 1, 50, -1, -50
    return dense, normed.requires_grad_()


def through_active(dense, normed, drop):
    return sparse.feed_forward(dense, normed, dense.wi(normed), drop, sparse.outgoing(dense))


@pytest.mark.parametrize("rate", [0.0, 0.1])
@pytest.mark.parametrize(("width", "units"), [(200, 300), (128, 256), (16, 64)])
def test_values_and_gradients_are_those_of_the_stock_layer(rate, width, units):
    dense, normed = mostly_silent(width, units)
    ours = through_active(dense, normed, Dropout(rate, 5))
    dense.dropout.forward = Dropout(rate, 5)
    theirs = dense(normed)
    assert theirs.any()
    torch.testing.assert_close(ours, theirs)
    with torch.inference_mode():
        torch.testing.assert_close(through_active(dense, normed, Dropout(rate, 5)), theirs)
    inputs, arriving = (normed, dense.wi.weight, dense.wo.weight), torch.randn_like(theirs)
    torch.testing.assert_close(*(torch.autograd.grad(each, inputs, arriving) for each in (ours, theirs)))


def test_without_torchs_private_operator_the_gradients_are_the_same(monkeypatch):
    dense, normed = mostly_silent()

    def gradients():
        output = through_active(dense, normed, Dropout(0.1, 5))
        return torch.autograd.grad(output.square().sum(), (normed, dense.wi.weight))

    expected = gradients()
    monkeypatch.setattr("dap.systems.fast.sparse.torch.ops.aten", object())
    torch.testing.assert_close(gradients(), expected)


def test_a_value_that_is_not_a_number_reaches_the_output():
    dense, normed = mostly_silent()
    normed.data[9, 1] = torch.nan
    output = through_active(dense, normed, Dropout(0.0, 0))
    assert output.isnan().any(1).nonzero().tolist() == [[9]]


def test_it_suits_only_plain_relu_layers_that_are_mostly_silent_and_in_float32():
    dense, normed = mostly_silent()
    summed = dense.wi(normed)
    assert sparse.suits(dense, summed)
    assert not any(sparse.suits(dense, each) for each in (-summed, summed.bfloat16()))
    assert not sparse.suits(mostly_silent(activation="gelu")[0], summed)
    peft.inject_adapter_in_model(peft.LoraConfig(target_modules=["wi", "wo"]), dense)
    assert not sparse.suits(dense, summed)
