"""What one test saw, as plain data, and its form between processes and on disk."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .i18n import result_label
from .statuses import StopKind

Values = NDArray[np.float64]
EntryKind = Literal[
    "call", "layers", "arguments", "value", "figure", "form", "gradient", "property", "outcome"
]
# The dtype of an entry whose values are the code points of a text.
LETTERS = "letters"
# A result with more values than this, and than any expected one, is wrong by its shape alone.
ORDINARY_VALUES = 200_000
# Parsed JSON takes many times the memory of its text.
LONGEST_HEADER = 2 * 2**20


@dataclass(slots=True)
class Notes:
    """What only the reference's record says: how to compare an entry and how to speak of it."""

    name: str = ""
    call: str = ""
    tolerance: float = 0.0
    relative: bool = False
    axes: str = ""
    padded: list[bool] = field(default_factory=list)
    # In a list of numbers: where the integers are.
    integers: list[int] = field(default_factory=list)
    # Why the value is not in the entry, if it is not.
    unchecked: str = ""
    # Whether the values are sums that stand for a large array.
    is_folded: bool = False
    # Of a figure: the least and the most that it may be.
    bounds: list[float] = field(default_factory=list)

    @property
    def label(self) -> str:
        return result_label(self.name)


@dataclass(slots=True)
class Entry:
    """One thing that a test saw."""

    kind: EntryKind
    # Must equal the reference's: the kind of result, a listing of layers, a string's repr.
    text: str = ""
    dtype: str = ""
    device: str = ""
    shape: tuple[int, ...] = ()
    # Only for messages.
    detail: str = ""
    values: Values | None = None
    notes: Notes | None = None


@dataclass(slots=True)
class Stop:
    """Why a test ended early, or which ban it broke."""

    kind: StopKind
    error: str = ""
    text: str = ""
    # The innermost exercise that was running.
    inside: str = ""
    file: str = ""
    line: int = 0
    source: str = ""
    # The type and shape of each variable on that line.
    variables: dict[str, str] = field(default_factory=dict)
    # Where it is inside a helper or another exercise: the line of the exercise under test.
    caller: "Stop | None" = None


@dataclass(slots=True)
class Record:
    entries: list[Entry] = field(default_factory=list)
    stop: Stop | None = None
    banned: Stop | None = None
    # The exercises whose code ran.
    used: list[str] = field(default_factory=list)
    # After a stop over a dtype or a device: what the test saw when that was forgiven.
    forgiven: list[Entry] = field(default_factory=list)
    # Places that did not end the test, but are worth a word, such as a statement that was skipped.
    remarks: list[Stop] = field(default_factory=list)


# By the test's name.
Records = Mapping[str, Record]


def sizes_in(records: Iterable[Record]) -> list[int]:
    return [e.values.size for record in records for e in record.entries if e.values is not None]


def without_oversized(record: Record, expected: Record) -> Record:
    """Drops the values that grading's children do not send, so that all records compare alike."""
    if max(sizes_in([record]), default=0) <= ORDINARY_VALUES:
        return record
    most = max([ORDINARY_VALUES, *sizes_in([expected])])
    entries = [
        replace(e, values=None) if e.values is not None and e.values.size > most else e
        for e in record.entries
    ]
    return replace(record, entries=entries)


def to_plain(record: Record) -> tuple[list[Any], Values]:
    """A JSON-ready description, and all the numbers in one flat array."""
    plain = [_entry_rows(record.entries), _row(record.stop), _row(record.banned), record.used]
    if record.forgiven or record.remarks:
        plain += [_entry_rows(record.forgiven), [*map(_row, record.remarks)]]
    entries = record.entries + record.forgiven
    arrays = [entry.values.ravel() for entry in entries if entry.values is not None]
    return plain, np.concatenate(arrays) if arrays else np.empty(0)


def from_plain(plain: Any, numbers: Values, trusted: bool = False) -> Record:
    """The inverse of `to_plain`. Raises ValueError on anything that it could not have written."""
    try:
        rows, stop, banned, used, *rest = plain
        forgiven_rows, remarks = rest or ([], [])
        entries = _entries([*rows, *forgiven_rows], numbers, trusted)
        return Record(
            entries=entries[: len(rows)],
            stop=None if stop is None else _stop(stop),
            banned=None if banned is None else _stop(banned),
            used=_all(str, used),
            forgiven=entries[len(rows) :],
            remarks=[*map(_stop, remarks)],
        )
    except (TypeError, OverflowError) as error:
        raise ValueError(error) from None


def encode(record: Record) -> bytes:
    plain, numbers = to_plain(record)
    return json.dumps(plain, separators=(",", ":")).encode() + b"\n" + numbers.tobytes()


def decode(data: bytes) -> Record:
    """Read a record from a process that ran student code. Raises only ValueError."""
    header, _, numbers = data.partition(b"\n")
    if len(header) > LONGEST_HEADER:
        raise ValueError("too much text")
    try:
        return from_plain(json.loads(header), np.frombuffer(numbers, np.float64))
    except RecursionError:
        raise ValueError("nested too deeply") from None


def _entry_rows(entries: list[Entry]) -> list[list[Any]]:
    return [
        [e.kind, e.text, e.dtype, e.device, e.detail, e.shape, e.values is not None, _row(e.notes)]
        for e in entries
    ]


def _entries(rows: list[Any], numbers: Values, trusted: bool) -> list[Entry]:
    entries, start = [], 0
    for *texts, shape, has_values, notes in rows:
        kind, text, dtype, device, detail = _all(str, texts)
        entry = Entry(kind, text, dtype, device, tuple(_all(int, shape)), detail)
        if len(shape) > 64 or not all(0 <= size < 2**63 for size in shape):
            raise ValueError("impossible shape")
        if has_values:
            end = start + math.prod(shape)
            entry.values, start = numbers[start:end].reshape(shape), end
        if trusted and notes:
            entry.notes = Notes(*notes)
        entries.append(entry)
    return entries


def _row(item: Notes | Stop | None) -> list[Any] | None:
    if item is None:
        return None
    fields = (getattr(item, name) for name in item.__slots__)
    return [_row(value) if isinstance(value, Stop) else value for value in fields]


def _all(kind: type, items: Any) -> list[Any]:
    if type(items) is not list or not set(map(type, items)) <= {kind}:
        raise ValueError(f"expected a list of {kind.__name__}")
    return items


def _stop(row: Any) -> Stop:
    kind, error, text, inside, file, line, source, *rest = row
    variables, caller = rest or ({}, None)
    if type(variables) is not dict:
        raise ValueError("expected variables by name")
    _all(str, [kind, error, text, inside, file, source, *variables.values()])
    if type(line) is not int or not 0 <= line < 2**31:
        raise ValueError("impossible line")
    caller = None if caller is None else _stop(caller)
    return Stop(StopKind(kind), error, text, inside, file, line, source, variables, caller)
