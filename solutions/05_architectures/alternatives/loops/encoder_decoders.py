import math

import torch
from parts import Attention, Block, Config, FeedForward, LayerNorm, RMSNorm
from torch import Tensor, nn


class Bart(nn.Module):
    def __init__(self, c: Config) -> None:
        super().__init__()

        def block(cross_attn: Attention | None = None) -> Block:
            ffn = FeedForward(c, nn.GELU())
            return Block(c, Attention(c), ffn, LayerNorm, post_norm=True, cross_attn=cross_attn)

        self.tokens = nn.Embedding(c.vocab_size, c.d_model)
        self.encoder_positions = nn.Embedding(c.n_positions + 2, c.d_model)
        self.encoder_embedding_norm = LayerNorm(c)
        self.encoder_blocks = nn.ModuleList(block() for _ in range(c.n_layers))
        self.decoder_positions = nn.Embedding(c.n_positions + 2, c.d_model)
        self.decoder_embedding_norm = LayerNorm(c)
        self.decoder_blocks = nn.ModuleList(block(Attention(c)) for _ in range(c.n_decoder_layers))

    def forward(self, source: Tensor, target: Tensor, padding: Tensor | None = None) -> Tensor:
        return self.decode(target, self.encode(source, padding), padding)

    def encode(self, source: Tensor, padding: Tensor | None = None) -> Tensor:
        h = self.tokens(source) + self.encoder_positions.weight[2 : 2 + source.size(1)]
        if padding is None:
            padding = torch.zeros_like(source, dtype=torch.bool)
        h = self.encoder_embedding_norm(h)
        for layer in self.encoder_blocks:
            h = layer(h, mask=padding.unsqueeze(1).unsqueeze(1))
        return h

    def decode(self, target: Tensor, memory: Tensor, padding: Tensor | None = None) -> Tensor:
        length, logits = target.size(1), []
        future = ~torch.ones(length, length, device=target.device).tril().bool()
        for b in range(len(target)):
            real = memory[b] if padding is None else memory[b][~padding[b]]
            h = self.tokens(target[b]) + self.decoder_positions.weight[2:][:length]
            h = self.decoder_embedding_norm(h).unsqueeze(0)
            for layer in self.decoder_blocks:
                h = layer(h, mask=future, memory=real.unsqueeze(0))
            logits.append(nn.functional.linear(h[0], self.tokens.weight))
        return torch.stack(logits)


def relative_buckets(
    offsets: Tensor, bidirectional: bool, n_buckets: int = 32, max_distance: int = 128
) -> Tensor:
    per_side = n_buckets // 2 if bidirectional else n_buckets
    exact = per_side // 2
    ratio = (max_distance / exact) ** (1 / exact)
    edges = [*range(1, exact + 1), *(exact * ratio**k for k in range(1, exact))]
    found = []
    for offset in offsets.flatten().tolist():
        distance = abs(offset) if bidirectional else -offset
        passed = sum(distance >= edge for edge in edges)
        found.append(passed + per_side if bidirectional and offset > 0 else passed)
    return torch.tensor(found, device=offsets.device).view(offsets.shape)


class T5(nn.Module):
    def __init__(self, c: Config) -> None:
        super().__init__()

        def attn() -> Attention:
            return Attention(c, biases=False, scaled=False)

        def block(cross_attn: Attention | None = None) -> Block:
            ffn = FeedForward(c, nn.ReLU(), biases=False)
            return Block(c, attn(), ffn, RMSNorm, cross_attn=cross_attn)

        self.n_buckets, self.max_distance = c.n_buckets, c.max_distance
        self.tokens = nn.Embedding(c.vocab_size, c.d_model)
        self.encoder_bias = nn.Embedding(c.n_buckets, c.n_heads)
        self.encoder_blocks = nn.ModuleList(block() for _ in range(c.n_layers))
        self.encoder_final_norm = RMSNorm(c)
        self.decoder_bias = nn.Embedding(c.n_buckets, c.n_heads)
        self.decoder_blocks = nn.ModuleList(block(attn()) for _ in range(c.n_decoder_layers))
        self.decoder_final_norm = RMSNorm(c)

    def forward(self, source: Tensor, target: Tensor, padding: Tensor | None = None) -> Tensor:
        return self.decode(target, self.encode(source, padding), padding)

    def encode(self, source: Tensor, padding: Tensor | None = None) -> Tensor:
        places = range(source.size(1))
        gaps = torch.tensor([[j - i for j in places] for i in places], device=source.device)
        found = relative_buckets(
            gaps, True, max_distance=self.max_distance, n_buckets=self.n_buckets
        )
        extra = torch.stack([column[found] for column in self.encoder_bias.weight.unbind(1)])
        if padding is not None:
            extra = torch.stack([extra.masked_fill(row, -math.inf) for row in padding])
        h = self.tokens(source)
        for layer in self.encoder_blocks:
            h = layer(h, bias=extra)
        return self.encoder_final_norm(h)

    def decode(self, target: Tensor, memory: Tensor, padding: Tensor | None = None) -> Tensor:
        places = range(target.size(1))
        gaps = torch.tensor([[j - i for j in places] for i in places], device=target.device)
        found = relative_buckets(
            gaps, False, max_distance=self.max_distance, n_buckets=self.n_buckets
        )
        extra = torch.einsum("ijh->hij", self.decoder_bias(found))
        hidden = None if padding is None else padding.reshape(len(padding), 1, 1, -1)
        h = self.tokens(target)
        for layer in self.decoder_blocks:
            h = layer(h, mask=gaps > 0, bias=extra, memory=memory, memory_mask=hidden)
        table = self.tokens.weight * h.size(-1) ** -0.5
        return torch.einsum("btd,vd->btv", self.decoder_final_norm(h), table)
