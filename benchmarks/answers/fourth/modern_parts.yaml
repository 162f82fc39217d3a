right:
  modern_parts.py: |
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
        features = x.float()  # squares would overflow in half precision
        mean_sq = features.pow(2).mean(-1, keepdim=True)
        rms = torch.sqrt(mean_sq + eps)
        return (weight * features / rms).type_as(x)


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
        gateInput = torch.matmul(x, W_gate)
        upBranch = torch.matmul(x, W_up)
        sigmoidValue = torch.sigmoid(gateInput)
        gate = gateInput * sigmoidValue
        hidden = gate * upBranch  # elementwise, like .*
        output = torch.matmul(hidden, W_down)
        return output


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
        top, idx = logits.topk(k, dim=-1)
        return top.softmax(-1), idx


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
        batchSize, numTokens, modelWidth = x.shape
        tokens = x.reshape(batchSize * numTokens, modelWidth)
        routerLogits = torch.matmul(tokens, W_router)
        weights, chosen = route_top_k(routerLogits, k)
        result = torch.zeros_like(tokens)
        for e in range(len(experts)):
            rows, slots = torch.where(chosen == e)  # like find()
            if len(rows) == 0:
                continue
            expertOutput = experts[e](tokens[rows])
            share = weights[rows, slots].unsqueeze(1)
            result[rows] = result[rows] + share * expertOutput
        return result.reshape(batchSize, numTokens, modelWidth)


    def masked_softmax(X, mask):
        """Perform softmax operation by masking elements on the last axis."""
        if mask is not None:
            X = X.masked_fill(mask, -torch.inf)
        return F.softmax(X, dim=-1)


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
        num_heads, num_groups, d = q.shape[1], k.shape[1], q.shape[-1]
        repeats = num_heads // num_groups
        # Shape of keys, values: (batch_size, num_heads, no. of key-value pairs, d)
        keys = torch.repeat_interleave(k, repeats, dim=1)
        values = torch.repeat_interleave(v, repeats, dim=1)
        scores = q @ keys.transpose(2, 3) / math.sqrt(d)
        attention_weights = masked_softmax(scores, mask)
        return attention_weights @ values


    def subsequent_mask(n_new, n_total, device):
        "Mask out subsequent positions."
        ones = torch.ones((1, n_new, n_total), device=device)
        future = torch.triu(ones, diagonal=1 + n_total - n_new).type(torch.uint8)
        return future == 0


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
        key, value = k, v
        if cache is not None:
            past_key, past_value = cache
            key = torch.cat([past_key, k], dim=-2)
            value = torch.cat([past_value, v], dim=-2)
        d_k = q.size(-1)
        scores = torch.matmul(q, key.transpose(-2, -1)) / math.sqrt(d_k)
        visible = subsequent_mask(q.size(-2), key.size(-2), q.device)
        scores = scores.masked_fill(visible == 0, float("-inf"))
        p_attn = scores.softmax(dim=-1)
        return torch.matmul(p_attn, value), (key, value)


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
        (T, d), S = q.shape[-2:], k.shape[-2]
        m = q.new_full((*q.shape[:-1], 1), -math.inf)
        den, acc = torch.zeros_like(m), torch.zeros_like(q)
        qpos = torch.arange(T, device=q.device)[:, None] + S - T
        for lo in range(0, S, tile_size):
            hi = min(lo + tile_size, S)
            s = q @ k[..., lo:hi, :].mT * d**-0.5
            if causal:
                s = s.masked_fill(torch.arange(lo, hi, device=q.device) > qpos, -math.inf)
            m_new = torch.maximum(m, s.amax(-1, keepdim=True))
            p = (s - m_new).exp()
            alpha = (m - m_new).exp()
            den = alpha * den + p.sum(-1, keepdim=True)
            acc = alpha * acc + p @ v[..., lo:hi, :]
            m = m_new
        return acc / den
wrong:
- exercise: rms_norm
  file: modern_parts.py
  kind: slip
  what: Sums the squares.
  bugs:
  - old: .mean(-1, keepdim=True)
    new: .sum(-1, keepdim=True)
- exercise: rms_norm
  file: modern_parts.py
  kind: idea
  what: Uses the variance, as LayerNorm does.
  bugs:
  - old: features.pow(2).mean(-1, keepdim=True)
    new: features.var(-1, unbiased=False, keepdim=True)
- exercise: rms_norm
  file: modern_parts.py
  kind: slip
  what: Forgets the root and the gain.
  bugs:
  - old: torch.sqrt(mean_sq + eps)
    new: mean_sq + eps
  - old: weight * features
    new: features
- exercise: rms_norm
  file: modern_parts.py
  kind: crash
  what: No keepdim, so the division does not broadcast.
  bugs:
  - old: .mean(-1, keepdim=True)
    new: .mean(-1)
- exercise: rms_norm
  file: modern_parts.py
  kind: subtle
  what: 'eps is outside the root, as in the Annotated Transformer: wrong for tiny inputs.'
  bugs:
  - old: torch.sqrt(mean_sq + eps)
    new: torch.sqrt(mean_sq) + eps
- exercise: rms_norm
  file: modern_parts.py
  kind: subtle
  what: Squares before widening, so float16 overflows.
  bugs:
  - old: features.pow(2)
    new: x.pow(2).float()
- exercise: swiglu
  file: modern_parts.py
  kind: slip
  what: The gate and up weights are swapped.
  bugs:
  - old: torch.matmul(x, W_gate)
    new: torch.matmul(x, W_up)
  - old: upBranch = torch.matmul(x, W_up)
    new: upBranch = torch.matmul(x, W_gate)
- exercise: swiglu
  file: modern_parts.py
  kind: idea
  what: The gate is a plain sigmoid, as in an LSTM.
  bugs:
  - old: gateInput * sigmoidValue
    new: sigmoidValue
- exercise: swiglu
  file: modern_parts.py
  kind: slip
  what: The sigmoid reads the wrong branch, and the branches are added.
  bugs:
  - old: torch.sigmoid(gateInput)
    new: torch.sigmoid(upBranch)
  - old: gate * upBranch
    new: gate + upBranch
- exercise: swiglu
  file: modern_parts.py
  kind: crash
  what: Transposes W_down as for nn.Linear.
  bugs:
  - old: hidden, W_down)
    new: hidden, W_down.T)
- exercise: swiglu
  file: modern_parts.py
  kind: subtle
  what: A hand-written sigmoid gives NaN for large inputs.
  bugs:
  - old: torch.sigmoid(gateInput)
    new: torch.exp(gateInput) / (1 + torch.exp(gateInput))
- exercise: route_top_k
  file: modern_parts.py
  kind: subtle
  what: Hard-codes the axis for (B, T, E) logits.
  bugs:
  - old: k, dim=-1
    new: k, dim=2
- exercise: route_top_k
  file: modern_parts.py
  kind: idea
  what: Softmax over all experts, without renormalising.
  bugs:
  - old: top.softmax(-1)
    new: logits.softmax(-1).gather(-1, idx)
- exercise: route_top_k
  file: modern_parts.py
  kind: slip
  what: Returns the pair in the wrong order.
  bugs:
  - old: top.softmax(-1), idx
    new: idx, top.softmax(-1)
- exercise: route_top_k
  file: modern_parts.py
  kind: slip
  what: Softmax over the first axis.
  bugs:
  - old: top.softmax(-1)
    new: top.softmax(0)
- exercise: route_top_k
  file: modern_parts.py
  kind: subtle
  what: Naive softmax overflows near 1000.
  bugs:
  - old: top.softmax(-1)
    new: top.exp() / top.exp().sum(-1, keepdim=True)
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: slip
  what: Overwrites in place of accumulating.
  bugs:
  - old: result[rows] + share
    new: share
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: slip
  what: The loop starts at 1, and always takes the first slot's weight.
  bugs:
  - old: range(len(experts))
    new: range(1, len(experts))
  - old: weights[rows, slots]
    new: weights[rows, 0]
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: idea
  what: Starts from the tokens, adding a residual.
  bugs:
  - old: torch.zeros_like(tokens)
    new: tokens.clone()
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: idea
  what: Takes a softmax of the logits before routing.
  bugs:
  - old: route_top_k(routerLogits, k)
    new: route_top_k(torch.softmax(routerLogits, dim=1), k)
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: crash
  what: The weights lack a feature axis.
  bugs:
  - old: slots].unsqueeze(1)
    new: slots]
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: subtle
  what: Stops at the first expert that nobody chose.
  bugs:
  - old: continue
    new: break
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: subtle
  what: view fails on an input that is not contiguous.
  bugs:
  - old: x.reshape(batchSize
    new: x.view(batchSize
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: slip
  what: Scales by d.
  bugs:
  - old: keys.transpose(2, 3) / math.sqrt(d)
    new: keys.transpose(2, 3) / d
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: idea
  what: Blocked scores are set to 0, and the keys are tiled.
  bugs:
  - old: X.masked_fill(mask, -torch.inf)
    new: X.masked_fill(mask, 0)
  - old: torch.repeat_interleave(k, repeats, dim=1)
    new: k.repeat(1, repeats, 1, 1)
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: slip
  what: masked_fill's result is dropped.
  bugs:
  - old: X = X.masked_fill
    new: X.masked_fill
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: crash
  what: Uses bmm on four axes.
  bugs:
  - old: attention_weights @ values
    new: torch.bmm(attention_weights, values)
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: subtle
  what: A fill of -1e4 is not below very low scores.
  bugs:
  - old: -torch.inf
    new: -1e4
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: subtle
  what: d2l's fill of -1e6 does not fit float16.
  bugs:
  - old: -torch.inf
    new: -1e6
- exercise: cached_attention
  file: modern_parts.py
  kind: idea
  what: The mask is aligned to the top left.
  bugs:
  - old: 1 + n_total - n_new
    new: '1'
- exercise: cached_attention
  file: modern_parts.py
  kind: slip
  what: Returns only the new keys and values.
  bugs:
  - old: value), (key, value)
    new: value), (k, v)
- exercise: cached_attention
  file: modern_parts.py
  kind: slip
  what: New keys go before the old, and the softmax is over the queries.
  bugs:
  - old: '[past_key, k]'
    new: '[k, past_key]'
  - old: scores.softmax(dim=-1)
    new: scores.softmax(dim=-2)
- exercise: cached_attention
  file: modern_parts.py
  kind: idea
  what: Detaches the cache that it returns.
  bugs:
  - old: value), (key, value)
    new: value), (key.detach(), value.detach())
- exercise: cached_attention
  file: modern_parts.py
  kind: subtle
  what: The Annotated Transformer's -1e9 does not fit float16.
  bugs:
  - old: float("-inf")
    new: -1e9
- exercise: cached_attention
  file: modern_parts.py
  kind: subtle
  what: 'Masks only when there is no cache: wrong for a later chunk of several tokens.'
  bugs:
  - old: scores = scores.masked_fill(visible == 0, float("-inf"))
    new: scores = scores.masked_fill(visible == 0, float("-inf")) if cache is None else scores
- exercise: tiled_attention
  file: modern_parts.py
  kind: slip
  what: Forgets the scale.
  bugs:
  - old: ' * d**-0.5'
    new: ''
- exercise: tiled_attention
  file: modern_parts.py
  kind: idea
  what: Does not rescale the weighted sum.
  bugs:
  - old: alpha * acc
    new: acc
- exercise: tiled_attention
  file: modern_parts.py
  kind: slip
  what: The correction has the wrong sign.
  bugs:
  - old: (m - m_new).exp()
    new: (m_new - m).exp()
- exercise: tiled_attention
  file: modern_parts.py
  kind: slip
  what: Blocks the diagonal, and never updates the running maximum.
  bugs:
  - old: '> qpos'
    new: '>= qpos'
  - old: m = m_new
    new: pass
- exercise: tiled_attention
  file: modern_parts.py
  kind: crash
  what: max over an axis returns a pair.
  bugs:
  - old: s.amax(
    new: s.max(
- exercise: tiled_attention
  file: modern_parts.py
  kind: subtle
  what: 'The running maximum starts at 0: very low scores underflow.'
  bugs:
  - old: 1), -math.inf)
    new: 1), 0.0)
- exercise: tiled_attention
  file: modern_parts.py
  kind: subtle
  what: 'The last tile''s end is not clipped: causal with a short last tile fails.'
  bugs:
  - old: min(lo + tile_size, S)
    new: lo + tile_size
- exercise: tiled_attention
  file: modern_parts.py
  kind: subtle
  what: 'Query positions start at 0: wrong when causal with S > T.'
  bugs:
  - old: '[:, None] + S - T'
    new: '[:, None]'
