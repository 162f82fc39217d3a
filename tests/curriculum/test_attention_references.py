"""The attention assignment's references against torch, transformers and hand-computed values."""

import math

import pytest
import torch
import torch.nn.functional as F
from torch.nn.attention.bias import causal_lower_right
from torch.testing import assert_close


@pytest.fixture
def attention(solution):
    torch.manual_seed(0)
    return solution("attention", "attention.py")


@pytest.fixture
def positional(solution):
    torch.manual_seed(0)
    return solution("attention", "positional.py")


def draw(*shape):
    return torch.randn(*shape, dtype=torch.float64, requires_grad=True)


def assert_same_with_gradients(ours, theirs, inputs):
    assert_close(ours, theirs)
    upstream = torch.randn_like(ours)
    assert_close(*(torch.autograd.grad(each, inputs, upstream) for each in (ours, theirs)))


@pytest.mark.parametrize("dim", [0, 1, -1])
def test_softmax_equals_torchs(attention, dim):
    x = draw(3, 4, 5)
    levels = torch.tensor([1000.0, -1000.0, 0.0])[:, None, None]
    ours, theirs = attention.softmax(x + levels, dim), (x + levels).softmax(dim)
    assert_same_with_gradients(ours, theirs, [x])


def test_square_causal_mask_equals_torchs(attention):
    theirs = torch.nn.Transformer.generate_square_subsequent_mask(5).isinf()
    assert_close(attention.causal_mask(5), theirs)


def test_short_queries_are_aligned_as_in_torchs_lower_right_mask(attention):
    q, k, v = draw(1, 2, 3, 4), draw(1, 2, 5, 4), draw(1, 2, 5, 4)
    ours, _ = attention.scaled_dot_product_attention(q, k, v, attention.causal_mask(3, 5))
    assert_close(ours, F.scaled_dot_product_attention(q, k, v, causal_lower_right(3, 5)))


def test_padding_mask_marks_what_pad_sequence_fills(attention):
    rows = [torch.zeros(length) for length in (2, 5, 1)]
    filled = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=1).bool()
    assert_close(attention.padding_mask(torch.tensor([2, 5, 1]), 5), filled[:, None, None])


def test_attention_equals_torchs_with_the_mask_negated(attention):
    q, k, v = draw(2, 3, 4, 5), draw(2, 3, 6, 5), draw(2, 3, 6, 7)
    mask = torch.rand(2, 1, 4, 6) < 0.4
    mask[..., 0] = False
    ours, _ = attention.scaled_dot_product_attention(q, k, v, mask)
    assert_same_with_gradients(ours, F.scaled_dot_product_attention(q, k, v, ~mask), [q, k, v])


def test_fully_blocked_query_gives_zeros_and_true_gradients(attention):
    q, k, v = draw(2, 3), draw(3, 3), draw(3, 2)
    mask = torch.tensor([[True, True, True], [False, True, False]])
    output, weights = attention.scaled_dot_product_attention(q, k, v, mask)
    assert not output[0].any() and not weights[0].any()
    assert torch.autograd.gradcheck(attention.scaled_dot_product_attention, (q, k, v, mask))


def test_heads_are_runs_of_neighbours_and_merge_back(attention):
    x = draw(2, 5, 12)
    heads = attention.split_heads(x, 3)
    assert_close(heads[:, 1], x[..., 4:8])
    assert_close(attention.merge_heads(heads), x)


@pytest.mark.parametrize("cross", [False, True])
def test_multi_head_attention_equals_torchs(attention, cross):
    ours = attention.MultiHeadAttention(12, 3).double()
    theirs = torch.nn.MultiheadAttention(12, 3, batch_first=True).double()
    layers = [ours.q_proj, ours.k_proj, ours.v_proj]
    theirs.in_proj_weight.data = torch.cat([layer.weight.data for layer in layers])
    theirs.in_proj_bias.data = torch.cat([layer.bias.data for layer in layers])
    theirs.out_proj.load_state_dict(ours.out_proj.state_dict())
    x = draw(2, 4, 12)
    source = draw(2, 6, 12) if cross else x
    mask = attention.padding_mask(torch.tensor([3, 1]), source.shape[1])
    expected, _ = theirs(x, source, source, key_padding_mask=mask[:, 0, 0])
    assert_same_with_gradients(ours(x, source if cross else None, mask), expected, [x, source])


def test_attention_alone_cannot_see_order(attention):
    layer, x, order = attention.MultiHeadAttention(8, 2), torch.randn(1, 3, 8), [2, 0, 1]
    assert_close(layer(x[:, order]), layer(x)[:, order])


def test_sinusoidal_encoding_by_hand(positional):
    row = [math.sin(7), math.cos(7), math.sin(0.07), math.cos(0.07)]
    assert positional.sinusoidal_encoding(8, 4)[7].tolist() == pytest.approx(row, abs=1e-6)


def test_sinusoidal_encoding_equals_distilberts(positional):
    from transformers.models.distilbert.modeling_distilbert import create_sinusoidal_embeddings

    theirs = torch.empty(20, 12)
    create_sinusoidal_embeddings(20, 12, theirs)
    assert_close(positional.sinusoidal_encoding(20, 12), theirs)


def test_rope_equals_gptjs(positional):
    from transformers.models.gptj import modeling_gptj as gptj

    x, positions = torch.randn(2, 3, 4, 8), torch.tensor([5, 0, 19, 7])
    sin, cos = gptj.create_sinusoidal_positions(20, 8)[None, positions].chunk(2, dim=-1)
    theirs = gptj.apply_rotary_pos_emb(x.transpose(1, 2), sin, cos).transpose(1, 2)
    assert_close(positional.apply_rope(x, positions), theirs)


def test_rope_scores_depend_on_distance_alone(positional):
    q, k, positions = torch.randn(1, 1, 4, 8), torch.randn(1, 1, 4, 8), torch.tensor([0, 1, 4, 9])

    def scores(at):
        return positional.apply_rope(q, at, 50.0) @ positional.apply_rope(k, at, 50.0).mT

    assert_close(scores(positions), scores(positions + 11))
