"""What a published model's config.json tells you, before you download any weights.

A card is that file as a dict. Its "model_type" names the model. It may have keys that you do not
need, and you must not modify it. An optional key takes its default when it is missing or None.

"bert": vocab_size, max_position_embeddings, type_vocab_size (segments), hidden_size (D),
intermediate_size (d_ff), num_hidden_layers, num_attention_heads (N).

"gpt2": vocab_size, n_positions, n_embd (D), n_layer, n_head (N), and optionally n_inner (d_ff,
default 4 * D).

"llama": vocab_size, hidden_size (D), intermediate_size (d_ff), num_hidden_layers,
num_attention_heads (N), and optionally num_key_value_heads (G, default N), head_dim (d, default
D / N) and tie_word_embeddings (default False).
"""

from typing import Any

Card = dict[str, Any]


def read_card(card: Card) -> tuple[str, str, str, str, str]:
    """Return (family, positions, norm, placement, attention) for a card.

    Its model_type is "bert", "vit", "gpt2", "llama", "bart" or "t5", and settles the first four;
    the constructors in this assignment show how. family is "encoder", "decoder" or
    "encoder-decoder". positions is "learned", "rotary" or "relative". norm is "layer" or "rms".
    placement is "pre" or "post".

    attention is "multi-head" when every query head has a key and value head of its own,
    "multi-query" when several query heads all share one, and "grouped-query" in between. Only
    "llama" can share them, whatever keys another model's card has.

    The only keys that are sure to be there are model_type and, for "llama", num_attention_heads.
    num_key_value_heads is optional, as at the top of this file. About 15 lines.

    >>> read_card({"model_type": "llama", "num_attention_heads": 9, "num_key_value_heads": 3})
    ('decoder', 'rotary', 'rms', 'pre', 'grouped-query')
    """
    raise NotImplementedError


def count_parameters(card: Card) -> int:
    """Return the number of parameters of the model that a card describes, as an int.

    The model_type is "bert", "gpt2" or "llama"; the keys are listed at the top of this file, and
    the card has no optional key of another type. Count what the constructor of Bert (no pooler and
    no head), GPT or Llama makes, with a tied table counted once. With head_dim, N * d need not
    equal D. Work it out and do not build the model: one card has 175 billion parameters. About 20
    lines.

    >>> count_parameters({"model_type": "gpt2", "vocab_size": 50257, "n_positions": 1024,
    ...                   "n_embd": 768, "n_layer": 12, "n_head": 12})
    124439808
    """
    raise NotImplementedError


def cache_bytes(card: Card, n_tokens: int, batch_size: int = 1, bytes_per_number: int = 2) -> int:
    """Return the size in bytes, as an int, of a decoder's key-value cache.

    The model_type is "gpt2" or "llama". The card has the keys for its heads, its width and its
    blocks, as listed at the top of this file, and no optional key of another type. The cache holds
    batch_size texts of n_tokens tokens each, even if the model has fewer positions. For each
    token, every block keeps one key and one value for each of its key and value heads. About 8
    lines.

    >>> cache_bytes({"model_type": "gpt2", "n_embd": 768, "n_layer": 12, "n_head": 12}, 1024)
    37748736
    """
    raise NotImplementedError
