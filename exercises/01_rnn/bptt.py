"""Backpropagation through time, by hand, in NumPy.

You may use your functions from rnn_cell.py. Not allowed in this file: autograd. Never modify an
argument.
"""

import math

import numpy as np
from rnn_cell import rnn_forward, scalar_rnn


def rnn_backward(
    xs: np.ndarray, W_x: np.ndarray, W_h: np.ndarray, h0: np.ndarray, d_states: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return the gradients (d_xs, d_W_x, d_W_h, d_h0) of a loss on the states of rnn_forward.

    The forward pass is h_t = tanh(x_t @ W_x + h_(t-1) @ W_h), with xs (T, D), W_x (D, H),
    W_h (H, H) and h0 (H,). Each row of d_states (T, H) is the loss's direct gradient on that row of
    rnn_forward's result: it leaves out what the state does to later steps.

    Each gradient has the shape of its argument. About 12 lines.

    >>> xs, W_x, W_h = np.array([[1.0], [0.5]]), np.array([[0.5]]), np.array([[0.8]])
    >>> grads = rnn_backward(xs, W_x, W_h, np.zeros(1), np.array([[0.0], [1.0]]))
    >>> [grad.round(3).tolist() for grad in grads]
    [[[0.219], [0.348]], [[0.786]], [[0.322]], [0.351]]
    """
    raise NotImplementedError


def gradient_decay(xs: list[float], w_x: float, w_h: float, h0: float = 0.0) -> list[float]:
    """Return how much each state of scalar_rnn still depends on h0, as a list of T numbers.

    With h_t = tanh(x_t * w_x + h_(t-1) * w_h), entry t - 1 is the derivative of h_t with respect to
    h0, for t = 1, ..., T. It keeps its sign. Even an entry of 1e-25 has its first digits right, so
    use the chain rule, not finite differences, and do not round. An empty xs gives [].
    About 6 lines.

    >>> [round(slope, 3) for slope in gradient_decay([1.0, 0.5, -1.0], 0.5, 0.8)]
    [0.629, 0.351, 0.279]
    """
    raise NotImplementedError


def clip_by_global_norm(grads: list[np.ndarray], max_norm: float) -> tuple[list[np.ndarray], float]:
    """Shrink the gradients if they are too large together, and return (clipped, norm).

    grads is a list of arrays, each with one or more axes, and max_norm is positive. norm is one L2
    norm over every entry of every array, taken before clipping. When norm > max_norm, every array
    is scaled by max_norm / norm (adding 1e-6 to the divisor is accepted). Otherwise the values stay
    as they are. clipped is a list with the order and shapes of grads. About 4 lines.

    >>> clipped, norm = clip_by_global_norm([np.array([3.0]), np.array([0.0, 4.0])], 1.0)
    >>> [grad.round(3).tolist() for grad in clipped], float(norm)
    ([[0.6], [0.0, 0.8]], 5.0)
    """
    raise NotImplementedError
