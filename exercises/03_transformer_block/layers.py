"""The small parts of a Transformer block, from plain tensor operations.

Results have the input's device and dtype, and are differentiable in every floating tensor
argument. Never modify an argument. Inputs need not be contiguous in memory.

Not allowed in this file: torch's own norm layers, GELU and dropout, as modules or as functions.
"""

import math

import torch
from torch import Tensor


def layer_norm(x: Tensor, weight: Tensor, bias: Tensor, eps: float = 1e-5) -> Tensor:
    """Normalise x (..., D) over its last axis, then scale by weight (D,) and shift by bias (D,).

    Each vector of D features becomes (x - mean) / sqrt(variance + eps) * weight + bias, with its
    own mean and variance. The variance is divided by D, not by D - 1. x may have any number of
    leading axes, or none. About 3 lines.

    >>> y = layer_norm(torch.tensor([1.0, 2.0, 6.0]), torch.ones(3), torch.zeros(3))
    >>> [round(value, 3) for value in y.tolist()]
    [-0.926, -0.463, 1.389]
    """
    raise NotImplementedError


def gelu(x: Tensor) -> Tensor:
    """Apply GELU to each entry of x, which has one or more axes.

    Use the exact form, x * (1 + erf(x / sqrt(2))) / 2, not an approximation with tanh or sigmoid.
    One line.

    >>> [round(value, 4) for value in gelu(torch.tensor([-1.0, 0.0, 2.0])).tolist()]
    [-0.1587, 0.0, 1.9545]
    """
    raise NotImplementedError


def feed_forward(x: Tensor, W1: Tensor, b1: Tensor, W2: Tensor, b2: Tensor) -> Tensor:
    """Send each position of x (..., D) on its own through two layers, and return (..., D).

    The result is gelu(x @ W1 + b1) @ W2 + b2, with your own gelu. The weights are laid out as
    (in, out): W1 (D, H), b1 (H,), W2 (H, D) and b2 (D,). x may have any number of leading axes, or
    none. About 2 lines.

    >>> W1, W2 = torch.tensor([[2.0, -1.0]]), torch.tensor([[1.0], [1.0]])
    >>> y = feed_forward(torch.tensor([[1.0]]), W1, torch.zeros(2), W2, torch.tensor([0.5]))
    >>> round(y.item(), 3)
    2.296
    """
    raise NotImplementedError


def dropout(x: Tensor, p: float, training: bool) -> Tensor:
    """In training, zero each entry of x with chance p and divide the others by 1 - p.

    x has one or more axes, and p is any number with 0 <= p < 1. Every entry gets its own
    independent draw, afresh in every call. When training is False, the result equals x. Any source
    of random numbers will do. About 4 lines.

    >>> sorted(set(dropout(torch.ones(1000), 0.2, training=True).tolist()))
    [0.0, 1.25]
    >>> dropout(torch.ones(3), 0.2, training=False).tolist()
    [1.0, 1.0, 1.0]
    """
    raise NotImplementedError
