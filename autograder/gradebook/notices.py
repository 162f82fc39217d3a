"""Everything about a class that needs a person's eye."""

import difflib
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from autograder.course.deadlines import DAY
from autograder.course.model import Assignment
from autograder.gradebook.attempts import latest
from autograder.gradebook.model import Attempt, Received, State, StudentResult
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
    more: Mapping[str, Iterable[Remark]],
) -> list[Notice]:
    """One notice per remark, naming everyone to whom it applies. `more` are by student."""
    students: dict[Remark, list[str]] = defaultdict(list)
    for result in results:
        decision = terms[result.student].decision if result.student in terms else Decision()
        remarks = [*_about_grade(result, decision), *more.get(result.student, ())]
        remarks += about_submission(result)
        if result.state.is_tested and decision.score is None:
            remarks += _about_time(result, assignment)
            if result.fingerprint != fingerprint:
                stale = "The tests or the rubric have changed since these were graded."
                remarks.append((f"{stale} Run `autograder grade` again.", True))
        for remark in dict.fromkeys(remarks):
            students[remark].append(result.student)
    doubts = doubts_in(exercise for result in results for exercise in result.exercises)
    own = [Notice(text, tuple(ids), urgent) for (text, urgent), ids in students.items()]
    return [*map(Notice, doubts), *own]


def about_unmarked(results: Sequence[StudentResult], out: Path) -> Iterator[Notice]:
    if waiting := tuple(result.student for result in results if result.state == State.UNMARKED):
        command = f"autograder review {shlex.quote(str(out))}"
        yield Notice(f"No grade until every question is marked. Run: {command}", waiting)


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
        yield f"Held. {_cause(sent)}", True
    elif result.adjustment > 0 and (result.score or 0) > result.max_score:
        yield "The policy file puts the grade above the maximum.", False


def about_attempts(
    attempts: Sequence[Attempt], result: StudentResult, decision: Decision, new: Attempt | None
) -> Iterator[Remark]:
    """`result` is that of the attempt that counts, and `new` the one that this run added."""
    (counted,) = (attempt for attempt in attempts if attempt.number == result.attempt)
    last, is_named = latest(attempts), (decision.attempt or "").isdecimal()
    if decision.score is not None and not is_named and (counted.has_a_grade or new):
        earns = f"earns {result.test_score:g}" if counted.has_a_grade else "is held"
        yield (
            f"The policy file gives a score of {decision.score:g}, but their work {earns}. Take "
            f"`score` out, or add `attempt: {counted.number}` to confirm it.",
            True,
        )
    if decision.excused and new:
        yield "Sent work, but is excused in the policy file.", False
    if last is not counted and not last.has_a_grade:
        cause = last.result.fault or _cause(last.result.submission) or "It has no file to grade."
        text = f"Attempt {counted.number} counts, because attempt {last.number} has no grade."
        yield f"{text} {cause}", not is_named
    elif last is not counted and is_named:
        yield "Has a later attempt than the one that the policy file names.", last is new
    elif counted is not attempts[0] and (counted.time_is_inherited or not result.submitted_at):
        replaces_a_grade = any(a.has_a_grade for a in attempts if a is not counted)
        time = " It has the time of the one before; give `submitted` for another."
        yield (
            "Newer work came with no time, and counts. Give `attempt` in the policy file to keep "
            f"an earlier one.{time * counted.time_is_inherited}",
            replaces_a_grade and counted is new,
        )


def _cause(sent: Received | None) -> str:
    return (sent.refusal or " ".join(sent.problems)) if sent else ""


def about_submission(result: StudentResult) -> Iterator[Remark]:
    if result.submission:
        yield from ((note, False) for note in result.submission.notes)
    if result.test_score is None:
        return
    if not result.confined:
        yield "Graded unconfined: their code could reach your files and the network.", False
    if not result.state.is_tested:
        return
    statuses = {exercise.status for exercise in result.exercises}
    if statuses == {Status.MISSING}:
        yield "None of the assignment's files was found, so the tests gave 0.", True
    else:
        yield from _about_lost_files(result.exercises)
    if names := ", ".join(e.name for e in result.exercises if e.search_was_cut_short):
        text = (
            f"The search for a slip in {names} timed out or crashed, so it may be due more points."
        )
        yield text, True
    if any(exercise.skipped for exercise in result.exercises):
        yield "A top-level statement failed and was skipped. Their feedback shows it.", False
    if Status.NOT_ALLOWED in statuses:
        yield "Used a built-in that is not allowed, or a module that the assignment lacks.", False
    if any("PermissionError" in exercise.message for exercise in result.exercises):
        yield "Was refused a file, a program or the network, perhaps inside a library.", False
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
        elif len(own) > 1:
            yield f"{file} earned nothing. See whether one cause cost all its exercises.", True


def _about_time(result: StudentResult, assignment: Assignment) -> Iterator[Remark]:
    fix = "Give 'submitted' in the policy file."
    marked_late = result.submission is not None and result.submission.marked_late
    if result.seconds_late is not None:
        if result.slip_days_used:
            yield "Used slip days.", False
        is_late = assignment.late.is_late(result.seconds_late - result.slip_days_used * DAY)
        if is_late and result.state == State.GRADED:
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
