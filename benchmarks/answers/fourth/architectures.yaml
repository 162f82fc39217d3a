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
            num_steps = ids.shape[1]
            if segments is None:
                segments = torch.zeros_like(ids)
            # Shape of X: (batch size, no. of steps, num_hiddens)
            X = self.tokens(ids) + self.segments(segments)
            X = X + self.positions.weight[:num_steps, :]
            X = self.embedding_norm(X)
            key_mask = None
            if padding is not None:
                key_mask = padding.reshape(-1, 1, 1, num_steps)
            for blk in self.blocks:
                X = blk(X, key_mask)
            return X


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
            cls = self.bert(ids, padding, segments)[:, 0]
            return self.head(self.pooler(cls).tanh())


    def patchify(images: Tensor, patch_size: int) -> Tensor:
        """Cut images (B, C, H, W) into square patches, and return them as (B, T, C * P * P).

        P is patch_size, and it divides H and W, which may differ. The T = (H / P) * (W / P) patches
        are in reading order: left to right, then top to bottom. Within a patch the numbers are
        ordered by channel, then by row, then by column. About 4 lines.

        >>> patchify(torch.arange(8.0).reshape(1, 1, 2, 4), 2).tolist()
        [[[0.0, 1.0, 4.0, 5.0], [2.0, 3.0, 6.0, 7.0]]]
        """
        batchSize, numChannels, height, width = images.shape
        numRows = height // patch_size
        numCols = width // patch_size
        patchLength = numChannels * patch_size * patch_size
        result = torch.zeros(batchSize, numRows * numCols, patchLength, dtype=images.dtype, device=images.device)
        for r in range(numRows):
            for c in range(numCols):
                top = r * patch_size
                left = c * patch_size
                patch = images[:, :, top:top + patch_size, left:left + patch_size]
                index = r * numCols + c
                result[:, index, :] = patch.reshape(batchSize, patchLength)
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
            X = self.patch_proj(patchify(images, self.patch_size))
            cls_tokens = self.class_token.expand(X.shape[0], 1, -1)
            X = torch.cat((cls_tokens, X), dim=1)
            X = X + self.positions.weight
            for blk in self.blocks:
                X = blk(X)
            cls_state = self.final_norm(X[:, 0])
            return self.head(cls_state)
  decoders.py: |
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


    def subsequent_mask(size, device):
        "Mask out subsequent positions."
        attn_shape = (1, size, size)
        upper = torch.triu(torch.ones(attn_shape, device=device), diagonal=1)
        return upper == 1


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
            size = ids.size(1)
            position = torch.arange(0, size, device=ids.device).unsqueeze(0)
            x = self.tokens(ids) + self.positions(position)
            mask = subsequent_mask(size, ids.device)
            for layer in self.blocks:
                x = layer(x, mask)
            x = self.final_norm(x)
            # The generator shares its weights with the embedding.
            return torch.matmul(x, self.tokens.weight.t())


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
            # 1) Do all the linear projections in batch from d_model => h x d_k
            query = split_heads(self.q_proj(x), self.n_heads)
            key, value = [split_heads(lin(x), self.n_kv_heads) for lin in (self.k_proj, self.v_proj)]

            # 2) Rotate the new tokens and put them after the old ones.
            past_len = 0 if cache is None else cache[0].size(2)
            position = torch.arange(past_len, past_len + x.size(1), device=x.device)
            query = apply_rope(query, position, self.rope_base)
            key = apply_rope(key, position, self.rope_base)
            if cache is not None:
                key = torch.cat([cache[0], key], dim=2)
                value = torch.cat([cache[1], value], dim=2)

            # 3) Apply attention, "concat" and apply a final linear.
            n_rep = self.n_heads // self.n_kv_heads
            all_keys = key.repeat_interleave(n_rep, dim=1)
            all_values = value.repeat_interleave(n_rep, dim=1)
            future = causal_mask(query.size(2), key.size(2), device=x.device)
            heads = attend(query, all_keys, all_values, mask=future)
            return self.out_proj(merge_heads(heads)), (key, value)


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
            numBlocks = len(self.blocks)
            newCaches = [None] * numBlocks
            hidden = self.tokens(ids)
            for i in range(numBlocks):
                oldCache = None
                if caches is not None:
                    oldCache = caches[i]
                hidden, updatedCache = self.blocks[i](hidden, oldCache)
                newCaches[i] = updatedCache
            hidden = self.final_norm(hidden)
            logits = self.head(hidden)
            return logits, newCaches
  encoder_decoders.py: |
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


    def make_src_mask(padding):
        "Create a mask to hide padding. The same mask is applied to all h heads."
        if padding is None:
            return None
        return padding.unsqueeze(1).unsqueeze(2)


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
            src_pos = torch.arange(source.size(1), device=source.device) + 2
            x = self.tokens(source) + self.encoder_positions(src_pos)
            x = self.encoder_embedding_norm(x)
            src_mask = make_src_mask(padding)
            for layer in self.encoder_blocks:
                x = layer(x, src_mask)
            return x

        def decode(self, target: Tensor, memory: Tensor, padding: Tensor | None = None) -> Tensor:
            """Return logits (B, T, V) for the token after each of target (B, T); T <= n_positions.

            Embed target as the encoder does, with the decoder's own layers, and without shifting it.
            Each block attends to the target under a causal mask, and to memory (B, S, D) with the
            source's padding blocked. The head is tied to the token table, as in GPT. About 8 lines.
            """
            tgt_len = target.size(1)
            tgt_pos = torch.arange(2, tgt_len + 2, device=target.device)
            y = self.tokens(target) + self.decoder_positions(tgt_pos)
            y = self.decoder_embedding_norm(y)
            tgt_mask = causal_mask(tgt_len, device=target.device)
            cross_mask = make_src_mask(padding)
            for layer in self.decoder_blocks:
                y = layer(y, mask=tgt_mask, memory=memory, memory_mask=cross_mask)
            return torch.matmul(y, self.tokens.weight.transpose(0, 1))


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
        flatOffsets = offsets.reshape(-1).tolist()
        buckets = []
        for offset in flatOffsets:
            base = 0
            if bidirectional:
                m = n_buckets // 2
                n = abs(offset)
                if offset > 0:
                    base = m
            else:
                m = n_buckets
                n = max(-offset, 0)
            e = m // 2
            if n < e:
                bucket = n
            else:
                ratio = math.log(n / e) / math.log(max_distance / e)
                bucket = e + math.floor((m - e) * ratio)
                bucket = min(bucket, m - 1)
            buckets.append(base + bucket)
        result = torch.tensor(buckets, dtype=torch.int64, device=offsets.device)
        return result.reshape(offsets.shape)


    def _rel_bias(t5, table, n, bidir):
        i = torch.arange(n, device=table.weight.device)
        idx = relative_buckets(i - i[:, None], bidir, t5.n_buckets, t5.max_distance)
        return table(idx).permute(2, 0, 1)  # (N, n, n)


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
            h = self.tokens(source)
            bias = _rel_bias(self, self.encoder_bias, source.shape[1], True)
            pad = None if padding is None else padding[:, None, None]
            for b in self.encoder_blocks:
                h = b(h, pad, bias)
            return self.encoder_final_norm(h)

        def decode(self, target: Tensor, memory: Tensor, padding: Tensor | None = None) -> Tensor:
            """Return logits (B, T, V) for the token after each of target (B, T).

            Embed the tokens, without shifting them. Each block attends to the target under a causal
            mask, with the bias of buckets that are not bidirectional, and to memory (B, S, D) with the
            source's padding blocked. Apply the decoder's final norm, divide by sqrt(D), and use the
            head tied to the token table, as in GPT. About 10 lines.
            """
            h, T = self.tokens(target), target.shape[1]
            bias = _rel_bias(self, self.decoder_bias, T, False)
            causal = causal_mask(T, device=h.device)
            mem_pad = padding[:, None, None, :] if padding is not None else None
            for b in self.decoder_blocks:
                h = b(h, causal, bias, memory, mem_pad)
            h = self.decoder_final_norm(h) * h.shape[-1] ** -0.5
            return h @ self.tokens.weight.T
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
        modelType = card["model_type"]
        if modelType == "bert" or modelType == "vit":
            family = "encoder"
        elif modelType == "gpt2" or modelType == "llama":
            family = "decoder"
        else:
            family = "encoder-decoder"

        positions = "learned"
        norm = "layer"
        if modelType == "llama":
            positions = "rotary"
            norm = "rms"
        elif modelType == "t5":
            positions = "relative"
            norm = "rms"

        placement = "pre"
        if modelType in ("bert", "bart"):
            placement = "post"

        attention = "multi-head"
        if modelType == "llama":
            queryHeads = card["num_attention_heads"]
            sharedHeads = card.get("num_key_value_heads")
            if sharedHeads is not None and sharedHeads != queryHeads:
                if sharedHeads == 1:
                    attention = "multi-query"
                else:
                    attention = "grouped-query"
        return family, positions, norm, placement, attention


    def dense_params(num_inputs, num_outputs):
        return num_inputs * num_outputs + num_outputs


    def blk_params(num_hiddens, ffn_num_hiddens):
        """Parameters of one BERT or GPT block."""
        mha = 4 * dense_params(num_hiddens, num_hiddens)
        dense1 = dense_params(num_hiddens, ffn_num_hiddens)
        dense2 = dense_params(ffn_num_hiddens, num_hiddens)
        addnorms = 2 * 2 * num_hiddens
        return mha + dense1 + dense2 + addnorms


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
        vocab_size = card["vocab_size"]
        if card["model_type"] == "gpt2":
            num_hiddens = card["n_embd"]
            ffn_num_hiddens = card.get("n_inner") or 4 * num_hiddens
            embedding = (vocab_size + card["n_positions"]) * num_hiddens
            blks = card["n_layer"] * blk_params(num_hiddens, ffn_num_hiddens)
            final_ln = 2 * num_hiddens
            return embedding + blks + final_ln

        num_hiddens, ffn_num_hiddens = card["hidden_size"], card["intermediate_size"]
        num_blks = card["num_hidden_layers"]
        if card["model_type"] == "bert":
            num_rows = vocab_size + card["max_position_embeddings"] + card["type_vocab_size"]
            embedding = num_rows * num_hiddens + 2 * num_hiddens
            return embedding + num_blks * blk_params(num_hiddens, ffn_num_hiddens)

        # LLaMA has no biases
        num_heads = card["num_attention_heads"]
        num_kv_heads = card.get("num_key_value_heads") or num_heads
        head_size = card.get("head_dim") or num_hiddens // num_heads
        W_q = W_o = num_hiddens * num_heads * head_size
        W_k = W_v = num_hiddens * num_kv_heads * head_size
        swiglu = 3 * num_hiddens * ffn_num_hiddens
        blk = W_q + W_k + W_v + W_o + swiglu + 2 * num_hiddens
        total = vocab_size * num_hiddens + num_blks * blk + num_hiddens
        if not card.get("tie_word_embeddings"):
            total += num_hiddens * vocab_size
        return total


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
            L, width = card["n_layer"], card["n_embd"]
        else:
            L, N = card["num_hidden_layers"], card["num_attention_heads"]
            G = card.get("num_key_value_heads") or N
            width = G * (card.get("head_dim") or card["hidden_size"] // N)
        return 2 * L * width * n_tokens * batch_size * bytes_per_number
wrong:
- exercise: Bert
  file: encoders.py
  kind: slip
  what: Default segment is 1.
  bugs:
  - old: zeros_like(ids)
    new: ones_like(ids)
- exercise: Bert
  file: encoders.py
  kind: slip
  what: The mask is shaped to block queries, not keys.
  bugs:
  - old: reshape(-1, 1, 1, num_steps)
    new: reshape(-1, 1, num_steps, 1)
- exercise: Bert
  file: encoders.py
  kind: idea
  what: Scales the token embeddings as the 2017 Transformer does, and takes True to mean visible.
  bugs:
  - old: self.tokens(ids) +
    new: self.tokens(ids) * self.tokens.embedding_dim ** 0.5 +
  - old: key_mask = padding.reshape
    new: key_mask = ~padding.reshape
- exercise: Bert
  file: encoders.py
  kind: crash
  what: Slices the position table as if it had a batch axis.
  bugs:
  - old: weight[:num_steps, :]
    new: weight[:, :num_steps, :]
- exercise: Bert
  file: encoders.py
  kind: subtle
  what: Without padding, treats id 0 as padding.
  bugs:
  - old: key_mask = None
    new: key_mask = (ids == 0).reshape(-1, 1, 1, num_steps)
- exercise: BertClassifier
  file: encoders.py
  kind: slip
  what: Does not pass on the segments.
  bugs:
  - old: self.bert(ids, padding, segments)
    new: self.bert(ids, padding)
- exercise: BertClassifier
  file: encoders.py
  kind: idea
  what: Averages over the tokens, and applies tanh before the pooler.
  bugs:
  - old: segments)[:, 0]
    new: segments).mean(1)
  - old: self.pooler(cls).tanh()
    new: self.pooler(cls.tanh())
- exercise: BertClassifier
  file: encoders.py
  kind: subtle
  what: A bare squeeze also drops a batch of one.
  bugs:
  - old: segments)[:, 0]
    new: segments)[:, :1].squeeze()
- exercise: patchify
  file: encoders.py
  kind: slip
  what: Numbers the patches column-major, as in MATLAB.
  bugs:
  - old: r * numCols + c
    new: c * numRows + r
- exercise: patchify
  file: encoders.py
  kind: idea
  what: Flattens each patch with channels last.
  bugs:
  - old: patch.reshape(
    new: patch.permute(0, 2, 3, 1).reshape(
- exercise: patchify
  file: encoders.py
  kind: crash
  what: True division gives a float size.
  bugs:
  - old: height // patch_size
    new: height / patch_size
- exercise: patchify
  file: encoders.py
  kind: subtle
  what: 'Row stride is the number of rows: right only for square images.'
  bugs:
  - old: r * numCols + c
    new: r * numRows + c
- exercise: patchify
  file: encoders.py
  kind: subtle
  what: The result is always float32.
  bugs:
  - old: 'dtype=images.dtype, '
    new: ''
- exercise: ViT
  file: encoders.py
  kind: slip
  what: Class token goes last.
  bugs:
  - old: (cls_tokens, X)
    new: (X, cls_tokens)
- exercise: ViT
  file: encoders.py
  kind: idea
  what: Leaves out the positions and the final norm.
  bugs:
  - old: "X = X + self.positions.weight\n"
    new: "pass\n"
  - old: self.final_norm(X[:, 0])
    new: X[:, 0]
- exercise: ViT
  file: encoders.py
  kind: crash
  what: The class token is not expanded over the batch.
  bugs:
  - old: .expand(X.shape[0], 1, -1)
    new: .reshape(1, 1, -1)
- exercise: ViT
  file: encoders.py
  kind: slip
  what: Reads the first patch's state, counting from 1.
  bugs:
  - old: X[:, 0]
    new: X[:, 1]
- exercise: GPT
  file: decoders.py
  kind: slip
  what: Keeps the Annotated Transformer's mask polarity.
  bugs:
  - old: upper == 1
    new: upper == 0
- exercise: GPT
  file: decoders.py
  kind: slip
  what: The mask blocks the diagonal too, and the final norm's result is dropped.
  bugs:
  - old: diagonal=1
    new: diagonal=0
  - old: x = self.final_norm(x)
    new: self.final_norm(x)
- exercise: GPT
  file: decoders.py
  kind: idea
  what: Returns log-probabilities, like the Annotated Transformer's generator.
  bugs:
  - old: self.tokens.weight.t())
    new: self.tokens.weight.t()).log_softmax(dim=-1)
- exercise: GPT
  file: decoders.py
  kind: slip
  what: The head uses .data, so the table gets no gradient from it.
  bugs:
  - old: self.tokens.weight.t()
    new: self.tokens.weight.data.t()
- exercise: GPT
  file: decoders.py
  kind: subtle
  what: The mask is made on the CPU whatever the model's device.
  bugs:
  - old: torch.ones(attn_shape, device=device)
    new: torch.ones(attn_shape)
- exercise: LlamaAttention
  file: decoders.py
  kind: idea
  what: Tiles the key and value heads in place of interleaving them.
  bugs:
  - old: key.repeat_interleave(n_rep, dim=1)
    new: key.repeat(1, n_rep, 1, 1)
  - old: value.repeat_interleave(n_rep, dim=1)
    new: value.repeat(1, n_rep, 1, 1)
- exercise: LlamaAttention
  file: decoders.py
  kind: slip
  what: Reads the cache's length from the head axis.
  bugs:
  - old: cache[0].size(2)
    new: cache[0].size(1)
- exercise: LlamaAttention
  file: decoders.py
  kind: idea
  what: Caches the repeated heads.
  bugs:
  - old: (key, value)
    new: (all_keys, all_values)
- exercise: LlamaAttention
  file: decoders.py
  kind: slip
  what: Puts new values before the old, and forgets out_proj.
  bugs:
  - old: '[cache[1], value]'
    new: '[value, cache[1]]'
  - old: self.out_proj(merge_heads(heads))
    new: merge_heads(heads)
- exercise: LlamaAttention
  file: decoders.py
  kind: crash
  what: The mask is square although there is a cache.
  bugs:
  - old: query.size(2), key.size(2),
    new: key.size(2),
- exercise: LlamaAttention
  file: decoders.py
  kind: subtle
  what: Keys are rotated at the default base.
  bugs:
  - old: apply_rope(key, position, self.rope_base)
    new: apply_rope(key, position)
- exercise: LlamaAttention
  file: decoders.py
  kind: subtle
  what: Masks only the prompt, assuming that a cached step has one token.
  bugs:
  - old: mask=future
    new: mask=future if cache is None else None
- exercise: Llama
  file: decoders.py
  kind: slip
  what: Every block gets the first block's cache.
  bugs:
  - old: caches[i]
    new: caches[0]
- exercise: Llama
  file: decoders.py
  kind: idea
  what: Writes into the list that it was given, and skips the final norm.
  bugs:
  - old: '[None] * numBlocks'
    new: '[None] * numBlocks if caches is None else caches'
  - old: hidden = self.final_norm(hidden)
    new: pass
- exercise: Llama
  file: decoders.py
  kind: crash
  what: Assigns by index into an empty list.
  bugs:
  - old: '[None] * numBlocks'
    new: '[]'
- exercise: Llama
  file: decoders.py
  kind: idea
  what: Always uses the token table as the head.
  bugs:
  - old: self.head(hidden)
    new: torch.matmul(hidden, self.tokens.weight.T)
- exercise: Bart
  file: encoder_decoders.py
  kind: slip
  what: The decoder uses the encoder's position table.
  bugs:
  - old: self.decoder_positions(tgt_pos)
    new: self.encoder_positions(tgt_pos)
- exercise: Bart
  file: encoder_decoders.py
  kind: idea
  what: No offset of 2 in the encoder, and cross-attention ignores the padding.
  bugs:
  - old: device=source.device) + 2
    new: device=source.device)
  - old: ', memory_mask=cross_mask'
    new: ''
- exercise: Bart
  file: encoder_decoders.py
  kind: slip
  what: The decoder uses the encoder's norm.
  bugs:
  - old: self.decoder_embedding_norm(y)
    new: self.encoder_embedding_norm(y)
- exercise: Bart
  file: encoder_decoders.py
  kind: crash
  what: The memory is passed by position and lands in bias.
  bugs:
  - old: mask=tgt_mask, memory=memory,
    new: tgt_mask, memory,
- exercise: Bart
  file: encoder_decoders.py
  kind: subtle
  what: 'The mask lacks the head axis: right only for a batch of one.'
  bugs:
  - old: padding.unsqueeze(1).unsqueeze(2)
    new: padding.unsqueeze(-2)
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: slip
  what: Offset 0 counts as positive, and the cap is m.
  bugs:
  - old: 'if offset > 0:'
    new: 'if offset >= 0:'
  - old: min(bucket, m - 1)
    new: min(bucket, m)
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: idea
  what: One-directional buckets use the absolute distance.
  bugs:
  - old: max(-offset, 0)
    new: abs(offset)
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: slip
  what: Rounds in place of floor.
  bugs:
  - old: math.floor((m
    new: round((m
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: subtle
  what: 'No cap: wrong from max_distance on.'
  bugs:
  - old: bucket = min(bucket, m - 1)
    new: pass
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: subtle
  what: Uses the default 128 in place of max_distance.
  bugs:
  - old: math.log(max_distance / e)
    new: math.log(128 / e)
- exercise: T5
  file: encoder_decoders.py
  kind: slip
  what: Offsets are query minus key.
  bugs:
  - old: i - i[:, None]
    new: i[:, None] - i
- exercise: T5
  file: encoder_decoders.py
  kind: slip
  what: The decoder's buckets are bidirectional, and it multiplies by sqrt(D).
  bugs:
  - old: T, False)
    new: T, True)
  - old: '** -0.5'
    new: '** 0.5'
- exercise: T5
  file: encoder_decoders.py
  kind: idea
  what: Scales before the norm, which undoes the scaling.
  bugs:
  - old: self.decoder_final_norm(h) * h.shape[-1] ** -0.5
    new: self.decoder_final_norm(h * h.shape[-1] ** -0.5)
- exercise: T5
  file: encoder_decoders.py
  kind: crash
  what: The bias keeps its heads last.
  bugs:
  - old: table(idx).permute(2, 0, 1)
    new: table(idx)
- exercise: T5
  file: encoder_decoders.py
  kind: subtle
  what: The model's max_distance is not passed on.
  bugs:
  - old: ', t5.max_distance)'
    new: )
- exercise: read_card
  file: model_cards.py
  kind: slip
  what: Java-minded `or` with a bare string is always true.
  bugs:
  - old: or modelType == "llama"
    new: or "llama"
- exercise: read_card
  file: model_cards.py
  kind: idea
  what: Takes ViT to be post-norm like BERT, and T5 to use LayerNorm.
  bugs:
  - old: ("bert", "bart")
    new: ("bert", "vit", "bart")
  - old: "\"relative\"\n        norm = \"rms\""
    new: "\"relative\"\n        norm = \"layer\""
- exercise: read_card
  file: model_cards.py
  kind: crash
  what: Indexes an optional key.
  bugs:
  - old: sharedHeads = card.get("num_key_value_heads")
    new: sharedHeads = card["num_key_value_heads"]
- exercise: read_card
  file: model_cards.py
  kind: subtle
  what: A model with a single head is called multi-query.
  bugs:
  - old: sharedHeads != queryHeads
    new: (sharedHeads == 1 or sharedHeads < queryHeads)
- exercise: count_parameters
  file: model_cards.py
  kind: slip
  what: Forgets the biases of the linear layers.
  bugs:
  - old: num_outputs + num_outputs
    new: num_outputs
- exercise: count_parameters
  file: model_cards.py
  kind: idea
  what: SwiGLU is counted as two matrices, and LayerNorm as having no bias.
  bugs:
  - old: swiglu = 3 *
    new: swiglu = 2 *
  - old: addnorms = 2 * 2 *
    new: addnorms = 2 *
- exercise: count_parameters
  file: model_cards.py
  kind: slip
  what: The tied test is inverted.
  bugs:
  - old: if not card.get(
    new: if card.get(
- exercise: count_parameters
  file: model_cards.py
  kind: subtle
  what: Query and output projections are taken as D by D, even with head_dim.
  bugs:
  - old: num_hiddens * num_heads * head_size
    new: num_hiddens * num_hiddens
- exercise: count_parameters
  file: model_cards.py
  kind: subtle
  what: n_inner that is present but None does not take the default.
  bugs:
  - old: card.get("n_inner") or 4 * num_hiddens
    new: card.get("n_inner", 4 * num_hiddens)
- exercise: cache_bytes
  file: model_cards.py
  kind: slip
  what: Divides by 8, as if bytes_per_number were bits.
  bugs:
  - old: '* bytes_per_number'
    new: '* bytes_per_number / 8'
- exercise: cache_bytes
  file: model_cards.py
  kind: idea
  what: Counts query heads, and keys without values.
  bugs:
  - old: width = G *
    new: width = N *
  - old: return 2 * L
    new: return L
- exercise: cache_bytes
  file: model_cards.py
  kind: slip
  what: Forgets the batch size.
  bugs:
  - old: ' * batch_size *'
    new: ' *'
- exercise: cache_bytes
  file: model_cards.py
  kind: subtle
  what: Ignores head_dim.
  bugs:
  - old: (card.get("head_dim") or card["hidden_size"] // N)
    new: (card["hidden_size"] // N)
