"""Two ways to tell attention where each token stands.

Axes: B batch, N heads, T tokens, d head width. Leave the arguments unmodified.
"""

import torch
from torch import Tensor


def sinusoidal_encoding(
    n_positions: int, d_model: int, device: torch.device | str | None = None
) -> Tensor:
    """Make the table of sines and cosines that is added to the token embeddings.

    The result is float32, of shape (n_positions, d_model) and on the given device. d_model is
    even. Row p stands for position p, counted from 0. Column 2i holds
    sin(p / 10000^(2i / d_model)), and column 2i + 1 holds the cosine of the same angle.

    About 5 lines.

    >>> sinusoidal_encoding(2, 4).round(decimals=2)
    tensor([[0.0000, 1.0000, 0.0000, 1.0000],
            [0.8400, 0.5400, 0.0100, 1.0000]])
    """
    raise NotImplementedError


def apply_rope(x: Tensor, positions: Tensor, base: float = 10000.0) -> Tensor:
    """Rotate each pair of neighbouring features by an angle that grows with the position.

    x is (B, N, T, d), with even d. positions (T,) is an integer tensor on the device of x that
    gives each token's position p; it is not always 0, 1, ..., T - 1. x may or may not be
    contiguous in memory.

    Pair i of a token, (a, b) = (x[2i], x[2i + 1]), becomes (a cos - b sin, a sin + b cos) at the
    angle p * base^(-2i / d). The result has the shape, dtype and device of x and is
    differentiable in x. Compute the angles in float32 or better, so that a float16 x is still
    right at positions in the thousands.

    About 7 lines.

    >>> x = torch.tensor([[[[1.0, 0.0, 0.0, 2.0]]]])
    >>> apply_rope(x, torch.tensor([1]), base=100.0).round(decimals=2)
    tensor([[[[ 0.5400,  0.8400, -0.2000,  1.9900]]]])
    """
    raise NotImplementedError
