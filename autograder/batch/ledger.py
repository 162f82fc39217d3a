"""Keeps one results folder in step with the class, the policy and the roster."""

import hashlib
import json
import time
from collections.abc import Mapping
from pathlib import Path

from autograder.course.model import Assignment
from autograder.errors import UserError
from autograder.gradebook import notices
from autograder.gradebook.building import blank_result, result_of
from autograder.gradebook.changes import compare, points_of
from autograder.gradebook.model import Gradebook, StudentResult
from autograder.gradebook.outcome import Notice, Outcome
from autograder.gradebook.policy import Terms, address, apply_policy, read_policy
from autograder.gradebook.store import Store, as_path, as_text, write
from autograder.grading.results import Answer
from autograder.reports.feedback import feedback_page
from autograder.reports.instructor import report_page
from autograder.reports.pages import design_version
from autograder.reports.spreadsheet import grades_csv
from autograder.submissions import Submission
from autograder.submissions.roster import Roster, match_roster


class Ledger:
    """Writes a class's results. Under `locked`: `enrol`, `record` each student, then `finish`."""

    def __init__(
        self, root: Path, assignment: Assignment, title: str, fingerprint: str, policy: Path | None
    ) -> None:
        self._started = time.monotonic()
        self.assignment, self.title, self.fingerprint = assignment, title, fingerprint
        self.store = Store(root)
        self.book = _claim(self.store, assignment)
        self.notices: list[Notice] = []
        if self.book.course not in ("", as_text(assignment.course_path)):
            self.notices.append(
                Notice(f"This run uses {assignment.course_path}; the last used {self.book.course}.")
            )
        self.book.course, self.book.language = as_text(assignment.course_path), assignment.language
        if policy:
            self.book.policy = as_text(policy.resolve())
        self.policy = read_policy(
            assignment, as_path(self.book.policy) if self.book.policy else None
        )
        self._terms: dict[str, Terms] = {}
        self._roster_names: dict[str, str] = {}
        self._absent: list[str] = []
        self._writing = False

    def enrol(self, submissions: Mapping[str, Submission]) -> None:
        """Match the whole class with the roster and the policy, before anything is written."""
        known_as: dict[str, set[str]] = {student: set() for student in submissions}
        if self.book.roster:
            match = match_roster(Roster(tuple(self.book.roster)), list(submissions.values()))
            absent = {person.id: person for person in match.absent if person.id not in submissions}
            self._absent = list(absent)
            for student, person in {**match.students, **absent}.items():
                known_as[student] = {person.id, *person.aliases}
                self._roster_names[student] = person.name
            self.notices += map(Notice, match.notices)
            if match.strangers:
                self.notices.append(Notice("Not on the roster.", tuple(match.strangers)))
        self.notices += notices.about_twin_ids(submissions)
        self._terms, unknown = address(self.policy, known_as)
        self.notices += notices.about_unknown_ids(unknown, known_as)
        for student, terms in unknown.items():
            # Without a roster, only the policy can tell of a student who was excused from sending.
            if not self.book.roster and (
                terms.decision.excused or terms.decision.score is not None
            ):
                self._absent.append(student)
                self._terms[student] = terms

    def roster_name(self, student: str) -> str:
        return self._roster_names.get(student, "")

    def record_answer(self, sent: Submission, answer: Answer | None, confined: bool) -> None:
        """Score and store what the tests gave for a submission; None if they did not run."""
        result = result_of(self.assignment, sent, answer)
        result.name = sent.name or self.roster_name(sent.id)
        result.confined, result.fingerprint = confined, self.fingerprint
        self.record(result, sent.files)

    def record(self, result: StudentResult, files: Mapping[str, bytes] | None) -> None:
        """Score and store one student. `files` is None if their code is no longer at hand."""
        if not self._writing:
            self.book.complete = False
            self.store.write_gradebook(self.book)
            self._writing = True
        result = self._scored(result)
        if result != self.store.results.get(result.student):
            result = _encodable(result)
        if files is not None:
            self.store.write_files(result.student, files)
        self._write_feedback(result, files)
        self.store.write_result(result)

    def finish(self, tested: int) -> Outcome:
        book, store = self.book, self.store
        book.absent = [
            self._scored(blank_result(self.assignment, student, self.roster_name(student)))
            for student in self._absent
        ]
        results = sorted([*store.results.values(), *book.absent], key=lambda r: r.student)
        points = {result.student: points_of(result) for result in results}
        changes = compare(book.points, points)
        found = [
            *notices.about_students(results, self.assignment, self._terms, self.fingerprint),
            *map(Notice, book.intake_notices),
            *self.notices,
        ]
        if gone := tuple(student for student in book.points if student not in points):
            found.append(Notice("No longer in the results.", gone, urgent=False))
        outcome = Outcome(
            assignment=self.assignment,
            title=self.title,
            root=store.root,
            results=results,
            pages={student: store.feedback_path(student) for student in store.results},
            notices=sorted(found, key=lambda notice: not notice.urgent),
            changes=changes,
            latest_changes=changes or book.changes,
            tested=tested,
            seconds=time.monotonic() - self._started,
        )
        write(store.root / "grades.csv", grades_csv(results, self.assignment))
        write(store.root / "report.html", report_page(outcome).encode(errors="replace"))
        book.points, book.changes = points, outcome.latest_changes
        book.complete, book.pending = True, []
        store.write_gradebook(book)
        return outcome

    def _write_feedback(self, result: StudentResult, files: Mapping[str, bytes] | None) -> None:
        """Writes the page if it is out of date. It ends with a hash of what it was made from."""
        sources = (
            f"{result.model_dump_json()} {self.fingerprint} {design_version()} {files is None}"
        )
        stamp = f"\n<!-- {hashlib.sha256(sources.encode()).hexdigest()[:16]} -->\n".encode()
        path = self.store.feedback_path(result.student)
        if not path.exists() or not path.read_bytes().endswith(stamp):
            page = feedback_page(result, files or {}, self.title, self.assignment.language)
            write(path, page.encode() + stamp)

    def _scored(self, result: StudentResult) -> StudentResult:
        return apply_policy(result, self.assignment, self._terms.get(result.student))


def _claim(store: Store, assignment: Assignment) -> Gradebook:
    book = store.read_gradebook()
    owners = {result.assignment for result in store.results.values()}
    if others := (owners | {book.assignment} if book else owners) - {assignment.name}:
        raise UserError(
            f"{store.root} holds the results of '{min(others)}', not of '{assignment.name}'. "
            "Give each assignment its own --out folder."
        )
    if book is None and not owners:
        for name in ("grades.csv", "report.html", "students"):
            if (store.root / name).exists():
                raise UserError(
                    f"{store.root / name} is not the autograder's and would be overwritten. "
                    "Choose another --out folder."
                )
    return book or Gradebook(assignment=assignment.name)


def _encodable(result: StudentResult) -> StudentResult:
    """Replaces half surrogate pairs, which a student's exception can hold and no file can."""
    text = json.dumps(result.model_dump(), ensure_ascii=False, default=str)
    return StudentResult.model_validate_json(text.encode(errors="replace"))
