"""From a results folder to the two files that an LMS takes."""

from pathlib import Path

from autograder.course.translations import LOCALE, translations_in
from autograder.errors import UserError
from autograder.gradebook.model import State
from autograder.gradebook.store import Store, load_results, locked, write
from autograder.integrations.lms import canvas, moodle
from autograder.integrations.lms.upload import Request, Upload, sender, zipped
from autograder.kit import i18n
from autograder.submissions.names import listed, printable
from autograder.submissions.roster import Roster, match_roster

_FILL = {"canvas": canvas.fill, "moodle": moodle.fill}
_WHERE = {
    "canvas": ("Grades > Import", "the assignment's page > Re-Upload Submissions"),
    "moodle": ("Upload grading worksheet", "Upload multiple feedback files in a zip"),
}


def export(
    results: Path,
    download: Path,
    system: str,
    out: Path,
    column: str | None = None,
    scale: bool = False,
    zero_missing: bool = False,
) -> list[str]:
    """Write the grades and the feedback zip into `out`. Returns the lines to show."""
    grades, feedback = out / f"{system}-grades.csv", out / f"{system}-feedback.zip"
    if grades.resolve() == download.resolve():
        raise UserError(f"{download} would be overwritten. Name the file that you downloaded.")
    if not (results / "gradebook.json").is_file():
        raise UserError(f"{results} holds no results. Name the --out folder of `autograder grade`.")
    with locked(results):
        upload = _FILL[system](download, _request(results, column, scale, zero_missing))
        write(grades, upload.csv())
        if upload.feedback:
            write(feedback, zipped(upload.feedback))
        else:
            feedback.unlink(missing_ok=True)  # An earlier one would not match these grades.
    return [printable(line) for line in _summary(upload, system, grades, feedback)]


def _request(root: Path, column: str | None, scale: bool, zero_missing: bool) -> Request:
    results, store = load_results(root), Store(root)
    book = store.read_gradebook()
    assert book is not None
    if not results:
        raise UserError(f"{root} holds no student's result. Run `autograder grade` again.")
    i18n.use(translations_in(LOCALE / f"{book.language}.po"))
    enrolled = match_roster(Roster(tuple(book.roster)), map(sender, results)).students
    return Request(
        results=results,
        other_ids={id_: (student.id, *student.aliases) for id_, student in enrolled.items()},
        pages={
            result.student: store.feedback_path(result.student).read_bytes()
            for result in results
            if result.submission and result.state in (State.GRADED, State.EXCUSED)
        },
        column=column,
        scale=scale,
        zero_missing=zero_missing,
    )


def _summary(upload: Upload, system: str, grades: Path, feedback: Path) -> list[str]:
    column, students = upload.table.header[upload.column].strip(), len(upload.roster.students)
    lines = [f"Filled in '{column}' for {upload.filled} of {students} students."]
    for remark, whom in upload.remarks.items():
        lines.append(f"  {remark}: {listed(whom, most=30)}" if whom else f"  {remark}.")
    lines.append(f"Grades:   {grades}  ({_WHERE[system][0]})")
    if upload.feedback:
        lines.append(f"Feedback: {feedback}  ({_WHERE[system][1]})")
    return lines
