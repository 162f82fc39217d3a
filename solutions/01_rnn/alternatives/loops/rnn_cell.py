"""A second solution: sums written as loops, and each row of a batch on its own."""

import math

import numpy as np
import torch


def scalar_rnn(xs, w_x, w_h, h0=0.0):
    if not xs:
        return []
    growth = math.exp(2 * (w_x * xs[0] + w_h * h0))
    first = (growth - 1) / (growth + 1)
    return [first, *scalar_rnn(xs[1:], w_x, w_h, first)]


def memory_left(decay, steps):
    left = 1
    for _ in range(steps):
        left *= decay
    return left


def rnn_step(x, h, W_x, W_h):
    new = np.empty(len(h))
    for j in range(len(h)):
        total = sum(x[i] * W_x[i, j] for i in range(len(x)))
        total += sum(h[i] * W_h[i, j] for i in range(len(h)))
        new[j] = math.tanh(total)
    return new


def rnn_forward(xs, W_x, W_h, h0=None):
    table = np.zeros((len(xs) + 1, W_x.shape[1]))
    if h0 is not None:
        table[0] = h0
    for t in range(len(xs)):
        table[t + 1] = np.tanh(np.concatenate([xs[t], table[t]]).dot(np.vstack([W_x, W_h])))
    return table[1:]


def batched_rnn(x, W_x, W_h, h0=None, lengths=None):
    n_rows, n_steps, width = x.size(0), x.size(1), W_x.size(1)
    states = torch.zeros(n_rows, n_steps, width, dtype=x.dtype, device=x.device)
    ends = []
    for row in range(n_rows):
        state = torch.zeros(width).to(x) if h0 is None else h0[row]
        for step in range(n_steps if lengths is None else lengths[row].item()):
            from_input = torch.einsum("d,dh->h", x[row, step], W_x)
            state = (from_input + (state[:, None] * W_h).sum(0)).tanh()
            states[row, step] = state
        ends.append(state)
    return states, torch.stack(ends)
