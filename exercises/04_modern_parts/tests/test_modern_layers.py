"""Tests of the norm, the feed-forward layer and the experts in modern_parts.py."""

import math

import pytest
import torch


def spaced_logits(rng, *shape, dtype=torch.float64, device=None):
    """Logits of both signs with no ties. Each row ranks the experts unlike the row before."""
    *rows, E = shape
    ranks = torch.tensor(rng.permutation(E), dtype=torch.float64)
    table = torch.stack([ranks.roll(row) for row in range(math.prod(rows))]).reshape(shape)
    return (table - 0.7 * E + rng.tensor(*shape, scale=0.05)).to(device, dtype)


def draw_mixture(rng, B, T, D, E, **options):
    """Tokens that choose different experts, a router, the experts, and their weights by name."""
    x = spaced_logits(rng, B, T, D, **options)
    W_router = rng.tensor(D, E, scale=0.03, **options) + torch.eye(D, E).to(x)
    W = rng.tensor(E, D, D, scale=0.3, **options).requires_grad_()
    b = rng.tensor(E, D, **options)
    experts = [lambda tokens, e=e: torch.tanh(tokens @ W[e]) + b[e] for e in range(E)]
    return x, W_router, experts, {"the experts' weights": W}


def draw_swiglu_weights(rng, D, H, **options):
    return [rng.tensor(*shape, **options) for shape in [(D, H), (D, H), (H, D)]]


@pytest.mark.exercise("rms_norm")
class TestRmsNorm:
    @pytest.mark.example
    def test_example(self, student):
        """The features 1 and 7 are divided by 5, and then multiplied by the gains 1 and 2."""
        normed = student.rms_norm(torch.tensor([1.0, 7.0]), torch.tensor([1.0, 2.0]))
        assert normed.tolist() == pytest.approx([0.2, 2.8], abs=1e-4)

    @pytest.mark.parametrize("shape", [(3, 3, 3), (2, 1, 3, 5)])
    def test_values(self, student, rng, reference, shape):
        """Each token is divided by its own root mean square."""
        x = rng.tensor(*shape[::-1], scale=3, shift=2)
        x = x.permute(*reversed(range(x.dim())))  # Not contiguous in memory.
        reference.assert_match(normed=student.rms_norm(x, rng.tensor(shape[-1])))

    @pytest.mark.edge
    def test_small_input(self, student, rng, reference):
        """The default eps decides the result for tiny features, and keeps a row of zeros finite."""
        x = rng.tensor(4, 4, scale=1e-3)
        x[2] = 0
        reference.assert_match(normed=student.rms_norm(x, rng.tensor(4, shift=1)))

    def test_given_eps(self, student, rng, reference):
        """The eps that is given goes inside the root, for a vector and for one feature too."""
        reference.assert_match(
            normed_vector=student.rms_norm(rng.tensor(5), rng.tensor(5, shift=1), 0.5),
            normed_single_feature=student.rms_norm(
                x=rng.tensor(1, 2, 1), weight=rng.tensor(1), eps=0.2
            ),
        )
        reference.assert_match(
            normed_with_eps_of_zero=student.rms_norm(
                rng.tensor(4, scale=1e-3), rng.tensor(4, shift=1), 0.0
            )
        )

    def test_float32(self, student, rng, reference):
        """A float32 input gives a float32 result."""
        x, weight = rng.tensor(3, 3, dtype=torch.float32), rng.tensor(3, dtype=torch.float32)
        reference.assert_match(normed=student.rms_norm(x, weight))

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """Float16 entries of about 300 give the right result, in float16."""
        x = rng.tensor(4, 4, scale=10, shift=300, dtype=torch.float16)
        x[:, 1] *= -0.5
        weight = rng.tensor(4, scale=0.2, shift=1.5, dtype=torch.float16)
        reference.assert_match(normed=student.rms_norm(x, weight))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the input's device."""
        x, weight = rng.tensor(3, 3, device=device), rng.tensor(3, device=device)
        reference.assert_match(normed=student.rms_norm(x, weight))

    @pytest.mark.ranges(
        leading=[(), (2,), (2, 3)],
        D=(1, 6),
        scale=(0.5, 1.5),
        eps=[1e-6, 0.5],
        extremes=[
            {"D": 1100},
            {"leading": (300,)},
            {"leading": (2, 1, 2, 2)},
            {"D": 5, "scale": 1e6},
            {"D": 5, "scale": 1e-7, "eps": 1e-12},
            {"D": 5, "scale": 1e-7, "eps": 0.0},
            {"D": 5, "eps": 10.0},
        ],
    )
    def test_any_input(self, student, rng, reference, leading, D, scale, eps):
        """Any shape and any eps work, with tiny or huge entries."""
        normed = student.rms_norm(rng.tensor(*leading, D, scale=scale), rng.tensor(D), eps)
        reference.assert_match(normed=normed, tolerance=1e-4)

    @pytest.mark.edge
    def test_wide_float16(self, student, rng, reference):
        """A wide float16 token of about -300 works, next to a token of ordinary size."""
        x = rng.tensor(2, 260, dtype=torch.float16)
        x[0] -= 300
        normed = student.rms_norm(x, rng.tensor(260, scale=0.2, shift=1.5, dtype=torch.float16))
        reference.assert_match(last_features=normed[:, -4:])


@pytest.mark.exercise("swiglu")
class TestSwiglu:
    @pytest.mark.example
    def test_example(self, student):
        """With x = 1 and the weights 1, 2 and 10, the result is silu(1) * 2 * 10."""
        weights = [torch.tensor([[value]]) for value in (1.0, 2.0, 10.0)]
        output = student.swiglu(torch.tensor([1.0]), *weights)
        assert output.tolist() == pytest.approx([14.621], abs=1e-3)

    @pytest.mark.parametrize("B, T, D, H", [(3, 3, 3, 3), (2, 3, 4, 5)])
    def test_values(self, student, rng, reference, B, T, D, H):
        """The gate branch goes through silu and multiplies the other branch."""
        x = rng.tensor(T, B, D, scale=2).transpose(0, 1)  # Not contiguous in memory.
        reference.assert_match(output=student.swiglu(x, *draw_swiglu_weights(rng, D, H)))

    @pytest.mark.edge
    def test_any_rank(self, student, rng, reference):
        """A single vector works, and axes of size 1 are kept."""
        reference.assert_match(
            output_for_a_vector=student.swiglu(rng.tensor(3), *draw_swiglu_weights(rng, 3, 3)),
            output_for_sizes_of_one=student.swiglu(
                rng.tensor(1, 2, 1, 1), *draw_swiglu_weights(rng, 1, 1)
            ),
        )

    @pytest.mark.edge
    def test_large_gate(self, student, rng, reference):
        """The gate's input may be near +1000 or near -1000."""
        x, (W_gate, W_up, W_down) = rng.tensor(3, 3), draw_swiglu_weights(rng, 3, 3)
        x[:, 0], W_gate[0] = torch.tensor([1.0, -1.0, 1.0]), torch.tensor([1000.0, -1000.0, 1000.0])
        output = student.swiglu(x, W_gate, W_up, W_down)
        reference.assert_match(output=output, tolerance=1e-3, gradients=False)

    @pytest.mark.edge
    def test_dtypes(self, student, rng, reference):
        """The result has the input's dtype."""
        x = rng.tensor(2, 3, dtype=torch.float32)
        weights = draw_swiglu_weights(rng, 3, 3, dtype=torch.float32)
        reference.assert_match(float32_output=student.swiglu(x, *weights))
        reference.assert_form(float16_output=student.swiglu(x.half(), *(W.half() for W in weights)))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the input's device."""
        weights = draw_swiglu_weights(rng, 3, 3, device=device)
        reference.assert_match(output=student.swiglu(rng.tensor(1, 2, 3, device=device), *weights))

    @pytest.mark.ranges(
        leading=[(), (2,), (2, 3)],
        D=(1, 5),
        H=(1, 6),
        scale=(0.5, 1.5),
        extremes=[
            {"leading": (1100,)},
            {"leading": (2, 1, 2, 2)},
            {"D": 130, "scale": 0.1},
            {"H": 530},
            {"leading": (6,), "D": 1, "H": 6, "scale": 300.0},
            {"leading": (2,), "scale": 0.0},
        ],
    )
    def test_any_input(self, student, rng, reference, leading, D, H, scale):
        """Any sizes work, and the input may be zero or very large."""
        x = rng.tensor(*leading, D, scale=scale)
        output = student.swiglu(x, *draw_swiglu_weights(rng, D, H, scale=0.5))
        reference.assert_match(output=output, gradients=scale < 10)


@pytest.mark.exercise("route_top_k")
class TestRouteTopK:
    @pytest.mark.example
    def test_example(self, student):
        """Of the logits 1, -3, 2, 0, experts 2 and 0 are chosen, with weights 0.731 and 0.269."""
        weights, experts = student.route_top_k(torch.tensor([1.0, -3.0, 2.0, 0.0]), 2)
        assert weights.tolist() == pytest.approx([0.731, 0.269], abs=1e-3)
        assert experts.tolist() == [2, 0]

    @pytest.mark.parametrize("B, T, E, k", [(3, 3, 3, 2), (2, 4, 5, 3)])
    def test_values(self, student, rng, reference, B, T, E, k):
        """Each token gets its k best experts, best first, with weights that sum to 1."""
        logits = spaced_logits(rng, T, B, E).transpose(0, 1)  # Not contiguous in memory.
        weights, experts = student.route_top_k(logits, k)
        reference.assert_match(weights=weights, experts=experts)

    def test_one_expert_or_all(self, student, rng, reference):
        """With k = 1 the only weight is 1, and with k = E every expert is ranked."""
        for k in (1, 4):
            weights, experts = student.route_top_k(logits=spaced_logits(rng, 1, 4, 4) + 2, k=k)
            reference.assert_match(weights=weights, experts=experts)

    @pytest.mark.edge
    def test_single_token(self, student, rng, reference):
        """A vector of logits works, even when they are all negative, or there is only one."""
        for E, k in [(20, 6), (1, 1)]:
            weights, experts = student.route_top_k(spaced_logits(rng, E) / 4 - 3, k)
            reference.assert_match(weights=weights, experts=experts)

    @pytest.mark.edge
    def test_large_logits(self, student, rng, reference):
        """One token's logits may be near +1000 and another's near -1000."""
        logits = spaced_logits(rng, 2, 4) + torch.tensor([[1000.0], [-1000.0]])
        weights, experts = student.route_top_k(logits, 2)
        reference.assert_match(weights=weights, experts=experts, tolerance=1e-3, gradients=False)

    @pytest.mark.edge
    def test_dtypes(self, student, rng, reference):
        """The weights have the dtype of the logits, and the experts are int64."""
        weights, experts = student.route_top_k(spaced_logits(rng, 3, 4, dtype=torch.float32), 2)
        reference.assert_match(weights=weights, experts=experts)
        weights, experts = student.route_top_k(spaced_logits(rng, 3, 4, dtype=torch.float16), 2)
        reference.assert_form(weights=weights, experts=experts)

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """Both results are on the input's device."""
        for k in (2, 1):
            weights, experts = student.route_top_k(spaced_logits(rng, 3, 4, device=device), k)
            reference.assert_match(weights=weights, experts=experts)

    @pytest.mark.ranges(
        leading=[(), (2,), (2, 3)],
        k=(1, 4),
        unused=(0, 4),
        gap=(0.1, 1.9),
        extremes=[
            {"leading": (3,), "k": 70, "unused": 230, "gap": 0.05},
            {"leading": (270,)},
            {"leading": (2, 1, 2, 2)},
            {"k": 3, "gap": 15.0},
            {"k": 3, "unused": 3, "gap": 1e-4},
        ],
    )
    def test_any_input(self, student, rng, reference, leading, k, unused, gap):
        """Any shape and any k work, with close logits and with distant ones."""
        logits = gap * spaced_logits(rng, *leading, k + unused) + 1
        weights, experts = student.route_top_k(logits, k)
        reference.assert_match(weights=weights, experts=experts, relative=gap > 10, tolerance=5e-5)


@pytest.mark.exercise("mixture_of_experts")
class TestMixtureOfExperts:
    @pytest.mark.example
    def test_example(self, student):
        """The two chosen experts give 20 and 10, which are weighted by 0.731 and 0.269."""
        x, W_router = torch.tensor([[[1.0]]]), torch.tensor([[1.0, -3.0, 2.0]])
        experts = [lambda t: 10 * t, lambda t: 1000 * t, lambda t: 20 * t]
        output = student.mixture_of_experts(x, W_router, experts, 2)
        assert output.tolist() == [[pytest.approx([17.311], abs=1e-3)]]

    @pytest.mark.parametrize("B, T, D, E, k", [(3, 3, 3, 3, 2), (2, 4, 6, 5, 3)])
    def test_values(self, student, rng, reference, B, T, D, E, k):
        """Each token gets the weighted sum of its own k experts."""
        x, W_router, experts, inside = draw_mixture(rng, B, T, D, E)
        output = student.mixture_of_experts(x, W_router, experts, k)
        reference.assert_match(output=output, wrt=inside)

    @pytest.mark.edge
    def test_not_contiguous(self, student, rng, reference):
        """x need not be contiguous in memory."""
        x, W_router, experts, inside = draw_mixture(rng, 4, 2, 6, 5)
        output = student.mixture_of_experts(x.transpose(0, 1), W_router, experts, 3)
        reference.assert_match(output=output, wrt=inside)

    def test_one_expert_or_all(self, student, rng, reference):
        """With k = 1 a token gets its best expert's result whole, and with k = E it gets all."""
        x, W_router, experts, inside = draw_mixture(rng, 1, 3, 3, 3)
        reference.assert_match(
            output_for_one_expert=student.mixture_of_experts(x, W_router, experts, 1),
            output_for_all_experts=student.mixture_of_experts(
                x=x, W_router=W_router, experts=experts, k=3
            ),
            wrt=inside,
        )

    @pytest.mark.edge
    def test_idle_experts(self, student, rng, reference):
        """A single token leaves some experts idle, wherever they are in the list."""
        x, W_router, experts, inside = draw_mixture(rng, 1, 4, 4, 4)
        tokens = x.split(1, dim=1)
        outputs = [student.mixture_of_experts(token, W_router, experts, 2) for token in tokens]
        reference.assert_match(outputs=outputs, wrt=inside)

    @pytest.mark.edge
    def test_crowded_experts(self, student, rng, reference):
        """Every token may choose the same experts, and there may be only one to choose."""
        for D, E, k in [(5, 5, 2), (1, 1, 1)]:
            x, W_router, experts, inside = draw_mixture(rng, 1, 1, D, E)
            similar_tokens = x + rng.tensor(2, 4, D, scale=0.05)
            output = student.mixture_of_experts(similar_tokens, W_router, experts, k)
            reference.assert_match(output=output, wrt=inside)

    @pytest.mark.edge
    def test_large_logits(self, student, rng, reference):
        """One token's logits may be near +1000 and another's near -1000."""
        x, W_router, experts, _ = draw_mixture(rng, 1, 2, 4, 3)
        x[..., -1], W_router[-1] = torch.tensor([1.0, -1.0]), 1000.0
        output = student.mixture_of_experts(x, W_router, experts, 2)
        reference.assert_match(output=output, tolerance=1e-3, gradients=False)

    @pytest.mark.edge
    def test_dtypes(self, student, rng, reference):
        """The result has the input's dtype."""
        x, W_router, experts, _ = draw_mixture(rng, 1, 3, 3, 3, dtype=torch.float32)
        reference.assert_match(float32_output=student.mixture_of_experts(x, W_router, experts, 2))
        x, W_router, experts, _ = draw_mixture(rng, 1, 3, 3, 3, dtype=torch.float16)
        reference.assert_form(float16_output=student.mixture_of_experts(x, W_router, experts, 2))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the input's device."""
        x, W_router, experts, _ = draw_mixture(rng, 1, 3, 3, 3, device=device)
        reference.assert_match(output=student.mixture_of_experts(x, W_router, experts, 2))

    @pytest.mark.ranges(
        B=(1, 3),
        T=(1, 4),
        k=(1, 3),
        unused=(0, 2),
        crowded=[False, True],
        extremes=[{"T": 270, "k": 1, "crowded": True}, {"B": 1, "T": 18, "k": 9, "unused": 9}],
    )
    def test_any_input(self, student, rng, reference, B, T, k, unused, crowded):
        """Any numbers of tokens and of experts work, however the tokens are shared out."""
        E = k + unused
        # Tokens of one feature all choose the same experts.
        x, W_router, experts, _ = draw_mixture(rng, B, T, 1 if crowded else E + 1, E)
        output = student.mixture_of_experts(x, W_router, experts, k)
        reference.assert_match(output=output, gradients=False)

    @pytest.mark.edge
    def test_plain_experts(self, student, rng, reference):
        """An expert may return its input or huge values, and may be in the list twice."""
        x, W_router, (expert, *_), _ = draw_mixture(rng, 2, 3, 3, 3)
        for experts in ([lambda t: t, expert, expert], [expert, lambda t: 1e6 * t, expert]):
            reference.assert_match(output=student.mixture_of_experts(x, W_router, experts, 2))
