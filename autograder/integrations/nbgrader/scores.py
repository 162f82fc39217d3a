"""Grades one folder of submitted/, and writes the result into nbgrader's gradebook."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook
from nbgrader.preprocessors import AssignLatePenalties

from autograder.course.deadlines import LatePolicy
from autograder.course.model import Assignment
from autograder.errors import UserError
from autograder.gradebook.building import blank_result, result_of
from autograder.gradebook.model import Received, StudentResult
from autograder.gradebook.notices import about_submission
from autograder.gradebook.policy import Policy, Terms, address, apply_policy, terms_for
from autograder.grading.engine import Engine
from autograder.grading.results import doubts_in
from autograder.integrations.nbgrader.notebooks import OVERALL
from autograder.integrations.remarks import doubts
from autograder.submissions import read_submission
from autograder.submissions.taking import with_choice
from autograder.submissions.wanted import Wanted

HELD = "Held for a manual grade, and exported as 0 until it has one."


def grade_folder(
    folder: Path, student: str, assignment: Assignment, engine: Engine, terms: Terms
) -> tuple[StudentResult, dict[str, bytes]]:
    """What the tests give, before any policy, and the files that they ran on."""
    # `use` may be written as in `autograder grade`, where paths start at submitted/.
    use = terms.decision.use
    prefixes = (f"{student}/", f"{assignment.name}/")
    paths = [path.removeprefix(prefixes[0]).removeprefix(prefixes[1]) for path in use]
    sent = with_choice(read_submission(folder, assignment), paths, Wanted(assignment))
    sent = replace(sent, id=student)
    if sent.held:  # Files that are in doubt may even be another student's.
        return result_of(assignment, sent, None), {}
    return result_of(assignment, sent, engine.grade(sent.files)), sent.files


def check_gradebook(book: Any, assignment: Assignment) -> None:
    """Raises UserError unless nbgrader knows the exercises and points of course.yaml."""
    name = assignment.name
    entry = next((each for each in book.assignments if each.name == name), None)
    notebook = next((n for n in entry.notebooks if n.name == name), None) if entry else None
    if notebook is None:
        raise UserError(f"Run `nbgrader generate_assignment {name}` first.")
    known = {cell.name: cell.max_score for cell in notebook.grade_cells}
    wanted = {exercise.name: exercise.points for exercise in assignment.exercises}
    if changed := sorted({exercise for exercise, _ in known.items() ^ wanted.items()}):
        raise UserError(
            f"{assignment.course_path} and nbgrader's gradebook differ in {', '.join(changed)}. "
            f"Make course.yaml right, then run `autograder release {name} --format nbgrader` into "
            f"this course and `nbgrader generate_assignment {name} --force`."
        )


def due_date_differs(book: Any, assignment: Assignment) -> bool:
    known = _aware(book.find_assignment(assignment.name).duedate)
    return assignment.due is not None and known != assignment.due.astimezone(UTC)


def save(book: Any, result: StudentResult) -> None:
    """Stores what the tests gave. Manual scores and comments stay."""
    notebook = book.find_submission_notebook(result.assignment, result.assignment, result.student)
    scores = {exercise.name: exercise.score for exercise in result.exercises}
    for grade in notebook.grades:
        grade.auto_score = scores.get(grade.name)
        # Like nbgrader itself, ask for a second look at a manual score after a regrade.
        grade.needs_manual_grade = grade.auto_score is None or grade.manual_score is not None
    book.db.commit()


def settle(app: Any, assignment: Assignment, student: str, policy: Policy) -> StudentResult:
    """Applies the policy to the scores as they stand, which a person may have typed.

    `app` is the nbgrader command that is running.
    """
    name, course = assignment.name, app.coursedir
    with Gradebook(course.db_url, course.course_id) as book:
        notebook = book.find_submission_notebook(name, name, student)
        grades = {grade.name: grade for grade in notebook.grades}
        overall, result = grades.pop(OVERALL), blank_result(assignment, student, "")
        result.submission = Received(digest="")
        if any(g.auto_score is not None or g.manual_score is not None for g in grades.values()):
            result.test_score = round(sum(grade.score for grade in grades.values()), 6)
        terms = _with_times(terms_of(student, assignment, policy), assignment, notebook.assignment)
        result = apply_policy(result, assignment, terms)
        overall.auto_score = None if result.score is None else result.adjustment
        for grade in [] if result.score is None else notebook.grades:
            if grade.manual_score is None and (
                grade is overall or terms.decision.score is not None
            ):
                grade.needs_manual_grade = False
        notebook.late_submission_penalty = result.late_penalty or None
        book.db.commit()
    if assignment.late == LatePolicy():
        # course.yaml has no late policy, so that of the nbgrader course holds.
        ids = {"notebook": name, "assignment": name, "student": student, "db_url": course.db_url}
        AssignLatePenalties(parent=app).preprocess(nbformat.v4.new_notebook(), {"nbgrader": ids})
    return result


def terms_of(student: str, assignment: Assignment, policy: Policy) -> Terms:
    decisions, _others = address(policy.decisions, {student: set()})
    standing, _unknown = address(policy.standing, {student: set()})
    return terms_for(assignment, decisions.get(student), standing.get(student))


def _with_times(terms: Terms, assignment: Assignment, submission: Any) -> Terms:
    due = terms.due
    if due == assignment.due and not terms.decision.due:
        # With any extension that was granted in nbgrader.
        due = _aware(submission.assignment.duedate and submission.duedate)
    # nbgrader has no "excused", so the work keeps the score that it earns.
    decision = terms.decision.model_copy(update={"excused": False})
    return Terms(decision, due, terms.submitted or _aware(submission.timestamp))


def remarks(result: StudentResult, terms: Terms) -> Iterator[str]:
    """What the instructor should know."""
    if result.score is None:
        causes = " ".join(doubts(result.submission))
        yield f"{HELD} {causes} Or name the right file under `use` in policy.yaml, and regrade."
    if terms.decision.excused:
        yield "Excused in policy.yaml, which nbgrader cannot record. The work was graded."
    yield from (text for text, _urgent in about_submission(result))
    yield from doubts_in(result.exercises)


def _aware(time: datetime | None) -> datetime | None:
    return time.replace(tzinfo=UTC) if time else None
