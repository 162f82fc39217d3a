"""Writes a call down: in outline for a message, or in full for a student to paste."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch

from .inputs import round_weights

MOST_SPELLED_VALUES = 32
CASTS = {"float64": ".double()", "float16": ".half()", "float32": "", "int64": "", "bool": ""}


class Unspellable(Exception):
    """A value is too large to paste, or has no literal."""


def outlined_call(title: str, function: Any, names: Sequence[str], values: Sequence[Any]) -> str:
    arguments = ", ".join(f"{n}={_outlined(v)}" for n, v in zip(names, values, strict=True))
    module = getattr(function, "__self__", None)
    mode = " [eval]" if isinstance(module, torch.nn.Module) and not module.training else ""
    return f"{title}({arguments}){mode}"


def _outlined(value: Any) -> str:
    if isinstance(value, torch.Tensor):
        dtype = str(value.dtype).removeprefix("torch.")
        if dtype == "int64" and value.dim() == 1 and len(value) <= 8:
            return str(value.tolist())
        return f"<{'' if dtype == 'float64' else dtype + ' '}{tuple(value.shape)}>"
    if isinstance(value, np.ndarray):
        return f"<{value.shape}>"
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_outlined, value[:6]))}{', ...' * (len(value) > 6)}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_outlined(item)}' for key, item in value.items())}}}"
    if isinstance(value, float):
        return f"{value:.4g}"
    plain = value is None or isinstance(value, (int, str, torch.device))
    return str(value) if plain else "..."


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
            parameter.dtype == torch.float64
            and np.allclose(parameter.numpy(force=True), round_weights(name, parameter.shape))
            for name, parameter in module.named_parameters()
        ):
            raise Unspellable
        return f"filled({call}){'' if module.training else '.eval()'}"


def _arguments(args: Sequence[Any], kwargs: Mapping[str, Any]) -> str:
    return ", ".join([*map(spelled, args), *(f"{k}={spelled(v)}" for k, v in kwargs.items())])


def spelled(value: Any, digits: int = 7) -> str:
    """Python code that makes the value."""
    if isinstance(value, torch.Tensor):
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
    if value is None or isinstance(value, (int, str, torch.dtype)):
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
