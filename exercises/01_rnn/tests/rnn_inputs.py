"""Inputs that several test files need."""

import torch


def numbers(rng, count, low=-1.0, high=1.0):
    """A list of Python floats."""
    return [rng.uniform(low, high) for _ in range(count)]


def padded_batch(rng, lengths, T, D, junk=1.0, dtype=torch.float64, device=None):
    """Return x (B, T, D), whose padding holds +junk or -junk, and the lengths as a tensor."""
    lengths = torch.tensor(lengths)
    x = rng.tensor(len(lengths), T, D, dtype=dtype)
    padding = torch.arange(T) >= lengths[:, None]
    x = torch.where(padding[:, :, None], junk * x.sign(), x)
    return x.to(device), lengths.to(device)


def draw_lengths(rng, B, T):
    """Lengths (B,) in any order. In a long batch they are near T."""
    return rng.integers(max(1, T - 3), T, B)
