"""Run published weights in your own classes, and check them against transformers.

python labs/real_models.py gpt "Once upon a time"
python labs/real_models.py vit my_photo.jpg
python labs/real_models.py llama --weights path/to/folder
"""

import argparse
import math
import sys
from typing import Any

import labkit
import loading
import tasks
import torch
from comparing import LIMIT, Difference, compare, difference
from labkit import _
from published import BERT, FAMILIES, LLAMA, VIT, Family
from torch import Tensor, nn


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=_("Run published weights in your own classes."))
    parser.add_argument("model", choices=FAMILIES, type=str.lower)
    parser.add_argument("input", nargs="?", help=_("a text in quotes, or for vit a picture file"))
    parser.add_argument("--weights", help=_("a name on the Hugging Face hub, or a folder"))
    parser.add_argument("--tokens", type=int, default=50, help=_("the most tokens to write"))
    arguments = parser.parse_intermixed_args()
    if arguments.tokens < 1:
        parser.error(_("--tokens must be at least 1."))
    return arguments


def check(family: Family, ours: nn.Module, theirs: Any, x: Tensor) -> list[Difference]:
    """Compare the two models on the tokens or pixels x."""
    if theirs.config.is_encoder_decoder:
        # Any target will do for a comparison, so it is a start token and a piece of the source.
        start = torch.tensor([tasks.first_tokens(theirs.generation_config)])
        target = torch.cat([start, x[:, 1:12]], dim=1)
        return compare(
            ours,
            lambda: ours(x, target),
            theirs,
            lambda: theirs(x, decoder_input_ids=target).logits,
        )
    if family is not LLAMA:
        return compare(ours, lambda: ours(x), theirs, lambda: theirs(x).logits)
    differences = compare(ours, lambda: ours(x)[0], theirs, lambda: theirs(x).logits)
    pieces, caches = [], None
    for piece in x.chunk(3, dim=1):
        logits, caches = ours(piece, caches)
        pieces.append(logits)
    return [*differences, difference("logits (caches)", torch.cat(pieces, 1), theirs(x).logits)]


def draw(
    title: str, differences: list[Difference], answer: tasks.Answer | None, picture: Any
) -> Any:
    plt = labkit.pyplot()
    plt.rcParams["text.parse_math"] = False  # A token may be a dollar sign.
    widths = {"picture": 3 if picture else 0, "answer": 4 if answer else 0, "layers": 7}
    widths = {panel: width for panel, width in widths.items() if width}
    figure, axes = plt.subplot_mosaic(
        [list(widths)], width_ratios=list(widths.values()), figsize=(sum(widths.values()), 4.8)
    )
    figure.suptitle(title)
    if picture:
        axes["picture"].imshow(picture)
        axes["picture"].set_axis_off()
    if answer:
        bars = axes["answer"].barh(range(len(answer.bars)), [p for word, p in answer.bars])
        axes["answer"].bar_label(bars, fmt="%.3f", padding=2, fontsize=8)
        words = [word.replace("\n", "\\n").strip() for word, p in answer.bars]
        axes["answer"].set_yticks(range(len(words)), words)
        axes["answer"].set(title=answer.bars_title, xlim=(0, 1.15))
        axes["answer"].invert_yaxis()
    layers = axes["layers"]
    # Equal layers sit on the floor of the plot, and those that cannot be compared on its ceiling.
    sizes = [min(max(d.relative, 1e-9), 10) if d.relative < math.inf else 10 for d in differences]
    colours = ["tab:red" if d.too_large else "tab:green" for d in differences]
    layers.scatter(range(len(sizes)), sizes, c=colours)
    layers.axhline(LIMIT, color="grey", linestyle="--", label=_("rounding stays below this line"))
    layers.set_xticks(range(len(sizes)), [d.layer for d in differences], rotation=90, fontsize=8)
    layers.set(title=_("Relative difference from transformers"), yscale="log", ylim=(3e-10, 30))
    layers.yaxis.set_major_formatter("{x:.0e}")
    layers.legend()
    return figure


def mismatch(differences: list[Difference]) -> str:
    first = next(d for d in differences if d.too_large)
    if math.isinf(first.absolute):
        message = _("The first layer that differs is {layer}: it never ran, or has another shape.")
    else:
        message = _("The first layer that differs is {layer}, by up to {gap:.2g}.")
    advice = _(
        "Look at that layer and at what you pass to it. Run pytest: it may name the mistake."
    )
    return f"{message.format(layer=first.layer, gap=first.absolute)}\n{advice}"


@torch.no_grad()
def main() -> None:
    arguments = read_arguments()
    family = FAMILIES[arguments.model]
    weights = arguments.weights or family.default_weights
    loading.try_toy(family)
    labkit.require("matplotlib")
    picture = tasks.read_picture(arguments.input) if family is VIT else None

    card = loading.fetch_card(family, weights)
    sizes = family.sizes(card)
    preprocessor = loading.fetch_preprocessor(family, weights)
    if picture:
        x = preprocessor(picture, return_tensors="pt")["pixel_values"]
    else:
        text = tasks.EXAMPLES[family.model_type] if arguments.input is None else arguments.input
        x = tasks.tokenize(text, preprocessor, family.model_type, sizes["n_positions"])
    theirs, ours = loading.fetch_model(family, weights), loading.build(family, sizes)
    loading.load_strictly(ours, family.convert(theirs.state_dict(), card))
    count = sum(parameter.numel() for parameter in theirs.parameters())
    message = _("Loaded the {count:,} parameters of {weights} into your {exercise}.")
    print(message.format(count=count, weights=weights, exercise=family.exercise))

    differences = check(family, ours, theirs, x)
    logits = [d for d in differences if d.layer.startswith("logits")]
    if any(d.too_large for d in logits):
        labkit.save(draw(weights, differences, None, picture), arguments.model)
        sys.exit(mismatch(differences))
    message = _("Your logits match those of transformers. The largest difference is {gap:.1e}.")
    print(message.format(gap=max(d.absolute for d in logits)), flush=True)

    # Right code may run its blocks one token at a time, and then their states cannot be compared.
    differences = [d for d in differences if math.isfinite(d.absolute)]
    if family is VIT:
        answer = tasks.label_picture(ours, x, card.id2label)
    elif family is BERT:
        answer = tasks.fill_blank(ours, x, preprocessor)
    else:
        settings = theirs.generation_config
        given = len(tasks.first_tokens(settings)) if card.is_encoder_decoder else x.shape[1]
        length = min(given + arguments.tokens, sizes["n_positions"])
        answer = tasks.write(ours, family.model_type, x, preprocessor, settings, length)
    print(f"\n{answer.text}\n")
    labkit.save(draw(weights, differences, answer, picture), arguments.model)


if __name__ == "__main__":
    labkit.run(main)
