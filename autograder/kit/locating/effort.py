"""Tells an answer that does no work: one edit can turn `return x` into a one-line solution."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..recording.program import NO_RESULT
from ..recording.tensors import is_tensor
from ..recording.values import as_numbers, kind_of, leaves
from ..records import Values

# The arguments and the result of a call.
Call = tuple[list[Any], Any]


def shows_no_effort(calls: Sequence[Call]) -> bool:
    """Whether every result is zeros or an argument, or else all results are the same."""
    if any(result is NO_RESULT for _given, result in calls):
        return False  # It may well return its input where that is right, and crash elsewhere.
    computed = [(_arrays(given), found) for given, result in calls if (found := _arrays(result))]
    copies = all(
        not array.any() or any(np.array_equal(array, argument) for argument in arguments)
        for arguments, results in computed
        for array in results
    )
    distinct = {tuple(array.tobytes() for array in results) for _arguments, results in computed}
    return bool(computed) and (copies or len(computed) > 1 and len(distinct) == 1)


def _arrays(value: Any) -> list[Values]:
    items = value if isinstance(value, (list, tuple)) and kind_of(value) == "list" else []
    found = [leaf for _name, leaf in leaves("", value)] + list(items)
    return [
        as_numbers(leaf if is_tensor(leaf) else np.asarray(leaf, np.float64))
        for leaf in found
        if kind_of(leaf) in ("tensor", "array", "number", "list")
    ]
