"""How each published model's settings and weights map onto this assignment's classes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn

Weights = dict[str, Tensor]


@dataclass(frozen=True)
class Family:
    model_type: str
    default_weights: str
    auto_class: str  # the class of transformers that loads it
    file: str
    exercise: str
    # Each takes the config of transformers.
    sizes: Callable[[Any], dict[str, Any]]  # the fields of parts.Config
    needs: Callable[[Any], dict[str, Any]]  # the settings that our class has built in
    renames: dict[str, str]  # regular expressions, applied in order
    rearrange: Callable[[Weights, Any], Weights] = lambda weights, card: weights

    def convert(self, weights: Weights, card: Any) -> list[tuple[str, Tensor]]:
        """Return the weights under our names. Tied weights come once for each of their uses."""
        converted = []
        for name, weight in self.rearrange(dict(weights), card).items():
            for theirs, ours in self.renames.items():
                name = re.sub(theirs, ours, name)
            converted.append((name, weight))
        return converted


class BertWithWordHead(nn.Module):
    """Your Bert under the head that it was pretrained with, which names the word at each place."""

    def __init__(self, bert: nn.Module, c: Any) -> None:
        super().__init__()
        self.bert = bert
        self.dense = nn.Linear(c.d_model, c.d_model)
        self.norm = nn.LayerNorm(c.d_model, eps=c.eps)
        self.words = nn.Linear(c.d_model, c.vocab_size)

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.words(self.norm(nn.functional.gelu(self.dense(self.bert(*inputs)))))


def _stack_sizes(card: Any) -> dict[str, Any]:
    return {
        "d_model": card.hidden_size,
        "n_heads": card.num_attention_heads,
        "n_layers": card.num_hidden_layers,
    }


def _flatten_vit(weights: Weights, card: Any) -> Weights:
    """A convolution whose stride is its size is a linear layer on patches."""
    for name, axes in [
        ("cls_token", (0, 2)),
        ("position_embeddings", (0, 1)),
        ("patch_embeddings.projection.weight", (1, 3)),
    ]:
        weights[f"vit.embeddings.{name}"] = weights[f"vit.embeddings.{name}"].flatten(*axes)
    return weights


def _unfuse_gpt(weights: Weights, card: Any) -> Weights:
    """GPT-2 stores its linear layers as (in, out), with q, k and v side by side in one."""
    unfused = {}
    for name, weight in weights.items():
        if ".c_" in name and weight.ndim == 2:
            weight = weight.T
        if "c_attn" in name:
            for letter, third in zip("qkv", weight.chunk(3), strict=True):
                unfused[name.replace("c_attn", f"{letter}_proj")] = third
        else:
            unfused[name] = weight
    return unfused


def _pair_neighbours(weights: Weights, card: Any) -> Weights:
    """The published RoPE pairs feature i of a head with i + d / 2; ours pairs neighbours."""
    for name, weight in weights.items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            halves = weight.unflatten(0, (-1, 2, card.head_dim // 2))
            weights[name] = halves.transpose(1, 2).flatten(0, 2)
    return weights


def _drop_zero_bias(weights: Weights, card: Any) -> Weights:
    if not weights["final_logits_bias"].any():
        del weights["final_logits_bias"]
    return weights


BERT = Family(
    "bert",
    "google-bert/bert-base-uncased",
    "AutoModelForMaskedLM",
    "encoders.py",
    "Bert",
    sizes=lambda card: {
        **_stack_sizes(card),
        "vocab_size": card.vocab_size,
        "n_positions": card.max_position_embeddings,
        "n_segments": card.type_vocab_size,
        "d_ff": card.intermediate_size,
        "eps": card.layer_norm_eps,
    },
    needs=lambda card: {"hidden_act": "gelu", "is_decoder": False},
    renames={
        "embeddings.word_embeddings": "tokens",
        "embeddings.position_embeddings": "positions",
        "embeddings.token_type_embeddings": "segments",
        "embeddings.LayerNorm": "embedding_norm",
        "encoder.layer": "blocks",
        r"attention.self.([qkv])\w+": r"attn.\1_proj",
        "attention.output.dense": "attn.out_proj",
        "attention.output.LayerNorm": "attn_norm",
        "intermediate.dense": "ffn.up",
        "output.dense": "ffn.down",
        "output.LayerNorm": "ffn_norm",
        "cls.predictions.transform.dense": "dense",
        "cls.predictions.transform.LayerNorm": "norm",
        "cls.predictions(.decoder)?": "words",
    },
)
VIT = Family(
    "vit",
    "google/vit-base-patch16-224",
    "AutoModelForImageClassification",
    "encoders.py",
    "ViT",
    sizes=lambda card: {
        **_stack_sizes(card),
        "n_channels": card.num_channels,
        "patch_size": card.patch_size,
        "n_patches": (card.image_size // card.patch_size) ** 2,
        "n_classes": card.num_labels,
        "d_ff": card.intermediate_size,
        "eps": card.layer_norm_eps,
    },
    needs=lambda card: {"hidden_act": "gelu", "qkv_bias": True},
    renames={
        "vit.embeddings.cls_token": "class_token",
        "vit.embeddings.position_embeddings": "positions.weight",
        "vit.embeddings.patch_embeddings.projection": "patch_proj",
        "vit.layernorm": "final_norm",
        # The second spellings are those of older versions of transformers.
        "vit.(layers|encoder.layer)": "blocks",
        r"attention.(?:attention.)?([qkv])\w+": r"attn.\1_proj",
        "attention.(o_proj|output.dense)": "attn.out_proj",
        "mlp.fc1|intermediate.dense": "ffn.up",
        "mlp.fc2|output.dense": "ffn.down",
        "layernorm_before": "attn_norm",
        "layernorm_after": "ffn_norm",
        "classifier": "head",
    },
    rearrange=_flatten_vit,
)
GPT = Family(
    "gpt2",
    "distilbert/distilgpt2",
    "AutoModelForCausalLM",
    "decoders.py",
    "GPT",
    sizes=lambda card: {
        **_stack_sizes(card),
        "vocab_size": card.vocab_size,
        "n_positions": card.n_positions,
        "d_ff": card.n_inner or 4 * card.n_embd,
        "eps": card.layer_norm_epsilon,
    },
    needs=lambda card: {
        "activation_function": "gelu_new",
        "scale_attn_weights": True,
        "scale_attn_by_inverse_layer_idx": False,
    },
    renames={
        "transformer.wte|lm_head": "tokens",
        "transformer.wpe": "positions",
        "transformer.ln_f": "final_norm",
        "transformer.h": "blocks",
        "ln_1": "attn_norm",
        "attn.c_proj": "attn.out_proj",
        "ln_2": "ffn_norm",
        "mlp.c_fc": "ffn.up",
        "mlp.c_proj": "ffn.down",
    },
    rearrange=_unfuse_gpt,
)
LLAMA = Family(
    "llama",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "AutoModelForCausalLM",
    "decoders.py",
    "Llama",
    sizes=lambda card: {
        **_stack_sizes(card),
        "vocab_size": card.vocab_size,
        "n_positions": card.max_position_embeddings,
        "n_kv_heads": card.num_key_value_heads,
        "rope_base": card.rope_parameters["rope_theta"],
        "tied": card.tie_word_embeddings,
        "d_ff": card.intermediate_size,
        "eps": card.rms_norm_eps,
    },
    needs=lambda card: {
        "hidden_act": "silu",
        "attention_bias": False,
        "mlp_bias": False,
        "head_dim": card.hidden_size // card.num_attention_heads,
        "rope_parameters": card.rope_parameters | {"rope_type": "default"},
    },
    renames={
        "model.embed_tokens": "tokens",
        "model.norm": "final_norm",
        "lm_head": "head",
        "model.layers": "blocks",
        "self_attn": "attn",
        "o_proj": "out_proj",
        r"mlp.(\w+)_proj": r"ffn.\1",
        "input_layernorm": "attn_norm",
        "post_attention_layernorm": "ffn_norm",
    },
    rearrange=_pair_neighbours,
)
BART = Family(
    "bart",
    "facebook/bart-large-cnn",
    "AutoModelForSeq2SeqLM",
    "encoder_decoders.py",
    "Bart",
    sizes=lambda card: {
        **_stack_sizes(card),
        "vocab_size": card.vocab_size,
        "n_positions": card.max_position_embeddings,
        "n_layers": card.encoder_layers,
        "n_decoder_layers": card.decoder_layers,
        "d_ff": card.encoder_ffn_dim,
    },
    needs=lambda card: {
        "activation_function": "gelu",
        "scale_embedding": False,
        "decoder_attention_heads": card.encoder_attention_heads,
        "decoder_ffn_dim": card.encoder_ffn_dim,
    },
    renames={
        r"model.shared|model.\w+.embed_tokens|lm_head": "tokens",
        r"model.(\w+).embed_positions": r"\1_positions",
        r"model.(\w+).layernorm_embedding": r"\1_embedding_norm",
        r"model.(\w+).layers": r"\1_blocks",
        "self_attn_layer_norm": "attn_norm",
        "self_attn": "attn",
        "encoder_attn_layer_norm": "cross_norm",
        "encoder_attn": "cross_attn",
        "fc1": "ffn.up",
        "fc2": "ffn.down",
        "final_layer_norm": "ffn_norm",
    },
    rearrange=_drop_zero_bias,
)
T5 = Family(
    "t5",
    "google-t5/t5-small",
    "AutoModelForSeq2SeqLM",
    "encoder_decoders.py",
    "T5",
    sizes=lambda card: {
        **_stack_sizes(card),
        "vocab_size": card.vocab_size,
        "n_positions": 512,  # T5 has no limit of its own; this is the length it was trained on.
        "n_decoder_layers": card.num_decoder_layers,
        "n_buckets": card.relative_attention_num_buckets,
        "max_distance": card.relative_attention_max_distance,
        "d_ff": card.d_ff,
        "eps": card.layer_norm_epsilon,
    },
    needs=lambda card: {
        "feed_forward_proj": "relu",
        "d_kv": card.d_model // card.num_heads,
        "scale_decoder_outputs": True,
    },
    renames={
        r"shared|\w+.embed_tokens|lm_head": "tokens",
        ".block.0.layer.0.SelfAttention.relative_attention_bias": "_bias",
        r"\.final_layer_norm": "_final_norm",
        r"\.block": "_blocks",
        "layer.0.SelfAttention": "attn",
        "layer.0.layer_norm": "attn_norm",
        "layer.1.EncDecAttention": "cross_attn",
        r"(decoder_blocks.\d+).layer.1.layer_norm": r"\1.cross_norm",
        r"layer.\d.layer_norm": "ffn_norm",
        r"layer.\d.DenseReluDense.wi": "ffn.up",
        r"layer.\d.DenseReluDense.wo": "ffn.down",
        r"attn\.([qkv])\.": r"attn.\1_proj.",
        r"attn\.o\.": "attn.out_proj.",
    },
)
FAMILIES = {family.exercise.lower(): family for family in [BERT, VIT, GPT, LLAMA, BART, T5]}
