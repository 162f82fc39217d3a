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
        orig_dtype = x.dtype
        if x.dtype == torch.float16:
            x = x.float()  # fp16 오버플로우 때문에
        ms = torch.mean(x ** 2, dim=-1, keepdim=True)
        RMS = torch.sqrt(ms + eps)
        x = x / RMS
        x = x * weight
        return x.to(orig_dtype)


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
        g = torch.matmul(x, W_gate)
        upProj = torch.matmul(x, W_up)
        # g = g * torch.sigmoid(g)
        g = F.silu(g)
        hid = g * upProj
        return torch.matmul(hid, W_down)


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
        vals, idx = torch.sort(logits, dim=-1, descending=True)
        vals = vals[..., :k]
        idx = idx[..., :k]
        # 고른 k개만 softmax
        gateW = F.softmax(vals, dim=-1)
        return gateW, idx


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
        B, T, D = x.shape
        flat_x = x.reshape(B * T, D)
        router_out = flat_x @ W_router
        w, chosen = route_top_k(router_out, k)
        final = torch.zeros_like(flat_x)
        for e_id in range(len(experts)):
            for slot in range(k):
                rows = torch.nonzero(chosen[:, slot] == e_id).squeeze(1)
                if len(rows) == 0:
                    continue  # 아무도 안 고른 expert
                y = experts[e_id](flat_x[rows])
                y = y * w[rows, slot].unsqueeze(-1)
                final = final.index_add(0, rows, y)
        # print("moe", final.shape)
        return final.reshape(B, T, D)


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
        n_head, nGroup = q.shape[1], k.shape[1]
        d_k = q.size(-1)
        per_group = n_head // nGroup
        outs = []
        for h in range(n_head):
            gi = h // per_group
            att = torch.bmm(q[:, h], k[:, gi].transpose(1, 2)) / math.sqrt(d_k)
            if mask is not None:
                att = att.masked_fill(mask, float("-inf"))
            att = F.softmax(att, dim=-1)
            outs.append(torch.bmm(att, v[:, gi]))
        return torch.stack(outs, dim=1)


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
        def make_mask(n_new, n_all):
            # True = 막힘
            ones = torch.ones(n_new, n_all, device=q.device)
            return torch.triu(ones, diagonal=n_all - n_new + 1).bool()

        if cache is not None:
            pastK, pastV = cache
            k = torch.cat((pastK, k), dim=-2)
            v = torch.cat((pastV, v), dim=-2)
        score = q @ k.transpose(-1, -2)
        score = score * q.shape[-1] ** -0.5
        blocked = make_mask(q.shape[2], k.shape[2])
        score = score.masked_fill(blocked, -math.inf)
        prob = torch.softmax(score, -1)
        context = prob @ v
        return context, (k, v)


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
        bs, nh, T, d = q.shape
        S = k.shape[2]
        m_old = torch.full((bs, nh, T, 1), -float("inf"), dtype=q.dtype, device=q.device)
        denom = q.new_zeros(bs, nh, T, 1)
        acc = q.new_zeros(bs, nh, T, d)
        qPos = torch.arange(T, device=q.device) + (S - T)

        n_tiles = math.ceil(S / tile_size)
        for ti in range(n_tiles):
            st = ti * tile_size
            ed = min(st + tile_size, S)
            s = torch.einsum("bntd,bnsd->bnts", q, k[:, :, st:ed]) / d ** 0.5
            if causal:
                kPos = torch.arange(st, ed, device=q.device)
                s = s.masked_fill(kPos[None, :] > qPos[:, None], -float("inf"))
            m_new = torch.maximum(m_old, s.max(dim=-1, keepdim=True)[0])
            alpha = torch.exp(m_old - m_new)  # 이전 합 보정
            s = torch.exp(s - m_new)
            denom = denom * alpha + s.sum(-1, keepdim=True)
            acc = acc * alpha + s @ v[:, :, st:ed]
            m_old = m_new
            # print(ti, denom.min())
        return acc / denom
wrong:
- exercise: rms_norm
  file: modern_parts.py
  kind: slip
  what: Sums the squares instead of averaging.
  bugs:
  - old: torch.mean(x ** 2
    new: torch.sum(x ** 2
- exercise: rms_norm
  file: modern_parts.py
  kind: slip
  what: Forgets the root, and adds the gain.
  bugs:
  - old: torch.sqrt(ms + eps)
    new: ms + eps
  - old: x = x * weight
    new: x = x + weight
- exercise: rms_norm
  file: modern_parts.py
  kind: idea
  what: Uses the variance, which takes off the mean.
  bugs:
  - old: torch.mean(x ** 2, dim=-1,
    new: torch.var(x, unbiased=False, dim=-1,
- exercise: rms_norm
  file: modern_parts.py
  kind: crash
  what: Forgets keepdim.
  bugs:
  - old: x ** 2, dim=-1, keepdim=True
    new: x ** 2, dim=-1
- exercise: rms_norm
  file: modern_parts.py
  kind: subtle
  what: 'Adds eps outside the root: shows for tiny inputs or a large eps.'
  bugs:
  - old: torch.sqrt(ms + eps)
    new: torch.sqrt(ms) + eps
- exercise: rms_norm
  file: modern_parts.py
  kind: subtle
  what: Drops the result of the upcast, so float16 squares overflow.
  bugs:
  - old: x = x.float()
    new: x.float()
- exercise: rms_norm
  file: modern_parts.py
  kind: subtle
  what: 'Never casts back: float16 comes out as float32.'
  bugs:
  - old: return x.to(orig_dtype)
    new: return x
- exercise: swiglu
  file: modern_parts.py
  kind: slip
  what: Uses GELU as the gate.
  bugs:
  - old: F.silu(g)
    new: F.gelu(g)
- exercise: swiglu
  file: modern_parts.py
  kind: slip
  what: Uses W_gate for both branches, and adds the branches.
  bugs:
  - old: torch.matmul(x, W_up)
    new: torch.matmul(x, W_gate)
  - old: g * upProj
    new: g + upProj
- exercise: swiglu
  file: modern_parts.py
  kind: idea
  what: Gates with a plain sigmoid, as in an LSTM.
  bugs:
  - old: F.silu(g)
    new: torch.sigmoid(g)
- exercise: swiglu
  file: modern_parts.py
  kind: crash
  what: Uses F.linear, which expects (out, in) weights.
  bugs:
  - old: torch.matmul(hid, W_down)
    new: F.linear(hid, W_down)
- exercise: swiglu
  file: modern_parts.py
  kind: subtle
  what: 'Writes the sigmoid as exp / (1 + exp): NaN near +1000.'
  bugs:
  - old: F.silu(g)
    new: g * torch.exp(g) / (1 + torch.exp(g))
- exercise: route_top_k
  file: modern_parts.py
  kind: slip
  what: Sorts in ascending order.
  bugs:
  - old: ', descending=True'
    new: ''
- exercise: route_top_k
  file: modern_parts.py
  kind: slip
  what: Softmax over the first axis, and the results are returned in the wrong order.
  bugs:
  - old: F.softmax(vals, dim=-1)
    new: F.softmax(vals, dim=0)
  - old: return gateW, idx
    new: return idx, gateW
- exercise: route_top_k
  file: modern_parts.py
  kind: idea
  what: Takes the softmax over all experts and does not renormalise.
  bugs:
  - old: F.softmax(vals, dim=-1)
    new: F.softmax(logits, dim=-1).gather(-1, idx)
- exercise: route_top_k
  file: modern_parts.py
  kind: subtle
  what: 'Softmax over axis 1: right only for two-axis logits.'
  bugs:
  - old: F.softmax(vals, dim=-1)
    new: F.softmax(vals, dim=1)
- exercise: route_top_k
  file: modern_parts.py
  kind: subtle
  what: Hand-written softmax with no shift overflows near 1000.
  bugs:
  - old: F.softmax(vals, dim=-1)
    new: vals.exp() / vals.exp().sum(-1, keepdim=True)
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: slip
  what: Calls the expert with the slot's number.
  bugs:
  - old: experts[e_id]
    new: experts[slot]
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: slip
  what: Always uses the first weight, and drops the last expert.
  bugs:
  - old: w[rows, slot]
    new: w[rows, 0]
  - old: range(len(experts))
    new: range(len(experts) - 1)
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: slip
  what: Breaks out at an empty slot instead of going on.
  bugs:
  - old: 'continue  #'
    new: 'break  #'
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: idea
  what: Applies a softmax before the router's own, and divides the sum by k.
  bugs:
  - old: flat_x @ W_router
    new: F.softmax(flat_x @ W_router, dim=-1)
  - old: return final.reshape(B, T, D)
    new: return final.reshape(B, T, D) / k
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: idea
  what: Starts the sum from x, as if the residual belonged here.
  bugs:
  - old: torch.zeros_like(flat_x)
    new: flat_x.clone()
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: subtle
  what: Uses view, which fails on an input that is not contiguous.
  bugs:
  - old: x.reshape(B * T, D)
    new: x.view(B * T, D)
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: subtle
  what: A bare squeeze fails when exactly one token chose an expert.
  bugs:
  - old: .squeeze(1)
    new: .squeeze()
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: slip
  what: Picks the group with a remainder.
  bugs:
  - old: h // per_group
    new: h % nGroup
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: slip
  what: Scales by d, and takes the softmax over the queries.
  bugs:
  - old: math.sqrt(d_k)
    new: d_k
  - old: F.softmax(att, dim=-1)
    new: F.softmax(att, dim=1)
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: idea
  what: Sets blocked scores to 0.
  bugs:
  - old: mask, float("-inf")
    new: mask, 0.0
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: crash
  what: Tests the mask tensor for truth.
  bugs:
  - old: 'if mask is not None:'
    new: 'if mask:'
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: subtle
  what: Blocks with -1e4, which scores near -20000 fall below.
  bugs:
  - old: mask, float("-inf")
    new: mask, -1e4
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: slip
  what: 'Divides by G instead of N // G: right only when N is G squared.'
  bugs:
  - old: h // per_group
    new: h // nGroup
- exercise: cached_attention
  file: modern_parts.py
  kind: slip
  what: The diagonal is one too low, so that a token does not see itself.
  bugs:
  - old: n_all - n_new + 1
    new: n_all - n_new
- exercise: cached_attention
  file: modern_parts.py
  kind: slip
  what: Puts the new values first, and the sign of the scale's exponent is wrong.
  bugs:
  - old: (pastV, v)
    new: (v, pastV)
  - old: '** -0.5'
    new: '** 0.5'
- exercise: cached_attention
  file: modern_parts.py
  kind: slip
  what: The result of masked_fill is dropped.
  bugs:
  - old: score = score.masked_fill(blocked
    new: score.masked_fill(blocked
- exercise: cached_attention
  file: modern_parts.py
  kind: idea
  what: Aligns the causal mask to the top left, ignoring the cache.
  bugs:
  - old: diagonal=n_all - n_new + 1
    new: diagonal=1
- exercise: cached_attention
  file: modern_parts.py
  kind: idea
  what: Returns only the new tokens as the cache, and does not scale the scores.
  bugs:
  - old: return context, (k, v)
    new: return context, (k[:, :, -q.shape[2]:], v[:, :, -q.shape[2]:])
  - old: score = score * q.shape[-1] ** -0.5
    new: pass
- exercise: cached_attention
  file: modern_parts.py
  kind: crash
  what: Leaves the mask as floats.
  bugs:
  - old: .bool()
    new: ''
- exercise: cached_attention
  file: modern_parts.py
  kind: subtle
  what: Masks by subtracting 10000, which very large scores overcome.
  bugs:
  - old: score.masked_fill(blocked, -math.inf)
    new: score - 10000.0 * blocked.to(score.dtype)
- exercise: tiled_attention
  file: modern_parts.py
  kind: slip
  what: The correction's exponent is the wrong way round.
  bugs:
  - old: m_old - m_new
    new: m_new - m_old
- exercise: tiled_attention
  file: modern_parts.py
  kind: slip
  what: Key positions restart in each tile, and the running maximum is not carried on.
  bugs:
  - old: torch.arange(st, ed,
    new: torch.arange(ed - st,
  - old: m_old = m_new
    new: m_new = m_old
- exercise: tiled_attention
  file: modern_parts.py
  kind: idea
  what: Corrects the weighted sum but not the total.
  bugs:
  - old: denom * alpha +
    new: denom +
- exercise: tiled_attention
  file: modern_parts.py
  kind: idea
  what: Normalises each tile with its own softmax.
  bugs:
  - old: torch.exp(s - m_new)
    new: torch.softmax(s, dim=-1)
- exercise: tiled_attention
  file: modern_parts.py
  kind: crash
  what: Forgets that max returns values and indices.
  bugs:
  - old: keepdim=True)[0]
    new: keepdim=True)
- exercise: tiled_attention
  file: modern_parts.py
  kind: subtle
  what: Drops the last, shorter tile.
  bugs:
  - old: math.ceil(S / tile_size)
    new: S // tile_size
- exercise: tiled_attention
  file: modern_parts.py
  kind: subtle
  what: 'Starts the running maximum at 0: underflows when all scores are very low.'
  bugs:
  - old: (bs, nh, T, 1), -float("inf")
    new: (bs, nh, T, 1), 0.0
- exercise: tiled_attention
  file: modern_parts.py
  kind: subtle
  what: 'Queries are at the first T positions: wrong for causal with S > T.'
  bugs:
  - old: ' + (S - T)'
    new: ''
