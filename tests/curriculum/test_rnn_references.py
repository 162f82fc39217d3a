"""The reference solutions of `rnn` against torch's own layers and autograd."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from torch.testing import assert_close

B, T, D, H = 4, 6, 3, 5
LENGTHS = [2, 6, 1, 4]


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def normal(*shape):
    return torch.randn(shape, dtype=torch.float64)


def run_packed(layer, x, lengths, initial=None):
    packed = pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False)
    states, last = layer(packed, initial)
    return pad_packed_sequence(states, batch_first=True, total_length=T)[0], last


def scalar_states(xs, w_x, w_h, h0):
    layer = nn.RNN(1, 1, bias=False).double()
    nn.init.constant_(layer.weight_ih_l0, w_x)
    nn.init.constant_(layer.weight_hh_l0, w_h)
    return layer(xs[:, None], h0.reshape(1, 1))[0][:, 0]


def test_scalar_rnn_matches_torch(solution):
    xs, h0 = normal(T), normal()
    states = solution("rnn", "rnn_cell.py").scalar_rnn(xs.tolist(), 0.7, -1.2, h0.item())
    assert states == pytest.approx(scalar_states(xs, 0.7, -1.2, h0).tolist())


@pytest.mark.parametrize("decay, steps, left", [(0.5, 10, 1 / 1024), (-2.0, 3, -8), (0.0, 0, 1)])
def test_memory_left_matches_known_powers(solution, decay, steps, left):
    assert solution("rnn", "rnn_cell.py").memory_left(decay, steps) == left


@torch.no_grad()
def test_rnn_step_and_rnn_forward_match_torch(solution):
    rnn_cell, layer = solution("rnn", "rnn_cell.py"), nn.RNN(D, H, bias=False).double()
    W_x, W_h = layer.weight_ih_l0.T.numpy(force=True), layer.weight_hh_l0.T.numpy(force=True)
    xs, h0 = normal(T, D), normal(H)
    expected = layer(xs, h0[None])[0].numpy()
    assert_close(rnn_cell.rnn_step(xs[0].numpy(), h0.numpy(), W_x, W_h), expected[0])
    assert_close(rnn_cell.rnn_forward(xs.numpy(), W_x, W_h, h0.numpy()), expected)
    assert_close(rnn_cell.rnn_forward(xs.numpy(), W_x, W_h), layer(xs)[0].numpy())


@pytest.mark.parametrize("lengths", [None, LENGTHS])
def test_batched_rnn_matches_torch_on_packed_sequences(solution, lengths):
    layer = nn.RNN(D, H, bias=False).double()
    x, h0 = normal(B, T, D).requires_grad_(), normal(B, H).requires_grad_()
    states, last = solution("rnn", "rnn_cell.py").batched_rnn(
        x, layer.weight_ih_l0.T, layer.weight_hh_l0.T, h0, lengths and torch.tensor(lengths)
    )
    expected_states, expected_last = run_packed(layer, x, lengths or [T] * B, h0[None])
    ours, theirs = (states, last), (expected_states, expected_last[0])
    assert_close(ours, theirs)
    inputs, upstream = [x, h0, *layer.parameters()], (normal(B, T, H), normal(B, H))
    assert_close(*(torch.autograd.grad(each, inputs, upstream) for each in (ours, theirs)))


def test_rnn_backward_matches_autograd(solution):
    layer = nn.RNN(D, H, bias=False).double()
    xs, h0, d_states = normal(T, D).requires_grad_(), normal(H).requires_grad_(), normal(T, H)
    W_x, W_h = layer.weight_ih_l0, layer.weight_hh_l0
    layer(xs, h0[None])[0].backward(d_states)
    arrays = [tensor.numpy(force=True) for tensor in (xs, W_x.T, W_h.T, h0, d_states)]
    expected = [grad.numpy() for grad in (xs.grad, W_x.grad.T, W_h.grad.T, h0.grad)]
    assert_close(list(solution("rnn", "bptt.py").rnn_backward(*arrays)), expected)


def test_gradient_decay_matches_autograd(solution):
    xs, h0 = normal(T), normal()
    expected = torch.autograd.functional.jacobian(lambda h: scalar_states(xs, 0.7, -1.2, h), h0)
    slopes = solution("rnn", "bptt.py").gradient_decay(xs.tolist(), 0.7, -1.2, h0.item())
    assert slopes == pytest.approx(expected.tolist())


@pytest.mark.parametrize("max_norm", [0.5, 100.0])
def test_clip_by_global_norm_matches_torch(solution, max_norm):
    parameters = [normal(2, 3), normal(4), normal(2, 1, 2)]
    for parameter in parameters:
        parameter.grad = normal(*parameter.shape)
    grads = [parameter.grad.numpy().copy() for parameter in parameters]
    clipped, norm = solution("rnn", "bptt.py").clip_by_global_norm(grads, max_norm)
    assert norm == pytest.approx(nn.utils.clip_grad_norm_(parameters, max_norm).item())
    for ours, parameter in zip(clipped, parameters, strict=True):
        np.testing.assert_allclose(ours, parameter.grad, rtol=1e-5)


def test_lstm_step_matches_torch(solution):
    cell = nn.LSTMCell(D, H).double()
    x, h, c = normal(B, D), normal(B, H), normal(B, H)
    weights = cell.weight_ih.T, cell.weight_hh.T, cell.bias_ih + cell.bias_hh
    assert_close(solution("rnn", "gated_cells.py").lstm_step(x, h, c, *weights), cell(x, (h, c)))


def test_gru_step_matches_torch(solution):
    cell = nn.GRUCell(D, H).double()
    x, h = normal(B, D), normal(B, H)
    weights = cell.weight_ih.T, cell.weight_hh.T, cell.bias_ih, cell.bias_hh
    assert_close(solution("rnn", "gated_cells.py").gru_step(x, h, *weights), cell(x, h))


@pytest.mark.parametrize("lengths", [None, LENGTHS])
def test_batched_lstm_matches_torch_on_packed_sequences(solution, lengths):
    layer, x = nn.LSTM(D, H).double(), normal(B, T, D)
    weights = layer.weight_ih_l0.T, layer.weight_hh_l0.T, layer.bias_ih_l0 + layer.bias_hh_l0
    ours = solution("rnn", "gated_cells.py").batched_lstm(
        x, *weights, lengths and torch.tensor(lengths)
    )
    states, (h, c) = run_packed(layer, x, lengths or [T] * B)
    assert_close(ours, (states, (h[0], c[0])))
