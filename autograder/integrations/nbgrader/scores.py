"""Grades one folder of submitted/, and writes the result into nbgrader's gradebook."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from autograder.course.model import Assignment
from autograder.errors import UserError
from autograder.gradebook.building import result_of
from autograder.gradebook.model import StudentResult
from autograder.gradebook.notices import about_submission
from autograder.gradebook.policy import Decision, Terms, apply_policy
from autograder.grading.engine import Engine
from autograder.grading.results import doubts_in
from autograder.integrations.nbgrader.notebooks import OVERALL
from autograder.integrations.remarks import doubts
from autograder.submissions import read_submission


def grade_folder(
    folder: Path, student: str, assignment: Assignment, engine: Engine, terms: Terms | None
) -> tuple[StudentResult, dict[str, bytes]]:
    """What the tests give, before any policy, and the files that they ran on."""
    # `use` may be written as in `autograder grade`, where paths start at submitted/.
    use = terms.decision.use if terms else []
    prefixes = (f"{student}/", f"{assignment.name}/")
    sent = read_submission(
        folder, assignment, [p.removeprefix(prefixes[0]).removeprefix(prefixes[1]) for p in use]
    )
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


def save(
    book: Any, result: StudentResult, assignment: Assignment, terms: Terms | None
) -> StudentResult:
    """Apply the policy and store the scores. Manual scores and comments stay."""
    name = assignment.name
    notebook = book.find_submission_notebook(name, name, result.student)
    submission = notebook.assignment
    terms = terms or Terms(Decision(), None)
    if not (terms.decision.due or terms.decision.extra_days):
        # With any extension that was granted in nbgrader.
        terms = replace(terms, due=_aware(submission.assignment.duedate and submission.duedate))
    terms = replace(terms, submitted=terms.submitted or _aware(submission.timestamp))
    # nbgrader has no "excused", so the work keeps the score that it earns.
    terms = replace(terms, decision=terms.decision.model_copy(update={"excused": False}))
    result = apply_policy(result, assignment, terms)

    scores = {exercise.name: exercise.score for exercise in result.exercises}
    scores[OVERALL] = result.adjustment
    for grade in notebook.grades:
        grade.auto_score = scores.get(grade.name, None if result.score is None else 0.0)
        # Like nbgrader itself, ask for a second look at a manual score after a regrade.
        grade.needs_manual_grade = grade.auto_score is None or grade.manual_score is not None
    notebook.late_submission_penalty = result.late_penalty or None
    book.db.commit()
    return result


def remarks(result: StudentResult, terms: Terms | None) -> Iterator[str]:
    """What the instructor should know."""
    if result.score is None:
        causes = " ".join(doubts(result.submission))
        yield f"Held for a manual grade, and exported as 0 until it has one. {causes}"
    if terms and terms.decision.excused:
        yield "Excused in policy.yaml, which nbgrader cannot record. The work was graded."
    yield from (text for text, _urgent in about_submission(result))
    yield from doubts_in(result.exercises)


def _aware(time: datetime | None) -> datetime | None:
    return time.replace(tzinfo=UTC) if time else None
