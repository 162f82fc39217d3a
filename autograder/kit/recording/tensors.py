"""Recognises torch's objects without importing torch, which not every assignment has."""

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np

if TYPE_CHECKING:
    from torch import Tensor, nn


def loaded_torch() -> Any:
    """torch, or None. It is loaded before any code of an assignment that has it."""
    return sys.modules.get("torch")


def is_tensor(value: object) -> TypeGuard["Tensor"]:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def is_array(value: object) -> TypeGuard["Tensor | np.ndarray"]:
    return isinstance(value, np.ndarray) or is_tensor(value)


def is_module(value: object) -> TypeGuard["nn.Module"]:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.nn.Module)


def is_torch_setting(value: object) -> bool:
    """Whether it is a dtype or a device."""
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, (torch.dtype, torch.device))


def as_ndarray(tensor: "Tensor") -> np.ndarray:
    is_foreign_to_numpy = tensor.dtype == loaded_torch().bfloat16
    return (tensor.float() if is_foreign_to_numpy else tensor).numpy(force=True)


def unwatched() -> AbstractContextManager[object]:
    """Hides our own use of tensors from the watch on bans and from the simulated device."""
    torch = sys.modules.get("torch")
    return nullcontext() if torch is None else torch._C.DisableTorchFunction()


def without_gradients() -> AbstractContextManager[object]:
    torch = sys.modules.get("torch")
    return nullcontext() if torch is None else torch.no_grad()


def use_one_thread() -> None:
    """The tensors are too small to gain from more."""
    if torch := loaded_torch():
        torch.set_num_threads(1)


def has_cuda() -> bool:
    return bool((torch := loaded_torch()) and torch.cuda.is_available())
