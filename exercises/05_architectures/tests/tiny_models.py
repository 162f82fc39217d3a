"""Sizes and inputs for the tests of the models."""

from dataclasses import dataclass

import torch

# Rounding adds up through a stack of blocks, so whole models get more room than single layers.
TOLERANCE = 1e-4
VOCAB_SIZE = 11
NARROWEST = {"vocab_size": 1, "d_model": 1, "n_heads": 1, "n_layers": 1, "n_decoder_layers": 1}


@dataclass
class Config:
    """The same fields and toy sizes as parts.Config."""

    vocab_size: int = VOCAB_SIZE
    n_positions: int = 10
    d_model: int = 8
    n_heads: int = 2
    d_ff: int = 12
    n_layers: int = 2
    eps: float = 1e-5
    n_classes: int = 3
    n_segments: int = 2
    n_channels: int = 3
    patch_size: int = 2
    n_patches: int = 4
    n_kv_heads: int = 1
    rope_base: float = 10000.0
    tied: bool = False
    n_decoder_layers: int = 2
    n_buckets: int = 32
    max_distance: int = 128


def fill(rng, model, dtype=torch.float64, device=None):
    """Random weights, with the norms' gains near 1. Gains near 0 would hide the early blocks."""
    rng.fill(model, dtype=dtype)
    for name, parameter in model.named_parameters():
        if name.endswith("norm.weight"):
            parameter.detach().add_(1)
    return model if device is None else model.to(device)


def with_huge_scores(model):
    """Self-attention scores in the millions. Check only queries that have a single open key."""
    for name, parameter in model.named_parameters():
        if "q_proj" in name and "cross_attn" not in name:
            parameter.detach().mul_(1e6)
    return model


def token_ids(rng, B, T, device=None):
    """Ids (B, T), all different within a row. 0 and 1, often used for padding, are real tokens."""
    first, *others = [2 + i for i in rng.permutation(VOCAB_SIZE - 2)]
    rows = [[first, 0, 1, *others]] + [rng.permutation(VOCAB_SIZE) for _ in range(B - 1)]
    return torch.tensor([row[:T] for row in rows], device=device)


def flags(picture, device=None):
    """A boolean (B, T) from a picture with a word for each row, such as "..# ...": # is True."""
    return torch.tensor([[mark == "#" for mark in row] for row in picture.split()], device=device)


def config_for(length, **sizes):
    """A Config with room for a text this long. A long one gets more words, and one head."""
    if length > 10:
        sizes |= {"n_positions": length, "vocab_size": 130, "n_heads": 1}
    return Config(**sizes)


def any_ids(rng, c, B, T):
    """Ids (B, T) that may repeat."""
    return rng.integers(0, c.vocab_size - 1, B, T)


def draw_padding(rng, B, T):
    """A boolean (B, T), with padding anywhere, that fills no row."""
    return rng.mask(B, T).scatter(1, rng.integers(0, T - 1, B, 1), False)
