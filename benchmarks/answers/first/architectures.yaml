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
            batch_size = ids.size(0)
            seq_len = ids.size(1)

            if segments is None:
                segments = torch.zeros_like(ids)
            position_ids = torch.arange(seq_len, device=ids.device)

            word_vectors = self.tokens(ids)
            position_vectors = self.positions(position_ids).unsqueeze(0)
            segment_vectors = self.segments(segments)
            hidden = word_vectors + position_vectors + segment_vectors
            hidden = self.embedding_norm(hidden)

            # the same keys are blocked for every head and every query
            key_mask = None
            if padding is not None:
                key_mask = padding.view(batch_size, 1, 1, seq_len)

            for layer in self.blocks:
                hidden = layer(hidden, mask=key_mask)
            return hidden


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
            all_states = self.bert(ids, padding, segments)
            cls_state = all_states[:, 0, :]
            pooled = self.pooler(cls_state)
            pooled = torch.tanh(pooled)
            class_scores = self.head(pooled)
            return class_scores


    def patchify(images: Tensor, patch_size: int) -> Tensor:
        """Cut images (B, C, H, W) into square patches, and return them as (B, T, C * P * P).

        P is patch_size, and it divides H and W, which may differ. The T = (H / P) * (W / P) patches
        are in reading order: left to right, then top to bottom. Within a patch the numbers are
        ordered by channel, then by row, then by column. About 4 lines.

        >>> patchify(torch.arange(8.0).reshape(1, 1, 2, 4), 2).tolist()
        [[[0.0, 1.0, 4.0, 5.0], [2.0, 3.0, 6.0, 7.0]]]
        """
        batch_size, channels, height, width = images.size()
        n_rows = height // patch_size
        n_cols = width // patch_size

        patch_list = []
        for row in range(n_rows):
            for col in range(n_cols):
                top = row * patch_size
                left = col * patch_size
                square = images[:, :, top : top + patch_size, left : left + patch_size]
                flat_patch = square.reshape(batch_size, -1)
                patch_list.append(flat_patch)
        return torch.stack(patch_list, dim=1)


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
            patches = patchify(images, self.patch_size)
            x = self.patch_proj(patches)  # (B, T, D)
            B, T, D = x.size()

            # prepend the class token
            cls_tokens = self.class_token.view(1, 1, D).expand(B, -1, -1)
            x = torch.cat((cls_tokens, x), dim=1)  # (B, T + 1, D)
            pos = torch.arange(0, T + 1, dtype=torch.long, device=x.device)
            x = x + self.positions(pos)

            for block in self.blocks:
                x = block(x)
            x = self.final_norm(x)
            cls_out = x[:, 0]
            return self.head(cls_out)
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
            device = ids.device
            b, t = ids.size()
            assert t <= self.positions.num_embeddings, "sequence is longer than the position table"
            pos = torch.arange(0, t, dtype=torch.long, device=device)  # shape (t)

            tok_emb = self.tokens(ids)  # (b, t, n_embd)
            pos_emb = self.positions(pos)  # (t, n_embd)
            x = tok_emb + pos_emb
            future = causal_mask(t, device=device)
            for block in self.blocks:
                x = block(x, mask=future)
            x = self.final_norm(x)

            # weight tying
            wte = self.tokens.weight
            logits = x @ wte.t()
            return logits


    def repeat_kv(t, n_rep):
        # (B, n_kv, S, hs) -> (B, n_kv * n_rep, S, hs)
        bs, n_kv, slen, head_dim = t.shape
        if n_rep == 1:
            return t
        expanded = t.unsqueeze(2).expand(bs, n_kv, n_rep, slen, head_dim)
        return expanded.reshape(bs, n_kv * n_rep, slen, head_dim)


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
            B, T, C = x.size()
            hs = C // self.n_heads

            q = self.q_proj(x).view(B, T, self.n_heads, hs).transpose(1, 2)  # (B, nh, T, hs)
            k = self.k_proj(x).view(B, T, self.n_kv_heads, hs).transpose(1, 2)  # (B, nkv, T, hs)
            v = self.v_proj(x).view(B, T, self.n_kv_heads, hs).transpose(1, 2)  # (B, nkv, T, hs)

            past_len = 0
            if cache is not None:
                past_k, past_v = cache
                past_len = past_k.size(2)

            positions = torch.arange(past_len, past_len + T, device=x.device)
            q = apply_rope(q, positions, self.rope_base)
            k = apply_rope(k, positions, self.rope_base)

            if cache is not None:
                k = torch.cat((past_k, k), dim=2)
                v = torch.cat((past_v, v), dim=2)
            present = (k, v)

            n_rep = self.n_heads // self.n_kv_heads
            keys = repeat_kv(k, n_rep)
            values = repeat_kv(v, n_rep)

            mask = causal_mask(T, past_len + T, device=x.device)
            y = attend(q, keys, values, mask)
            y = y.transpose(1, 2).contiguous().view(B, T, C)  # heads side by side
            y = self.out_proj(y)
            return y, present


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
            n_layers = len(self.blocks)
            if caches is None:
                caches = [None] * n_layers

            hidden = self.tokens(ids)
            new_caches = []
            for i in range(n_layers):
                layer = self.blocks[i]
                old_cache = caches[i]
                hidden, layer_cache = layer(hidden, old_cache)
                new_caches.append(layer_cache)

            hidden = self.final_norm(hidden)
            word_scores = self.head(hidden)
            return word_scores, new_caches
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
            source_length = source.size(1)
            source_rows = torch.arange(source_length, device=source.device) + 2
            states = self.tokens(source) + self.encoder_positions(source_rows)
            states = self.encoder_embedding_norm(states)

            source_mask = None
            if padding is not None:
                source_mask = padding.unsqueeze(1).unsqueeze(2)

            for layer in self.encoder_blocks:
                states = layer(states, mask=source_mask)
            return states

        def decode(self, target: Tensor, memory: Tensor, padding: Tensor | None = None) -> Tensor:
            """Return logits (B, T, V) for the token after each of target (B, T); T <= n_positions.

            Embed target as the encoder does, with the decoder's own layers, and without shifting it.
            Each block attends to the target under a causal mask, and to memory (B, S, D) with the
            source's padding blocked. The head is tied to the token table, as in GPT. About 8 lines.
            """
            target_length = target.size(1)
            target_rows = torch.arange(target_length, device=target.device) + 2
            hidden = self.tokens(target) + self.decoder_positions(target_rows)
            hidden = self.decoder_embedding_norm(hidden)

            future_mask = causal_mask(target_length, device=target.device)
            cross_mask = None
            if padding is not None:
                cross_mask = padding.unsqueeze(1).unsqueeze(2)

            for layer in self.decoder_blocks:
                hidden = layer(hidden, mask=future_mask, memory=memory, memory_mask=cross_mask)

            word_table = self.tokens.weight
            return torch.matmul(hidden, word_table.transpose(0, 1))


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
        if bidirectional:
            side_buckets = n_buckets // 2
            distance = torch.abs(offsets)
            first_bucket = (offsets > 0).long() * side_buckets
        else:
            side_buckets = n_buckets
            distance = torch.clamp(-offsets, min=0)
            first_bucket = torch.zeros_like(offsets)

        max_exact = side_buckets // 2
        is_small = distance < max_exact

        # the far buckets grow logarithmically
        ratio = distance.clamp(min=1).float() / max_exact
        fraction = torch.log(ratio) / math.log(max_distance / max_exact)
        steps = torch.floor(fraction * (side_buckets - max_exact))
        far_bucket = max_exact + steps.long()
        far_bucket = torch.clamp(far_bucket, max=side_buckets - 1)

        bucket = torch.where(is_small, distance, far_bucket)
        return first_bucket + bucket


    def position_bias(table, length, bidirectional, n_buckets, max_distance):
        pos = torch.arange(length, device=table.weight.device)
        query_pos = pos.view(length, 1)
        key_pos = pos.view(1, length)
        rel_pos = key_pos - query_pos
        bucket_ids = relative_buckets(rel_pos, bidirectional, n_buckets, max_distance)
        values = table(bucket_ids)  # (T, T, nh)
        return values.permute(2, 0, 1).unsqueeze(0)  # (1, nh, T, T)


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
            B, S = source.size()
            h = self.tokens(source)
            enc_bias = position_bias(self.encoder_bias, S, True, self.n_buckets, self.max_distance)
            pad_mask = padding[:, None, None, :] if padding is not None else None
            for block in self.encoder_blocks:
                h = block(h, mask=pad_mask, bias=enc_bias)
            h = self.encoder_final_norm(h)
            return h

        def decode(self, target: Tensor, memory: Tensor, padding: Tensor | None = None) -> Tensor:
            """Return logits (B, T, V) for the token after each of target (B, T).

            Embed the tokens, without shifting them. Each block attends to the target under a causal
            mask, with the bias of buckets that are not bidirectional, and to memory (B, S, D) with the
            source's padding blocked. Apply the decoder's final norm, divide by sqrt(D), and use the
            head tied to the token table, as in GPT. About 10 lines.
            """
            B, T = target.size()
            x = self.tokens(target)
            n_embd = x.size(-1)
            dec_bias = position_bias(self.decoder_bias, T, False, self.n_buckets, self.max_distance)
            causal = causal_mask(T, device=x.device)
            mem_mask = padding[:, None, None, :] if padding is not None else None
            for block in self.decoder_blocks:
                x = block(x, mask=causal, bias=dec_bias, memory=memory, memory_mask=mem_mask)
            x = self.decoder_final_norm(x)
            x = x / math.sqrt(n_embd)  # rescale before the tied head
            logits = x @ self.tokens.weight.T
            return logits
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


    def get_optional(card, key, default):
        value = card.get(key)
        if value is None:
            return default
        return value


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
        model_type = card["model_type"]

        if model_type in ("bert", "vit"):
            family = "encoder"
        elif model_type in ("gpt2", "llama"):
            family = "decoder"
        else:
            family = "encoder-decoder"

        positions = "learned"
        norm = "layer"
        if model_type == "llama":
            positions = "rotary"
            norm = "rms"
        elif model_type == "t5":
            positions = "relative"
            norm = "rms"

        placement = "pre"
        if model_type in ("bert", "bart"):
            placement = "post"

        attention = "multi-head"
        if model_type == "llama":
            query_heads = card["num_attention_heads"]
            shared_heads = get_optional(card, "num_key_value_heads", query_heads)
            if shared_heads == query_heads:
                attention = "multi-head"
            elif shared_heads == 1:
                attention = "multi-query"
            else:
                attention = "grouped-query"

        return family, positions, norm, placement, attention


    def classic_block_size(d_model, d_ff):
        attention_size = 4 * (d_model * d_model + d_model)
        up_size = d_model * d_ff + d_ff
        down_size = d_ff * d_model + d_model
        norms_size = 2 * 2 * d_model
        return attention_size + up_size + down_size + norms_size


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

        if card["model_type"] == "bert":
            width = card["hidden_size"]
            table_rows = vocab_size + card["max_position_embeddings"] + card["type_vocab_size"]
            embedding_norm = 2 * width
            one_block = classic_block_size(width, card["intermediate_size"])
            return table_rows * width + embedding_norm + card["num_hidden_layers"] * one_block

        if card["model_type"] == "gpt2":
            n_embd = card["n_embd"]
            n_inner = get_optional(card, "n_inner", 4 * n_embd)
            wte = vocab_size * n_embd
            wpe = card["n_positions"] * n_embd
            blocks = card["n_layer"] * classic_block_size(n_embd, n_inner)
            ln_f = 2 * n_embd
            return wte + wpe + blocks + ln_f

        # llama has no biases anywhere
        dim = card["hidden_size"]
        n_heads = card["num_attention_heads"]
        n_kv_heads = get_optional(card, "num_key_value_heads", n_heads)
        head_dim = get_optional(card, "head_dim", dim // n_heads)
        q_and_out = 2 * dim * n_heads * head_dim
        k_and_v = 2 * dim * n_kv_heads * head_dim
        mlp = 3 * dim * card["intermediate_size"]
        per_layer = q_and_out + k_and_v + mlp + 2 * dim
        total = vocab_size * dim + card["num_hidden_layers"] * per_layer
        total += dim  # final norm
        is_tied = get_optional(card, "tie_word_embeddings", False)
        if not is_tied:
            total += vocab_size * dim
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
            layer_count = card["n_layer"]
            kv_head_count = card["n_head"]
            head_width = card["n_embd"] // kv_head_count
        else:
            layer_count = card["num_hidden_layers"]
            head_count = card["num_attention_heads"]
            kv_head_count = get_optional(card, "num_key_value_heads", head_count)
            default_width = card["hidden_size"] // head_count
            head_width = get_optional(card, "head_dim", default_width)

        # one key and one value
        numbers_per_token = 2 * layer_count * kv_head_count * head_width
        token_count = batch_size * n_tokens
        return numbers_per_token * token_count * bytes_per_number
wrong:
- exercise: Bert
  file: encoders.py
  kind: slip
  what: Puts the padding on the query axis.
  bugs:
  - old: batch_size, 1, 1, seq_len
    new: batch_size, 1, seq_len, 1
- exercise: Bert
  file: encoders.py
  kind: idea
  what: Thinks that no segments means adding no segment embedding.
  bugs:
  - old: = self.segments(segments)
    new: = self.segments(segments) if segments.any() else 0
- exercise: Bert
  file: encoders.py
  kind: slip
  what: Defaults to segment 1, and drops the result of the embedding norm.
  bugs:
  - old: torch.zeros_like(ids)
    new: torch.ones_like(ids)
  - old: hidden = self.embedding_norm(hidden)
    new: self.embedding_norm(hidden)
- exercise: Bert
  file: encoders.py
  kind: crash
  what: Default segments are floats.
  bugs:
  - old: torch.zeros_like(ids)
    new: torch.zeros(batch_size, seq_len)
- exercise: Bert
  file: encoders.py
  kind: subtle
  what: Takes id 0 for padding when no padding is given.
  bugs:
  - old: key_mask = None
    new: key_mask = (ids == 0).view(batch_size, 1, 1, seq_len)
- exercise: BertClassifier
  file: encoders.py
  kind: idea
  what: Averages all states instead of taking [CLS].
  bugs:
  - old: all_states[:, 0, :]
    new: all_states.mean(dim=1)
- exercise: BertClassifier
  file: encoders.py
  kind: slip
  what: Does not pass segments on, and uses sigmoid for tanh.
  bugs:
  - old: self.bert(ids, padding, segments)
    new: self.bert(ids, padding)
  - old: torch.tanh(pooled)
    new: torch.sigmoid(pooled)
- exercise: BertClassifier
  file: encoders.py
  kind: subtle
  what: A bare squeeze loses a batch of one.
  bugs:
  - old: all_states[:, 0, :]
    new: all_states[:, :1, :].squeeze()
- exercise: patchify
  file: encoders.py
  kind: slip
  what: Steps the left edge by one pixel, not one patch.
  bugs:
  - old: left = col * patch_size
    new: left = col
- exercise: patchify
  file: encoders.py
  kind: idea
  what: Flattens each patch with the channel last.
  bugs:
  - old: square.reshape(
    new: square.permute(0, 2, 3, 1).reshape(
- exercise: patchify
  file: encoders.py
  kind: crash
  what: Uses view on a slice that is not contiguous.
  bugs:
  - old: square.reshape(
    new: square.view(
- exercise: patchify
  file: encoders.py
  kind: subtle
  what: Counts the columns from the height; right for square images only.
  bugs:
  - old: width // patch_size
    new: height // patch_size
- exercise: ViT
  file: encoders.py
  kind: slip
  what: Puts the class token at the end.
  bugs:
  - old: (cls_tokens, x)
    new: (x, cls_tokens)
- exercise: ViT
  file: encoders.py
  kind: idea
  what: Leaves out the final norm, and pools by the mean.
  bugs:
  - old: x = self.final_norm(x)
    new: pass
  - old: cls_out = x[:, 0]
    new: cls_out = x.mean(dim=1)
- exercise: ViT
  file: encoders.py
  kind: crash
  what: Makes no position for the class token.
  bugs:
  - old: arange(0, T + 1,
    new: arange(0, T,
- exercise: ViT
  file: encoders.py
  kind: subtle
  what: Expands the class token's data, so it gets no gradient.
  bugs:
  - old: self.class_token.view(
    new: self.class_token.data.view(
- exercise: GPT
  file: decoders.py
  kind: idea
  what: Takes True in the mask to mean allowed.
  bugs:
  - old: mask=future
    new: mask=~future
- exercise: GPT
  file: decoders.py
  kind: slip
  what: Forgets to pass the mask.
  bugs:
  - old: block(x, mask=future)
    new: block(x)
- exercise: GPT
  file: decoders.py
  kind: idea
  what: Scales the embeddings by sqrt(D) as in the 2017 paper, and returns probabilities.
  bugs:
  - old: x = tok_emb + pos_emb
    new: x = tok_emb * tok_emb.size(-1) ** 0.5 + pos_emb
  - old: logits = x @ wte.t()
    new: logits = (x @ wte.t()).softmax(dim=-1)
- exercise: GPT
  file: decoders.py
  kind: crash
  what: Transposes the embedding module, not its weight.
  bugs:
  - old: wte = self.tokens.weight
    new: wte = self.tokens
- exercise: GPT
  file: decoders.py
  kind: subtle
  what: The length assertion rejects T equal to n_positions.
  bugs:
  - old: 'assert t <= '
    new: 'assert t < '
- exercise: LlamaAttention
  file: decoders.py
  kind: idea
  what: Restarts the positions at 0 for the new tokens.
  bugs:
  - old: torch.arange(past_len, past_len + T,
    new: torch.arange(T,
- exercise: LlamaAttention
  file: decoders.py
  kind: crash
  what: Reads the cache length from the head axis.
  bugs:
  - old: past_k.size(2)
    new: past_k.size(1)
- exercise: LlamaAttention
  file: decoders.py
  kind: slip
  what: Joins the values in the wrong order, and merges the heads without transposing.
  bugs:
  - old: (past_v, v)
    new: (v, past_v)
  - old: y.transpose(1, 2).contiguous()
    new: y.contiguous()
- exercise: LlamaAttention
  file: decoders.py
  kind: slip
  what: Rotates the values instead of the keys.
  bugs:
  - old: k = apply_rope(k,
    new: v = apply_rope(v,
- exercise: LlamaAttention
  file: decoders.py
  kind: crash
  what: True division makes the repeat count a float.
  bugs:
  - old: self.n_heads // self.n_kv_heads
    new: self.n_heads / self.n_kv_heads
- exercise: LlamaAttention
  file: decoders.py
  kind: subtle
  what: Tiles the key heads instead of repeating each; right for G = 1 and G = N.
  bugs:
  - old: t.unsqueeze(2).expand(bs, n_kv, n_rep,
    new: t.unsqueeze(1).expand(bs, n_rep, n_kv,
- exercise: LlamaAttention
  file: decoders.py
  kind: subtle
  what: Rotates the keys at the default base.
  bugs:
  - old: apply_rope(k, positions, self.rope_base)
    new: apply_rope(k, positions)
- exercise: LlamaAttention
  file: decoders.py
  kind: subtle
  what: Masks only without a cache, assuming one new token at a time.
  bugs:
  - old: causal_mask(T, past_len + T, device=x.device)
    new: causal_mask(T, device=x.device) if cache is None else None
- exercise: Llama
  file: decoders.py
  kind: slip
  what: Gives every block the first block's cache.
  bugs:
  - old: caches[i]
    new: caches[0]
- exercise: Llama
  file: decoders.py
  kind: slip
  what: Collects the old caches, and forgets the final norm.
  bugs:
  - old: append(layer_cache)
    new: append(old_cache)
  - old: hidden = self.final_norm(hidden)
    new: pass
- exercise: Llama
  file: decoders.py
  kind: idea
  what: Always ties the head, as in GPT.
  bugs:
  - old: self.head(hidden)
    new: torch.matmul(hidden, self.tokens.weight.t())
- exercise: Llama
  file: decoders.py
  kind: subtle
  what: Detaches the caches, so no gradient flows to earlier chunks.
  bugs:
  - old: append(layer_cache)
    new: append((layer_cache[0].detach(), layer_cache[1].detach()))
- exercise: Bart
  file: encoder_decoders.py
  kind: slip
  what: The decoder uses the encoder's position table.
  bugs:
  - old: self.decoder_positions(target_rows)
    new: self.encoder_positions(target_rows)
- exercise: Bart
  file: encoder_decoders.py
  kind: idea
  what: No offset of 2 in the encoder, and no padding mask in cross-attention.
  bugs:
  - old: device=source.device) + 2
    new: device=source.device)
  - old: ', memory_mask=cross_mask'
    new: ''
- exercise: Bart
  file: encoder_decoders.py
  kind: idea
  what: Normalises the tokens before adding the positions, and again after.
  bugs:
  - old: 'self.tokens(source) + '
    new: 'self.encoder_embedding_norm(self.tokens(source)) + '
- exercise: Bart
  file: encoder_decoders.py
  kind: crash
  what: Passes the memory by position, where the bias goes.
  bugs:
  - old: mask=future_mask, memory=memory, memory_mask=cross_mask
    new: future_mask, memory, cross_mask
- exercise: Bart
  file: encoder_decoders.py
  kind: subtle
  what: The source mask has one axis too few; right for a batch of one.
  bugs:
  - old: source_mask = padding.unsqueeze(1).unsqueeze(2)
    new: source_mask = padding.unsqueeze(1)
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: slip
  what: Offset 0 lands on the positive side.
  bugs:
  - old: (offsets > 0)
    new: (offsets >= 0)
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: idea
  what: Uses the absolute distance in the one-way case too.
  bugs:
  - old: torch.clamp(-offsets, min=0)
    new: torch.abs(offsets)
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: slip
  what: Rounds instead of flooring, and caps one too high.
  bugs:
  - old: torch.floor(
    new: torch.round(
  - old: max=side_buckets - 1
    new: max=side_buckets
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: crash
  what: Calls torch.log on a Python float.
  bugs:
  - old: math.log(max_distance
    new: torch.log(max_distance
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: subtle
  what: Integer division in the log; wrong when e does not divide max_distance.
  bugs:
  - old: math.log(max_distance / max_exact)
    new: math.log(max_distance // max_exact)
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: subtle
  what: Caps at the total number of buckets; shows only for long bidirectional distances.
  bugs:
  - old: max=side_buckets - 1
    new: max=n_buckets - 1
- exercise: T5
  file: encoder_decoders.py
  kind: slip
  what: Query minus key.
  bugs:
  - old: key_pos - query_pos
    new: query_pos - key_pos
- exercise: T5
  file: encoder_decoders.py
  kind: slip
  what: The decoder uses the encoder's bias table, and divides by D.
  bugs:
  - old: position_bias(self.decoder_bias,
    new: position_bias(self.encoder_bias,
  - old: x / math.sqrt(n_embd)
    new: x / n_embd
- exercise: T5
  file: encoder_decoders.py
  kind: idea
  what: Uses bidirectional buckets in the decoder.
  bugs:
  - old: T, False,
    new: T, True,
- exercise: T5
  file: encoder_decoders.py
  kind: idea
  what: Reshapes the bias to move the head axis.
  bugs:
  - old: values.permute(2, 0, 1)
    new: values.reshape(-1, length, length)
- exercise: T5
  file: encoder_decoders.py
  kind: subtle
  what: Does not pass max_distance on.
  bugs:
  - old: rel_pos, bidirectional, n_buckets, max_distance)
    new: rel_pos, bidirectional, n_buckets)
- exercise: read_card
  file: model_cards.py
  kind: slip
  what: Lists T5 and not BART as post-norm.
  bugs:
  - old: ("bert", "bart")
    new: ("bert", "t5")
- exercise: read_card
  file: model_cards.py
  kind: slip
  what: Spells gpt2 as gpt, and swaps two results.
  bugs:
  - old: ("gpt2", "llama")
    new: ("gpt", "llama")
  - old: return family, positions, norm, placement,
    new: return family, positions, placement, norm,
- exercise: read_card
  file: model_cards.py
  kind: crash
  what: Indexes an optional key.
  bugs:
  - old: shared_heads = get_optional(card, "num_key_value_heads", query_heads)
    new: shared_heads = card["num_key_value_heads"]
- exercise: read_card
  file: model_cards.py
  kind: subtle
  what: dict.get keeps an explicit None.
  bugs:
  - old: 'shared_heads = get_optional(card, '
    new: shared_heads = card.get(
- exercise: count_parameters
  file: model_cards.py
  kind: slip
  what: The up layer's bias has the wrong size.
  bugs:
  - old: d_model * d_ff + d_ff
    new: d_model * d_ff + d_model
- exercise: count_parameters
  file: model_cards.py
  kind: idea
  what: Counts two matrices in SwiGLU, and counts GPT's tied head again.
  bugs:
  - old: mlp = 3 * dim
    new: mlp = 2 * dim
  - old: return wte + wpe
    new: return 2 * wte + wpe
- exercise: count_parameters
  file: model_cards.py
  kind: slip
  what: Tied by default.
  bugs:
  - old: '"tie_word_embeddings", False'
    new: '"tie_word_embeddings", True'
- exercise: count_parameters
  file: model_cards.py
  kind: subtle
  what: Takes the query and output layers as square; wrong with head_dim.
  bugs:
  - old: 2 * dim * n_heads * head_dim
    new: 2 * dim * dim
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
  what: Forgets the factor of 2 for keys and values.
  bugs:
  - old: = 2 * layer_count
    new: = layer_count
- exercise: cache_bytes
  file: model_cards.py
  kind: idea
  what: Divides the width among the key heads, and leaves out the batch.
  bugs:
  - old: '["hidden_size"] // head_count'
    new: '["hidden_size"] // kv_head_count'
  - old: batch_size * n_tokens
    new: n_tokens
- exercise: cache_bytes
  file: model_cards.py
  kind: slip
  what: True division makes the result a float.
  bugs:
  - old: '["n_embd"] // kv'
    new: '["n_embd"] / kv'
