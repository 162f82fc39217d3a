"""Makes a student's result from their submission and what the tests gave, before any policy."""

import hashlib
from collections.abc import Sequence

from autograder.course.model import Assignment
from autograder.errors import GraderFault
from autograder.gradebook.model import Attempt, Received, StoredCandidate, StudentResult, digest
from autograder.grading.results import Answer
from autograder.submissions import Submission
from autograder.submissions.model import Candidate


def blank_result(assignment: Assignment, student: str, name: str) -> StudentResult:
    """The result of a student who sent nothing."""
    return StudentResult(
        student=student, name=name, assignment=assignment.name, max_score=assignment.max_score
    )


def result_of(assignment: Assignment, sent: Submission, answer: Answer | None) -> StudentResult:
    """The result of a student who sent something. `answer` is None when no test ran."""
    result = blank_result(assignment, sent.id, sent.name)
    result.submission = received(sent)
    if isinstance(answer, GraderFault):
        result.fault = str(answer)
    elif answer is not None:
        result.exercises = answer
        result.test_score = round(sum(exercise.score for exercise in answer), 6)
    return result


def received(sent: Submission) -> Received:
    return Received(
        digest=digest(sent.files),
        name=sent.name,
        taken=sent.taken,
        submitted_at=sent.submitted_at,
        marked_late=sent.late,
        lms=sent.lms,
        problems=list(sent.problems),
        notes=list(sent.notes),
        refusal=sent.refusal,
        release=sent.release,
    )


def submission_behind(attempt: Attempt, candidates: Sequence[Candidate]) -> Submission:
    """The inverse of `received`, for grading a stored attempt again."""
    sent = attempt.received
    return Submission(
        id=attempt.result.student,
        name=sent.name,
        files={c.file: c.data for c in candidates if sent.taken.get(c.file) == c.path},
        taken=sent.taken,
        submitted_at=sent.submitted_at,
        late=sent.marked_late,
        lms=sent.lms,
        problems=tuple(sent.problems),
        notes=tuple(sent.notes),
        refusal=sent.refusal,
        release=sent.release,
        candidates=tuple(candidates),
        remarks_by_file=attempt.remarks_by_file,
    )


def sender(result: StudentResult) -> Submission:
    """Enough to find the student on a roster."""
    # The LMS's spelling of the name may hold a student number that the roster's lacks.
    name = result.submission.name if result.submission else ""
    return Submission(result.student, name or result.name, lms=result.lms)


def stored(candidate: Candidate) -> StoredCandidate:
    sha256 = hashlib.sha256(candidate.data).hexdigest()
    return StoredCandidate(file=candidate.file, path=candidate.path, sha256=sha256)
