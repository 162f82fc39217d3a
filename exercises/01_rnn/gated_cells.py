"""The LSTM and the GRU: cells with gates that decide what to keep.

Weights are laid out as (in, out). Results have the input's device and dtype, and are
differentiable in every floating argument. Never modify an argument.

Not allowed in this file: nn.LSTM, nn.GRU, their cells and the kernels under them.
"""

import torch
from torch import Tensor


def lstm_step(
    x: Tensor, h: Tensor, c: Tensor, W_x: Tensor, W_h: Tensor, b: Tensor
) -> tuple[Tensor, Tensor]:
    """Take one LSTM step, and return the new hidden state and cell state (h', c'), each (B, H).

    The shapes are x (B, D), h (B, H), c (B, H), W_x (D, 4H), W_h (H, 4H) and b (4H,).

    x @ W_x + h @ W_h + b splits into four runs of H neighbouring columns: i, f, g, o, in this
    order. Then c' = sigmoid(f) * c + sigmoid(i) * tanh(g) and h' = sigmoid(o) * tanh(c').
    About 4 lines.

    >>> x, h, c = torch.tensor([[1.0]]), torch.tensor([[0.0]]), torch.tensor([[1.0]])
    >>> W_x = torch.tensor([[0.0, 2.0, 0.5, 1.0]])
    >>> h, c = lstm_step(x, h, c, W_x, torch.zeros(1, 4), torch.zeros(4))
    >>> round(h.item(), 3), round(c.item(), 3)
    (0.588, 1.112)
    """
    raise NotImplementedError


def gru_step(x: Tensor, h: Tensor, W_x: Tensor, W_h: Tensor, b_x: Tensor, b_h: Tensor) -> Tensor:
    """Take one GRU step, and return the new hidden state (B, H).

    The shapes are x (B, D), h (B, H), W_x (D, 3H), W_h (H, 3H), b_x (3H,) and b_h (3H,).

    x @ W_x + b_x splits into three runs of H neighbouring columns: x_r, x_z, x_n, in this order.
    h @ W_h + b_h splits in the same way into h_r, h_z, h_n. Then r = sigmoid(x_r + h_r),
    z = sigmoid(x_z + h_z) and n = tanh(x_n + r * h_n). The new state is (1 - z) * n + z * h.
    About 6 lines.

    >>> x, h = torch.tensor([[1.0]]), torch.tensor([[0.5]])
    >>> W_x, W_h = torch.tensor([[0.0, 1.0, 0.5]]), torch.tensor([[0.0, 0.0, 2.0]])
    >>> round(gru_step(x, h, W_x, W_h, torch.zeros(3), torch.zeros(3)).item(), 3)
    0.57
    """
    raise NotImplementedError


def batched_lstm(
    x: Tensor, W_x: Tensor, W_h: Tensor, b: Tensor, lengths: Tensor | None = None
) -> tuple[Tensor, tuple[Tensor, Tensor]]:
    """Run lstm_step along a padded batch x (B, T, D), and return (states, (h, c)).

    The weights are W_x (D, 4H), W_h (H, 4H) and b (4H,). Both h and c start from zeros.

    lengths (B,) holds integers from 1 to T, in any order, on x's device. Row b has lengths[b] real
    steps, and the rest is padding: junk of size up to 1e4. Without lengths every step is real.
    The junk must not spoil the gradients either: torch.sigmoid is safe on it, while
    1 / (1 + exp(-x)) overflows.

    states (B, T, H) holds the hidden state after each real step, and zeros in the padding.
    h (B, H) and c (B, H) both come from each row's last real step. About 12 lines.

    >>> x = torch.tensor([[[1.0], [99.0]]])
    >>> W_x, W_h, b = torch.tensor([[0.0, 2.0, 0.5, 1.0]]), torch.zeros(1, 4), torch.zeros(4)
    >>> states, (h, c) = batched_lstm(x, W_x, W_h, b, lengths=torch.tensor([1]))
    >>> states.double().round(decimals=3).tolist(), round(h.item(), 3), round(c.item(), 3)
    ([[[0.166], [0.0]]], 0.166, 0.231)
    """
    raise NotImplementedError
