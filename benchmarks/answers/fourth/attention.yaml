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
        # Shift by the largest score so that exp cannot overflow
        X_max = x.max(dim=dim, keepdim=True).values
        X_exp = torch.exp(x - X_max)
        partition = X_exp.sum(dim, keepdim=True)
        return X_exp / partition  # The broadcasting mechanism is applied here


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
        numRows = n_queries
        if n_keys is None:
            numCols = n_queries
        else:
            numCols = n_keys
        offset = numCols - numRows
        M = torch.zeros((numRows, numCols), dtype=torch.bool, device=device)
        for i in range(numRows):
            firstBlocked = i + offset + 1
            M[i, firstBlocked:] = True
        return M


    def padding_mask(lengths: Tensor, n_keys: int) -> Tensor:
        """Make the mask that hides the padding at the end of each sequence.

        lengths (B,) holds integers from 0 to S, in any order. S = n_keys may exceed every length.
        The result is boolean, of shape (B, 1, 1, S) and on the device of lengths. Key j of sample b
        is True (blocked) when j >= lengths[b], counting j from 0.

        About 3 lines.

        >>> padding_mask(torch.tensor([1, 3]), 4).tolist()
        [[[[False, True, True, True]]], [[[False, False, False, True]]]]
        """
        steps = torch.arange(n_keys, device=lengths.device)
        # Shape of is_pad: (batch_size, no. of keys)
        is_pad = steps[None, :] >= lengths[:, None]
        return is_pad.reshape(-1, 1, 1, n_keys)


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
        d_k = q.size(-1)
        scores = torch.matmul(q, k.transpose(-2, -1)) / math.sqrt(d_k)
        if mask is not None:
            # Rows with nothing to look at stay finite here, and are zeroed after the softmax.
            empty = mask.all(dim=-1, keepdim=True)
            scores = scores.masked_fill(mask, float("-inf"))
            scores = scores.masked_fill(empty, 0.0)
        p_attn = scores.softmax(dim=-1)
        if mask is not None:
            p_attn = p_attn.masked_fill(mask, 0.0)
        return torch.matmul(p_attn, v), p_attn


    def split_heads(x: Tensor, n_heads: int) -> Tensor:
        """Share out the features of x (B, T, D) among N = n_heads heads, giving (B, N, T, D // N).

        N divides D. Head n takes the n-th run of D // N neighbouring features of every token.
        x may or may not be contiguous in memory, and the result may be a view.

        About 2 lines.

        >>> split_heads(torch.tensor([[[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0]]]), 2).tolist()
        [[[[0.0, 1.0], [4.0, 5.0]], [[2.0, 3.0], [6.0, 7.0]]]]
        """
        # Shape of X: (batch_size, no. of tokens, num_heads, num_hiddens / num_heads)
        X = x.reshape(x.shape[0], x.shape[1], n_heads, -1)
        return X.permute(0, 2, 1, 3)


    def merge_heads(x: Tensor) -> Tensor:
        """Undo split_heads: turn x (B, N, T, d) into (B, T, N * d).

        Each token gets the features of head 0, then those of head 1, and so on. x may or may not be
        contiguous in memory, and the result may be a view.

        About 2 lines.

        >>> merge_heads(torch.tensor([[[[0.0, 1.0], [4.0, 5.0]], [[2.0, 3.0], [6.0, 7.0]]]])).tolist()
        [[[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0]]]
        """
        B, N, T, d = x.shape
        return x.transpose(1, 2).reshape(B, T, N * d)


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
            # We assume d_v always equals d_k
            self.h = n_heads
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
            memory = x if context is None else context

            # 1) Do all the linear projections in batch from d_model => h x d_k
            query = split_heads(self.q_proj(x), self.h)
            key = split_heads(self.k_proj(memory), self.h)
            value = split_heads(self.v_proj(memory), self.h)

            # 2) Apply attention on all the projected vectors in batch.
            heads, _ = scaled_dot_product_attention(query, key, value, mask=mask)

            # 3) "Concat" and apply a final linear.
            concat = merge_heads(heads)
            return self.out_proj(concat)
  positional.py: |
    """Two ways to tell attention where each token stands.

    Axes: B batch, N heads, T tokens, d head width. Leave the arguments unmodified.
    """

    import math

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
        # Compute the positional encodings once in log space.
        pe = torch.zeros(n_positions, d_model, dtype=torch.float32, device=device)
        position = torch.arange(0, n_positions, device=device).unsqueeze(1)
        two_i = torch.arange(0, d_model, 2, device=device)
        div_term = torch.exp(two_i * -(math.log(10000.0) / d_model))
        pe[:, 0::2] = torch.sin(position * div_term)
        pe[:, 1::2] = torch.cos(position * div_term)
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
        d = x.size(-1)
        inv_freq = base ** (-torch.arange(0, d, 2, device=x.device).double() / d)
        theta = positions[:, None] * inv_freq  # (T, d/2)
        cos, sin = theta.cos(), theta.sin()
        a, b = x.unflatten(-1, (-1, 2)).unbind(-1)
        out = torch.stack((a * cos - b * sin, a * sin + b * cos), dim=-1)
        return out.flatten(-2).to(x.dtype)
wrong:
- exercise: softmax
  file: attention.py
  kind: slip
  what: Sums over axis 1, as in the book's two-axis version.
  bugs:
  - old: X_exp.sum(dim,
    new: X_exp.sum(1,
- exercise: softmax
  file: attention.py
  kind: idea
  what: Divides by the maximum instead of subtracting it.
  bugs:
  - old: x - X_max
    new: x / X_max
- exercise: softmax
  file: attention.py
  kind: slip
  what: Adds the maximum, and takes a mean for the partition.
  bugs:
  - old: x - X_max
    new: x + X_max
  - old: X_exp.sum(
    new: X_exp.mean(
- exercise: softmax
  file: attention.py
  kind: crash
  what: Forgets that max returns values and indices.
  bugs:
  - old: keepdim=True).values
    new: keepdim=True)
- exercise: softmax
  file: attention.py
  kind: subtle
  what: Shifts by the global maximum, so a row far below the others is 0/0.
  bugs:
  - old: x.max(dim=dim, keepdim=True).values
    new: x.max()
- exercise: softmax
  file: attention.py
  kind: subtle
  what: Shifts by the largest magnitude, so rows near -1000 or with -inf underflow.
  bugs:
  - old: x.max(dim=dim
    new: x.abs().max(dim=dim
- exercise: softmax
  file: attention.py
  kind: subtle
  what: Clamps the shifted scores, so -inf gets a tiny weight and not exactly 0.
  bugs:
  - old: x - X_max
    new: (x - X_max).clamp(min=-50)
- exercise: causal_mask
  file: attention.py
  kind: slip
  what: Blocks the diagonal too.
  bugs:
  - old: i + offset + 1
    new: i + offset
- exercise: causal_mask
  file: attention.py
  kind: slip
  what: Starts the loop at 1 as in MATLAB, and subtracts the sizes the wrong way round.
  bugs:
  - old: range(numRows)
    new: range(1, numRows)
  - old: numCols - numRows
    new: numRows - numCols
- exercise: causal_mask
  file: attention.py
  kind: idea
  what: Marks the visible keys with True.
  bugs:
  - old: M[i, firstBlocked:]
    new: M[i, :firstBlocked]
- exercise: causal_mask
  file: attention.py
  kind: slip
  what: Blocks only the next key, not all the later ones.
  bugs:
  - old: M[i, firstBlocked:] = True
    new: M[i, firstBlocked:firstBlocked + 1] = True
- exercise: causal_mask
  file: attention.py
  kind: subtle
  what: Aligns the queries with the first keys; wrong only when S > T.
  bugs:
  - old: numCols - numRows
    new: '0'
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
  what: Leaves the first padding key open.
  bugs:
  - old: '>= lengths[:, None]'
    new: '> lengths[:, None]'
- exercise: padding_mask
  file: attention.py
  kind: idea
  what: Keeps d2l's valid-is-True convention and returns three axes.
  bugs:
  - old: '>= lengths[:, None]'
    new: < lengths[:, None]
  - old: (-1, 1, 1, n_keys)
    new: (-1, 1, n_keys)
- exercise: padding_mask
  file: attention.py
  kind: crash
  what: Does not add an axis to lengths.
  bugs:
  - old: lengths[:, None]
    new: lengths
- exercise: padding_mask
  file: attention.py
  kind: subtle
  what: Counts only up to the longest length; fails when n_keys exceeds every length.
  bugs:
  - old: torch.arange(n_keys,
    new: torch.arange(int(lengths.max()),
- exercise: padding_mask
  file: attention.py
  kind: subtle
  what: Compares with the index of the last real token, clamped, so a length of 0 leaves key 0 open.
  bugs:
  - old: '>= lengths[:, None]'
    new: '> (lengths[:, None] - 1).clamp(min=0)'
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Divides by d and not its root.
  bugs:
  - old: / math.sqrt(d_k)
    new: / d_k
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Drops the result of masked_fill.
  bugs:
  - old: scores = scores.masked_fill(mask, float("-inf"))
    new: scores.masked_fill(mask, float("-inf"))
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Reads d from the wrong axis, and normalises over the queries.
  bugs:
  - old: q.size(-1)
    new: q.size(-2)
  - old: scores.softmax(dim=-1)
    new: scores.softmax(dim=-2)
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: idea
  what: Keeps The Annotated Transformer's mask == 0.
  bugs:
  - old: mask, float("-inf")
    new: mask == 0, float("-inf")
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: idea
  what: Leaves out the scale, and fills blocked scores with 0.
  bugs:
  - old: ' / math.sqrt(d_k)'
    new: ''
  - old: float("-inf")
    new: '0.0'
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Uses any for the fully blocked rows.
  bugs:
  - old: mask.all(
    new: mask.any(
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: crash
  what: Transposes the keys with .T.
  bugs:
  - old: k.transpose(-2, -1)
    new: k.T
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
  what: Scales by the width of the values; wrong when d_v differs from d.
  bugs:
  - old: q.size(-1)
    new: v.size(-1)
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: subtle
  what: Never zeroes the weights, so a fully blocked query averages all the values.
  bugs:
  - old: p_attn = p_attn.masked_fill(mask, 0.0)
    new: pass
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: subtle
  what: Transposes axes 1 and 2, which is right only with exactly one leading axis.
  bugs:
  - old: k.transpose(-2, -1)
    new: k.transpose(1, 2)
- exercise: split_heads
  file: attention.py
  kind: idea
  what: Reshapes straight to the target shape instead of moving the axis.
  bugs:
  - old: X.permute(0, 2, 1, 3)
    new: X.reshape(x.shape[0], n_heads, x.shape[1], -1)
- exercise: split_heads
  file: attention.py
  kind: slip
  what: Puts the head count last in the reshape.
  bugs:
  - old: n_heads, -1)
    new: -1, n_heads)
- exercise: split_heads
  file: attention.py
  kind: idea
  what: Folds the heads into the batch, as d2l's transpose_qkv does.
  bugs:
  - old: X.permute(0, 2, 1, 3)
    new: X.permute(0, 2, 1, 3).flatten(0, 1)
- exercise: merge_heads
  file: attention.py
  kind: idea
  what: Reshapes without moving the head axis.
  bugs:
  - old: x.transpose(1, 2).reshape
    new: x.reshape
- exercise: merge_heads
  file: attention.py
  kind: slip
  what: Unpacks N and T the wrong way round and transposes the last two axes.
  bugs:
  - old: B, N, T, d = x.shape
    new: B, T, N, d = x.shape
  - old: x.transpose(1, 2)
    new: x.transpose(2, 3)
- exercise: merge_heads
  file: attention.py
  kind: crash
  what: Calls view on a transposed tensor.
  bugs:
  - old: .reshape(B, T, N * d)
    new: .view(B, T, N * d)
- exercise: MultiHeadAttention
  file: attention.py
  kind: slip
  what: Makes the values with k_proj.
  bugs:
  - old: self.v_proj(memory)
    new: self.k_proj(memory)
- exercise: MultiHeadAttention
  file: attention.py
  kind: slip
  what: Does not pass the mask on, and skips the output layer.
  bugs:
  - old: ', mask=mask)'
    new: )
  - old: self.out_proj(concat)
    new: concat
- exercise: MultiHeadAttention
  file: attention.py
  kind: idea
  what: Scales the queries again before the attention.
  bugs:
  - old: self.q_proj(x)
    new: self.q_proj(x) / math.sqrt(x.size(-1) // self.h)
- exercise: MultiHeadAttention
  file: attention.py
  kind: slip
  what: Stores the head width as the number of heads.
  bugs:
  - old: self.h = n_heads
    new: self.h = d_model // n_heads
- exercise: MultiHeadAttention
  file: attention.py
  kind: crash
  what: Does not unpack the pair, and picks the context with or.
  bugs:
  - old: heads, _ =
    new: heads =
  - old: x if context is None else context
    new: context or x
- exercise: MultiHeadAttention
  file: attention.py
  kind: subtle
  what: Unsqueezes the mask for the heads as the book does; right only for some mask shapes.
  bugs:
  - old: mask=mask)
    new: mask=None if mask is None else mask.unsqueeze(-3))
- exercise: MultiHeadAttention
  file: attention.py
  kind: subtle
  what: Takes a context of the same shape as x for self-attention.
  bugs:
  - old: x if context is None else
    new: x if context is None or context.shape == x.shape else
- exercise: sinusoidal_encoding
  file: positional.py
  kind: slip
  what: Loses the minus sign of the exponent.
  bugs:
  - old: -(math.log
    new: (math.log
- exercise: sinusoidal_encoding
  file: positional.py
  kind: idea
  what: Doubles an index that is already 2i, and counts positions from 1.
  bugs:
  - old: two_i * -
    new: 2 * two_i * -
  - old: arange(0, n_positions,
    new: arange(1, n_positions + 1,
- exercise: sinusoidal_encoding
  file: positional.py
  kind: slip
  what: Has a base of 1000, and sine in the odd columns too.
  bugs:
  - old: math.log(10000.0)
    new: math.log(1000.0)
  - old: torch.cos(
    new: torch.sin(
- exercise: sinusoidal_encoding
  file: positional.py
  kind: crash
  what: Does not make the positions a column.
  bugs:
  - old: .unsqueeze(1)
    new: ''
- exercise: sinusoidal_encoding
  file: positional.py
  kind: subtle
  what: Squeezes away the book's batch axis, which drops the row axis for one position.
  bugs:
  - old: return pe
    new: return pe.squeeze(0)
- exercise: sinusoidal_encoding
  file: positional.py
  kind: subtle
  what: Keeps the book's max_len of 5000 for the table, so longer tables fail.
  bugs:
  - old: torch.zeros(n_positions, d_model, dtype=torch.float32, device=device)
    new: torch.zeros(5000, d_model, dtype=torch.float32, device=device)[:n_positions]
- exercise: apply_rope
  file: positional.py
  kind: slip
  what: Has a plus in the first component.
  bugs:
  - old: a * cos - b * sin
    new: a * cos + b * sin
- exercise: apply_rope
  file: positional.py
  kind: idea
  what: Pairs the two halves instead of neighbours.
  bugs:
  - old: x.unflatten(-1, (-1, 2)).unbind(-1)
    new: x.chunk(2, dim=-1)
- exercise: apply_rope
  file: positional.py
  kind: slip
  what: Swaps cos and sin, and stacks on the wrong axis.
  bugs:
  - old: theta.cos(), theta.sin()
    new: theta.sin(), theta.cos()
  - old: dim=-1)
    new: dim=-2)
- exercise: apply_rope
  file: positional.py
  kind: idea
  what: Uses i/d for the exponent instead of 2i/d.
  bugs:
  - old: torch.arange(0, d, 2,
    new: torch.arange(d // 2,
- exercise: apply_rope
  file: positional.py
  kind: subtle
  what: Casts the positions to x's dtype; float16 rounds positions above 2048.
  bugs:
  - old: positions[:, None]
    new: positions[:, None].to(x.dtype)
- exercise: apply_rope
  file: positional.py
  kind: subtle
  what: Hard-codes the default base.
  bugs:
  - old: inv_freq = base **
    new: inv_freq = 10000.0 **
- exercise: apply_rope
  file: positional.py
  kind: subtle
  what: Returns float32 whatever the dtype of x.
  bugs:
  - old: .to(x.dtype)
    new: .float()
