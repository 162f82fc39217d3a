"""From a results folder to the two files that an LMS takes."""

from collections.abc import Iterator
from pathlib import Path

from autograder.batch.run import rescore
from autograder.course.translations import LOCALE, translations_in
from autograder.errors import UserError
from autograder.gradebook.building import sender
from autograder.gradebook.model import Gradebook, State
from autograder.gradebook.outcome import Outcome
from autograder.gradebook.store import Store, as_path, load_results, locked, read_gradebook, write
from autograder.integrations.lms import canvas, moodle
from autograder.integrations.lms.upload import Request, Upload, zipped
from autograder.kit import i18n
from autograder.reports.wording import called, grade, inputs_used
from autograder.submissions.names import listed, printable
from autograder.submissions.roster import Roster, match_roster

FILL = {"canvas": canvas.fill, "moodle": moodle.fill}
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
    book = read_gradebook(results)
    if book is None:
        raise UserError(f"{results} holds no results. Name the --out folder of `autograder grade`.")
    said = [*_bring_up_to_date(results, book)]
    with locked(results):
        upload = FILL[system](download, _request(results, book, column, scale, zero_missing))
        write(grades, upload.csv())
        if upload.feedback:
            write(feedback, zipped(upload.feedback))
        else:
            feedback.unlink(missing_ok=True)  # An earlier one would not match these grades.
    return [printable(line) for line in (*said, *summary_of(upload, system, grades, feedback))]


def _bring_up_to_date(root: Path, book: Gradebook) -> Iterator[str]:
    """Applies today's course.yaml and policy, and says what that changed and what is in doubt."""
    if not as_path(book.course).is_file():
        yield f"The course is not at '{book.course}', so the policy was not applied again."
        return
    outcome = rescore(root, may_test=False)
    refuse_old_points(outcome)
    yield from inputs_used(outcome)
    for change in outcome.changes:
        who = called(change.student, outcome.names)
        yield f"Changed since the last run: {who}, {grade(change.before)} -> {grade(change.after)}"
    for notice in outcome.notices:
        if notice.urgent and not notice.lines:
            who = listed([called(student, outcome.names) for student in notice.students])
            yield f"Check: {who}: {notice.text}" if who else f"Check: {notice.text}"


def refuse_old_points(outcome: Outcome) -> None:
    assignment = outcome.assignment
    points = {exercise.name: exercise.points for exercise in assignment.exercises}
    tested = ({e.name: e.max_score for e in r.exercises} for r in outcome.results if r.exercises)
    if any(own != points for own in tested):
        raise UserError(
            f"The exercises or points of {assignment.name} in {assignment.course_path} have "
            "changed. Run `autograder grade` again."
        )


def _request(
    root: Path, book: Gradebook, column: str | None, scale: bool, zero_missing: bool
) -> Request:
    results, store = load_results(root), Store(root)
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


def summary_of(
    upload: Upload, system: str, grades: Path, feedback: Path | None = None
) -> list[str]:
    column, students = upload.table.header[upload.column].strip(), len(upload.roster.students)
    lines = [f"Filled in '{column}' for {upload.filled} of {students} students."]
    for remark, whom in upload.remarks.items():
        lines.append(f"  {remark}: {listed(whom, most=30)}" if whom else f"  {remark}.")
    lines.append(f"Grades:   {grades}  ({_WHERE[system][0]})")
    if upload.feedback:
        lines.append(f"Feedback: {feedback}  ({_WHERE[system][1]})")
    return lines
