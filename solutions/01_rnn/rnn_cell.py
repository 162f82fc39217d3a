"""A recurrent network: first with one number, then with vectors, then for a padded batch.

Not allowed in this file: nn.RNN, nn.RNNCell and the kernels under them. Never modify an argument.
"""

import math

import numpy as np
import torch
from torch import Tensor


def scalar_rnn(xs: list[float], w_x: float, w_h: float, h0: float = 0.0) -> list[float]:
    """Run an RNN whose hidden state is one number, and return the list h_1, ..., h_T.

    Each step computes h_t = tanh(x_t * w_x + h_(t-1) * w_h), starting from h0. The result does not
    include h0, is not rounded, and is [] when xs is empty. Every number is between -10 and 10.
    About 6 lines.

    >>> [round(h, 3) for h in scalar_rnn([1.0, 0.5, -1.0], 0.5, 0.8)]
    [0.462, 0.551, -0.059]
    """
    ### BEGIN SOLUTION
    h = h0
    states = []
    for x in xs:
        h = math.tanh(x * w_x + h * w_h)
        states.append(h)
    return states
    ### END SOLUTION


def memory_left(decay: float, steps: int) -> float:
    """Return the share of a signal that is left when each step multiplies it by decay.

    steps may be 0. decay is any number: it may be 0, negative or above 1. The result is not
    rounded. One line.

    >>> memory_left(0.5, 10)
    0.0009765625
    """
    ### BEGIN SOLUTION
    return decay**steps
    ### END SOLUTION


def rnn_step(x: np.ndarray, h: np.ndarray, W_x: np.ndarray, W_h: np.ndarray) -> np.ndarray:
    """Take one step with vectors, in NumPy, and return the new hidden state (H,).

    The input is x (D,) and the old state is h (H,). The weights W_x (D, H) and W_h (H, H) are laid
    out as (in, out). The new state is tanh(x @ W_x + h @ W_h), with no bias. One line.

    >>> W_x, W_h = np.array([[0.5, -0.5]]), np.array([[0.0, 1.0], [0.0, 0.0]])
    >>> rnn_step(np.array([1.0]), np.array([0.2, 0.0]), W_x, W_h).round(3).tolist()
    [0.462, -0.291]
    """
    ### BEGIN SOLUTION
    return np.tanh(x @ W_x + h @ W_h)
    ### END SOLUTION


def rnn_forward(
    xs: np.ndarray, W_x: np.ndarray, W_h: np.ndarray, h0: np.ndarray | None = None
) -> np.ndarray:
    """Apply rnn_step to each row of xs (T, D) in turn, and return the states as an array (T, H).

    The weights are W_x (D, H) and W_h (H, H). The initial state h0 (H,) defaults to zeros and is
    not part of the result. About 6 lines.

    >>> xs = np.array([[1.0], [0.5], [-1.0]])
    >>> rnn_forward(xs, np.array([[0.5]]), np.array([[0.8]])).round(3).tolist()
    [[0.462], [0.551], [-0.059]]
    """
    ### BEGIN SOLUTION
    h = np.zeros(len(W_h)) if h0 is None else h0
    states = []
    for x in xs:
        h = rnn_step(x, h, W_x, W_h)
        states.append(h)
    return np.stack(states)
    ### END SOLUTION


def batched_rnn(
    x: Tensor, W_x: Tensor, W_h: Tensor, h0: Tensor | None = None, lengths: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    """Run the same RNN on a padded batch x (B, T, D), in torch, and return (states, last).

    Each step is tanh(x_t @ W_x + h @ W_h), with W_x (D, H) and W_h (H, H). The initial state
    h0 (B, H) defaults to zeros.

    lengths (B,) holds integers from 1 to T, in any order, on x's device. Row b has lengths[b] real
    steps, and the rest is padding: junk of size up to 1e4. Without lengths every step is real.

    states (B, T, H) holds the state after each real step, and zeros in the padding. last (B, H)
    holds each row's state at its last real step. Both have x's device and dtype, and are
    differentiable in x, W_x, W_h and h0. About 10 lines.

    >>> x = torch.tensor([[[1.0], [0.5]], [[1.0], [99.0]]])
    >>> W_x, W_h = torch.tensor([[0.5]]), torch.tensor([[0.8]])
    >>> states, last = batched_rnn(x, W_x, W_h, lengths=torch.tensor([2, 1]))
    >>> states.double().round(decimals=3).tolist()
    [[[0.462], [0.551]], [[0.462], [0.0]]]
    >>> last.double().round(decimals=3).tolist()
    [[0.551], [0.462]]
    """
    ### BEGIN SOLUTION
    B, T, _ = x.shape
    h = x.new_zeros(B, len(W_h)) if h0 is None else h0
    if lengths is None:
        lengths = torch.full((B,), T, device=x.device)
    states = []
    for t in range(T):
        real = (t < lengths)[:, None]  # (B, 1)
        new_h = torch.tanh(x[:, t] @ W_x + h @ W_h)
        h = torch.where(real, new_h, h)
        states.append(torch.where(real, new_h, 0.0))
    return torch.stack(states, dim=1), h
    ### END SOLUTION
