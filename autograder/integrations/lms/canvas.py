"""Fills in the gradebook exported from Canvas, and names feedback for "Re-Upload Submissions"."""

import html
import re
from codecs import BOM_UTF8
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.model import State, StudentResult
from autograder.integrations.lms.upload import Request, Upload, zipped
from autograder.kit.i18n import _
from autograder.submissions.model import LmsIds
from autograder.submissions.names import listed, printable
from autograder.submissions.roster import COLUMNS, roster_in
from autograder.submissions.tables import Table, header_key, read_table

_ASSIGNMENT = re.compile(r"(?P<title>.*\S)\s*\((?P<id>[0-9]+)\)")
_PENALISED_TWICE = (
    "The late penalty is already taken. Switch off Canvas's own late policy (Gradebook settings), "
    "or it will be taken a second time from"
)


def fill(gradebook: Path, request: Request) -> Upload:
    table = read_table(gradebook, COLUMNS, verbatim=True)
    roster = roster_in(table)
    if roster.system != "canvas":
        raise UserError(
            f"{gradebook} is not a Canvas gradebook, which starts with the columns Student, ID "
            "and Section and has a row for each student. In Canvas, choose Grades, then Export."
        )
    column = _find_column(table, request)
    upload = Upload(table, roster, column, request)
    points = next((row for row in table.rows if header_key(row.cells[0]) == "pointspossible"), None)
    maximum = upload.maximum(points, column) if points else None
    if points is None:
        upload.remarks["The maximum was not checked; there is no Points Possible row"] = []
    decimal_mark = "," if points and re.search(r",\d\d?$", points.cells[column].strip()) else "."

    for student, result in upload.pair():
        before = upload.cell(student).upper()
        if result and result.state == State.EXCUSED:
            upload.put(student, "EX")
        elif before == "EX":
            upload.remark("Left as it was; excused in Canvas", student)
        elif before == "N/A":
            if result:
                upload.remark("Left as it was; Canvas shows N/A (not assigned to them)", student)
        elif (grade := upload.grade(student, result, maximum)) is not None:
            upload.put(student, f"{grade:.2f}".replace(".", decimal_mark))
            if result and result.late_penalty:
                upload.remark(_PENALISED_TWICE, student)
        if result and result.student in request.pages:
            _add_feedback(upload, result, request.pages[result.student])
    return upload


def _find_column(table: Table, request: Request) -> int:
    titles = {
        index: match
        for index, header in enumerate(table.header)
        if (match := _ASSIGNMENT.fullmatch(printable(header).strip()))
    }
    sought = request.column or request.results[0].assignment
    found = [
        index
        for index, match in titles.items()
        if header_key(sought) in map(header_key, (match[0], match["title"], match["id"]))
    ] or [index for index, match in titles.items() if _words(sought) in _words(match["title"])]
    if len(found) == 1:
        return found[0]
    if not titles:
        raise UserError(f"{table.path} has no assignment. Create it in Canvas and export again.")
    choices = listed([f"'{titles[index][0]}'" for index in found or titles], most=30)
    raise UserError(
        f"{'More than one' if found else 'No'} column of {table.path} is named like '{sought}'. "
        f"Give --column with the title or the number of one of these: {choices}."
    )


def _words(title: str) -> str:
    return " {} ".format(" ".join(re.findall(r"[^\W_]+", printable(title).casefold())))


def _add_feedback(upload: Upload, result: StudentResult, page: bytes) -> None:
    ids = result.lms
    if not ids or ids.system != "canvas" or not ids.attachment:
        upload.remark("No feedback in the zip; Canvas takes it only for a file it holds", result)
        return
    # Canvas takes the first two numbers in the name, so the person's part must hold none.
    person = "".join(filter(str.isalpha, result.name))[:40].lower()
    prefix = "" if ids.user.startswith("anon_") else f"{person.replace('anon', '') or 'student'}_"
    suffix, content = _as_attachment(ids, page)
    upload.feedback[f"{prefix}{ids.user}_{ids.attachment}_feedback{suffix}"] = content


def _as_attachment(ids: LmsIds, page: bytes) -> tuple[str, bytes]:
    """The page as the kind of file that the student sent, since Canvas shows it under that name."""
    if (ids.attachment_name or "").lower().endswith(".zip"):
        return ".zip", zipped({"feedback.html": page})
    advice = _("This is your feedback. Rename this file to feedback.html and open it in a browser.")
    comment = f"<!-- {html.escape(advice, quote=False)} -->\n\n"
    return ".html", BOM_UTF8 + comment.encode() + page
