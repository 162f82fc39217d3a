"""Turns what an exercise returned into entries, whole."""

from __future__ import annotations

import dataclasses
import json
import numbers
import sys
from collections.abc import Iterator, Mapping, Set
from typing import TYPE_CHECKING, Any

import numpy as np

from ..records import LETTERS, Entry, EntryKind, Values
from .tensors import as_ndarray, is_array, is_module, is_tensor, is_torch_setting, loaded_torch

if TYPE_CHECKING:
    from torch import Tensor

# In one array or text.
MOST_VALUES = 10_000_000
# Of all that describes the parts of one nested result. A child may send little more.
LONGEST_DESCRIPTION = 1_500_000
LONGEST_PLAIN_STRING = 200
LARGEST_EXACT_FLOAT = 2**53
ARRAY_DTYPES = {"f": "float", "i": "int", "u": "int", "b": "bool", "c": "complex"}


@dataclasses.dataclass(frozen=True)
class Part:
    """One tensor, text, list of numbers or the like, out of a result that may be nested."""

    name: str
    value: Any
    entry: Entry
    # Why the entry does not hold the value, if it does not.
    unchecked: str = ""


def kind_of(value: Any) -> str:
    if is_tensor(value):
        return "tensor"
    if isinstance(value, (numbers.Real, np.bool_)):
        return "number"
    if isinstance(value, np.ndarray):
        return "array" if value.ndim else "number"
    if isinstance(value, (list, tuple)):
        return "list" if all(kind_of(item) == "number" for item in value) else "sequence"
    if is_module(value):
        return "module"
    if isinstance(value, Mapping):
        return "dict"
    return "None" if value is None else type(value).__name__


def leaves(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """What a result is made of. A dict comes before its values, which are in a fixed order."""
    if kind_of(value) == "sequence":
        inner = [(f"{name}[{index}]", item) for index, item in enumerate(value)]
    elif isinstance(value, Mapping):
        yield name, value
        inner = [(f"{name}[{_spelled(key)}]", value[key]) for key in sorted(value, key=_spelled)]
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        inner = [(f"{name}.{f.name}", getattr(value, f.name)) for f in dataclasses.fields(value)]
    else:
        yield name, value
        return
    for each in inner:
        yield from leaves(*each)


def parts_of(kind: EntryKind, name: str, result: Any, most_values: int) -> list[Part]:
    found = [part for leaf in leaves(name, result) for part in _parts(kind, *leaf)]
    if sum(60 + len(json.dumps(part.entry.text)) for part in found) > LONGEST_DESCRIPTION:
        found = [_as_one(kind, name, result, found)]
    for index, part in enumerate(found):
        if part.entry.values is not None and part.entry.values.size > most_values:
            part.entry.values = None
            found[index] = dataclasses.replace(
                part, unchecked=f"it has over {most_values:,} values"
            )
    return found


def is_exact(part: Part) -> bool:
    exact_dtype = part.entry.dtype.startswith(("int", "uint", "bool", LETTERS))
    return exact_dtype or isinstance(part.value, (numbers.Integral, np.bool_))


def integers_in(part: Part) -> list[int]:
    """Where a list of numbers has its integers."""
    items = part.value if part.entry.text == "list" and part.entry.dtype != LETTERS else ()
    return [index for index, item in enumerate(items) if isinstance(item, numbers.Integral)]


def as_numbers(value: Tensor | np.ndarray) -> Values:
    """A complex number becomes two, along a new last axis."""
    if not isinstance(value, np.ndarray):
        value = as_ndarray(value if value.layout == loaded_torch().strided else value.to_dense())
    if value.dtype.kind == "c":
        value = np.stack([value.real, value.imag], axis=-1)
    return value.astype(np.float64)


def _parts(kind: EntryKind, name: str, value: Any) -> Iterator[Part]:
    entry = Entry(kind, kind_of(value))
    if isinstance(value, Set) and kind_of([*value]) == "list" and not all(map(_is_whole, value)):
        value = sorted(value)  # Floats are compared within the tolerance, and so cannot be spelled.
    numeric = _numeric(entry, value)
    if numeric is not None:
        if kind == "value":
            entry.values = as_numbers(numeric)
            entry.shape = entry.values.shape
        yield Part(name, value, entry)
        if kind == "value" and (digits := _large_integers(value, entry)):
            yield Part(name, value, _as_letters(kind, "digits", digits))
    elif isinstance(value, Mapping) or kind == "value" and isinstance(value, Set):
        members = "\n".join(sorted(map(_spelled, value)))
        yield Part(
            name, value, _as_letters(kind, "dict" if entry.text == "dict" else "set", members)
        )
    elif kind == "form" or value is None:
        yield Part(name, value, entry)
    elif isinstance(value, str) and len(value) <= LONGEST_PLAIN_STRING:
        yield Part(name, value, Entry(kind, repr(str(value))))
    elif isinstance(value, str):
        yield Part(name, value, _as_letters(kind, "str", value))
    elif isinstance(value, (bytes, bytearray, range)) or is_torch_setting(value):
        yield Part(name, value, _as_letters(kind, entry.text, repr(value)))
    elif isinstance(value, np.ndarray) and value.dtype.kind in "US":
        yield Part(name, value, _as_letters(kind, entry.text, repr(value.tolist())))
    else:
        yield Part(name, value, entry, f"it is of the type {type(value).__name__}")


def _numeric(entry: Entry, value: Any) -> Tensor | np.ndarray | None:
    """Fills in the entry's form. Gives the value as an array, if it is made of numbers."""
    if is_tensor(value):
        from .device import is_simulated

        entry.dtype, entry.shape = str(value.dtype).removeprefix("torch."), tuple(value.shape)
        entry.device = "cuda" if is_simulated(value) else value.device.type
        return None if value.is_meta else value
    if isinstance(value, np.ndarray):
        entry.shape = value.shape
        if value.ndim:
            entry.dtype = ARRAY_DTYPES.get(value.dtype.kind, str(value.dtype))
        return value if value.dtype.kind in ARRAY_DTYPES else None
    if kind_of(value) not in ("number", "list"):
        return np.asarray(value) if isinstance(value, (complex, np.complexfloating)) else None
    array = np.asarray(value)
    entry.shape = array.shape
    if array.dtype == object:  # It holds a fraction, or an integer of more than 64 bits.
        return np.asarray(np.clip(array, -sys.float_info.max, sys.float_info.max))
    return array


def _large_integers(value: Any, entry: Entry) -> str:
    """The digits of the integers that a float cannot hold."""
    assert entry.values is not None
    if "float" in entry.dtype or not (np.abs(entry.values) >= LARGEST_EXACT_FLOAT).any():
        return ""
    items = value.reshape(-1).tolist() if is_array(value) else value
    items = items if isinstance(items, (list, tuple)) else [items]
    integers = (int(item) for item in items if isinstance(item, numbers.Integral))
    return " ".join(hex(n) if n.bit_length() > 9999 else str(n) for n in integers)


def _as_one(kind: EntryKind, name: str, result: Any, parts: list[Part]) -> Part:
    """Too many parts as one text, which can be compared only if none of them needs a tolerance."""
    entries = [part.entry for part in parts]
    if any(p.unchecked or p.entry.values is not None and not is_exact(p) for p in parts):
        return Part(name, result, Entry(kind, kind_of(result)), f"it has {len(parts):,} parts")
    text = ", ".join(e.text if e.values is None else str(e.values.tolist()) for e in entries)
    return Part(name, result, _as_letters(kind, kind_of(result), text))


def _as_letters(kind: EntryKind, what: str, text: str) -> Entry:
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.float64)
    return Entry(kind, what, LETTERS, shape=codes.shape, values=codes)


def _is_whole(number: Any) -> bool:
    return isinstance(number, numbers.Integral) or float(number).is_integer()


def _spelled(key: Any) -> str:
    """One line, which is the same for keys or members that are equal."""
    if kind_of(key) == "number":
        return str(int(key)) if _is_whole(key) else f"{float(key):.9g}"
    if isinstance(key, (tuple, frozenset)):
        items = map(_spelled, key)
        return f"({', '.join(items if isinstance(key, tuple) else sorted(items))})"
    return repr(str(key) if isinstance(key, str) else key).replace("\n", " ")
