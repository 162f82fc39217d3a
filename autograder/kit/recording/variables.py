"""Describes the variables on a line that has crashed: their types and shapes."""

import contextlib
import inspect
import linecache
import re
from types import FrameType
from typing import Any

from .tensors import is_array, unwatched

NAME = re.compile(r"(?<![\w.])((?:self\.)?[^\W\d]\w*)(?!\w|\s*=[^=])")
MOST_VARIABLES = 8
MOST_LINES = 6


def variables_at(frame: FrameType, line: int) -> dict[str, str]:
    owner = frame.f_locals.get("self")
    known = {f"self.{name}": value for name, value in attributes(owner).items()} | frame.f_locals
    found = {}
    for name in NAME.findall(statement_at(frame.f_code.co_filename, line)):
        # A name that is not there may be missing its `self.`, or be missing from self.
        for meant in [
            each for each in (name, f"self.{name}", name.partition(".")[0]) if each in known
        ][:1]:
            if not inspect.ismodule(known[meant]):
                with contextlib.suppress(Exception), unwatched():
                    found[meant] = _described(known[meant])[:100]
    return dict([*found.items()][:MOST_VARIABLES])


def attributes(owner: Any) -> dict[str, Any]:
    """What is stored on an object, a module's layers included."""
    found: dict[str, Any] = {}
    with contextlib.suppress(TypeError, ValueError):
        found |= vars(owner)
        for group in ("_modules", "_parameters", "_buffers"):
            found |= found.get(group, {})
    return {name: value for name, value in found.items() if not str(name).startswith("_")}


def statement_at(path: str, line: int, keeps_comments: bool = False) -> str:
    """The line, and those after it while a bracket is open."""
    text = ""
    for number in range(line, line + MOST_LINES):
        whole = linecache.getline(path, number)
        text += whole if keeps_comments else whole.partition("#")[0]
        if sum(map(text.count, "([{")) <= sum(map(text.count, ")]}")):
            break
    return text


def _described(value: Any) -> str:
    kind = type(value).__name__
    if is_array(value):
        return f"{kind} {tuple(value.shape)} {str(value.dtype).removeprefix('torch.')}"
    if kind == "Size":
        return str(value)
    if isinstance(value, (tuple, list)):
        items = [*map(_described, value[:2]), *["..."] * (len(value) > 2)]
        return f"{'tuple' if isinstance(value, tuple) else kind} [{', '.join(items)}]"
    if isinstance(value, str):
        return f"str {value[:40]!r}"
    if isinstance(value, float):
        return f"float {float(f'{value:.4g}')}"
    return "None" if value is None else f"{kind} {value}" if isinstance(value, int) else kind
