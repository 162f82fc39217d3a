"""The `rng` fixture: seeded inputs that are the same on every platform and library version."""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ..records import Values
from .tensors import loaded_torch, without_gradients

if TYPE_CHECKING:
    import torch

    Device = torch.device | str | None

Module = TypeVar("Module", bound="torch.nn.Module")
# Round numbers. They are drawn without repeats, since a tie can make a result ambiguous.
TENTHS = np.delete(np.arange(-20, 21), 20) / 10


def seed_words(*parts: str) -> list[int]:
    digest = hashlib.sha256("\0".join(parts).encode()).digest()
    return [int.from_bytes(digest[i : i + 4], "little") for i in range(0, 16, 4)]


class Rng:
    # NumPy promises a frozen stream for RandomState alone. Building one is slow, and reseeding
    # quick, so each purpose has one that is used by one test at a time.
    _for_inputs = np.random.RandomState()
    _for_names = np.random.RandomState()

    def __init__(self, seed: str, is_round: bool = False) -> None:
        """Round numbers are for inputs that a student is shown in full."""
        self._seed, self._is_round = seed, is_round
        self._modules_filled = 0
        self._for_inputs.seed(seed_words(seed))

    def array(self, *shape: int, scale: float = 1.0, shift: float = 0.0) -> Values:
        values = self._for_inputs.standard_normal(shape)
        if self._is_round and values.size <= TENTHS.size:
            values = self._for_inputs.permutation(TENTHS)[: values.size].reshape(shape)
        values = np.asarray(values * scale + shift)
        # Exact in float32, so that correct code loses nothing by working in it.
        return values.astype(np.float32).astype(np.float64)

    def tensor(
        self,
        *shape: int,
        scale: float = 1.0,
        shift: float = 0.0,
        dtype: torch.dtype | None = None,
        device: Device = None,
    ) -> torch.Tensor:
        return _tensor(self.array(*shape, scale=scale, shift=shift), dtype, device)

    def uniform(self, low: float, high: float) -> float:
        value = float(self._for_inputs.uniform(low, high))
        return min(max(float(f"{value:.2g}"), low), high) if self._is_round else value

    def integer(self, low: int, high: int) -> int:
        return int(self._for_inputs.randint(low, high + 1, dtype=np.int64))

    def integers(self, low: int, high: int, *shape: int, device: Device = None) -> torch.Tensor:
        values = self._for_inputs.randint(low, high + 1, shape, dtype=np.int64)
        return _tensor(values, None, device)

    def mask(self, *shape: int, share: float = 0.4, device: Device = None) -> torch.Tensor:
        return _tensor(self._for_inputs.random_sample(shape) < share, None, device)

    def permutation(self, n: int) -> list[int]:
        return [int(i) for i in self._for_inputs.permutation(n)]

    def fill(
        self,
        module: Module,
        scale: float = 0.4,
        dtype: torch.dtype | None = None,
        device: Device = None,
    ) -> Module:
        """Overwrite each parameter with values that depend on its name, not on its position."""
        self._modules_filled += 1
        module.to(dtype=dtype or loaded_torch().float64)
        with without_gradients():
            for name, parameter in module.named_parameters():
                if self._is_round:
                    values = round_weights(name, parameter.shape)
                else:
                    values = self.named(f"{self._modules_filled} {name}", parameter.shape) * scale
                parameter.copy_(loaded_torch().from_numpy(np.asarray(values, np.float32)))
        return module if device is None else module.to(device)

    def named(self, name: str, shape: tuple[int, ...]) -> Values:
        """Normal values from a stream of their own, which leave the test's other inputs alone."""
        self._for_names.seed(seed_words(self._seed, name)[0])
        return np.asarray(self._for_names.standard_normal(tuple(shape)))


def round_weights(name: str, shape: tuple[int, ...]) -> Values:
    """A parameter's values in a call that a student is shown. They depend on its name alone."""
    return np.asarray(np.random.RandomState(seed_words(name)).choice(TENTHS / 2, tuple(shape)))


def _tensor(values: object, dtype: torch.dtype | None, device: Device) -> torch.Tensor:
    import torch

    return torch.as_tensor(np.asarray(values), dtype=dtype, device=device)
