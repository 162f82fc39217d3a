"""A second solution: the layers only hold weights, and attention runs head by head."""

import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.functional import scaled_dot_product_attention


def _attend(layer, asking, asked, blocked):
    """`blocked` is None or broadcasts to (B, T, S)."""
    sources = (asking, asked, asked)
    parts = zip(sources, layer.in_proj_weight.chunk(3), layer.in_proj_bias.chunk(3), strict=True)
    q, k, v = (F.linear(*part).chunk(layer.num_heads, -1) for part in parts)
    visible = None if blocked is None else blocked.logical_not()
    rate = layer.dropout if layer.training else 0.0
    heads = [
        scaled_dot_product_attention(*head, attn_mask=visible, dropout_p=rate)
        for head in zip(q, k, v, strict=True)
    ]
    return layer.out_proj(torch.cat(heads, -1))


class _Block(nn.Module):
    attentions = ("attn",)

    def __init__(self, d_model=512, n_heads=8, d_ff=2048, dropout=0.1):
        super().__init__()
        self.drop = nn.Dropout(p=dropout)
        self.ffn = nn.Sequential()
        self.ffn.append(nn.Linear(d_model, d_ff)).append(nn.GELU())
        self.ffn.append(self.drop).append(nn.Linear(d_ff, d_model))
        for name in self.attentions:
            setattr(self, name, nn.MultiheadAttention(d_model, n_heads, dropout, batch_first=True))
        for number in range(1, len(self.attentions) + 2):
            self.add_module(f"norm{number}", nn.LayerNorm([d_model]))

    def run(self, x, *sublayers):
        for number, sublayer in enumerate((*sublayers, self.ffn), start=1):
            x = self.join(x, sublayer, getattr(self, f"norm{number}"))
        return x

    def join(self, x, sublayer, norm):
        return self.drop(sublayer(norm(x))).add(x)


class TransformerBlock(_Block):
    def forward(self, x, attn_mask=None):
        return self.run(x, lambda y: _attend(self.attn, y, y, attn_mask))


class PostNormBlock(TransformerBlock):
    def join(self, x, sublayer, norm):
        return norm(self.drop(sublayer(x)).add(x))


class DecoderBlock(_Block):
    attentions = ("self_attn", "cross_attn")

    def forward(self, x, memory, memory_padding=None):
        steps = torch.arange(x.size(1), device=x.device)
        padding = None if memory_padding is None else memory_padding.unsqueeze(1)
        return self.run(
            x,
            lambda y: _attend(self.self_attn, y, y, steps > steps.unsqueeze(1)),
            lambda y: _attend(self.cross_attn, y, memory, padding),
        )
