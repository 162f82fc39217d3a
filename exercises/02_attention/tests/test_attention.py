"""Tests of attention.py. `reference.assert_match` compares values, then gradients."""

import math

import pytest
import torch


def uneven_mask(*shape, device=None):
    """A mask whose rows differ from each other, each with an open key and a blocked one."""
    *rows, S = shape
    codes = [(11 * row + 2) % (2**S - 2) + 1 for row in range(math.prod(rows))]
    bits = [[digit == "1" for digit in f"{code:0{S}b}"] for code in codes]
    return torch.tensor(bits).reshape(shape).to(device)


def draw_qkv(rng, *leading, T, S, d, d_v, **options):
    return [rng.tensor(*leading, *last, **options) for last in [(T, d), (S, d), (S, d_v)]]


def draw_mask(rng, axes, **sizes):
    """A random mask whose shape is given in letters, such as "B1TS". None gives None."""
    if axes is None:
        return None
    *rows, S = (1 if axis == "1" else sizes[axis] for axis in axes)
    mask = rng.mask(*rows, S)
    # A query with every key blocked is an edge case, so a core test must not draw one by chance.
    return mask.scatter(-1, rng.integers(0, S - 1, *rows, 1), False) if "S" in axes else mask


@pytest.mark.exercise("softmax")
class TestSoftmax:
    @pytest.mark.example
    def test_example(self, student):
        """The scores 1, 2, 3 give the weights 0.09, 0.24, 0.67."""
        weights = student.softmax(torch.tensor([1.0, 2.0, 3.0]))
        assert weights.tolist() == pytest.approx([0.09, 0.24, 0.67], abs=0.006)

    def test_last_axis(self, student, rng, reference):
        """By default the weights sum to 1 along the last axis."""
        reference.assert_match(weights=student.softmax(rng.tensor(3, 3, 3, scale=2)))

    @pytest.mark.parametrize("shape, dim", [((4, 4), 0), ((2, 3, 2, 4), -3)])
    def test_other_axis(self, student, rng, reference, shape, dim):
        """The weights sum to 1 along the axis that dim names."""
        x = rng.tensor(*shape, scale=2).transpose(0, -1)  # Not contiguous in memory.
        reference.assert_match(weights=student.softmax(x, dim=dim))

    @pytest.mark.edge
    def test_any_rank(self, student, rng, reference):
        """A vector works, and so do a middle axis and an axis of size 1."""
        reference.assert_match(
            weights_of_a_vector=student.softmax(rng.tensor(5), 0),
            weights_along_a_middle_axis=student.softmax(rng.tensor(2, 2, 3, 1, 2), 2),
            weights_along_an_axis_of_size_1=student.softmax(rng.tensor(3, 1)),
        )

    @pytest.mark.edge
    def test_large_scores(self, student, rng, reference):
        """Scores near +1000 and near -1000 in one tensor give the right weights."""
        levels = torch.tensor([[1, 1, 1, 1], [-1, -1, -1, -1], [1, -1, 1, 1], [-1, 1, -1, -1]])
        x = 1000 * levels + rng.tensor(4, 4)
        reference.assert_match(
            weights_along_rows=student.softmax(x),
            weights_along_columns=student.softmax(x.detach().T, dim=0),
            weights_of_low_scores=student.softmax(rng.tensor(3, shift=-1000)),
            weights_in_float32=student.softmax(
                rng.tensor(3, scale=0.5, shift=46, dtype=torch.float32)
            ),
            tolerance=2e-4,
        )

    @pytest.mark.edge
    def test_minus_infinity(self, student, rng, reference):
        """An entry of -inf gets a weight of 0."""
        blocked = uneven_mask(4, 4)
        weights = student.softmax(rng.tensor(4, 4).masked_fill(blocked, -math.inf))
        reference.assert_match(weights=weights)
        reference.assert_true(
            not weights[blocked].any(), "An entry of -inf gets a weight that is not exactly 0."
        )

    @pytest.mark.edge
    def test_dtypes(self, student, rng, reference):
        """The result has the input's dtype."""
        reference.assert_match(
            weights_in_float32=student.softmax(rng.tensor(2, 4, dtype=torch.float32))
        )
        reference.assert_form(
            weights_in_float16=student.softmax(rng.tensor(2, 4, dtype=torch.float16))
        )

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the input's device."""
        reference.assert_match(
            weights_along_rows=student.softmax(rng.tensor(3, 3, device=device)),
            weights_along_columns=student.softmax(rng.tensor(3, 3, device=device), dim=0),
        )

    @pytest.mark.ranges(
        size=(1, 5),
        rank=(1, 4),
        others=(1, 3),
        dim=[-1, 0, 1, -2],
        scale=(0.1, 3.9),
        extremes=[
            {"size": 1100, "rank": 1},
            {"rank": 2, "others": 300},
            {"rank": 6, "dim": 4},
            {"size": 6, "others": 3, "scale": 20.0},
            {"size": 4, "scale": 1e-3},
            {"size": 3, "scale": 0.0},
        ],
    )
    def test_any_input(self, student, rng, reference, size, rank, others, dim, scale):
        """Any shape and any axis work, with close scores and with distant ones."""
        shape, dim = [others] * rank, max(-rank, min(dim, rank - 1))
        shape[dim] = size
        reference.assert_match(weights=student.softmax(rng.tensor(*shape, scale=scale), dim))

    @pytest.mark.edge
    def test_tiny_weights(self, student, rng, reference):
        """A score far below the best gets a tiny weight, and not 0."""
        weights = student.softmax(rng.tensor(4) - torch.tensor([15, 0, 35, 65]))
        reference.assert_match(weights=weights, relative=True, tolerance=1e-3, gradients=False)


@pytest.mark.exercise("causal_mask")
class TestCausalMask:
    @pytest.mark.example
    def test_example(self, student):
        """causal_mask(3) is 3 by 3, and True exactly above the diagonal."""
        mask = student.causal_mask(3)
        assert mask.shape == (3, 3)
        assert mask.dtype == torch.bool
        assert mask.tolist() == [
            [False, True, True],
            [False, False, True],
            [False, False, False],
        ]

    def test_square(self, student, rng, reference):
        """Each token sees itself and the tokens before it."""
        reference.assert_match(mask=student.causal_mask(rng.integer(4, 7)), axes="TS")

    def test_more_keys_than_queries(self, student, rng, reference):
        """With more keys than queries, the queries are the last T positions."""
        T = rng.integer(3, 5)
        reference.assert_match(mask=student.causal_mask(T, 2 * T + rng.integer(1, 2)))
        reference.assert_match(
            mask_with_one_more_key=student.causal_mask(n_queries=T, n_keys=T + 1)
        )
        reference.assert_match(square_mask=student.causal_mask(T, T))
        reference.assert_match(mask_with_100_keys=student.causal_mask(2, 100))

    @pytest.mark.edge
    def test_one_query(self, student, rng, reference):
        """A single query is the last position, so it sees every key."""
        reference.assert_match(
            mask_with_one_key=student.causal_mask(1),
            mask_with_many_keys=student.causal_mask(1, rng.integer(2, 6)),
        )

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The mask is on the device that was asked for."""
        T = rng.integer(4, 6)
        reference.assert_match(
            square_mask=student.causal_mask(T, device=device),
            mask_with_more_keys=student.causal_mask(T, T + 2, device),
            mask_for_one_query=student.causal_mask(1, T, device),
            mask_on_the_default_device=student.causal_mask(T),
        )

    @pytest.mark.ranges(
        T=(1, 8),
        more_keys=[None, 0, 1, 5],
        extremes=[{"T": 100}, {"T": 1, "more_keys": 99}, {"T": 67, "more_keys": 33}],
    )
    def test_any_size(self, student, reference, T, more_keys):
        """Any sizes up to 100 work, with or without n_keys."""
        n_keys = None if more_keys is None else T + more_keys
        reference.assert_match(mask=student.causal_mask(T, n_keys))


@pytest.mark.exercise("padding_mask")
class TestPaddingMask:
    @pytest.mark.example
    def test_example(self, student):
        """With 4 keys, the lengths 1 and 3 block the last three keys and the last one."""
        mask = student.padding_mask(torch.tensor([1, 3]), 4)
        assert mask.tolist() == [[[[False, True, True, True]]], [[[False, False, False, True]]]]

    def test_lengths(self, student, rng, reference):
        """The keys from each sample's length onwards are blocked."""
        S = rng.integer(4, 6)
        lengths = [2, S, 1] + [rng.integer(1, S) for _ in range(S - 3)]  # As many samples as keys.
        reference.assert_match(mask=student.padding_mask(torch.tensor(lengths), S))

    def test_more_keys_than_any_length(self, student, rng, reference):
        """The mask has n_keys columns even when every sequence is shorter, or empty."""
        lengths = torch.tensor([rng.integer(2, 4), 0, 1])
        reference.assert_match(mask=student.padding_mask(lengths=lengths, n_keys=rng.integer(5, 7)))

    @pytest.mark.edge
    def test_edge_sizes(self, student, rng, reference):
        """One sample, one key and a batch with no padding all keep the shape (B, 1, 1, S)."""
        S = rng.integer(3, 6)
        reference.assert_match(
            mask_for_one_sample=student.padding_mask(torch.tensor([S - 1]), S),
            mask_with_one_key=student.padding_mask(torch.tensor([1, 1]), 1),
            mask_without_padding=student.padding_mask(torch.tensor([S, S]), S),
        )

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The mask is on the device of lengths."""
        lengths = torch.tensor([rng.integer(2, 4), 5, 1]).to(device)
        reference.assert_match(mask=student.padding_mask(lengths, 5))

    @pytest.mark.ranges(
        B=(1, 5),
        S=(1, 8),
        extremes=[{"B": 300}, {"B": 4, "S": 300}, {"B": 4, "S": 4200}],
    )
    def test_any_size(self, student, rng, reference, B, S):
        """Any number of samples and of keys works, with any lengths."""
        lengths = rng.integers(max(0, S - 8), S, B)
        lengths[-1] = S // 2
        reference.assert_match(mask=student.padding_mask(lengths, S))

    @pytest.mark.edge
    def test_only_padding(self, student, rng, reference):
        """Every sequence of the batch may be empty."""
        reference.assert_match(mask=student.padding_mask(torch.tensor([0, 0]), rng.integer(2, 5)))


@pytest.mark.exercise("scaled_dot_product_attention")
class TestScaledDotProductAttention:
    @pytest.mark.example
    def test_example(self, student):
        """The scores 2 and 0 give the weights 0.881 and 0.119, and the blocked key gets 0."""
        q, k = torch.ones(1, 4), torch.tensor([[1.0] * 4, [0.0] * 4, [9.0] * 4])
        v, mask = torch.tensor([[10.0], [20.0], [30.0]]), torch.tensor([False, False, True])
        output, weights = student.scaled_dot_product_attention(q, k, v, mask)
        assert weights.tolist() == [pytest.approx([0.881, 0.119, 0.0], abs=0.001)]
        assert output.tolist() == [pytest.approx([11.192], abs=0.001)]

    @pytest.mark.parametrize("leading, T, S, d, d_v", [((3,), 3, 3, 3, 3), ((), 2, 5, 3, 4)])
    def test_no_mask(self, student, rng, reference, leading, T, S, d, d_v):
        """The weights are the softmax of the scaled scores, and they average the values."""
        q, k, v = draw_qkv(rng, *leading, T=T, S=S, d=d, d_v=d_v)
        output, weights = student.scaled_dot_product_attention(q, k, v)
        reference.assert_match(output=output, weights=weights)

    def test_mask(self, student, rng, reference):
        """Blocked keys get no weight, and the other weights still sum to 1."""
        q, k, v = draw_qkv(rng, 2, T=4, S=4, d=3, d_v=3)
        output, weights = student.scaled_dot_product_attention(q, k, v, uneven_mask(4, 4))
        reference.assert_match(output=output, weights=weights)

    def test_mask_broadcasts(self, student, rng, reference):
        """A padding mask (B, 1, 1, S) applies to every head and query of its own sample."""
        # Heads come out of a transpose, so they are not contiguous in memory.
        q, k, v = (rng.tensor(2, n, 2, 4).transpose(1, 2) for n in (3, 5, 5))
        mask = uneven_mask(2, 1, 1, 5)
        output, weights = student.scaled_dot_product_attention(q=q, k=k, v=v, mask=mask)
        reference.assert_match(output=output, weights=weights)

    def test_mask_with_fewer_axes(self, student, rng, reference):
        """A mask with fewer axes lines up with the last ones, even when B, N and T are equal."""
        q, k, v = draw_qkv(rng, 2, 2, T=2, S=3, d=2, d_v=2)
        for mask in (uneven_mask(2, 3), uneven_mask(2, 2, 3)):
            output, weights = student.scaled_dot_product_attention(q, k, v, mask)
            reference.assert_match(output=output, weights=weights, gradients=False)

    @pytest.mark.edge
    def test_sizes_of_one(self, student, rng, reference):
        """Axes of size 1 are kept: one sample, one query, one feature or one key."""
        for leading, T, S, d, mask in [
            ((1, 2, 1), 1, 4, 1, uneven_mask(1, 4)),
            ((1,), 2, 1, 3, None),
        ]:
            q, k, v = draw_qkv(rng, *leading, T=T, S=S, d=d, d_v=1)
            output, weights = student.scaled_dot_product_attention(q, k, v, mask)
            reference.assert_match(output=output, weights=weights)

    @pytest.mark.edge
    def test_every_key_blocked(self, student, rng, reference):
        """A query with every key blocked gets zero weights, a zero output and finite gradients."""
        mask = uneven_mask(2, 3, 3)
        mask[0, 1] = mask[1, 2] = True
        whole_rows = torch.tensor([[True], [False], [False]])  # (T, 1)
        for S, blocked in [(3, mask), (3, whole_rows), (1, whole_rows)]:
            q, k, v = draw_qkv(rng, 2, T=3, S=S, d=2, d_v=2)
            # Large values, so that a gradient that is only just finite overflows on every seed.
            output, weights = student.scaled_dot_product_attention(q, k, 32 * v, blocked)
            reference.assert_match(output=output, weights=weights)

    @pytest.mark.edge
    def test_large_scores(self, student, rng, reference):
        """Scores near +1000 and near -1000 give the right weights."""
        q = torch.tensor([[1.0], [-1.0]], dtype=torch.float64)
        k = rng.tensor(3, 1, scale=0.2) + torch.tensor([[999.0], [1001.0], [1000.0]])
        _, weights = student.scaled_dot_product_attention(q, k, rng.tensor(3, 1))
        reference.assert_match(weights=weights, tolerance=2e-4, gradients=False)

    @pytest.mark.edge
    def test_very_low_scores(self, student, rng, reference):
        """Blocked keys get no weight however low the other scores are."""
        mask = torch.tensor([[True, False, True], [False, True, True]])
        q, v = torch.full((2, 4), 2.0**12, dtype=torch.float64), rng.tensor(3, 2)
        k = torch.full((3, 4), -(2.0**12), dtype=torch.float64)  # Every score is about -3e7.
        output, weights = student.scaled_dot_product_attention(q, k, v, mask)
        reference.assert_match(output=output, weights=weights, gradients=False)

        k = torch.tensor([[-1e9] * 4, [-1e9] * 4, [0.0] * 4], dtype=torch.float64)
        _, weights = student.scaled_dot_product_attention(q, k, v, mask)
        # Blocking after the softmax and normalising again gives 0 / 0 here: unstable, not wrong.
        reference.assert_true(
            not (weights[mask] > 0).any(), "With very low scores, a blocked key's weight is not 0."
        )

    @pytest.mark.edge
    @pytest.mark.parametrize("dtype", [torch.float32, torch.float16], ids=str)
    def test_dtypes(self, student, rng, reference, dtype):
        """The results are right in the input's dtype, with a mask and without one."""
        q, k, v = draw_qkv(rng, 1, T=4, S=4, d=4, d_v=4, dtype=dtype)
        mask = uneven_mask(4, 4)
        # Query 3 has every key blocked, and all its scores are -24.
        mask[3], q[0, 3], k[..., 0] = True, torch.tensor([12.0, 0.0, 0.0, 0.0]), -4.0
        q.requires_grad_()
        for blocked in (None, mask):
            output, weights = student.scaled_dot_product_attention(q, k, v, blocked)
            reference.assert_match(output=output, weights=weights, gradients=False)
        if output.requires_grad:
            output.mean().backward()
        reference.assert_true(
            not output.isfinite().all() or q.grad is None or q.grad.isfinite().all(),
            "The output is finite, but the gradient of q is not.",
        )

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The results are on the input's device, with a mask and without one."""
        mask = uneven_mask(3, 3)
        mask[1] = True
        for blocked in (None, mask.to(device)):
            q, k, v = draw_qkv(rng, 1, T=3, S=3, d=3, d_v=3, device=device)
            output, weights = student.scaled_dot_product_attention(q, k, v, blocked)
            reference.assert_match(output=output, weights=weights)

    @pytest.mark.ranges(
        leading=[(), (2,), (2, 3)],
        T=(1, 4),
        S=(1, 5),
        d=(1, 4),
        d_v=(1, 4),
        mask_axes=[None, "TS", "S"],
        extremes=[
            {"T": 1, "S": 1100, "mask_axes": "S"},
            {"T": 270, "mask_axes": "TS"},
            {"d": 300, "d_v": 70},
            {"leading": (2, 2, 2), "S": 3, "mask_axes": "B11TS"},
            {"leading": (3,), "T": 3, "S": 3, "mask_axes": "B1S"},
            {"leading": (4,), "T": 3, "S": 3, "mask_axes": "B11"},
        ],
    )
    def test_any_input(self, student, rng, reference, leading, T, S, d, d_v, mask_axes):
        """Any sizes work, without a mask or with any mask that broadcasts."""
        q, k, v = draw_qkv(rng, *leading, T=T, S=S, d=d, d_v=d_v)
        mask = draw_mask(rng, mask_axes, B=len(q), T=T, S=S)
        output, weights = student.scaled_dot_product_attention(q, k, v, mask)
        reference.assert_match(output=output, weights=weights)

    @pytest.mark.edge
    def test_zero_scores(self, student, rng, reference):
        """A score of 0 is like any other, and a mask may block no key or all of them."""
        q, k, v = draw_qkv(rng, T=3, S=4, d=2, d_v=2)
        q[0] = k[1] = v[2] = 0
        for mask in (uneven_mask(3, 4), torch.zeros(3, 4).bool(), torch.ones(3, 4).bool()):
            output, weights = student.scaled_dot_product_attention(q, k, v, mask)
            reference.assert_match(output=output, weights=weights, gradients=False)


@pytest.mark.exercise("split_heads")
class TestSplitHeads:
    @pytest.mark.example
    def test_example(self, student):
        """Of four features, head 0 takes the first two and head 1 the last two."""
        heads = student.split_heads(torch.arange(8.0).reshape(1, 2, 4), 2)
        assert heads.tolist() == [[[[0, 1], [4, 5]], [[2, 3], [6, 7]]]]

    @pytest.mark.parametrize("B, N, T, d", [(3, 3, 3, 3), (2, 3, 5, 4)])
    def test_values(self, student, rng, reference, B, N, T, d):
        """Head n takes the n-th run of neighbouring features."""
        x = rng.tensor(T, B, N * d).transpose(0, 1)  # Not contiguous in memory.
        reference.assert_match(heads=student.split_heads(x, N))

    @pytest.mark.edge
    def test_sizes_of_one_and_dtypes(self, student, rng, reference):
        """The result keeps the input's dtype, and all four axes even where a size is 1."""
        reference.assert_match(
            heads_when_N_is_1=student.split_heads(
                rng.tensor(1, 2, 3, dtype=torch.float32), n_heads=1
            ),
            heads_of_one_token=student.split_heads(rng.tensor(2, 1, 3), n_heads=3),
        )
        reference.assert_form(
            heads_in_float16=student.split_heads(rng.tensor(1, 2, 4, dtype=torch.float16), 2)
        )

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the input's device."""
        reference.assert_match(heads=student.split_heads(rng.tensor(2, 3, 4, device=device), 2))

    @pytest.mark.ranges(
        B=(1, 3),
        N=(1, 4),
        T=(1, 4),
        d=(1, 4),
        contiguous=[True, False],
        extremes=[{"T": 1100}, {"B": 70}, {"N": 70}, {"d": 130}],
    )
    def test_any_input(self, student, rng, reference, B, N, T, d, contiguous):
        """Any sizes work, whether or not x is contiguous in memory."""
        x = rng.tensor(B, T, N * d) if contiguous else rng.tensor(B, N * d, T).mT
        reference.assert_match(heads=student.split_heads(x, N))


@pytest.mark.exercise("merge_heads")
class TestMergeHeads:
    @pytest.mark.example
    def test_example(self, student):
        """Each token gets the features of head 0, then those of head 1."""
        heads = torch.tensor([[[[0.0, 1.0], [4.0, 5.0]], [[2.0, 3.0], [6.0, 7.0]]]])
        assert student.merge_heads(heads).tolist() == [[[0, 1, 2, 3], [4, 5, 6, 7]]]

    def test_values(self, student, rng, reference):
        """Each token gets its own features from every head, in the order of the heads."""
        reference.assert_match(merged=student.merge_heads(rng.tensor(3, 3, 3, 3)))

    @pytest.mark.edge
    def test_not_contiguous(self, student, rng, reference):
        """It works on a transposed view, such as split_heads may return."""
        reference.assert_match(merged=student.merge_heads(rng.tensor(2, 5, 3, 4).transpose(1, 2)))

    @pytest.mark.edge
    def test_sizes_of_one_and_dtypes(self, student, rng, reference):
        """The result keeps the input's dtype, and all three axes even where a size is 1."""
        reference.assert_match(
            merged_from_one_head=student.merge_heads(rng.tensor(1, 1, 2, 3, dtype=torch.float32)),
            merged_for_one_token=student.merge_heads(x=rng.tensor(2, 3, 1, 1)),
        )
        reference.assert_form(
            merged_in_float16=student.merge_heads(rng.tensor(1, 2, 3, 2, dtype=torch.float16))
        )

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the input's device."""
        reference.assert_match(merged=student.merge_heads(rng.tensor(2, 2, 3, 2, device=device)))

    @pytest.mark.ranges(
        B=(1, 3),
        N=(1, 4),
        T=(1, 4),
        d=(1, 4),
        contiguous=[True, False],
        extremes=[{"T": 1100}, {"B": 70}, {"N": 70}, {"d": 130}],
    )
    def test_any_input(self, student, rng, reference, B, N, T, d, contiguous):
        """Any sizes work, whether or not x is contiguous in memory."""
        x = rng.tensor(B, N, T, d) if contiguous else rng.tensor(d, N, T, B).transpose(0, 3)
        reference.assert_match(merged=student.merge_heads(x))


@pytest.mark.exercise("MultiHeadAttention")
class TestMultiHeadAttention:
    @pytest.mark.example
    def test_example(self, student):
        """Three queries give three outputs, however long the context is."""
        layer = student.MultiHeadAttention(d_model=8, n_heads=2)
        assert layer(torch.zeros(1, 3, 8), context=torch.zeros(1, 5, 8)).shape == (1, 3, 8)

    def test_repeatable(self, student, rng, reference):
        """The same input gives the same output every time."""
        layer, x = student.MultiHeadAttention(4, 2), rng.tensor(2, 4, 4, dtype=torch.float32)
        with torch.no_grad():
            change = layer(x) - layer(x)
        reference.assert_true(
            not (change.abs() > 1e-4).any(),
            "Two calls with the same input give different results. Look for a layer that is made "
            "inside forward, or for dropout.",
        )

    @pytest.mark.parametrize("B, T, D, N", [(2, 2, 4, 2), (2, 4, 6, 3)])
    def test_self_attention(self, student, rng, reference, B, T, D, N):
        """Without a context, the queries, keys and values all come from x."""
        layer = rng.fill(student.MultiHeadAttention(D, N))
        reference.assert_match(output=layer(rng.tensor(B, T, D)), axes="BTD")

    def test_cross_attention(self, student, rng, reference):
        """With a context, the keys and values come from it and the queries from x."""
        layer = rng.fill(student.MultiHeadAttention(6, 2))
        reference.assert_match(output=layer(rng.tensor(2, 3, 6), rng.tensor(2, 3, 6)), axes="BTD")

    def test_masks(self, student, rng, reference):
        """A mask may be (T, S), or differ from head to head, and lasts for one call."""
        layer = rng.fill(student.MultiHeadAttention(4, 2))
        x = rng.tensor(2, 3, 4)
        reference.assert_match(output=layer(x, mask=uneven_mask(3, 3)))
        reference.assert_match(
            output_with_a_mask_per_head=layer(x, mask=uneven_mask(2, 3, 3)),
            output_without_a_mask=layer(x),
            gradients=False,
        )

    def test_padded_context(self, student, rng, reference):
        """A padding mask blocks keys of the context, which may be longer than x."""
        layer = rng.fill(student.MultiHeadAttention(4, 2)).eval()
        x, context = rng.tensor(3, 2, 4), rng.tensor(5, 3, 4).transpose(0, 1)
        reference.assert_match(output=layer(x, context, uneven_mask(3, 1, 1, 5)))
        with torch.no_grad():
            reference.assert_match(output_with_another_context=layer(x, rng.tensor(3, 5, 4)))

    @pytest.mark.edge
    def test_every_key_blocked(self, student, rng, reference):
        """A head whose keys are all blocked adds nothing to the bias of out_proj."""
        layer = rng.fill(student.MultiHeadAttention(4, 2))
        mask = uneven_mask(2, 2, 3, 3)
        mask[0, :, 1] = mask[1, 0, 2] = True  # One query in both heads, another in head 0 only.
        reference.assert_match(output=layer(rng.tensor(2, 3, 4), mask=mask))

    @pytest.mark.edge
    def test_extreme_scores(self, student, rng, reference):
        """Scores far from 0 give the right output, and blocked keys get no weight even then."""
        layer = rng.fill(student.MultiHeadAttention(4, 2))
        with torch.no_grad():
            layer.k_proj.bias.fill_(256)  # Moves each query's scores by hundreds, all alike.
            reference.assert_match(output=layer(rng.tensor(1, 3, 4)), tolerance=2e-4)
            layer.k_proj.weight.zero_()
            layer.k_proj.bias.fill_(-1024)
            layer.q_proj.bias.fill_(1024)  # Every score is about -1.5e6.
            reference.assert_match(output=layer(rng.tensor(1, 3, 4), mask=~torch.eye(3).bool()))

    @pytest.mark.edge
    def test_sizes_of_one(self, student, rng, reference):
        """It works with one head, one sample and one query, and with heads of width 1."""
        one_head = rng.fill(student.MultiHeadAttention(3, 1))
        x, context = rng.tensor(1, 1, 3), rng.tensor(1, 4, 3)
        reference.assert_match(output=one_head(x, context, uneven_mask(1, 4)))
        thin_heads = rng.fill(student.MultiHeadAttention(2, 2))
        reference.assert_match(output=thin_heads(rng.tensor(1, 2, 2), rng.tensor(1, 1, 2)))

    @pytest.mark.edge
    def test_dtypes(self, student, rng, reference):
        """The result has the dtype of the input and the layers."""
        layer = rng.fill(student.MultiHeadAttention(4, 2), dtype=torch.float32)
        x, mask = rng.tensor(1, 3, 4, dtype=torch.float32), uneven_mask(3, 3)
        reference.assert_match(output_in_float32=layer(x, mask=mask), gradients=False)
        layer, x = layer.half(), x.detach().half()
        reference.assert_form(
            output_in_float16=layer(x), masked_output_in_float16=layer(x, mask=mask)
        )

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """Once moved to a device, the layer works there, with a mask and without one."""
        layer = rng.fill(student.MultiHeadAttention(4, 2), device=device)
        x, context = rng.tensor(1, 3, 4, device=device), rng.tensor(1, 3, 4, device=device)
        reference.assert_match(
            self_attention_output=layer(x),
            cross_attention_output=layer(x, context, uneven_mask(3, 3, device=device)),
            gradients=False,
        )

    @pytest.mark.ranges(
        B=(1, 3),
        T=(1, 4),
        N=(1, 3),
        d=(1, 3),
        S=[None, 3, 1],
        mask_axes=[None, "BNTS", "S"],
        extremes=[
            {"B": 1, "T": 1, "N": 1, "S": 1100, "mask_axes": "S"},
            {"B": 1, "T": 270, "N": 1, "S": 2, "mask_axes": "TS"},
            {"N": 17, "d": 1, "mask_axes": "N1S"},
            {"N": 1, "d": 66},
            {"T": 3, "mask_axes": "B1TS"},
            {"T": 5, "S": 2, "mask_axes": "T1"},
            {"B": 3, "T": 3, "N": 3, "mask_axes": "TS"},
        ],
    )
    def test_any_input(self, student, rng, reference, B, T, N, d, S, mask_axes):
        """Any sizes work, with or without a context and a mask."""
        layer = rng.fill(student.MultiHeadAttention(N * d, N))
        x, context = rng.tensor(B, T, N * d), rng.tensor(B, S, N * d) if S else None
        mask = draw_mask(rng, mask_axes, B=B, N=N, T=T, S=S or T)
        reference.assert_match(output=layer(x, context, mask), tolerance=1e-4, gradients=False)
