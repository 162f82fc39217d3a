"""Says how a long text, a set or a dict's keys differ from those expected."""

import os
import sys

import numpy as np

from ..i18n import _
from ..records import LETTERS, Entry, Notes
from ..text import table

LETTERS_AROUND = 30
MOST_MEMBERS_SHOWN = 8


def describe_texts(yours: Entry, target: Entry, notes: Notes) -> list[str]:
    """Nothing unless both are texts of one kind."""
    (kind, ours), (expected_kind, theirs) = _text_of(yours), _text_of(target)
    if kind != expected_kind or not kind or LETTERS not in (yours.dtype, target.dtype):
        return []
    fields = {"call": notes.call, "name": notes.label}
    if kind in ("dict", "set"):
        have, want = (set(text.splitlines()) for text in (ours, theirs))
        text = (
            _("{call} gives {name} the wrong keys.")
            if kind == "dict"
            else _("{call} gives {name} the wrong members.")
        )
        rows = [[_("missing"), _some(want - have)], [_("not expected"), _some(have - want)]]
    else:
        at = len(os.path.commonprefix([ours, theirs]))
        fields["place"] = str(at)
        text = _("{call} gives a wrong {name}. It first differs at character {place}:")
        rows = [[_("yours"), _around(ours, at)], [_("expected"), _around(theirs, at)]]
    shown = table([row for row in rows if row[1]] or rows)
    return [text.format(**fields), *(f"    {line}" for line in shown)]


def _text_of(entry: Entry) -> tuple[str, str]:
    if entry.dtype != LETTERS:
        return ("str", entry.text[1:-1]) if entry.text.startswith(("'", '"')) else ("", "")
    codes = np.nan_to_num(np.empty(0) if entry.values is None else entry.values.ravel())
    data = codes.clip(0, sys.maxunicode).astype("<u4").tobytes()
    return entry.text, data.decode("utf-32-le", "surrogatepass")


def _some(members: set[str]) -> str:
    shown = [member[: 2 * LETTERS_AROUND] for member in sorted(members)[:MOST_MEMBERS_SHOWN]]
    return ", ".join(shown + ["..."] * (len(members) > len(shown)))


def _around(text: str, at: int) -> str:
    start, end = max(0, at - LETTERS_AROUND), at + LETTERS_AROUND
    return "..." * (start > 0) + repr(text[start:end]) + "..." * (end < len(text))
