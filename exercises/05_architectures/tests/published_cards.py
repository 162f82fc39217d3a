"""The sizes of published models, in the keys of config.json, and cards with random sizes."""

BERT_BASE = {
    "model_type": "bert",
    "vocab_size": 30522,
    "max_position_embeddings": 512,
    "type_vocab_size": 2,
    "hidden_size": 768,
    "intermediate_size": 3072,
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
}
GPT2 = {
    "model_type": "gpt2",
    "vocab_size": 50257,
    "n_positions": 1024,
    "n_embd": 768,
    "n_layer": 12,
    "n_head": 12,
}
# GPT-3 has no published config.json. These are its sizes, in GPT-2's keys.
GPT3 = GPT2 | {"n_positions": 2048, "n_embd": 12288, "n_layer": 96, "n_head": 96, "n_inner": None}
LLAMA_7B = {
    "model_type": "llama",
    "vocab_size": 32000,
    "max_position_embeddings": 2048,
    "hidden_size": 4096,
    "intermediate_size": 11008,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
}
SMOLLM2_135M = {
    "model_type": "llama",
    "vocab_size": 49152,
    "max_position_embeddings": 8192,
    "hidden_size": 576,
    "intermediate_size": 1536,
    "num_hidden_layers": 30,
    "num_attention_heads": 9,
    "num_key_value_heads": 3,
    "tie_word_embeddings": True,
}
VIT_BASE = {"model_type": "vit", "hidden_size": 768, "num_attention_heads": 12, "patch_size": 16}
BART_LARGE = {"model_type": "bart", "d_model": 1024, "encoder_attention_heads": 16}
T5_SMALL = {"model_type": "t5", "d_model": 512, "num_heads": 8}
NOT_SET = {"num_key_value_heads": None, "head_dim": None, "tie_word_embeddings": None}
# Keys of published cards that settle nothing here.
OTHER_KEYS = {"is_decoder": True, "multi_query": True, "rope_theta": 1e4, "layer_norm_eps": 1e-5}
MISSING = "missing"


def resized(rng, card, **changes):
    """The card with random sizes: 6 heads, and a d_ff that is never 4 * D."""
    D, d_ff, L = 12 * rng.integer(2, 9), 2 * rng.integer(20, 99) + 1, rng.integer(2, 9)
    sizes = {"hidden_size": D, "intermediate_size": d_ff, "num_hidden_layers": L}
    sizes |= {"n_embd": D, "n_layer": L, "n_head": 6, "num_attention_heads": 6}
    sizes |= {"vocab_size": rng.integer(500, 999), "type_vocab_size": rng.integer(3, 9)}
    sizes |= {"n_positions": rng.integer(10, 99), "max_position_embeddings": rng.integer(10, 99)}
    return {key: sizes.get(key, value) for key, value in card.items()} | changes


def present(**keys):
    return {key: value for key, value in keys.items() if value != MISSING}


def decoder_cards(N, d, L, G, head_dim):
    """Cards of GPT and LLaMA with only their heads, width and blocks."""
    gpt2 = {"model_type": "gpt2", "n_embd": N * d, "n_layer": L, "n_head": N}
    D = N * d + isinstance(head_dim, int)  # With head_dim, N need not divide D.
    llama = {"model_type": "llama", "hidden_size": D, "num_hidden_layers": L}
    return gpt2, llama | present(num_attention_heads=N, num_key_value_heads=G, head_dim=head_dim)
