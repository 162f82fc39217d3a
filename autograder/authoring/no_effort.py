"""Answers that take no understanding: zeros, the input, and the docstring's numbers."""

import copy
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.course.bundle import Bundle
from autograder.kit.recording.program import Program
from autograder.kit.recording.tensors import is_tensor, loaded_torch
from autograder.kit.recording.values import kind_of

KINDS = ("zeros", "the input", "the docstring's numbers")


class NoEffort(Program):
    """Has the reference's layers and the form of its results, and none of its work.

    For the docstring's numbers, the worked example must be the first test that it runs.
    """

    def __init__(self, bundle: Bundle, kind: str) -> None:
        sources = {file: text.encode() for file, text in bundle.solutions.items()}
        super().__init__(sources, bundle.spec.outline, bundle.room if bundle.spec.disk_mb else None)
        self._kind = kind
        self._first_results: dict[str, Any] = {}

    def get(self, exercise: str) -> Any:
        real = super().get(exercise)
        if not isinstance(real, type):
            return self._instead_of(exercise, real)
        if not hasattr(real, "forward"):
            return lambda *args, **kwargs: None
        # The work may be in other methods, which tests call directly.
        methods = {
            name: self._instead_of(f"{exercise}.{name}", method)
            for name, method in (dict(vars(real)) | {"forward": real.forward}).items()
            if inspect.isfunction(method) and not name.startswith("_")
        }
        return type(exercise, (real,), methods)

    def _instead_of(self, exercise: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def answer(*args: Any, **kwargs: Any) -> Any:
            given = [*args, *kwargs.values()]
            # Training and updating in place are effects and not results. This answer has none.
            if (torch := loaded_torch()) and any(
                isinstance(value, torch.optim.Optimizer) for value in given
            ):
                args, kwargs = copy.deepcopy(
                    (args, kwargs), {id(v): v for v in given if is_tensor(v)}
                )
            right = function(*_copied(args), **_copied(kwargs))
            if self._kind == "zeros":
                return _each(right, _zeros)
            if self._kind == "the input":
                first = next(value for value in given if not callable(value))
                return first if isinstance(first, list) else _each(right, lambda result: first)
            return self._first_results.setdefault(exercise, _each(right, _constant))

        return answer


def _copied(value: Any) -> Any:
    if type(value) in (list, tuple, set):
        return type(value)(map(_copied, value))
    if type(value) is dict:
        return {key: _copied(item) for key, item in value.items()}
    if is_tensor(value):
        return copy.deepcopy(value) if value.is_leaf else value.clone()
    return value.copy() if isinstance(value, np.ndarray) else value


def _each(result: Any, change: Callable[[Any], Any]) -> Any:
    if kind_of(result) in ("sequence", "list"):
        return [_each(item, change) for item in result]
    if isinstance(result, dict):
        return {key: _each(item, change) for key, item in result.items()}
    return change(result)


def _zeros(result: Any) -> Any:
    if is_tensor(result):
        return loaded_torch().zeros_like(result)
    return np.zeros_like(result) if isinstance(result, np.ndarray) else 0.0


def _constant(result: Any) -> Any:
    return result.detach() if is_tensor(result) else result
