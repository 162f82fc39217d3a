"""Sums a value up in two numbers, to tell whether a right answer computes it too.

A landmark is such a number from a right answer. A test's landmarks are kept as a set, so they say
nothing of the order of the steps or of the code.
"""

import functools
import math
import numbers
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..recording.tensors import as_ndarray, is_array, is_tensor, unwatched
from ..records import Values

# Values agree if they are about this close, relative to their size.
PRECISION = 3e-6
# -inf, -1e9 and the like all stand for "blocked".
HUGE = 1e8
MOST_VALUES = 20_000
MOST_ITEMS = 8


class Summary(NamedTuple):
    # The same however the entries are ordered, repeated or padded with zeros.
    contents: int
    # Changes with the shape, and with the place of an entry.
    layout: int
    # Whether it is unlikely to equal another value by chance, as zeros and small integers do.
    is_telling: bool
    is_whole: bool
    nonzeros: int


def is_among(code: int, landmarks: Collection[int]) -> bool:
    return code in landmarks or code - 1 in landmarks or code + 1 in landmarks


def is_large(value: Any) -> bool:
    return is_array(value) and size_of(value) > MOST_VALUES


def size_of(value: Any) -> int:
    """The entries of an array or a sequence, or the bits of an integer."""
    if is_array(value):
        with unwatched():
            return math.prod(value.shape)
    if isinstance(value, (list, tuple, str)):
        return len(value)
    return value.bit_length() if isinstance(value, int) else 0


def pooled(pieces: Sequence[Summary]) -> int | None:
    """The `contents` of the value that these are the pieces of, if that is telling."""
    if not any(piece.is_telling and not piece.is_whole for piece in pieces):
        return None
    total = sum(math.exp(piece.contents * PRECISION) * piece.nonzeros for piece in pieces)
    return _code(total / sum(piece.nonzeros for piece in pieces))


def summaries_of(value: Any) -> list[Summary]:
    """One for a number or an array, one for each item of a tuple or list, and none for the rest."""
    if isinstance(value, (list, tuple)):
        is_shape = isinstance(value, tuple) and all(type(item) is int for item in value)
        if is_shape or not all(isinstance(item, numbers.Real) for item in value):
            return [summary for item in value[-MOST_ITEMS:] for summary in summaries_of(item)]
    elif not (is_array(value) or isinstance(value, numbers.Real)) or is_large(value):
        return []
    try:
        if is_tensor(value):
            with unwatched():
                value = as_ndarray(value)
        array = np.asarray(value)
        if array.dtype.kind not in "biuf" or not array.size:
            return []
        return [*_summaries(array.tobytes(), array.dtype, array.shape)]
    except (TypeError, RuntimeError, ValueError):  # Such as a sparse tensor, or one inside vmap.
        return []


# A search meets the same values again and again.
@functools.lru_cache(maxsize=256)
def _summaries(data: bytes, dtype: "np.dtype[Any]", shape: tuple[int, ...]) -> tuple[Summary, ...]:
    array = np.frombuffer(data, dtype).reshape(shape)
    return () if np.isnan(array).any() else (_summary(array),)


def _summary(array: np.ndarray) -> Summary:
    values = array.astype(np.float64).ravel()
    sizes = np.abs(values)
    if not (largest := sizes.max()) < HUGE and (array.ndim or not math.isfinite(largest)):
        sizes = np.where(sizes < HUGE, sizes, math.e)
        largest = sizes.max()
    # Neither a first nor a second power, whose sums softmax and the norms make constant.
    terms = sizes * np.sqrt(sizes) * np.where(values < 0, 1.37, 1.0)
    count = int(np.count_nonzero(sizes > 1e-12 * largest))
    is_whole = array.dtype.kind != "f" or bool((values == values.round()).all())
    varies = values.size > 2 and values.min() != values.max()
    is_telling = varies or largest > 100 or not is_whole and largest != round(largest, 3)
    layout = (terms @ _weights(array.shape) or 1e-20) * _weights(array.shape)[0]
    return Summary(
        _code(terms.sum() / (count or 1)), _code(layout), bool(is_telling), is_whole, count
    )


@functools.lru_cache(maxsize=1024)
def _weights(shape: tuple[int, ...]) -> Values:
    start = sum(size * math.sqrt(axis + 2) for axis, size in enumerate(shape))
    return 1.5 + np.sin(start + np.arange(1, math.prod(shape) + 1) ** 1.5)


def _code(number: float) -> int:
    return round(math.log(min(max(number, 1e-300), 1e300)) / PRECISION)
