"""Climbs an exercise's ladder, to find the smallest input on which the code fails."""

from collections.abc import Sequence

import numpy as np

from ..judging.compare import first_difference
from ..location import Example
from ..recording.cases import Case
from ..recording.spelling import spelled
from ..records import LETTERS, Entry, Notes, Record, Records
from .trials import Trials

SHOWN_DIGITS = 5


def smallest_failure(trials: Trials, cases: Sequence[Case], ladder: Records) -> Example | None:
    rungs = {rung.spec.name: rung for case in cases for rung in case.rungs()}
    for name, expected in ladder.items():
        if name in rungs and (found := _example(trials, rungs[name], expected)):
            return found
    return None


def _example(trials: Trials, rung: Case, expected: Record) -> Example | None:
    difference = first_difference(trials.record(rung), expected)
    # A call that is pasted shows no gradient, and no change of an argument.
    if not difference or difference.yours and difference.yours.kind not in ("call", "value"):
        return None
    if difference.expected and difference.expected.dtype == LETTERS:
        return None  # A later result may well be right.
    for entry in _values(expected.entries[difference.index :])[:1]:
        assert entry.notes and entry.values is not None
        is_wrong_dtype = difference.yours and difference.yours.dtype not in ("", entry.dtype)
        dtype = f" ({entry.dtype})" if is_wrong_dtype and entry.dtype else ""
        return Example(entry.notes.call, entry.notes.name, _shown(entry) + dtype)
    return None


def can_be_shown(record: Record) -> bool:
    """Whether each result of a rung is whole, and comes from a call that can be pasted."""
    notes = [entry.notes for entry in record.entries if entry.kind == "value"]
    return bool(_values(record.entries)) and all(n and n.call and not n.is_folded for n in notes)


def _values(entries: Sequence[Entry]) -> list[Entry]:
    values = (entry for entry in entries if entry.kind == "value" and entry.values is not None)
    return [entry for entry in values if entry.dtype != LETTERS]


def _shown(entry: Entry) -> str:
    assert entry.values is not None
    notes = entry.notes or Notes()
    is_whole = entry.dtype.startswith("int") or not notes.tolerance
    is_whole |= len(notes.integers) == entry.values.size
    kind = bool if entry.dtype == "bool" else np.int64 if is_whole else float
    return spelled(entry.values.astype(kind).tolist(), SHOWN_DIGITS)
