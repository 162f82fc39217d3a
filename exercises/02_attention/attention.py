"""Attention, from the softmax to a multi-head layer.

Axes: B batch, T queries, S keys, D model width, N heads, d head width. Any size may be 1.
Masks are boolean, and True means blocked. Leave the arguments unmodified. Results follow the
input's device and dtype, and floating results are differentiable. An input may or may not be
contiguous in memory.

Not allowed in this file: torch's attention functions, attention modules and mask generator.
"""

import math

import torch
from torch import Tensor, nn


def softmax(x: Tensor, dim: int = -1) -> Tensor:
    """Turn scores into weights that are proportional to exp(x) and sum to 1 along the axis dim.

    x has one or more axes, and dim may name any of them. The result has the shape, dtype and
    device of x. It is right even with scores near +1000 and near -1000, in different rows or in
    the same one. An entry of -inf gets a weight of exactly 0; no row is all -inf.

    Not allowed: the library's softmax, log-softmax and logsumexp. About 3 lines.

    >>> softmax(torch.tensor([1.0, 2.0, 3.0])).round(decimals=2)
    tensor([0.0900, 0.2400, 0.6700])
    """
    raise NotImplementedError


def causal_mask(
    n_queries: int, n_keys: int | None = None, device: torch.device | str | None = None
) -> Tensor:
    """Make the mask that keeps each query from seeing later keys.

    The result is boolean, of shape (T, S) and on the given device. True means blocked.
    T = n_queries and S = n_keys, which defaults to T and is never less than T. The tests go up to
    S = 100.

    The queries are the last T of the S positions, so key j is blocked for query i when
    j > i + S - T. Both i and j count from 0.

    Not allowed: torch's mask generator. About 4 lines.

    >>> causal_mask(3)
    tensor([[False,  True,  True],
            [False, False,  True],
            [False, False, False]])
    """
    raise NotImplementedError


def padding_mask(lengths: Tensor, n_keys: int) -> Tensor:
    """Make the mask that hides the padding at the end of each sequence.

    lengths (B,) holds integers from 0 to S, in any order. S = n_keys may exceed every length.
    The result is boolean, of shape (B, 1, 1, S) and on the device of lengths. Key j of sample b
    is True (blocked) when j >= lengths[b], counting j from 0.

    About 3 lines.

    >>> padding_mask(torch.tensor([1, 3]), 4).tolist()
    [[[[False, True, True, True]]], [[[False, False, False, True]]]]
    """
    raise NotImplementedError


def scaled_dot_product_attention(
    q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    """Give each query a weighted average of the values, and return (output, weights).

    q is (..., T, d), k is (..., S, d) and v is (..., S, d_v), with the same leading axes: any
    number of them, or none. The score of a query and a key is their dot product times
    1 / sqrt(d). weights (..., T, S) is the softmax of the scores over the keys that are not
    blocked, and output (..., T, d_v) is the sum of the values with those weights. Scores may be
    near +1000 or -1000.

    mask is boolean and broadcasts to (..., T, S); True means blocked. A blocked key gets a weight
    of exactly 0, however low the other scores are. A query with every key blocked gets zero
    weights, a zero output and finite gradients. All this works in float16 too, on inputs of
    ordinary size.

    Not allowed: torch's attention functions and modules. torch.softmax is fine. About 8 lines.

    >>> q, k = torch.ones(1, 4), torch.tensor([[1.0] * 4, [0.0] * 4, [9.0] * 4])
    >>> v, mask = torch.tensor([[10.0], [20.0], [30.0]]), torch.tensor([False, False, True])
    >>> scaled_dot_product_attention(q, k, v, mask)
    (tensor([[11.1920]]), tensor([[0.8808, 0.1192, 0.0000]]))
    """
    raise NotImplementedError


def split_heads(x: Tensor, n_heads: int) -> Tensor:
    """Share out the features of x (B, T, D) among N = n_heads heads, giving (B, N, T, D // N).

    N divides D. Head n takes the n-th run of D // N neighbouring features of every token.
    x may or may not be contiguous in memory, and the result may be a view.

    About 2 lines.

    >>> split_heads(torch.tensor([[[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0]]]), 2).tolist()
    [[[[0.0, 1.0], [4.0, 5.0]], [[2.0, 3.0], [6.0, 7.0]]]]
    """
    raise NotImplementedError


def merge_heads(x: Tensor) -> Tensor:
    """Undo split_heads: turn x (B, N, T, d) into (B, T, N * d).

    Each token gets the features of head 0, then those of head 1, and so on. x may or may not be
    contiguous in memory, and the result may be a view.

    About 2 lines.

    >>> merge_heads(torch.tensor([[[[0.0, 1.0], [4.0, 5.0]], [[2.0, 3.0], [6.0, 7.0]]]])).tolist()
    [[[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0]]]
    """
    raise NotImplementedError


class MultiHeadAttention(nn.Module):
    """Attention with N = n_heads heads, each of width d = d_model // n_heads.

    It has four layers, named q_proj, k_proj, v_proj and out_proj, each an
    nn.Linear(d_model, d_model). n_heads divides d_model. There is no dropout.

    The first three layers make the queries, keys and values, which are shared out among the heads
    as in split_heads. Each head is scaled_dot_product_attention, so the scale is 1 / sqrt(d).
    The heads' outputs are merged and go through out_proj. A query with every key blocked
    therefore gives the bias of out_proj.

    Not allowed: torch's attention functions and modules. About 5 lines in __init__ and 6 in
    forward.

    >>> layer = MultiHeadAttention(d_model=8, n_heads=2)
    >>> layer(torch.zeros(1, 3, 8), context=torch.zeros(1, 5, 8)).shape
    torch.Size([1, 3, 8])
    """

    def __init__(self, d_model: int, n_heads: int) -> None:
        super().__init__()
        raise NotImplementedError

    def forward(
        self, x: Tensor, context: Tensor | None = None, mask: Tensor | None = None
    ) -> Tensor:
        """Return the output (B, T, D) for the tokens x (B, T, D).

        The queries come from x. The keys and values come from context (B, S, D) when it is given
        (cross-attention), and otherwise from x (self-attention). mask is boolean and broadcasts
        to (B, N, T, S); True means blocked.
        """
        raise NotImplementedError
