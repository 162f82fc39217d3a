"""The reference solutions of `transformer_block` against torch's own functions and layers."""

import runpy
from pathlib import Path

import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch.testing import assert_close

B, T, S, D, N, H = 2, 5, 4, 6, 3, 7
TORCH_OPTIONS = {"dropout": 0.3, "activation": "gelu", "batch_first": True, "dtype": torch.float64}
TORCH_NAMES = {
    "attn": "self_attn",
    "cross_attn": "multihead_attn",
    "ffn.0": "linear1",
    "ffn.3": "linear2",
}
STAND_INS = Path(__file__).parents[2] / "exercises/03_transformer_block/tests/stand_ins.py"
predictable_dropout = runpy.run_path(str(STAND_INS))["predictable_dropout"]


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


@pytest.fixture
def layers(solution):
    return solution("transformer_block", "layers.py")


@pytest.fixture
def blocks(solution):
    return solution("transformer_block", "transformer_block.py")


def normal(*shape):
    return torch.randn(shape, dtype=torch.float64)


def share_random_weights(block, layer):
    weights = {}
    for name, parameter in block.double().named_parameters():
        nn.init.normal_(parameter, std=0.4)
        ours = next((prefix for prefix in TORCH_NAMES if name.startswith(prefix)), "")
        weights[TORCH_NAMES.get(ours, "") + name.removeprefix(ours)] = parameter
    layer.load_state_dict(weights)


@pytest.mark.parametrize("scale, options", [(1, {}), (1e-3, {}), (1, {"eps": 0.5})])
def test_layer_norm_matches_torch(layers, scale, options):
    x, weight, bias = normal(B, T, D) * scale, normal(D), normal(D)
    expected = F.layer_norm(x, [D], weight, bias, **options)
    assert_close(layers.layer_norm(x, weight, bias, **options), expected)


def test_gelu_matches_torch(layers):
    x = torch.linspace(-8, 8, 65, dtype=torch.float64)
    assert_close(layers.gelu(x), F.gelu(x))


def test_feed_forward_matches_torch(layers):
    first, second, x = nn.Linear(D, H).double(), nn.Linear(H, D).double(), normal(B, T, D)
    output = layers.feed_forward(x, first.weight.T, first.bias, second.weight.T, second.bias)
    assert_close(output, second(F.gelu(first(x))))


@pytest.mark.parametrize("p, training", [(0.0, True), (0.2, True), (0.9, True), (0.2, False)])
def test_dropout_has_the_values_and_the_rate_of_torch(layers, p, training):
    x = torch.ones(100_000)
    ours, theirs = layers.dropout(x, p, training), F.dropout(x, p, training)
    assert_close(ours.unique(), theirs.unique())
    assert ours.count_nonzero().item() == pytest.approx(theirs.count_nonzero().item(), abs=1000)


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("name, norm_first", [("TransformerBlock", True), ("PostNormBlock", False)])
def test_self_attention_blocks_match_torch(blocks, name, norm_first, training):
    block = getattr(blocks, name)(D, N, H, 0.3).train(training)
    layer = nn.TransformerEncoderLayer(D, N, H, norm_first=norm_first, **TORCH_OPTIONS)
    share_random_weights(block, layer.train(training))
    x, mask = normal(B, T, D), (torch.rand(T, T) < 0.5).fill_diagonal_(False)
    with predictable_dropout():
        assert_close(block(x), layer(x))
        assert_close(block(x, mask), layer(x, mask))


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("padding", [None, torch.arange(S) >= torch.tensor([[2], [3]])])
def test_decoder_block_matches_torch(blocks, padding, training):
    block = blocks.DecoderBlock(D, N, H, 0.3).train(training)
    layer = nn.TransformerDecoderLayer(D, N, H, norm_first=True, **TORCH_OPTIONS)
    share_random_weights(block, layer.train(training))
    x, memory = normal(B, T, D), normal(B, S, D)
    causal = nn.Transformer.generate_square_subsequent_mask(T, dtype=torch.float64)
    with predictable_dropout():
        expected = layer(x, memory, tgt_mask=causal, memory_key_padding_mask=padding)
        assert_close(block(x, memory, padding), expected)


def test_the_stand_in_reaches_both_paths_of_attention():
    attention, x = nn.MultiheadAttention(D, N, dropout=0.3).double(), normal(T, B, D)
    with predictable_dropout():
        with_weights, without = (attention(x, x, x, need_weights=flag)[0] for flag in (True, False))
    assert_close(with_weights, without)
    assert not torch.allclose(without, attention.eval()(x, x, x)[0], atol=1e-3)


def test_torch_gets_its_dropout_back_after_an_error():
    with pytest.raises(ZeroDivisionError), predictable_dropout():
        assert F.dropout(torch.ones(100), 0.5).all()
        raise ZeroDivisionError
    assert F.dropout(torch.ones(100), 0.5).unique().tolist() == [0, 2]
