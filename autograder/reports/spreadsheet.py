"""grades.csv, written for Excel as much as for programs."""

import csv
import io
import re
from collections.abc import Sequence

from autograder.course.model import Assignment
from autograder.gradebook.model import State, StudentResult

COLUMNS = ["student", "name", "score", "max_score", "state"]
PARTS = ["test_score", "late_penalty", "adjustment"]
# Where Excel splits rows at semicolons, a cell can also start in the middle of ours.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]{0,50}[=+\-@＝＋－＠])""")


def grades_csv(results: Sequence[StudentResult], assignment: Assignment) -> bytes:
    names = [exercise.name for exercise in assignment.exercises]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*COLUMNS, *PARTS, *names, "note"])
    for result in results:
        points = {name: exercise.score for name, exercise in result.settled.items()}
        row = [getattr(result, column) for column in COLUMNS + PARTS]
        writer.writerow(map(_cell, [*row, *map(points.get, names), _note(result)]))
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


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return _FORMULA_START.sub("'", value.strip())
    return "" if value is None else f"{value + 0.0:.6f}".rstrip("0").rstrip(".")
