right:
  layers.py: |
    """The small parts of a Transformer block, from plain tensor operations.

    Results have the input's device and dtype, and are differentiable in every floating tensor
    argument. Never modify an argument. Inputs need not be contiguous in memory.

    Not allowed in this file: torch's own norm layers, GELU and dropout, as modules or as functions.
    """

    import math

    import torch
    from torch import Tensor


    def layer_norm(x: Tensor, weight: Tensor, bias: Tensor, eps: float = 1e-5) -> Tensor:
        """Normalise x (..., D) over its last axis, then scale by weight (D,) and shift by bias (D,).

        Each vector of D features becomes (x - mean) / sqrt(variance + eps) * weight + bias, with its
        own mean and variance. The variance is divided by D, not by D - 1. x may have any number of
        leading axes, or none. About 3 lines.

        >>> y = layer_norm(torch.tensor([1.0, 2.0, 6.0]), torch.ones(3), torch.zeros(3))
        >>> [round(value, 3) for value in y.tolist()]
        [-0.926, -0.463, 1.389]
        """
        mean = x.mean(-1, keepdim=True)
        var = x.var(-1, keepdim=True, unbiased=False)
        std = torch.sqrt(var + eps)
        return weight * (x - mean) / std + bias


    def gelu(x: Tensor) -> Tensor:
        """Apply GELU to each entry of x, which has one or more axes.

        Use the exact form, x * (1 + erf(x / sqrt(2))) / 2, not an approximation with tanh or sigmoid.
        One line.

        >>> [round(value, 4) for value in gelu(torch.tensor([-1.0, 0.0, 2.0])).tolist()]
        [-0.1587, 0.0, 1.9545]
        """
        z = x / math.sqrt(2.0)
        Phi = 0.5 * (1.0 + torch.erf(z))  # normcdf(x)
        return x * Phi


    def feed_forward(x: Tensor, W1: Tensor, b1: Tensor, W2: Tensor, b2: Tensor) -> Tensor:
        """Send each position of x (..., D) on its own through two layers, and return (..., D).

        The result is gelu(x @ W1 + b1) @ W2 + b2, with your own gelu. The weights are laid out as
        (in, out): W1 (D, H), b1 (H,), W2 (H, D) and b2 (D,). x may have any number of leading axes, or
        none. About 2 lines.

        >>> W1, W2 = torch.tensor([[2.0, -1.0]]), torch.tensor([[1.0], [1.0]])
        >>> y = feed_forward(torch.tensor([[1.0]]), W1, torch.zeros(2), W2, torch.tensor([0.5]))
        >>> round(y.item(), 3)
        2.296
        """
        hidden = gelu(x @ W1 + b1)
        return hidden @ W2 + b2


    def dropout(x: Tensor, p: float, training: bool) -> Tensor:
        """In training, zero each entry of x with chance p and divide the others by 1 - p.

        x has one or more axes, and p is any number with 0 <= p < 1. Every entry gets its own
        independent draw, afresh in every call. When training is False, the result equals x. Any source
        of random numbers will do. About 4 lines.

        >>> sorted(set(dropout(torch.ones(1000), 0.2, training=True).tolist()))
        [0.0, 1.25]
        >>> dropout(torch.ones(3), 0.2, training=False).tolist()
        [1.0, 1.0, 1.0]
        """
        assert 0 <= p < 1
        # In this case, all elements are kept
        if not training or p == 0:
            return x
        noise = torch.rand(x.shape, device=x.device)
        mask = (noise >= p).to(x.dtype)
        return mask * x / (1.0 - p)
  transformer_block.py: |
    """The Transformer block, three ways.

    Build with nn.MultiheadAttention, nn.LayerNorm, nn.Linear, nn.GELU and nn.Dropout, not with your
    functions from layers.py. Keep torch's default for every setting that a docstring does not mention.
    The tests find your layers by their names.

    A block follows its input's device and dtype, honours train() and eval(), and never modifies an
    argument. Masks are boolean, True means blocked, and no mask blocks a whole row.

    Not allowed in this file: nn.Transformer and its encoder and decoder layers. Its mask generator is
    allowed.
    """

    import torch
    from torch import Tensor, nn


    class TransformerBlock(nn.Module):
        """A pre-norm block: self-attention, then a feed-forward layer, each with a residual connection.

        norm1 and norm2 are nn.LayerNorm. attn is a batch-first nn.MultiheadAttention with n_heads
        heads. ffn is a plain nn.Sequential, whose four layers are numbered and not named: Linear
        (d_model to d_ff), GELU, Dropout and Linear (d_ff to d_model). drop is an nn.Dropout. The rate
        `dropout` applies inside attn, inside ffn and in drop.

        First x becomes x + drop(attn(norm1(x))), where norm1(x) is the queries, the keys and the
        values. Then x becomes x + drop(ffn(norm2(x))). About 14 lines in all.

        >>> sum(parameter.numel() for parameter in TransformerBlock().parameters())
        3152384
        >>> TransformerBlock(8, 2, 32)(torch.ones(2, 3, 8)).shape
        torch.Size([2, 3, 8])
        """

        def __init__(
            self, d_model: int = 512, n_heads: int = 8, d_ff: int = 2048, dropout: float = 0.1
        ) -> None:
            super().__init__()
            self.norm1 = nn.LayerNorm(d_model)
            self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)
            self.norm2 = nn.LayerNorm(d_model)
            self.ffn = nn.Sequential(
                nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model)
            )
            self.drop = nn.Dropout(dropout)

        def forward(self, x: Tensor, attn_mask: Tensor | None = None) -> Tensor:
            """Map x (B, T, D) to (B, T, D).

            Where attn_mask (T, T) is True at [i, j], query i may not look at key j. Without a mask,
            every position sees every position.
            """
            h = self.norm1(x)
            a = self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)[0]
            x = x + self.drop(a)
            return x + self.drop(self.ffn(self.norm2(x)))


    class PostNormBlock(nn.Module):
        """A post-norm block: the norms come after the residual connections.

        The arguments and the layers norm1, attn, norm2, ffn and drop are those of TransformerBlock.

        First x becomes norm1(x + drop(attn(x))), where x is the queries, the keys and the values. Then
        x becomes norm2(x + drop(ffn(x))). About 13 lines in all.

        >>> sum(parameter.numel() for parameter in PostNormBlock().parameters())
        3152384
        >>> PostNormBlock(8, 2, 32)(torch.ones(2, 3, 8)).shape
        torch.Size([2, 3, 8])
        """

        def __init__(
            self, d_model: int = 512, n_heads: int = 8, d_ff: int = 2048, dropout: float = 0.1
        ) -> None:
            super().__init__()
            num_hiddens, ffn_num_hiddens = d_model, d_ff
            self.attn = nn.MultiheadAttention(num_hiddens, n_heads, dropout, batch_first=True)
            self.norm1 = nn.LayerNorm(num_hiddens)
            dense1 = nn.Linear(num_hiddens, ffn_num_hiddens)
            dense2 = nn.Linear(ffn_num_hiddens, num_hiddens)
            self.ffn = nn.Sequential(dense1, nn.GELU(), nn.Dropout(p=dropout), dense2)
            self.norm2 = nn.LayerNorm(num_hiddens)
            self.drop = nn.Dropout(p=dropout)

        def forward(self, x: Tensor, attn_mask: Tensor | None = None) -> Tensor:
            """Map x (B, T, D) to (B, T, D).

            Where attn_mask (T, T) is True at [i, j], query i may not look at key j. Without a mask,
            every position sees every position.
            """
            # Shape of x, Y and Z: (batch_size, num_steps, num_hiddens)
            X2, _ = self.attn(x, x, x, attn_mask=attn_mask)
            Y = self.norm1(x + self.drop(X2))
            Y2 = self.ffn(Y)
            Z = self.norm2(Y + self.drop(Y2))
            return Z


    def subsequent_mask(size):
        "Mask out subsequent positions."
        attn_shape = (size, size)
        future = torch.triu(torch.ones(attn_shape), diagonal=1).type(torch.uint8)
        return future == 1


    class DecoderBlock(nn.Module):
        """A pre-norm block that also reads a second sequence, the memory.

        The layers are norm1, self_attn, norm2, cross_attn, norm3, ffn and drop. The arguments, and the
        way each kind of layer is built, are those of TransformerBlock.

        There are three steps, and each turns x into x + drop(f(norm(x))). In the first, norm is norm1
        and f is self_attn, which is always causal: a position sees itself and the earlier ones. In the
        second, norm is norm2 and f is cross_attn, whose keys and values are the memory, not normalised
        here. In the third, norm is norm3 and f is ffn. About 22 lines in all.

        >>> sum(parameter.numel() for parameter in DecoderBlock().parameters())
        4204032
        >>> DecoderBlock(8, 2, 32)(torch.ones(2, 3, 8), torch.ones(2, 5, 8)).shape
        torch.Size([2, 3, 8])
        """

        def __init__(
            self, d_model: int = 512, n_heads: int = 8, d_ff: int = 2048, dropout: float = 0.1
        ) -> None:
            super().__init__()
            size, rate = d_model, dropout
            self.norm1 = nn.LayerNorm(size)
            self.self_attn = nn.MultiheadAttention(size, n_heads, dropout=rate, batch_first=True)
            self.norm2 = nn.LayerNorm(size)
            self.cross_attn = nn.MultiheadAttention(size, n_heads, batch_first=True, dropout=rate)
            self.norm3 = nn.LayerNorm(size)
            w_1, w_2 = nn.Linear(size, d_ff), nn.Linear(d_ff, size)
            self.ffn = nn.Sequential(w_1, nn.GELU(), nn.Dropout(rate), w_2)
            self.drop = nn.Dropout(rate)

        def forward(self, x: Tensor, memory: Tensor, memory_padding: Tensor | None = None) -> Tensor:
            """Map x (B, T, D) to (B, T, D), reading memory (B, S, D). The tests go up to T = 100.

            Where memory_padding (B, S) is True, no query of that sample may look at that position of
            the memory. Without it, the whole memory is visible.
            """
            m = memory
            tgt_mask = subsequent_mask(x.size(1)).to(x.device)

            tgt = self.norm1(x)
            attended, _ = self.self_attn(tgt, tgt, tgt, attn_mask=tgt_mask)
            x = x + self.drop(attended)

            query = self.norm2(x)
            read, _ = self.cross_attn(query, m, m, key_padding_mask=memory_padding)
            x = x + self.drop(read)

            fed = self.ffn(self.norm3(x))
            return x + self.drop(fed)
wrong:
- exercise: layer_norm
  file: layers.py
  kind: slip
  what: Keeps torch's unbiased variance.
  bugs:
  - old: ', unbiased=False'
    new: ''
- exercise: layer_norm
  file: layers.py
  kind: slip
  what: Takes the mean over the batch, and subtracts the bias.
  bugs:
  - old: x.mean(-1,
    new: x.mean(0,
  - old: std + bias
    new: std - bias
- exercise: layer_norm
  file: layers.py
  kind: idea
  what: Adds the bias before the scale.
  bugs:
  - old: weight * (x - mean) / std + bias
    new: weight * ((x - mean) / std + bias)
- exercise: layer_norm
  file: layers.py
  kind: slip
  what: Takes std for var and then the root again.
  bugs:
  - old: x.var(
    new: x.std(
- exercise: layer_norm
  file: layers.py
  kind: crash
  what: Forgets keepdim in the mean.
  bugs:
  - old: x.mean(-1, keepdim=True)
    new: x.mean(-1)
- exercise: layer_norm
  file: layers.py
  kind: subtle
  what: Adds eps outside the root as the book does; wrong for tiny variances.
  bugs:
  - old: torch.sqrt(var + eps)
    new: torch.sqrt(var) + eps
- exercise: layer_norm
  file: layers.py
  kind: subtle
  what: Uses E[x^2] - mean^2, which cancels when the mean is large.
  bugs:
  - old: x.var(-1, keepdim=True, unbiased=False)
    new: (x * x).mean(-1, keepdim=True) - mean * mean
- exercise: layer_norm
  file: layers.py
  kind: subtle
  what: Hard-codes the default eps.
  bugs:
  - old: var + eps
    new: var + 1e-5
- exercise: gelu
  file: layers.py
  kind: slip
  what: Multiplies by the root of 2.
  bugs:
  - old: x / math.sqrt(2.0)
    new: x * math.sqrt(2.0)
- exercise: gelu
  file: layers.py
  kind: idea
  what: Returns the share alone.
  bugs:
  - old: return x * Phi
    new: return Phi
- exercise: gelu
  file: layers.py
  kind: slip
  what: Divides by 2 instead of its root, and misplaces the brackets.
  bugs:
  - old: math.sqrt(2.0)
    new: '2.0'
  - old: 0.5 * (1.0 + torch.erf(z))
    new: 0.5 * 1.0 + torch.erf(z)
- exercise: gelu
  file: layers.py
  kind: crash
  what: Calls math.erf on a tensor.
  bugs:
  - old: torch.erf
    new: math.erf
- exercise: feed_forward
  file: layers.py
  kind: slip
  what: Adds the first bias after the GELU.
  bugs:
  - old: hidden = gelu(x @ W1 + b1)
    new: hidden = gelu(x @ W1) + b1
- exercise: feed_forward
  file: layers.py
  kind: idea
  what: Uses ReLU, and activates the output too.
  bugs:
  - old: hidden = gelu(
    new: hidden = torch.relu(
  - old: hidden @ W2 + b2
    new: gelu(hidden @ W2 + b2)
- exercise: feed_forward
  file: layers.py
  kind: crash
  what: Transposes W2 as if it were nn.Linear's weight.
  bugs:
  - old: hidden @ W2
    new: hidden @ W2.T
- exercise: feed_forward
  file: layers.py
  kind: subtle
  what: Uses einsum with fixed batch and time axes.
  bugs:
  - old: hidden @ W2
    new: torch.einsum("bth,hd->btd", hidden, W2)
- exercise: dropout
  file: layers.py
  kind: slip
  what: Draws from a normal distribution.
  bugs:
  - old: torch.rand(
    new: torch.randn(
- exercise: dropout
  file: layers.py
  kind: idea
  what: Does not rescale, and also drops in evaluation.
  bugs:
  - old: x / (1.0 - p)
    new: x
  - old: not training or p == 0
    new: p == 0
- exercise: dropout
  file: layers.py
  kind: slip
  what: Keeps with chance p.
  bugs:
  - old: noise >= p
    new: noise < p
- exercise: dropout
  file: layers.py
  kind: idea
  what: Draws one mask for the features and shares it among all rows.
  bugs:
  - old: torch.rand(x.shape,
    new: torch.rand(x.shape[-1],
- exercise: dropout
  file: layers.py
  kind: subtle
  what: Makes the mask float32 as d2l does, so float16 comes back as float32.
  bugs:
  - old: .to(x.dtype)
    new: .float()
- exercise: dropout
  file: layers.py
  kind: subtle
  what: Draws whole percents, so a rate below 0.01 is wrong.
  bugs:
  - old: torch.rand(x.shape, device=x.device)
    new: torch.randint(100, x.shape, device=x.device) / 100
- exercise: TransformerBlock
  file: transformer_block.py
  kind: slip
  what: Forgets batch_first.
  bugs:
  - old: dropout=dropout, batch_first=True
    new: dropout=dropout
- exercise: TransformerBlock
  file: transformer_block.py
  kind: idea
  what: Adds the attention to the normalised input.
  bugs:
  - old: x = x + self.drop(a)
    new: x = h + self.drop(a)
- exercise: TransformerBlock
  file: transformer_block.py
  kind: slip
  what: Uses norm1 twice, and gives the attention no dropout.
  bugs:
  - old: self.ffn(self.norm2(x))
    new: self.ffn(self.norm1(x))
  - old: 'dropout=dropout, '
    new: ''
- exercise: TransformerBlock
  file: transformer_block.py
  kind: idea
  what: Normalises only the queries, and drops the residual along with the sublayer.
  bugs:
  - old: (h, h, h,
    new: (h, x, x,
  - old: x + self.drop(a)
    new: self.drop(x + a)
- exercise: TransformerBlock
  file: transformer_block.py
  kind: crash
  what: Keeps the pair that the attention returns.
  bugs:
  - old: need_weights=False)[0]
    new: need_weights=False)
- exercise: TransformerBlock
  file: transformer_block.py
  kind: subtle
  what: Hard-codes the default rate in drop.
  bugs:
  - old: self.drop = nn.Dropout(dropout)
    new: self.drop = nn.Dropout(0.1)
- exercise: TransformerBlock
  file: transformer_block.py
  kind: subtle
  what: Passes is_causal whenever there is a mask, so any other mask is treated as causal.
  bugs:
  - old: need_weights=False
    new: need_weights=False, is_causal=attn_mask is not None
- exercise: PostNormBlock
  file: transformer_block.py
  kind: slip
  what: Takes the second residual from x.
  bugs:
  - old: self.norm2(Y +
    new: self.norm2(x +
- exercise: PostNormBlock
  file: transformer_block.py
  kind: idea
  what: Normalises the sublayer's output before the addition.
  bugs:
  - old: self.norm1(x + self.drop(X2))
    new: x + self.norm1(self.drop(X2))
- exercise: PostNormBlock
  file: transformer_block.py
  kind: slip
  what: Keeps d2l's ReLU, and forgets the last dropout.
  bugs:
  - old: dense1, nn.GELU()
    new: dense1, nn.ReLU()
  - old: self.drop(Y2)
    new: Y2
- exercise: PostNormBlock
  file: transformer_block.py
  kind: crash
  what: Passes the mask by position, where it is taken for key_padding_mask.
  bugs:
  - old: x, x, attn_mask=attn_mask
    new: x, x, attn_mask
- exercise: PostNormBlock
  file: transformer_block.py
  kind: subtle
  what: Fixes the inner width at four times the model width.
  bugs:
  - old: = d_model, d_ff
    new: = d_model, 4 * d_model
- exercise: DecoderBlock
  file: transformer_block.py
  kind: idea
  what: Keeps the book's == 0, so the past is blocked.
  bugs:
  - old: future == 1
    new: future == 0
- exercise: DecoderBlock
  file: transformer_block.py
  kind: idea
  what: Normalises the memory.
  bugs:
  - old: m = memory
    new: m = self.norm2(memory)
- exercise: DecoderBlock
  file: transformer_block.py
  kind: slip
  what: Reads the memory with self_attn, and reuses norm2.
  bugs:
  - old: self.cross_attn(query
    new: self.self_attn(query
  - old: self.norm3(x)
    new: self.norm2(x)
- exercise: DecoderBlock
  file: transformer_block.py
  kind: slip
  what: Lets each position see the next one.
  bugs:
  - old: diagonal=1
    new: diagonal=2
- exercise: DecoderBlock
  file: transformer_block.py
  kind: idea
  what: Returns a float mask of ones, and ignores the memory's padding.
  bugs:
  - old: future == 1
    new: future.float()
  - old: ', key_padding_mask=memory_padding'
    new: ''
- exercise: DecoderBlock
  file: transformer_block.py
  kind: crash
  what: Sizes the causal mask by the batch.
  bugs:
  - old: x.size(1)
    new: x.size(0)
- exercise: DecoderBlock
  file: transformer_block.py
  kind: subtle
  what: Builds an additive float32 mask, which does not suit an x of another dtype.
  bugs:
  - old: future == 1
    new: torch.zeros(attn_shape).masked_fill(future == 1, float("-inf"))
