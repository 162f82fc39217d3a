"""The reference models against transformers, on small random weights and at published sizes."""

import runpy
from pathlib import Path

import pytest
import torch
import transformers
from transformers.models.t5.modeling_t5 import T5Attention

EXERCISES = Path(__file__).parents[2] / "exercises" / "05_architectures"
PUBLISHED = runpy.run_path(str(EXERCISES / "labs" / "published.py"))
CARDS = runpy.run_path(str(EXERCISES / "tests" / "published_cards.py"))

STACK = {"hidden_size": 12, "num_attention_heads": 3, "num_hidden_layers": 2}
TEXT = {"vocab_size": 17, "max_position_embeddings": 9, "bos_token_id": 0, "eos_token_id": 2}
SMALL = {
    "bert": STACK | TEXT | {"intermediate_size": 10, "type_vocab_size": 3, "pad_token_id": None},
    "vit": STACK | {"intermediate_size": 10, "image_size": 6, "patch_size": 2, "num_labels": 5},
    "gpt": STACK | TEXT | {"n_inner": 10},
    "llama": TEXT
    | {"hidden_size": 24, "num_attention_heads": 6, "num_key_value_heads": 2}
    | {"num_hidden_layers": 2, "intermediate_size": 10, "rope_theta": 50.0},
    "bart": TEXT
    | {"d_model": 12, "encoder_attention_heads": 3, "decoder_attention_heads": 3}
    | {"encoder_layers": 2, "decoder_layers": 3, "encoder_ffn_dim": 10, "decoder_ffn_dim": 10},
    "t5": {"vocab_size": 17, "d_model": 12, "num_heads": 3, "d_kv": 4, "d_ff": 10}
    | {"num_layers": 2, "num_decoder_layers": 3}
    | {"relative_attention_num_buckets": 8, "relative_attention_max_distance": 5},
}
IDS = torch.tensor([[5, 3, 16, 7, 0, 9, 4], [8, 8, 2, 11, 6, 1, 1]])
PADDING = torch.arange(7) >= torch.tensor([[7], [4]])
SEGMENTS = torch.tensor([[0, 0, 1, 1, 1, 2, 2], [0, 1, 1, 1, 0, 0, 0]])


@pytest.fixture
def build(solution):
    def model(name, card, exercise=None):
        family = PUBLISHED["FAMILIES"][name]
        c = solution("architectures", "parts.py").Config(**family.sizes(card))
        c.n_classes = card.num_labels
        return getattr(solution("architectures", family.file), exercise or family.exercise)(c), c

    return model


def random_model(name, auto_class=None, **changes):
    family = PUBLISHED["FAMILIES"][name]
    card = transformers.AutoConfig.for_model(family.model_type, **SMALL[name] | changes)
    torch.manual_seed(0)
    model = getattr(transformers, auto_class or family.auto_class).from_config(card).eval()
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.4)
    return model


def converted(name, theirs):
    return dict(PUBLISHED["FAMILIES"][name].convert(theirs.state_dict(), theirs.config))


@pytest.fixture
def pair(build):
    def both(name, **changes):
        theirs = random_model(name, **changes)
        ours, c = build(name, theirs.config)
        if name == "bert":
            ours = PUBLISHED["BertWithWordHead"](ours, c)
        ours.load_state_dict(converted(name, theirs), strict=True)
        return ours, theirs

    return both


def assert_same(ours, theirs):
    torch.testing.assert_close(ours, theirs, atol=2e-5, rtol=1e-5)


def test_bert(pair):
    ours, theirs = pair("bert")
    assert_same(ours(IDS), theirs(IDS).logits)
    expected = theirs(IDS, attention_mask=~PADDING, token_type_ids=SEGMENTS).logits
    assert_same(ours(IDS, PADDING, SEGMENTS), expected)


def test_bert_classifier(build):
    theirs = random_model("bert", "AutoModelForSequenceClassification", num_labels=4)
    ours, _ = build("bert", theirs.config, "BertClassifier")
    ours.load_state_dict(
        {
            name.replace("bert.pooler.dense", "pooler").replace("classifier", "head"): weight
            for name, weight in converted("bert", theirs).items()
        }
    )
    expected = theirs(IDS, attention_mask=~PADDING, token_type_ids=SEGMENTS).logits
    assert_same(ours(IDS, PADDING, SEGMENTS), expected)


def test_vit(pair):
    ours, theirs = pair("vit")
    images = torch.randn(2, 3, 6, 6)
    assert_same(ours(images), theirs(images).logits)


def test_patchify_is_unfold(solution):
    images = torch.arange(2 * 3 * 4 * 6.0).reshape(2, 3, 4, 6)
    expected = torch.nn.functional.unfold(images, 2, stride=2).mT
    assert torch.equal(solution("architectures", "encoders.py").patchify(images, 2), expected)


def test_gpt_and_the_gradient_of_its_tied_table(pair):
    ours, theirs = pair("gpt")
    logits, expected = ours(IDS), theirs(IDS).logits
    assert_same(logits, expected)
    upstream = torch.randn_like(logits)
    (logits * upstream).sum().backward()
    (expected * upstream).sum().backward()
    assert_same(ours.tokens.weight.grad, theirs.transformer.wte.weight.grad)


@pytest.mark.parametrize("tied, n_kv_heads", [(False, 2), (True, 1), (False, 6)])
def test_llama_whole_and_in_pieces(pair, tied, n_kv_heads):
    ours, theirs = pair("llama", tie_word_embeddings=tied, num_key_value_heads=n_kv_heads)
    expected = theirs(IDS).logits
    assert_same(ours(IDS)[0], expected)
    pieces, caches = [], None
    for piece in IDS.split([3, 1, 3], dim=1):
        logits, caches = ours(piece, caches)
        pieces.append(logits)
    assert_same(torch.cat(pieces, dim=1), expected)


@pytest.mark.parametrize("name", ["bart", "t5"])
def test_encoder_decoders(pair, name):
    ours, theirs = pair(name)
    target = IDS.flip(0)[:, :6]
    assert_same(ours(IDS, target), theirs(IDS, decoder_input_ids=target).logits)
    expected = theirs(IDS, attention_mask=~PADDING, decoder_input_ids=target).logits
    assert_same(ours(IDS, target, PADDING), expected)


@pytest.mark.parametrize("bidirectional", [True, False])
@pytest.mark.parametrize("sizes", [(32, 128), (8, 5), (12, 19), (4, 3)])
def test_relative_buckets(solution, bidirectional, sizes):
    relative_buckets = solution("architectures", "encoder_decoders.py").relative_buckets
    offsets = torch.arange(-300, 301)
    expected = T5Attention._relative_position_bucket(offsets, bidirectional, *sizes)
    assert torch.equal(relative_buckets(offsets, bidirectional, *sizes), expected)


def size(model):
    return sum(parameter.numel() for parameter in model.parameters())


@pytest.mark.parametrize(
    "card",
    [
        *(CARDS[name] for name in ["BERT_BASE", "GPT2", "GPT3", "LLAMA_7B", "SMOLLM2_135M"]),
        CARDS["GPT2"] | {"n_inner": 1000},
        CARDS["SMOLLM2_135M"] | {"head_dim": 128, "tie_word_embeddings": False},
    ],
)
def test_count_parameters(solution, card):
    config = transformers.AutoConfig.for_model(**card)
    with torch.device("meta"):
        if card["model_type"] == "bert":
            model = transformers.BertModel(config, add_pooling_layer=False)
        else:
            model = transformers.AutoModelForCausalLM.from_config(config)
    assert solution("architectures", "model_cards.py").count_parameters(card) == size(model)


@pytest.mark.parametrize(
    "name, card, auto_class, exercise",
    [
        ("bert", CARDS["BERT_BASE"], "AutoModelForSequenceClassification", "BertClassifier"),
        ("vit", CARDS["VIT_BASE"], "AutoModelForImageClassification", "ViT"),
        ("gpt", CARDS["GPT2"], "AutoModelForCausalLM", "GPT"),
        ("llama", CARDS["LLAMA_7B"], "AutoModelForCausalLM", "Llama"),
        ("llama", CARDS["SMOLLM2_135M"], "AutoModelForCausalLM", "Llama"),
        ("bart", CARDS["BART_LARGE"], "AutoModelForSeq2SeqLM", "Bart"),
        ("t5", CARDS["T5_SMALL"], "AutoModelForSeq2SeqLM", "T5"),
    ],
)
def test_constructors_have_the_published_sizes(build, name, card, auto_class, exercise):
    config = transformers.AutoConfig.for_model(**card)
    with torch.device("meta"):
        ours, _ = build(name, config, exercise)
        theirs = getattr(transformers, auto_class).from_config(config)
    assert size(ours) == size(theirs)


@pytest.mark.parametrize("name, changes", [("gpt", {}), ("llama", {}), ("llama", {"head_dim": 10})])
def test_cache_bytes_is_the_size_of_a_real_cache(solution, name, changes):
    model = random_model(name, **changes)
    cache = model(IDS, use_cache=True).past_key_values
    expected = sum(layer.keys.nbytes + layer.values.nbytes for layer in cache.layers)
    cache_bytes = solution("architectures", "model_cards.py").cache_bytes
    assert cache_bytes(model.config.to_dict(), 7, batch_size=2, bytes_per_number=4) == expected


@pytest.mark.parametrize("name", SMALL)
def test_read_card_describes_what_the_constructor_builds(solution, build, name):
    config = random_model(name).config
    model, _ = build(name, config)
    parts = {type(module).__name__ for module in model.modules()}
    layers = " ".join(dict(model.named_children()))
    post_norm = any(getattr(module, "post_norm", False) for module in model.modules())
    is_decoder = type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING and name != "bert"
    family = "decoder" if is_decoder else "encoder"
    assert solution("architectures", "model_cards.py").read_card(config.to_dict()) == (
        "encoder-decoder" if config.is_encoder_decoder else family,
        "learned" if "positions" in layers else "relative" if "bias" in layers else "rotary",
        "rms" if "RMSNorm" in parts else "layer",
        "post" if post_norm else "pre",
        "grouped-query" if name == "llama" else "multi-head",
    )
