"""What is at hand where a statement runs: its variables, and the values of its expressions."""

import ast
import builtins
import dataclasses
import functools
import linecache
import numbers
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..recording.tensors import is_module, is_tensor
from ..recording.variables import attributes
from .snippets import Placed, Position, Snippet, names_in

# The value of an expression that never ran.
UNSEEN = object()
NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?:e-?\d+)?(?![\w.]\w)")
PRIMARIES = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.List, ast.ListComp)
KINDS: dict[Any, str] = {
    (bool, np.bool_): "bool",
    numbers.Integral: "int",
    numbers.Real: "float",
    np.ndarray: "array",
    (list, tuple, range): "sequence",
    str: "text",
}


def kind_of(value: Any) -> str:
    if is_tensor(value) or is_module(value):
        return "tensor" if is_tensor(value) else "module"
    kinds = (kind for types, kind in KINDS.items() if isinstance(value, types))
    return next(kinds, "function" if callable(value) else type(value).__name__)


def _may_never_end(function: Any) -> bool:
    """The steps of another exercise are not counted, so a call of one with `while` could hang."""
    code = function.__code__
    last = max(line or 0 for _start, _end, line in code.co_lines())
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno : last]
    return any(line.lstrip().startswith("while ") for line in lines)


class Surroundings:
    """What holds for all of an exercise's statements."""

    def __init__(self, snippets: Sequence[Snippet], samples: Mapping[Position, Any]) -> None:
        self.samples = samples
        nodes = [node for snippet in snippets for node in ast.walk(snippet.node)]
        self.read = {name for snippet in snippets for name in names_in(snippet.node)}
        self.assigned = {name for each in snippets for name in names_in(each.node, ast.Store)}
        parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
        self.never_set = self.read - self.assigned - parameters - set(dir(builtins))
        constants = [node.value for node in nodes if isinstance(node, ast.Constant)]
        texts = [value for value in constants if isinstance(value, str)]
        # Docstrings state the numbers and the keys that an answer needs.
        self.numbers = list(dict.fromkeys(
            ast.literal_eval(found.lstrip("0") if found.isdigit() and int(found) else found)
            for text in texts
            for found in NUMBER.findall(text.partition(">>>")[0])
        ))  # fmt: skip
        quoted = [word for text in texts for word in re.findall(r'"([\w-]+)"', text)]
        self.words = list(dict.fromkeys([text for text in texts if len(text) < 30] + quoted))


class Context:
    def __init__(
        self,
        snippet: Snippet,
        variables: Mapping[str, Any],
        module: Mapping[str, Any],
        surroundings: Surroundings,
    ) -> None:
        self.snippet, self.surroundings, self.module = snippet, surroundings, module
        self.variables = variables

    def value(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        return self.surroundings.samples.get(self.snippet.position(node), UNSEEN)

    def text(self, node: Placed) -> str:
        return self.snippet.text_of(node)

    def operand(self, node: ast.expr) -> str:
        """Its text, in brackets if it needs them next to an operator."""
        return self.text(node) if isinstance(node, PRIMARIES) else f"({self.text(node)})"

    @functools.cached_property
    def atoms(self) -> dict[str, Any]:
        """The variables, the attributes of `self` and of settings, and the course's functions."""
        found = {name: v for name, v in self.variables.items() if name not in ("self", "__class__")}
        if "self" in self.variables:
            found |= {f"self.{name}": v for name, v in attributes(self.variables["self"]).items()}
        for name, value in list(found.items()):
            if dataclasses.is_dataclass(value) and not isinstance(value, type):
                found |= {f"{name}.{field}": v for field, v in attributes(value).items()}
        for name, value in self.module.items():
            is_own = "__used__" in getattr(value, "__globals__", ()) and not isinstance(value, type)
            is_own = is_own and not _may_never_end(value)
            if (is_own or type(value) in (int, float)) and name != self.snippet.name:
                found.setdefault(name, value)
        found.pop("self.forward", None)  # The tests put it there, to watch the calls.
        return {name: value for name, value in found.items() if not name.startswith((".", "__"))}

    @functools.cached_property
    def words(self) -> list[str]:
        """The texts at hand: those in the source, in variables and among their keys."""
        groups = [v if isinstance(v, dict) else [v] for v in self.variables.values()]
        seen = [word for group in groups for word in group if isinstance(word, str)]
        return list(dict.fromkeys(seen + self.surroundings.words))

    def discount(self, atom: str) -> float:
        """A variable that nothing reads is probably what is missing."""
        is_variable = atom in self.variables or atom.startswith("self.") and atom.count(".") == 1
        is_unused = atom not in self.surroundings.read and atom != "self.training"
        return 1.2 if is_variable and is_unused else 0.0
