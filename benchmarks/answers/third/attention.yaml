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
    import torch.nn.functional as F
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
        # overflow 방지: 최댓값을 먼저 빼준다
        maxVal, _ = torch.max(x, dim=dim, keepdim=True)
        x = x - maxVal
        x = torch.exp(x)
        # print(x.shape, maxVal.shape)
        sum_exp = torch.sum(x, dim=dim).unsqueeze(dim)
        return x / sum_exp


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
        T = n_queries
        S = n_keys
        if S is None:
            S = T
        offset = S - T
        rows = []
        for i in range(T):
            row = []
            for j in range(S):
                if j > i + offset:  # 미래 토큰
                    row.append(1)
                else:
                    row.append(0)
            rows.append(row)
        m = torch.tensor(rows, device=device)
        return m.bool()


    def padding_mask(lengths: Tensor, n_keys: int) -> Tensor:
        """Make the mask that hides the padding at the end of each sequence.

        lengths (B,) holds integers from 0 to S, in any order. S = n_keys may exceed every length.
        The result is boolean, of shape (B, 1, 1, S) and on the device of lengths. Key j of sample b
        is True (blocked) when j >= lengths[b], counting j from 0.

        About 3 lines.

        >>> padding_mask(torch.tensor([1, 3]), 4).tolist()
        [[[[False, True, True, True]]], [[[False, False, False, True]]]]
        """
        batchSize = lengths.shape[0]
        idx = torch.arange(n_keys, device=lengths.device).unsqueeze(0).repeat(batchSize, 1)
        valid = idx < lengths.unsqueeze(1)  # 진짜 토큰이면 True
        pad = ~valid
        # print(pad)
        return pad.reshape(batchSize, 1, 1, n_keys)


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
        att = torch.matmul(q, k.transpose(-2, -1))
        att = att / math.sqrt(d_k)
        # print("att", att.shape)

        if mask is not None:
            mask = mask.expand(att.shape)
            allBlocked = mask.all(dim=-1, keepdim=True)
            att = att.masked_fill(mask, float("-inf"))
            att = att.masked_fill(allBlocked, 0.0)  # 전부 -inf 이면 nan 나옴
            att = F.softmax(att, dim=-1)
            att = torch.where(allBlocked, torch.zeros_like(att), att)
        else:
            att = F.softmax(att, -1)

        res = torch.matmul(att, v)
        return res, att


    def split_heads(x: Tensor, n_heads: int) -> Tensor:
        """Share out the features of x (B, T, D) among N = n_heads heads, giving (B, N, T, D // N).

        N divides D. Head n takes the n-th run of D // N neighbouring features of every token.
        x may or may not be contiguous in memory, and the result may be a view.

        About 2 lines.

        >>> split_heads(torch.tensor([[[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0]]]), 2).tolist()
        [[[[0.0, 1.0], [4.0, 5.0]], [[2.0, 3.0], [6.0, 7.0]]]]
        """
        bs, seq_len, D = x.size()
        headDim = D // n_heads
        heads = []
        for n in range(n_heads):
            start = n * headDim
            heads.append(x[:, :, start : start + headDim])
        return torch.stack(heads, dim=1)


    def merge_heads(x: Tensor) -> Tensor:
        """Undo split_heads: turn x (B, N, T, d) into (B, T, N * d).

        Each token gets the features of head 0, then those of head 1, and so on. x may or may not be
        contiguous in memory, and the result may be a view.

        About 2 lines.

        >>> merge_heads(torch.tensor([[[[0.0, 1.0], [4.0, 5.0]], [[2.0, 3.0], [6.0, 7.0]]]])).tolist()
        [[[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0]]]
        """
        B, N, T, d = x.shape
        x = x.permute(0, 2, 1, 3)  # (B, T, N, d)
        x = x.contiguous()
        out = x.view(B, T, N * d)
        return out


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
            self.numHeads = n_heads
            self.d_head = d_model // n_heads
            self.q_proj = nn.Linear(d_model, d_model)
            self.k_proj = nn.Linear(d_model, d_model)
            self.v_proj = nn.Linear(d_model, d_model)
            self.out_proj = nn.Linear(in_features=d_model, out_features=d_model, bias=True)

        def forward(
            self, x: Tensor, context: Tensor | None = None, mask: Tensor | None = None
        ) -> Tensor:
            """Return the output (B, T, D) for the tokens x (B, T, D).

            The queries come from x. The keys and values come from context (B, S, D) when it is given
            (cross-attention), and otherwise from x (self-attention). mask is boolean and broadcasts
            to (B, N, T, S); True means blocked.
            """
            def proj(layer, inp):
                tmp = layer(inp)
                return split_heads(tmp, self.numHeads)

            if context is None:  # self attention
                context = x
            Q = proj(self.q_proj, x)
            K = proj(self.k_proj, context)
            V = proj(self.v_proj, context)
            # print(Q.shape, K.shape, V.shape)
            y, attn_w = scaled_dot_product_attention(Q, K, V, mask=mask)
            y = merge_heads(y)
            y = self.out_proj(y)
            return y
  positional.py: |
    """Two ways to tell attention where each token stands.

    Axes: B batch, N heads, T tokens, d head width. Leave the arguments unmodified.
    """

    import numpy as np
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
        def get_angle(pos, i):
            return pos / np.power(10000, 2 * i / d_model)

        PE = np.zeros((n_positions, d_model))
        pos_list = np.arange(n_positions)
        for i in range(d_model // 2):
            a = get_angle(pos_list, i)
            PE[:, 2 * i] = np.sin(a)  # 짝수 열
            PE[:, 2 * i + 1] = np.cos(a)  # 홀수 열
        PE = torch.from_numpy(PE).float()
        if device is not None:
            PE = PE.to(device)
        return PE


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
        B, N, T, d = x.shape
        inv_freq = 1.0 / (base ** (torch.arange(0, d, 2, dtype=torch.float64, device=x.device) / d))
        theta = torch.outer(positions.double(), inv_freq)  # (T, d/2)
        Cos = torch.cos(theta).to(x.dtype)
        Sin = torch.sin(theta).to(x.dtype)

        x1 = x[..., 0::2]
        x2 = x[..., 1::2]
        # 회전 행렬 곱하기
        new1 = x1 * Cos - x2 * Sin
        new2 = x1 * Sin + x2 * Cos
        out = torch.stack([new1, new2], dim=-1)
        out = out.reshape(B, N, T, d)
        return out
wrong:
- exercise: softmax
  file: attention.py
  kind: slip
  what: Sums over the last axis whatever dim is.
  bugs:
  - old: torch.sum(x, dim=dim).unsqueeze(dim)
    new: torch.sum(x, dim=-1).unsqueeze(-1)
- exercise: softmax
  file: attention.py
  kind: slip
  what: Adds the maximum instead of subtracting it.
  bugs:
  - old: x - maxVal
    new: x + maxVal
- exercise: softmax
  file: attention.py
  kind: idea
  what: Divides by the maximum to keep the scores small.
  bugs:
  - old: x - maxVal
    new: x / maxVal
- exercise: softmax
  file: attention.py
  kind: crash
  what: Does not unpack the pair that torch.max returns.
  bugs:
  - old: maxVal, _ =
    new: maxVal =
- exercise: softmax
  file: attention.py
  kind: subtle
  what: Subtracts the maximum of the whole tensor, so a row far below another is 0 / 0.
  bugs:
  - old: maxVal, _ = torch.max(x, dim=dim, keepdim=True)
    new: maxVal = torch.max(x)
- exercise: softmax
  file: attention.py
  kind: subtle
  what: Clamps before exp, so -inf gets a tiny weight and not exactly 0.
  bugs:
  - old: torch.exp(x)
    new: torch.exp(x.clamp(min=-50))
- exercise: softmax
  file: attention.py
  kind: subtle
  what: Shifts by the largest magnitude, which fails on very negative scores and -inf.
  bugs:
  - old: torch.max(x, dim
    new: torch.max(x.abs(), dim
- exercise: causal_mask
  file: attention.py
  kind: slip
  what: Blocks the diagonal too.
  bugs:
  - old: if j > i + offset
    new: if j >= i + offset
- exercise: causal_mask
  file: attention.py
  kind: slip
  what: Offset has the wrong sign, and the mask stays integer.
  bugs:
  - old: offset = S - T
    new: offset = T - S
  - old: return m.bool()
    new: return m
- exercise: causal_mask
  file: attention.py
  kind: idea
  what: Returns True for the keys that may be seen.
  bugs:
  - old: return m.bool()
    new: return m == 0
- exercise: causal_mask
  file: attention.py
  kind: subtle
  what: Ignores the offset when there are more keys than queries.
  bugs:
  - old: j > i + offset
    new: j > i
- exercise: causal_mask
  file: attention.py
  kind: subtle
  what: Ignores the device argument.
  bugs:
  - old: torch.tensor(rows, device=device)
    new: torch.tensor(rows)
- exercise: padding_mask
  file: attention.py
  kind: slip
  what: Leaves the first padding key open.
  bugs:
  - old: idx < lengths
    new: idx <= lengths
- exercise: padding_mask
  file: attention.py
  kind: idea
  what: Marks the real tokens, and leaves out the head axis.
  bugs:
  - old: pad = ~valid
    new: pad = valid
  - old: pad.reshape(batchSize, 1, 1, n_keys)
    new: pad.reshape(batchSize, 1, n_keys)
- exercise: padding_mask
  file: attention.py
  kind: crash
  what: Inverts a boolean tensor with 1 - mask.
  bugs:
  - old: ~valid
    new: 1 - valid
- exercise: padding_mask
  file: attention.py
  kind: subtle
  what: Counts up to the longest length, which fails when n_keys exceeds every length.
  bugs:
  - old: torch.arange(n_keys,
    new: torch.arange(int(lengths.max()),
- exercise: padding_mask
  file: attention.py
  kind: subtle
  what: Makes the indices on the CPU whatever the device of lengths.
  bugs:
  - old: n_keys, device=lengths.device
    new: n_keys
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Divides by d and not its root.
  bugs:
  - old: att / math.sqrt(d_k)
    new: att / d_k
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Takes the number of queries for d, and the unmasked softmax runs over the queries.
  bugs:
  - old: q.size(-1)
    new: q.size(-2)
  - old: F.softmax(att, -1)
    new: F.softmax(att, -2)
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: slip
  what: Drops the result of masked_fill.
  bugs:
  - old: att = att.masked_fill(mask,
    new: att.masked_fill(mask,
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: idea
  what: Sets blocked scores to zero.
  bugs:
  - old: float("-inf")
    new: '0.0'
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: idea
  what: Has no scale, and leaves uniform weights on a fully blocked query.
  bugs:
  - old: att = att / math.sqrt(d_k)
    new: pass
  - old: att = torch.where(allBlocked, torch.zeros_like(att), att)
    new: pass
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: crash
  what: Tests the truth of the mask tensor.
  bugs:
  - old: 'if mask is not None:'
    new: 'if mask:'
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
  what: Blocks with -1000, which real scores can be below.
  bugs:
  - old: float("-inf")
    new: '-1000.0'
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: subtle
  what: Scales by the width of the values, wrong when d_v differs from d.
  bugs:
  - old: q.size(-1)
    new: v.size(-1)
- exercise: scaled_dot_product_attention
  file: attention.py
  kind: subtle
  what: Zeroes fully blocked rows by multiplying with a float32 mask, which breaks float16.
  bugs:
  - old: torch.where(allBlocked, torch.zeros_like(att), att)
    new: att * (~allBlocked).float()
- exercise: split_heads
  file: attention.py
  kind: slip
  what: Starts each head at n and not at n * headDim.
  bugs:
  - old: start = n * headDim
    new: start = n
- exercise: split_heads
  file: attention.py
  kind: slip
  what: Stacks the heads after the time axis.
  bugs:
  - old: heads, dim=1
    new: heads, dim=2
- exercise: split_heads
  file: attention.py
  kind: idea
  what: Deals the features out to the heads in turn.
  bugs:
  - old: 'x[:, :, start : start + headDim]'
    new: x[:, :, n::n_heads]
- exercise: split_heads
  file: attention.py
  kind: crash
  what: True division gives float slice bounds.
  bugs:
  - old: headDim = D // n_heads
    new: headDim = D / n_heads
- exercise: merge_heads
  file: attention.py
  kind: slip
  what: Permutes the head axis to the end.
  bugs:
  - old: permute(0, 2, 1, 3)
    new: permute(0, 2, 3, 1)
- exercise: merge_heads
  file: attention.py
  kind: idea
  what: Reshapes without moving the head axis.
  bugs:
  - old: x = x.permute(0, 2, 1, 3)
    new: pass
- exercise: merge_heads
  file: attention.py
  kind: crash
  what: Drops the result of contiguous, so view fails.
  bugs:
  - old: x = x.contiguous()
    new: x.contiguous()
- exercise: MultiHeadAttention
  file: attention.py
  kind: slip
  what: Makes the values with k_proj.
  bugs:
  - old: proj(self.v_proj, context)
    new: proj(self.k_proj, context)
- exercise: MultiHeadAttention
  file: attention.py
  kind: slip
  what: Splits by the head width, and does not pass the mask.
  bugs:
  - old: split_heads(tmp, self.numHeads)
    new: split_heads(tmp, self.d_head)
  - old: V, mask=mask)
    new: V)
- exercise: MultiHeadAttention
  file: attention.py
  kind: idea
  what: Scales by the model width as well, and adds a residual connection.
  bugs:
  - old: Q = proj(self.q_proj, x)
    new: Q = proj(self.q_proj, x) / math.sqrt(self.d_model)
  - old: y = self.out_proj(y)
    new: y = x + self.out_proj(y)
- exercise: MultiHeadAttention
  file: attention.py
  kind: idea
  what: Merges the heads with a plain reshape.
  bugs:
  - old: y = merge_heads(y)
    new: y = y.reshape(x.shape)
- exercise: MultiHeadAttention
  file: attention.py
  kind: crash
  what: Does not unpack the output and the weights.
  bugs:
  - old: y, attn_w =
    new: y =
- exercise: MultiHeadAttention
  file: attention.py
  kind: subtle
  what: Squeezes the merged heads, losing a batch axis of size 1.
  bugs:
  - old: y = merge_heads(y)
    new: y = merge_heads(y).squeeze(0)
- exercise: MultiHeadAttention
  file: attention.py
  kind: subtle
  what: Adds a head axis to every 3-axis mask, though an (N, T, S) mask already broadcasts.
  bugs:
  - old: mask=mask)
    new: mask=mask.unsqueeze(1) if mask is not None and mask.dim() == 3 else mask)
- exercise: sinusoidal_encoding
  file: positional.py
  kind: slip
  what: Base 1000.
  bugs:
  - old: np.power(10000,
    new: np.power(1000,
- exercise: sinusoidal_encoding
  file: positional.py
  kind: slip
  what: Leaves the 2 out of the exponent, and counts positions from 1.
  bugs:
  - old: 10000, 2 * i / d_model
    new: 10000, i / d_model
  - old: np.arange(n_positions)
    new: np.arange(1, n_positions + 1)
- exercise: sinusoidal_encoding
  file: positional.py
  kind: idea
  what: Gives the cosine column its own, different frequency.
  bugs:
  - old: np.cos(a)
    new: np.cos(get_angle(pos_list, i + 0.5))
- exercise: sinusoidal_encoding
  file: positional.py
  kind: crash
  what: Passes the shape to np.zeros as two arguments.
  bugs:
  - old: np.zeros((n_positions, d_model))
    new: np.zeros(n_positions, d_model)
- exercise: sinusoidal_encoding
  file: positional.py
  kind: subtle
  what: Drops the result of .to(device).
  bugs:
  - old: PE = PE.to(device)
    new: PE.to(device)
- exercise: apply_rope
  file: positional.py
  kind: slip
  what: Wrong sign in the second component.
  bugs:
  - old: x1 * Sin + x2 * Cos
    new: x1 * Sin - x2 * Cos
- exercise: apply_rope
  file: positional.py
  kind: slip
  what: Frequencies are not inverted, and the pair is stacked on the wrong axis.
  bugs:
  - old: 1.0 / (base **
    new: 1.0 * (base **
  - old: '[new1, new2], dim=-1'
    new: '[new1, new2], dim=-2'
- exercise: apply_rope
  file: positional.py
  kind: idea
  what: Concatenates the halves instead of interleaving them.
  bugs:
  - old: torch.stack([new1
    new: torch.cat([new1
- exercise: apply_rope
  file: positional.py
  kind: subtle
  what: Rounds the positions to the dtype of x, wrong in float16 at positions in the thousands.
  bugs:
  - old: positions.double()
    new: positions.to(x.dtype).double()
- exercise: apply_rope
  file: positional.py
  kind: subtle
  what: Hard-codes the base.
  bugs:
  - old: (base ** (torch
    new: (10000.0 ** (torch
- exercise: apply_rope
  file: positional.py
  kind: subtle
  what: Assumes that the positions are consecutive from the first.
  bugs:
  - old: positions.double()
    new: (positions[0] + torch.arange(T, device=x.device)).double()
- exercise: apply_rope
  file: positional.py
  kind: subtle
  what: Casts the cosines to float32, so a float16 x gives a float32 result.
  bugs:
  - old: torch.cos(theta).to(x.dtype)
    new: torch.cos(theta).float()
