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
        ### BEGIN SOLUTION
        self.norm1 = nn.LayerNorm(d_model)
        self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)
        self.norm2 = nn.LayerNorm(d_model)
        self.ffn = nn.Sequential(
            nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model)
        )
        self.drop = nn.Dropout(dropout)
        ### END SOLUTION

    def forward(self, x: Tensor, attn_mask: Tensor | None = None) -> Tensor:
        """Map x (B, T, D) to (B, T, D).

        Where attn_mask (T, T) is True at [i, j], query i may not look at key j. Without a mask,
        every position sees every position.
        """
        ### BEGIN SOLUTION
        h = self.norm1(x)
        attended, _ = self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)
        x = x + self.drop(attended)
        return x + self.drop(self.ffn(self.norm2(x)))
        ### END SOLUTION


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
        ### BEGIN SOLUTION
        self.norm1 = nn.LayerNorm(d_model)
        self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)
        self.norm2 = nn.LayerNorm(d_model)
        self.ffn = nn.Sequential(
            nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model)
        )
        self.drop = nn.Dropout(dropout)
        ### END SOLUTION

    def forward(self, x: Tensor, attn_mask: Tensor | None = None) -> Tensor:
        """Map x (B, T, D) to (B, T, D).

        Where attn_mask (T, T) is True at [i, j], query i may not look at key j. Without a mask,
        every position sees every position.
        """
        ### BEGIN SOLUTION
        attended, _ = self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)
        x = self.norm1(x + self.drop(attended))
        return self.norm2(x + self.drop(self.ffn(x)))
        ### END SOLUTION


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
        ### BEGIN SOLUTION
        self.norm1 = nn.LayerNorm(d_model)
        self.self_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)
        self.norm2 = nn.LayerNorm(d_model)
        self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)
        self.norm3 = nn.LayerNorm(d_model)
        self.ffn = nn.Sequential(
            nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model)
        )
        self.drop = nn.Dropout(dropout)
        ### END SOLUTION

    def forward(self, x: Tensor, memory: Tensor, memory_padding: Tensor | None = None) -> Tensor:
        """Map x (B, T, D) to (B, T, D), reading memory (B, S, D). The tests go up to T = 100.

        Where memory_padding (B, S) is True, no query of that sample may look at that position of
        the memory. Without it, the whole memory is visible.
        """
        ### BEGIN SOLUTION
        T = x.shape[1]
        future = torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)
        h = self.norm1(x)
        attended, _ = self.self_attn(h, h, h, attn_mask=future, need_weights=False)
        x = x + self.drop(attended)
        recalled, _ = self.cross_attn(
            self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False
        )
        x = x + self.drop(recalled)
        return x + self.drop(self.ffn(self.norm3(x)))
        ### END SOLUTION
