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
            batch_size, seq_length = ids.shape
            position_ids = torch.arange(seq_length, device=ids.device)
            if segments is None:
                segments = torch.zeros_like(ids)

            embeddings = self.tokens(ids)
            embeddings += self.segments(segments)
            embeddings += self.positions(position_ids)
            hidden_states = self.embedding_norm(embeddings)

            extended_mask = None
            if padding is not None:
                extended_mask = padding[:, None, None, :]  # (B, 1, 1, T)
            for layer in self.blocks:
                hidden_states = layer(hidden_states, mask=extended_mask)
            return hidden_states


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
            h = self.bert(ids, padding, segments)
            h = h[:, 0]
            h = torch.tanh(self.pooler(h))
            return self.head(h)


    def patchify(images: Tensor, patch_size: int) -> Tensor:
        """Cut images (B, C, H, W) into square patches, and return them as (B, T, C * P * P).

        P is patch_size, and it divides H and W, which may differ. The T = (H / P) * (W / P) patches
        are in reading order: left to right, then top to bottom. Within a patch the numbers are
        ordered by channel, then by row, then by column. About 4 lines.

        >>> patchify(torch.arange(8.0).reshape(1, 1, 2, 4), 2).tolist()
        [[[0.0, 1.0, 4.0, 5.0], [2.0, 3.0, 6.0, 7.0]]]
        """
        B, C, H, W = images.shape
        P = patch_size
        grid_h, grid_w = H // P, W // P
        out = images.reshape(B, C, grid_h, P, grid_w, P)
        out = out.permute(0, 2, 4, 1, 3, 5)  # the grid first, then what is inside a patch
        out = out.reshape(B, grid_h * grid_w, C * P * P)
        return out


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
            x = patchify(images, self.patch_size)
            x = self.patch_proj(x)
            b, n, d = x.shape
            c = self.class_token.expand(b, 1, d)
            x = torch.cat([c, x], dim=1)
            n = n + 1
            x = x + self.positions.weight[:n]
            for f in self.blocks:
                x = f(x)
            c = self.final_norm(x[:, 0])
            return self.head(c)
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
            length = ids.shape[1]
            places = torch.arange(0, length, device=ids.device)
            word_vectors = self.tokens(ids)
            place_vectors = self.positions(places)
            state = word_vectors + place_vectors
            my_mask = causal_mask(length, device=ids.device)
            for i in range(len(self.blocks)):
                state = self.blocks[i](state, my_mask)
            state = self.final_norm(state)
            # same table as at the start
            table = self.tokens.weight
            answer = torch.matmul(state, table.T)
            return answer


    def repeat_kv(states, n_rep):
        """(B, G, S, d) -> (B, G * n_rep, S, d)"""
        batch, n_kv, slen, head_dim = states.shape
        states = states[:, :, None, :, :].expand(batch, n_kv, n_rep, slen, head_dim)
        return states.reshape(batch, n_kv * n_rep, slen, head_dim)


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
            bsz, q_len, _ = x.shape
            past_len = 0 if cache is None else cache[0].shape[2]

            query_states = split_heads(self.q_proj(x), self.n_heads)
            key_states = split_heads(self.k_proj(x), self.n_kv_heads)
            value_states = split_heads(self.v_proj(x), self.n_kv_heads)

            position_ids = torch.arange(past_len, past_len + q_len, device=x.device)
            query_states = apply_rope(query_states, position_ids, self.rope_base)
            key_states = apply_rope(key_states, position_ids, self.rope_base)

            if cache is not None:
                past_key, past_value = cache
                key_states = torch.cat([past_key, key_states], dim=2)
                value_states = torch.cat([past_value, value_states], dim=2)
            present = (key_states, value_states)

            n_rep = self.n_heads // self.n_kv_heads
            key_states = repeat_kv(key_states, n_rep)
            value_states = repeat_kv(value_states, n_rep)

            attn_mask = causal_mask(q_len, past_len + q_len, device=x.device)
            attn_output = attend(query_states, key_states, value_states, attn_mask)
            attn_output = self.out_proj(merge_heads(attn_output))
            return attn_output, present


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
            h = self.tokens(ids)
            L = len(self.blocks)
            if caches is None:
                caches = [None] * L
            C = []
            for i in range(L):
                c = caches[i]
                h, c = self.blocks[i](h, c)
                C.append(c)
            h = self.final_norm(h)
            return self.head(h), C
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


    def _expand_mask(pad):
        # (B, S) -> (B, 1, 1, S)
        if pad is None:
            return None
        return pad[:, None, None, :]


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
            src_len = source.size(1)
            src_pos = torch.arange(src_len, device=source.device) + 2
            enc = self.tokens(source) + self.encoder_positions(src_pos)
            enc = self.encoder_embedding_norm(enc)
            src_mask = _expand_mask(padding)
            for encoder_layer in self.encoder_blocks:
                enc = encoder_layer(enc, mask=src_mask)
            return enc

        def decode(self, target: Tensor, memory: Tensor, padding: Tensor | None = None) -> Tensor:
            """Return logits (B, T, V) for the token after each of target (B, T); T <= n_positions.

            Embed target as the encoder does, with the decoder's own layers, and without shifting it.
            Each block attends to the target under a causal mask, and to memory (B, S, D) with the
            source's padding blocked. The head is tied to the token table, as in GPT. About 8 lines.
            """
            tgt_len = target.size(1)
            tgt_pos = torch.arange(tgt_len, device=target.device) + 2
            dec = self.tokens(target) + self.decoder_positions(tgt_pos)
            dec = self.decoder_embedding_norm(dec)
            self_mask = causal_mask(tgt_len, device=target.device)
            cross_mask = _expand_mask(padding)
            for decoder_layer in self.decoder_blocks:
                dec = decoder_layer(dec, mask=self_mask, memory=memory, memory_mask=cross_mask)
            lm_logits = torch.einsum("btd,vd->btv", dec, self.tokens.weight)
            return lm_logits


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
            m = n_buckets // 2
            n = offsets.abs()
            s = (offsets > 0).long() * m
        else:
            m = n_buckets
            n = (-offsets).clamp(min=0)
            s = 0
        e = m // 2
        r = n.clamp(min=e).double() / e
        r = torch.log(r) / math.log(max_distance / e)
        b = e + torch.floor((m - e) * r).long()
        b = b.clamp(max=m - 1)
        b = torch.where(n < e, n, b)
        return b + s


    def compute_bias(model, table, length, two_sided):
        steps = torch.arange(length, device=table.weight.device)
        relative_position = steps[None, :] - steps[:, None]
        buckets = relative_buckets(relative_position, two_sided, model.n_buckets, model.max_distance)
        values = table(buckets)  # (T, T, N)
        return values.permute(2, 0, 1).unsqueeze(0)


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
            x = self.tokens(source)
            enc_bias = compute_bias(self, self.encoder_bias, source.shape[1], True)
            pad_mask = None if padding is None else padding.unsqueeze(1).unsqueeze(2)
            for blk in self.encoder_blocks:
                x = blk(x, mask=pad_mask, bias=enc_bias)
            return self.encoder_final_norm(x)

        def decode(self, target: Tensor, memory: Tensor, padding: Tensor | None = None) -> Tensor:
            """Return logits (B, T, V) for the token after each of target (B, T).

            Embed the tokens, without shifting them. Each block attends to the target under a causal
            mask, with the bias of buckets that are not bidirectional, and to memory (B, S, D) with the
            source's padding blocked. Apply the decoder's final norm, divide by sqrt(D), and use the
            head tied to the token table, as in GPT. About 10 lines.
            """
            y = self.tokens(target)
            B, T, D = y.shape
            dec_bias = compute_bias(self, self.decoder_bias, T, False)
            future = causal_mask(T, device=y.device)
            mem_mask = None
            if padding is not None:
                mem_mask = padding.reshape(B, 1, 1, -1)
            for blk in self.decoder_blocks:
                y = blk(y, future, dec_bias, memory, mem_mask)
            y = self.decoder_final_norm(y)
            y = y / math.sqrt(D)
            return y @ self.tokens.weight.t()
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
        name = card["model_type"]

        if name == "bert" or name == "vit":
            family = "encoder"
        elif name == "gpt2" or name == "llama":
            family = "decoder"
        else:
            family = "encoder-decoder"

        positions = "learned"
        if name == "llama":
            positions = "rotary"
        if name == "t5":
            positions = "relative"

        norm = "layer"
        if name in ["llama", "t5"]:
            norm = "rms"

        placement = "pre"
        if name in ["bert", "bart"]:
            placement = "post"

        attention = "multi-head"
        if name == "llama":
            heads = card["num_attention_heads"]
            kv_heads = card.get("num_key_value_heads")
            if kv_heads is None:
                kv_heads = heads
            if kv_heads == heads:
                attention = "multi-head"
            elif kv_heads == 1:
                attention = "multi-query"
            else:
                attention = "grouped-query"

        return (family, positions, norm, placement, attention)


    def classic_block(D, F):
        attn = 4 * (D * D + D)
        mlp = (D * F + F) + (F * D + D)
        norms = 2 * (2 * D)
        return attn + mlp + norms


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
        t = card["model_type"]
        V = card["vocab_size"]
        if t == "bert":
            D, F = card["hidden_size"], card["intermediate_size"]
            s = (V + card["max_position_embeddings"] + card["type_vocab_size"]) * D
            s += 2 * D  # embedding norm
            s += card["num_hidden_layers"] * classic_block(D, F)
            return s
        if t == "gpt2":
            D = card["n_embd"]
            F = card.get("n_inner") or 4 * D
            s = (V + card["n_positions"]) * D
            s += card["n_layer"] * classic_block(D, F)
            return s + 2 * D
        D, F = card["hidden_size"], card["intermediate_size"]
        N = card["num_attention_heads"]
        G = card.get("num_key_value_heads") or N
        d = card.get("head_dim") or D // N
        a = 2 * D * N * d  # q and out
        a += 2 * D * G * d  # k and v
        b = a + 3 * D * F + 2 * D
        s = V * D + card["num_hidden_layers"] * b + D
        if not card.get("tie_word_embeddings"):
            s += V * D
        return s


    def _get(config, key, default):
        value = config.get(key)
        return default if value is None else value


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
            num_layers = card["n_layer"]
            kv_width = card["n_embd"]
        else:
            num_layers = card["num_hidden_layers"]
            num_heads = card["num_attention_heads"]
            num_kv = _get(card, "num_key_value_heads", num_heads)
            head_dim = _get(card, "head_dim", card["hidden_size"] // num_heads)
            kv_width = num_kv * head_dim
        per_token = 2 * num_layers * kv_width
        numbers = per_token * n_tokens * batch_size
        return numbers * bytes_per_number
wrong:
- exercise: Bert
  file: encoders.py
  kind: slip
  what: Overwrites the sum with = where += was meant, losing the word embedding.
  bugs:
  - old: embeddings += self.segments
    new: embeddings = self.segments
- exercise: Bert
  file: encoders.py
  kind: idea
  what: Skips the embedding norm, and reads the mask as Hugging Face does (True means keep).
  bugs:
  - old: self.embedding_norm(embeddings)
    new: embeddings
  - old: padding[:, None, None, :]
    new: ~padding[:, None, None, :]
- exercise: Bert
  file: encoders.py
  kind: slip
  what: Passes the mask as the bias.
  bugs:
  - old: mask=extended_mask
    new: bias=extended_mask
- exercise: Bert
  file: encoders.py
  kind: crash
  what: Gives the padding only one extra axis.
  bugs:
  - old: padding[:, None, None, :]
    new: padding[:, None, :]
- exercise: Bert
  file: encoders.py
  kind: subtle
  what: Infers padding from id 0 when none is given.
  bugs:
  - old: extended_mask = None
    new: extended_mask = (ids == 0)[:, None, None, :]
- exercise: Bert
  file: encoders.py
  kind: subtle
  what: Counts positions over real tokens only; wrong unless padding is absent.
  bugs:
  - old: torch.arange(seq_length, device=ids.device)
    new: torch.arange(seq_length, device=ids.device) if padding is None else ((~padding).cumsum(1) - 1).clamp(min=0)
- exercise: BertClassifier
  file: encoders.py
  kind: idea
  what: Averages all states in place of taking [CLS].
  bugs:
  - old: h[:, 0]
    new: h.mean(dim=1)
- exercise: BertClassifier
  file: encoders.py
  kind: slip
  what: Does not pass the segments on, and applies tanh before the pooler.
  bugs:
  - old: self.bert(ids, padding, segments)
    new: self.bert(ids, padding)
  - old: torch.tanh(self.pooler(h))
    new: self.pooler(torch.tanh(h))
- exercise: BertClassifier
  file: encoders.py
  kind: subtle
  what: A bare squeeze drops the batch axis when B is 1.
  bugs:
  - old: h[:, 0]
    new: h[:, :1].squeeze()
- exercise: patchify
  file: encoders.py
  kind: slip
  what: Puts the channel last within a patch.
  bugs:
  - old: 0, 2, 4, 1, 3, 5
    new: 0, 2, 4, 3, 5, 1
- exercise: patchify
  file: encoders.py
  kind: idea
  what: Splits each side as (P, grid), so patches are strided.
  bugs:
  - old: (B, C, grid_h, P, grid_w, P)
    new: (B, C, P, grid_h, P, grid_w)
- exercise: patchify
  file: encoders.py
  kind: crash
  what: Calls view after permute.
  bugs:
  - old: out.reshape(B, grid_h * grid_w
    new: out.view(B, grid_h * grid_w
- exercise: patchify
  file: encoders.py
  kind: subtle
  what: Swaps height and width; right for square pictures only.
  bugs:
  - old: B, C, H, W = images.shape
    new: B, C, W, H = images.shape
- exercise: ViT
  file: encoders.py
  kind: slip
  what: Puts the class token last but reads position 0.
  bugs:
  - old: '[c, x]'
    new: '[x, c]'
- exercise: ViT
  file: encoders.py
  kind: idea
  what: Never adds positions, and pools by the mean.
  bugs:
  - old: x = x + self.positions.weight[:n]
    new: pass
  - old: self.final_norm(x[:, 0])
    new: self.final_norm(x.mean(1))
- exercise: ViT
  file: encoders.py
  kind: crash
  what: Does not count the class token when slicing the positions.
  bugs:
  - old: n = n + 1
    new: pass
- exercise: ViT
  file: encoders.py
  kind: slip
  what: Adds a second residual round each block.
  bugs:
  - old: x = f(x)
    new: x = x + f(x)
- exercise: GPT
  file: decoders.py
  kind: slip
  what: Skips the first block.
  bugs:
  - old: range(len(self.blocks))
    new: range(1, len(self.blocks))
- exercise: GPT
  file: decoders.py
  kind: idea
  what: Scales the embeddings as in the 2017 paper, and returns probabilities.
  bugs:
  - old: word_vectors + place_vectors
    new: word_vectors * word_vectors.shape[-1] ** 0.5 + place_vectors
  - old: return answer
    new: return answer.softmax(dim=-1)
- exercise: GPT
  file: decoders.py
  kind: slip
  what: Takes .data of the table, so the head gives it no gradient.
  bugs:
  - old: table = self.tokens.weight
    new: table = self.tokens.weight.data
- exercise: GPT
  file: decoders.py
  kind: crash
  what: Forgets to transpose the table.
  bugs:
  - old: table.T
    new: table
- exercise: GPT
  file: decoders.py
  kind: subtle
  what: Squeezes the logits, losing any axis of size 1.
  bugs:
  - old: return answer
    new: return answer.squeeze()
- exercise: LlamaAttention
  file: decoders.py
  kind: idea
  what: Starts the positions at 0 in spite of the cache.
  bugs:
  - old: torch.arange(past_len, past_len + q_len,
    new: torch.arange(q_len,
- exercise: LlamaAttention
  file: decoders.py
  kind: slip
  what: Tiles the key heads in place of interleaving them.
  bugs:
  - old: states[:, :, None, :, :].expand(batch, n_kv, n_rep,
    new: states[:, None, :, :, :].expand(batch, n_rep, n_kv,
- exercise: LlamaAttention
  file: decoders.py
  kind: crash
  what: Reads the cache length from the head axis.
  bugs:
  - old: cache[0].shape[2]
    new: cache[0].shape[1]
- exercise: LlamaAttention
  file: decoders.py
  kind: slip
  what: Puts new values before the cached ones, and forgets out_proj.
  bugs:
  - old: '[past_value, value_states]'
    new: '[value_states, past_value]'
  - old: self.out_proj(merge_heads(attn_output))
    new: merge_heads(attn_output)
- exercise: LlamaAttention
  file: decoders.py
  kind: idea
  what: Rotates the values too, and scales the queries although attend does.
  bugs:
  - old: split_heads(self.v_proj(x), self.n_kv_heads)
    new: apply_rope(split_heads(self.v_proj(x), self.n_kv_heads), torch.arange(past_len, past_len + q_len, device=x.device), self.rope_base)
  - old: attend(query_states,
    new: attend(query_states / query_states.shape[-1] ** 0.5,
- exercise: LlamaAttention
  file: decoders.py
  kind: subtle
  what: Rotates the keys at the default base.
  bugs:
  - old: apply_rope(key_states, position_ids, self.rope_base)
    new: apply_rope(key_states, position_ids)
- exercise: LlamaAttention
  file: decoders.py
  kind: subtle
  what: Uses no mask once there is a cache; wrong for several new tokens.
  bugs:
  - old: causal_mask(q_len, past_len + q_len, device=x.device)
    new: causal_mask(q_len, device=x.device) if cache is None else None
- exercise: Llama
  file: decoders.py
  kind: slip
  what: Gives every block the first cache.
  bugs:
  - old: caches[i]
    new: caches[0]
- exercise: Llama
  file: decoders.py
  kind: slip
  what: Returns the old caches, and throws away the result of the final norm.
  bugs:
  - old: C.append(c)
    new: C.append(caches[i])
  - old: h = self.final_norm(h)
    new: self.final_norm(h)
- exercise: Llama
  file: decoders.py
  kind: idea
  what: Always uses the token table as the head, as in GPT.
  bugs:
  - old: self.head(h), C
    new: h @ self.tokens.weight.T, C
- exercise: Llama
  file: decoders.py
  kind: subtle
  what: Pops the caches off the given list, which empties it.
  bugs:
  - old: c = caches[i]
    new: c = caches.pop(0)
- exercise: Bart
  file: encoder_decoders.py
  kind: slip
  what: Forgets the offset of 2 in the decoder only.
  bugs:
  - old: device=target.device) + 2
    new: device=target.device)
- exercise: Bart
  file: encoder_decoders.py
  kind: slip
  what: Uses the encoder's position table and norm in the decoder.
  bugs:
  - old: self.decoder_positions(tgt_pos)
    new: self.encoder_positions(tgt_pos)
  - old: self.decoder_embedding_norm(dec)
    new: self.encoder_embedding_norm(dec)
- exercise: Bart
  file: encoder_decoders.py
  kind: idea
  what: Thinks the encoder has already dealt with the padding.
  bugs:
  - old: cross_mask = _expand_mask(padding)
    new: cross_mask = None
- exercise: Bart
  file: encoder_decoders.py
  kind: crash
  what: Passes the memory by position, into the bias slot.
  bugs:
  - old: mask=self_mask, memory=memory, memory_mask=cross_mask
    new: self_mask, memory, cross_mask
- exercise: Bart
  file: encoder_decoders.py
  kind: subtle
  what: Clamps rows to n_positions - 1, forgetting the two extra rows; wrong for a source of almost full length.
  bugs:
  - old: self.encoder_positions(src_pos)
    new: self.encoder_positions(src_pos.clamp(max=self.encoder_positions.num_embeddings - 3))
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: slip
  what: Counts offset 0 as positive, and caps one bucket too high.
  bugs:
  - old: (offsets > 0)
    new: (offsets >= 0)
  - old: max=m - 1
    new: max=m
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: idea
  what: Takes the absolute distance in the one-directional case too.
  bugs:
  - old: (-offsets).clamp(min=0)
    new: offsets.abs()
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: slip
  what: Does not divide max_distance by e.
  bugs:
  - old: math.log(max_distance / e)
    new: math.log(max_distance)
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: crash
  what: Calls torch.log on a Python float.
  bugs:
  - old: math.log(max_distance / e)
    new: torch.log(max_distance / e)
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: subtle
  what: Divides max_distance by e with //; wrong when e does not divide it.
  bugs:
  - old: math.log(max_distance / e)
    new: math.log(max_distance // e)
- exercise: relative_buckets
  file: encoder_decoders.py
  kind: subtle
  what: Hard-codes the 16 buckets of a side in the shift.
  bugs:
  - old: .long() * m
    new: .long() * 16
- exercise: T5
  file: encoder_decoders.py
  kind: slip
  what: Takes the query minus the key.
  bugs:
  - old: steps[None, :] - steps[:, None]
    new: steps[:, None] - steps[None, :]
- exercise: T5
  file: encoder_decoders.py
  kind: slip
  what: Uses bidirectional buckets in the decoder, and multiplies by sqrt(D).
  bugs:
  - old: T, False)
    new: T, True)
  - old: y / math.sqrt(D)
    new: y * math.sqrt(D)
- exercise: T5
  file: encoder_decoders.py
  kind: idea
  what: Gives the bias to the first encoder block only.
  bugs:
  - old: bias=enc_bias
    new: bias=enc_bias if blk is self.encoder_blocks[0] else None
- exercise: T5
  file: encoder_decoders.py
  kind: idea
  what: Divides by sqrt(D) before the norm, which undoes it.
  bugs:
  - old: "y = self.decoder_final_norm(y)\n        y = y / math.sqrt(D)"
    new: y = self.decoder_final_norm(y / math.sqrt(D))
- exercise: T5
  file: encoder_decoders.py
  kind: subtle
  what: Does not pass on the model's max_distance.
  bugs:
  - old: model.n_buckets, model.max_distance)
    new: model.n_buckets)
- exercise: read_card
  file: model_cards.py
  kind: slip
  what: A bare string after or makes every non-encoder a decoder.
  bugs:
  - old: name == "gpt2" or name == "llama"
    new: name == "gpt2" or "llama"
- exercise: read_card
  file: model_cards.py
  kind: idea
  what: Believes that T5 has LayerNorm and that ViT is post-norm like BERT.
  bugs:
  - old: '["llama", "t5"]'
    new: '["llama"]'
  - old: '["bert", "bart"]'
    new: '["bert", "vit", "bart"]'
- exercise: read_card
  file: model_cards.py
  kind: slip
  what: Writes == for the assignment.
  bugs:
  - old: positions = "relative"
    new: positions == "relative"
- exercise: read_card
  file: model_cards.py
  kind: subtle
  what: Calls a model with a single head multi-query.
  bugs:
  - old: 'if kv_heads == heads:'
    new: 'if kv_heads == heads and kv_heads > 1:'
- exercise: read_card
  file: model_cards.py
  kind: subtle
  what: Handles a missing num_key_value_heads but not None.
  bugs:
  - old: 'if kv_heads is None:'
    new: 'if "num_key_value_heads" not in card:'
- exercise: count_parameters
  file: model_cards.py
  kind: slip
  what: Gives the up layer a bias of D, and counts only the gain of GPT's last norm.
  bugs:
  - old: (D * F + F)
    new: (D * F + D)
  - old: return s + 2 * D
    new: return s + D
- exercise: count_parameters
  file: model_cards.py
  kind: idea
  what: Counts two matrices for SwiGLU.
  bugs:
  - old: 3 * D * F
    new: 2 * D * F
- exercise: count_parameters
  file: model_cards.py
  kind: slip
  what: Overwrites the count for q and out.
  bugs:
  - old: a += 2 * D * G * d
    new: a = 2 * D * G * d
- exercise: count_parameters
  file: model_cards.py
  kind: crash
  what: Indexes the optional n_inner.
  bugs:
  - old: card.get("n_inner")
    new: card["n_inner"]
- exercise: count_parameters
  file: model_cards.py
  kind: subtle
  what: Assumes q and out are D by D, even with head_dim.
  bugs:
  - old: 2 * D * N * d
    new: 2 * D * D
- exercise: cache_bytes
  file: model_cards.py
  kind: idea
  what: Counts the query heads in place of the key and value heads.
  bugs:
  - old: num_kv * head_dim
    new: num_heads * head_dim
- exercise: cache_bytes
  file: model_cards.py
  kind: slip
  what: Counts keys but not values, and leaves out the batch.
  bugs:
  - old: 2 * num_layers
    new: num_layers
  - old: ' * n_tokens * batch_size'
    new: ' * n_tokens'
- exercise: cache_bytes
  file: model_cards.py
  kind: subtle
  what: Caps the tokens at the model's positions.
  bugs:
  - old: per_token * n_tokens
    new: per_token * min(n_tokens, card.get("n_positions", n_tokens))
