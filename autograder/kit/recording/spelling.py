"""Writes a call down: in outline for a message, or in full for a student to paste."""

from __future__ import annotations

import dataclasses
import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np

from .inputs import round_weights
from .tensors import is_module, is_tensor, loaded_torch

if TYPE_CHECKING:
    import torch

MOST_SPELLED_VALUES = 32
MOST_OUTLINED_ITEMS, LONGEST_OUTLINED_TEXT = 6, 60
MOST_OUTLINED_KEYS = 12
CASTS = {"float64": ".double()", "float16": ".half()", "float32": "", "int64": "", "bool": ""}


class Unspellable(Exception):
    """A value is too large to paste, or has no literal."""


def outlined_call(title: str, function: Any, names: Sequence[str], values: Sequence[Any]) -> str:
    arguments = ", ".join(f"{n}={_outlined(v)}" for n, v in zip(names, values, strict=True))
    module = getattr(function, "__self__", None)
    mode = " [eval]" if is_module(module) and not module.training else ""
    return f"{title}({arguments}){mode}"


def _outlined(value: Any) -> str:
    if is_tensor(value):
        dtype = str(value.dtype).removeprefix("torch.")
        if dtype == "int64" and value.dim() == 1 and len(value) <= 8:
            return str(value.tolist())
        return f"<{'' if dtype == 'float64' else dtype + ' '}{tuple(value.shape)}>"
    if isinstance(value, np.ndarray):
        return f"<{value.shape}>"
    if isinstance(value, (list, tuple)):
        items = _first(map(_outlined, value), MOST_OUTLINED_ITEMS)
        is_plain_tuple = isinstance(value, tuple) and len(value) > 1 and "<" not in items
        return f"({items})" if is_plain_tuple else f"[{items}]"
    if isinstance(value, dict):
        pairs = (f"{key}: {_outlined(item)}" for key, item in value.items())
        return f"{{{_first(pairs, MOST_OUTLINED_KEYS)}}}"
    if isinstance(value, (str, bytes)):
        return repr(value[:LONGEST_OUTLINED_TEXT]) + "..." * (len(value) > LONGEST_OUTLINED_TEXT)
    if isinstance(value, float):
        return f"{value:.4g}"
    plain = value is None or isinstance(value, (int, PurePath)) or type(value).__name__ == "device"
    return str(value).replace("\\", "/") if plain else "..."


def _first(texts: Iterable[str], most: int) -> str:
    shown = list(itertools.islice(texts, most + 1))
    return ", ".join(shown[:most] + ["..."] * (len(shown) > most))


class Speller:
    """Spells the calls of one test. A method's call begins with the call that made its module."""

    def __init__(self) -> None:
        self._made: dict[int, tuple[str, Any]] = {}

    def call(
        self, title: str, function: Any, args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> str:
        """Nothing if it cannot be pasted."""
        try:
            if (owner := getattr(function, "__self__", None)) is not None:
                method = f".{function.__name__}".replace(".forward", "")
                title = self._module(owner) + method
            return f"{title}({_arguments(args, kwargs)})"
        except Unspellable:
            return ""

    def note_made(self, module: torch.nn.Module, call: str) -> None:
        self._made[id(module)] = call, module

    def _module(self, module: Any) -> str:
        call, _module = self._made.get(id(module), ("", None))
        if not call or not all(
            parameter.dtype == loaded_torch().float64
            and np.allclose(parameter.numpy(force=True), round_weights(name, parameter.shape))
            for name, parameter in module.named_parameters()
        ):
            raise Unspellable
        return f"filled({call}){'' if module.training else '.eval()'}"


def _arguments(args: Sequence[Any], kwargs: Mapping[str, Any]) -> str:
    return ", ".join([*map(spelled, args), *(f"{k}={spelled(v)}" for k, v in kwargs.items())])


def spelled(value: Any, digits: int = 7) -> str:
    """Python code that makes the value."""
    if is_tensor(value):
        return _tensor(value)
    if isinstance(value, np.ndarray) and 0 < value.size <= MOST_SPELLED_VALUES:
        return f"np.array({spelled(value.tolist())})"
    if isinstance(value, (list, tuple)) and len(value) <= MOST_SPELLED_VALUES:
        items = ", ".join(spelled(item, digits) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{spelled(k)}: {spelled(v)}' for k, v in value.items())}}}"
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = ((field, getattr(value, field.name)) for field in dataclasses.fields(value))
        given = {field.name: item for field, item in fields if item != field.default}
        return f"{type(value).__name__}({_arguments((), given)})"
    if isinstance(value, float):
        return repr(float(f"{value:.{digits}g}")) if math.isfinite(value) else f"float('{value}')"
    if value is None or isinstance(value, (int, str, bytes)):
        return repr(value)
    if (torch := loaded_torch()) and isinstance(value, torch.dtype):
        return repr(value)
    raise Unspellable


def _tensor(tensor: torch.Tensor) -> str:
    # In the order of its memory, since a fault may show only when it is not contiguous.
    axes = list(range(tensor.dim()))
    order = axes if tensor.is_contiguous() else sorted(axes, key=lambda a: -tensor.stride()[a])
    stored = tensor.permute(order)
    if not 0 < tensor.numel() <= MOST_SPELLED_VALUES or not stored.is_contiguous():
        raise Unspellable
    cast = CASTS.get(str(tensor.dtype).removeprefix("torch."), f".to({tensor.dtype})")
    back = "" if order == axes else f".permute{tuple(map(order.index, axes))}"
    return f"torch.tensor({spelled(stored.tolist())}){cast}{back}"
