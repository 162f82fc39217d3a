"""Encoder-decoders: one stack reads, one writes. The constructors are given; keep their layers.

In both models, padding (B, S) is boolean and True at the source tokens that no query may attend
to; None means that there are none, whatever the ids. Padding may be anywhere but never fills a
row. A padded token keeps its position, and its own state is computed like any other. The target
has no padding mask.
"""

import math

import torch
from parts import Attention, Block, Config, FeedForward, LayerNorm, RMSNorm, causal_mask
from torch import Tensor, nn


class Bart(nn.Module):
    """BART: an encoder like BERT, and a decoder like GPT that also attends to the encoder.

    Each stack has its own position table and embedding norm. The two share the token table.
    The first two rows of each position table are unused: position p is row p + 2.

    >>> source, target = torch.tensor([[5, 3, 7, 2]]), torch.tensor([[2, 9]])
    >>> Bart(Config(vocab_size=11))(source, target).shape
    torch.Size([1, 2, 11])
    """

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
        """Return the memory (B, S, D) of the tokens source (B, S), where S <= n_positions.

        Add the embeddings of the token and of its position (0 to S - 1), apply the embedding norm
        to the sum, and run the encoder's blocks in order with the padding blocked. About 6 lines.
        """
        ### BEGIN SOLUTION
        rows = torch.arange(source.shape[1], device=source.device) + 2
        x = self.encoder_embedding_norm(self.tokens(source) + self.encoder_positions(rows))
        mask = None if padding is None else padding[:, None, None, :]
        for block in self.encoder_blocks:
            x = block(x, mask)
        return x
        ### END SOLUTION

    def decode(self, target: Tensor, memory: Tensor, padding: Tensor | None = None) -> Tensor:
        """Return logits (B, T, V) for the token after each of target (B, T); T <= n_positions.

        Embed target as the encoder does, with the decoder's own layers, and without shifting it.
        Each block attends to the target under a causal mask, and to memory (B, S, D) with the
        source's padding blocked. The head is tied to the token table, as in GPT. About 8 lines.
        """
        ### BEGIN SOLUTION
        T = target.shape[1]
        rows = torch.arange(T, device=target.device) + 2
        y = self.decoder_embedding_norm(self.tokens(target) + self.decoder_positions(rows))
        causal = causal_mask(T, device=target.device)
        blocked = None if padding is None else padding[:, None, None, :]
        for block in self.decoder_blocks:
            y = block(y, causal, memory=memory, memory_mask=blocked)
        return y @ self.tokens.weight.T
        ### END SOLUTION


def relative_buckets(
    offsets: Tensor, bidirectional: bool, n_buckets: int = 32, max_distance: int = 128
) -> Tensor:
    """Return the bucket of each offset, as int64 with the shape and device of offsets.

    offsets is an int64 tensor with one or more axes: the key's position minus the query's. If
    bidirectional, each side has m = n_buckets / 2 buckets, the distance n is the offset's absolute
    value, and a positive offset has m added to its bucket. Otherwise m = n_buckets, n is minus the
    offset, and a positive offset counts as n = 0.

    With e = m / 2, a distance n < e is bucket n. From e on, the bucket is
    e + floor((m - e) * log(n / e) / log(max_distance / e)), but at most m - 1.

    n_buckets is a multiple of 4, and max_distance > e. Past e, no test uses a distance exactly on
    the edge of two buckets, where rounding would decide. About 10 lines.

    >>> relative_buckets(torch.tensor([-200, -20, -3, 0, 3, 20]), bidirectional=True).tolist()
    [15, 10, 3, 0, 19, 26]
    """
    ### BEGIN SOLUTION
    if bidirectional:
        m = n_buckets // 2
        n, side = offsets.abs(), m * (offsets > 0)
    else:
        m = n_buckets
        n, side = (-offsets).clamp(min=0), 0
    e = m // 2
    share = torch.log(n.clamp(min=e) / e) / math.log(max_distance / e)
    far = (e + ((m - e) * share).long()).clamp(max=m - 1)
    return side + torch.where(n < e, n, far)
    ### END SOLUTION


class T5(nn.Module):
    """T5: pre-norm stacks with no position embedding. Distance biases the scores instead.

    Each stack has its own bias table (n_buckets, N), which all of its blocks use in
    self-attention: head h adds table[bucket of j - i, h] to the score of query i for key j. The
    buckets are from relative_buckets, with this model's n_buckets and max_distance.
    Cross-attention has no bias.

    >>> source, target = torch.tensor([[5, 3, 7, 1]]), torch.tensor([[0, 9]])
    >>> T5(Config(vocab_size=11))(source, target).shape
    torch.Size([1, 2, 11])
    """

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
        """Return the memory (B, S, D) of the tokens source (B, S).

        Embed the tokens, run the encoder's blocks in order with the padding blocked and the bias
        of bidirectional buckets, and apply the encoder's final norm. About 8 lines.
        """
        ### BEGIN SOLUTION
        s = torch.arange(source.shape[1], device=source.device)
        buckets = relative_buckets(s - s[:, None], True, self.n_buckets, self.max_distance)
        bias = self.encoder_bias(buckets).permute(2, 0, 1)  # (N, S, S)
        mask = None if padding is None else padding[:, None, None, :]
        x = self.tokens(source)
        for block in self.encoder_blocks:
            x = block(x, mask, bias)
        return self.encoder_final_norm(x)
        ### END SOLUTION

    def decode(self, target: Tensor, memory: Tensor, padding: Tensor | None = None) -> Tensor:
        """Return logits (B, T, V) for the token after each of target (B, T).

        Embed the tokens, without shifting them. Each block attends to the target under a causal
        mask, with the bias of buckets that are not bidirectional, and to memory (B, S, D) with the
        source's padding blocked. Apply the decoder's final norm, divide by sqrt(D), and use the
        head tied to the token table, as in GPT. About 10 lines.
        """
        ### BEGIN SOLUTION
        t = torch.arange(target.shape[1], device=target.device)
        buckets = relative_buckets(t - t[:, None], False, self.n_buckets, self.max_distance)
        bias = self.decoder_bias(buckets).permute(2, 0, 1)  # (N, T, T)
        causal = causal_mask(len(t), device=target.device)
        blocked = None if padding is None else padding[:, None, None, :]
        y = self.tokens(target)
        for block in self.decoder_blocks:
            y = block(y, causal, bias, memory, blocked)
        y = self.decoder_final_norm(y) / math.sqrt(y.shape[-1])
        return y @ self.tokens.weight.T
        ### END SOLUTION
