"""Fetches a published model, and copies every one of its weights into your class."""

import sys
from typing import Any

import labkit
import torch
from labkit import _
from published import BERT, VIT, BertWithWordHead, Family
from torch import Tensor, nn


def fetch(auto_class: str, weights: str, **options: Any) -> Any:
    """Load one thing with transformers, from a folder or by its name on the Hugging Face hub."""
    transformers = labkit.require("transformers")
    if int(transformers.__version__.partition(".")[0]) < 5:
        message = _("This lab needs transformers 5 or later. Run: {command}")
        sys.exit(message.format(command="python -m pip install --upgrade transformers"))
    transformers.logging.set_verbosity_error()
    try:
        return getattr(transformers, auto_class).from_pretrained(weights, **options)
    except (OSError, ValueError, labkit.require("safetensors").SafetensorError) as error:
        message = _(
            "Could not load {weights}. Check the name and your connection, or give --weights a "
            "folder with config.json, the weights and the tokenizer. transformers says: {reason}"
        )
        sys.exit(message.format(weights=weights, reason=str(error).strip().partition("\n")[0]))


def fetch_card(family: Family, weights: str) -> Any:
    """Return the model's config, if it describes a model that this family's class can be."""
    card = fetch("AutoConfig", weights)
    needs = {"model_type": family.model_type}
    if card.model_type == family.model_type:
        needs = family.needs(card)
    for setting, needed in needs.items():
        if (found := getattr(card, setting)) != needed:
            message = _(
                "{weights} has {setting} = {found}, but {exercise} is built for {needed}. "
                "Choose other weights, such as {default}."
            )
            sys.exit(
                message.format(
                    weights=weights,
                    setting=setting,
                    found=found,
                    needed=needed,
                    exercise=family.exercise,
                    default=family.default_weights,
                )
            )
    return card


def fetch_preprocessor(family: Family, weights: str) -> Any:
    return fetch("AutoImageProcessor" if family is VIT else "AutoTokenizer", weights)


def fetch_model(family: Family, weights: str) -> nn.Module:
    model, report = fetch(family.auto_class, weights, dtype=torch.float32, output_loading_info=True)
    if report["missing_keys"]:  # transformers would leave these random.
        message = _("{weights} has no weights for {name}. Choose others, such as {default}.")
        name = min(report["missing_keys"])
        sys.exit(message.format(weights=weights, name=name, default=family.default_weights))
    return model.eval()


def build(family: Family, sizes: dict[str, Any]) -> nn.Module:
    """Return your model at these sizes, with random weights."""
    c = labkit.load("parts.py").Config(**sizes)
    model = getattr(labkit.load(family.file, family.exercise), family.exercise)(c)
    return (BertWithWordHead(model, c) if family is BERT else model).eval()


def try_toy(family: Family) -> None:
    """Run your model at toy size, so that an unfinished one is found before any download."""
    ids = torch.tensor([[1, 2]])
    inputs = {"vit": [torch.ones(1, 3, 4, 4)], "bart": [ids, ids], "t5": [ids, ids]}
    build(family, {})(*inputs.get(family.model_type, [ids]))


def load_strictly(model: nn.Module, weights: list[tuple[str, Tensor]]) -> None:
    """Copy the weights in. None may be left over, and no parameter may stay random."""
    parameters = dict(model.named_parameters(remove_duplicate=False))
    filled: set[str] = set()
    for name, weight in weights:
        if name not in parameters or parameters[name].shape != weight.shape:
            message = _(
                "The published model has {name} of shape {shape}, and yours does not. "
                "If you changed the constructor, restore it; otherwise choose other weights."
            )
            sys.exit(message.format(name=name, shape=tuple(weight.shape)))
        if name in filled and not torch.equal(parameters[name], weight):
            message = _("The published model does not tie {name}, and yours does.")
            sys.exit(message.format(name=name))
        parameters[name].detach().copy_(weight)
        filled.add(name)
    loaded = {id(parameters[name]) for name in filled}  # A layer may have a second name.
    if unfilled := sorted(name for name in parameters if id(parameters[name]) not in loaded):
        message = _("Your model has {name}, which would stay random. Restore the constructor.")
        sys.exit(message.format(name=unfilled[0]))
