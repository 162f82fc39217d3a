"""Tests of decoding.py. Probabilities and frequencies are compared, never single random draws.

Tests under `no_grad` hand over plain tensors, as generation does, so an answer may use NumPy.
"""

import math

import pytest
import torch
from torch import nn

FLAT = [0.36, 0.26, 0.19, 0.12, 0.07]
PEAKED = [0.66, 0.17, 0.09, 0.05, 0.03]
LONG = [0.95**rank for rank in range(60)]
EXACT = [0.5, 0.25, 0.15625, 0.0625, 0.03125]  # No rounding, even in float16.
DRAWS = 4000


def edge(*values):
    return pytest.param(*values, marks=pytest.mark.edge)


def shuffled(rng, rows, dtype=torch.float64, device=None):
    """Each row in an order of its own, in which no token is at its rank."""
    V, cycle = len(rows[0]), rng.permutation(len(rows[0]))
    result = [[0.0] * V for _ in rows]
    for b, row in enumerate(rows):
        for i, rank in enumerate(cycle):
            result[b][cycle[(i + 1 + b % max(V - 1, 1)) % V]] = row[rank]
    return torch.tensor(result, dtype=dtype, device=device)


def draw_probs(rng, *rows, **options):
    """The rows shuffled and changed a little, so that their running totals stay clear of p."""
    rows = [[value * rng.uniform(0.98, 1.02) for value in row] for row in rows]
    return shuffled(rng, [[value / sum(row) for value in row] for row in rows], **options)


def draw_logits(rng, *rows, temperature=1.0, **options):
    """Logits that give about these probabilities at this temperature."""
    return temperature * draw_probs(rng, *rows, **options).log() + rng.uniform(0.5, 1)


def falling(V, ratio):
    """V probabilities, each this share of the one before."""
    total = sum(ratio**rank for rank in range(V))
    return [ratio**rank / total for rank in range(V)]


def frequencies(ids, V):
    return (ids[..., None] == torch.arange(V, device=ids.device)).double().mean(dim=1)


class Scrambler(nn.Module):
    """A language model whose guess depends on every token that it reads, and on each mode flag."""

    def __init__(self):
        super().__init__()
        self.table = nn.Embedding(31, 31)

    def forward(self, ids):
        places = torch.arange(1, ids.shape[1] + 1, device=ids.device)
        modes = self.training + 2 * self.table.training
        return self.table((((ids + 1) * places + 7).cumsum(dim=1) + modes) % 31) - 5


def counter(V, device=None):
    """A language model that counts: after v comes v + 1, and after V - 1 comes 0."""
    return nn.Embedding.from_pretrained(torch.eye(V, device=device).roll(1, dims=1)).eval()


@pytest.mark.exercise("greedy_decode")
class TestGreedyDecode:
    @pytest.mark.example
    def test_example(self, student):
        """A model that counts turns 0 into 0, 1, 2, 2 when the end token is 2."""
        tokens = student.greedy_decode(counter(5), torch.tensor([[0], [3]]), 3, end_token=2)
        assert tokens.tolist() == [[0, 1, 2, 2], [3, 4, 0, 1]]

    @pytest.mark.parametrize("B, T, n_new", [(4, 3, 5), edge(1, 1, 9)])
    def test_values(self, student, rng, reference, B, T, n_new):
        """Each new token is the likeliest one, given the prompt and the tokens written so far."""
        model, prompt = rng.fill(Scrambler()).eval(), rng.integers(0, 30, B, T)
        reference.assert_match(tokens=student.greedy_decode(model, prompt, n_new), axes="BT")

    @pytest.mark.edge
    def test_no_new_tokens(self, student, rng, reference):
        """With n_new = 0 the result is the prompt."""
        reference.assert_match(
            tokens=student.greedy_decode(counter(9), rng.integers(0, 8, 2, 3), 0)
        )

    def test_after_training(self, student, rng, reference):
        """A model that arrives in training mode, wholly or in part, is run in eval mode."""
        model, prompt = rng.fill(Scrambler(), dtype=torch.float32), rng.integers(0, 30, 4, 4)
        reference.assert_match(tokens=student.greedy_decode(model.train(), prompt, 3), axes="BT")
        nested = nn.Sequential(model).eval()
        model.table.train()
        reference.assert_match(tokens=student.greedy_decode(nested, prompt, 3), axes="BT")

    @pytest.mark.parametrize("T, max_context", [(2, 4), (5, 3), (3, 1)])
    def test_max_context(self, student, rng, reference, T, max_context):
        """The model reads only the last max_context tokens, and the result keeps them all."""
        model, prompt = rng.fill(Scrambler()).eval(), rng.integers(0, 30, 5, T)
        tokens = student.greedy_decode(model, prompt, 5, max_context=max_context)
        reference.assert_match(tokens=tokens, axes="BT")

    @pytest.mark.parametrize("end_token", [0, 4])
    def test_end_token(self, student, rng, reference, end_token):
        """A row ends when it writes end_token, whatever the other rows and its prompt hold."""
        V = rng.integer(9, 20)
        prompt = (end_token + torch.tensor([[3, -2], [0, 2], [1, 0], [2, -1]])) % V
        tokens = student.greedy_decode(counter(V), prompt, 5, end_token=end_token)
        reference.assert_match(tokens=tokens, axes="BT")

    def test_every_row_ends(self, student, rng, reference):
        """The result has its full length even when every row ends early."""
        end = rng.integer(3, 15)
        tokens = student.greedy_decode(counter(20), torch.tensor([[end - 1], [end - 2]]), 5, 1, end)
        reference.assert_match(tokens=tokens, axes="BT")

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the prompt's device, with and without the optional arguments."""
        model, end = counter(20, device), rng.integer(5, 15)
        prompt = torch.tensor([[1, end - 2], [2, end + 1]], device=device)
        reference.assert_match(
            tokens=student.greedy_decode(model, prompt, 1),
            tokens_with_options=student.greedy_decode(
                model, prompt, 3, max_context=2, end_token=end
            ),
        )

    @pytest.mark.ranges(
        B=(1, 4),
        T=(1, 5),
        n_new=(0, 5),
        max_context=[None, 2, 20],
        end_token=[None, 0],
        extremes=[
            {"T": 2100, "n_new": 2},
            {"T": 1200, "n_new": 2, "max_context": 1100},
            {"B": 1, "n_new": 135},
            {"B": 70, "n_new": 6, "max_context": 3, "end_token": 30},
        ],
    )
    def test_any_input(self, student, rng, reference, B, T, n_new, max_context, end_token):
        """Any sizes work, with or without max_context and end_token."""
        model, prompt = Scrambler().eval(), rng.integers(0, 30, B, T)
        # Each token is the likeliest in one row of the table, by a narrow lead.
        model.table.weight.data = 1e-3 * torch.eye(31)[rng.permutation(31)] + 1e-5 * torch.arange(
            31
        )
        tokens = student.greedy_decode(model, prompt, n_new, max_context, end_token)
        reference.assert_match(tokens=tokens, axes="BT")

    @pytest.mark.edge
    def test_large_ids(self, student, rng, reference):
        """Large ids work, and a model may write the same token again and again."""
        echo, prompt = nn.Embedding.from_pretrained(torch.eye(300)), rng.integers(260, 298, 2, 2)
        reference.assert_match(tokens=student.greedy_decode(echo, prompt, 12, end_token=299))


@pytest.mark.exercise("softmax_with_temperature")
class TestSoftmaxWithTemperature:
    @pytest.mark.example
    @torch.no_grad()
    def test_example(self, student):
        """At temperature 0.5, the probabilities 0.75 and 0.25 become 0.9 and 0.1."""
        probs = student.softmax_with_temperature(torch.tensor([[0.75, 0.25]]).log(), 0.5)
        assert probs[0].tolist() == pytest.approx([0.9, 0.1], abs=1e-4)

    @torch.no_grad()
    def test_default(self, student, rng, reference):
        """By default the result is the softmax of each row, whatever the sizes."""
        probs = [
            student.softmax_with_temperature(rng.tensor(B, V)) for B, V in [(3, 3), (1, 4), (2, 1)]
        ]
        reference.assert_match(probs=probs)

    @pytest.mark.parametrize("temperature", [0.4, 2.5])
    @torch.no_grad()
    def test_temperature(self, student, rng, reference, temperature):
        """A temperature below 1 sharpens the distribution, and one above 1 flattens it."""
        probs = student.softmax_with_temperature(rng.tensor(4, 3).T, temperature=temperature)
        reference.assert_match(probs=probs)

    @torch.no_grad()
    def test_zero(self, student, rng, reference):
        """At temperature 0 each row's likeliest token gets everything, however narrow its lead."""
        logits = shuffled(rng, [[-2.0, -2.5, -3.0], [3.0, 1.0, 0.5], [3e-7, 2.5e-7, 1e-7]])
        reference.assert_match(
            probs_at_int_zero=student.softmax_with_temperature(logits[:1], 0),
            probs_at_float_zero=student.softmax_with_temperature(logits, 0.0),
        )

    @pytest.mark.edge
    @torch.no_grad()
    def test_nearly_zero(self, student, rng, reference):
        """A tiny temperature is used as it is."""
        logits = shuffled(rng, [[0.0, -1e-4, -2e-4]]) * rng.uniform(0.8, 1.2)
        reference.assert_match(probs=student.softmax_with_temperature(logits, 1e-4), tolerance=1e-3)

    @pytest.mark.edge
    @torch.no_grad()
    def test_extreme_logits(self, student, rng, reference):
        """Rows near +1000 and -1000 after the division stay right, and -inf gets 0."""
        logits = rng.tensor(2, 4, scale=0.001) + torch.tensor([[1.0], [-1.0]])
        logits[0, 1] = -math.inf
        probs = student.softmax_with_temperature(logits, 0.001)
        reference.assert_match(probs=probs, tolerance=1e-3)

    @pytest.mark.edge
    @torch.no_grad()
    def test_dtypes(self, student, rng, reference):
        """The result has the dtype of the logits."""
        logits = draw_logits(rng, FLAT, PEAKED)
        for temperature in (0.7, 0.0):
            probs = student.softmax_with_temperature(logits.float(), temperature)
            reference.assert_match(float32_probs=probs)
            reference.assert_form(
                float16_probs=student.softmax_with_temperature(logits.half(), temperature)
            )

    @pytest.mark.edge
    @torch.no_grad()
    def test_device(self, student, rng, reference, device):
        """The result is on the device of the logits, at temperature 0 too."""
        logits = draw_logits(rng, FLAT, PEAKED, device=device)
        probs = [
            student.softmax_with_temperature(logits, temperature) for temperature in (0.7, 0.0)
        ]
        reference.assert_match(probs=probs)

    @pytest.mark.ranges(
        B=(1, 4),
        V=(1, 6),
        temperature=(0.2, 3.8),
        impossible=[False, True],
        extremes=[
            {"V": 1100},
            {"B": 300},
            {"V": 4, "temperature": 1e-7},
            {"V": 4, "temperature": 1e5, "impossible": True},
            {"V": 4, "temperature": 1.0, "impossible": True},
            {"V": 4, "temperature": 0.99},
            {"B": 3, "V": 300, "temperature": 0.0, "impossible": True},
            {"V": 1, "temperature": 0.0},
        ],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, B, V, temperature, impossible):
        """Any sizes and any temperature work, with or without a logit of -inf."""
        logits = rng.tensor(B, V, scale=2 * temperature or 1)
        if impossible and V > 1:
            logits[:, 0] = -math.inf
        reference.assert_match(probs=student.softmax_with_temperature(logits, temperature))

    @pytest.mark.edge
    @torch.no_grad()
    def test_tiny_probabilities(self, student, rng, reference):
        """An unlikely token keeps its tiny probability, and a logit of -inf gets exactly 0."""
        logits = rng.tensor(1, 4) - torch.tensor([10, 0, math.inf, 30])
        probs = student.softmax_with_temperature(logits, 0.5)
        reference.assert_match(probs=probs, relative=True, tolerance=1e-3)


@pytest.mark.exercise("top_k")
class TestTopK:
    @pytest.mark.example
    @torch.no_grad()
    def test_example(self, student):
        """The best 2 of 0.2, 0.05, 0.6, 0.15 become 0.25 and 0.75."""
        probs = student.top_k(torch.tensor([[0.2, 0.05, 0.6, 0.15]]), 2)
        assert probs[0].tolist() == pytest.approx([0.25, 0, 0.75, 0], abs=1e-4)

    @pytest.mark.parametrize("B, k", [(2, 1), (5, 2), (3, 4), edge(1, 3)])
    @torch.no_grad()
    def test_values(self, student, rng, reference, B, k):
        """Each row keeps its own k likeliest tokens, in place, and sums to 1."""
        probs = draw_probs(rng, *[FLAT, PEAKED, PEAKED, FLAT, FLAT][:B]).T.contiguous().T
        reference.assert_match(probs=student.top_k(probs, k=k))

    @pytest.mark.edge
    @torch.no_grad()
    def test_many_tokens(self, student, rng, reference):
        """A long tail of unlikely tokens is cut at the right place."""
        reference.assert_match(probs=student.top_k(draw_probs(rng, LONG), 55))

    @pytest.mark.edge
    @torch.no_grad()
    def test_nothing_to_drop(self, student, rng, reference):
        """A k of V or more keeps every token, and a token of probability 0 stays at 0."""
        probs = draw_probs(rng, FLAT, PEAKED)
        reference.assert_match(
            probs_for_k_of_V=student.top_k(probs, 5),
            probs_with_zeros=student.top_k(draw_probs(rng, [0.7, 0.3, 0.0, 0.0, 0.0]), 3),
            probs_for_k_above_V=student.top_k(probs, 8),
            probs_for_many_rows=student.top_k(draw_probs(rng, *[[0.7, 0.3]] * 4), 3),
            probs_for_one_token=student.top_k(draw_probs(rng, [1.0], [1.0]), 1),
        )

    @pytest.mark.edge
    @torch.no_grad()
    def test_dtypes(self, student, rng, reference):
        """The result has the dtype of probs."""
        probs = draw_probs(rng, FLAT, PEAKED)
        reference.assert_match(float32_probs=student.top_k(probs.float(), 3))
        reference.assert_form(float16_probs=student.top_k(probs.half(), 3))

    @pytest.mark.edge
    @torch.no_grad()
    def test_device(self, student, rng, reference, device):
        """The result is on the device of probs."""
        probs = draw_probs(rng, FLAT, PEAKED, device=device)
        reference.assert_match(probs=student.top_k(probs, 2))

    @pytest.mark.ranges(
        B=(1, 4),
        k=(1, 4),
        dropped=(0, 4),
        ratio=(0.3, 0.9),
        extremes=[
            {"B": 1, "k": 1050, "dropped": 50, "ratio": 0.999},
            {"B": 1, "k": 1, "dropped": 600, "ratio": 0.9999},
            {"B": 130},
            {"k": 1000, "dropped": -997},
            {"dropped": 3, "ratio": 0.99999},
            {"k": 5, "ratio": 1e-4},
        ],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, B, k, dropped, ratio):
        """Any sizes and any k work, with nearly equal probabilities and with tiny ones."""
        probs = student.top_k(shuffled(rng, [falling(k + dropped, ratio)] * B), k)
        reference.assert_match(probs=probs, relative=ratio < 0.01)


@pytest.mark.exercise("top_p")
class TestTopP:
    @pytest.mark.example
    @torch.no_grad()
    def test_example(self, student):
        """To reach 0.7 out of 0.2, 0.05, 0.6, 0.15 takes the tokens 0.6 and 0.2."""
        probs = student.top_p(torch.tensor([[0.2, 0.05, 0.6, 0.15]]), 0.7)
        assert probs[0].tolist() == pytest.approx([0.25, 0, 0.75, 0], abs=1e-4)

    @pytest.mark.parametrize("B, p", [(2, 0.55), (5, 0.87), (5, 0.5), edge(1, 0.72)])
    @torch.no_grad()
    def test_values(self, student, rng, reference, B, p):
        """Each row keeps its likeliest tokens up to and including the one that reaches p."""
        probs = draw_probs(rng, *[FLAT, PEAKED, PEAKED, FLAT, FLAT][:B]).T.contiguous().T
        reference.assert_match(probs=student.top_p(probs, p=p))

    @pytest.mark.edge
    @torch.no_grad()
    def test_many_tokens(self, student, rng, reference):
        """A long tail of unlikely tokens is cut at the right place."""
        reference.assert_match(probs=student.top_p(draw_probs(rng, LONG), 0.682))

    @torch.no_grad()
    def test_small_p(self, student, rng, reference):
        """The likeliest token is kept even when it alone is more than p."""
        probs = draw_probs(rng, FLAT, PEAKED, [0.7, 0.3, 0.0, 0.0, 0.0])
        reference.assert_match(probs=student.top_p(probs, 0.2))

    @pytest.mark.edge
    @torch.no_grad()
    def test_exactly_p(self, student, rng, reference):
        """A total of exactly p is enough, and a little less is not."""
        probs = shuffled(rng, [EXACT] * 2)
        reference.assert_match(probs=student.top_p(probs, 0.75))
        reference.assert_match(probs_for_a_higher_p=student.top_p(probs, 0.75005))

    @pytest.mark.edge
    @torch.no_grad()
    def test_nothing_to_drop(self, student, rng, reference):
        """At and just below p = 1 every token is kept, even if rounding leaves the row short."""
        probs = draw_probs(rng, FLAT, PEAKED)
        reference.assert_match(
            probs_for_p_below_1=student.top_p(probs, 0.999),
            probs_for_one_token=student.top_p(draw_probs(rng, [1.0], [1.0]), 0.5),
            probs_for_a_short_row=student.top_p(probs * (1 - 5e-7), 1.0),
        )

    @pytest.mark.edge
    @torch.no_grad()
    def test_dtypes(self, student, rng, reference):
        """The result has the dtype of probs."""
        probs = draw_probs(rng, FLAT, PEAKED)
        reference.assert_match(float32_probs=student.top_p(probs.float(), 0.55))
        reference.assert_form(float16_probs=student.top_p(probs.half(), 0.55))

    @pytest.mark.edge
    @torch.no_grad()
    def test_device(self, student, rng, reference, device):
        """The result is on the device of probs."""
        probs = draw_probs(rng, FLAT, PEAKED, device=device)
        reference.assert_match(probs=student.top_p(probs, 0.55))

    @pytest.mark.ranges(
        B=(1, 4),
        kept=(1, 4),
        dropped=(0, 4),
        ratio=(0.3, 0.9),
        reach=(0.01, 0.99),
        extremes=[
            {"B": 1, "kept": 1050, "dropped": 50, "ratio": 0.999, "reach": 0.5},
            {"B": 1, "kept": 300, "dropped": 0, "ratio": 0.99, "reach": 1.0},
            {"B": 130},
            {"kept": 1, "reach": 1e-4},
            {"kept": 4, "ratio": 0.1, "reach": 0.5},
            {"dropped": 3, "ratio": 0.99999},
        ],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, B, kept, dropped, ratio, reach):
        """Any sizes and any p work, whether few tokens or very many are kept."""
        row = falling(kept + dropped, ratio)
        # p reaches this far into the probability of the last token that is kept.
        p = round(sum(row[: kept - 1]) + reach * row[kept - 1], 6)
        reference.assert_match(probs=student.top_p(shuffled(rng, [row] * B), p))


@pytest.mark.exercise("next_token_probs")
class TestNextTokenProbs:
    @pytest.mark.example
    @torch.no_grad()
    def test_example(self, student):
        """After top-k the best token has 0.75, which reaches p = 0.7 on its own."""
        probs = student.next_token_probs(torch.tensor([[0.2, 0.05, 0.6, 0.15]]).log(), k=2, p=0.7)
        assert probs[0].tolist() == pytest.approx([0, 0, 1, 0], abs=1e-4)

    @torch.no_grad()
    def test_defaults(self, student, rng, reference):
        """By default nothing is filtered out."""
        reference.assert_match(
            probs=student.next_token_probs(draw_logits(rng, FLAT, [0.7, 0.2, 0.09, 0.009, 0.001])),
            probs_for_many_tokens=student.next_token_probs(draw_logits(rng, LONG)),
        )

    @pytest.mark.parametrize("option", ["k", "p"])
    @torch.no_grad()
    def test_one_filter(self, student, rng, reference, option):
        """Either filter works alone, on the probabilities that the temperature gives."""
        logits = draw_logits(rng, FLAT, PEAKED, temperature=2.0)
        options = {"k": 2} if option == "k" else {"p": 0.72}
        probs = student.next_token_probs(logits, temperature=2.0, **options)
        reference.assert_match(probs=probs)

    @torch.no_grad()
    def test_both_filters(self, student, rng, reference):
        """Top-p works on the probabilities that top-k leaves, scaled to sum to 1."""
        logits = draw_logits(rng, FLAT, PEAKED, temperature=0.5)
        reference.assert_match(
            probs_cut_by_p=student.next_token_probs(logits, 0.5, 3, 0.69),
            probs_cut_by_k=student.next_token_probs(logits[:1], 0.5, 2, 0.99),
        )

    @pytest.mark.edge
    @torch.no_grad()
    def test_single_row(self, student, rng, reference):
        """A batch of one row goes through the temperature and both filters."""
        logits = draw_logits(rng, FLAT, temperature=2.0)
        reference.assert_match(probs=student.next_token_probs(logits, 2.0, 3, 0.69))

    @torch.no_grad()
    def test_one_token_left(self, student, rng, reference):
        """Temperature 0 leaves only the likeliest token, and so does k = 1."""
        logits = draw_logits(rng, FLAT, PEAKED)
        reference.assert_match(
            probs_for_k_of_1=student.next_token_probs(logits, k=1),
            probs_at_zero=student.next_token_probs(logits, 0.0, 3, 0.9),
        )

    @pytest.mark.edge
    @torch.no_grad()
    def test_dtypes(self, student, rng, reference):
        """The result has the dtype of the logits."""
        logits = draw_logits(rng, FLAT, PEAKED)
        probs = student.next_token_probs(logits.float(), k=3, p=0.69)
        reference.assert_match(float32_probs=probs)
        reference.assert_form(float16_probs=student.next_token_probs(logits.half(), k=3, p=0.69))

    @pytest.mark.edge
    @torch.no_grad()
    def test_device(self, student, rng, reference, device):
        """The result is on the device of the logits."""
        logits = draw_logits(rng, FLAT, PEAKED, temperature=2.0, device=device)
        reference.assert_match(probs=student.next_token_probs(logits, 2.0, 3, 0.69))

    @pytest.mark.ranges(
        B=(1, 3),
        V=(1, 6),
        temperature=[1.0, 0.5, 3.0],
        k=[None, 3, 2],
        p=[None, 0.6, 0.85],
        extremes=[
            {"V": 300},
            {"V": 300, "k": 270},
            {"V": 300, "p": 0.97},
            {"V": 5, "k": 9, "p": 0.85},
            {"V": 5, "k": 5, "p": 0.6},
            {"V": 5, "k": 3, "p": 1.0},
            {"V": 5, "p": 0.01},
            {"V": 5, "temperature": 1e-7},
            {"V": 5, "temperature": 1e3, "k": 4},
            {"V": 5, "temperature": 0.0},
        ],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, B, V, temperature, k, p):
        """Any sizes work, with any combination of temperature, k and p."""
        row = falling(V, 0.5 if V < 10 else 0.99)  # No running total is near a p above.
        logits = (temperature or 1) * (shuffled(rng, [row] * B).log() + 2)
        reference.assert_match(probs=student.next_token_probs(logits, temperature, k, p))


# Each tolerance below is at least 6 standard errors of the difference between two honest runs.
@pytest.mark.exercise("sample")
class TestSample:
    @pytest.mark.example
    @torch.no_grad()
    def test_example(self, student):
        """A token of probability 1 is drawn every time."""
        ids = student.sample(torch.tensor([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]), 4)
        assert ids.tolist() == [[1, 1, 1, 1], [2, 2, 2, 2]]

    @torch.no_grad()
    def test_frequencies(self, student, rng, reference):
        """Each token comes up about as often as its row says."""
        ids = student.sample(draw_probs(rng, FLAT, PEAKED), n_samples=DRAWS)
        reference.assert_form(ids=ids)
        reference.assert_match(frequencies=frequencies(ids, 5), tolerance=0.04)

    @torch.no_grad()
    def test_one_draw_each(self, student, rng, reference):
        """By default each row gets one draw of its own."""
        ids = student.sample(draw_probs(rng, PEAKED, dtype=torch.float32).repeat(1000, 1))
        reference.assert_form(ids=ids)
        overall = frequencies(ids.reshape(1, -1), 5)
        reference.assert_match(frequencies=overall, tolerance=0.08)

    @pytest.mark.edge
    @torch.no_grad()
    def test_rare_tokens(self, student, rng, reference):
        """A token of probability 0.01 comes up now and then, and one of probability 0 never."""
        probs = shuffled(rng, [[0.99, 0.01, 0.0, 0.0, 0.0]])
        drawn = frequencies(student.sample(probs, 2000), 5) > 0
        reference.assert_match(which_tokens_were_drawn=drawn)

    @torch.no_grad()
    def test_independence(self, student, rng, reference):
        """Two fair coins agree half the time, be they in two rows, two draws or two calls."""
        coins = draw_probs(rng, [0.5, 0.5]).repeat(2, 1)
        ids, again = student.sample(coins, 1000), student.sample(coins, 1000)
        reference.assert_match(
            agreement_of_rows=(ids[0] == ids[1]).double().mean(),
            agreement_of_neighbours=(ids[:, 1:] == ids[:, :-1]).double().mean(),
            agreement_of_calls=(ids == again).double().mean(),
            tolerance=0.09,
        )

    @pytest.mark.edge
    @torch.no_grad()
    def test_form(self, student, rng, reference):
        """The ids are int64 (B, n_samples), also for float16 and for sizes of 1."""
        reference.assert_form(
            ids_for_float16=student.sample(shuffled(rng, [EXACT] * 2, dtype=torch.float16), 3),
            ids_for_one_token=student.sample(draw_probs(rng, [1.0])),
        )

    @pytest.mark.edge
    @torch.no_grad()
    def test_device(self, student, rng, reference, device):
        """The ids are on the device of probs."""
        probs = shuffled(rng, [[1.0, 0.0, 0.0, 0.0, 0.0]] * 3, device=device)
        reference.assert_match(ids=student.sample(probs, 2))

    @pytest.mark.ranges(
        B=(1, 4),
        V=(1, 6),
        n_samples=(1, 8),
        extremes=[{"B": 300}, {"n_samples": 4200}, {"B": 1, "V": 2100, "n_samples": 1100}],
    )
    @torch.no_grad()
    def test_any_size(self, student, rng, reference, B, V, n_samples):
        """At any sizes, a token that has all of its row's probability is drawn every time."""
        certain = rng.integers(0, V - 1, B)
        certain[-1] = V - 1
        probs = nn.functional.one_hot(certain, V).double()
        reference.assert_match(ids=student.sample(probs, n_samples))

    @pytest.mark.edge
    @torch.no_grad()
    def test_long_tail(self, student, reference):
        """Many unlikely tokens come up as often together as their total says."""
        probs = torch.tensor([falling(1500, 0.999)], dtype=torch.float64)
        # The ids from 500 on have a total of 0.49.
        reference.assert_true(
            0.35 < (student.sample(probs, 600) >= 500).double().mean() < 0.63,
            "Tokens that have half of the probability together are not about half of the draws.",
        )

    @pytest.mark.edge
    @torch.no_grad()
    def test_few_draws(self, student, rng, reference):
        """A token may come up twice even when there are fewer draws than tokens."""
        ids = student.sample(draw_probs(rng, PEAKED).repeat(300, 1), 2)
        # The chance is 0.48.
        reference.assert_true(
            0.27 < (ids[:, 0] == ids[:, -1]).double().mean() < 0.69,
            "Two draws from one row are equal too often, or too seldom.",
        )
