import math

import pytest
import torch


def edge(*values):
    return pytest.param(*values, marks=pytest.mark.edge)


def norm_parameters(rng, D, **options):
    return rng.tensor(D, scale=0.5, shift=1, **options), rng.tensor(D, **options)


@pytest.mark.exercise("layer_norm")
class TestLayerNorm:
    @pytest.mark.example
    def test_example(self, student):
        """The docstring's example gives -0.926, -0.463 and 1.389."""
        y = student.layer_norm(torch.tensor([1.0, 2.0, 6.0]), torch.ones(3), torch.zeros(3))
        assert y.tolist() == pytest.approx([-0.926, -0.463, 1.389], abs=1e-3)

    @pytest.mark.parametrize(
        "shape", [(2, 3, 6), (5, 5, 5), (6,), edge((2, 1, 3, 5)), edge((1, 3, 1, 5))], ids=str
    )
    def test_values(self, student, rng, reference, shape):
        """Each vector along the last axis is normalised on its own, then scaled and shifted."""
        x = rng.tensor(*shape, scale=5, shift=3)
        output = student.layer_norm(x, *norm_parameters(rng, shape[-1]))
        reference.assert_match(output=output, axes="BTD")

    @pytest.mark.edge
    def test_default_eps(self, student, rng, reference):
        """eps is 1e-5 by default, which matters for small inputs and for a vector of zeros."""
        x = rng.tensor(3, 5, scale=3e-3)
        x[1] = 0
        reference.assert_match(output=student.layer_norm(x, *norm_parameters(rng, 5)))

    @pytest.mark.parametrize("D, scale, eps", [(5, 1, 0.5), (6, 3e-3, 0.0), edge(1, 1, 0.1)])
    def test_given_eps(self, student, rng, reference, D, scale, eps):
        """The given eps is added to the variance, inside the root."""
        weight, bias = norm_parameters(rng, D)
        x = rng.tensor(2, 3, D, scale=scale)
        output = student.layer_norm(x=x, weight=weight, bias=bias, eps=eps)
        reference.assert_match(output=output, axes="BTD")

    @pytest.mark.edge
    def test_not_contiguous(self, student, rng, reference):
        """x need not be contiguous in memory."""
        x = rng.tensor(6, 3, 2).transpose(0, 2)
        reference.assert_match(output=student.layer_norm(x, *norm_parameters(rng, 6)), axes="BTD")

    def test_float32(self, student, rng, reference):
        """A float32 input gives the right values in float32."""
        x = rng.tensor(2, 3, 6, dtype=torch.float32)
        output = student.layer_norm(x, *norm_parameters(rng, 6, dtype=torch.float32))
        reference.assert_match(output=output, axes="BTD")

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """A float16 input gives a float16 result."""
        x = rng.tensor(2, 3, 6, dtype=torch.float16)
        output = student.layer_norm(x, *norm_parameters(rng, 6, dtype=torch.float16))
        reference.assert_form(output=output)

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the input's device."""
        x = rng.tensor(2, 3, 6, device=device)
        output = student.layer_norm(x, *norm_parameters(rng, 6, device=device))
        reference.assert_match(output=output, gradients=False)

    @pytest.mark.ranges(
        leading=[(), (2,), (2, 3)],
        D=(1, 6),
        scale=(0.5, 1.5),
        eps=[1e-5, 0.5],
        extremes=[
            {"D": 1100},
            {"leading": (270,), "D": 3},
            {"leading": (2, 1, 2, 2), "D": 3},
            {"D": 5, "scale": 1e6},
            {"D": 5, "scale": 1e-7, "eps": 1e-12},
            {"D": 5, "scale": 1e-7, "eps": 0.0},
            {"D": 5, "eps": 10.0},
        ],
    )
    def test_any_input(self, student, rng, reference, leading, D, scale, eps):
        """Any shape and any eps work, with tiny or huge entries."""
        x = rng.tensor(*leading, D, scale=scale)
        x[..., 0] -= 6 * scale  # A variance near 0 would magnify rounding errors.
        output = student.layer_norm(x, rng.tensor(D), rng.tensor(D), eps)
        reference.assert_match(output=output, axes="BTD")

    @pytest.mark.edge
    def test_plain_parameters(self, student, rng, reference):
        """A weight of ones and a bias of zeros get gradients, and a constant vector works."""
        x = rng.tensor(3, 4)
        x[1] = 2.0
        output = student.layer_norm(x, x.new_ones(4), x.new_zeros(4), 0.01)
        reference.assert_match(output=output)


@pytest.mark.exercise("gelu")
class TestGelu:
    @pytest.mark.example
    def test_example(self, student):
        """The docstring's example gives -0.1587, 0 and 1.9545."""
        y = student.gelu(torch.tensor([-1.0, 0.0, 2.0]))
        assert y.tolist() == pytest.approx([-0.1587, 0.0, 1.9545], abs=1e-4)

    @pytest.mark.parametrize("reach", [3, 8, 30])
    def test_grid(self, student, rng, reference, reach):
        """The values are those of the exact form, on both sides of 0 and at 0."""
        x = torch.arange(-8, 9, dtype=torch.float64) / 8 * reach * rng.uniform(0.9, 1.1)
        reference.assert_match(output=student.gelu(x), tolerance=2e-6)

    @pytest.mark.edge
    def test_any_shape(self, student, rng, reference):
        """Each entry is treated on its own, whatever the shape."""
        reference.assert_match(output=student.gelu(x=rng.tensor(3, 1, 4, 2, scale=1.5)))
        x = rng.tensor(1, 2, 1, 4, scale=1.5).transpose(1, 3)  # Not contiguous in memory.
        reference.assert_match(output=student.gelu(x=x))

    def test_float32(self, student, rng, reference):
        """A float32 input gives the right values in float32."""
        reference.assert_match(output=student.gelu(rng.tensor(4, 5, dtype=torch.float32)))

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """A float16 input gives a float16 result."""
        reference.assert_form(output=student.gelu(rng.tensor(2, 3, dtype=torch.float16)))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the input's device."""
        output = student.gelu(rng.tensor(3, 4, device=device))
        reference.assert_match(output=output, gradients=False)

    @pytest.mark.ranges(
        size=(1, 6),
        rank=(1, 4),
        scale=(0.5, 3.5),
        extremes=[
            {"size": 1100, "rank": 1},
            {"rank": 6},
            {"size": 8, "scale": 200.0},
            {"size": 8, "scale": 1e7},
            {"size": 8, "scale": 1e-7},
        ],
    )
    def test_any_input(self, student, rng, reference, size, rank, scale):
        """Any shape works, with tiny or huge entries."""
        output = student.gelu(rng.tensor(*[2] * (rank - 1), size, scale=scale))
        reference.assert_match(output=output, tolerance=5e-6, relative=scale < 0.01)


def ffn_weights(rng, D, H, **options):
    shapes = {"W1": (D, H), "b1": (H,), "W2": (H, D), "b2": (D,)}
    return {name: rng.tensor(*shape, scale=0.7, **options) for name, shape in shapes.items()}


@pytest.mark.exercise("feed_forward")
class TestFeedForward:
    @pytest.mark.example
    def test_example(self, student):
        """The docstring's example gives 2.296."""
        W1, W2 = torch.tensor([[2.0, -1.0]]), torch.tensor([[1.0], [1.0]])
        y = student.feed_forward(torch.tensor([[1.0]]), W1, torch.zeros(2), W2, torch.tensor([0.5]))
        assert y.item() == pytest.approx(2.296, abs=1e-3)

    @pytest.mark.parametrize(
        "shape, H",
        [((2, 3, 4), 6), ((3, 3, 3), 3), ((4,), 5), edge((2, 1, 3, 1), 1), edge((1, 2, 3, 1), 1)],
        ids=str,
    )
    def test_values(self, student, rng, reference, shape, H):
        """Each position goes through both layers on its own."""
        output = student.feed_forward(x=rng.tensor(*shape), **ffn_weights(rng, shape[-1], H))
        reference.assert_match(output=output, axes="BTD", tolerance=1e-5)

    @pytest.mark.edge
    def test_not_contiguous(self, student, rng, reference):
        """x need not be contiguous in memory."""
        x = rng.tensor(4, 3, 2).transpose(0, 2)
        reference.assert_match(output=student.feed_forward(x, **ffn_weights(rng, 4, 5)), axes="BTD")

    def test_float32(self, student, rng, reference):
        """A float32 input gives the right values in float32."""
        x = rng.tensor(2, 3, 4, dtype=torch.float32)
        output = student.feed_forward(x, **ffn_weights(rng, 4, 5, dtype=torch.float32))
        reference.assert_match(output=output, axes="BTD")

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """A float16 input gives a float16 result."""
        x = rng.tensor(2, 3, 4, dtype=torch.float16)
        output = student.feed_forward(x, **ffn_weights(rng, 4, 5, dtype=torch.float16))
        reference.assert_form(output=output)

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the input's device."""
        x = rng.tensor(3, 4, device=device)
        output = student.feed_forward(x, **ffn_weights(rng, 4, 5, device=device))
        reference.assert_match(output=output, gradients=False)

    @pytest.mark.ranges(
        leading=[(), (2,), (2, 3)],
        D=(1, 5),
        H=(1, 6),
        scale=(0.5, 1.5),
        extremes=[
            {"leading": (270,), "H": 1},
            {"leading": (2, 1, 2, 2)},
            {"D": 130, "scale": 0.1},
            {"H": 530},
            {"leading": (4,), "D": 1, "H": 6, "scale": 1e5},
            {"leading": (2,), "scale": 0.0},
        ],
    )
    def test_any_input(self, student, rng, reference, leading, D, H, scale):
        """Any sizes work, and the input may be zero or very large."""
        x = rng.tensor(*leading, D, scale=scale)
        output = student.feed_forward(x, **ffn_weights(rng, D, H))
        reference.assert_match(output=output, axes="BTD", gradients=scale < 10)


def share(flags):
    return flags.double().mean().item()


def count_zeros(student, size, p):
    with torch.no_grad():
        return (student.dropout(torch.ones(1, size, 1), p, True) == 0).sum().item()


def kept_factors(x, output):
    """The smallest and the largest factor by which a surviving entry was multiplied."""
    factors = [factor for factor in (output / x).flatten().tolist() if factor != 0]
    return [min(factors, default=0.0), max(factors, default=0.0)]


# Random masks differ between machines, so these tests never compare one with the reference's.
# Every margin is six standard errors wide or more.
@pytest.mark.exercise("dropout")
class TestDropout:
    @pytest.mark.example
    def test_example(self, student):
        """With p = 0.2, ones become 0 or 1.25 in training, and stay ones otherwise."""
        output = student.dropout(torch.ones(200), 0.2, True)
        assert {round(value, 3) for value in output.tolist()} == {0.0, 1.25}
        assert student.dropout(torch.ones(3), 0.2, False).tolist() == [1.0, 1.0, 1.0]

    def test_rate(self, student, reference):
        """Each entry is zeroed with chance p."""
        with torch.no_grad():
            output = student.dropout(torch.ones(1, 3000, 1), 0.2, True)
        reference.assert_form(output=output)
        reference.assert_match(share_of_zeros_to_one_decimal=round(share(output == 0), 1))

    @pytest.mark.edge
    def test_rate_near_the_ends(self, student, reference):
        """A rate near 0 or near 1 is honoured too."""
        margin = 6.5 * math.sqrt(0.03 * 0.97 * 3000)
        reference.assert_true(
            abs(count_zeros(student, 3000, 0.03) - 90) < margin,
            "With p = 0.03, the share of zeroed entries is not close to 0.03.",
        )
        reference.assert_true(
            abs(count_zeros(student, 3000, 0.97) - 2910) < margin,
            "With p = 0.97, the share of zeroed entries is not close to 0.97.",
        )

    @pytest.mark.edge
    def test_rate_is_not_rounded(self, student, reference):
        """p is used as it is, not in whole percents."""
        reference.assert_true(
            count_zeros(student, 5000, 0.0045) > 0,
            "With p = 0.0045, none of 5000 entries is zeroed; about 22 should be.",
        )
        reference.assert_true(
            count_zeros(student, 2000, 1e-5) < 5,
            "With p = 0.00001, several of 2000 entries are zeroed; hardly any should be.",
        )

    @pytest.mark.parametrize(
        "low, high, dtype",
        [(0.2, 0.3, torch.float64), (0.6, 0.7, torch.float32)],
        ids=["float64", "float32"],
    )
    def test_scale(self, student, rng, reference, low, high, dtype):
        """The entries that survive are divided by 1 - p."""
        x = rng.tensor(12, 10, dtype=dtype).T  # Not contiguous in memory.
        output = student.dropout(x=x, p=rng.uniform(low, high), training=True)
        reference.assert_form(output=output)
        reference.assert_match(kept_factors=kept_factors(x, output), gradients=False)

    def test_gradient(self, student, rng, reference):
        """The gradient passes through the same mask and the same scale as the values."""
        x, upstream = rng.tensor(60).requires_grad_(), rng.tensor(60)
        output = student.dropout(x, 0.4, True)
        gradient = torch.zeros_like(x)
        if output.requires_grad:
            (gradient,) = torch.autograd.grad(output, x, upstream.to(output.dtype))
        reference.assert_true(
            torch.allclose(gradient, upstream * output / x, atol=1e-4),
            "The gradient is not masked and scaled in the same way as the values.",
        )

    def test_independent_entries(self, student, reference):
        """Along every axis, an entry's fate says nothing about its neighbour's."""
        with torch.no_grad():
            zeroed = student.dropout(torch.ones(4, 5, 5, 6), 0.5, True) == 0
        alike = max(share(zeroed == zeroed.roll(1, axis)) for axis in range(4))
        reference.assert_true(
            alike < 0.7 or not zeroed.any(), "Neighbouring entries are zeroed together."
        )

    def test_independent_calls(self, student, reference):
        """Each call draws a new mask, and the number of zeros is left to chance too."""
        with torch.no_grad():
            masks = [student.dropout(torch.ones(1, 3, 1), 0.5, True) == 0 for _ in range(25)]
        nothing_zeroed = not any(mask.any() for mask in masks)  # test_rate says so more clearly.
        reference.assert_true(
            nothing_zeroed or any(not mask.equal(masks[0]) for mask in masks),
            "Every call zeroes the same entries.",
        )
        reference.assert_true(
            nothing_zeroed or len({mask.sum().item() for mask in masks}) > 1,
            "Every call zeroes the same number of entries.",
        )

    @pytest.mark.no_points
    @pytest.mark.parametrize("p, training", [(0.4, False), (0.0, True)])
    def test_switched_off(self, student, rng, reference, p, training):
        """Outside training, or with p = 0, the result equals x."""
        x = rng.tensor(60)
        output = student.dropout(x, p, training)
        reference.assert_form(output=output)
        reference.assert_true((output != 0).all(), "Some entries are zeroed.")
        reference.assert_true(torch.allclose(output.double(), x), "The result differs from x.")
        reference.assert_true(output.requires_grad, "The result is cut off from x's gradient.")

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """A float16 input gives a float16 result of the same shape, in both modes."""
        x = rng.tensor(2, 1, 3, dtype=torch.float16)
        for training in (True, False):
            reference.assert_form(output=student.dropout(x, 0.2, training))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The mask is made on the input's device."""
        x = rng.tensor(10, 12, device=device)
        output = student.dropout(x, 0.25, True)
        reference.assert_form(output=output)
        reference.assert_match(kept_factors=kept_factors(x.cpu(), output.cpu()), gradients=False)
        reference.assert_form(output=student.dropout(x, 0.25, False))

    @pytest.mark.ranges(
        shape=[(400,), (20, 20), (5, 8, 10)],
        p=(0.1, 0.9),
        training=[True, False],
        scale=(0.01, 1000.0),
        extremes=[{"shape": (5200,), "p": 255 / 256}, {"shape": (400, 1), "p": 0.001}],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, shape, p, training, scale):
        """Any shape and any rate work, in training and outside it."""
        x, rate = rng.tensor(*shape, scale=scale), p if training else 0
        output = student.dropout(x, p, training)
        reference.assert_form(output=output)
        reference.assert_match(kept_factors=kept_factors(x, output))
        margin = 6.5 * math.sqrt(rate * (1 - rate) / x.numel()) + 5 * training / x.numel()
        reference.assert_true(
            abs(share(output == 0) - rate) <= margin,
            "The share of zeroed entries is not close to p in training, or not 0 outside it.",
        )

    @pytest.mark.edge
    @torch.no_grad()
    def test_independent_at_any_rank(self, student, reference):
        """Entries are drawn one by one in a matrix and in a batch of sequences too."""
        for shape in [(2, 300), (300, 2), (8, 8, 8)]:
            zeroed = student.dropout(torch.ones(shape), 0.5, True) == 0
            alike = max(share(zeroed == zeroed.roll(1, axis)) for axis in range(len(shape)))
            reference.assert_true(
                alike < 0.75 or not zeroed.any(), "Neighbouring entries are zeroed together."
            )
