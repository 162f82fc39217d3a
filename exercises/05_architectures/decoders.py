"""Decoders: a token sees only the past. The constructors are given; keep their layers."""

import torch
from parts import (
    Attention,
    Block,
    CachedBlock,
    Config,
    FeedForward,
    KeysAndValues,
    LayerNorm,
    RMSNorm,
    SwiGLU,
    apply_rope,
    attend,
    causal_mask,
    merge_heads,
    split_heads,
)
from torch import Tensor, nn


class GPT(nn.Module):
    """GPT-2: pre-norm blocks under a causal mask, with a tied head."""

    def __init__(self, c: Config) -> None:
        super().__init__()
        self.tokens = nn.Embedding(c.vocab_size, c.d_model)
        self.positions = nn.Embedding(c.n_positions, c.d_model)
        self.blocks = nn.ModuleList(
            Block(c, Attention(c), FeedForward(c, nn.GELU(approximate="tanh")), LayerNorm)
            for _ in range(c.n_layers)
        )
        self.final_norm = LayerNorm(c)

    def forward(self, ids: Tensor) -> Tensor:
        """Return logits (B, T, V) for the token after each of ids (B, T), where T <= n_positions.

        Add the embeddings of the token and of its position (0 to T - 1), run the blocks in order
        under a causal mask, and apply final_norm. The head is tied: the logit of a word is the
        dot product of the state with that word's row of the token table, so the table gets
        gradients from both of its uses. About 6 lines.

        >>> GPT(Config(vocab_size=11))(torch.tensor([[5, 3, 7]])).shape
        torch.Size([1, 3, 11])
        """
        raise NotImplementedError


class LlamaAttention(nn.Module):
    """Causal self-attention with RoPE, grouped queries and a key-value cache."""

    def __init__(self, c: Config) -> None:
        super().__init__()
        self.n_heads, self.n_kv_heads, self.rope_base = c.n_heads, c.n_kv_heads, c.rope_base
        d = c.d_model // c.n_heads
        self.q_proj = nn.Linear(c.d_model, c.n_heads * d, bias=False)
        self.k_proj = nn.Linear(c.d_model, c.n_kv_heads * d, bias=False)
        self.v_proj = nn.Linear(c.d_model, c.n_kv_heads * d, bias=False)
        self.out_proj = nn.Linear(c.n_heads * d, c.d_model, bias=False)

    def forward(
        self, x: Tensor, cache: KeysAndValues | None = None
    ) -> tuple[Tensor, KeysAndValues]:
        """Return the output (B, T, D) for the new tokens x (B, T, D), and the longer cache.

        There are N = n_heads query heads and G = n_kv_heads key and value heads, all of width d.
        Query head n uses key and value head n // (N // G).

        cache is (keys, values) of the S earlier tokens, each (B, G, S, d), oldest first, with the
        keys already rotated; None means S = 0. The cache that you return has the same form, with
        S + T tokens, and keeps its gradients.

        The new tokens are at positions S to S + T - 1. Rotate their queries and keys, but not
        their values, with apply_rope at rope_base. Each attends to itself and to all earlier
        tokens, with scale 1 / sqrt(d). The merged heads go through out_proj. About 13 lines.

        >>> attn = LlamaAttention(Config(d_model=8, n_heads=2, n_kv_heads=1))
        >>> output, cache = attn(torch.ones(1, 3, 8))
        >>> output, (keys, values) = attn(torch.ones(1, 2, 8), cache)
        >>> output.shape, keys.shape
        (torch.Size([1, 2, 8]), torch.Size([1, 1, 5, 4]))
        """
        raise NotImplementedError


class Llama(nn.Module):
    """LLaMA: GPT with RMSNorm, SwiGLU and LlamaAttention swapped in."""

    def __init__(self, c: Config) -> None:
        super().__init__()
        self.tokens = nn.Embedding(c.vocab_size, c.d_model)
        self.blocks = nn.ModuleList(
            CachedBlock(c, LlamaAttention(c), SwiGLU(c), RMSNorm) for _ in range(c.n_layers)
        )
        self.final_norm = RMSNorm(c)
        self.head = nn.Linear(c.d_model, c.vocab_size, bias=False)
        if c.tied:
            self.head.weight = self.tokens.weight

    def forward(
        self, ids: Tensor, caches: list[KeysAndValues] | None = None
    ) -> tuple[Tensor, list[KeysAndValues]]:
        """Return the logits (B, T, V) for the new tokens ids (B, T), and the longer caches.

        Embed the tokens, run the blocks in order, and apply final_norm and head. Positions and
        the mask are LlamaAttention's work. A block takes the states and its own cache, and
        returns both.

        caches has one cache for each block, in order; None starts a new text. Return a new list
        or tuple, and leave the one that you were given as it is. About 6 lines.

        >>> model = Llama(Config(vocab_size=11, n_layers=2))
        >>> logits, caches = model(torch.tensor([[5, 3, 7]]))
        >>> logits, caches = model(torch.tensor([[2]]), caches)
        >>> logits.shape, [keys.shape[2] for keys, values in caches]
        (torch.Size([1, 1, 11]), [4, 4])
        """
        raise NotImplementedError
