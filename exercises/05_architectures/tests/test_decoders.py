import pytest
import torch
from tiny_models import (
    NARROWEST,
    TOLERANCE,
    Config,
    any_ids,
    config_for,
    fill,
    token_ids,
    with_huge_scores,
)


def random_cache(rng, *shape, **options):
    return rng.tensor(*shape, **options), rng.tensor(*shape, **options)


@pytest.mark.exercise("GPT")
class TestGPT:
    @pytest.mark.example
    def test_example(self, student):
        """Each of three tokens gets a logit for each of 11 words."""
        assert student.GPT(Config(vocab_size=11))(torch.tensor([[5, 3, 7]])).shape == (1, 3, 11)

    def test_values(self, student, rng, reference):
        """Tokens and positions go through causal blocks, the final norm and the tied head."""
        model = fill(rng, student.GPT(Config()))
        reference.assert_match(logits=model(token_ids(rng, 3, 5)), tolerance=TOLERANCE, axes="BTV")

    def test_all_positions(self, student, rng, reference):
        """A text may use every position, in a stack of any depth."""
        model = fill(
            rng, student.GPT(Config(n_positions=4, d_model=4, n_layers=3, eps=0.05))
        ).eval()
        reference.assert_match(logits=model(token_ids(rng, 4, 4)), tolerance=TOLERANCE, axes="BTV")

    def test_several_calls(self, student, rng, reference):
        """In eval mode and float32, later calls may be shorter or longer, and B and T may be 1."""
        model = fill(rng, student.GPT(Config()), dtype=torch.float32).eval()
        first, single, longer = (model(token_ids(rng, B, T)) for B, T in [(2, 3), (1, 1), (1, 6)])
        reference.assert_match(
            first_logits=first,
            second_logits=single,
            third_logits=longer,
            tolerance=TOLERANCE,
            gradients=False,
        )

    def test_head_follows_the_table(self, student, rng, reference):
        """After the weights change, the head uses the new token table."""
        model, ids = fill(rng, student.GPT(Config(n_layers=1))), token_ids(rng, 2, 3)
        reference.assert_form(logits=model(ids))
        reference.assert_match(
            new_logits=fill(rng, model)(ids), tolerance=TOLERANCE, gradients=False
        )

    @pytest.mark.edge
    def test_huge_scores(self, student, rng, reference):
        """The first token sees only itself, however high the scores of the later ones are."""
        model = with_huge_scores(fill(rng, student.GPT(Config(n_layers=1, n_heads=4))))
        logits = model(token_ids(rng, 4, 6))
        reference.assert_match(
            first_token_logits=logits[:, :1], tolerance=TOLERANCE, gradients=False
        )

    @pytest.mark.edge
    def test_width_of_one(self, student, rng, reference):
        """The result keeps its last axis when that has size 1."""
        model = fill(rng, student.GPT(Config(**NARROWEST)))
        reference.assert_form(logits=model(torch.zeros(2, 3, dtype=torch.long)))

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """A float16 model gives float16 logits."""
        model = fill(rng, student.GPT(Config(n_layers=1)), dtype=torch.float16)
        reference.assert_form(logits=model(token_ids(rng, 2, 3)))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The positions and the mask are on the input's device."""
        model = fill(rng, student.GPT(Config(n_layers=1)), device=device)
        logits = model(token_ids(rng, 2, 3, device))
        reference.assert_match(logits=logits, tolerance=TOLERANCE, gradients=False)

    @pytest.mark.ranges(
        B=(1, 3),
        T=(1, 8),
        n_layers=(1, 2),
        extremes=[{"B": 1, "T": 1030, "n_layers": 1}, {"B": 35, "n_layers": 5}],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, B, T, n_layers):
        """Any number of texts of any length works, and tokens may repeat."""
        c = config_for(T, n_layers=n_layers)
        logits = rng.fill(student.GPT(c))(any_ids(rng, c, B, T))
        reference.assert_match(logits=logits, tolerance=TOLERANCE, axes="BTV")

    @pytest.mark.edge
    @torch.no_grad()
    def test_large_logits(self, student, rng, reference):
        """Logits in the thousands are returned as they are."""
        model = fill(rng, student.GPT(Config(n_layers=1)))
        model.final_norm.weight *= 5000
        reference.assert_match(logits=model(token_ids(rng, 1, 2)), tolerance=TOLERANCE)


@pytest.mark.exercise("LlamaAttention")
class TestLlamaAttention:
    @pytest.mark.example
    def test_example(self, student):
        """After three tokens and then two, the cache holds five."""
        attn = student.LlamaAttention(Config(d_model=8, n_heads=2, n_kv_heads=1))
        output, cache = attn(torch.ones(1, 3, 8))
        output, (keys, values) = attn(torch.ones(1, 2, 8), cache)
        assert (output.shape, keys.shape) == ((1, 2, 8), (1, 1, 5, 4))

    @pytest.mark.parametrize(
        "D, N, G, base", [(8, 2, 2, 10000.0), (12, 6, 2, 10.0), (8, 2, 1, 7.0)]
    )
    def test_no_cache(self, student, rng, reference, D, N, G, base):
        """Without a cache it is causal attention from position 0, and starts a cache."""
        c = Config(d_model=D, n_heads=N, n_kv_heads=G, rope_base=base)
        output, (keys, values) = rng.fill(student.LlamaAttention(c))(rng.tensor(3, 5, D))
        reference.assert_match(output=output, keys=keys, values=values, axes={"output": "BTD"})

    @pytest.mark.parametrize(
        "B, N, G, d, S, T", [(3, 4, 2, 4, 5, 3), (2, 2, 2, 2, 2, 2), (1, 1, 1, 6, 3, 1)]
    )
    def test_with_cache(self, student, rng, reference, B, N, G, d, S, T):
        """New tokens go on from position S, see the whole cache, and are added at its end."""
        c = Config(d_model=N * d, n_heads=N, n_kv_heads=G, rope_base=20.0)
        attn, cache = rng.fill(student.LlamaAttention(c), scale=0.3), random_cache(rng, B, G, S, d)
        output, (keys, values) = attn.train(T > 1)(rng.tensor(B, T, N * d), cache)
        reference.assert_match(output=output, keys=keys, values=values)

    def test_several_calls(self, student, rng, reference):
        """In eval mode and float32, it takes its own cache back, and None starts afresh."""
        attn = rng.fill(student.LlamaAttention(Config()), dtype=torch.float32).eval()
        x = rng.tensor(2, 5, 8, dtype=torch.float32)
        first, first_cache = attn(x[:, :1])
        second, cache = attn(x[:, 1:3], cache=first_cache)
        third, cache = attn(x[:, 3:], cache=cache)
        again, cache = attn(x[:, 3:], cache=first_cache)
        afresh, cache = attn(x)
        reference.assert_match(
            first_output=first,
            second_output=second,
            third_output=third,
            output_from_the_first_cache_again=again,
            fresh_output=afresh,
            gradients=False,
        )

    @pytest.mark.edge
    def test_huge_scores(self, student, rng, reference):
        """The first token sees only itself, however high the scores of the later ones are."""
        attn = with_huge_scores(rng.fill(student.LlamaAttention(Config())))
        output, cache = attn(rng.tensor(8, 6, 8))
        reference.assert_match(first_token_output=output[:, :1], gradients=False)

    @pytest.mark.edge
    def test_late_positions(self, student, rng, reference):
        """A float16 layer rotates by the exact position, also past 2,048."""
        attn = rng.fill(student.LlamaAttention(Config()), dtype=torch.float16)
        cache = random_cache(rng, 2, 1, 2049, 4, dtype=torch.float16)
        output, (keys, values) = attn(rng.tensor(2, 3, 8, dtype=torch.float16), cache)
        reference.assert_match(new_keys=keys[..., -3:, :])

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """A float16 layer gives a float16 output and cache."""
        attn = rng.fill(student.LlamaAttention(Config()), dtype=torch.float16)
        first, cache = attn(rng.tensor(2, 3, 8, dtype=torch.float16))
        second, (keys, values) = attn(rng.tensor(2, 2, 8, dtype=torch.float16), cache)
        reference.assert_form(first_output=first, second_output=second, keys=keys, values=values)

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The positions, the mask and the cache are on the input's device."""
        attn = rng.fill(student.LlamaAttention(Config()), device=device)
        first, cache = attn(rng.tensor(2, 3, 8, device=device))
        second, (keys, values) = attn(rng.tensor(2, 2, 8, device=device), cache)
        reference.assert_match(
            first_output=first, second_output=second, keys=keys, values=values, gradients=False
        )

    @pytest.mark.ranges(
        B=(1, 3),
        G=(1, 3),
        per_group=(1, 3),
        pairs=(1, 3),
        T=(1, 4),
        S=(0, 5),
        extremes=[
            {"B": 1, "G": 1, "pairs": 1, "S": 4100},
            {"B": 1, "G": 1, "per_group": 1, "T": 270},
            {"G": 1, "per_group": 1, "pairs": 33},
        ],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, B, G, per_group, pairs, T, S):
        """Any sizes work, with no cache, a short one or a very long one."""
        N, d = G * per_group, 2 * pairs
        attn = rng.fill(student.LlamaAttention(Config(d_model=N * d, n_heads=N, n_kv_heads=G)))
        cache = random_cache(rng, B, G, S, d) if S else None
        output, (keys, values) = attn(rng.tensor(B, T, N * d, scale=0.5), cache)
        reference.assert_match(output=output, keys=keys, values=values, tolerance=TOLERANCE)


@pytest.mark.exercise("Llama")
class TestLlama:
    @pytest.mark.example
    def test_example(self, student):
        """After three tokens and then one, each block's cache holds four."""
        model = student.Llama(Config(vocab_size=11, n_layers=2))
        logits, caches = model(torch.tensor([[5, 3, 7]]))
        logits, caches = model(torch.tensor([[2]]), caches)
        assert (logits.shape, [keys.shape[2] for keys, values in caches]) == ((1, 1, 11), [4, 4])

    @pytest.mark.parametrize("tied", [False, True])
    def test_no_caches(self, student, rng, reference, tied):
        """Tokens go through the blocks, the final norm and the head, and start the caches."""
        model = fill(rng, student.Llama(Config(tied=tied)))
        logits, caches = model(token_ids(rng, 3, 5))
        keys, values = [k for k, v in caches], [v for k, v in caches]
        reference.assert_match(
            logits=logits, keys=keys, values=values, tolerance=TOLERANCE, axes={"logits": "BTV"}
        )

    def test_with_caches(self, student, rng, reference):
        """Each block gets its own cache, and the list that was passed in stays as it is."""
        model = fill(rng, student.Llama(Config(d_model=4, n_layers=3, eps=0.05))).eval()
        given = [random_cache(rng, 2, 1, 4, 2) for _ in range(3)]
        logits, caches = model(token_ids(rng, 2, 3), given)
        keys, values = [k for k, v in caches], [v for k, v in caches]
        reference.assert_match(logits=logits, keys=keys, values=values, tolerance=TOLERANCE)

    def test_unshared_heads(self, student, rng, reference):
        """With a key and value head for each query head, a second call goes on from the first."""
        model = fill(rng, student.Llama(Config(n_kv_heads=2, eps=0.05)))
        first, caches = model(token_ids(rng, 2, 3))
        second, caches = model(token_ids(rng, 2, 2), caches)
        keys = [k for k, v in caches]
        reference.assert_match(
            first_logits=first, second_logits=second, keys=keys, tolerance=TOLERANCE
        )

    def test_several_calls(self, student, rng, reference):
        """In eval mode and float32, it goes on token by token, and None starts afresh."""
        model = fill(rng, student.Llama(Config()), dtype=torch.float32).eval()
        ids = token_ids(rng, 1, 4)
        prompt, caches = model(ids[:, :2])
        third, caches = model(ids[:, 2:3], caches=caches)
        fourth, caches = model(ids[:, 3:], caches=caches)
        afresh, caches = model(ids)
        reference.assert_match(
            first_logits=prompt,
            second_logits=third,
            third_logits=fourth,
            fresh_logits=afresh,
            tolerance=TOLERANCE,
            gradients=False,
        )

    @pytest.mark.edge
    def test_one_word(self, student, rng, reference):
        """The result keeps its last axis when that has size 1."""
        model = fill(rng, student.Llama(Config(vocab_size=1, n_layers=1)))
        logits, caches = model(torch.zeros(2, 3, dtype=torch.long))
        reference.assert_form(logits=logits)

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """A float16 model gives float16 logits and caches."""
        model = fill(rng, student.Llama(Config(n_layers=1)), dtype=torch.float16)
        first, caches = model(token_ids(rng, 2, 3))
        second, caches = model(token_ids(rng, 2, 1), caches)
        reference.assert_form(first_logits=first, second_logits=second, caches=caches)

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The logits and the caches are on the input's device."""
        model = fill(rng, student.Llama(Config(n_layers=1)), device=device)
        first, caches = model(token_ids(rng, 2, 3, device))
        second, caches = model(token_ids(rng, 2, 1, device), caches)
        keys = [k for k, v in caches]
        reference.assert_match(
            first_logits=first,
            second_logits=second,
            keys=keys,
            tolerance=TOLERANCE,
            gradients=False,
        )

    @pytest.mark.ranges(
        B=(1, 3),
        T=(1, 4),
        S=(0, 4),
        n_layers=(1, 2),
        tied=[False, True],
        extremes=[{"B": 1, "S": 2100, "n_layers": 1}, {"B": 1, "T": 135, "n_layers": 1}],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, B, T, S, n_layers, tied):
        """Texts of any length work, with no caches, short ones or very long ones."""
        c = Config(n_layers=n_layers, tied=tied)
        given = [random_cache(rng, B, 1, S, 4) for _ in range(n_layers)] if S else None
        logits, caches = rng.fill(student.Llama(c))(any_ids(rng, c, B, T), given)
        reference.assert_match(logits=logits, caches=caches, tolerance=TOLERANCE)

    @pytest.mark.edge
    @torch.no_grad()
    def test_large_logits(self, student, rng, reference):
        """Logits in the thousands are returned as they are."""
        model = fill(rng, student.Llama(Config(n_layers=1)))
        model.final_norm.weight *= 5000
        logits, caches = model(token_ids(rng, 1, 2))
        reference.assert_match(logits=logits, tolerance=TOLERANCE)
