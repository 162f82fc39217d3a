"""Fills memory that would be left as it was found, so that reading it fails on every run."""

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from ..records import Stop
from ..statuses import StopKind
from .places import locate
from .tensors import as_ndarray, is_tensor, loaded_torch, unwatched


@contextmanager
def poisoned() -> Iterator[None]:
    """New floats are NaN, integers the largest that there is, and booleans True."""
    torch = loaded_torch()
    before = torch and torch.are_deterministic_algorithms_enabled(), np.empty, np.empty_like
    if torch:  # The public switch also imports torch's compiler, which takes seconds.
        torch._C._set_deterministic_algorithms(True, warn_only=True)
    vars(np).update(empty=_EMPTY, empty_like=_EMPTY_LIKE)
    try:
        yield
    finally:
        if torch:
            torch._C._set_deterministic_algorithms(before[0], warn_only=True)
        vars(np).update(empty=before[1], empty_like=before[2])


def _filling(allocate: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    @functools.wraps(allocate)
    def fill(*args: Any, **kwargs: Any) -> np.ndarray:
        array = allocate(*args, **kwargs)
        if (kind := array.dtype.kind) in "iu":
            array.fill(np.iinfo(array.dtype).max)
        elif kind in "fcb":
            array.fill(True if kind == "b" else np.nan)
        return array

    return fill


_EMPTY, _EMPTY_LIKE = _filling(np.empty), _filling(np.empty_like)


class Allocations:
    """The arrays that the student's code made without values, to name one that stays so."""

    def __init__(self) -> None:
        self._made: dict[tuple[str, int], tuple[Stop, Any]] = {}

    def make(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        name = getattr(function, "__name__", "")
        if function is np.ndarray and len(args) < 3 and kwargs.keys() <= {"shape", "dtype"}:
            function = _EMPTY
        made = function(*args, **kwargs)
        if _holds_poison(made):
            stop = locate(Stop(StopKind.UNWRITTEN, text=name), sys._getframe())
            self._made[stop.file, stop.line] = stop, made
        return made

    def take_unwritten(self) -> list[Stop]:
        """Where the first was made of those that still hold poison. It forgets them all."""
        made, self._made = self._made, {}
        return [stop for stop, array in made.values() if _holds_poison(array)][:1]


def _holds_poison(value: Any) -> bool:
    if is_tensor(value) and type(value) is loaded_torch().Tensor:
        # Not every tensor can be read: a sparse one, or one inside vmap.
        with unwatched(), suppress(TypeError, RuntimeError):
            value = as_ndarray(value)
    if type(value) is not np.ndarray or not value.size:
        return False
    if (kind := value.dtype.kind) in "iu":
        return bool((value == np.iinfo(value.dtype).max).any())
    return bool(value.all() if kind == "b" else kind in "fc" and np.isnan(value).any())
