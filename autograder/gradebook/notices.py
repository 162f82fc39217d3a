"""Everything about a class that needs a person's eye."""

import difflib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from autograder.course.model import Assignment
from autograder.gradebook.model import State, StudentResult
from autograder.gradebook.outcome import Notice
from autograder.gradebook.policy import Decision, Terms
from autograder.grading.results import ExerciseResult, doubts_in
from autograder.kit.statuses import Status

Remark = tuple[str, bool]  # The text, and whether it is urgent.


def about_students(
    results: Sequence[StudentResult],
    assignment: Assignment,
    terms: Mapping[str, Terms],
    fingerprint: str,
) -> list[Notice]:
    """One notice per remark, naming everyone to whom it applies."""
    students: dict[Remark, list[str]] = defaultdict(list)
    for result in results:
        decision = terms[result.student].decision if result.student in terms else Decision()
        remarks = [*_about_grade(result, decision), *about_submission(result)]
        if result.state == State.GRADED and decision.score is None:
            remarks += _about_time(result, assignment)
            if result.fingerprint != fingerprint:
                stale = "The tests or the rubric have changed since these were graded."
                remarks.append((f"{stale} Run `autograder grade` again.", True))
        for remark in dict.fromkeys(remarks):
            students[remark].append(result.student)
    doubts = doubts_in(exercise for result in results for exercise in result.exercises)
    own = [Notice(text, tuple(ids), urgent) for (text, urgent), ids in students.items()]
    return [*map(Notice, doubts), *own]


def about_unknown_ids(names: Iterable[str], students: Collection[str]) -> Iterator[Notice]:
    for name in names:
        near = difflib.get_close_matches(name, students, n=1)
        guess = f" The nearest id is '{near[0]}'." if near else ""
        yield Notice(f"The policy file names '{name}', who has no submission here.{guess}")


def about_twin_ids(students: Iterable[str]) -> Iterator[Notice]:
    spellings = defaultdict(list)
    for student in students:
        spellings[student.casefold()].append(student)
    text = "These ids differ only in letter case. If they are one student, delete one's folder."
    return (Notice(text, tuple(ids)) for ids in spellings.values() if len(ids) > 1)


def _about_grade(result: StudentResult, decision: Decision) -> Iterator[Remark]:
    if result.state == State.FAULT:
        yield f"No grade, because the grader failed. Run it again. {result.fault}", True
    elif result.state == State.ABSENT:
        yield "Sent nothing, so the grade is blank.", False
        if decision.adjust is not None:
            yield "There is no score to adjust. Write 'score' in the policy file instead.", True
    elif result.state == State.HELD and (sent := result.submission):
        cause = sent.refusal or " ".join(sent.problems)
        yield f"Held. {cause} (Or set the grade with `score` in policy.yaml.)", True
    elif result.score is not None and result.score > result.max_score:
        yield "The policy file puts the grade above the maximum.", False


def about_submission(result: StudentResult) -> Iterator[Remark]:
    if result.submission:
        yield from ((note, False) for note in result.submission.notes)
    if result.test_score is None:
        return
    if not result.confined:
        yield "Graded unconfined: their code could reach your files and the network.", False
    if result.state != State.GRADED:
        return
    statuses = {exercise.status for exercise in result.exercises}
    if statuses == {Status.MISSING}:
        yield "None of the assignment's files was found, so the tests gave 0.", True
    else:
        yield from _about_lost_files(result.exercises)
    if any(exercise.skipped for exercise in result.exercises):
        yield "A top-level statement failed and was skipped. Their feedback shows it.", False
    if Status.NOT_ALLOWED in statuses:
        yield "Used a built-in that is not allowed.", False
    if Status.TIMEOUT in statuses:
        yield "Ran out of time in an exercise.", False


def _about_lost_files(exercises: list[ExerciseResult]) -> Iterator[Remark]:
    for file in dict.fromkeys(exercise.file for exercise in exercises):
        own = [exercise for exercise in exercises if exercise.file == file]
        statuses = {exercise.status for exercise in own}
        if any(exercise.score for exercise in own):
            if Status.MISSING in statuses:
                yield "A function or class is missing.", False
        elif statuses == {Status.NOT_STARTED}:
            yield f"{file} earned nothing: it is not started.", True
        elif statuses == {Status.MISSING}:
            yield f"{file} earned nothing: it is missing, or defines no exercise.", True
        else:
            yield f"{file} earned nothing. See whether one cause cost all its exercises.", True


def _about_time(result: StudentResult, assignment: Assignment) -> Iterator[Remark]:
    fix = "Give 'submitted' in the policy file."
    marked_late = result.submission is not None and result.submission.marked_late
    if result.seconds_late is not None:
        if assignment.late.is_late(result.seconds_late):
            yield f"Late, {'with a' if result.late_penalty else 'with no'} penalty.", False
    elif result.due is None:
        if marked_late:
            yield "Canvas marks these late. course.yaml has no due date, so no penalty.", False
    elif marked_late:
        yield f"Canvas marks these late but gives no time, so no penalty was applied. {fix}", True
    elif result.lms and result.lms.system == "canvas":
        yield (
            "The download has no times. Taken as on time, as Canvas does not mark them late.",
            False,
        )
    else:
        yield f"The due date was not applied, because the download has no times. {fix}", True
