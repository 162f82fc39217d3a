"""Angles as Python numbers, and the rotation as one matrix for each token."""

import math

import torch


def sinusoidal_encoding(n_positions, d_model, device=None):
    def entry(p, column):
        wave = math.cos if column % 2 else math.sin
        return wave(p / 10000 ** (2 * (column // 2) / d_model))

    rows = [[entry(p, column) for column in range(d_model)] for p in range(n_positions)]
    return torch.tensor(rows, device=device)


def apply_rope(x, positions, base=10000.0):
    d = x.shape[-1]
    tokens = []
    for t, p in enumerate(positions.tolist()):
        angles = [p * base ** (-2 * i / d) for i in range(d // 2)]
        turns = [[[math.cos(a), math.sin(a)], [-math.sin(a), math.cos(a)]] for a in angles]
        tokens.append(x[:, :, t] @ torch.block_diag(*x.new_tensor(turns)))
    return torch.stack(tokens, dim=2)
