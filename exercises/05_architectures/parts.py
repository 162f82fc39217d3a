"""The parts from the earlier assignments, ready made. Read this file; do not change it.

Masks are boolean, and True means blocked. Nothing here has dropout.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

KeysAndValues = tuple[Tensor, Tensor]


@dataclass
class Config:
    """The sizes of a model. The defaults make a toy; each model reads only what it needs."""

    vocab_size: int = 11  # V
    n_positions: int = 10
    d_model: int = 8  # D
    n_heads: int = 2  # N
    d_ff: int = 12
    n_layers: int = 2
    eps: float = 1e-5
    n_classes: int = 3  # BERT, ViT
    n_segments: int = 2  # BERT
    n_channels: int = 3  # ViT
    patch_size: int = 2  # ViT
    n_patches: int = 4  # ViT
    n_kv_heads: int = 1  # LLaMA
    rope_base: float = 10000.0  # LLaMA
    tied: bool = False  # LLaMA
    n_decoder_layers: int = 2  # BART, T5
    n_buckets: int = 32  # T5
    max_distance: int = 128  # T5


def causal_mask(
    n_queries: int, n_keys: int | None = None, device: torch.device | None = None
) -> Tensor:
    """Return the (T, S) mask that blocks the future. The queries are the last T positions."""
    n_keys = n_queries if n_keys is None else n_keys
    everything = torch.ones(n_queries, n_keys, dtype=torch.bool, device=device)
    return everything.triu(n_keys - n_queries + 1)


def split_heads(x: Tensor, n_heads: int) -> Tensor:
    """(B, T, N * d) to (B, N, T, d)."""
    return x.unflatten(-1, (n_heads, -1)).transpose(1, 2)


def merge_heads(x: Tensor) -> Tensor:
    """(B, N, T, d) to (B, T, N * d)."""
    return x.transpose(1, 2).flatten(2)


def apply_rope(x: Tensor, positions: Tensor, base: float = 10000.0) -> Tensor:
    """Turn each pair of neighbouring features of x (B, N, T, d) by its position (T,)."""
    pair = torch.arange(0, x.shape[-1], 2, dtype=torch.float32, device=x.device)
    angles = positions[:, None] * base ** (-pair / x.shape[-1])
    cos, sin = angles.cos().to(x.dtype), angles.sin().to(x.dtype)
    a, b = x[..., 0::2], x[..., 1::2]
    return torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).flatten(-2)


def attend(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Tensor | None = None,
    bias: Tensor | None = None,
    scaled: bool = True,
) -> Tensor:
    """Attend from q (B, N, T, d) to k and v (B, N, S, d), and return (B, N, T, d).

    The scores are divided by sqrt(d) if scaled, and then bias is added to them. Both mask and
    bias broadcast to (B, N, T, S).
    """
    scores = q @ k.transpose(-2, -1)
    if scaled:
        scores = scores / math.sqrt(q.shape[-1])
    if bias is not None:
        scores = scores + bias
    if mask is not None:
        scores = scores.masked_fill(mask, torch.finfo(scores.dtype).min)
    return scores.softmax(dim=-1) @ v


class Attention(nn.Module):
    """Multi-head attention from x to context, or to x itself."""

    def __init__(self, c: Config, biases: bool = True, scaled: bool = True) -> None:
        super().__init__()
        self.n_heads, self.scaled = c.n_heads, scaled
        self.q_proj = nn.Linear(c.d_model, c.d_model, bias=biases)
        self.k_proj = nn.Linear(c.d_model, c.d_model, bias=biases)
        self.v_proj = nn.Linear(c.d_model, c.d_model, bias=biases)
        self.out_proj = nn.Linear(c.d_model, c.d_model, bias=biases)

    def forward(
        self,
        x: Tensor,
        context: Tensor | None = None,
        mask: Tensor | None = None,
        bias: Tensor | None = None,
    ) -> Tensor:
        context = x if context is None else context
        projected = self.q_proj(x), self.k_proj(context), self.v_proj(context)
        q, k, v = (split_heads(part, self.n_heads) for part in projected)
        return self.out_proj(merge_heads(attend(q, k, v, mask, bias, self.scaled)))


class FeedForward(nn.Module):
    def __init__(self, c: Config, activation: nn.Module, biases: bool = True) -> None:
        super().__init__()
        self.up = nn.Linear(c.d_model, c.d_ff, bias=biases)
        self.activation = activation
        self.down = nn.Linear(c.d_ff, c.d_model, bias=biases)

    def forward(self, x: Tensor) -> Tensor:
        return self.down(self.activation(self.up(x)))


class SwiGLU(nn.Module):
    def __init__(self, c: Config) -> None:
        super().__init__()
        self.gate = nn.Linear(c.d_model, c.d_ff, bias=False)
        self.up = nn.Linear(c.d_model, c.d_ff, bias=False)
        self.down = nn.Linear(c.d_ff, c.d_model, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.down(F.silu(self.gate(x)) * self.up(x))


class LayerNorm(nn.LayerNorm):
    def __init__(self, c: Config) -> None:
        super().__init__(c.d_model, eps=c.eps)


class RMSNorm(nn.Module):
    def __init__(self, c: Config) -> None:
        super().__init__()
        self.eps = c.eps
        self.weight = nn.Parameter(torch.ones(c.d_model))

    def forward(self, x: Tensor) -> Tensor:
        wide = x.to(torch.promote_types(x.dtype, torch.float32))  # Squares overflow float16.
        unit = wide * torch.rsqrt(wide.square().mean(dim=-1, keepdim=True) + self.eps)
        return unit.to(x.dtype) * self.weight


class Block(nn.Module):
    """The block of all six models. They differ in the parts that they hand to it."""

    def __init__(
        self,
        c: Config,
        attn: nn.Module,
        ffn: nn.Module,
        norm: Callable[[Config], nn.Module],
        post_norm: bool = False,
        cross_attn: nn.Module | None = None,
    ) -> None:
        super().__init__()
        self.post_norm = post_norm
        self.attn, self.attn_norm = attn, norm(c)
        self.cross_attn, self.cross_norm = cross_attn, None if cross_attn is None else norm(c)
        self.ffn, self.ffn_norm = ffn, norm(c)

    def forward(
        self,
        x: Tensor,
        mask: Tensor | None = None,
        bias: Tensor | None = None,
        memory: Tensor | None = None,
        memory_mask: Tensor | None = None,
    ) -> Tensor:
        """Map x (B, T, D) to (B, T, D).

        Self-attention takes mask and bias, which broadcast to (B, N, T, T). Cross-attention
        takes memory (B, S, D) and memory_mask, which broadcasts to (B, N, T, S).
        """
        x = self.residual(x, self.attn_norm, lambda h: self.attn(h, mask=mask, bias=bias))
        if self.cross_attn is not None:
            x = self.residual(x, self.cross_norm, lambda h: self.cross_attn(h, memory, memory_mask))
        return self.residual(x, self.ffn_norm, self.ffn)

    def residual(self, x: Tensor, norm: nn.Module, f: Callable[[Tensor], Tensor]) -> Tensor:
        return norm(x + f(x)) if self.post_norm else x + f(norm(x))


class CachedBlock(Block):
    """The pre-norm block, for an attention that takes a cache and returns the longer one."""

    def forward(
        self, x: Tensor, cache: KeysAndValues | None = None
    ) -> tuple[Tensor, KeysAndValues]:
        attended, cache = self.attn(self.attn_norm(x), cache)
        return self.residual(x + attended, self.ffn_norm, self.ffn), cache
