"""The `student` fixture: calls an exercise and records what every call must get right."""

from __future__ import annotations

import functools
import inspect
import json
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import numpy as np

from ..records import Entry
from .program import NO_RESULT, Program
from .recorder import Recorder
from .spelling import Speller, outlined_call
from .tensors import is_array, is_module, is_tensor, loaded_torch, unwatched
from .values import kind_of

if TYPE_CHECKING:
    import torch

    from .bans import BanWatch


class Student:
    def __init__(
        self, program: Program, recorder: Recorder, watch: BanWatch | None, speller: Speller | None
    ) -> None:
        self._program, self._recorder, self._speller = program, recorder, speller
        self._watch = watch or nullcontext()

    def __getattr__(self, exercise: str) -> Callable[..., Any]:
        if exercise not in (*self._program.homes, *self._program.outline.dropped):
            raise AttributeError(f"course.yaml lists no exercise '{exercise}' in this assignment")
        return functools.partial(self._observe, exercise, self._program.get(exercise))

    def call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        title = getattr(function, "__qualname__", type(function).__name__)
        return self._observe(title.rpartition("<locals>.")[2], function, *args, **kwargs)

    def _observe(self, title: str, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        recorder = self._recorder
        if recorder.inside_call:
            return function(*args, **kwargs)
        originals = [*args, *kwargs.values()]
        names = [""] * len(originals)
        if recorder.takes_notes:
            names = [*_positional_names(function, len(args)), *kwargs]
            if self._speller:
                # A pasted call would not show what it has updated.
                is_pasted = not recorder.changeable
                recorder.call = self._speller.call(title, function, args, kwargs) * is_pasted
            else:
                recorder.call = outlined_call(title, function, names, originals)
        handed = dict(recorder.changeable)
        before = {i: _snapshot(v) for i, v in enumerate(originals) if id(v) in handed}
        copies = [self._copy(v, name, handed) for v, name in zip(originals, names, strict=True)]
        owner = getattr(function, "__self__", None)
        if is_module(owner):
            recorder.differentiate_by(self._parameters(owner))
        recorder.inside_call, result = True, NO_RESULT
        try:
            with self._watch:
                result = function(
                    *copies[: len(args)], **dict(zip(kwargs, copies[len(args) :], strict=True))
                )
        except Exception as error:
            recorder.note_raised(error)
            raise
        finally:
            recorder.inside_call = False
            self._program.after_call(originals, result)
        recorder.note_call({"result": result})
        recorder.add(Entry("call", _structure(result), detail=_sizes(result)))
        changed = [str(i) for i, copy in enumerate(copies) if not _unchanged(originals[i], copy)]
        updated = [str(i) for i, old in before.items() if not _unchanged(old, originals[i])]
        entry = Entry("arguments", " ".join(changed), detail=" ".join(updated))
        recorder.add(entry, " ".join(names))
        if isinstance(function, type) and is_module(result):
            if self._speller:
                self._speller.note_made(result, recorder.call)
            layers = self._parameters(result).items()
            recorder.add(Entry("layers", json.dumps({n: list(p.shape) for n, p in layers})))
            result.forward = functools.partial(self._observe, f"{title}.forward", result.forward)
        return result

    def _parameters(self, module: torch.nn.Module) -> dict[str, torch.Tensor]:
        """A module's parameters by name. A layer that is also in a list counts once."""
        named = dict(sorted(module.named_parameters(remove_duplicate=False)))
        documented = self._program.outline.attributes.get(type(module).__name__, ())
        others = [name for name in named if name.partition(".")[0] not in documented]
        known = {id(named[name]) for name in named.keys() - others}
        for name in others:
            if id(named[name]) in known:
                del named[name]
                # torch lists a shared parameter under its first name, and tests fill it by that.
                if (layer := name.partition(".")[0]) in module._modules:
                    module._modules[layer] = module._modules.pop(layer)
        return dict(named)

    def _copy(self, value: Any, name: str, handed: dict[int, Any]) -> Any:
        """A copy that the student may change without an error, so that the change can be named."""
        if id(value) in handed:
            return handed[id(value)]
        if (torch := loaded_torch()) and type(value) is torch.Tensor:
            source = value
            if value.is_floating_point() and not value.requires_grad and torch.is_grad_enabled():
                source = value.detach().requires_grad_()
                self._recorder.differentiate_by({name: source})
                self._recorder.note_call({name: source})
            handed[id(value)] = source.clone()
        elif type(value) is np.ndarray:
            handed[id(value)] = value.copy(order="K")
        elif type(value) in (list, tuple):
            return type(value)(self._copy(v, f"{name}[{i}]", handed) for i, v in enumerate(value))
        return handed.get(id(value), value)


def _snapshot(value: Any) -> Any:
    """What the value holds now, to tell later whether it was updated."""
    if type(value) is dict:
        return {key: _snapshot(item) for key, item in value.items()}
    if type(value) in (list, tuple, set):
        return type(value)(map(_snapshot, value))
    if is_tensor(value):
        with unwatched():
            return value.detach().clone()
    return value.copy() if isinstance(value, np.ndarray) else value


def _unchanged(original: Any, copy: Any) -> bool:
    if original is copy:
        return True
    if is_tensor(original) and is_tensor(copy):
        with unwatched():
            return original.dtype == copy.dtype and original.equal(copy)
    if type(original) is not type(copy):
        return False
    if isinstance(original, dict):
        return _unchanged([*original.items()], [*copy.items()])
    if isinstance(original, (list, tuple)):
        return len(original) == len(copy) and all(map(_unchanged, original, copy))
    return bool(np.array_equal(original, copy))


def _structure(result: Any) -> str:
    kind = kind_of(result)
    return f"({', '.join(map(_structure, result[:50]))})" if kind == "sequence" else kind


def _sizes(result: Any) -> str:
    if is_array(result):
        return str(tuple(result.shape))
    return ", ".join(map(_sizes, result[:50])) if kind_of(result) == "sequence" else ""


def _positional_names(function: Any, count: int) -> list[str]:
    try:
        names = list(inspect.signature(function).parameters)
    except ValueError:  # A method of a built-in type.
        names = []
    return [names[i] if i < len(names) else f"argument{i + 1}" for i in range(count)]
