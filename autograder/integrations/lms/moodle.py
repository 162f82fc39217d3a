"""Fills in Moodle's grading worksheet, and names feedback for "Upload multiple feedback files"."""

import re
from collections import defaultdict
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.model import State, StudentResult
from autograder.integrations.lms.upload import Request, Upload
from autograder.submissions.roster import COLUMNS, RosterStudent, roster_in
from autograder.submissions.tables import header_key, read_table

_COLUMNS = {
    **COLUMNS,
    "grade": ("Grade", "성적"),
    "maximum": ("Maximum grade", "최대 성적"),
    "changeable": ("Grade can be changed",),
    "status": ("Status", "상태"),
}


def fill(worksheet: Path, request: Request) -> Upload:
    if request.column:
        raise UserError("--column is for Canvas. A Moodle worksheet has one column of grades.")
    table = read_table(worksheet, _COLUMNS, verbatim=True)
    roster = roster_in(table)
    if roster.system != "moodle" or not table.has("grade"):
        raise UserError(
            f"{worksheet} is not a grading worksheet in English or Korean, which has the columns "
            "Identifier and Grade. On the assignment's Submissions page in Moodle, choose "
            "'Download grading worksheet'."
        )
    if not table.has("maximum"):
        raise UserError(
            f"{worksheet} has no column 'Maximum grade'. In Moodle, set the assignment's grade "
            "type to Point, and download the worksheet again."
        )
    upload = Upload(table, roster, table.columns["grade"], request)
    for student, result in upload.pair(_teams(upload)):
        row = upload.row(student)
        maximum = upload.maximum(row, table.columns["maximum"])
        if result and result.state == State.EXCUSED:
            upload.remark("Left as it was; excused, which you must enter in Moodle", student)
        elif row["changeable"].casefold() in ("no", "아니오", "아니요"):
            upload.remark("Left as it was; the grade is locked in Moodle", student)
        elif (grade := upload.grade(student, result, maximum)) is not None:
            if round(grade, 2) > maximum:
                upload.remark("Given the maximum; Moodle would skip the higher score of", student)
            upload.put(student, f"{min(grade, maximum):.2f}")
            if result and re.match("draft|초안", row["status"], re.IGNORECASE):
                upload.remark("Graded, though Moodle shows the submission as a draft", student)
        if result and result.student in request.pages:
            upload.feedback[_feedback_name(student, result)] = request.pages[result.student]
    return upload


def _teams(upload: Upload) -> dict[str, list[RosterStudent]]:
    """Each team's members, found by its name. Its number may well be some participant's too."""
    members = defaultdict(list)
    for student in upload.roster.students:
        if group := header_key(upload.row(student)["team"]):
            members[group].append(student)
    return {
        result.student: members[header_key(result.name)]
        for result in upload.request.results
        if header_key(result.name) in members
    }


def _feedback_name(student: RosterStudent, result: StudentResult) -> str:
    number = result.lms and result.lms.system == "moodle" and result.lms.user or student.id
    # The first _ ends the name. The last is required before Moodle 4.1, and accepted since.
    person = " ".join(re.findall(r"[^\W_]+", result.name or student.name))[:40] or "Participant"
    return f"{person}_{number}_assignsubmission_file_/feedback.html"
