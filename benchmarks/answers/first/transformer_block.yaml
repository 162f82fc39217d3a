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
        mean = x.mean(dim=-1, keepdim=True)
        centered = x - mean
        variance = (centered**2).mean(dim=-1, keepdim=True)
        std = torch.sqrt(variance + eps)
        normalized = centered / std
        return normalized * weight + bias


    def gelu(x: Tensor) -> Tensor:
        """Apply GELU to each entry of x, which has one or more axes.

        Use the exact form, x * (1 + erf(x / sqrt(2))) / 2, not an approximation with tanh or sigmoid.
        One line.

        >>> [round(value, 4) for value in gelu(torch.tensor([-1.0, 0.0, 2.0])).tolist()]
        [-0.1587, 0.0, 1.9545]
        """
        scaled = x / math.sqrt(2.0)
        share = 0.5 * (1.0 + torch.erf(scaled))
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
        hidden = torch.matmul(x, W1) + b1
        activated = gelu(hidden)
        output = torch.matmul(activated, W2) + b2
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
        if not training:
            return x
        keep_prob = 1 - p
        random_numbers = torch.rand(x.size(), device=x.device)
        keep_mask = random_numbers >= p
        kept = x * keep_mask.to(x.dtype)
        return kept / keep_prob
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
            h = self.norm1(x)
            y, _ = self.attn(h, h, h, attn_mask=attn_mask)
            x = x + self.drop(y)  # communicate
            y = self.ffn(self.norm2(x))
            x = x + self.drop(y)  # compute
            return x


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
            self.attn = nn.MultiheadAttention(
                embed_dim=d_model, num_heads=n_heads, batch_first=True, dropout=dropout
            )
            widen = nn.Linear(in_features=d_model, out_features=d_ff)
            activation = nn.GELU()
            inner_dropout = nn.Dropout(dropout)
            narrow = nn.Linear(in_features=d_ff, out_features=d_model)
            self.ffn = nn.Sequential(widen, activation, inner_dropout, narrow)
            self.norm1 = nn.LayerNorm(normalized_shape=d_model)
            self.norm2 = nn.LayerNorm(normalized_shape=d_model)
            self.drop = nn.Dropout(dropout)

        def forward(self, x: Tensor, attn_mask: Tensor | None = None) -> Tensor:
            """Map x (B, T, D) to (B, T, D).

            Where attn_mask (T, T) is True at [i, j], query i may not look at key j. Without a mask,
            every position sees every position.
            """
            # attention, then add & norm
            attn_output, attn_weights = self.attn(query=x, key=x, value=x, attn_mask=attn_mask)
            attn_output = self.drop(attn_output)
            after_attn = self.norm1(x + attn_output)
            # feed-forward, then add & norm
            ffn_output = self.ffn(after_attn)
            ffn_output = self.drop(ffn_output)
            result = self.norm2(after_attn + ffn_output)
            return result


    def make_future_mask(size, device):
        # True above the diagonal, where the future is
        ones = torch.ones(size, size, device=device)
        upper = torch.triu(ones, diagonal=1)
        return upper.bool()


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
            self.self_attn = nn.MultiheadAttention(d_model, n_heads, dropout, batch_first=True)
            self.norm2 = nn.LayerNorm(d_model)
            self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout, batch_first=True)
            self.norm3 = nn.LayerNorm(d_model)
            c_fc = nn.Linear(d_model, d_ff)
            c_proj = nn.Linear(d_ff, d_model)
            self.ffn = nn.Sequential(c_fc, nn.GELU(), nn.Dropout(dropout), c_proj)
            self.drop = nn.Dropout(dropout)

        def forward(self, x: Tensor, memory: Tensor, memory_padding: Tensor | None = None) -> Tensor:
            """Map x (B, T, D) to (B, T, D), reading memory (B, S, D). The tests go up to T = 100.

            Where memory_padding (B, S) is True, no query of that sample may look at that position of
            the memory. Without it, the whole memory is visible.
            """
            seq_len = x.size(1)
            future_mask = make_future_mask(seq_len, x.device)

            normed = self.norm1(x)
            self_out, _ = self.self_attn(normed, normed, normed, attn_mask=future_mask)
            x = x + self.drop(self_out)

            queries = self.norm2(x)
            cross_out, _ = self.cross_attn(queries, memory, memory, key_padding_mask=memory_padding)
            x = x + self.drop(cross_out)

            ffn_input = self.norm3(x)
            ffn_out = self.ffn(ffn_input)
            x = x + self.drop(ffn_out)
            return x
wrong:
- exercise: layer_norm
  file: layers.py
  kind: idea
  what: Uses torch's unbiased variance.
  bugs:
  - old: (centered**2).mean(dim=-1, keepdim=True)
    new: x.var(dim=-1, keepdim=True)
- exercise: layer_norm
  file: layers.py
  kind: slip
  what: Takes the mean over the first axis.
  bugs:
  - old: x.mean(dim=-1
    new: x.mean(dim=0
- exercise: layer_norm
  file: layers.py
  kind: slip
  what: Forgets the root, and adds the bias before scaling.
  bugs:
  - old: torch.sqrt(variance + eps)
    new: variance + eps
  - old: normalized * weight + bias
    new: (normalized + bias) * weight
- exercise: layer_norm
  file: layers.py
  kind: crash
  what: Forgets keepdim for the variance.
  bugs:
  - old: (centered**2).mean(dim=-1, keepdim=True)
    new: (centered**2).mean(dim=-1)
- exercise: layer_norm
  file: layers.py
  kind: subtle
  what: Adds eps outside the root, which shows at a tiny scale or a large eps.
  bugs:
  - old: torch.sqrt(variance + eps)
    new: torch.sqrt(variance) + eps
- exercise: layer_norm
  file: layers.py
  kind: subtle
  what: Uses the mean of squares minus the squared mean, which cancels at a large offset.
  bugs:
  - old: (centered**2).mean(dim=-1, keepdim=True)
    new: (x**2).mean(dim=-1, keepdim=True) - mean**2
- exercise: layer_norm
  file: layers.py
  kind: subtle
  what: Hard-codes eps.
  bugs:
  - old: torch.sqrt(variance + eps)
    new: torch.sqrt(variance + 1e-5)
- exercise: layer_norm
  file: layers.py
  kind: subtle
  what: Names the feature axis 2, which is right only for (B, T, D).
  bugs:
  - old: x.mean(dim=-1
    new: x.mean(dim=2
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
  what: Uses the tanh approximation from GPT-2.
  bugs:
  - old: torch.erf(scaled)
    new: torch.tanh(math.sqrt(2.0 / math.pi) * (x + 0.044715 * torch.pow(x, 3.0)))
- exercise: gelu
  file: layers.py
  kind: slip
  what: Misplaces a bracket, and multiplies the scaled input.
  bugs:
  - old: 0.5 * (1.0 + torch.erf(scaled))
    new: 0.5 * 1.0 + torch.erf(scaled)
  - old: return x * share
    new: return scaled * share
- exercise: gelu
  file: layers.py
  kind: crash
  what: Calls math.erf on a tensor.
  bugs:
  - old: torch.erf(
    new: math.erf(
- exercise: gelu
  file: layers.py
  kind: subtle
  what: Upcasts for precision and never casts back.
  bugs:
  - old: x / math.sqrt(2.0)
    new: x.float() / math.sqrt(2.0)
- exercise: feed_forward
  file: layers.py
  kind: slip
  what: Sends the value before the activation to the second layer.
  bugs:
  - old: torch.matmul(activated,
    new: torch.matmul(hidden,
- exercise: feed_forward
  file: layers.py
  kind: idea
  what: Uses ReLU, and activates the output too.
  bugs:
  - old: gelu(hidden)
    new: torch.relu(hidden)
  - old: return output
    new: return gelu(output)
- exercise: feed_forward
  file: layers.py
  kind: slip
  what: Forgets the first bias.
  bugs:
  - old: torch.matmul(x, W1) + b1
    new: torch.matmul(x, W1)
- exercise: feed_forward
  file: layers.py
  kind: subtle
  what: Uses bmm with expanded weights, which needs exactly three axes.
  bugs:
  - old: torch.matmul(x, W1)
    new: torch.bmm(x, W1.unsqueeze(0).expand(x.size(0), -1, -1))
- exercise: dropout
  file: layers.py
  kind: slip
  what: Keeps entries with chance p.
  bugs:
  - old: random_numbers >= p
    new: random_numbers < p
- exercise: dropout
  file: layers.py
  kind: slip
  what: Draws normal numbers, and multiplies by the keep rate.
  bugs:
  - old: torch.rand(
    new: torch.randn(
  - old: kept / keep_prob
    new: kept * keep_prob
- exercise: dropout
  file: layers.py
  kind: idea
  what: Scales in evaluation and not in training, as in the first paper.
  bugs:
  - old: "        return x\n"
    new: "        return x * (1 - p)\n"
  - old: kept / keep_prob
    new: kept
- exercise: dropout
  file: layers.py
  kind: idea
  what: Draws one mask over the features and shares it between rows.
  bugs:
  - old: torch.rand(x.size(),
    new: torch.rand(x.size(-1),
- exercise: dropout
  file: layers.py
  kind: subtle
  what: Makes the mask float32, so a float16 input comes back as float32.
  bugs:
  - old: keep_mask.to(x.dtype)
    new: keep_mask.float()
- exercise: dropout
  file: layers.py
  kind: subtle
  what: Draws whole percents, wrong for a p such as 0.001.
  bugs:
  - old: torch.rand(x.size(), device=x.device)
    new: torch.randint(0, 100, x.size(), device=x.device) / 100
- exercise: TransformerBlock
  file: transformer_block.py
  kind: slip
  what: Uses norm1 twice.
  bugs:
  - old: self.ffn(self.norm2(x))
    new: self.ffn(self.norm1(x))
- exercise: TransformerBlock
  file: transformer_block.py
  kind: idea
  what: Adds the attention output to the normalised input.
  bugs:
  - old: 'x + self.drop(y)  # comm'
    new: 'h + self.drop(y)  # comm'
- exercise: TransformerBlock
  file: transformer_block.py
  kind: slip
  what: Forgets batch_first, and leaves drop at its default rate.
  bugs:
  - old: dropout=dropout, batch_first=True)
    new: dropout=dropout)
  - old: nn.Dropout(p=dropout)
    new: nn.Dropout()
- exercise: TransformerBlock
  file: transformer_block.py
  kind: idea
  what: Normalises only the queries, and drops the residual path too.
  bugs:
  - old: self.attn(h, h, h,
    new: self.attn(h, x, x,
  - old: 'x + self.drop(y)  # compute'
    new: 'self.drop(x + y)  # compute'
- exercise: TransformerBlock
  file: transformer_block.py
  kind: crash
  what: Does not unpack the pair from attention.
  bugs:
  - old: y, _ = self.attn
    new: y = self.attn
- exercise: TransformerBlock
  file: transformer_block.py
  kind: crash
  what: Puts the class GELU in the Sequential.
  bugs:
  - old: '            nn.GELU(),'
    new: '            nn.GELU,'
- exercise: TransformerBlock
  file: transformer_block.py
  kind: subtle
  what: Passes is_causal whenever there is a mask, so a mask that is not causal is ignored.
  bugs:
  - old: h, h, h, attn_mask=attn_mask
    new: h, h, h, attn_mask=attn_mask, need_weights=False, is_causal=attn_mask is not None
- exercise: TransformerBlock
  file: transformer_block.py
  kind: subtle
  what: Hard-codes the inner dropout rate to the default.
  bugs:
  - old: '            nn.Dropout(dropout),'
    new: '            nn.Dropout(0.1),'
- exercise: PostNormBlock
  file: transformer_block.py
  kind: slip
  what: Adds the block's input in the second residual.
  bugs:
  - old: after_attn + ffn_output
    new: x + ffn_output
- exercise: PostNormBlock
  file: transformer_block.py
  kind: idea
  what: Normalises the sublayer's output before the addition.
  bugs:
  - old: self.norm1(x + attn_output)
    new: x + self.norm1(attn_output)
- exercise: PostNormBlock
  file: transformer_block.py
  kind: slip
  what: Does not pass the mask, and uses ReLU.
  bugs:
  - old: value=x, attn_mask=attn_mask
    new: value=x
  - old: activation = nn.GELU()
    new: activation = nn.ReLU()
- exercise: PostNormBlock
  file: transformer_block.py
  kind: idea
  what: Leaves out the dropout on the feed-forward output, thinking ffn has it already.
  bugs:
  - old: ffn_output = self.drop(ffn_output)
    new: pass
- exercise: PostNormBlock
  file: transformer_block.py
  kind: crash
  what: Passes a list to Sequential.
  bugs:
  - old: (widen, activation, inner_dropout, narrow)
    new: ([widen, activation, inner_dropout, narrow])
- exercise: PostNormBlock
  file: transformer_block.py
  kind: subtle
  what: Passes the attention mask on only as a float, where ones block nothing.
  bugs:
  - old: value=x, attn_mask=attn_mask
    new: value=x, attn_mask=None if attn_mask is None else attn_mask.to(x.dtype)
- exercise: DecoderBlock
  file: transformer_block.py
  kind: slip
  what: Reuses self_attn for the memory.
  bugs:
  - old: self.cross_attn(queries
    new: self.self_attn(queries
- exercise: DecoderBlock
  file: transformer_block.py
  kind: idea
  what: Normalises the memory for the keys and values.
  bugs:
  - old: queries, memory, memory,
    new: queries, self.norm2(memory), self.norm2(memory),
- exercise: DecoderBlock
  file: transformer_block.py
  kind: idea
  what: Leaves the causal mask as floats, and does not block the memory's padding.
  bugs:
  - old: upper.bool()
    new: upper
  - old: ', key_padding_mask=memory_padding'
    new: ''
- exercise: DecoderBlock
  file: transformer_block.py
  kind: slip
  what: Lets each position see the next, and uses norm2 for the third step.
  bugs:
  - old: diagonal=1
    new: diagonal=2
  - old: self.norm3(x)
    new: self.norm2(x)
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
  what: Slices the mask from a fixed block size of 64, which fails for longer inputs.
  bugs:
  - old: torch.ones(size, size, device=device)
    new: torch.ones(64, 64, device=device)[:size, :size]
- exercise: DecoderBlock
  file: transformer_block.py
  kind: subtle
  what: Gives cross-attention no dropout, which shows only in training.
  bugs:
  - old: self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout,
    new: self.cross_attn = nn.MultiheadAttention(d_model, n_heads,
