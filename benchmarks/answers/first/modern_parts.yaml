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
        if input_dtype == torch.float16:
            x = x.float()  # the squares would overflow
        squares = x.pow(2)
        mean_square = squares.mean(dim=-1, keepdim=True)
        root = torch.sqrt(mean_square + eps)
        normalized = x / root
        scaled = normalized * weight
        return scaled.to(input_dtype)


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
        gate_input = torch.matmul(x, W_gate)
        gate = F.silu(gate_input)
        up = torch.matmul(x, W_up)
        hidden = gate * up
        projected = torch.matmul(hidden, W_down)
        return projected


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
        top_logits, top_indices = torch.topk(logits, k, dim=-1)
        top_weights = F.softmax(top_logits, dim=-1)
        return top_weights, top_indices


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
        B, T, C = x.size()
        flat_x = x.reshape(B * T, C)
        router_logits = flat_x @ W_router  # (B*T, E)
        routing_weights, selected = route_top_k(router_logits, k)

        mixed = torch.zeros_like(flat_x)
        for i, expert in enumerate(experts):
            token_idx, slot_idx = torch.where(selected == i)
            if token_idx.numel() == 0:
                continue
            expert_out = expert(flat_x[token_idx])
            share = routing_weights[token_idx, slot_idx].unsqueeze(1)
            mixed[token_idx] += share * expert_out
        return mixed.reshape(B, T, C)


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
        n_heads = q.size(1)
        n_groups = k.size(1)
        head_width = q.size(3)
        heads_per_group = n_heads // n_groups

        head_outputs = []
        for head in range(n_heads):
            group = head // heads_per_group
            head_queries = q[:, head]  # (B, T, d)
            group_keys = k[:, group]  # (B, S, d)
            group_values = v[:, group]

            head_scores = torch.bmm(head_queries, group_keys.transpose(1, 2))
            head_scores = head_scores / math.sqrt(head_width)
            if mask is not None:
                head_scores = head_scores.masked_fill(mask.unsqueeze(0), float("-inf"))
            head_weights = torch.softmax(head_scores, dim=2)
            head_outputs.append(torch.bmm(head_weights, group_values))
        return torch.stack(head_outputs, dim=1)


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
        T = q.size(2)
        if cache is not None:
            past_k, past_v = cache
            k = torch.cat((past_k, k), dim=2)
            v = torch.cat((past_v, v), dim=2)
        full_len = k.size(2)

        # (B, nh, T, hs) x (B, nh, hs, S + T) -> (B, nh, T, S + T)
        att = (q @ k.transpose(-2, -1)) * (1.0 / math.sqrt(k.size(-1)))
        tril = torch.tril(torch.ones(full_len, full_len, device=q.device))
        allowed = tril[full_len - T :, :]
        att = att.masked_fill(allowed == 0, float("-inf"))
        att = F.softmax(att, dim=-1)
        y = att @ v
        present = (k, v)
        return y, present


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
        batch_size, n_heads, n_queries, width = q.size()
        n_keys = k.size(2)
        scale = 1.0 / math.sqrt(width)

        row_shape = (batch_size, n_heads, n_queries, 1)
        best = q.new_full(row_shape, float("-inf"))
        total = q.new_zeros(row_shape)
        weighted = torch.zeros_like(q)

        offset = n_keys - n_queries
        query_positions = torch.arange(n_queries, device=q.device) + offset

        for start in range(0, n_keys, tile_size):
            end = min(start + tile_size, n_keys)
            key_tile = k[:, :, start:end, :]
            value_tile = v[:, :, start:end, :]
            scores = torch.matmul(q, key_tile.transpose(2, 3)) * scale

            if causal:
                key_positions = torch.arange(start, end, device=q.device)
                blocked = key_positions.unsqueeze(0) > query_positions.unsqueeze(1)
                scores = scores.masked_fill(blocked, float("-inf"))

            tile_best = scores.max(dim=3, keepdim=True).values
            new_best = torch.maximum(best, tile_best)
            correction = torch.exp(best - new_best)
            exp_scores = torch.exp(scores - new_best)

            total = total * correction + exp_scores.sum(dim=3, keepdim=True)
            weighted = weighted * correction + torch.matmul(exp_scores, value_tile)
            best = new_best

        return weighted / total
wrong:
- exercise: rms_norm
  file: modern_parts.py
  kind: slip
  what: Sums the squares.
  bugs:
  - old: squares.mean(
    new: squares.sum(
- exercise: rms_norm
  file: modern_parts.py
  kind: idea
  what: Uses the variance, as LayerNorm does.
  bugs:
  - old: squares.mean(dim=-1, keepdim=True)
    new: x.var(dim=-1, keepdim=True, unbiased=False)
- exercise: rms_norm
  file: modern_parts.py
  kind: slip
  what: Forgets the root, and adds the gain.
  bugs:
  - old: torch.sqrt(mean_square + eps)
    new: mean_square + eps
  - old: normalized * weight
    new: normalized + weight
- exercise: rms_norm
  file: modern_parts.py
  kind: crash
  what: Forgets keepdim.
  bugs:
  - old: squares.mean(dim=-1, keepdim=True)
    new: squares.mean(dim=-1)
- exercise: rms_norm
  file: modern_parts.py
  kind: subtle
  what: Adds eps outside the root; shows for tiny inputs.
  bugs:
  - old: torch.sqrt(mean_square + eps)
    new: torch.sqrt(mean_square) + eps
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
  what: Casts to the dtype of the x that was already widened.
  bugs:
  - old: scaled.to(input_dtype)
    new: scaled.to(x.dtype)
- exercise: swiglu
  file: modern_parts.py
  kind: idea
  what: Gates with a sigmoid, as in a GLU.
  bugs:
  - old: F.silu(gate_input)
    new: torch.sigmoid(gate_input)
- exercise: swiglu
  file: modern_parts.py
  kind: slip
  what: Uses W_gate twice, and adds the branches.
  bugs:
  - old: torch.matmul(x, W_up)
    new: torch.matmul(x, W_gate)
  - old: gate * up
    new: gate + up
- exercise: swiglu
  file: modern_parts.py
  kind: crash
  what: Takes W_down as (out, in).
  bugs:
  - old: torch.matmul(hidden, W_down)
    new: F.linear(hidden, W_down)
- exercise: swiglu
  file: modern_parts.py
  kind: subtle
  what: Writes the sigmoid as e^z / (1 + e^z), which overflows.
  bugs:
  - old: F.silu(gate_input)
    new: gate_input * torch.exp(gate_input) / (1 + torch.exp(gate_input))
- exercise: route_top_k
  file: modern_parts.py
  kind: idea
  what: Takes the softmax over all experts and does not renormalise.
  bugs:
  - old: F.softmax(top_logits, dim=-1)
    new: F.softmax(logits, dim=-1).gather(-1, top_indices)
- exercise: route_top_k
  file: modern_parts.py
  kind: slip
  what: Softmax over the first axis.
  bugs:
  - old: F.softmax(top_logits, dim=-1)
    new: F.softmax(top_logits, dim=0)
- exercise: route_top_k
  file: modern_parts.py
  kind: slip
  what: Returns the results in the wrong order.
  bugs:
  - old: return top_weights, top_indices
    new: return top_indices, top_weights
- exercise: route_top_k
  file: modern_parts.py
  kind: subtle
  what: Softmax over dim 1; right only for two-axis logits.
  bugs:
  - old: F.softmax(top_logits, dim=-1)
    new: F.softmax(top_logits, dim=1)
- exercise: route_top_k
  file: modern_parts.py
  kind: subtle
  what: Hand-written softmax overflows near 1000.
  bugs:
  - old: F.softmax(top_logits, dim=-1)
    new: top_logits.exp() / top_logits.exp().sum(dim=-1, keepdim=True)
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: slip
  what: Overwrites instead of accumulating.
  bugs:
  - old: mixed[token_idx] +=
    new: mixed[token_idx] =
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: idea
  what: Weights the expert's input as well as its output.
  bugs:
  - old: expert(flat_x[token_idx])
    new: expert(flat_x[token_idx] * routing_weights[token_idx, slot_idx].unsqueeze(1))
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: idea
  what: Applies a softmax before routing, and starts from x as a residual.
  bugs:
  - old: route_top_k(router_logits, k)
    new: route_top_k(F.softmax(router_logits, dim=-1), k)
  - old: torch.zeros_like(flat_x)
    new: flat_x.clone()
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: slip
  what: Always takes the best expert's weight.
  bugs:
  - old: routing_weights[token_idx, slot_idx]
    new: routing_weights[token_idx, 0]
- exercise: mixture_of_experts
  file: modern_parts.py
  kind: crash
  what: Indexes the k weights by the expert's number.
  bugs:
  - old: routing_weights[token_idx, slot_idx]
    new: routing_weights[token_idx, i]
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
  what: Flattens with view, which fails for a transposed x.
  bugs:
  - old: x.reshape(B * T, C)
    new: x.view(B * T, C)
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: idea
  what: Deals the heads to the groups in turn.
  bugs:
  - old: head // heads_per_group
    new: head % n_groups
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: slip
  what: Softmax over the queries.
  bugs:
  - old: head_scores, dim=2
    new: head_scores, dim=1
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: slip
  what: Divides by d, and drops the result of masked_fill.
  bugs:
  - old: math.sqrt(head_width)
    new: head_width
  - old: head_scores = head_scores.masked_fill(
    new: head_scores.masked_fill(
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: idea
  what: Sets blocked scores to 0, and scales by the model width.
  bugs:
  - old: mask.unsqueeze(0), float("-inf")
    new: mask.unsqueeze(0), 0.0
  - old: math.sqrt(head_width)
    new: math.sqrt(n_heads * head_width)
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: crash
  what: Tests the mask's truth value.
  bugs:
  - old: 'if mask is not None:'
    new: 'if mask:'
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: subtle
  what: Blocks with -1e4, which is above real scores near -20000.
  bugs:
  - old: mask.unsqueeze(0), float("-inf")
    new: mask.unsqueeze(0), -1e4
- exercise: grouped_query_attention
  file: modern_parts.py
  kind: subtle
  what: Divides by G; right only when N is G squared.
  bugs:
  - old: head // heads_per_group
    new: head // n_groups
- exercise: cached_attention
  file: modern_parts.py
  kind: idea
  what: Takes the first rows of the causal mask, as nanoGPT does.
  bugs:
  - old: tril[full_len - T :, :]
    new: tril[:T, :]
- exercise: cached_attention
  file: modern_parts.py
  kind: slip
  what: Puts the new keys before the old.
  bugs:
  - old: (past_k, k)
    new: (k, past_k)
- exercise: cached_attention
  file: modern_parts.py
  kind: slip
  what: Scales by the number of keys, and uses the upper triangle.
  bugs:
  - old: math.sqrt(k.size(-1))
    new: math.sqrt(k.size(-2))
  - old: torch.tril(
    new: torch.triu(
- exercise: cached_attention
  file: modern_parts.py
  kind: idea
  what: Caches only the new tokens.
  bugs:
  - old: present = (k, v)
    new: present = (k[:, :, -T:], v[:, :, -T:])
- exercise: cached_attention
  file: modern_parts.py
  kind: slip
  what: Unpacks the cache as values, keys.
  bugs:
  - old: past_k, past_v = cache
    new: past_v, past_k = cache
- exercise: cached_attention
  file: modern_parts.py
  kind: subtle
  what: Blocks with -1e9, which does not fit float16.
  bugs:
  - old: allowed == 0, float("-inf")
    new: allowed == 0, -1e9
- exercise: cached_attention
  file: modern_parts.py
  kind: subtle
  what: Slices a fixed 1024 mask like nanoGPT's buffer; fails for longer texts.
  bugs:
  - old: torch.tril(torch.ones(full_len, full_len, device=q.device))
    new: torch.tril(torch.ones(1024, 1024, device=q.device))[:full_len, :full_len]
- exercise: tiled_attention
  file: modern_parts.py
  kind: idea
  what: Does not rescale the weighted sum.
  bugs:
  - old: 'weighted * correction + '
    new: 'weighted + '
- exercise: tiled_attention
  file: modern_parts.py
  kind: slip
  what: The correction's sign is reversed.
  bugs:
  - old: torch.exp(best - new_best)
    new: torch.exp(new_best - best)
- exercise: tiled_attention
  file: modern_parts.py
  kind: slip
  what: Blocks the diagonal, and never updates the running best.
  bugs:
  - old: unsqueeze(0) > query
    new: unsqueeze(0) >= query
  - old: '        best = new_best'
    new: '        pass'
- exercise: tiled_attention
  file: modern_parts.py
  kind: idea
  what: Numbers each tile's keys from 0, and leaves the total unscaled.
  bugs:
  - old: torch.arange(start, end,
    new: torch.arange(end - start,
  - old: 'total * correction + '
    new: 'total + '
- exercise: tiled_attention
  file: modern_parts.py
  kind: crash
  what: Forgets .values on max.
  bugs:
  - old: keepdim=True).values
    new: keepdim=True)
- exercise: tiled_attention
  file: modern_parts.py
  kind: subtle
  what: Starts the running best at 0; underflows when all scores are very low.
  bugs:
  - old: q.new_full(row_shape, float("-inf"))
    new: q.new_zeros(row_shape)
- exercise: tiled_attention
  file: modern_parts.py
  kind: subtle
  what: Does not clip the last tile's end; fails with causal and a short last tile.
  bugs:
  - old: min(start + tile_size, n_keys)
    new: start + tile_size
