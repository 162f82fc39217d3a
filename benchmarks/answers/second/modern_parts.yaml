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
        input_dtype = x.dtype
        hidden_states = x.to(torch.promote_types(input_dtype, torch.float32))
        variance = hidden_states.pow(2).mean(-1, keepdim=True)
        hidden_states = hidden_states * torch.rsqrt(variance + eps)
        return weight * hidden_states.to(input_dtype)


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
        a = x @ W_gate
        b = x @ W_up
        a = a * torch.sigmoid(a)
        y = (a * b) @ W_down
        return y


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
        sorted_logits, order = torch.sort(logits, dim=-1, descending=True)
        best_logits = sorted_logits[..., :k]
        best_experts = order[..., :k]
        # take away the biggest so exp does not blow up
        shifted = best_logits - best_logits[..., :1]
        tops = torch.exp(shifted)
        bottom = tops.sum(dim=-1, keepdim=True)
        return tops / bottom, best_experts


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
        batch_size, seq_len, hidden_dim = x.shape
        flat = x.reshape(-1, hidden_dim)
        router_logits = flat @ W_router
        routing_weights, selected = route_top_k(router_logits, k)

        final = torch.zeros_like(flat)
        for expert_idx in range(len(experts)):
            token_idx, slot = torch.where(selected == expert_idx)
            if token_idx.numel() == 0:
                continue
            current = experts[expert_idx](flat[token_idx])
            current = current * routing_weights[token_idx, slot, None]
            final.index_add_(0, token_idx, current)
        return final.reshape(batch_size, seq_len, hidden_dim)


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
        B, N, T, d = q.shape
        G = k.shape[1]
        grouped_q = q.reshape(B, G, N // G, T, d)
        scores = torch.einsum("bgrtd,bgsd->bgrts", grouped_q, k)
        scores /= math.sqrt(d)
        if mask is not None:
            scores = scores.masked_fill(mask, float("-inf"))
        probs = torch.softmax(scores, dim=-1)
        context = torch.einsum("bgrts,bgsd->bgrtd", probs, v)
        return context.reshape(B, N, T, d)


    def _make_causal_mask(n_new, n_total, device):
        n_past = n_total - n_new
        ones = torch.ones(n_new, n_total, dtype=torch.bool, device=device)
        return torch.triu(ones, diagonal=n_past + 1)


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
        if cache is not None:
            past_k, past_v = cache
            k = torch.cat((past_k, k), dim=-2)
            v = torch.cat((past_v, v), dim=-2)
        q_len, kv_len = q.size(-2), k.size(-2)
        scaling = q.size(-1) ** -0.5
        attn_weights = torch.matmul(q, k.transpose(2, 3)) * scaling
        blocked = _make_causal_mask(q_len, kv_len, q.device)
        attn_weights = attn_weights.masked_fill(blocked, -math.inf)
        attn_weights = F.softmax(attn_weights, dim=-1)
        attn_output = torch.matmul(attn_weights, v)
        return attn_output, (k, v)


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
        B, N, T, d = q.shape
        S = k.shape[2]
        m = q.new_full((B, N, T, 1), -math.inf)  # running max
        z = q.new_zeros(B, N, T, 1)  # running denominator
        o = q.new_zeros(B, N, T, d)  # running numerator
        i = torch.arange(T, device=q.device) + (S - T)
        for a in range(0, S, tile_size):
            b = min(a + tile_size, S)
            s = q @ k[:, :, a:b].transpose(-1, -2)
            s = s / math.sqrt(d)
            if causal:
                j = torch.arange(a, b, device=q.device)
                s = s.masked_fill(j[None, :] > i[:, None], -math.inf)
            M = torch.maximum(m, s.amax(dim=-1, keepdim=True))
            c = torch.exp(m - M)
            s = torch.exp(s - M)
            z = c * z + s.sum(dim=-1, keepdim=True)
            o = c * o + s @ v[:, :, a:b]
            m = M
        return o / z
wrong:
- exercise: rms_norm
  file: modern_parts.py
  kind: idea
  what: Takes the real variance, misled by the name.
  bugs:
  - old: hidden_states.pow(2).mean(-1, keepdim=True)
    new: hidden_states.var(-1, keepdim=True, unbiased=False)
- exercise: rms_norm
  file: modern_parts.py
  kind: slip
  what: Divides by rsqrt.
  bugs:
  - old: hidden_states * torch.rsqrt
    new: hidden_states / torch.rsqrt
- exercise: rms_norm
  file: modern_parts.py
  kind: slip
  what: Sums the squares, and adds the weight.
  bugs:
  - old: .mean(-1,
    new: .sum(-1,
  - old: weight * hidden_states
    new: weight + hidden_states
- exercise: rms_norm
  file: modern_parts.py
  kind: crash
  what: Forgets keepdim.
  bugs:
  - old: .mean(-1, keepdim=True)
    new: .mean(-1)
- exercise: rms_norm
  file: modern_parts.py
  kind: subtle
  what: Adds eps outside the root; wrong for tiny inputs or a large eps.
  bugs:
  - old: '* torch.rsqrt(variance + eps)'
    new: / (torch.sqrt(variance) + eps)
- exercise: rms_norm
  file: modern_parts.py
  kind: subtle
  what: Squares the original x, which overflows in float16.
  bugs:
  - old: hidden_states.pow(2)
    new: x.pow(2)
- exercise: rms_norm
  file: modern_parts.py
  kind: subtle
  what: Casts back to its own dtype, so float16 comes out as float32.
  bugs:
  - old: hidden_states.to(input_dtype)
    new: hidden_states.to(hidden_states.dtype)
- exercise: swiglu
  file: modern_parts.py
  kind: idea
  what: Gates with a plain sigmoid, as an LSTM does.
  bugs:
  - old: a * torch.sigmoid(a)
    new: torch.sigmoid(a)
- exercise: swiglu
  file: modern_parts.py
  kind: slip
  what: Takes the sigmoid of the other branch.
  bugs:
  - old: torch.sigmoid(a)
    new: torch.sigmoid(b)
- exercise: swiglu
  file: modern_parts.py
  kind: slip
  what: Uses W_gate for both branches, and adds them.
  bugs:
  - old: b = x @ W_up
    new: b = x @ W_gate
  - old: (a * b)
    new: (a + b)
- exercise: swiglu
  file: modern_parts.py
  kind: subtle
  what: Writes the sigmoid as e^a / (1 + e^a), which is NaN for a large gate.
  bugs:
  - old: torch.sigmoid(a)
    new: torch.exp(a) / (1 + torch.exp(a))
- exercise: route_top_k
  file: modern_parts.py
  kind: slip
  what: Sorts ascending.
  bugs:
  - old: ', descending=True'
    new: ''
- exercise: route_top_k
  file: modern_parts.py
  kind: idea
  what: Normalises over all the experts.
  bugs:
  - old: tops.sum(dim=-1, keepdim=True)
    new: torch.exp(sorted_logits - best_logits[..., :1]).sum(dim=-1, keepdim=True)
- exercise: route_top_k
  file: modern_parts.py
  kind: slip
  what: Slices the unsorted logits, and sums over the first axis.
  bugs:
  - old: = sorted_logits[..., :k]
    new: = logits[..., :k]
  - old: tops.sum(dim=-1
    new: tops.sum(dim=0
- exercise: route_top_k
  file: modern_parts.py
  kind: crash
  what: Takes column 0 without keeping the axis.
  bugs:
  - old: best_logits[..., :1]
    new: best_logits[..., 0]
- exercise: route_top_k
  file: modern_parts.py
  kind: subtle
  what: Subtracts the maximum of the whole batch; rows far below it become NaN.
  bugs:
  - old: best_logits[..., :1]
    new: best_logits.max()
- exercise: route_top_k
  file: modern_parts.py
  kind: subtle
  what: Slices the indices on axis 1; right only for 2-D logits.
  bugs:
  - old: order[..., :k]
    new: order[:, :k]
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: slip
  what: Assigns in place of accumulating.
  bugs:
  - old: final.index_add_(0, token_idx, current)
    new: final[token_idx] = current
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: idea
  what: Takes a softmax before routing, which takes another.
  bugs:
  - old: router_logits = flat @ W_router
    new: router_logits = (flat @ W_router).softmax(dim=-1)
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: slip
  what: Loops over k experts only, and always takes the first weight.
  bugs:
  - old: range(len(experts))
    new: range(k)
  - old: '[token_idx, slot, None]'
    new: '[token_idx, 0, None]'
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: idea
  what: Starts from the input, as if the residual were part of the layer.
  bugs:
  - old: torch.zeros_like(flat)
    new: flat.clone()
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: crash
  what: Indexes the weights by expert and not by slot.
  bugs:
  - old: '[token_idx, slot, None]'
    new: '[token_idx, expert_idx, None]'
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: subtle
  what: Stops at the first expert that no token chose.
  bugs:
  - old: continue
    new: break
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: subtle
  what: Uses view, which fails on non-contiguous x.
  bugs:
  - old: x.reshape(-1, hidden_dim)
    new: x.view(-1, hidden_dim)
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: slip
  what: Scales by d, and takes the softmax over the queries.
  bugs:
  - old: scores /= math.sqrt(d)
    new: scores /= d
  - old: torch.softmax(scores, dim=-1)
    new: torch.softmax(scores, dim=-2)
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: slip
  what: masked_fill is not in place, and its result is dropped.
  bugs:
  - old: scores = scores.masked_fill
    new: scores.masked_fill
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: idea
  what: Sets blocked scores to 0.
  bugs:
  - old: float("-inf")
    new: '0.0'
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: slip
  what: Swaps the group axes in the output of einsum.
  bugs:
  - old: bgsd->bgrtd
    new: bgsd->brgtd
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: crash
  what: Tests the truth of the mask tensor.
  bugs:
  - old: 'if mask is not None:'
    new: 'if mask:'
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: subtle
  what: Blocks with -1e4, which is above very low scores.
  bugs:
  - old: float("-inf")
    new: -1e4
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: subtle
  what: Blocks with -1e9, which float16 cannot hold.
  bugs:
  - old: float("-inf")
    new: -1e9
- exercise: cached_attention
  file: modern_parts.py
  kind: idea
  what: Aligns the mask at the top left, ignoring the cache.
  bugs:
  - old: diagonal=n_past + 1
    new: diagonal=1
- exercise: cached_attention
  file: modern_parts.py
  kind: slip
  what: Loses the minus sign of the exponent, and appends the cached keys after the new.
  bugs:
  - old: '** -0.5'
    new: '** 0.5'
  - old: (past_k, k)
    new: (k, past_k)
- exercise: cached_attention
  file: modern_parts.py
  kind: idea
  what: Returns only the new tokens as the cache.
  bugs:
  - old: return attn_output, (k, v)
    new: return attn_output, (k[:, :, -q_len:], v[:, :, -q_len:])
- exercise: cached_attention
  file: modern_parts.py
  kind: idea
  what: Takes True to mean allowed, and detaches the cache.
  bugs:
  - old: torch.triu(ones, diagonal=n_past + 1)
    new: torch.tril(ones, diagonal=n_past)
  - old: attn_output, (k, v)
    new: attn_output, (k.detach(), v.detach())
- exercise: cached_attention
  file: modern_parts.py
  kind: crash
  what: Joins the keys on the feature axis.
  bugs:
  - old: (past_k, k), dim=-2
    new: (past_k, k), dim=-1
- exercise: cached_attention
  file: modern_parts.py
  kind: subtle
  what: Assumes one new token whenever there is a cache.
  bugs:
  - old: n_past = n_total - n_new
    new: n_past = n_total - 1 if n_total > n_new else 0
- exercise: cached_attention
  file: modern_parts.py
  kind: subtle
  what: Takes the softmax in float32, as Hugging Face does, but never casts back.
  bugs:
  - old: F.softmax(attn_weights, dim=-1)
    new: F.softmax(attn_weights, dim=-1, dtype=torch.float32)
- exercise: tiled_attention
  file: modern_parts.py
  kind: idea
  what: Rescales the numerator but not the denominator.
  bugs:
  - old: z = c * z +
    new: z = z +
- exercise: tiled_attention
  file: modern_parts.py
  kind: slip
  what: Never stores the new maximum.
  bugs:
  - old: m = M
    new: pass
- exercise: tiled_attention
  file: modern_parts.py
  kind: slip
  what: Numbers the keys from 0 in every tile, and scales by the number of heads.
  bugs:
  - old: torch.arange(a, b,
    new: torch.arange(b - a,
  - old: s = s / math.sqrt(d)
    new: s = s / math.sqrt(N)
- exercise: tiled_attention
  file: modern_parts.py
  kind: idea
  what: Ignores that the queries are the last T positions.
  bugs:
  - old: ' + (S - T)'
    new: ''
- exercise: tiled_attention
  file: modern_parts.py
  kind: subtle
  what: Starts the running maximum at 0; very low scores underflow.
  bugs:
  - old: (B, N, T, 1), -math.inf)
    new: (B, N, T, 1), 0.0)
- exercise: tiled_attention
  file: modern_parts.py
  kind: subtle
  what: Does not clip the last tile; fails only when causal and the tile is short.
  bugs:
  - old: min(a + tile_size, S)
    new: a + tile_size
- exercise: tiled_attention
  file: modern_parts.py
  kind: subtle
  what: Uses the tile's own maximum; NaN for a fully blocked tile or far-apart tiles.
  bugs:
  - old: torch.maximum(m, s.amax(dim=-1, keepdim=True))
    new: s.amax(dim=-1, keepdim=True)
