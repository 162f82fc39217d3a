right:
  encoders.py: |
    """Encoders: every token sees every other. The constructors are given; keep their layers."""

    import torch
    from parts import Attention, Block, Config, FeedForward, LayerNorm
    from torch import Tensor, nn


    class Bert(nn.Module):
        """BERT without a head: post-norm blocks over a sentence, or over a pair of sentences."""

        def __init__(self, c: Config) -> None:
            super().__init__()
            self.tokens = nn.Embedding(c.vocab_size, c.d_model)
            self.positions = nn.Embedding(c.n_positions, c.d_model)
            self.segments = nn.Embedding(c.n_segments, c.d_model)
            self.embedding_norm = LayerNorm(c)
            self.blocks = nn.ModuleList(
                Block(c, Attention(c), FeedForward(c, nn.GELU()), LayerNorm, post_norm=True)
                for _ in range(c.n_layers)
            )

        def forward(
            self, ids: Tensor, padding: Tensor | None = None, segments: Tensor | None = None
        ) -> Tensor:
            """Return the states (B, T, D) of the tokens ids (B, T), where T <= n_positions.

            Add the embeddings of the token, of its position (0 to T - 1) and of its segment, apply
            embedding_norm to the sum, and run the blocks in order. segments (B, T) says which
            sentence each token is in; None means segment 0 everywhere.

            padding (B, T) is boolean, True at the tokens that no query may attend to; None means
            that there are none, whatever the ids. Padding may be anywhere but never fills a row. A
            padded token keeps its position, and its own state is computed like any other. About 8
            lines.

            >>> model = Bert(Config(d_model=8))
            >>> model(torch.tensor([[5, 3, 0]]), padding=torch.tensor([[False, False, True]])).shape
            torch.Size([1, 3, 8])
            """
            bs, seqLen = ids.size()
            if segments is None:
                segments = torch.zeros_like(ids)  # 문장이 하나일 때
            pos_ids = torch.arange(seqLen, device=ids.device).unsqueeze(0).repeat(bs, 1)
            emb = self.tokens(ids) + self.positions(pos_ids)
            emb = emb + self.segments(segments)
            out = self.embedding_norm(emb)
            # print(out.shape)

            attnMask = None
            if padding is not None:
                attnMask = padding.unsqueeze(1).unsqueeze(2)  # (B,1,1,T)
            for i in range(len(self.blocks)):
                out = self.blocks[i](out, mask=attnMask)
            return out


    class BertClassifier(nn.Module):
        """BERT with a head that gives a whole text one class."""

        def __init__(self, c: Config) -> None:
            super().__init__()
            self.bert = Bert(c)
            self.pooler = nn.Linear(c.d_model, c.d_model)
            self.head = nn.Linear(c.d_model, c.n_classes)

        def forward(
            self, ids: Tensor, padding: Tensor | None = None, segments: Tensor | None = None
        ) -> Tensor:
            """Return the logits (B, n_classes). The arguments are those of Bert.

            The state at position 0, the [CLS] token, stands for the text. It goes through pooler,
            tanh and head, in that order. About 2 lines.

            >>> BertClassifier(Config(n_classes=3))(torch.tensor([[1, 5, 3, 2]])).shape
            torch.Size([1, 3])
            """
            x = self.bert(ids, padding, segments)
            x = x[:, 0, :]  # [CLS] 토큰만 사용
            x = self.pooler(x)
            x = torch.tanh(x)
            # x = F.dropout(x, 0.1)
            logit = self.head(x)
            return logit


    def patchify(images: Tensor, patch_size: int) -> Tensor:
        """Cut images (B, C, H, W) into square patches, and return them as (B, T, C * P * P).

        P is patch_size, and it divides H and W, which may differ. The T = (H / P) * (W / P) patches
        are in reading order: left to right, then top to bottom. Within a patch the numbers are
        ordered by channel, then by row, then by column. About 4 lines.

        >>> patchify(torch.arange(8.0).reshape(1, 1, 2, 4), 2).tolist()
        [[[0.0, 1.0, 4.0, 5.0], [2.0, 3.0, 6.0, 7.0]]]
        """
        B, C, H, W = images.shape
        p = patch_size
        nH = H // p
        n_w = W // p
        patch_list = []
        for r in range(nH):
            for c in range(n_w):
                tmp = images[:, :, r * p:(r + 1) * p, c * p:(c + 1) * p]
                # print(r, c, tmp.shape)
                tmp = tmp.reshape(B, -1)
                patch_list.append(tmp)
        result = torch.stack(patch_list, dim=1)
        return result


    class ViT(nn.Module):
        """The Vision Transformer: pre-norm blocks over the patches of a picture."""

        def __init__(self, c: Config) -> None:
            super().__init__()
            self.patch_size = c.patch_size
            self.patch_proj = nn.Linear(c.n_channels * c.patch_size**2, c.d_model)
            self.class_token = nn.Parameter(torch.zeros(c.d_model))
            self.positions = nn.Embedding(1 + c.n_patches, c.d_model)
            self.blocks = nn.ModuleList(
                Block(c, Attention(c), FeedForward(c, nn.GELU()), LayerNorm) for _ in range(c.n_layers)
            )
            self.final_norm = LayerNorm(c)
            self.head = nn.Linear(c.d_model, c.n_classes)

        def forward(self, images: Tensor) -> Tensor:
            """Return the logits (B, n_classes) of images (B, C, H, W), each of n_patches patches.

            patch_proj turns each patch from patchify into a token. Put class_token (D,) in front of
            each image's tokens, and then add the position embeddings: the class token is at
            position 0. Run the blocks in order, with no mask. The class token's state goes through
            final_norm and head. About 6 lines.

            >>> model = ViT(Config(n_channels=3, patch_size=2, n_patches=4, n_classes=5))
            >>> model(torch.ones(2, 3, 4, 4)).shape
            torch.Size([2, 5])
            """
            z = patchify(images, self.patch_size)
            z = self.patch_proj(z)
            N = z.shape[0]
            cls_tok = self.class_token.view(1, 1, -1).expand(N, -1, -1)
            z = torch.cat((cls_tok, z), dim=1)  # cls 먼저 붙이고 나서 position
            z = z + self.positions(torch.arange(z.shape[1], device=z.device))
            for blk in self.blocks:
                z = blk(z)
            z = self.final_norm(z)
            feat = z[:, 0]
            return self.head(feat)
  decoders.py: |
    """Decoders: a token sees only the past. The constructors are given; keep their layers."""

    import torch
    import torch.nn.functional as F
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
            t = ids.shape[1]
            tok_emb = self.tokens(ids)
            posEmb = self.positions(torch.arange(0, t, dtype=torch.long, device=ids.device))
            h = tok_emb + posEmb
            m = causal_mask(t, device=ids.device)  # 미래 가리기
            for layer in self.blocks:
                h = layer(h, m)
            h = self.final_norm(h)
            # weight tying
            lm_logits = F.linear(h, self.tokens.weight)
            return lm_logits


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
            def repeat_kv(t, n_rep):
                b, g, s, hd = t.shape
                return t[:, :, None, :, :].expand(b, g, n_rep, s, hd).reshape(b, g * n_rep, s, hd)

            T = x.size(1)
            Q = split_heads(self.q_proj(x), self.n_heads)
            K = split_heads(self.k_proj(x), self.n_kv_heads)
            V = split_heads(self.v_proj(x), self.n_kv_heads)

            past_len = 0
            if cache is not None:
                past_len = cache[0].shape[2]
            pos = torch.arange(past_len, past_len + T, device=x.device)
            Q = apply_rope(Q, pos, self.rope_base)
            K = apply_rope(K, pos, self.rope_base)

            if cache is not None:
                K = torch.cat([cache[0], K], dim=2)
                V = torch.cat([cache[1], V], dim=2)
            newCache = (K, V)  # repeat 하기 전에 저장!!

            rep = self.n_heads // self.n_kv_heads
            K = repeat_kv(K, rep)
            V = repeat_kv(V, rep)
            # print(Q.shape, K.shape, V.shape)
            msk = causal_mask(T, past_len + T, device=x.device)
            o = attend(Q, K, V, msk)
            o = self.out_proj(merge_heads(o))
            return o, newCache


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
            hidden = self.tokens(ids)
            if caches is None:
                caches = [None for _ in range(len(self.blocks))]
            new_caches = []
            for idx, blk in enumerate(self.blocks):
                hidden, kv = blk(hidden, caches[idx])
                new_caches.append(kv)
            hidden = self.final_norm(hidden)
            res = self.head(hidden)
            return res, new_caches
  encoder_decoders.py: |
    """Encoder-decoders: one stack reads, one writes. The constructors are given; keep their layers.

    In both models, padding (B, S) is boolean and True at the source tokens that no query may attend
    to; None means that there are none, whatever the ids. Padding may be anywhere but never fills a
    row. A padded token keeps its position, and its own state is computed like any other. The target
    has no padding mask.
    """

    import math

    import torch
    import torch.nn.functional as F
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
            src_len = source.shape[1]
            srcPos = torch.arange(src_len, device=source.device) + 2  # offset 2 (왜인지는 모름)
            enc = self.tokens(source) + self.encoder_positions(srcPos)
            enc = self.encoder_embedding_norm(enc)
            src_mask = None if padding is None else padding[:, None, None, :]
            for enc_layer in self.encoder_blocks:
                enc = enc_layer(enc, mask=src_mask)
            return enc

        def decode(self, target: Tensor, memory: Tensor, padding: Tensor | None = None) -> Tensor:
            """Return logits (B, T, V) for the token after each of target (B, T); T <= n_positions.

            Embed target as the encoder does, with the decoder's own layers, and without shifting it.
            Each block attends to the target under a causal mask, and to memory (B, S, D) with the
            source's padding blocked. The head is tied to the token table, as in GPT. About 8 lines.
            """
            bsz, tgt_len = target.shape
            tgtPos = torch.arange(2, tgt_len + 2, device=target.device)
            dec = self.decoder_embedding_norm(self.tokens(target) + self.decoder_positions(tgtPos))
            look_ahead = causal_mask(tgt_len, device=target.device)
            if padding is None:
                padding = torch.zeros(bsz, memory.size(1), dtype=torch.bool, device=memory.device)
            crossMask = padding.reshape(bsz, 1, 1, -1)
            for dec_layer in self.decoder_blocks:
                dec = dec_layer(dec, mask=look_ahead, memory=memory, memory_mask=crossMask)
                # print(dec.mean())
            return torch.matmul(dec, self.tokens.weight.t())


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
        ret = torch.zeros_like(offsets)
        if bidirectional:
            m = n_buckets // 2
            ret = ret + (offsets > 0).long() * m
            n = torch.abs(offsets)
        else:
            m = n_buckets
            n = torch.clamp(-offsets, min=0)
        e = m // 2
        isSmall = n < e

        # log(0) 방지
        nf = n.clamp(min=1).double()
        big = e + torch.floor((m - e) * torch.log(nf / e) / math.log(max_distance / e)).long()
        big = torch.clamp(big, max=m - 1)
        ret = ret + torch.where(isSmall, n, big)
        return ret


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
            L = source.size(1)
            ar = torch.arange(L, device=source.device)
            rel = ar[None, :] - ar[:, None]  # key - query
            rel = relative_buckets(rel, True, self.n_buckets, self.max_distance)
            pos_bias = self.encoder_bias(rel).permute(2, 0, 1).unsqueeze(0)

            pad = padding
            if pad is not None:
                pad = pad.unsqueeze(1).unsqueeze(1)
            hs = self.tokens(source)
            for b in self.encoder_blocks:
                hs = b(hs, mask=pad, bias=pos_bias)
            hs = self.encoder_final_norm(hs)
            return hs

        def decode(self, target: Tensor, memory: Tensor, padding: Tensor | None = None) -> Tensor:
            """Return logits (B, T, V) for the token after each of target (B, T).

            Embed the tokens, without shifting them. Each block attends to the target under a causal
            mask, with the bias of buckets that are not bidirectional, and to memory (B, S, D) with the
            source's padding blocked. Apply the decoder's final norm, divide by sqrt(D), and use the
            head tied to the token table, as in GPT. About 10 lines.
            """
            def get_bias(length):
                q_pos = torch.arange(length, device=target.device).view(-1, 1)
                k_pos = torch.arange(length, device=target.device).view(1, -1)
                bk = relative_buckets(k_pos - q_pos, bidirectional=False, n_buckets=self.n_buckets, max_distance=self.max_distance)
                return self.decoder_bias(bk).permute(2, 0, 1)

            y = self.tokens(target)
            _, T, D = y.shape
            decBias = get_bias(T)
            future = causal_mask(T, T, target.device)
            mem_mask = padding[:, None, None] if padding is not None else None
            for i in range(len(self.decoder_blocks)):
                y = self.decoder_blocks[i](y, future, decBias, memory, mem_mask)
            y = self.decoder_final_norm(y)
            y = y / math.sqrt(D)  # 이거 빼먹어서 한참 헤맴
            return F.linear(y, self.tokens.weight)
  model_cards.py: |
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
        table = {
            "bert": ["encoder", "learned", "layer", "post"],
            "vit": ["encoder", "learned", "layer", "pre"],
            "gpt2": ["decoder", "learned", "layer", "pre"],
            "llama": ["decoder", "rotary", "rms", "pre"],
            "bart": ["encoder-decoder", "learned", "layer", "post"],
            "t5": ["encoder-decoder", "relative", "rms", "pre"],
        }
        name = card["model_type"]
        info = list(table[name])
        att = "multi-head"
        if name == "llama":
            nHead = card["num_attention_heads"]
            n_kv = card.get("num_key_value_heads") or nHead
            if n_kv == nHead:
                att = "multi-head"
            elif n_kv == 1:
                att = "multi-query"
            else:
                att = "grouped-query"
        info.append(att)
        # print(info)
        return tuple(info)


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
        def lin(a, b, bias=True):
            return a * b + (b if bias else 0)

        mt = card["model_type"]
        V = card["vocab_size"]
        cnt = 0
        if mt == "bert":
            D = card["hidden_size"]
            ff = card["intermediate_size"]
            cnt += (V + card["max_position_embeddings"] + card["type_vocab_size"]) * D
            cnt += 2 * D  # embedding norm
            for _ in range(card["num_hidden_layers"]):
                cnt += 4 * lin(D, D)
                cnt += lin(D, ff) + lin(ff, D)
                cnt += 2 * (2 * D)  # LN 두 개
        elif mt == "gpt2":
            D = card["n_embd"]
            ff = card.get("n_inner") or 4 * D
            perBlock = lin(D, 3 * D) + lin(D, D) + lin(D, ff) + lin(ff, D) + 4 * D
            cnt = V * D + card["n_positions"] * D + card["n_layer"] * perBlock + 2 * D
        else:
            D, ff, N = card["hidden_size"], card["intermediate_size"], card["num_attention_heads"]
            G = card.get("num_key_value_heads") or N
            hd = card.get("head_dim") or D // N
            attn = lin(D, N * hd, False) + 2 * lin(D, G * hd, False) + lin(N * hd, D, False)
            mlp = 3 * D * ff
            cnt = V * D + card["num_hidden_layers"] * (attn + mlp + 2 * D)
            cnt += D  # final norm
            if not card.get("tie_word_embeddings"):
                cnt += V * D
        return cnt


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
        if card["model_type"] == "gpt2":
            layers = card["n_layer"]
            kvHeads = card["n_head"]
            dim = card["n_embd"] // kvHeads
        else:
            layers = card["num_hidden_layers"]
            heads = card["num_attention_heads"]
            kvHeads = card.get("num_key_value_heads")
            if kvHeads is None:
                kvHeads = heads
            dim = card.get("head_dim")
            if dim is None:
                dim = card["hidden_size"] // heads
        per_token = 2 * layers * kvHeads * dim  # key, value 라서 2배
        size = per_token * n_tokens * batch_size
        size = size * bytes_per_number
        # print(size / 1024 ** 2, "MB")
        return size
wrong:
- exercise: Bert
  file: encoders.py
  kind: slip
  what: Puts the padding on the query axis.
  bugs:
  - old: padding.unsqueeze(1).unsqueeze(2)
    new: padding.unsqueeze(1).unsqueeze(3)
- exercise: Bert
  file: encoders.py
  kind: slip
  what: Default segment is 1, and the mask is never handed to the blocks.
  bugs:
  - old: torch.zeros_like(ids)
    new: torch.ones_like(ids)
  - old: (out, mask=attnMask)
    new: (out)
- exercise: Bert
  file: encoders.py
  kind: idea
  what: Scales the token embeddings by sqrt(D) as in the 2017 Transformer.
  bugs:
  - old: self.tokens(ids) +
    new: self.tokens(ids) * self.tokens.embedding_dim ** 0.5 +
- exercise: Bert
  file: encoders.py
  kind: crash
  what: Calls the ModuleList instead of one block.
  bugs:
  - old: self.blocks[i](out,
    new: self.blocks(out,
- exercise: Bert
  file: encoders.py
  kind: subtle
  what: Treats id 0 as padding when no padding is given.
  bugs:
  - old: attnMask = None
    new: attnMask = (ids == 0)[:, None, None, :]
- exercise: BertClassifier
  file: encoders.py
  kind: slip
  what: Does not pass the segments on.
  bugs:
  - old: self.bert(ids, padding, segments)
    new: self.bert(ids, padding)
- exercise: BertClassifier
  file: encoders.py
  kind: idea
  what: Averages all tokens instead of taking [CLS], and returns probabilities.
  bugs:
  - old: x[:, 0, :]
    new: x.mean(dim=1)
  - old: "return logit\n"
    new: "return logit.softmax(dim=-1)\n"
- exercise: BertClassifier
  file: encoders.py
  kind: subtle
  what: A bare squeeze drops the batch axis when B is 1.
  bugs:
  - old: x[:, 0, :]
    new: x[:, :1, :].squeeze()
- exercise: patchify
  file: encoders.py
  kind: slip
  what: The column slice starts at c, not c * p, so patches overlap.
  bugs:
  - old: c * p:(c + 1) * p]
    new: c:c + p]
- exercise: patchify
  file: encoders.py
  kind: idea
  what: Flattens each patch with the channels last.
  bugs:
  - old: tmp.reshape(B, -1)
    new: tmp.permute(0, 2, 3, 1).reshape(B, -1)
- exercise: patchify
  file: encoders.py
  kind: crash
  what: Uses view on a slice that is not contiguous.
  bugs:
  - old: tmp.reshape(B, -1)
    new: tmp.view(B, -1)
- exercise: patchify
  file: encoders.py
  kind: subtle
  what: 'Counts the columns from the height: only square pictures work.'
  bugs:
  - old: n_w = W // p
    new: n_w = H // p
- exercise: ViT
  file: encoders.py
  kind: slip
  what: Reads the first patch instead of the class token.
  bugs:
  - old: feat = z[:, 0]
    new: feat = z[:, 1]
- exercise: ViT
  file: encoders.py
  kind: idea
  what: Appends the class token at the end, and leaves out the final norm.
  bugs:
  - old: (cls_tok, z)
    new: (z, cls_tok)
  - old: z = self.final_norm(z)
    new: pass
- exercise: ViT
  file: encoders.py
  kind: crash
  what: Concatenates on the feature axis.
  bugs:
  - old: (cls_tok, z), dim=1
    new: (cls_tok, z), dim=-1
- exercise: ViT
  file: encoders.py
  kind: crash
  what: 'Does not expand the class token over the batch: works for one picture only.'
  bugs:
  - old: .expand(N, -1, -1)
    new: ''
- exercise: GPT
  file: decoders.py
  kind: slip
  what: Drops the result of the final norm.
  bugs:
  - old: h = self.final_norm(h)
    new: self.final_norm(h)
- exercise: GPT
  file: decoders.py
  kind: slip
  what: Uses .data of the tied table, so that it gets no gradient from the head.
  bugs:
  - old: F.linear(h, self.tokens.weight)
    new: F.linear(h, self.tokens.weight.data)
- exercise: GPT
  file: decoders.py
  kind: idea
  what: Thinks True means allowed, and applies a softmax to the logits.
  bugs:
  - old: m = causal_mask(t,
    new: m = ~causal_mask(t,
  - old: return lm_logits
    new: return F.softmax(lm_logits, dim=-1)
- exercise: GPT
  file: decoders.py
  kind: crash
  what: Passes the device as n_keys.
  bugs:
  - old: causal_mask(t, device=ids.device)
    new: causal_mask(t, ids.device)
- exercise: GPT
  file: decoders.py
  kind: subtle
  what: Casts the logits to float32, whatever the model's dtype.
  bugs:
  - old: return lm_logits
    new: return lm_logits.float()
- exercise: LlamaAttention
  file: decoders.py
  kind: crash
  what: Reads the cached length from the head axis.
  bugs:
  - old: cache[0].shape[2]
    new: cache[0].shape[1]
- exercise: LlamaAttention
  file: decoders.py
  kind: slip
  what: Projects values with k_proj, and puts the new keys before the cached ones.
  bugs:
  - old: self.v_proj(x)
    new: self.k_proj(x)
  - old: '[cache[0], K]'
    new: '[K, cache[0]]'
- exercise: LlamaAttention
  file: decoders.py
  kind: idea
  what: Positions restart at 0 for every chunk.
  bugs:
  - old: torch.arange(past_len, past_len + T,
    new: torch.arange(T,
- exercise: LlamaAttention
  file: decoders.py
  kind: idea
  what: Rotates the values too.
  bugs:
  - old: V = split_heads(self.v_proj(x), self.n_kv_heads)
    new: V = apply_rope(split_heads(self.v_proj(x), self.n_kv_heads), torch.arange(T, device=x.device), self.rope_base)
- exercise: LlamaAttention
  file: decoders.py
  kind: crash
  what: Splits the keys into n_heads heads.
  bugs:
  - old: self.k_proj(x), self.n_kv_heads
    new: self.k_proj(x), self.n_heads
- exercise: LlamaAttention
  file: decoders.py
  kind: subtle
  what: The keys are rotated at the default base.
  bugs:
  - old: apply_rope(K, pos, self.rope_base)
    new: apply_rope(K, pos)
- exercise: LlamaAttention
  file: decoders.py
  kind: subtle
  what: 'Tiles the key heads instead of interleaving: right only for G = 1 or G = N.'
  bugs:
  - old: t[:, :, None, :, :].expand(b, g, n_rep, s, hd)
    new: t[:, None, :, :, :].expand(b, n_rep, g, s, hd)
- exercise: LlamaAttention
  file: decoders.py
  kind: subtle
  what: 'No mask once there is a cache: right only for one new token.'
  bugs:
  - old: attend(Q, K, V, msk)
    new: attend(Q, K, V, msk if cache is None else None)
- exercise: Llama
  file: decoders.py
  kind: slip
  what: Every block is given the first block's cache.
  bugs:
  - old: caches[idx]
    new: caches[0]
- exercise: Llama
  file: decoders.py
  kind: slip
  what: Returns the old caches, and feeds the head without keeping the norm's result.
  bugs:
  - old: return res, new_caches
    new: return res, caches
  - old: hidden = self.final_norm(hidden)
    new: hiden = self.final_norm(hidden)
- exercise: Llama
  file: decoders.py
  kind: crash
  what: Forgets that a block returns a pair.
  bugs:
  - old: hidden, kv = blk(hidden, caches[idx])
    new: hidden = blk(hidden, caches[idx])
- exercise: Llama
  file: decoders.py
  kind: idea
  what: 'Always uses the token table as the head: right only for a tied model.'
  bugs:
  - old: self.head(hidden)
    new: F.linear(hidden, self.tokens.weight)
- exercise: Llama
  file: decoders.py
  kind: subtle
  what: Detaches the caches, so that no gradient flows to an earlier chunk.
  bugs:
  - old: new_caches.append(kv)
    new: new_caches.append((kv[0].detach(), kv[1].detach()))
- exercise: Bart
  file: encoder_decoders.py
  kind: slip
  what: The decoder uses the encoder's position table.
  bugs:
  - old: self.decoder_positions(tgtPos)
    new: self.encoder_positions(tgtPos)
- exercise: Bart
  file: encoder_decoders.py
  kind: slip
  what: No offset in the encoder, and the decoder uses the encoder's norm.
  bugs:
  - old: device=source.device) + 2
    new: device=source.device)
  - old: dec = self.decoder_embedding_norm(
    new: dec = self.encoder_embedding_norm(
- exercise: Bart
  file: encoder_decoders.py
  kind: idea
  what: Does not block the source's padding in cross-attention.
  bugs:
  - old: ', memory_mask=crossMask'
    new: ''
- exercise: Bart
  file: encoder_decoders.py
  kind: crash
  what: Does not transpose the tied table.
  bugs:
  - old: self.tokens.weight.t()
    new: self.tokens.weight
- exercise: Bart
  file: encoder_decoders.py
  kind: subtle
  what: 'The default padding has the target''s length: fails without padding when S differs from T.'
  bugs:
  - old: torch.zeros(bsz, memory.size(1),
    new: torch.zeros(bsz, tgt_len,
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: slip
  what: Offset 0 goes to the positive side.
  bugs:
  - old: (offsets > 0)
    new: (offsets >= 0)
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: slip
  what: Divides by log(max_distance), and caps at m.
  bugs:
  - old: math.log(max_distance / e)
    new: math.log(max_distance)
  - old: max=m - 1
    new: max=m
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: idea
  what: Uses the absolute distance in the one-way case too.
  bugs:
  - old: torch.clamp(-offsets, min=0)
    new: offsets.abs()
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: subtle
  what: 'Caps at the last bucket of all, not of the side: wrong from max_distance on when bidirectional.'
  bugs:
  - old: max=m - 1
    new: max=n_buckets - 1
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: subtle
  what: Hard-codes the default max_distance.
  bugs:
  - old: math.log(max_distance / e)
    new: math.log(128 / e)
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: subtle
  what: 'Integer division inside the log: wrong when e does not divide max_distance.'
  bugs:
  - old: max_distance / e)).long()
    new: max_distance // e)).long()
- exercise: T5
  file: encoder_decoders.py
  kind: slip
  what: The encoder's offset is query minus key.
  bugs:
  - old: ar[None, :] - ar[:, None]
    new: ar[:, None] - ar[None, :]
- exercise: T5
  file: encoder_decoders.py
  kind: slip
  what: The decoder reads the encoder's bias table, and multiplies by sqrt(D).
  bugs:
  - old: self.decoder_bias(bk)
    new: self.encoder_bias(bk)
  - old: y / math.sqrt(D)
    new: y * math.sqrt(D)
- exercise: T5
  file: encoder_decoders.py
  kind: idea
  what: Gives the bias to the first encoder block only.
  bugs:
  - old: bias=pos_bias
    new: bias=pos_bias if b is self.encoder_blocks[0] else None
- exercise: T5
  file: encoder_decoders.py
  kind: crash
  what: Leaves the bias out of the positional arguments, so that the memory is taken as the bias.
  bugs:
  - old: (y, future, decBias, memory, mem_mask)
    new: (y, future, memory, mem_mask)
- exercise: T5
  file: encoder_decoders.py
  kind: subtle
  what: The decoder uses the default max_distance.
  bugs:
  - old: ', max_distance=self.max_distance'
    new: ''
- exercise: T5
  file: encoder_decoders.py
  kind: subtle
  what: Loops over the encoder's number of blocks in the decoder.
  bugs:
  - old: range(len(self.decoder_blocks))
    new: range(len(self.encoder_blocks))
- exercise: read_card
  file: model_cards.py
  kind: slip
  what: Lists BART as pre-norm, and returns a list.
  bugs:
  - old: '"encoder-decoder", "learned", "layer", "post"'
    new: '"encoder-decoder", "learned", "layer", "pre"'
  - old: return tuple(info)
    new: return info
- exercise: read_card
  file: model_cards.py
  kind: idea
  what: Thinks that a missing num_key_value_heads means one shared head.
  bugs:
  - old: or nHead
    new: or 1
- exercise: read_card
  file: model_cards.py
  kind: subtle
  what: A num_key_value_heads of None is not given its default.
  bugs:
  - old: card.get("num_key_value_heads") or nHead
    new: card.get("num_key_value_heads", nHead)
- exercise: read_card
  file: model_cards.py
  kind: subtle
  what: A model with a single head is called multi-query.
  bugs:
  - old: 'if n_kv == nHead:'
    new: 'if n_kv == nHead and n_kv > 1:'
- exercise: count_parameters
  file: model_cards.py
  kind: slip
  what: Counts one LayerNorm in a BERT block.
  bugs:
  - old: 2 * (2 * D)
    new: 2 * D
- exercise: count_parameters
  file: model_cards.py
  kind: idea
  what: Counts two matrices for SwiGLU, and a separate head for GPT-2.
  bugs:
  - old: mlp = 3 * D * ff
    new: mlp = 2 * D * ff
  - old: cnt = V * D + card["n_positions"]
    new: cnt = 2 * V * D + card["n_positions"]
- exercise: count_parameters
  file: model_cards.py
  kind: idea
  what: Gives RMSNorm a bias.
  bugs:
  - old: (attn + mlp + 2 * D)
    new: (attn + mlp + 4 * D)
- exercise: count_parameters
  file: model_cards.py
  kind: crash
  what: Reads the optional n_inner with brackets.
  bugs:
  - old: card.get("n_inner")
    new: card["n_inner"]
- exercise: count_parameters
  file: model_cards.py
  kind: subtle
  what: 'Takes out_proj as D by D: wrong when head_dim is not D / N.'
  bugs:
  - old: lin(N * hd, D, False)
    new: lin(D, D, False)
- exercise: count_parameters
  file: model_cards.py
  kind: subtle
  what: Hard-codes two segments.
  bugs:
  - old: card["type_vocab_size"]
    new: '2'
- exercise: cache_bytes
  file: model_cards.py
  kind: slip
  what: Forgets the factor 2 for keys and values, and uses true division for GPT-2's head width.
  bugs:
  - old: 2 * layers
    new: layers
  - old: card["n_embd"] // kvHeads
    new: card["n_embd"] / kvHeads
- exercise: cache_bytes
  file: model_cards.py
  kind: idea
  what: Counts the query heads instead of the key and value heads.
  bugs:
  - old: kvHeads = card.get("num_key_value_heads")
    new: kvHeads = heads
- exercise: cache_bytes
  file: model_cards.py
  kind: subtle
  what: Caps the tokens at GPT-2's number of positions.
  bugs:
  - old: per_token * n_tokens
    new: per_token * min(n_tokens, card.get("n_positions", n_tokens))
