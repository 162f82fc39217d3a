"""Folds a large array into a few sums, so that a release can carry the results of large inputs."""

import functools
import math

import numpy as np

from ..records import Entry, Values

MOST_UNFOLDED = 32
SUMS = 8
# Stands for infinity, which would swallow the rest of its sum.
INFINITY = math.e
# Making one takes far longer than seeding it.
_DICE = np.random.RandomState()


def can_fold(entry: Entry) -> bool:
    is_array = entry.kind == "gradient" or entry.text in ("tensor", "array")
    return is_array and entry.values is not None and entry.values.size > MOST_UNFOLDED


def folded(entry: Entry) -> Entry:
    """Each value goes into one sum, with a weight that depends on its place."""
    assert entry.values is not None
    if np.isinf(values := entry.values.ravel()).any():
        values = np.nan_to_num(values, nan=np.nan, posinf=INFINITY, neginf=-INFINITY)
    weights = _weights(values.size)
    sums = np.bincount(np.arange(values.size) % SUMS, values * weights).astype(np.float64)
    if not entry.dtype.startswith(("int", "uint", "bool")):
        # Rounding errors grow with the root of the count, and must stay within the tolerance.
        sums /= math.sqrt(weights @ weights / SUMS)
    return Entry(entry.kind, entry.text, entry.dtype, entry.device, sums.shape, values=sums)


@functools.lru_cache(maxsize=64)
def _weights(count: int) -> Values:
    choices = np.array([-7.0, -6, -5, -4, -3, 3, 4, 5, 6, 7])
    _DICE.seed(0)
    return choices[_DICE.randint(0, len(choices), count, dtype=np.int64)]
