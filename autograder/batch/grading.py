"""Grades a class into a results folder, running only what has no up-to-date result."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from autograder.batch.ledger import Ledger
from autograder.course.bundle import build_bundle
from autograder.course.model import Assignment, load_course
from autograder.course.translations import use_language
from autograder.errors import GraderFault, UserError
from autograder.gradebook.model import Received, StudentResult, digest
from autograder.gradebook.outcome import Notice, Outcome
from autograder.gradebook.store import Store, as_path, as_text, locked
from autograder.judging.pool import grade_all
from autograder.judging.results import ExerciseResult
from autograder.submissions import Submission, read_submissions
from autograder.submissions.roster import read_roster

Progress = Callable[[int, int], None]  # Submissions tested so far, and to be tested in all.


def grade_class(
    assignment: Assignment,
    submissions: Path,
    out: Path,
    *,
    processes: int | None = None,
    confined: bool = True,
    scheduler: str | None = None,
    roster: Path | None = None,
    id_pattern: str | None = None,
    policy: Path | None = None,
    progress: Progress = lambda done, total: None,
) -> Outcome:
    """Students already in `out` but not in `submissions` stay, and are graded by the same tests."""
    if not submissions.exists():
        raise UserError(
            f"{submissions} does not exist. Name the download, or a folder of students."
        )
    if out.resolve().is_relative_to(submissions.resolve()):
        raise UserError(f"{out} would be read as a submission. Put --out outside {submissions}.")
    use_language(assignment)
    bundle = build_bundle(assignment)
    with locked(out):
        ledger = Ledger(out, assignment, bundle.title, bundle.fingerprint, policy)
        if roster:
            ledger.book.roster = list(read_roster(roster).students)
        everyone, spoiled = _gather(ledger, submissions, id_pattern)
        ledger.enrol(everyone)

        results = {student: _reusing(ledger, sent, confined) for student, sent in everyone.items()}
        results |= {student: ledger.store.results[student] for student in spoiled}
        jobs = {
            student: sent.files
            for student, sent in everyone.items()
            if results[student].test_score is None and not sent.refusal and student not in spoiled
        }
        ledger.book.pending = list(jobs)
        waiting = dict(jobs)
        progress(0, len(jobs))
        for student, answer in grade_all(
            bundle,
            list(jobs.items()),
            processes=processes,
            confined=confined,
            private=[submissions.resolve(), out.resolve()],
            scheduler=scheduler,
        ):
            ledger.record(_tested(results.pop(student), answer), waiting.pop(student))
            progress(len(jobs) - len(waiting), len(jobs))
        for student, files in waiting.items():
            fault = GraderFault("The workers ended without a result.")
            ledger.record(_tested(results.pop(student), fault), files)
        for student, result in results.items():
            ledger.record(result, None if student in spoiled else everyone[student].files)
        return ledger.finish(tested=len(jobs))


def rescore(
    out: Path, course: Path | None = None, roster: Path | None = None, policy: Path | None = None
) -> Outcome:
    """Apply today's due dates and policy to the stored results. No student code runs."""
    book = Store(out).read_gradebook() if out.is_dir() else None
    if book is None:
        raise UserError(f"{out} holds no results. Name the --out folder of `autograder grade`.")
    assignment = load_course(course or as_path(book.course), book.language).assignment(
        book.assignment
    )
    use_language(assignment)
    bundle = build_bundle(assignment)
    with locked(out):
        ledger = Ledger(out, assignment, bundle.title, bundle.fingerprint, policy)
        store = ledger.store
        if ledger.book.pending or store.unreadable:
            raise UserError(f"Grading into {out} has not finished. Run `autograder grade` again.")
        if roster:
            ledger.book.roster = list(read_roster(roster).students)
        ledger.enrol({student: _resubmit(result, {}) for student, result in store.results.items()})
        for result in list(store.results.values()):
            name = ledger.blank(result.student, result.name).name
            ledger.record(result.model_copy(update={"name": name}), store.read_files(result))
        return ledger.finish(tested=0)


def _gather(
    ledger: Ledger, source: Path, id_pattern: str | None
) -> tuple[dict[str, Submission], list[str]]:
    """The submissions in `source` and from earlier runs, and whose stored copy is spoiled."""
    store, book = ledger.store, ledger.book
    chosen = {name: terms.entry.use for name, terms in ledger.policy.items() if terms.entry.use}
    intake = read_submissions(source, ledger.assignment, id_pattern, chosen)
    everyone = {sent.id: sent for sent in intake.submissions}
    kept = [student for student in store.results if student not in everyone]
    spoiled = []
    for student, result in store.results.items():
        if student not in everyone:
            files = store.read_files(result)
            spoiled += [student] if files is None else []
            everyone[student] = _resubmit(result, files or {})
        elif everyone[student].lms is None and result.lms and result.submission:
            # Files that were mended by hand still belong to the same student in the LMS.
            everyone[student] = replace(
                everyone[student],
                name=result.name,
                lms=result.lms,
                late=result.submission.marked_late,
            )

    notices = [*(book.intake_notices if kept else []), *intake.notices]
    if lost := [student for student in book.pending if student not in everyone]:
        notices.append(
            f"An interrupted run left {len(lost)} students ungraded, such as {lost[0]}, "
            f"who are not in {as_text(source.name)}. Grade their download again."
        )
    book.intake_notices = list(dict.fromkeys(notices))
    if kept:
        text = f"Kept from an earlier run; they are not in {as_text(source.name)}."
        ledger.notices.append(Notice(text, tuple(kept), urgent=False))
    if spoiled:
        text = "The copy in submitted/ was changed, so the old result stands and is not regraded."
        ledger.notices.append(Notice(text, tuple(spoiled)))
    folders = {store.folder(student) for student in everyone}
    for path in store.unreadable:
        if path.parent not in folders:
            text = f"{path} is damaged. Grade that student again, or delete the folder."
            ledger.notices.append(Notice(text))
    return everyone, spoiled


def _resubmit(result: StudentResult, files: dict[str, bytes]) -> Submission:
    """The submission behind a stored result."""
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


def _reusing(ledger: Ledger, sent: Submission, confined: bool) -> StudentResult:
    """A result for `sent`, with the stored test scores if they still hold."""
    result = ledger.blank(sent.id, sent.name)
    result.confined, result.fingerprint = confined, ledger.fingerprint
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
    earlier = ledger.store.results.get(sent.id)
    if (
        earlier
        and earlier.submission
        and earlier.test_score is not None
        and not sent.refusal
        and earlier.submission.digest == result.submission.digest
        and earlier.fingerprint == ledger.fingerprint
        and (earlier.confined or not confined)
    ):
        result.confined = earlier.confined
        return _tested(result, earlier.exercises)
    return result


def _tested(result: StudentResult, answer: list[ExerciseResult] | GraderFault) -> StudentResult:
    if isinstance(answer, GraderFault):
        return result.model_copy(update={"fault": str(answer)})
    total = round(sum(exercise.score for exercise in answer), 6)
    return result.model_copy(update={"exercises": answer, "test_score": total})
