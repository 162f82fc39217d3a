"""grades.csv, written for Excel as much as for programs."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from autograder.course.model import Assignment
from autograder.gradebook.model import State, StudentResult

COLUMNS = ["student", "name", "score", "max_score", "state"]
PARTS = ["test_score", "late_penalty", "adjustment"]
# Each only if somebody has one, and last, so that no other column moves.
EXTRAS = ["by_hand", "slip_days_used", "slip_days_left", "team"]
Cell = str | float | None
# Where Excel splits rows at semicolons, a cell can also start in the middle of ours.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]{0,50}[=+\-@＝＋－＠])""")


def grades_csv(results: Sequence[StudentResult], assignment: Assignment) -> bytes:
    names = [*(exercise.name for exercise in assignment.exercises), *assignment.questions]
    extras = [column for column in EXTRAS if any(getattr(result, column) for result in results)]
    rows: list[Sequence[Cell]] = [[*COLUMNS, *PARTS, *names, "note", *extras]]
    for result in results:
        first, last = (
            [getattr(result, each) for each in side] for side in (COLUMNS + PARTS, extras)
        )
        rows.append([*first, *map(result.points.get, names), _note(result), *last])
    return csv_of(rows)


def csv_of(rows: Iterable[Sequence[Cell]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    # Excel needs the byte order mark to read anything but ASCII; many scripts trip over it.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _note(result: StudentResult) -> str:
    notes = [result.reason]
    if sent := result.submission:
        if result.state == State.HELD:
            notes += [sent.refusal or "", *sent.problems]
        if result.state == State.FAULT:
            notes.append("The grader failed; run it again.")
        if result.due and result.seconds_late is None:
            notes.append("Marked late; time unknown." if sent.marked_late else "Time unknown.")
        if not result.confined:
            notes.append("Graded unconfined.")
    return " ".join(filter(None, notes))


def _cell(value: Cell) -> str:
    if isinstance(value, str):
        return _FORMULA_START.sub("'", value.strip())
    return "" if value is None else f"{value + 0.0:.6f}".rstrip("0").rstrip(".")
