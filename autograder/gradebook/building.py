"""Makes a student's result from their submission and what the tests gave, before any policy."""

from autograder.course.model import Assignment
from autograder.errors import GraderFault
from autograder.gradebook.model import Received, StudentResult, digest
from autograder.grading.results import Answer
from autograder.submissions import Submission


def blank_result(assignment: Assignment, student: str, name: str) -> StudentResult:
    """The result of a student who sent nothing."""
    return StudentResult(
        student=student, name=name, assignment=assignment.name, max_score=assignment.max_score
    )


def result_of(assignment: Assignment, sent: Submission, answer: Answer | None) -> StudentResult:
    """The result of a student who sent something. `answer` is None when no test ran."""
    result = blank_result(assignment, sent.id, sent.name)
    result.submission = Received(
        digest=digest(sent.files),
        taken=sent.taken,
        submitted_at=sent.submitted_at,
        marked_late=sent.late,
        lms=sent.lms,
        problems=list(sent.problems),
        notes=list(sent.notes),
        refusal=sent.refusal,
    )
    if isinstance(answer, GraderFault):
        result.fault = str(answer)
    elif answer is not None:
        result.exercises = answer
        result.test_score = round(sum(exercise.score for exercise in answer), 6)
    return result


def submission_behind(result: StudentResult, files: dict[str, bytes]) -> Submission:
    """The inverse of `result_of`, for grading a stored result again."""
    sent = result.submission or Received(digest="")
    return Submission(
        id=result.student,
        name=result.name,
        files=files,
        taken=sent.taken,
        submitted_at=sent.submitted_at,
        late=sent.marked_late,
        lms=sent.lms,
        problems=tuple(sent.problems),
        notes=tuple(sent.notes),
        refusal=sent.refusal,
    )
