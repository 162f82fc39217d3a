right:
  layers.py: |
    """The small parts of a Transformer block, from plain tensor operations.

    Results have the input's device and dtype, and are differentiable in every floating tensor
    argument. Never modify an argument. Inputs need not be contiguous in memory.

    Not allowed in this file: torch's own norm layers, GELU and dropout, as modules or as functions.
    """

    import math

    import torch
    import torch.nn.functional as F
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
        D = x.shape[-1]
        mu = x.mean(dim=-1, keepdim=True)
        diff = x - mu
        Var = (diff**2).sum(dim=-1, keepdim=True) / D  # D-1 아님!
        std = torch.sqrt(Var + eps)
        x = diff / std
        # print(x.mean(), x.std())
        x = x * weight + bias
        return x


    def gelu(x: Tensor) -> Tensor:
        """Apply GELU to each entry of x, which has one or more axes.

        Use the exact form, x * (1 + erf(x / sqrt(2))) / 2, not an approximation with tanh or sigmoid.
        One line.

        >>> [round(value, 4) for value in gelu(torch.tensor([-1.0, 0.0, 2.0])).tolist()]
        [-0.1587, 0.0, 1.9545]
        """
        def Phi(z):  # 표준정규분포 cdf
            return 0.5 * (1.0 + torch.erf(z / math.sqrt(2.0)))

        share = Phi(x)
        return x * share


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
        origShape = x.shape
        x = x.reshape(-1, origShape[-1])  # 2차원으로 펴기
        out = torch.mm(x, W1) + b1
        out = gelu(out)
        out = F.linear(out, W2.t(), b2)
        return out.reshape(origShape)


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
        if training == False or p == 0:
            return x
        keep_prob = 1 - p
        r = torch.rand(x.shape, device=x.device)
        keepMask = (r >= p).to(x.dtype)
        # print(keepMask.mean())
        y = x * keepMask
        y = y / keep_prob
        return y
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
                nn.Linear(d_model, d_ff),
                nn.GELU(),
                nn.Dropout(dropout),
                nn.Linear(d_ff, d_model),
            )
            self.drop = nn.Dropout(p=dropout)

        def forward(self, x: Tensor, attn_mask: Tensor | None = None) -> Tensor:
            """Map x (B, T, D) to (B, T, D).

            Where attn_mask (T, T) is True at [i, j], query i may not look at key j. Without a mask,
            every position sees every position.
            """
            # 1) attention
            residual = x
            out = self.norm1(x)
            out, _ = self.attn(out, out, out, attn_mask=attn_mask)
            x = residual + self.drop(out)
            # 2) feed forward
            residual = x
            out = self.norm2(x)
            out = self.ffn(out)
            out = self.drop(out)
            # print(out.shape)
            return out + residual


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
            dim, dropRate = d_model, dropout
            self.attn = nn.MultiheadAttention(embed_dim=dim, num_heads=n_heads, dropout=dropRate, batch_first=True)
            fc1 = nn.Linear(dim, d_ff)
            fc2 = nn.Linear(d_ff, dim)
            act = nn.GELU()
            self.ffn = nn.Sequential(fc1, act, nn.Dropout(dropRate), fc2)
            self.norm1, self.norm2 = nn.LayerNorm(dim), nn.LayerNorm(dim)
            self.drop = nn.Dropout(dropRate)

        def forward(self, x: Tensor, attn_mask: Tensor | None = None) -> Tensor:
            """Map x (B, T, D) to (B, T, D).

            Where attn_mask (T, T) is True at [i, j], query i may not look at key j. Without a mask,
            every position sees every position.
            """
            def add_and_norm(inp, sub_out, ln):
                summed = inp + self.drop(sub_out)
                return ln(summed)

            attnOut = self.attn(query=x, key=x, value=x, attn_mask=attn_mask, need_weights=True)[0]
            x2 = add_and_norm(x, attnOut, self.norm1)
            ff_out = self.ffn(x2)
            x3 = add_and_norm(x2, ff_out, self.norm2)
            return x3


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
            def make_attn():
                return nn.MultiheadAttention(d_model, n_heads, dropout, batch_first=True)

            self.nHead = n_heads
            self.norm1 = nn.LayerNorm(normalized_shape=d_model)
            self.self_attn = make_attn()
            self.norm2 = nn.LayerNorm(normalized_shape=d_model)
            self.cross_attn = make_attn()
            self.norm3 = nn.LayerNorm(normalized_shape=d_model)
            layers = [nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(p=dropout), nn.Linear(d_ff, d_model)]
            self.ffn = nn.Sequential(*layers)
            self.drop = nn.Dropout(dropout)

        def forward(self, x: Tensor, memory: Tensor, memory_padding: Tensor | None = None) -> Tensor:
            """Map x (B, T, D) to (B, T, D), reading memory (B, S, D). The tests go up to T = 100.

            Where memory_padding (B, S) is True, no query of that sample may look at that position of
            the memory. Without it, the whole memory is visible.
            """
            bsz, tgtLen, _ = x.shape
            # 미래 단어 못 보게 (True = 가림)
            look_ahead = torch.triu(torch.ones(tgtLen, tgtLen, device=x.device), diagonal=1).bool()

            h = self.norm1(x)
            sa, w1 = self.self_attn(h, h, h, attn_mask=look_ahead)
            x = x + self.drop(sa)

            h = self.norm2(x)
            ca, w2 = self.cross_attn(h, memory, memory, key_padding_mask=memory_padding)
            x = x + self.drop(ca)
            # print(w1.shape, w2.shape)

            x = x + self.drop(self.ffn(self.norm3(x)))
            return x
wrong:
- exercise: layer_norm
  file: layers.py
  kind: slip
  what: Takes the mean over the first axis.
  bugs:
  - old: x.mean(dim=-1,
    new: x.mean(dim=0,
- exercise: layer_norm
  file: layers.py
  kind: slip
  what: Divides by D - 1, and subtracts the bias.
  bugs:
  - old: keepdim=True) / D
    new: keepdim=True) / (D - 1)
  - old: x = x * weight + bias
    new: x = x * weight - bias
- exercise: layer_norm
  file: layers.py
  kind: idea
  what: Shifts before scaling.
  bugs:
  - old: x = x * weight + bias
    new: x = (x + bias) * weight
- exercise: layer_norm
  file: layers.py
  kind: idea
  what: Divides by the variance.
  bugs:
  - old: torch.sqrt(Var + eps)
    new: Var + eps
- exercise: layer_norm
  file: layers.py
  kind: crash
  what: Calls math.sqrt on a tensor.
  bugs:
  - old: torch.sqrt(Var
    new: math.sqrt(Var
- exercise: layer_norm
  file: layers.py
  kind: subtle
  what: Adds eps outside the root, which shows at a tiny scale or a large eps.
  bugs:
  - old: torch.sqrt(Var + eps)
    new: torch.sqrt(Var) + eps
- exercise: layer_norm
  file: layers.py
  kind: subtle
  what: Hard-codes eps.
  bugs:
  - old: (Var + eps)
    new: (Var + 1e-5)
- exercise: layer_norm
  file: layers.py
  kind: subtle
  what: Mean of squares minus squared mean, which cancels when the mean is large.
  bugs:
  - old: (diff**2).sum(dim=-1, keepdim=True) / D
    new: (x**2).sum(dim=-1, keepdim=True) / D - mu**2
- exercise: gelu
  file: layers.py
  kind: slip
  what: Multiplies by the root of 2.
  bugs:
  - old: z / math.sqrt(2.0)
    new: z * math.sqrt(2.0)
- exercise: gelu
  file: layers.py
  kind: slip
  what: Misplaces the bracket, and adds the share.
  bugs:
  - old: 0.5 * (1.0 + torch.erf(z / math.sqrt(2.0)))
    new: 0.5 * 1.0 + torch.erf(z / math.sqrt(2.0))
  - old: return x * share
    new: return x + share
- exercise: gelu
  file: layers.py
  kind: idea
  what: Uses the sigmoid approximation.
  bugs:
  - old: Phi(x)
    new: torch.sigmoid(1.702 * x)
- exercise: gelu
  file: layers.py
  kind: crash
  what: Calls math.erf on a tensor.
  bugs:
  - old: torch.erf(
    new: math.erf(
- exercise: feed_forward
  file: layers.py
  kind: slip
  what: Forgets the second bias.
  bugs:
  - old: W2.t(), b2)
    new: W2.t())
- exercise: feed_forward
  file: layers.py
  kind: idea
  what: Uses ReLU.
  bugs:
  - old: out = gelu(out)
    new: out = F.relu(out)
- exercise: feed_forward
  file: layers.py
  kind: idea
  what: Leaves out the first bias, and applies GELU after the second layer too.
  bugs:
  - old: torch.mm(x, W1) + b1
    new: torch.mm(x, W1)
  - old: F.linear(out, W2.t(), b2)
    new: gelu(F.linear(out, W2.t(), b2))
- exercise: feed_forward
  file: layers.py
  kind: crash
  what: Gives F.linear an (in, out) weight.
  bugs:
  - old: W2.t()
    new: W2
- exercise: feed_forward
  file: layers.py
  kind: subtle
  what: Flattens with view, which fails on a non-contiguous x.
  bugs:
  - old: x.reshape(-1,
    new: x.view(-1,
- exercise: dropout
  file: layers.py
  kind: slip
  what: Keeps with chance p.
  bugs:
  - old: (r >= p)
    new: (r < p)
- exercise: dropout
  file: layers.py
  kind: slip
  what: Draws normal numbers, and multiplies by the keep chance.
  bugs:
  - old: torch.rand(
    new: torch.randn(
  - old: y / keep_prob
    new: y * keep_prob
- exercise: dropout
  file: layers.py
  kind: idea
  what: Shares one mask over all leading axes.
  bugs:
  - old: torch.rand(x.shape,
    new: torch.rand(x.shape[-1],
- exercise: dropout
  file: layers.py
  kind: idea
  what: Drops in evaluation too, and does not rescale.
  bugs:
  - old: 'if training == False or p == 0:'
    new: 'if p == 0:'
  - old: y = y / keep_prob
    new: pass
- exercise: dropout
  file: layers.py
  kind: subtle
  what: The mask is float32, so float16 gives float32.
  bugs:
  - old: (r >= p).to(x.dtype)
    new: (r >= p).float()
- exercise: dropout
  file: layers.py
  kind: subtle
  what: Draws whole percentages, wrong for a p such as 0.002.
  bugs:
  - old: torch.rand(x.shape, device=x.device)
    new: torch.randint(0, 100, x.shape, device=x.device) / 100
- exercise: TransformerBlock
  file: transformer_block.py
  kind: slip
  what: Uses norm1 twice.
  bugs:
  - old: out = self.norm2(x)
    new: out = self.norm1(x)
- exercise: TransformerBlock
  file: transformer_block.py
  kind: slip
  what: Forgets batch_first, and does not pass the mask.
  bugs:
  - old: dropout=dropout, batch_first=True
    new: dropout=dropout
  - old: out, out, out, attn_mask=attn_mask
    new: out, out, out
- exercise: TransformerBlock
  file: transformer_block.py
  kind: slip
  what: Leaves the inner dropout at its default rate.
  bugs:
  - old: nn.Dropout(dropout),
    new: nn.Dropout(),
- exercise: TransformerBlock
  file: transformer_block.py
  kind: idea
  what: Normalises only the queries.
  bugs:
  - old: self.attn(out, out, out,
    new: self.attn(out, x, x,
- exercise: TransformerBlock
  file: transformer_block.py
  kind: idea
  what: Adds the residual to the normalised input, and has no dropout on the second sublayer.
  bugs:
  - old: x = residual + self.drop(out)
    new: x = self.norm1(x) + self.drop(out)
  - old: out = self.drop(out)
    new: pass
- exercise: TransformerBlock
  file: transformer_block.py
  kind: crash
  what: Does not unpack the result of attention.
  bugs:
  - old: out, _ = self.attn
    new: out = self.attn
- exercise: TransformerBlock
  file: transformer_block.py
  kind: subtle
  what: Hard-codes the attention dropout at the default 0.1.
  bugs:
  - old: n_heads, dropout=dropout,
    new: n_heads, dropout=0.1,
- exercise: TransformerBlock
  file: transformer_block.py
  kind: subtle
  what: Treats any mask as causal with the is_causal hint.
  bugs:
  - old: out, out, out, attn_mask=attn_mask
    new: out, out, out, attn_mask=attn_mask, need_weights=False, is_causal=attn_mask is not None
- exercise: PostNormBlock
  file: transformer_block.py
  kind: slip
  what: The second residual comes from the block input.
  bugs:
  - old: add_and_norm(x2, ff_out
    new: add_and_norm(x, ff_out
- exercise: PostNormBlock
  file: transformer_block.py
  kind: slip
  what: Uses ReLU, and feeds the block input to ffn.
  bugs:
  - old: act = nn.GELU()
    new: act = nn.ReLU()
  - old: self.ffn(x2)
    new: self.ffn(x)
- exercise: PostNormBlock
  file: transformer_block.py
  kind: idea
  what: Applies dropout to the whole sum.
  bugs:
  - old: inp + self.drop(sub_out)
    new: self.drop(inp + sub_out)
- exercise: PostNormBlock
  file: transformer_block.py
  kind: idea
  what: Shares one norm between both places, and has no attention dropout.
  bugs:
  - old: self.norm1, self.norm2 = nn.LayerNorm(dim), nn.LayerNorm(dim)
    new: self.norm1 = self.norm2 = nn.LayerNorm(dim)
  - old: 'dropout=dropRate, '
    new: ''
- exercise: PostNormBlock
  file: transformer_block.py
  kind: crash
  what: Passes the GELU class, not an instance.
  bugs:
  - old: act = nn.GELU()
    new: act = nn.GELU
- exercise: PostNormBlock
  file: transformer_block.py
  kind: subtle
  what: Squeezes the result, losing the batch axis when B is 1.
  bugs:
  - old: return x3
    new: return x3.squeeze(0)
- exercise: DecoderBlock
  file: transformer_block.py
  kind: slip
  what: The causal mask shows the next token.
  bugs:
  - old: diagonal=1
    new: diagonal=2
- exercise: DecoderBlock
  file: transformer_block.py
  kind: slip
  what: Calls self_attn for the cross-attention, and uses norm2 in the third step.
  bugs:
  - old: w2 = self.cross_attn(
    new: w2 = self.self_attn(
  - old: self.norm3(x)
    new: self.norm2(x)
- exercise: DecoderBlock
  file: transformer_block.py
  kind: slip
  what: Leaves the causal mask floating, so it blocks nothing.
  bugs:
  - old: diagonal=1).bool()
    new: diagonal=1)
- exercise: DecoderBlock
  file: transformer_block.py
  kind: idea
  what: Normalises the memory.
  bugs:
  - old: (h, memory, memory,
    new: (h, self.norm2(memory), self.norm2(memory),
- exercise: DecoderBlock
  file: transformer_block.py
  kind: idea
  what: The self-attention is not causal, and the memory padding is ignored.
  bugs:
  - old: h, h, h, attn_mask=look_ahead
    new: h, h, h
  - old: ', key_padding_mask=memory_padding'
    new: ''
- exercise: DecoderBlock
  file: transformer_block.py
  kind: crash
  what: Passes the padding as attn_mask.
  bugs:
  - old: key_padding_mask=memory_padding
    new: attn_mask=memory_padding
- exercise: DecoderBlock
  file: transformer_block.py
  kind: subtle
  what: Cuts the causal mask from a table of 64 positions.
  bugs:
  - old: torch.ones(tgtLen, tgtLen, device=x.device)
    new: torch.ones(64, 64, device=x.device)[:tgtLen, :tgtLen]
- exercise: DecoderBlock
  file: transformer_block.py
  kind: subtle
  what: Builds a float32 additive causal mask, which fails with a float16 x.
  bugs:
  - old: torch.triu(torch.ones(tgtLen, tgtLen, device=x.device), diagonal=1).bool()
    new: nn.Transformer.generate_square_subsequent_mask(tgtLen, device=x.device)
