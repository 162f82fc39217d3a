"""Attention cannot see order until positions are added; and who may look at whom."""

import labkit
import torch
from labkit import _
from labtrain import start

D = 16
WORDS = ["나는", "배가", "너무", "고프다"]
SHUFFLE = torch.tensor([2, 0, 3, 1])
SOURCE = ["I", "am", "so", "very", "hungry"]


def main():
    attention = labkit.load("attention.py", "scaled_dot_product_attention", "causal_mask")
    positional = labkit.load("positional.py", "sinusoidal_encoding", "apply_rope")
    plt = labkit.pyplot()
    start()
    attend = attention.scaled_dot_product_attention
    W_q, W_k, W_v = torch.randn(3, D, D) / D**0.5
    words, source = torch.randn(1, 1, len(WORDS), D), torch.randn(1, 1, len(SOURCE), D)

    def plain(x):
        return attend(x @ W_q, x @ W_k, x @ W_v)[0]

    def sinusoidal(x):
        return plain(x + positional.sinusoidal_encoding(len(WORDS), D))

    def rope(x):
        q, k = (positional.apply_rope(x @ W, torch.arange(len(WORDS))) for W in (W_q, W_k))
        return attend(q, k, x @ W_v)[0]

    def change(layer):
        """How each word's output differs when the word stands elsewhere in the sentence."""
        after = layer(words[:, :, SHUFFLE])[:, :, SHUFFLE.argsort()]
        return (after - layer(words)).abs()[0, 0]

    def weights(x, context, mask=None):
        return attend(x @ W_q, context @ W_k, context @ W_v, mask)[1][0, 0]

    changes = {
        _("No positions"): change(plain),
        _("Sinusoidal positions"): change(sinusoidal),
        "RoPE": change(rope),
    }
    causal = attention.causal_mask(len(WORDS))
    maps = [
        (_("Encoder: every word"), WORDS, weights(words, words)),
        (_("Decoder: no later word"), WORDS, weights(words, words, causal)),
        (_("Encoder-decoder: the other sentence"), SOURCE, weights(words, source)),
    ]

    figure = plt.figure(figsize=(11, 7))
    top, bottom = figure.subfigures(2, height_ratios=[2, 3])
    top.suptitle(_("How each word's output changes when the sentence is shuffled"))
    print(" ".join(WORDS), "->", " ".join(WORDS[i] for i in SHUFFLE))
    print(_("The largest change in a word's output:"))
    largest = max(values.max() for values in changes.values())
    for axes, (name, values) in zip(top.subplots(1, 3), changes.items(), strict=True):
        print(f"  {values.max():.3f}  {name}")
        image = axes.imshow(values, cmap="Reds", vmin=0, vmax=largest, aspect="auto")
        axes.set(title=name, xlabel=_("Feature"), xticks=range(0, D, 4))
        axes.set_yticks(range(len(WORDS)), WORDS)
    top.colorbar(image, ax=top.axes)

    bottom.suptitle(_("What a word may look at, with untrained weights"))
    for axes, (name, keys, values) in zip(bottom.subplots(1, 3), maps, strict=True):
        axes.set_facecolor("0.75")  # Shows through where a weight is exactly 0.
        values = values.masked_fill(values == 0, torch.nan)
        image = axes.imshow(values, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        axes.set(title=name, xlabel=_("Key"), ylabel=_("Query"))
        axes.set_xticks(range(len(keys)), keys)
        axes.set_yticks(range(len(WORDS)), WORDS)
    bottom.colorbar(image, ax=bottom.axes, label=_("Attention weight (grey is blocked)"))
    labkit.save(figure, "order")


if __name__ == "__main__":
    labkit.run(main)
