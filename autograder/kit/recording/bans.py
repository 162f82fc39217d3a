"""Watches what an exercise runs, so that a banned built-in is seen under any name."""

import fnmatch
import functools
import re
import sys
from collections.abc import Callable
from pathlib import PurePath
from types import FrameType
from typing import Any

from torch.overrides import TorchFunctionMode

from ..records import Stop
from ..statuses import StopKind
from .places import TEST_CODE, is_student, locate


@functools.cache
def _matcher(patterns: tuple[str, ...], dotted: bool) -> Callable[[str], bool]:
    chosen = [fnmatch.translate(pattern) for pattern in patterns if ("." in pattern) == dotted]
    expression = re.compile("|".join(chosen) or "(?!)")
    return functools.cache(lambda name: bool(expression.match(name)))


def operation_name(func: Any) -> str:
    """`torch.ops.aten.softmax.int`, `F.softmax` and `Tensor.softmax` are all "softmax"."""
    return str(getattr(func, "__name__", "")).partition(".")[0]


def works_in_place(operation: str) -> bool:
    if operation.endswith("__"):
        return operation.startswith(("__i", "__setitem"))
    return operation.endswith("_")


class BanWatch(TorchFunctionMode):
    """Notes the first banned call and lets it run: an exception could be caught."""

    def __init__(self, patterns: tuple[str, ...], exercise: str) -> None:
        super().__init__()
        self._exercise = exercise
        self.broken: Stop | None = None
        self._bans_operation = _matcher(patterns, dotted=False)
        self._bans_function = _matcher(patterns, dotted=True)

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        __tracebackhide__ = True
        name, caller = operation_name(func), sys._getframe(1)
        if self._bans_operation(name) or not is_student(caller):
            self._inspect(name, caller)
        return func(*args, **kwargs) if kwargs else func(*args)

    def _inspect(self, operation: str, frame: FrameType) -> None:
        banned = operation if self._bans_operation(operation) else ""
        while (module := frame.f_globals.get("__name__", "")).startswith("torch") and frame.f_back:
            if self._bans_function(function := f"{module}.{frame.f_code.co_name}"):
                owner = frame.f_locals.get("self")
                banned = function if owner is None else type(owner).__name__
            frame = frame.f_back
        if banned and not _is_test_code(frame):
            found = locate(Stop(StopKind.NOT_ALLOWED, "call", banned), frame)
            # A caller is excused a ban broken inside what it calls, which must not hide its own.
            if self.broken is None or self.broken.inside not in (found.inside, self._exercise):
                self.broken = found


def _is_test_code(frame: FrameType) -> bool:
    """Whether the frame is a test's own, such as a model that it hands over. No ban holds there."""
    path = PurePath(frame.f_code.co_filename)
    is_test = path.parent.name == "tests" or path.name.startswith(("test_", *TEST_CODE))
    return not is_student(frame) and (is_test or "shelf" in path.parts)
