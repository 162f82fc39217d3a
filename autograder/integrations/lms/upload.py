"""What Canvas and Moodle share: a downloaded table to fill in, and a zip of feedback."""

import csv
import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.errors import UserError
from autograder.gradebook.building import sender
from autograder.gradebook.model import State, StudentResult
from autograder.submissions.roster import Roster, RosterStudent, match_roster
from autograder.submissions.tables import Row, Table, parse_number

_WAITING = {
    State.UNMARKED: "Left as it was; a question is not marked yet (`autograder review`)",
    State.HELD: "Left as it was; the submission waits for your decision (see report.html)",
    State.FAULT: "Left as it was; the grader failed, so run `autograder grade` again",
}


@dataclass(frozen=True)
class Request:
    results: Sequence[StudentResult]
    # By student id: their ids on the roster that `grade` was given, and their feedback page.
    other_ids: Mapping[str, Sequence[str]]
    pages: Mapping[str, bytes]
    column: str | None = None
    scale: bool = False
    zero_missing: bool = False
    # What to say of a result that has no grade.
    waiting: Mapping[State, str] = field(default_factory=_WAITING.copy)


@dataclass
class Upload:
    """The table as it is filled in. No cell changes without `put`."""

    table: Table
    roster: Roster
    column: int
    request: Request
    filled: int = 0
    # Whom each remark is about.
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    feedback: dict[str, bytes] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._rows = {row.line: row for row in self.table.rows}

    def row(self, student: RosterStudent) -> Row:
        return self._rows[student.line]

    def remark(self, text: str, student: RosterStudent | StudentResult) -> None:
        id_ = student.id if isinstance(student, RosterStudent) else student.student
        self.remarks[text].append(f"{student.name} ({id_})" if student.name else id_)

    def pair(
        self, teams: Mapping[str, list[RosterStudent]] | None = None
    ) -> list[tuple[RosterStudent, StudentResult | None]]:
        """Each row's result, found by id and never by name. `teams` is by result id."""
        results, teams = self.request.results, teams or {}
        senders = [sender(result) for result in results if result.student not in teams]
        match = match_roster(self.roster, senders, self.request.other_ids, by_name=False)
        rows_of = {**{id_: [row] for id_, row in match.students.items()}, **teams}
        if not rows_of:
            raise UserError(
                f"None of the graded students, such as {results[0].student}, is in "
                f"{self.table.path}. Is it the download for this class and assignment?"
            )
        claims: dict[RosterStudent, list[StudentResult]] = defaultdict(list)
        for result in results:
            if result.student not in rows_of and result.state != State.ABSENT:
                self.remark(f"Not exported; {self.table.path.name} has no row for", result)
            for student in rows_of.get(result.student, []):
                claims[student].append(result)
        pairs: list[tuple[RosterStudent, StudentResult | None]] = []
        for student in self.roster.students:
            found = [result for result in claims[student] if result.state != State.ABSENT]
            if len(found) > 1:
                self.remark("Left as it was; more than one result belongs to", student)
            else:
                pairs.append((student, found[0] if found else None))
        return pairs

    def grade(
        self, student: RosterStudent, result: StudentResult | None, maximum: float | None
    ) -> float | None:
        """The number for a student who is not excused, or None after saying why there is none."""
        if result is None:
            if not self.request.zero_missing:
                self.remark("Left as it was; nothing was sent (--zero-missing gives 0)", student)
            elif self.cell(student):
                self.remark("Left as it was; nothing was sent, but there is a grade", student)
            else:
                self.remark("Given 0; nothing was sent", student)
                return 0
            return None
        if result.score is None:
            self.remark(self.request.waiting[result.state], student)
            return None
        if maximum is None or abs(maximum - result.max_score) < 0.005:
            return result.score
        if not self.request.scale:
            raise UserError(
                f"The assignment is out of {maximum:g} in {self.table.path}, and was graded out "
                f"of {result.max_score:g}. Add --scale to convert the scores, or change the "
                "maximum in the LMS and download the file again."
            )
        return result.score * maximum / result.max_score

    def maximum(self, row: Row, column: int) -> float:
        try:
            maximum = parse_number(row.cells[column])
        except ValueError as error:
            raise UserError(f"{self.table.path}, line {row.line}: the maximum {error}") from None
        if maximum <= 0:
            raise UserError(
                f"{self.table.path}, line {row.line}: the assignment is out of {maximum:g}. Set "
                "its points in the LMS and download the file again."
            )
        return maximum

    def cell(self, student: RosterStudent) -> str:
        return self.row(student).cells[self.column].strip()

    def put(self, student: RosterStudent, text: str) -> None:
        before = self.cell(student)
        if before and _number(before) != _number(text):
            self.remark("Replaced a different grade", student)
        self.row(student).cells[self.column] = text
        self.filled += 1

    def csv(self) -> bytes:
        """The table in UTF-8, without any title or empty rows, which an LMS would reject."""
        sheet, text = self.table.sheet, io.StringIO()
        separator = sheet.separator if sheet.separator in ",;" else ","
        writer = csv.writer(text, delimiter=separator, lineterminator=sheet.newline)
        writer.writerows([self.table.header, *(row.cells for row in self.table.rows)])
        return text.getvalue().encode("utf-8-sig" if sheet.bom else "utf-8")


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _number(text: str) -> float | str:
    try:
        return parse_number(text)
    except ValueError:
        return text.upper()
