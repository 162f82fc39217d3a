from numbers import Integral

import pytest
from published_cards import (
    BART_LARGE,
    BERT_BASE,
    GPT2,
    GPT3,
    LLAMA_7B,
    MISSING,
    NOT_SET,
    OTHER_KEYS,
    SMOLLM2_135M,
    T5_SMALL,
    VIT_BASE,
    decoder_cards,
    present,
    resized,
)

FIELDS = ["family", "positions", "norm", "placement", "attention"]


def ask(reference, function, card, *args, **kwargs):
    """Call function on a copy of card, which it must leave as it is."""
    copy = dict(card)
    answer = function(copy, *args, **kwargs)
    reference.assert_true(copy == card, "The card was modified.")
    return answer


@pytest.mark.exercise("read_card")
class TestReadCard:
    @pytest.mark.example
    def test_example(self, student):
        """Nine query heads on three key and value heads are grouped queries."""
        card = {"model_type": "llama", "num_attention_heads": 9, "num_key_value_heads": 3}
        assert student.read_card(card) == ("decoder", "rotary", "rms", "pre", "grouped-query")

    @pytest.mark.parametrize(
        "cards",
        [[BERT_BASE, VIT_BASE], [GPT2, SMOLLM2_135M], [BART_LARGE, T5_SMALL]],
        ids=["bert-vit", "gpt2-llama", "bart-t5"],
    )
    def test_parts(self, student, reference, cards):
        """Each model has the parts that its constructor gives it."""
        answers = [student.read_card(dict(card)) for card in cards]
        reference.assert_match(**{name: [a[i] for a in answers] for i, name in enumerate(FIELDS)})

    def test_shared_heads(self, student, rng, reference):
        """The kind of attention follows from the numbers of heads."""
        N = 2 * rng.integer(2, 20)
        heads = [(N, N), (N, 1), (N, 2), (N, N // 2), (N, None), (1, 1), (2, 1)]
        cards = [LLAMA_7B | {"num_attention_heads": n, "num_key_value_heads": g} for n, g in heads]
        answers = [student.read_card(dict(card)) for card in [*cards, LLAMA_7B]]
        reference.assert_match(attention=[answer[4] for answer in answers])

    @pytest.mark.edge
    def test_only_llama_shares(self, student, reference):
        """Only LLaMA shares heads, whatever keys another model's card has."""
        cards = [BERT_BASE | {"num_key_value_heads": 1}, VIT_BASE | {"num_key_value_heads": 4}]
        answers = [ask(reference, student.read_card, card) for card in cards]
        reference.assert_match(attention=[answer[4] for answer in answers])

    @pytest.mark.edge
    def test_fewest_keys(self, student, reference):
        """A card may have nothing but model_type and, for LLaMA, num_attention_heads."""
        cards = [{"model_type": name} for name in ["bert", "vit", "gpt2", "bart", "t5"]]
        cards.append({"model_type": "llama", "num_attention_heads": 4})
        answers = [ask(reference, student.read_card, card) for card in cards]
        reference.assert_match(attention=[answer[4] for answer in answers])

    @pytest.mark.ranges(
        G=(1, 4),
        per_group=(1, 4),
        other_keys=[False, True],
        extremes=[{"G": 300, "per_group": 1}, {"G": 1, "per_group": 71}, {"G": 8, "per_group": 16}],
    )
    def test_any_card(self, student, reference, G, per_group, other_keys):
        """Every model works with any numbers of heads, whatever other keys its card has."""
        heads = {"num_attention_heads": G * per_group, "num_key_value_heads": G}
        for model_type in ["llama", "bert", "vit", "gpt2", "bart", "t5"]:
            card = {"model_type": model_type, **heads, **(OTHER_KEYS if other_keys else {})}
            reference.assert_match(answer=ask(reference, student.read_card, card))


@pytest.mark.exercise("count_parameters")
class TestCountParameters:
    @pytest.mark.example
    def test_example(self, student):
        """GPT-2 has 124,439,808 parameters."""
        assert student.count_parameters(dict(GPT2)) == 124439808

    def test_bert(self, student, rng, reference):
        """BERT has three tables, a norm after them, and its blocks."""
        reference.assert_match(
            bert_base_count=student.count_parameters(dict(BERT_BASE)),
            resized_count=student.count_parameters(resized(rng, BERT_BASE)),
        )

    def test_gpt(self, student, rng, reference):
        """GPT has two tables, its blocks and a final norm, and n_inner may be missing or None."""
        reference.assert_match(
            gpt3_count=student.count_parameters(dict(GPT3)),
            resized_count=student.count_parameters(resized(rng, GPT2)),
            count_with_n_inner=student.count_parameters(resized(rng, GPT2, n_inner=37)),
        )

    def test_llama(self, student, rng, reference):
        """LLaMA has no biases, three matrices in SwiGLU, and by default a head of its own."""
        reference.assert_match(
            llama_7b_count=student.count_parameters(dict(LLAMA_7B)),
            count_with_defaults=student.count_parameters(resized(rng, LLAMA_7B, **NOT_SET)),
        )

    def test_llama_options(self, student, rng, reference):
        """Shared heads, head_dim and a tied head each change the count."""
        card = resized(rng, SMOLLM2_135M, head_dim=22, tie_word_embeddings=False)
        reference.assert_match(
            smollm2_count=student.count_parameters(dict(SMOLLM2_135M)),
            count_with_head_dim=student.count_parameters(card),
        )

    @pytest.mark.edge
    def test_int_and_card(self, student, reference):
        """The result is an int, and defaults are not written into the card."""
        for card in [BERT_BASE, GPT2, GPT3, LLAMA_7B, LLAMA_7B | NOT_SET, SMOLLM2_135M]:
            count = ask(reference, student.count_parameters, card)
            reference.assert_true(isinstance(count, Integral), "The result is not an int.")

    @pytest.mark.ranges(
        N=(1, 6),
        d=(1, 9),
        L=(1, 4),
        G=[MISSING, 1, None],
        width=[MISSING, 5, None],
        tied=[MISSING, True, False],
        extremes=[
            {"N": 129, "d": 131, "L": 133, "G": 3},
            {"N": 6, "G": 6, "width": 1, "tied": None},
            {"N": 6, "G": 2, "width": 300, "tied": True},
        ],
    )
    def test_any_card(self, student, rng, reference, N, d, L, G, width, tied):
        """Any sizes work, and each optional key may be given, missing or None."""
        V, rows, d_ff, segments = (rng.integer(1, 3 * N * d) for _ in range(4))
        gpt2, llama = decoder_cards(N, d, L, G, width)
        sizes = {"vocab_size": V, "max_position_embeddings": rows, "intermediate_size": d_ff}
        bert = {"model_type": "bert", "hidden_size": N * d, "type_vocab_size": segments, **sizes}
        bert |= {"num_hidden_layers": L, "num_attention_heads": N}
        gpt2 |= present(vocab_size=V, n_positions=rows, n_ctx=rows + 1, n_inner=width)
        llama |= present(**sizes, tie_word_embeddings=tied)
        for card in (gpt2, bert, llama):
            reference.assert_match(count=ask(reference, student.count_parameters, card))


@pytest.mark.exercise("cache_bytes")
class TestCacheBytes:
    @pytest.mark.example
    def test_example(self, student):
        """GPT-2 needs 36 MiB for 1,024 tokens."""
        assert student.cache_bytes(dict(GPT2), 1024) == 37748736

    def test_gpt(self, student, rng, reference):
        """In GPT every head has keys and values of its own."""
        reference.assert_match(
            gpt3_bytes=student.cache_bytes(dict(GPT3), 2048),
            resized_bytes=student.cache_bytes(resized(rng, GPT2), rng.integer(5, 9), 3, 4),
        )

    def test_llama(self, student, rng, reference):
        """Optional keys that are missing or None take their defaults."""
        reference.assert_match(
            llama_7b_bytes=student.cache_bytes(dict(LLAMA_7B), rng.integer(100, 999), batch_size=5),
            bytes_with_defaults=student.cache_bytes(resized(rng, LLAMA_7B, **NOT_SET), 1),
        )

    def test_llama_options(self, student, rng, reference):
        """Only the key and value heads count, at the width that head_dim gives."""
        card = resized(rng, SMOLLM2_135M, head_dim=22)
        reference.assert_match(
            smollm2_bytes=student.cache_bytes(dict(SMOLLM2_135M), rng.integer(100, 999)),
            bytes_with_head_dim=student.cache_bytes(card, n_tokens=7, bytes_per_number=1),
        )

    @pytest.mark.edge
    def test_long_text(self, student, rng, reference):
        """Every token counts, also past the card's number of positions."""
        n_tokens = rng.integer(3000, 9000)
        reference.assert_match(
            gpt2_bytes=student.cache_bytes(dict(GPT2), n_tokens),
            llama_7b_bytes=student.cache_bytes(dict(LLAMA_7B), n_tokens),
        )

    @pytest.mark.edge
    def test_int_and_card(self, student, reference):
        """The result is an int, and defaults are not written into the card."""
        for card in [GPT2, LLAMA_7B, LLAMA_7B | NOT_SET, SMOLLM2_135M]:
            size = ask(reference, student.cache_bytes, card, 10)
            reference.assert_true(isinstance(size, Integral), "The result is not an int.")

    @pytest.mark.ranges(
        N=(1, 6),
        G=[MISSING, 1, None],
        head_dim=[MISSING, 5, None],
        n_tokens=(1, 9),
        batch_size=(1, 4),
        size=[2, 1, 8],
        extremes=[
            {"N": 129, "G": 3, "n_tokens": 10_000_001, "batch_size": 1025},
            {"N": 6, "G": 6, "head_dim": 300, "size": 3},
            {"n_tokens": 0},
            {"batch_size": 0},
        ],
    )
    def test_any_card(self, student, rng, reference, N, G, head_dim, n_tokens, batch_size, size):
        """Any sizes work, on a card that has only the keys for its heads, width and blocks."""
        for card in decoder_cards(N, rng.integer(1, 4), rng.integer(1, 4), G, head_dim):
            total = ask(reference, student.cache_bytes, card, n_tokens, batch_size, size)
            reference.assert_match(total_bytes=total)
