"""Tells faults on ordinary input from those in the corners.

A test that is not marked `edge` is a core test. Where an exercise has both kinds, a wrong dtype, a
wrong device or a modified argument is an edge fault even in a core test.
"""

import itertools
import operator
from dataclasses import replace

from ..records import Entry, Record


def without_edge_faults(record: Record, expected: Record) -> Record:
    """The record as it would be with those three put right. The same object if it shows none."""
    entries = record.forgiven or record.entries
    modifies_argument = any(entry.kind == "arguments" and entry.text for entry in entries)
    mended: list[Entry] = []
    for yours in entries:
        ahead = expected.entries[len(mended) :]
        if modifies_argument and (yours.kind, yours.text) == ("gradient", "in-place"):
            # That backward() then fails is the same fault.
            mended += itertools.takewhile(lambda target: target.kind == "gradient", ahead)
        else:
            mended.append(_mended(yours, ahead[0]) if ahead else yours)
    if record.forgiven:
        return replace(record, entries=mended, stop=None)
    is_unchanged = len(mended) == len(entries) and all(map(operator.is_, mended, entries))
    return record if is_unchanged else replace(record, entries=mended)


def _mended(yours: Entry, target: Entry) -> Entry:
    if yours.kind == target.kind == "arguments" and yours.text != target.text:
        return target
    if yours.text == target.text and (yours.dtype, yours.device) != (target.dtype, target.device):
        return replace(yours, dtype=target.dtype, device=target.device)
    return yours
