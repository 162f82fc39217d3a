"""Keeps one results folder in step with the class, the policy and the roster."""

import hashlib
import shlex
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.batch.enrolment import enrol
from autograder.batch.history import History
from autograder.batch.teams import for_members
from autograder.batch.term_folder import Neighbours
from autograder.copying.identical import identical_work
from autograder.course.model import Assignment
from autograder.errors import UserError
from autograder.gradebook import notices
from autograder.gradebook.attempts import latest
from autograder.gradebook.building import blank_result, submission_behind
from autograder.gradebook.changes import compare, points_of
from autograder.gradebook.marking import about_the_marking, apply_marks
from autograder.gradebook.marks import Marks
from autograder.gradebook.model import Attempt, Gradebook, StudentResult
from autograder.gradebook.outcome import Notice, Outcome
from autograder.gradebook.policy import (
    Policy,
    apply_policy,
    overlooked_policies,
    read_policy,
    usual_policy_path,
)
from autograder.gradebook.register import people_in
from autograder.gradebook.settling import how_to_settle
from autograder.gradebook.store import Store, as_path, as_text, read_gradebook, write
from autograder.kit.recording.statements import source_text
from autograder.reports.feedback import feedback_page
from autograder.reports.instructor import report_page
from autograder.reports.pages import design_version
from autograder.reports.spreadsheet import grades_csv
from autograder.submissions import Submission
from autograder.submissions.roster import read_roster
from autograder.submissions.wanted import Wanted


class Ledger:
    """Writes a class's results. Under `locked`: `receive`, `record` each student, then `finish`."""

    def __init__(
        self,
        root: Path,
        assignment: Assignment,
        title: str,
        fingerprint: str,
        policy: Path | None,
        roster: Path | None,
    ) -> None:
        self._started = time.monotonic()
        self.assignment, self.title, self.fingerprint = assignment, title, fingerprint
        self.store = Store(root)
        self.book = book = _claim(self.store, assignment)
        self.notices: list[Notice] = []
        self.histories: dict[str, History] = {}
        if book.course not in ("", as_text(assignment.course_path)):
            text = f"This run uses {assignment.course_path}; the last used {book.course}."
            self.notices.append(Notice(text))
        book.format, book.course = 2, as_text(assignment.course_path)
        book.language, book.course_language = assignment.language, assignment.course_language
        if roster:
            book.roster = list(read_roster(roster).students)
        self._policy_path, self._policy = self._read_policy(policy)
        self._marks, self._wanted = Marks(assignment, root), Wanted(assignment)
        self._writing = False

    def _read_policy(self, named: Path | None) -> tuple[Path, Policy]:
        usual, course = usual_policy_path(self.assignment), self.assignment.course_path.parent
        if not named and self.book.policy:
            named = as_path(self.book.policy)
        # The next run may start in another working folder.
        named = named or (usual if usual.exists() and usual.parent != course else None)
        path = named.resolve() if named else usual
        self.book.policy = as_text(path) if named else None
        self.notices += map(Notice, overlooked_policies(path, Path(), course, self.store.root))
        return path, read_policy(self.assignment, named)

    @property
    def has_slip_days(self) -> bool:
        extra = (each.extra_slip_days for each in self._policy.standing.values())
        return bool(self.assignment.slip_days) or any(extra)

    def receive(self, submissions: Sequence[Submission], source: str) -> None:
        """Adds a download to the stored attempts, and matches the class with roster and policy."""
        stored, wanted = self.store.read_attempts(), self._wanted
        if self.assignment.teams:
            submissions = [*for_members(submissions, self.book.roster, wanted)]
        everyone = {id_: submission_behind(latest(own), []) for id_, own in stored.items()}
        everyone |= {sent.id: sent for sent in submissions if sent.lms or sent.id not in stored}
        self._class = enrol(self.assignment, everyone, self.book.roster, self._policy, self._marks)
        self.notices += self._class.notices
        if self.has_slip_days:
            self._count_slip_days([*everyone.values(), *map(Submission, self._class.absent)])
        for id_ in everyone:
            attempts, terms = stored.get(id_, []), self._class.terms[id_]
            self.histories[id_] = History(self.store, wanted, self._marks, id_, attempts, terms)
        for sent in submissions:
            self.histories[sent.id].receive(sent, source)
        for history in self.histories.values():
            history.choose_files()

    def _count_slip_days(self, students: Sequence[Submission]) -> None:
        people = people_in(self.assignment.name, students, self.book.roster)
        used, doubts = Neighbours(self.assignment, self.store.root).slip_days_used(people)
        self.notices += doubts
        for student, terms in self._class.terms.items():
            if days := self.assignment.slip_days + self._class.extra_slip_days.get(student, 0):
                self._class.terms[student] = replace(terms, slip_days=max(0, days - used[student]))

    def team_of(self, student: str) -> str:
        return self._class.teams.get(student, "")

    def record(self, history: History) -> None:
        """Stores one student's attempts, and the grade of the one that counts."""
        if not self._writing:
            self.book.complete = False
            self.store.write_gradebook(self.book)
            self._writing = True
        history.save()
        result = history.result()
        result.name = self._class.names.get(result.student) or result.name
        result.team = self.team_of(result.student)
        sent = history.chosen.get(result.attempt)
        if sent:
            self.store.write_files(result.student, sent.files)
        self._write_feedback(result, sent.files if sent else None)
        self.store.write_result(result)

    def finish(self, tested: int, faults: list[str]) -> Outcome:
        book, store = self.book, self.store
        book.absent = [self._absent(student) for student in self._class.absent]
        results = sorted([*store.results.values(), *book.absent], key=lambda r: r.student)
        points = {result.student: points_of(result) for result in results}
        changes = compare(book.points, points)
        found = [*self._about_students(results), *map(Notice, book.intake_notices), *self.notices]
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
            policy=self._policy_path,
            attempts={student: history.attempts for student, history in self.histories.items()},
            other_ids=self._class.other_ids,
            held=self._held(),
            faults=faults,
        )
        write(store.root / "grades.csv", grades_csv(results, self.assignment))
        write(store.root / "report.html", report_page(outcome).encode(errors="replace"))
        book.points, book.changes = points, outcome.latest_changes
        book.complete, book.pending = True, []
        store.write_gradebook(book)
        return outcome

    def _absent(self, student: str) -> StudentResult:
        result = blank_result(self.assignment, student, self._class.names.get(student, ""))
        result = apply_marks(result, self.assignment, self._marks)
        return apply_policy(result, self.assignment, self._class.terms[student])

    def _about_students(self, results: list[StudentResult]) -> Iterator[Notice]:
        remarks = {id_: own.remarks(self.store.results[id_]) for id_, own in self.histories.items()}
        terms = self._class.terms
        yield from notices.about_students(
            results, self.assignment, terms, self.fingerprint, remarks
        )
        yield from about_the_marking(results, self.assignment, self._marks)
        yield from notices.about_unmarked(results, self.store.root)
        yield from self._about_identical_work(results)
        held = self._held()
        yield from how_to_settle(held, self.assignment.name, self.store.root, self._policy_path)
        for path in self.store.unreadable:
            yield Notice(f"{path} is damaged. Grade that submission again, or delete the file.")

    def _about_identical_work(self, results: list[StudentResult]) -> Iterator[Notice]:
        chosen = (
            (r.student, self.histories[r.student].chosen.get(r.attempt))
            for r in results
            if r.submission
        )
        files = {student: sent.files for student, sent in chosen if sent}
        stubs = {file.name: source_text(file.stub) for file in self._wanted.files}
        command = f"autograder similar {shlex.quote(str(self.store.root))}"
        for group in identical_work(results, files, stubs):
            yield Notice(
                f"Have a file that is the same line for line. See: {command}", group, False
            )

    def _held(self) -> dict[str, Attempt]:
        return {student: held for student, own in self.histories.items() if (held := own.held())}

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


def _claim(store: Store, assignment: Assignment) -> Gradebook:
    book = read_gradebook(store.root)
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
