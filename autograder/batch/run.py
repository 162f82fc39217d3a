"""Grades a class into a results folder, running only what has no up-to-date result."""

from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from autograder.batch.history import History
from autograder.batch.ledger import Ledger
from autograder.batch.term_folder import Neighbours
from autograder.course.bundle import Bundle, build_bundle
from autograder.course.model import Assignment, load_course, nearest_course
from autograder.course.secret import confirm_secret
from autograder.course.translations import use_language
from autograder.errors import GraderFault, UserError
from autograder.gradebook.model import Attempt, StudentResult
from autograder.gradebook.outcome import Notice, Outcome
from autograder.gradebook.store import as_path, as_text, locked, read_gradebook
from autograder.grading.cache import cache_folders
from autograder.grading.pool import grade_all
from autograder.grading.results import Answer, StudentFiles
from autograder.submissions import Intake, read_submissions

Progress = Callable[[int, int], None]  # Submissions tested so far, and to be tested in all.
Job = tuple[History, Attempt]


def assignment_for(out: Path, name: str, course: Path | None, language: str | None) -> Assignment:
    """The assignment, with the course and language of earlier runs into `out` as the defaults."""
    book = read_gradebook(out)
    course = course or nearest_course()
    if book and not course and as_path(book.course).is_file():
        course = as_path(book.course)
    language = language or (book.chosen_language if book else None)
    return load_course(course, language).assignment(name)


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
    new_secret: bool = False,
    progress: Progress = lambda done, total: None,
) -> Outcome:
    """Grades a class. Attempts that are only in `out` stay, and are graded by the same tests."""
    if not submissions.exists():
        raise UserError(
            f"{submissions} does not exist. Name the download, or a folder of students."
        )
    if out.resolve().is_relative_to(submissions.resolve()):
        raise UserError(f"{out} would be read as a submission. Put --out outside {submissions}.")
    book = read_gradebook(out)
    secret_id = confirm_secret(assignment, book.secret_id if book else "", new_secret)
    use_language(assignment)
    bundle = build_bundle(assignment)

    def is_stale(result: StudentResult) -> bool:
        is_current = result.fingerprint == bundle.fingerprint and bool(result.exercises)
        return not is_current or confined and not result.confined

    with locked(out):
        ledger = Ledger(out, assignment, bundle.title, bundle.fingerprint, policy, roster)
        ledger.book.secret_id = secret_id
        intake, source = read_submissions(submissions, assignment, id_pattern), submissions.name
        ledger.notices += _rescore_neighbours(ledger, "earlier")
        ledger.receive(intake.submissions, as_text(source))
        _note_download(ledger, intake, as_text(source))
        private = [submissions.resolve(), out.resolve()]
        jobs = _jobs(ledger, is_stale)
        outcome = _test(ledger, bundle, jobs, confined, private, processes, scheduler, progress)
    outcome.notices.extend(_rescore_neighbours(ledger, "later"))
    return outcome


def rescore(
    out: Path,
    course: Path | None = None,
    roster: Path | None = None,
    policy: Path | None = None,
    *,
    confined: bool = True,
    may_test: bool = True,
    alone: bool = False,
) -> Outcome:
    """Applies today's due dates, policy and marks. Only files that `use` newly names are tested.

    Unless `alone`, the term's other results follow, since they share the slip days.
    """
    book = read_gradebook(out)
    if book is None:
        raise UserError(f"{out} holds no results. Name the --out folder of `autograder grade`.")
    assignment = assignment_for(out, book.assignment, course or as_path(book.course), None)
    # Results that were graded with an older secret keep their points, and are called out of date.
    confirm_secret(assignment, "" if alone else book.secret_id)
    use_language(assignment)
    bundle = build_bundle(assignment)
    with locked(out):
        ledger = Ledger(out, assignment, bundle.title, bundle.fingerprint, policy, roster)
        if ledger.book.pending:
            raise UserError(f"Grading into {out} has not finished. Run `autograder grade` again.")
        ledger.notices += [] if alone else _rescore_neighbours(ledger, "earlier")
        ledger.receive([], "")
        jobs = _jobs(ledger, lambda result: not result.exercises and not result.fault)
        if jobs and not may_test:
            raise UserError(
                f"The policy file names other files for {jobs[0][0].student} than were tested. "
                f"Run `autograder rescore {out}` first."
            )
        outcome = _test(ledger, bundle, jobs, confined, [out.resolve()])
    outcome.notices.extend([] if alone else _rescore_neighbours(ledger, "later"))
    return outcome


def _rescore_neighbours(ledger: Ledger, side: Literal["earlier", "later"]) -> list[Notice]:
    """Slip days go to the assignments in the order of their due dates."""
    if not ledger.has_slip_days:
        return []
    notices, course = [], ledger.assignment.course_path
    for folder in getattr(Neighbours(ledger.assignment, ledger.store.root), side).values():
        try:
            changes = rescore(folder, course, may_test=False, alone=True).changes
        except UserError as error:
            notices.append(Notice(f"The slip days in {folder} may be out of date. {error}"))
            continue
        if changed := tuple(change.student for change in changes):
            notices.append(Notice(f"Their grade in {folder} has changed too.", changed))
    use_language(ledger.assignment)
    return notices


def _jobs(ledger: Ledger, needs_test: Callable[[StudentResult], bool]) -> list[Job]:
    histories = ledger.histories.values()
    return [
        (h, attempt) for h in histories for attempt in h.testable() if needs_test(attempt.result)
    ]


def _runs_for(ledger: Ledger, jobs: list[Job]) -> tuple[dict[str, list[Job]], list[StudentFiles]]:
    """The jobs that each run answers, and its code. A team's work is tested once."""
    keys: dict[tuple[str, str], str] = {}
    answered, code = defaultdict(list), {}
    for history, attempt in jobs:
        key = f"{attempt.number} {history.student}"
        if team := ledger.team_of(history.student):
            key = keys.setdefault((team, attempt.result.digest), key)
        files = history.chosen[attempt.number].files
        code[key] = {name: files[name] for name in files if name in ledger.assignment.student_files}
        answered[key].append((history, attempt))
    return answered, [*code.items()]


def _test(
    ledger: Ledger,
    bundle: Bundle,
    jobs: list[Job],
    confined: bool,
    private: list[Path],
    processes: int | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda done, total: None,
) -> Outcome:
    """Runs the jobs, and records each student as soon as all their attempts have a result."""
    waiting, files = _runs_for(ledger, jobs)
    left, faults = Counter(history.student for history, _attempt in jobs), []
    ledger.book.pending = list(left)

    def take(key: str, answer: Answer) -> None:
        for history, attempt in waiting.pop(key):
            history.take_answer(attempt, answer, confined, bundle.fingerprint)
            faults.extend([history.student] * isinstance(answer, GraderFault))
            left[history.student] -= 1
            if not left[history.student]:
                ledger.record(history)
        progress(len(files) - len(waiting), len(files))

    progress(0, len(files))
    for key, answer in grade_all(
        bundle,
        files,
        processes=processes,
        confined=confined,
        private=private,
        scheduler=scheduler,
        caches=cache_folders(ledger.assignment, ledger.store.root),
    ):
        take(key, answer)
    for key in list(waiting):
        take(key, GraderFault("The workers ended without a result."))
    for student, history in ledger.histories.items():
        if student not in left:
            ledger.record(history)
    return ledger.finish(len(files), sorted(set(faults)))


def _note_download(ledger: Ledger, intake: Intake, source: str) -> None:
    """Says who is not in this download, and keeps what was said of the one that they came in."""
    book = ledger.book
    kept = tuple(student for student, history in ledger.histories.items() if not history.arrived)
    notices = [*(book.intake_notices if kept else []), *intake.notices]
    if lost := [student for student in book.pending if student not in ledger.histories]:
        notices.append(
            f"An interrupted run left {len(lost)} students ungraded, such as {lost[0]}, "
            f"who are not in {source}. Grade their download again."
        )
    book.intake_notices = list(dict.fromkeys(notices))
    if kept:
        text = f"Kept from an earlier run; they are not in {source}."
        ledger.notices.append(Notice(text, kept, urgent=False))
