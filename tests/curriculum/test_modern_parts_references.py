"""The modern parts' references against torch, transformers and hand-computed values."""

import pytest
import torch
import torch.nn.functional as F
from torch.testing import assert_close


@pytest.fixture
def parts(solution):
    torch.manual_seed(0)
    return solution("modern_parts", "modern_parts.py")


def draw(*shape):
    return torch.randn(*shape, dtype=torch.float64, requires_grad=True)


def assert_same_with_gradients(ours, theirs, inputs):
    assert_close(ours, theirs)
    upstream = torch.randn_like(ours)
    assert_close(*(torch.autograd.grad(each, inputs, upstream) for each in (ours, theirs)))


def test_rms_norm_equals_torchs(parts):
    x, weight = draw(2, 3, 5), draw(5)
    theirs = F.rms_norm(x, (5,), weight, 0.1)
    assert_same_with_gradients(parts.rms_norm(x, weight, 0.1), theirs, [x, weight])


def test_rms_norm_survives_large_float16_entries(parts):
    x = torch.tensor([300.0, -300.0]).half()
    assert_close(parts.rms_norm(x, torch.ones_like(x)), torch.tensor([1.0, -1.0]).half())


def test_swiglu_equals_llamas(parts):
    from transformers.models.llama.modeling_llama import LlamaConfig, LlamaMLP

    mlp = LlamaMLP(LlamaConfig(hidden_size=4, intermediate_size=6, num_attention_heads=2)).double()
    x, weights = draw(2, 3, 4), [f.weight.T for f in (mlp.gate_proj, mlp.up_proj, mlp.down_proj)]
    assert_same_with_gradients(parts.swiglu(x, *weights), mlp(x), [x, *mlp.parameters()])


def test_routing_by_hand(parts):
    weights, experts = parts.route_top_k(torch.tensor([2.0, 1.0, 6.0]).log(), 2)
    assert weights.tolist() == pytest.approx([0.75, 0.25])
    assert experts.tolist() == [2, 0]


def test_mixture_equals_mixtrals(parts):
    from transformers.models.mixtral.modeling_mixtral import MixtralConfig, MixtralSparseMoeBlock

    config = MixtralConfig(
        hidden_size=4,
        intermediate_size=6,
        num_attention_heads=2,
        num_local_experts=5,
        num_experts_per_tok=2,
        experts_implementation="eager",
    )
    block = MixtralSparseMoeBlock(config).eval()
    for parameter in block.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    experts = [
        lambda x, fused=fused, down=down: parts.swiglu(x, *fused.T.chunk(2, dim=1), down.T)
        for fused, down in zip(block.experts.gate_up_proj, block.experts.down_proj, strict=True)
    ]
    x = torch.randn(2, 3, 4, requires_grad=True)
    ours = parts.mixture_of_experts(x, block.gate.weight.T, experts, 2)
    assert_same_with_gradients(ours, block(x), [x, *block.parameters()])


@pytest.mark.parametrize("G", [1, 2, 6])
def test_grouped_queries_equal_torchs(parts, G):
    q, k, v = draw(2, 6, 3, 4), draw(2, G, 5, 4), draw(2, G, 5, 4)
    mask = torch.rand(3, 5) < 0.4
    mask[:, 0] = False
    theirs = F.scaled_dot_product_attention(q, k, v, ~mask, enable_gqa=True)
    assert_same_with_gradients(parts.grouped_query_attention(q, k, v, mask), theirs, [q, k, v])


@pytest.mark.parametrize("chunks", [[6], [1] * 6, [3, 1, 2], [1, 5]])
def test_any_chunking_equals_one_causal_pass(parts, chunks):
    qkv = [draw(2, 3, 6, 4) for _ in range(3)]
    outputs, cache = [], None
    for chunk in zip(*(each.split(chunks, dim=2) for each in qkv), strict=True):
        output, cache = parts.cached_attention(*chunk, cache)
        outputs.append(output)
    assert_close(cache, tuple(qkv[1:]))
    theirs = F.scaled_dot_product_attention(*qkv, is_causal=True)
    assert_same_with_gradients(torch.cat(outputs, dim=2), theirs, qkv)


@pytest.mark.parametrize("causal", [False, True])
@pytest.mark.parametrize("tile_size", [1, 3, 7, 10])
def test_tiled_attention_equals_torchs(parts, tile_size, causal):
    q, k, v = draw(2, 3, 5, 4), draw(2, 3, 7, 4), draw(2, 3, 7, 4)
    allowed = torch.ones(5, 7, dtype=torch.bool).tril(2) if causal else None
    theirs = F.scaled_dot_product_attention(q, k, v, allowed)
    assert_same_with_gradients(parts.tiled_attention(q, k, v, tile_size, causal), theirs, [q, k, v])
