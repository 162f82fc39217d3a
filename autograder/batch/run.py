"""Grades a class into a results folder, running only what has no up-to-date result."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from autograder.batch.ledger import Ledger
from autograder.course.bundle import build_bundle
from autograder.course.model import Assignment, load_course
from autograder.course.translations import use_language
from autograder.errors import GraderFault, UserError
from autograder.gradebook.building import submission_behind
from autograder.gradebook.model import StudentResult, digest
from autograder.gradebook.outcome import Notice, Outcome
from autograder.gradebook.store import Store, as_path, as_text, locked
from autograder.grading.pool import grade_all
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
    """Grades a class. Students who are only in `out` stay, and are graded by the same tests."""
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
        everyone, changed = _gather(ledger, submissions, id_pattern)
        ledger.enrol(everyone)

        valid = {
            student: _still_valid(ledger, sent, confined) for student, sent in everyone.items()
        }
        jobs = {
            student: sent.files
            for student, sent in everyone.items()
            if not valid[student] and not sent.refusal and student not in changed
        }
        ledger.book.pending = list(jobs)
        waiting = set(jobs)
        progress(0, len(jobs))
        for student, answer in grade_all(
            bundle,
            list(jobs.items()),
            processes=processes,
            confined=confined,
            private=[submissions.resolve(), out.resolve()],
            scheduler=scheduler,
        ):
            ledger.record_answer(everyone[student], answer, confined)
            waiting.remove(student)
            progress(len(jobs) - len(waiting), len(jobs))
        for student, sent in everyone.items():
            if student in changed:
                ledger.record(ledger.store.results[student], None)
            elif earlier := valid[student]:
                ledger.record_answer(sent, earlier.exercises, earlier.confined)
            elif student in waiting:
                fault = GraderFault("The workers ended without a result.")
                ledger.record_answer(sent, fault, confined)
            elif sent.refusal:
                ledger.record_answer(sent, None, confined)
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
        ledger.enrol(
            {student: submission_behind(result, {}) for student, result in store.results.items()}
        )
        for result in list(store.results.values()):
            name = result.name or ledger.roster_name(result.student)
            ledger.record(result.model_copy(update={"name": name}), store.read_files(result))
        return ledger.finish(tested=0)


def _gather(
    ledger: Ledger, source: Path, id_pattern: str | None
) -> tuple[dict[str, Submission], list[str]]:
    """The submissions in `source` and from earlier runs, and whose stored copy was changed."""
    store, book = ledger.store, ledger.book
    chosen = {
        name: terms.decision.use for name, terms in ledger.policy.items() if terms.decision.use
    }
    intake = read_submissions(source, ledger.assignment, id_pattern, chosen)
    everyone = {sent.id: sent for sent in intake.submissions}
    kept = [student for student in store.results if student not in everyone]
    changed = []
    for student, result in store.results.items():
        if student not in everyone:
            files = store.read_files(result)
            changed += [student] if files is None else []
            everyone[student] = submission_behind(result, files or {})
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
    if changed:
        text = "The copy in submitted/ was changed, so the old result stands and is not regraded."
        ledger.notices.append(Notice(text, tuple(changed)))
    folders = {store.folder(student) for student in everyone}
    for path in store.unreadable:
        if path.parent not in folders:
            text = f"{path} is damaged. Grade that student again, or delete the folder."
            ledger.notices.append(Notice(text))
    return everyone, changed


def _still_valid(ledger: Ledger, sent: Submission, confined: bool) -> StudentResult | None:
    """The stored result for these files, if testing them again would give the same."""
    earlier = ledger.store.results.get(sent.id)
    if not earlier or not earlier.submission or earlier.test_score is None or sent.refusal:
        return None
    same_files = earlier.submission.digest == digest(sent.files)
    same_tests = earlier.fingerprint == ledger.fingerprint
    return earlier if same_files and same_tests and (earlier.confined or not confined) else None
