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
        # shift so that the biggest entry of each row is 0
        m = x.max(dim=dim, keepdim=True).values
        z = x - m
        z = torch.exp(z)
        s = z.sum(dim=dim, keepdim=True)
        return z / s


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
        mask = torch.zeros(n_queries, n_keys, dtype=torch.bool, device=device)
        extra = n_keys - n_queries
        for row in range(n_queries):
            first_blocked = row + extra + 1
            mask[row, first_blocked:] = True
        return mask


    def padding_mask(lengths: Tensor, n_keys: int) -> Tensor:
        """Make the mask that hides the padding at the end of each sequence.

        lengths (B,) holds integers from 0 to S, in any order. S = n_keys may exceed every length.
        The result is boolean, of shape (B, 1, 1, S) and on the device of lengths. Key j of sample b
        is True (blocked) when j >= lengths[b], counting j from 0.

        About 3 lines.

        >>> padding_mask(torch.tensor([1, 3]), 4).tolist()
        [[[[False, True, True, True]]], [[[False, False, False, True]]]]
        """
        bsz = lengths.shape[0]
        position_ids = torch.arange(n_keys, device=lengths.device)
        is_pad = position_ids[None, :] >= lengths[:, None]
        return is_pad.view(bsz, 1, 1, n_keys)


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
        head_dim = q.shape[-1]
        scaling = head_dim**-0.5
        attn_scores = torch.einsum("...td,...sd->...ts", q * scaling, k)
        if mask is not None:
            min_value = float("-inf")
            attn_scores = attn_scores.masked_fill(mask, min_value)
            # rows with nothing to attend to would be 0 / 0
            dead_rows = mask.all(dim=-1, keepdim=True)
            attn_scores = attn_scores.masked_fill(dead_rows, 0.0)
        attn_weights = torch.softmax(attn_scores, dim=-1)
        if mask is not None:
            attn_weights = attn_weights.masked_fill(mask, 0.0)
        attn_output = torch.matmul(attn_weights, v)
        return attn_output, attn_weights


    def split_heads(x: Tensor, n_heads: int) -> Tensor:
        """Share out the features of x (B, T, D) among N = n_heads heads, giving (B, N, T, D // N).

        N divides D. Head n takes the n-th run of D // N neighbouring features of every token.
        x may or may not be contiguous in memory, and the result may be a view.

        About 2 lines.

        >>> split_heads(torch.tensor([[[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0]]]), 2).tolist()
        [[[[0.0, 1.0], [4.0, 5.0]], [[2.0, 3.0], [6.0, 7.0]]]]
        """
        B, T, D = x.shape
        d = D // n_heads
        x = x.reshape(B, T, n_heads, d)
        return x.permute(0, 2, 1, 3)


    def merge_heads(x: Tensor) -> Tensor:
        """Undo split_heads: turn x (B, N, T, d) into (B, T, N * d).

        Each token gets the features of head 0, then those of head 1, and so on. x may or may not be
        contiguous in memory, and the result may be a view.

        About 2 lines.

        >>> merge_heads(torch.tensor([[[[0.0, 1.0], [4.0, 5.0]], [[2.0, 3.0], [6.0, 7.0]]]])).tolist()
        [[[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0]]]
        """
        b, n, t, d = x.shape
        y = x.transpose(1, 2).contiguous()
        y = y.view(b, t, n * d)
        return y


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
            self.num_heads = n_heads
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
            is_cross_attention = context is not None
            kv_input = context if is_cross_attention else x
            query_states = split_heads(self.q_proj(x), self.num_heads)
            key_states = split_heads(self.k_proj(kv_input), self.num_heads)
            value_states = split_heads(self.v_proj(kv_input), self.num_heads)
            heads, _ = scaled_dot_product_attention(query_states, key_states, value_states, mask)
            merged = merge_heads(heads)
            return self.out_proj(merged)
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
        p = torch.arange(n_positions, dtype=torch.float32, device=device)
        k = torch.arange(0, d_model, 2, dtype=torch.float32, device=device)  # k = 2i
        w = 10000.0 ** (k / d_model)
        w = p[:, None] / w
        E = torch.zeros(n_positions, d_model, device=device)
        E[:, 0::2] = torch.sin(w)
        E[:, 1::2] = torch.cos(w)
        return E


    def _rotate_every_two(x):
        # (a, b) -> (-b, a), like in GPT-J
        x1 = x[..., ::2]
        x2 = x[..., 1::2]
        pairs = torch.stack((-x2, x1), dim=-1)
        return pairs.flatten(-2)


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
        dim = x.shape[-1]
        exponents = torch.arange(0, dim, 2, device=x.device).float() / dim
        inv_freq = 1.0 / (base**exponents)
        freqs = torch.einsum("t,f->tf", positions.float(), inv_freq)
        emb = freqs.repeat_interleave(2, dim=-1)  # (T, d)
        cos, sin = emb.cos(), emb.sin()
        x_embed = x * cos + _rotate_every_two(x) * sin
        return x_embed.to(x.dtype)
wrong:
- exercise: softmax
  file: attention.py
  kind: slip
  what: Exponentiates x, not the shifted z, so large scores overflow.
  bugs:
  - old: torch.exp(z)
    new: torch.exp(x)
- exercise: softmax
  file: attention.py
  kind: slip
  what: Sums over the last axis whatever dim is, and adds the maximum.
  bugs:
  - old: z.sum(dim=dim,
    new: z.sum(dim=-1,
  - old: z = x - m
    new: z = x + m
- exercise: softmax
  file: attention.py
  kind: idea
  what: Sums the shifted scores in the denominator, not their exponentials.
  bugs:
  - old: s = z.sum(
    new: s = (x - m).sum(
- exercise: softmax
  file: attention.py
  kind: crash
  what: Forgets that max along an axis returns a pair.
  bugs:
  - old: keepdim=True).values
    new: keepdim=True)
- exercise: softmax
  file: attention.py
  kind: subtle
  what: Shifts by the maximum of the whole tensor; low rows become 0 / 0.
  bugs:
  - old: x.max(dim=dim, keepdim=True).values
    new: x.max()
- exercise: softmax
  file: attention.py
  kind: subtle
  what: Clamps the shifted scores against underflow, so -inf does not get exactly 0.
  bugs:
  - old: z = x - m
    new: z = (x - m).clamp(min=-50)
- exercise: softmax
  file: attention.py
  kind: subtle
  what: Takes the maximum over the last axis, which is not constant along another dim.
  bugs:
  - old: x.max(dim=dim,
    new: x.max(dim=-1,
- exercise: causal_mask
  file: attention.py
  kind: slip
  what: Blocks the diagonal too.
  bugs:
  - old: row + extra + 1
    new: row + extra
- exercise: causal_mask
  file: attention.py
  kind: slip
  what: Subtracts the wrong way round, and blocks one key only.
  bugs:
  - old: extra = n_keys - n_queries
    new: extra = n_queries - n_keys
  - old: first_blocked:]
    new: first_blocked:first_blocked + 1]
- exercise: causal_mask
  file: attention.py
  kind: idea
  what: Marks the visible keys as True.
  bugs:
  - old: '[row, first_blocked:]'
    new: '[row, :first_blocked]'
- exercise: causal_mask
  file: attention.py
  kind: crash
  what: 'Never fills in the default of n_keys: compares instead of assigning.'
  bugs:
  - old: '        n_keys = n_queries'
    new: '        n_keys == n_queries'
- exercise: causal_mask
  file: attention.py
  kind: subtle
  what: Treats the queries as the first positions; wrong with more keys than queries.
  bugs:
  - old: row + extra + 1
    new: row + 1
- exercise: causal_mask
  file: attention.py
  kind: subtle
  what: Ignores the device argument.
  bugs:
  - old: dtype=torch.bool, device=device
    new: dtype=torch.bool
- exercise: padding_mask
  file: attention.py
  kind: slip
  what: Leaves the first padding position open.
  bugs:
  - old: '>= lengths[:, None]'
    new: '> lengths[:, None]'
- exercise: padding_mask
  file: attention.py
  kind: idea
  what: Builds a Hugging Face mask, True for the real tokens.
  bugs:
  - old: '>= lengths[:, None]'
    new: < lengths[:, None]
- exercise: padding_mask
  file: attention.py
  kind: slip
  what: Counts positions from 1 and leaves out an axis.
  bugs:
  - old: torch.arange(n_keys,
    new: torch.arange(1, n_keys + 1,
  - old: view(bsz, 1, 1, n_keys)
    new: view(bsz, 1, n_keys)
- exercise: padding_mask
  file: attention.py
  kind: crash
  what: Compares with lengths without giving it a second axis.
  bugs:
  - old: lengths[:, None]
    new: lengths
- exercise: padding_mask
  file: attention.py
  kind: subtle
  what: Makes positions only up to the longest length; fails when n_keys exceeds it.
  bugs:
  - old: torch.arange(n_keys,
    new: torch.arange(int(lengths.max()),
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Loses the minus in the exponent of the scale.
  bugs:
  - old: head_dim**-0.5
    new: head_dim**0.5
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Softmax over the queries.
  bugs:
  - old: attn_scores, dim=-1
    new: attn_scores, dim=-2
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Takes the width from the wrong axis, and returns scores in place of weights.
  bugs:
  - old: q.shape[-1]
    new: q.shape[-2]
  - old: return attn_output, attn_weights
    new: return attn_output, attn_scores
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: idea
  what: Thinks that a score of 0 blocks a key, so the open keys do not sum to 1.
  bugs:
  - old: float("-inf")
    new: '0.0'
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Calls a row dead when any key is blocked.
  bugs:
  - old: mask.all(
    new: mask.any(
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: crash
  what: Zeroes the softmax's output in place, which breaks backward.
  bugs:
  - old: attn_weights = attn_weights.masked_fill(mask, 0.0)
    new: attn_weights.masked_fill_(mask, 0.0)
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: subtle
  what: Blocks with -1e9, which overflows float16.
  bugs:
  - old: float("-inf")
    new: -1e9
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: subtle
  what: Blocks with BERT's -10000, which real scores can be below.
  bugs:
  - old: float("-inf")
    new: '-10000.0'
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: subtle
  what: Takes the width from v; wrong when d_v differs from d.
  bugs:
  - old: q.shape[-1]
    new: v.shape[-1]
- exercise: split_heads
  file: attention.py
  kind: idea
  what: Gives each head every N-th feature.
  bugs:
  - old: x.reshape(B, T, n_heads, d)
    new: x.reshape(B, T, d, n_heads).transpose(2, 3)
- exercise: split_heads
  file: attention.py
  kind: idea
  what: Reshapes where it should move axes.
  bugs:
  - old: x.permute(0, 2, 1, 3)
    new: x.reshape(B, n_heads, T, d)
- exercise: split_heads
  file: attention.py
  kind: crash
  what: True division gives a float size.
  bugs:
  - old: d = D // n_heads
    new: d = D / n_heads
- exercise: split_heads
  file: attention.py
  kind: subtle
  what: Flattens with view first, which fails on non-contiguous input.
  bugs:
  - old: x.reshape(B, T, n_heads, d)
    new: x.view(B * T, D).view(B, T, n_heads, d)
- exercise: merge_heads
  file: attention.py
  kind: idea
  what: Does not move the head axis before flattening.
  bugs:
  - old: x.transpose(1, 2).contiguous()
    new: x.contiguous()
- exercise: merge_heads
  file: attention.py
  kind: slip
  what: Swaps the wrong axes, and unpacks the sizes in the wrong order.
  bugs:
  - old: x.transpose(1, 2)
    new: x.transpose(2, 3)
  - old: b, n, t, d =
    new: b, t, n, d =
- exercise: MultiHeadAttention
  file: attention.py
  kind: slip
  what: 'Copy and paste: the values use k_proj.'
  bugs:
  - old: self.v_proj(kv_input)
    new: self.k_proj(kv_input)
- exercise: MultiHeadAttention
  file: attention.py
  kind: slip
  what: Projects the queries with k_proj, and does not pass the mask.
  bugs:
  - old: self.q_proj(x)
    new: self.k_proj(x)
  - old: value_states, mask)
    new: value_states)
- exercise: MultiHeadAttention
  file: attention.py
  kind: idea
  what: Adds a residual connection inside the layer.
  bugs:
  - old: return self.out_proj(merged)
    new: return x + self.out_proj(merged)
- exercise: MultiHeadAttention
  file: attention.py
  kind: idea
  what: Scales the queries a second time as in BART, and leaves out out_proj.
  bugs:
  - old: self.q_proj(x)
    new: self.q_proj(x) * (x.size(-1) // self.num_heads) ** -0.5
  - old: self.out_proj(merged)
    new: merged
- exercise: MultiHeadAttention
  file: attention.py
  kind: crash
  what: Does not unpack the pair.
  bugs:
  - old: heads, _ =
    new: heads =
- exercise: MultiHeadAttention
  file: attention.py
  kind: subtle
  what: Takes the values from x; wrong only in cross-attention.
  bugs:
  - old: self.v_proj(kv_input)
    new: self.v_proj(x)
- exercise: MultiHeadAttention
  file: attention.py
  kind: subtle
  what: Takes equal shapes to mean self-attention, so a context as long as x is ignored.
  bugs:
  - old: = context is not None
    new: = context is not None and context.shape != x.shape
- exercise: sinusoidal_encoding
  file: positional.py
  kind: slip
  what: Doubles k, which is already 2i.
  bugs:
  - old: (k / d_model)
    new: (2 * k / d_model)
- exercise: sinusoidal_encoding
  file: positional.py
  kind: slip
  what: Multiplies by the wavelength, and writes sine in both columns.
  bugs:
  - old: p[:, None] / w
    new: p[:, None] * w
  - old: torch.cos(w)
    new: torch.sin(w)
- exercise: apply_rope
  file: positional.py
  kind: slip
  what: Rotates the wrong way.
  bugs:
  - old: (-x2, x1)
    new: (x2, -x1)
- exercise: apply_rope
  file: positional.py
  kind: idea
  what: Lays out the angles as LLaMA does, though the pairs are neighbours.
  bugs:
  - old: freqs.repeat_interleave(2, dim=-1)
    new: torch.cat((freqs, freqs), dim=-1)
- exercise: apply_rope
  file: positional.py
  kind: slip
  what: Swaps cos and sin, and forgets to invert the frequencies.
  bugs:
  - old: emb.cos(), emb.sin()
    new: emb.sin(), emb.cos()
  - old: 1.0 / (base**exponents)
    new: base**exponents
- exercise: apply_rope
  file: positional.py
  kind: idea
  what: Assumes that the positions are 0 to T - 1.
  bugs:
  - old: positions.float()
    new: torch.arange(x.shape[2], device=x.device).float()
- exercise: apply_rope
  file: positional.py
  kind: subtle
  what: Casts the angles to x's dtype before cos and sin; wrong for float16 at large positions.
  bugs:
  - old: emb = freqs.repeat
    new: emb = freqs.to(x.dtype).repeat
- exercise: apply_rope
  file: positional.py
  kind: subtle
  what: Hard-codes the base.
  bugs:
  - old: (base**exponents)
    new: (10000.0**exponents)
- exercise: apply_rope
  file: positional.py
  kind: subtle
  what: Returns float32 for a float16 x.
  bugs:
  - old: x_embed.to(x.dtype)
    new: x_embed
