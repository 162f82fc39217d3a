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
        mu = x.mean(dim=-1, keepdim=True)
        xmu = x - mu
        var = xmu.pow(2).mean(dim=-1, keepdim=True)
        inv_std = torch.rsqrt(var + eps)
        x_hat = xmu * inv_std
        out = x_hat * weight + bias
        return out


    def gelu(x: Tensor) -> Tensor:
        """Apply GELU to each entry of x, which has one or more axes.

        Use the exact form, x * (1 + erf(x / sqrt(2))) / 2, not an approximation with tanh or sigmoid.
        One line.

        >>> [round(value, 4) for value in gelu(torch.tensor([-1.0, 0.0, 2.0])).tolist()]
        [-0.1587, 0.0, 1.9545]
        """
        t = x / math.sqrt(2)
        t = torch.erf(t)
        P = (1 + t) / 2  # Phi(x)
        return x * P


    def _affine(inputs, w, b):
        y = torch.einsum("...i,io->...o", inputs, w)
        return y + b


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
        hidden_states = _affine(x, W1, b1)
        hidden_states = gelu(hidden_states)
        output = _affine(hidden_states, W2, b2)
        return output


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
        if training == False:
            return x
        random_numbers = torch.rand(x.shape, device=x.device)
        keep = random_numbers >= p
        result = x * keep
        result = result / (1 - p)
        return result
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
            residual = x
            normed = self.norm1(x)
            attn_output, _ = self.attn(normed, normed, normed, attn_mask=attn_mask)
            hidden_states = residual + self.drop(attn_output)

            residual = hidden_states
            hidden_states = self.norm2(hidden_states)
            mlp_output = self.ffn(hidden_states)
            return residual + self.drop(mlp_output)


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
            d, p = d_model, dropout
            self.attn = nn.MultiheadAttention(d, n_heads, p, batch_first=True)
            self.norm1 = nn.LayerNorm(d)
            f = [nn.Linear(d, d_ff), nn.GELU(), nn.Dropout(p), nn.Linear(d_ff, d)]
            self.ffn = nn.Sequential(*f)
            self.norm2 = nn.LayerNorm(d)
            self.drop = nn.Dropout(p)

        def forward(self, x: Tensor, attn_mask: Tensor | None = None) -> Tensor:
            """Map x (B, T, D) to (B, T, D).

            Where attn_mask (T, T) is True at [i, j], query i may not look at key j. Without a mask,
            every position sees every position.
            """
            y = self.attn(x, x, x, attn_mask=attn_mask)[0]
            x = x + self.drop(y)
            x = self.norm1(x)
            y = self.ffn(x)
            y = self.drop(y)
            x = self.norm2(x + y)
            return x


    def _build_attention(embed_dim, num_heads, rate):
        return nn.MultiheadAttention(embed_dim, num_heads, dropout=rate, batch_first=True)


    def _make_causal_mask(size, device):
        ones = torch.ones(size, size, dtype=torch.bool, device=device)
        return ones.triu(diagonal=1)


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
            self.norm1 = nn.LayerNorm(d_model)
            self.self_attn = _build_attention(d_model, n_heads, dropout)
            self.norm2 = nn.LayerNorm(d_model)
            self.cross_attn = _build_attention(d_model, n_heads, dropout)
            self.norm3 = nn.LayerNorm(d_model)
            up_proj = nn.Linear(d_model, d_ff)
            down_proj = nn.Linear(d_ff, d_model)
            self.ffn = nn.Sequential(up_proj, nn.GELU(), nn.Dropout(dropout), down_proj)
            self.drop = nn.Dropout(dropout)

        def forward(self, x: Tensor, memory: Tensor, memory_padding: Tensor | None = None) -> Tensor:
            """Map x (B, T, D) to (B, T, D), reading memory (B, S, D). The tests go up to T = 100.

            Where memory_padding (B, S) is True, no query of that sample may look at that position of
            the memory. Without it, the whole memory is visible.
            """
            tgt_len = x.size(1)
            causal = _make_causal_mask(tgt_len, x.device)

            # 1. self attention
            h = self.norm1(x)
            self_out, _ = self.self_attn(h, h, h, attn_mask=causal)
            x = x + self.drop(self_out)

            # 2. cross attention
            h = self.norm2(x)
            cross_out, _ = self.cross_attn(h, memory, memory, key_padding_mask=memory_padding)
            x = x + self.drop(cross_out)

            # 3. feed forward
            ffn_out = self.ffn(self.norm3(x))
            x = x + self.drop(ffn_out)
            return x
wrong:
- exercise: layer_norm
  file: layers.py
  kind: slip
  what: Divides by the standard deviation's inverse.
  bugs:
  - old: xmu * inv_std
    new: xmu / inv_std
- exercise: layer_norm
  file: layers.py
  kind: idea
  what: Uses torch's default variance, divided by D - 1.
  bugs:
  - old: xmu.pow(2).mean(dim=-1, keepdim=True)
    new: x.var(dim=-1, keepdim=True)
- exercise: layer_norm
  file: layers.py
  kind: idea
  what: Takes the mean over the batch as in batch norm, and shifts before scaling.
  bugs:
  - old: x.mean(dim=-1,
    new: x.mean(dim=0,
  - old: x_hat * weight + bias
    new: (x_hat + bias) * weight
- exercise: layer_norm
  file: layers.py
  kind: slip
  what: Sums the squares, and forgets the bias.
  bugs:
  - old: .pow(2).mean(
    new: .pow(2).sum(
  - old: x_hat * weight + bias
    new: x_hat * weight
- exercise: layer_norm
  file: layers.py
  kind: crash
  what: Forgets keepdim for the mean.
  bugs:
  - old: x.mean(dim=-1, keepdim=True)
    new: x.mean(dim=-1)
- exercise: layer_norm
  file: layers.py
  kind: subtle
  what: Adds eps outside the root; wrong at a tiny variance or a large eps.
  bugs:
  - old: torch.rsqrt(var + eps)
    new: 1 / (var.sqrt() + eps)
- exercise: layer_norm
  file: layers.py
  kind: subtle
  what: Hard-codes eps.
  bugs:
  - old: var + eps
    new: var + 1e-5
- exercise: layer_norm
  file: layers.py
  kind: subtle
  what: Variance as E[x^2] - mean^2, which cancels when the mean is large.
  bugs:
  - old: xmu.pow(2).mean(dim=-1, keepdim=True)
    new: x.pow(2).mean(dim=-1, keepdim=True) - mu**2
- exercise: gelu
  file: layers.py
  kind: slip
  what: Gives erf the unscaled x.
  bugs:
  - old: torch.erf(t)
    new: torch.erf(x)
- exercise: gelu
  file: layers.py
  kind: slip
  what: Forgets the root and the brackets.
  bugs:
  - old: math.sqrt(2)
    new: '2'
  - old: (1 + t) / 2
    new: 1 + t / 2
- exercise: gelu
  file: layers.py
  kind: idea
  what: Returns the share alone.
  bugs:
  - old: return x * P
    new: return P
- exercise: gelu
  file: layers.py
  kind: subtle
  what: A one-element float32 tensor for the root promotes float16.
  bugs:
  - old: math.sqrt(2)
    new: torch.sqrt(torch.tensor([2.0], device=x.device))
- exercise: feed_forward
  file: layers.py
  kind: slip
  what: Throws away gelu's result.
  bugs:
  - old: hidden_states = gelu(hidden_states)
    new: gelu(hidden_states)
- exercise: feed_forward
  file: layers.py
  kind: idea
  what: Applies the activation after the second layer too.
  bugs:
  - old: return output
    new: return gelu(output)
- exercise: feed_forward
  file: layers.py
  kind: slip
  what: Uses ReLU and subtracts the bias.
  bugs:
  - old: gelu(hidden_states)
    new: torch.relu(hidden_states)
  - old: y + b
    new: y - b
- exercise: feed_forward
  file: layers.py
  kind: crash
  what: Takes the weights as (out, in).
  bugs:
  - old: '...i,io->...o'
    new: '...i,oi->...o'
- exercise: feed_forward
  file: layers.py
  kind: subtle
  what: The einsum needs exactly (B, T, D).
  bugs:
  - old: '...i,io->...o'
    new: bti,io->bto
- exercise: dropout
  file: layers.py
  kind: idea
  what: Takes p as the chance to keep, as in CS231n.
  bugs:
  - old: random_numbers >= p
    new: random_numbers < p
- exercise: dropout
  file: layers.py
  kind: slip
  what: Draws normal numbers.
  bugs:
  - old: torch.rand(
    new: torch.randn(
- exercise: dropout
  file: layers.py
  kind: slip
  what: The test of training is backwards, and it divides by p.
  bugs:
  - old: training == False
    new: training == True
  - old: result / (1 - p)
    new: result / p
- exercise: dropout
  file: layers.py
  kind: idea
  what: Scales in evaluation too, as classic dropout does.
  bugs:
  - old: "        return x\n"
    new: "        return x * (1 - p)\n"
- exercise: dropout
  file: layers.py
  kind: subtle
  what: Draws whole percentages; wrong for a p such as 0.001.
  bugs:
  - old: torch.rand(x.shape, device=x.device)
    new: torch.randint(0, 100, x.shape, device=x.device) / 100
- exercise: dropout
  file: layers.py
  kind: subtle
  what: A float32 mask promotes float16.
  bugs:
  - old: x * keep
    new: x * keep.float()
- exercise: TransformerBlock
  file: transformer_block.py
  kind: slip
  what: Uses norm1 twice.
  bugs:
  - old: self.norm2(hidden_states)
    new: self.norm1(hidden_states)
- exercise: TransformerBlock
  file: transformer_block.py
  kind: slip
  what: Does not renew the residual.
  bugs:
  - old: residual = hidden_states
    new: pass
- exercise: TransformerBlock
  file: transformer_block.py
  kind: idea
  what: Normalises the queries only.
  bugs:
  - old: normed, normed, normed
    new: normed, x, x
- exercise: TransformerBlock
  file: transformer_block.py
  kind: idea
  what: Takes the residual after the norm, and has no dropout after the feed-forward layer.
  bugs:
  - old: residual + self.drop(attn_output)
    new: normed + self.drop(attn_output)
  - old: self.drop(mlp_output)
    new: mlp_output
- exercise: TransformerBlock
  file: transformer_block.py
  kind: slip
  what: Forgets batch_first, and to pass the mask.
  bugs:
  - old: dropout=dropout, batch_first=True
    new: dropout=dropout
  - old: normed, attn_mask=attn_mask
    new: normed
- exercise: TransformerBlock
  file: transformer_block.py
  kind: crash
  what: Passes the mask by position, as key_padding_mask.
  bugs:
  - old: normed, attn_mask=attn_mask
    new: normed, attn_mask
- exercise: TransformerBlock
  file: transformer_block.py
  kind: subtle
  what: No dropout inside attention; shows only in training.
  bugs:
  - old: 'dropout=dropout, '
    new: ''
- exercise: TransformerBlock
  file: transformer_block.py
  kind: subtle
  what: Hard-codes the rate of drop to the default.
  bugs:
  - old: nn.Dropout(p=dropout)
    new: nn.Dropout(p=0.1)
- exercise: PostNormBlock
  file: transformer_block.py
  kind: idea
  what: Normalises the sublayer's output before adding.
  bugs:
  - old: self.norm2(x + y)
    new: x + self.norm2(y)
- exercise: PostNormBlock
  file: transformer_block.py
  kind: slip
  what: Drops x in place of y.
  bugs:
  - old: y = self.drop(y)
    new: y = self.drop(x)
- exercise: PostNormBlock
  file: transformer_block.py
  kind: slip
  what: Throws away norm1's result, and uses ReLU.
  bugs:
  - old: x = self.norm1(x)
    new: self.norm1(x)
  - old: nn.GELU(), nn.Dropout(p)
    new: nn.ReLU(), nn.Dropout(p)
- exercise: PostNormBlock
  file: transformer_block.py
  kind: idea
  what: Leaves out the first residual connection.
  bugs:
  - old: x = x + self.drop(y)
    new: x = self.drop(y)
- exercise: PostNormBlock
  file: transformer_block.py
  kind: crash
  what: Passes the list itself to Sequential.
  bugs:
  - old: Sequential(*f)
    new: Sequential(f)
- exercise: PostNormBlock
  file: transformer_block.py
  kind: subtle
  what: Takes the inner width to be 4 * d, ignoring d_ff.
  bugs:
  - old: nn.Linear(d, d_ff), nn.GELU(), nn.Dropout(p), nn.Linear(d_ff, d)
    new: nn.Linear(d, 4 * d), nn.GELU(), nn.Dropout(p), nn.Linear(4 * d, d)
- exercise: PostNormBlock
  file: transformer_block.py
  kind: subtle
  what: Drops the sum, residual included; shows only in training.
  bugs:
  - old: x + self.drop(y)
    new: self.drop(x + y)
- exercise: DecoderBlock
  file: transformer_block.py
  kind: slip
  what: The causal mask is one diagonal too high.
  bugs:
  - old: diagonal=1
    new: diagonal=2
- exercise: DecoderBlock
  file: transformer_block.py
  kind: idea
  what: Normalises the memory.
  bugs:
  - old: h, memory, memory,
    new: h, self.norm2(memory), self.norm2(memory),
- exercise: DecoderBlock
  file: transformer_block.py
  kind: idea
  what: A floating mask of ones blocks nothing.
  bugs:
  - old: size, dtype=torch.bool,
    new: size,
- exercise: DecoderBlock
  file: transformer_block.py
  kind: slip
  what: Calls self_attn for the cross step, and norm2 for the third.
  bugs:
  - old: self.cross_attn(h,
    new: self.self_attn(h,
  - old: self.norm3(x)
    new: self.norm2(x)
- exercise: DecoderBlock
  file: transformer_block.py
  kind: slip
  what: Adds the self-attention output a second time.
  bugs:
  - old: self.drop(cross_out)
    new: self.drop(self_out)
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
  what: Slices a fixed 64 by 64 mask; fails on longer targets.
  bugs:
  - old: _make_causal_mask(tgt_len, x.device)
    new: _make_causal_mask(64, x.device)[:tgt_len, :tgt_len]
- exercise: DecoderBlock
  file: transformer_block.py
  kind: subtle
  what: The causal mask is made on the CPU.
  bugs:
  - old: ', device=device'
    new: ''
