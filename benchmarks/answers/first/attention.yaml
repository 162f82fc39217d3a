right:
  attention.py: |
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
        # subtract the biggest score so that exp cannot overflow
        row_max = torch.max(x, dim=dim, keepdim=True).values
        shifted = x - row_max
        exponentials = torch.exp(shifted)
        total = torch.sum(exponentials, dim=dim, keepdim=True)
        return exponentials / total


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
        if n_keys is None:
            n_keys = n_queries
        offset = n_keys - n_queries
        ones = torch.ones(n_queries, n_keys, device=device)
        tril = torch.tril(ones, diagonal=offset)  # 1 where we may look
        return tril == 0


    def padding_mask(lengths: Tensor, n_keys: int) -> Tensor:
        """Make the mask that hides the padding at the end of each sequence.

        lengths (B,) holds integers from 0 to S, in any order. S = n_keys may exceed every length.
        The result is boolean, of shape (B, 1, 1, S) and on the device of lengths. Key j of sample b
        is True (blocked) when j >= lengths[b], counting j from 0.

        About 3 lines.

        >>> padding_mask(torch.tensor([1, 3]), 4).tolist()
        [[[[False, True, True, True]]], [[[False, False, False, True]]]]
        """
        batch_size = lengths.size(0)
        key_positions = torch.arange(n_keys, device=lengths.device)
        key_positions = key_positions.unsqueeze(0)  # (1, S)
        length_column = lengths.unsqueeze(1)  # (B, 1)
        is_padding = key_positions >= length_column
        return is_padding.view(batch_size, 1, 1, n_keys)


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
        head_dim = q.size(-1)
        keys_transposed = k.transpose(-2, -1)
        scores = torch.matmul(q, keys_transposed)
        scores = scores / math.sqrt(head_dim)
        if mask is not None:
            scores = scores.masked_fill(mask, float("-inf"))
            # a row of only -inf would give NaN, so give it harmless scores for now
            all_blocked = mask.all(dim=-1, keepdim=True)
            scores = scores.masked_fill(all_blocked, 0.0)
        weights = torch.softmax(scores, dim=-1)
        if mask is not None:
            weights = weights.masked_fill(mask, 0.0)
        output = torch.matmul(weights, v)
        return output, weights


    def split_heads(x: Tensor, n_heads: int) -> Tensor:
        """Share out the features of x (B, T, D) among N = n_heads heads, giving (B, N, T, D // N).

        N divides D. Head n takes the n-th run of D // N neighbouring features of every token.
        x may or may not be contiguous in memory, and the result may be a view.

        About 2 lines.

        >>> split_heads(torch.tensor([[[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0]]]), 2).tolist()
        [[[[0.0, 1.0], [4.0, 5.0]], [[2.0, 3.0], [6.0, 7.0]]]]
        """
        B, T, C = x.size()
        hs = C // n_heads
        heads = x.view(B, T, n_heads, hs)
        return heads.transpose(1, 2)  # (B, nh, T, hs)


    def merge_heads(x: Tensor) -> Tensor:
        """Undo split_heads: turn x (B, N, T, d) into (B, T, N * d).

        Each token gets the features of head 0, then those of head 1, and so on. x may or may not be
        contiguous in memory, and the result may be a view.

        About 2 lines.

        >>> merge_heads(torch.tensor([[[[0.0, 1.0], [4.0, 5.0]], [[2.0, 3.0], [6.0, 7.0]]]])).tolist()
        [[[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0]]]
        """
        batch_size, n_heads, seq_len, head_dim = x.size()
        tokens_first = x.transpose(1, 2)
        tokens_first = tokens_first.contiguous()
        merged = tokens_first.view(batch_size, seq_len, n_heads * head_dim)
        return merged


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
            self.d_model = d_model
            self.n_heads = n_heads
            self.q_proj = nn.Linear(d_model, d_model)
            self.k_proj = nn.Linear(d_model, d_model)
            self.v_proj = nn.Linear(d_model, d_model)
            self.out_proj = nn.Linear(d_model, d_model)

        def forward(
            self, x: Tensor, context: Tensor | None = None, mask: Tensor | None = None
        ) -> Tensor:
            """Return the output (B, T, D) for the tokens x (B, T, D).

            The queries come from x. The keys and values come from context (B, S, D) when it is given
            (cross-attention), and otherwise from x (self-attention). mask is boolean and broadcasts
            to (B, N, T, S); True means blocked.
            """
            if context is None:
                context = x
            q = self.q_proj(x)
            k = self.k_proj(context)
            v = self.v_proj(context)
            q = split_heads(q, self.n_heads)  # (B, nh, T, hs)
            k = split_heads(k, self.n_heads)  # (B, nh, S, hs)
            v = split_heads(v, self.n_heads)  # (B, nh, S, hs)
            y, att = scaled_dot_product_attention(q, k, v, mask)
            y = merge_heads(y)  # put the heads side by side again
            y = self.out_proj(y)
            return y
  positional.py: |
    """Two ways to tell attention where each token stands.

    Axes: B batch, N heads, T tokens, d head width. Leave the arguments unmodified.
    """

    import torch
    from torch import Tensor


    def sinusoidal_encoding(
        n_positions: int, d_model: int, device: torch.device | str | None = None
    ) -> Tensor:
        """Make the table of sines and cosines that is added to the token embeddings.

        The result is float32, of shape (n_positions, d_model) and on the given device. d_model is
        even. Row p stands for position p, counted from 0. Column 2i holds
        sin(p / 10000^(2i / d_model)), and column 2i + 1 holds the cosine of the same angle.

        About 5 lines.

        >>> sinusoidal_encoding(2, 4).round(decimals=2)
        tensor([[0.0000, 1.0000, 0.0000, 1.0000],
                [0.8400, 0.5400, 0.0100, 1.0000]])
        """
        pe = torch.zeros(n_positions, d_model, device=device)
        position = torch.arange(0, n_positions, device=device).float().unsqueeze(1)
        two_i = torch.arange(0, d_model, 2, device=device).float()
        div_term = torch.pow(10000.0, two_i / d_model)
        pe[:, 0::2] = torch.sin(position / div_term)
        pe[:, 1::2] = torch.cos(position / div_term)
        return pe


    def apply_rope(x: Tensor, positions: Tensor, base: float = 10000.0) -> Tensor:
        """Rotate each pair of neighbouring features by an angle that grows with the position.

        x is (B, N, T, d), with even d. positions (T,) is an integer tensor on the device of x that
        gives each token's position p; it is not always 0, 1, ..., T - 1. x may or may not be
        contiguous in memory.

        Pair i of a token, (a, b) = (x[2i], x[2i + 1]), becomes (a cos - b sin, a sin + b cos) at the
        angle p * base^(-2i / d). The result has the shape, dtype and device of x and is
        differentiable in x. Compute the angles in float32 or better, so that a float16 x is still
        right at positions in the thousands.

        About 7 lines.

        >>> x = torch.tensor([[[[1.0, 0.0, 0.0, 2.0]]]])
        >>> apply_rope(x, torch.tensor([1]), base=100.0).round(decimals=2)
        tensor([[[[ 0.5400,  0.8400, -0.2000,  1.9900]]]])
        """
        head_dim = x.size(-1)
        pair_index = torch.arange(head_dim // 2, device=x.device, dtype=torch.float32)
        inv_freq = base ** (-2 * pair_index / head_dim)
        pos = positions.float()
        angles = pos.unsqueeze(1) * inv_freq.unsqueeze(0)  # (T, d/2)
        cos = torch.cos(angles)
        sin = torch.sin(angles)
        first = x[..., 0::2]
        second = x[..., 1::2]
        new_first = first * cos - second * sin
        new_second = first * sin + second * cos
        pairs = torch.stack([new_first, new_second], dim=-1)
        rotated = pairs.flatten(-2)
        return rotated.type_as(x)
wrong:
- exercise: softmax
  file: attention.py
  kind: slip
  what: Adds the maximum instead of subtracting it.
  bugs:
  - old: x - row_max
    new: x + row_max
- exercise: softmax
  file: attention.py
  kind: slip
  what: Divides by the mean instead of the sum.
  bugs:
  - old: torch.sum(
    new: torch.mean(
- exercise: softmax
  file: attention.py
  kind: idea
  what: Divides by the maximum to keep scores small, and normalises by the sum of the scores.
  bugs:
  - old: x - row_max
    new: x / row_max
  - old: torch.sum(exponentials,
    new: torch.sum(x,
- exercise: softmax
  file: attention.py
  kind: crash
  what: Forgets that max with dim returns a pair.
  bugs:
  - old: keepdim=True).values
    new: keepdim=True)
- exercise: softmax
  file: attention.py
  kind: subtle
  what: Shifts by the maximum of the whole tensor, so a row far below another underflows.
  bugs:
  - old: torch.max(x, dim=dim, keepdim=True).values
    new: torch.max(x)
- exercise: softmax
  file: attention.py
  kind: subtle
  what: Takes the maximum over the last axis whatever dim is.
  bugs:
  - old: torch.max(x, dim=dim
    new: torch.max(x, dim=-1
- exercise: softmax
  file: attention.py
  kind: subtle
  what: Clamps the shifted scores against underflow, so -inf does not get exactly 0.
  bugs:
  - old: x - row_max
    new: torch.clamp(x - row_max, min=-50.0)
- exercise: causal_mask
  file: attention.py
  kind: slip
  what: The diagonal is one too high, so the next key is visible.
  bugs:
  - old: diagonal=offset
    new: diagonal=offset + 1
- exercise: causal_mask
  file: attention.py
  kind: idea
  what: Returns True where attention is allowed.
  bugs:
  - old: tril == 0
    new: tril == 1
- exercise: causal_mask
  file: attention.py
  kind: slip
  what: The offset has the wrong sign, and triu stands for tril.
  bugs:
  - old: n_keys - n_queries
    new: n_queries - n_keys
  - old: torch.tril(
    new: torch.triu(
- exercise: causal_mask
  file: attention.py
  kind: subtle
  what: Aligns the queries with the first keys, which shows only when S > T.
  bugs:
  - old: torch.tril(ones, diagonal=offset)
    new: torch.tril(ones)
- exercise: causal_mask
  file: attention.py
  kind: subtle
  what: Ignores the device argument.
  bugs:
  - old: n_keys, device=device)
    new: n_keys)
- exercise: padding_mask
  file: attention.py
  kind: slip
  what: Leaves the first padded key open.
  bugs:
  - old: '>= length_column'
    new: '> length_column'
- exercise: padding_mask
  file: attention.py
  kind: idea
  what: Marks the real tokens, and returns the shape (B, 1, S).
  bugs:
  - old: '>= length_column'
    new: < length_column
  - old: batch_size, 1, 1, n_keys
    new: batch_size, 1, n_keys
- exercise: padding_mask
  file: attention.py
  kind: crash
  what: Passes the whole size as the batch size.
  bugs:
  - old: lengths.size(0)
    new: lengths.size()
- exercise: padding_mask
  file: attention.py
  kind: subtle
  what: Counts positions up to the longest length, which fails when S exceeds it.
  bugs:
  - old: torch.arange(n_keys,
    new: torch.arange(lengths.max().item(),
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Divides by d instead of its root.
  bugs:
  - old: math.sqrt(head_dim)
    new: head_dim
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Takes the softmax over the queries.
  bugs:
  - old: torch.softmax(scores, dim=-1)
    new: torch.softmax(scores, dim=-2)
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Scales by the number of queries and returns the pair in the wrong order.
  bugs:
  - old: q.size(-1)
    new: q.size(-2)
  - old: return output, weights
    new: return weights, output
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: idea
  what: Gives blocked keys a score of 0, so they take a share of the softmax.
  bugs:
  - old: float("-inf")
    new: '0.0'
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: idea
  what: Leaves out the scale, and does not keep the result of masked_fill.
  bugs:
  - old: scores = scores / math.sqrt(head_dim)
    new: pass
  - old: scores = scores.masked_fill(mask,
    new: scores.masked_fill(mask,
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Uses any for all, so a row with one blocked key loses its scores.
  bugs:
  - old: mask.all(
    new: mask.any(
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: crash
  what: Calls torch.sqrt on an int.
  bugs:
  - old: math.sqrt(head_dim)
    new: torch.sqrt(head_dim)
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: subtle
  what: Takes the scale from the width of the values, wrong when d_v differs from d.
  bugs:
  - old: q.size(-1)
    new: v.size(-1)
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: subtle
  what: Fills with -1e9, which float16 cannot hold.
  bugs:
  - old: float("-inf")
    new: -1e9
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: subtle
  what: A query with every key blocked gets uniform weights.
  bugs:
  - old: weights = weights.masked_fill(mask, 0.0)
    new: pass
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: subtle
  what: Squeezes the output, dropping any axis of size 1.
  bugs:
  - old: torch.matmul(weights, v)
    new: torch.matmul(weights, v).squeeze()
- exercise: split_heads
  file: attention.py
  kind: slip
  what: Transposes the wrong pair of axes.
  bugs:
  - old: heads.transpose(1, 2)
    new: heads.transpose(2, 3)
- exercise: split_heads
  file: attention.py
  kind: idea
  what: Reshapes straight to the final shape instead of transposing.
  bugs:
  - old: heads.transpose(1, 2)
    new: heads.reshape(B, n_heads, T, hs)
- exercise: split_heads
  file: attention.py
  kind: crash
  what: True division gives a float size.
  bugs:
  - old: C // n_heads
    new: C / n_heads
- exercise: merge_heads
  file: attention.py
  kind: idea
  what: Thinks that a view alone undoes the split.
  bugs:
  - old: x.transpose(1, 2)
    new: x
- exercise: merge_heads
  file: attention.py
  kind: slip
  what: Permutes so that the heads are interleaved.
  bugs:
  - old: x.transpose(1, 2)
    new: x.permute(0, 2, 3, 1)
- exercise: merge_heads
  file: attention.py
  kind: subtle
  what: 'Views without contiguous: right on the output of split_heads, fails on a contiguous input.'
  bugs:
  - old: tokens_first = tokens_first.contiguous()
    new: pass
- exercise: MultiHeadAttention
  file: attention.py
  kind: slip
  what: Makes the values with the key layer.
  bugs:
  - old: self.v_proj(context)
    new: self.k_proj(context)
- exercise: MultiHeadAttention
  file: attention.py
  kind: slip
  what: Does not pass the mask on, and does not keep the output projection.
  bugs:
  - old: "(q, k, v, mask)\n        y ="
    new: "(q, k, v)\n        y ="
  - old: y = self.out_proj(y)
    new: self.out_proj(y)
- exercise: MultiHeadAttention
  file: attention.py
  kind: idea
  what: Scales the queries although the attention function already does.
  bugs:
  - old: self.q_proj(x)
    new: self.q_proj(x) / math.sqrt(self.d_model // self.n_heads)
- exercise: MultiHeadAttention
  file: attention.py
  kind: idea
  what: Adds a residual connection inside the layer, and builds the key layer without a bias.
  bugs:
  - old: self.out_proj(y)
    new: x + self.out_proj(y)
  - old: self.k_proj = nn.Linear(d_model, d_model)
    new: self.k_proj = nn.Linear(d_model, d_model, bias=False)
- exercise: MultiHeadAttention
  file: attention.py
  kind: crash
  what: Does not unpack the pair of output and weights.
  bugs:
  - old: y, att =
    new: y =
- exercise: MultiHeadAttention
  file: attention.py
  kind: subtle
  what: Takes the values from x, which is right only in self-attention.
  bugs:
  - old: self.v_proj(context)
    new: self.v_proj(x)
- exercise: sinusoidal_encoding
  file: positional.py
  kind: slip
  what: Doubles an index that is already 2i.
  bugs:
  - old: two_i / d_model
    new: 2 * two_i / d_model
- exercise: sinusoidal_encoding
  file: positional.py
  kind: slip
  what: Has 1000 for the base and counts positions from 1.
  bugs:
  - old: torch.pow(10000.0
    new: torch.pow(1000.0
  - old: 0, n_positions, device
    new: 1, n_positions + 1, device
- exercise: sinusoidal_encoding
  file: positional.py
  kind: idea
  what: Gives the cosine columns the exponent of their own odd index.
  bugs:
  - old: torch.cos(position / div_term)
    new: torch.cos(position / torch.pow(10000.0, (two_i + 1) / d_model))
- exercise: sinusoidal_encoding
  file: positional.py
  kind: crash
  what: Forgets to make the positions a column.
  bugs:
  - old: .float().unsqueeze(1)
    new: .float()
- exercise: sinusoidal_encoding
  file: positional.py
  kind: subtle
  what: Builds the table on the CPU whatever the device.
  bugs:
  - old: d_model, device=device)
    new: d_model)
- exercise: apply_rope
  file: positional.py
  kind: slip
  what: Has a wrong sign in the rotation.
  bugs:
  - old: first * cos - second * sin
    new: first * cos + second * sin
- exercise: apply_rope
  file: positional.py
  kind: idea
  what: Puts the two halves one after the other instead of interleaving them.
  bugs:
  - old: new_second], dim=-1)
    new: new_second], dim=-2)
- exercise: apply_rope
  file: positional.py
  kind: slip
  what: Loses the factor 2 in the exponent and uses the rotated first feature for the second.
  bugs:
  - old: -2 * pair_index
    new: -pair_index
  - old: new_second = first * sin
    new: new_second = new_first * sin
- exercise: apply_rope
  file: positional.py
  kind: subtle
  what: Casts the positions to the dtype of x, so float16 rounds large ones.
  bugs:
  - old: positions.float()
    new: positions.to(x.dtype)
- exercise: apply_rope
  file: positional.py
  kind: subtle
  what: Hard-codes the base.
  bugs:
  - old: inv_freq = base **
    new: inv_freq = 10000.0 **
- exercise: apply_rope
  file: positional.py
  kind: subtle
  what: Counts on from the first position, as with a KV cache; wrong when positions have gaps.
  bugs:
  - old: positions.float()
    new: positions[0] + torch.arange(x.size(2), device=x.device).float()
- exercise: apply_rope
  file: positional.py
  kind: subtle
  what: Returns float32 for a float16 input.
  bugs:
  - old: rotated.type_as(x)
    new: rotated
