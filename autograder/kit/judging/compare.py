"""Finds the first place where a record departs from another."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from ..records import Entry, Notes, Record, Values

NO_NOTES = Notes()
LARGEST_INTEGER_ERROR = 1e-4
KINDS_OF_DATA = "None number list array tensor module dict set frozenset str bytes".split()


@dataclass(frozen=True)
class Difference:
    """Where two records part. `yours` is None if the test stopped first, `expected` if it ended."""

    index: int
    yours: Entry | None
    expected: Entry | None


def allowance(expected: Values, notes: Notes) -> Values | float:
    sizes = np.abs(np.where(np.isfinite(expected), expected, 0.0))
    if not notes.integers:
        return notes.tolerance * (sizes if notes.relative else 1 + float(sizes.max(initial=0)))
    # An integer in a list widens no tolerance. Its own is for a float that is meant to equal it.
    is_integer = np.isin(np.arange(sizes.size), notes.integers).reshape(sizes.shape)
    others = allowance(np.where(is_integer, 0.0, sizes), replace(notes, integers=[]))
    return np.where(is_integer, min(notes.tolerance, LARGEST_INTEGER_ERROR), others)


def wrong_places(yours: Values, expected: Values, notes: Notes) -> np.ndarray:
    with np.errstate(all="ignore"):
        close = np.abs(yours - expected) <= allowance(expected, notes)
    return np.asarray(~(close | (yours == expected) | np.isnan(yours) & np.isnan(expected)))


def same_form(a: Entry, b: Entry) -> bool:
    return (
        (a.kind, a.dtype, a.device, a.shape) == (b.kind, b.dtype, b.device, b.shape)
        and (a.text == b.text or a.kind == "call" and _loosely(a.text) == _loosely(b.text))
        and (a.values is None) == (b.values is None)
    )


def _loosely(structure: str) -> str:
    """An object, such as a trained model, is judged by what a test gets out of it."""
    return re.sub(r"\w+", lambda kind: kind[0] if kind[0] in KINDS_OF_DATA else "object", structure)


def same_entry(yours: Entry, target: Entry, notes: Notes | None) -> bool:
    if yours is target:
        return True
    if not same_form(yours, target):
        return False
    if yours.values is None or target.values is None:
        return True
    notes = notes or NO_NOTES
    if notes.bounds:
        return is_within_bounds(yours, notes) == is_within_bounds(target, notes)
    with np.errstate(all="ignore"):
        is_plain = not notes.relative and not notes.integers
        if is_plain and np.abs(yours.values - target.values).max(initial=0) <= notes.tolerance:
            return True
    return not wrong_places(yours.values, target.values, notes).any()


def is_within_bounds(figure: Entry, notes: Notes) -> bool:
    return figure.values is not None and bool(notes.bounds[0] <= figure.values <= notes.bounds[1])


def first_difference(record: Record, expected: Record) -> Difference | None:
    """The first entry that is wrong or missing, or None when the test passes."""
    for index, target in enumerate(expected.entries):
        if index == len(record.entries):
            return Difference(index, None, target)
        if not same_entry(record.entries[index], target, target.notes):
            return Difference(index, record.entries[index], target)
    if record.stop or len(record.entries) > len(expected.entries):
        return Difference(len(expected.entries), None, None)
    return None


def share_of_tolerance(record: Record, expected: Record) -> float:
    """The largest error as a share of what is allowed: 1 is the pass mark, inf a wrong form."""
    if record.stop or len(record.entries) != len(expected.entries):
        return math.inf
    if record is expected:
        return 0.0
    worst = 0.0
    for yours, target in zip(record.entries, expected.entries, strict=True):
        if not same_form(yours, target):
            return math.inf
        if target.kind == "figure":
            worst = worst if same_entry(yours, target, target.notes) else math.inf
        elif yours.values is not None and target.values is not None:
            with np.errstate(all="ignore"):
                allowed = allowance(target.values, target.notes or NO_NOTES)
                shares = np.abs(yours.values - target.values) / allowed
            shares = np.where(yours.values == target.values, 0, shares)
            worst = max(
                worst, float(np.nan_to_num(shares, nan=np.inf, posinf=np.inf).max(initial=0))
            )
    return worst
