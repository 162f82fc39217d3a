"""What each model is asked to do. Only your model runs here."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import labkit
import torch
from labkit import _
from torch import Tensor, nn

# The published models know English, so these are not translated.
EXAMPLES = {
    "bert": "The machine stopped because it ran out of [MASK].",
    "gpt2": "The delivery was late on Tuesday because",
    "llama": "The capital of South Korea is",
    "t5": "translate English to German: Please check the order.",
    "bart": (
        "A car parts factory in Ulsan stopped its main production line for six hours on Tuesday "
        "after a sensor picked up unusual vibration in a cooling pump. Engineers opened the pump "
        "and found a cracked bearing, which they replaced the same afternoon. The company said "
        "that nobody was hurt and that all orders would still be delivered on time. The sensor "
        "was installed last spring as part of a trial. Managers believe that without it the pump "
        "would have failed within days and closed the plant for a week. They now plan to fit "
        "sensors to every machine in the factory by the end of next year."
    ),
}


@dataclass
class Answer:
    text: str
    bars: list[tuple[str, float]]  # (word or label, its probability)
    bars_title: str


def read_picture(path: str | None) -> Any:
    images = labkit.require("PIL.Image", "pillow")
    path = path or labkit.require("matplotlib.cbook").get_sample_data("grace_hopper.jpg", False)
    try:
        with images.open(path) as picture:
            # Phones store a picture on its side, with a note that says which way is up.
            return labkit.require("PIL.ImageOps", "pillow").exif_transpose(picture).convert("RGB")
    except OSError as error:
        message = _("Could not read {path} as a picture: {reason}")
        sys.exit(message.format(path=path, reason=error))


def tokenize(text: str, tokenizer: Any, model_type: str, n_positions: int) -> Tensor:
    ids = torch.tensor([tokenizer(text)["input_ids"]])
    if not text.strip() or not 0 < ids.shape[1] <= n_positions:
        message = _("Give a text of 1 to {limit} tokens; this one has {count}.")
        sys.exit(message.format(limit=n_positions, count=ids.shape[1] if text.strip() else 0))
    if model_type == "bert" and (ids == tokenizer.mask_token_id).sum() != 1:
        message = _("Write {blank} once in the text, in place of the word to guess.")
        sys.exit(message.format(blank=tokenizer.mask_token))
    return ids


def best_guesses(logits: Tensor, name: Callable[[int], str]) -> list[tuple[str, float]]:
    best = logits.softmax(dim=-1).topk(min(5, len(logits)))
    return [(name(i), p) for i, p in zip(best.indices.tolist(), best.values.tolist(), strict=True)]


def fill_blank(model: nn.Module, ids: Tensor, tokenizer: Any) -> Answer:
    logits = model(ids)[ids == tokenizer.mask_token_id][0]
    filled = ids[0].where(ids[0] != tokenizer.mask_token_id, logits.argmax())
    bars = best_guesses(logits, tokenizer.decode)
    return Answer(tokenizer.decode(filled, skip_special_tokens=True), bars, _("Best guesses"))


def label_picture(model: nn.Module, pixels: Tensor, labels: dict[int, str]) -> Answer:
    bars = best_guesses(model(pixels)[0], lambda i: labels[i].partition(",")[0])
    return Answer(bars[0][0], bars, _("Best guesses"))


def first_tokens(settings: Any) -> list[int]:
    """The tokens that a published encoder-decoder expects its target to begin with."""
    tokens = settings.decoder_start_token_id, settings.forced_bos_token_id
    return [token for token in tokens if token is not None]


def write(
    model: nn.Module, model_type: str, ids: Tensor, tokenizer: Any, settings: Any, length: int
) -> Answer:
    """Write the most likely token, again and again, until the text ends or has length tokens."""
    reads_source = model_type in ("bart", "t5")
    memory, caches = model.encode(ids) if reads_source else None, None
    text = first_tokens(settings) if reads_source else ids[0].tolist()
    ends = settings.eos_token_id
    ends = ends if isinstance(ends, list) else [ends]
    bars = []
    while len(text) < length:
        if reads_source:
            logits = model.decode(torch.tensor([text]), memory)
        elif model_type == "llama":
            logits, caches = model(torch.tensor([text if caches is None else text[-1:]]), caches)
        else:
            logits = model(torch.tensor([text]))
        if settings.forced_bos_token_id is not None:  # Or BART writes its start mark many times.
            logits[0, -1, settings.forced_bos_token_id] = -torch.inf
        probability, token = logits[0, -1].softmax(dim=-1).max(dim=-1)
        if token.item() in ends:
            break
        text.append(token.item())
        bars.append((tokenizer.decode(token), probability.item()))
    title = _("Probability of each token written")
    return Answer(tokenizer.decode(text, skip_special_tokens=True).strip(), bars[:16], title)
