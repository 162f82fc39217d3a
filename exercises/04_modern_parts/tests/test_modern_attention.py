"""Tests of the three kinds of attention in modern_parts.py."""

import pytest
import torch
from tensor_watch import TensorWatch

FAR = 20000.0
FAR_CHECK = {"tolerance": 1e-2, "gradients": False}  # At FAR, float32 rounds to 0.002.


def edge(*values):
    return pytest.param(*values, marks=pytest.mark.edge)


def draw_qkv(rng, B, N, G, T, S, d, **options):
    """Queries, keys and values as they come out of a split into heads: not contiguous."""
    sizes = [(T, N), (S, G), (S, G)]
    return [rng.tensor(B, *size, d, **options).transpose(1, 2) for size in sizes]


def draw_far_qkv(rng, signs, levels, N=1):
    """The score of query t and key s is near signs[t] * levels[s]."""
    q, k, v = draw_qkv(rng, 1, N, 1, len(signs), len(levels), 4)
    q[..., 0], k[..., 0] = 200 * torch.tensor(signs), torch.tensor(levels) / 100
    return q, k, v


def draw_late_qkv(rng, T, S):
    """In float16, which has no odd numbers above 2048. The last T keys outweigh the rest."""
    q, k, v = draw_qkv(rng, 1, 1, 1, T, S, 1, scale=0.1, dtype=torch.float16)
    k[:, :, -T:] += 16
    v[0, 0, -T:, 0] += torch.arange(T)
    return torch.ones_like(q), k, v


def draw_cache(rng, B, N, S, d, **options):
    return rng.tensor(B, N, S, d, **options), rng.tensor(B, N, S, d, **options)


def uneven_mask(T, S, device=None):
    """A mask whose rows differ from each other, each with an open key and a blocked one."""
    codes = [(11 * row + 2) % (2**S - 2) + 1 for row in range(T)]
    return torch.tensor([[digit == "1" for digit in f"{code:0{S}b}"] for code in codes]).to(device)


@pytest.mark.exercise("grouped_query_attention")
class TestGroupedQueryAttention:
    @pytest.mark.example
    def test_example(self, student):
        """With 4 heads and 2 groups, heads 0 and 1 use group 0 and heads 2 and 3 use group 1."""
        q, k = torch.zeros(1, 4, 1, 1), torch.zeros(1, 2, 1, 1)
        v = torch.tensor([10.0, 20.0]).reshape(1, 2, 1, 1)
        output = student.grouped_query_attention(q, k, v)
        assert output.flatten().tolist() == pytest.approx([10, 10, 20, 20])

    @pytest.mark.parametrize(
        "B, N, G, T, S, d", [(2, 4, 2, 2, 2, 2), (1, 6, 2, 4, 5, 3), (2, 2, 2, 2, 2, 2)]
    )
    def test_groups(self, student, rng, reference, B, N, G, T, S, d):
        """Neighbouring query heads share a group of keys and values."""
        output = student.grouped_query_attention(*draw_qkv(rng, B, N, G, T, S, d))
        reference.assert_match(output=output, axes="BNTd")

    def test_one_group_or_one_each(self, student, rng, reference):
        """All the heads may share one group, or each may have its own."""
        reference.assert_match(
            output_for_one_group_each=student.grouped_query_attention(
                *draw_qkv(rng, 1, 3, 3, 3, 3, 2)
            ),
            output_for_one_group=student.grouped_query_attention(*draw_qkv(rng, 1, 3, 1, 1, 3, 1)),
            output_for_one_key=student.grouped_query_attention(*draw_qkv(rng, 2, 1, 1, 2, 1, 2)),
        )

    @pytest.mark.parametrize("B, T, S", [(1, 3, 3), (2, 2, 5), edge(1, 1, 4)])
    def test_mask(self, student, rng, reference, B, T, S):
        """Blocked keys get no weight in any head, and the other weights still sum to 1."""
        q, k, v = draw_qkv(rng, B, 4, 2, T, S, 2)
        output = student.grouped_query_attention(q=q, k=k, v=v, mask=uneven_mask(T, S))
        reference.assert_match(output=output)

    @pytest.mark.edge
    def test_large_scores(self, student, rng, reference):
        """Scores near +20000 and near -20000 work, and a blocked key has no effect even then."""
        qkv = draw_far_qkv(rng, [1, -1], [FAR] * 3, N=2)
        reference.assert_match(output=student.grouped_query_attention(*qkv), **FAR_CHECK)
        qkv = draw_far_qkv(rng, [1, 1, 1], [-FAR, -FAR, -FAR, FAR], N=2)
        mask = torch.tensor([[0, 0, 1, 1], [1, 0, 0, 1], [0, 1, 0, 0]], dtype=torch.bool)
        output = student.grouped_query_attention(*qkv, mask)
        reference.assert_match(output_with_mask=output, **FAR_CHECK)

    @pytest.mark.edge
    def test_dtypes(self, student, rng, reference):
        """The result has the input's dtype, with a mask and without one."""
        qkv, mask = draw_qkv(rng, 1, 2, 2, 3, 3, 2, dtype=torch.float32), uneven_mask(3, 3)
        reference.assert_match(float32_output=student.grouped_query_attention(*qkv, mask))
        qkv = draw_qkv(rng, 1, 4, 2, 3, 3, 2, dtype=torch.float16)
        reference.assert_form(
            float16_output=student.grouped_query_attention(*qkv),
            float16_output_with_mask=student.grouped_query_attention(*qkv, mask),
        )

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the input's device, with a mask and without one."""
        qkv = draw_qkv(rng, 1, 4, 2, 3, 3, 2, device=device)
        reference.assert_match(
            output=student.grouped_query_attention(*qkv),
            output_with_mask=student.grouped_query_attention(*qkv, uneven_mask(3, 3, device)),
        )

    @pytest.mark.ranges(
        B=(1, 3),
        G=(1, 3),
        per_group=(1, 3),
        T=(1, 4),
        S=(1, 5),
        d=(1, 4),
        masked=[False, True],
        extremes=[
            {"B": 1, "S": 1100, "masked": True},
            {"G": 1, "per_group": 1, "T": 270, "masked": True},
            {"G": 9, "per_group": 5},
            {"d": 130},
        ],
    )
    def test_any_input(self, student, rng, reference, B, G, per_group, T, S, d, masked):
        """Any sizes and any number of groups work, with or without a mask."""
        q, k, v = draw_qkv(rng, B, G * per_group, G, T, S, d)
        mask = rng.mask(T, S).scatter(1, rng.integers(0, S - 1, T, 1), False) if masked else None
        reference.assert_match(output=student.grouped_query_attention(q, k, v, mask))


@pytest.mark.exercise("cached_attention")
class TestCachedAttention:
    @pytest.mark.example
    def test_example(self, student):
        """With equal scores, the cached value 10 and the new value 20 average to 15."""
        zero, old, new = (torch.full((1, 1, 1, 1), value) for value in (0.0, 10.0, 20.0))
        output, (_, values) = student.cached_attention(zero, zero, new, cache=(zero, old))
        assert output.flatten().tolist() == pytest.approx([15])
        assert values.flatten().tolist() == [10, 20]

    def test_no_cache(self, student, rng, reference):
        """A call with a cache leaves nothing behind: the next one, without, is plain causal."""
        for options in ({"cache": draw_cache(rng, 1, 2, 1, 2)}, {}, {}):
            qkv = draw_qkv(rng, 1, 2, 2, 3, 3, 2)
            output, (keys, values) = student.cached_attention(*qkv, **options)
            reference.assert_match(output=output, keys=keys, values=values, axes="BNTd")

    @pytest.mark.parametrize(
        "B, N, T, S, d",
        [(2, 2, 2, 2, 2), (3, 3, 2, 1, 3), (1, 2, 1, 4, 3), (2, 1, 3, 5, 4), edge(1, 1, 2, 65, 1)],
    )
    def test_with_cache(self, student, rng, reference, B, N, T, S, d):
        """New tokens see the whole cache, and each other causally."""
        q, k, v = draw_qkv(rng, B, N, N, T, T, d)
        output, (keys, values) = student.cached_attention(q, k, v, draw_cache(rng, B, N, S, d))
        reference.assert_match(output=output, keys=keys, values=values)

    def test_chunks(self, student, rng, reference):
        """The returned cache carries a sequence on, through chunks of any sizes."""
        outputs, cache = [], None
        for T in (1, 3, 1, 2):
            q, k, v = draw_qkv(rng, 1, 1, 1, T, T, 2)
            output, cache = student.cached_attention(q=q, k=k, v=v, cache=cache)
            outputs.append(output)
        reference.assert_match(outputs=outputs, cache=cache)

    @pytest.mark.edge
    def test_large_scores(self, student, rng, reference):
        """Scores near +20000 and near -20000 work, and a blocked key has no effect even then."""
        for signs, levels in [([1, -1, 1], [FAR] * 5), ([1, 1, 1], [-FAR] * 4 + [FAR])]:
            q, k, v = draw_far_qkv(rng, signs, levels)
            cache = k[:, :, :2].clone(), v[:, :, :2].clone()
            output, _ = student.cached_attention(q, k[:, :, 2:], v[:, :, 2:], cache)
            reference.assert_match(output=output, **FAR_CHECK)

    @pytest.mark.edge
    def test_dtypes(self, student, rng, reference):
        """The output and the cache have the input's dtype."""
        qkv = draw_qkv(rng, 1, 1, 1, 2, 2, 2, dtype=torch.float32)
        cache = draw_cache(rng, 1, 1, 3, 2, dtype=torch.float32)
        output, cache = student.cached_attention(*qkv, cache)
        reference.assert_match(output=output, cache=cache)
        qkv, cache = [tensor.half() for tensor in qkv], None
        for _ in range(2):
            output, cache = student.cached_attention(*qkv, cache)
            reference.assert_form(output=output, cache=cache)

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The output and the cache are on the input's device."""
        cache = None
        for T in (2, 2, 1):
            qkv = draw_qkv(rng, 1, 1, 1, T, T, 2, device=device)
            output, cache = student.cached_attention(*qkv, cache)
            reference.assert_match(output=output, cache=cache, gradients=False)

    @pytest.mark.ranges(
        B=(1, 3),
        N=(1, 3),
        T=(1, 4),
        S=(0, 5),
        d=(1, 4),
        extremes=[
            {"B": 1, "N": 1, "S": 2100},
            {"B": 1, "N": 1, "T": 270},
            {"N": 17, "d": 70},
        ],
    )
    def test_any_input(self, student, rng, reference, B, N, T, S, d):
        """Any sizes work, with no cache, a short one or a very long one."""
        q, k, v = draw_qkv(rng, B, N, N, T, T, d)
        cache = draw_cache(rng, B, N, S, d) if S else None
        output, (keys, values) = student.cached_attention(q, k, v, cache)
        reference.assert_match(output=output, keys=keys, values=values, gradients=T < 100)

    @pytest.mark.edge
    def test_long_float16(self, student, rng, reference):
        """In float16, new tokens see each other causally after thousands of earlier ones too."""
        q, k, v = draw_late_qkv(rng, T=4, S=2054)
        cache = k[:, :, :-4], v[:, :, :-4]
        output, _ = student.cached_attention(q, k[:, :, -4:], v[:, :, -4:], cache)
        reference.assert_match(output=output)


def check_tiles(student, reference, q, k, v, tile_size, causal=False, **options):
    """Compare the output, and see that the keys were not all exponentiated at once."""
    with TensorWatch() as watch:
        output = student.tiled_attention(q, k, v, tile_size, causal)
    reference.assert_match(output=output, **options)
    # The tests use 7 keys, a size that no other axis or product of axes has.
    reference.assert_true(
        k.shape[2] not in watch.exponentiated_sizes,
        "The scores of all the keys are exponentiated at once, not one tile at a time.",
    )


@pytest.mark.exercise("tiled_attention")
class TestTiledAttention:
    @pytest.mark.example
    def test_example(self, student):
        """The scores 0, 1, 2 average the values 10, 20, 30 to 25.752."""
        q, k = torch.ones(1, 1, 1, 1), torch.tensor([0.0, 1.0, 2.0]).reshape(1, 1, 3, 1)
        v = torch.tensor([10.0, 20.0, 30.0]).reshape(1, 1, 3, 1)
        output = student.tiled_attention(q, k, v, tile_size=2)
        assert output.tolist() == [[[pytest.approx([25.752], abs=1e-3)]]]

    @pytest.mark.parametrize("B, N, T, d, tile_size", [(2, 2, 2, 2, 2), (2, 3, 5, 4, 4)])
    def test_values(self, student, rng, reference, B, N, T, d, tile_size):
        """The result is that of ordinary attention, wherever the best key is."""
        q, k, v = draw_qkv(rng, B, N, N, T, 7, d)
        # The best key of query 0 is the last one, and that of query 1 is the first.
        q[..., 0, 0], q[..., 1, 0], k[..., 0] = 3.0, -3.0, torch.linspace(-1.5, 1.5, 7)
        check_tiles(student, reference, q, k, v, tile_size)

    def test_causal(self, student, rng, reference):
        """With causal, the queries are the last T positions and see no later key."""
        q, k, v = draw_qkv(rng, 3, 2, 2, 5, 7, 2)
        check_tiles(student, reference, q, k, v, 3, causal=True)

    @pytest.mark.edge
    def test_one_query_and_tiles_of_one(self, student, rng, reference):
        """A tile may be a single key, and a single causal query sees every key."""
        q, k, v = draw_qkv(rng, 1, 1, 1, 1, 7, 2)
        with torch.no_grad():
            reference.assert_match(output_for_tiles_of_one=student.tiled_attention(q, k, v, 1))
        check_tiles(student, reference, q, k, v, 2, causal=True)

    @pytest.mark.edge
    def test_whole_tiles(self, student, rng, reference):
        """The tiles may fit exactly, or one tile may hold all the keys."""
        output = student.tiled_attention(*draw_qkv(rng, 2, 2, 2, 2, 4, 2), 2)
        reference.assert_match(output=output)
        q, k, v = draw_qkv(rng, 1, 1, 1, 4, 4, 2)
        reference.assert_match(
            output_for_two_tiles=student.tiled_attention(q=q, k=k, v=v, tile_size=2, causal=True),
            output_for_one_tile=student.tiled_attention(q, k, v, 6),
            output_for_one_key=student.tiled_attention(*draw_qkv(rng, 1, 1, 1, 3, 1, 1), 2),
        )

    @pytest.mark.edge
    def test_large_scores(self, student, rng, reference):
        """Scores near +1000 and near -1000 work, in whichever tiles they are."""
        q, k, v = draw_qkv(rng, 1, 1, 1, 4, 7, 4)
        # The scores of the four queries: all high, all low, high then low, low then high.
        q[..., :2] = torch.tensor([[40.0, 0.0], [-40.0, 0.0], [0.0, 40.0], [0.0, -40.0]])
        k[..., 0], k[..., 1] = 50.0, torch.tensor([50.0] * 3 + [-50.0] * 4)
        check_tiles(student, reference, q, k, v, 3, tolerance=1e-3, gradients=False)

    @pytest.mark.edge
    def test_only_low_scores(self, student, rng, reference):
        """Every score may be near -1000, or near -20000."""
        for level in (-1000.0, -FAR):
            check_tiles(student, reference, *draw_far_qkv(rng, [1, 1], [level] * 7), 3, **FAR_CHECK)

    @pytest.mark.edge
    def test_causal_large_scores(self, student, rng, reference):
        """A blocked key has no effect, even when it scores +20000 and the open ones -20000."""
        q, k, v = draw_far_qkv(rng, [1] * 5, [-FAR] * 5 + [FAR] * 2)
        check_tiles(student, reference, q, k, v, 3, causal=True, **FAR_CHECK)

    @pytest.mark.parametrize("causal", [False, True])
    def test_no_full_table(self, student, rng, reference, causal):
        """No tensor has an entry for every pair of a query and a key."""
        T, S, tile_size = 11, 23, 5
        q, k, v = draw_qkv(rng, 1, 1, 1, T, S, 2)
        with torch.no_grad(), TensorWatch() as watch:
            student.tiled_attention(q, k, v, tile_size, causal)
        reference.assert_true(
            watch.most_entries < T * S,
            "A tensor as large as (T, S) was made. Scores, weights and masks should each cover "
            "one tile of keys.",
        )
        reference.assert_true(
            watch.most_exponentiated <= T * (tile_size + 1),  # One more, for the best so far.
            "The scores of more than tile_size keys are exponentiated at once.",
        )

    @pytest.mark.edge
    def test_dtypes(self, student, rng, reference):
        """The result has the input's dtype."""
        q, k, v = draw_qkv(rng, 1, 1, 1, 2, 7, 2, dtype=torch.float32)
        check_tiles(student, reference, q, k, v, 4)
        half = [tensor.half() for tensor in (q, k, v)]
        reference.assert_form(
            float16_output=student.tiled_attention(*half, 4),
            float16_causal_output=student.tiled_attention(*half, 4, True),
        )

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the input's device, causal or not."""
        q, k, v = draw_qkv(rng, 1, 1, 1, 3, 7, 2, device=device)
        for causal in (False, True):
            check_tiles(student, reference, q, k, v, 4, causal, gradients=False)

    @pytest.mark.ranges(
        N=(1, 3),
        T=(1, 4),
        S=(1, 6),
        d=(1, 4),
        tile_size=(1, 5),
        causal=[False, True],
        extremes=[
            {"S": 1100, "tile_size": 300},
            {"N": 1, "T": 135, "tile_size": 64, "causal": True},
            {"T": 1, "S": 35, "tile_size": 1},
            {"T": 5, "S": 3, "d": 130, "tile_size": 1000, "causal": True},
        ],
    )
    def test_any_input(self, student, rng, reference, N, T, S, d, tile_size, causal):
        """Any sizes and any tile_size work, causal or not."""
        q, k, v = draw_qkv(rng, 1, N, N, T, S + T - 1 if causal else S, d)
        output = student.tiled_attention(q, k, v, tile_size, causal)
        reference.assert_match(output=output, gradients=T + S < 30)

    @pytest.mark.edge
    def test_long_float16(self, student, rng, reference):
        """In float16, a causal query sees no later key, even among thousands of keys."""
        output = student.tiled_attention(*draw_late_qkv(rng, T=4, S=2054), 700, causal=True)
        reference.assert_match(output=output)
