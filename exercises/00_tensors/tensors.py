"""A first look at torch. Each answer takes one to three lines.

Axes: B samples in a batch, T steps, D features. Any size may be 1. Never modify an argument.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn


def count_steps(x: Tensor) -> int:
    """Return how many steps x (B, T, D) holds in all: B samples of T steps each.

    About 2 lines.

    >>> count_steps(torch.zeros(2, 3, 4))
    6
    """
    raise NotImplementedError


def at_step(x: Tensor, t: int) -> Tensor:
    """Return step t of every sample in x (B, T, D), as a tensor (B, D).

    t is between 0 and T - 1. One line.

    >>> x = torch.tensor([[[1.0], [2.0], [3.0]], [[4.0], [5.0], [6.0]]])
    >>> at_step(x, 1).tolist()
    [[2.0], [5.0]]
    """
    raise NotImplementedError


def scale_rows(x: Tensor, scales: Tensor) -> Tensor:
    """Multiply each row of x (B, D) by its own number in scales (B,), giving (B, D).

    One line.

    >>> scale_rows(torch.tensor([[1.0, 2.0], [3.0, 4.0]]), torch.tensor([10.0, -1.0])).tolist()
    [[10.0, 20.0], [-3.0, -4.0]]
    """
    raise NotImplementedError


def offset_table(n_rows: int, n_columns: int) -> Tensor:
    """Make the table of integers (n_rows, n_columns) whose entry [i, j] is j - i.

    Both i and j count from 0. About 3 lines.

    >>> offset_table(2, 3).tolist()
    [[0, 1, 2], [-1, 0, 1]]
    """
    raise NotImplementedError


def project(x: Tensor, W: Tensor, b: Tensor) -> Tensor:
    """Turn the D features of every step of x (B, T, D) into H new ones, giving (B, T, H).

    New feature h is b[h] plus the sum over d of feature d times W[d, h]. W is (D, H) and b is
    (H,). One line.

    >>> x, W = torch.tensor([[[1.0, 2.0]]]), torch.tensor([[1.0, 0.0, 3.0], [1.0, 1.0, 0.0]])
    >>> project(x, W, torch.tensor([0.0, 0.0, 0.5])).tolist()
    [[[3.0, 2.0, 3.5]]]
    """
    raise NotImplementedError


def center_rows(x: Tensor) -> Tensor:
    """Subtract from each row of x its own mean. A row is a run of entries along the last axis.

    x has one or more axes, and the result has the same shape. One line.

    >>> center_rows(torch.tensor([[1.0, 3.0], [10.0, 20.0]])).tolist()
    [[-1.0, 1.0], [-5.0, 5.0]]
    """
    raise NotImplementedError


def stack_powers(x: Tensor, n_steps: int) -> Tensor:
    """Return x, x ** 2, x ** 3 and so on as the steps of one tensor.

    x is (B, D), and the result is (B, T, D) with T = n_steps, which is at least 1. About 2 lines.

    >>> stack_powers(torch.tensor([[2.0, 3.0]]), 3).tolist()
    [[[2.0, 3.0], [4.0, 9.0], [8.0, 27.0]]]
    """
    raise NotImplementedError


def swap_halves(x: Tensor) -> Tensor:
    """Exchange the first and the second half of the features of x (B, D). D is even.

    About 2 lines.

    >>> swap_halves(torch.tensor([[1.0, 2.0, 3.0, 4.0]])).tolist()
    [[3.0, 4.0, 1.0, 2.0]]
    """
    raise NotImplementedError


def update_rows(old: Tensor, new: Tensor, lengths: Tensor, t: int) -> Tensor:
    """Take row b from new if t < lengths[b], and from old otherwise.

    old, new and the result are (B, D). lengths (B,) holds integers. About 2 lines.

    >>> old, new = torch.tensor([[1.0, 1.0], [2.0, 2.0]]), torch.tensor([[7.0, 7.0], [8.0, 8.0]])
    >>> update_rows(old, new, torch.tensor([3, 1]), 1).tolist()
    [[7.0, 7.0], [2.0, 2.0]]
    """
    raise NotImplementedError


def flatten_by_feature(x: Tensor) -> Tensor:
    """Lay out each sample of x (B, T, D) as one row, feature by feature, giving (B, D * T).

    A row holds all the steps of feature 0, then all the steps of feature 1, and so on.
    About 2 lines.

    >>> flatten_by_feature(torch.tensor([[[1.0, 10.0], [2.0, 20.0], [3.0, 30.0]]])).tolist()
    [[1.0, 2.0, 3.0, 10.0, 20.0, 30.0]]
    """
    raise NotImplementedError


def prepend_zeros(x: Tensor) -> Tensor:
    """Put one step of zeros in front of every sample of x (B, T, D), giving (B, T + 1, D).

    The result has the dtype and the device of x, whatever they are. About 3 lines.

    >>> prepend_zeros(torch.tensor([[[5, 6]]]))
    tensor([[[0, 0],
             [5, 6]]])
    """
    raise NotImplementedError


def slope_at(f: Callable[[Tensor], Tensor], point: float) -> float:
    """Return the slope of the function f at point, as a Python float. Let autograd find it.

    f takes a tensor that holds one number, and returns another. About 3 lines.

    >>> slope_at(lambda x: x * x, 3.0)
    6.0
    """
    raise NotImplementedError


class TwoLayers(nn.Module):
    """A small network: a linear layer, then tanh, then another linear layer.

    The layers are named hidden and output. hidden is an nn.Linear from d_in to d_hidden features,
    and output is one from d_hidden to d_out. About 2 lines in __init__ and one in forward.

    >>> network = TwoLayers(d_in=3, d_hidden=8, d_out=2)
    >>> network(torch.zeros(5, 3)).shape
    torch.Size([5, 2])
    """

    def __init__(self, d_in: int, d_hidden: int, d_out: int) -> None:
        super().__init__()
        raise NotImplementedError

    def forward(self, x: Tensor) -> Tensor:
        """Return the output (B, d_out) for the input x (B, d_in)."""
        raise NotImplementedError
