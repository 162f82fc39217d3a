"""The parts that recent language models put into the Transformer block.

Axes: B batch, T queries, S keys, D model width, H hidden width, E experts, N heads, G groups,
d head width. Any size may be 1. Weights are (in, out), are used as x @ W and share the input's
dtype. Inputs need not be contiguous in memory. Leave the arguments unmodified. Results follow the
input's device and dtype (float16, float32 or float64), and floating results are differentiable in
every floating argument.

Not allowed in this file: the library's RMSNorm and attention. torch.softmax and F.silu are fine.
"""

import math
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor


def rms_norm(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """Divide each token by the root of the mean of its squared features, then apply a gain.

    x is (..., D) and weight is (D,). The result is x / sqrt(mean(x²) + eps) * weight, with the
    mean over the last axis, and has the shape and dtype of x.

    It is right for float16 entries of 300, whose squares do not fit float16, and returns float16
    for them.

    Not allowed: the library's RMSNorm. About 3 lines.

    >>> rms_norm(torch.tensor([1.0, 7.0]), torch.tensor([1.0, 2.0]))
    tensor([0.2000, 2.8000])
    """
    raise NotImplementedError


def swiglu(x: Tensor, W_gate: Tensor, W_up: Tensor, W_down: Tensor) -> Tensor:
    """Apply a feed-forward layer in which one branch gates the other.

    x is (..., D), W_gate and W_up are (D, H), and W_down is (H, D). The result (..., D) is
    (silu(x @ W_gate) * (x @ W_up)) @ W_down, where silu(z) = z * sigmoid(z). There are no biases.
    The values stay right when x @ W_gate is near +1000 or -1000.

    About 3 lines.

    >>> x, W_gate, W_up = torch.tensor([1.0]), torch.tensor([[1.0]]), torch.tensor([[2.0]])
    >>> swiglu(x, W_gate, W_up, W_down=torch.tensor([[10.0]]))
    tensor([14.6212])
    """
    raise NotImplementedError


def route_top_k(logits: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """Choose each token's k best experts, and return (weights, experts).

    logits is (..., E), with no ties along the last axis, and 1 <= k <= E. Both results are
    (..., k), with the highest logit first. experts holds the indices of the chosen experts, as
    int64. weights is the softmax over the k chosen logits alone, so it sums to 1, also for
    logits near +1000 and near -1000.

    About 2 lines.

    >>> route_top_k(torch.tensor([1.0, -3.0, 2.0, 0.0]), 2)
    (tensor([0.7311, 0.2689]), tensor([2, 0]))
    """
    raise NotImplementedError


def mixture_of_experts(
    x: Tensor, W_router: Tensor, experts: list[Callable[[Tensor], Tensor]], k: int
) -> Tensor:
    """Send each token to k experts, and return the weighted sum of what they make of it.

    x is (B, T, D) and W_router is (D, E). Each token's experts and their weights come from
    route_top_k(x @ W_router, k), also for logits near +1000 and near -1000. The result is
    (B, T, D), and gradients reach x, W_router and the weights inside the experts.

    experts is a list of E callables, each from (..., D) to (..., D). An expert treats every token
    on its own, so you may call it on any tokens: one, those that chose it, or all. Some experts
    may be chosen by no token.

    About 6 lines.

    >>> x, W_router = torch.tensor([[[1.0]]]), torch.tensor([[1.0, -3.0, 2.0]])
    >>> experts = [lambda t: 10 * t, lambda t: 1000 * t, lambda t: 20 * t]
    >>> mixture_of_experts(x, W_router, experts, 2)
    tensor([[[17.3106]]])
    """
    raise NotImplementedError


def grouped_query_attention(q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None = None) -> Tensor:
    """Attend with N query heads that share G heads of keys and values.

    q is (B, N, T, d), k and v are (B, G, S, d), and G divides N. Query head n uses the keys and
    values of group n // (N // G). Scores are scaled by 1 / sqrt(d). The result is the output
    (B, N, T, d) alone, without the weights.

    mask is boolean, of shape (T, S); True means blocked. No row of it is fully blocked. Scores,
    blocked or not, may be as high as about +20000 and as low as about -20000.

    Not allowed: the library's attention. About 7 lines.

    >>> q, k = torch.zeros(1, 4, 1, 1), torch.zeros(1, 2, 1, 1)
    >>> v = torch.tensor([10.0, 20.0]).reshape(1, 2, 1, 1)
    >>> grouped_query_attention(q, k, v).flatten()
    tensor([10., 10., 20., 20.])
    """
    raise NotImplementedError


def cached_attention(
    q: Tensor, k: Tensor, v: Tensor, cache: tuple[Tensor, Tensor] | None = None
) -> tuple[Tensor, tuple[Tensor, Tensor]]:
    """Attend causally from T new tokens, and return (output, cache).

    q, k and v are (B, N, T, d) and belong to the new tokens; T may be 1 or more. cache is
    (keys, values) of the S earlier tokens, each (B, N, S, d) with the oldest first, or None when
    there are none. A new token sees every earlier token, the new ones before it, and itself.
    Scores are scaled by 1 / sqrt(d). Blocked or not, they may be as high as about +20000 and as
    low as about -20000.

    output is (B, N, T, d). The returned cache is (keys, values) of all S + T tokens, oldest first
    and not detached. Feeding a sequence in chunks of any sizes therefore gives the same outputs
    as one causal pass over all of it.

    Not allowed: the library's attention. About 7 lines.

    >>> zero, old, new = (torch.full((1, 1, 1, 1), value) for value in (0.0, 10.0, 20.0))
    >>> output, (keys, values) = cached_attention(zero, zero, new, cache=(zero, old))
    >>> output.flatten(), values.flatten()
    (tensor([15.]), tensor([10., 20.]))
    """
    raise NotImplementedError


def tiled_attention(
    q: Tensor, k: Tensor, v: Tensor, tile_size: int, causal: bool = False
) -> Tensor:
    """Compute attention one tile of keys at a time, with a running softmax.

    q is (B, N, T, d), and k and v are (B, N, S, d). The result (B, N, T, d) is that of ordinary
    attention with the scale 1 / sqrt(d). With causal, S >= T and the queries are the last T
    positions: key j is blocked for query i when j > i + S - T. Scores, blocked or not, may be as
    high as about +20000 and as low as about -20000.

    A tile is tile_size neighbouring keys. The last may be shorter, and tile_size may exceed S.
    Exponentiate the scores of at most one tile at a time. When there are several tiles, make no
    tensor with an entry for every pair of a query and a key: no (T, S) scores, weights or mask.
    You need not cut the queries into tiles.

    Not allowed: the library's attention. About 18 lines.

    >>> q, k = torch.ones(1, 1, 1, 1), torch.tensor([0.0, 1.0, 2.0]).reshape(1, 1, 3, 1)
    >>> v = torch.tensor([10.0, 20.0, 30.0]).reshape(1, 1, 3, 1)
    >>> tiled_attention(q, k, v, tile_size=2).flatten()
    tensor([25.7521])
    """
    raise NotImplementedError
