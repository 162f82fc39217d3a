"""What the review page reads: the class as it was last scored, with the marks of this moment."""

import threading
from contextlib import suppress
from pathlib import Path

from autograder.batch.run import rescore
from autograder.errors import UserError
from autograder.gradebook.marking import apply_marks
from autograder.gradebook.marks import Marks
from autograder.gradebook.model import Attempt, State, StudentResult
from autograder.gradebook.outcome import Outcome
from autograder.gradebook.store import Store
from autograder.submissions.model import Candidate


class Desk:
    def __init__(self, root: Path, course: Path | None, by: str, confined: bool = True) -> None:
        self.root, self.by = root.resolve(), by
        self._course, self._confined, self._scoring = course, confined, threading.Lock()
        self.update_grades()

    def update_grades(self) -> Outcome:
        with self._scoring:
            self.outcome = rescore(self.root, self._course, confined=self._confined)
            self.assignment, self._store = self.outcome.assignment, Store(self.root)
            self._scored = self._sources()
            return self.outcome

    def catch_up(self) -> None:
        """Follows a run of `grade`, or an edit of course.yaml, since the page was last shown."""
        # Until such a run ends, the older results serve: a mark names the work that it is for.
        with suppress(UserError):
            if self._sources() != self._scored:
                self.update_grades()

    def _sources(self) -> object:
        paths = (*self.root.glob("students/*/result.json"), self.assignment.course_path)
        # Every run rewrites gradebook.json, and only what it changes of the others.
        book = (self.root / "gradebook.json").read_bytes()
        return book, {path: path.stat().st_mtime_ns for path in paths}

    def marks(self) -> Marks:
        marks = Marks(self.assignment, self.root)
        marks.other_ids = self.outcome.other_ids
        return marks

    def result(self, student: str) -> StudentResult:
        for result in self.outcome.results:
            if result.student == student:
                return result
        raise UserError(f"These results have no student '{student}'.")

    def sharing(self, result: StudentResult) -> list[StudentResult]:
        """The student, and those of their team whose work is the same."""
        if not result.team:
            return [result]
        return [
            r for r in self.outcome.results if (r.team, r.digest) == (result.team, result.digest)
        ]

    def pile(self, marks: Marks) -> list[StudentResult]:
        """The work that can be marked, a team's once."""
        pile: dict[tuple[str, str, str], StudentResult] = {}
        for stored in self.outcome.results:
            is_decided = stored.state == State.GRADED and any(m.score is None for m in stored.marks)
            if stored.state.is_tested and stored.exercises and not is_decided:
                result = apply_marks(stored, self.assignment, marks)
                key = (result.team, "" if result.team else result.student, result.digest)
                # A member who joined after the marking has no marks yet.
                if key not in pile or len(result.points) < len(pile[key].points):
                    pile[key] = result
        return [*pile.values()]

    def files(self, result: StudentResult) -> dict[str, Candidate]:
        """Those of the attempt that counts, by the name that the assignment gives them."""
        taken = result.submission.taken if result.submission else {}
        own = (
            a for a in self.outcome.attempts.get(result.student, ()) if a.number == result.attempt
        )
        return {c.file: c for a in own for c in self.candidates(a) if taken.get(c.file) == c.path}

    def candidates(self, attempt: Attempt) -> tuple[Candidate, ...]:
        sent = self._store.read_submission(attempt)
        return sent.candidates if sent else ()
