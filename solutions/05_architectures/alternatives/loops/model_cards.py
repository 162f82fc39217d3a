from typing import Any

Card = dict[str, Any]


def read_card(card: Card) -> tuple[str, str, str, str, str]:
    kind = card["model_type"]
    family = "encoder-decoder"
    if kind in ("bert", "vit"):
        family = "encoder"
    elif kind in ("gpt2", "llama"):
        family = "decoder"
    shared = card.get("num_key_value_heads") if kind == "llama" else None
    if shared is None or shared == card["num_attention_heads"]:
        attention = "multi-head"
    else:
        attention = "grouped-query" if shared > 1 else "multi-query"
    positions = {"llama": "rotary", "t5": "relative"}.get(kind, "learned")
    norm = "layer" if positions == "learned" else "rms"
    return family, positions, norm, "post" if kind.startswith("b") else "pre", attention


def count_parameters(card: Card) -> int:
    given = {key: value for key, value in card.items() if value is not None}
    width = given.get("hidden_size", given.get("n_embd"))
    inner = given.get("intermediate_size", given.get("n_inner", 4 * width))
    outside = [given["vocab_size"] * width]
    if given["model_type"] == "llama":
        heads = given["num_attention_heads"]
        head_width = given.get("head_dim", width // heads)
        shared = given.get("num_key_value_heads", heads)
        inside = [width * head_width * n for n in (heads, shared, shared, heads)]
        inside += [width * inner] * 3 + [width] * 2
        outside *= 1 if given.get("tie_word_embeddings", False) else 2
        outside += [width]
    else:
        linears = [(width, width)] * 4 + [(width, inner), (inner, width)]
        inside = [(a + 1) * b for a, b in linears] + [width] * 4
        keys = ["n_positions", "max_position_embeddings", "type_vocab_size"]
        outside += [given.get(key, 0) * width for key in keys] + [width] * 2
    return sum(outside + inside * given.get("num_hidden_layers", given.get("n_layer")))


def cache_bytes(card: Card, n_tokens: int, batch_size: int = 1, bytes_per_number: int = 2) -> int:
    given = {key: value for key, value in card.items() if value is not None}
    heads = given.get("num_attention_heads", given.get("n_head"))
    head_width = given.get("head_dim", given.get("hidden_size", given.get("n_embd")) // heads)
    numbers = 0
    for _block in range(given.get("num_hidden_layers", given.get("n_layer"))):
        for _tensor in ("keys", "values"):
            numbers += batch_size * given.get("num_key_value_heads", heads) * n_tokens * head_width
    return numbers * bytes_per_number
