"""One student's attempts during a run: what is new, what must be tested, and what counts."""

import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime

from autograder.errors import GraderFault, UserError
from autograder.gradebook import attempts as rules
from autograder.gradebook.building import received, result_of, stored
from autograder.gradebook.marking import about_marks, apply_marks
from autograder.gradebook.marks import Marks
from autograder.gradebook.model import Attempt, StudentResult
from autograder.gradebook.notices import Remark, about_attempts
from autograder.gradebook.policy import Terms, apply_policy
from autograder.gradebook.store import Store
from autograder.grading.results import Answer
from autograder.submissions import Submission
from autograder.submissions.taking import is_at, with_choice
from autograder.submissions.wanted import Wanted

# What stays of a result while the files that were tested are the same.
TESTED = {"exercises", "test_score", "fault", "confined", "fingerprint"}


class History:
    def __init__(
        self,
        store: Store,
        wanted: Wanted,
        marks: Marks,
        student: str,
        attempts: list[Attempt],
        terms: Terms,
    ) -> None:
        self.student, self.attempts, self.terms = student, attempts, terms
        self._store, self._wanted, self._marks = store, wanted, marks
        # The attempt in this run's download, and whether this run is the first to see it.
        self.arrived: Attempt | None = None
        self.is_new = False
        # By number, as they came and with `use` applied. A damaged copy is left out.
        copies = {attempt.number: store.read_submission(attempt) for attempt in attempts}
        self._sent = {number: sent for number, sent in copies.items() if sent}
        self.chosen: dict[int, Submission] = {}

    def receive(self, sent: Submission, source: str) -> None:
        chosen = with_choice(sent, self.terms.decision.use, self._wanted)
        is_undated = sent.submitted_at is None
        if attempt := rules.seen_before(self.attempts, sent, chosen):
            sent = rules.as_repeat_of(attempt, sent)
            attempt.time_is_inherited &= is_undated
        else:
            if self.attempts:
                sent = rules.as_successor_of(rules.latest(self.attempts), sent)
            attempt = Attempt(
                number=max(
                    [self._store.next_number(self.student), *(a.number + 1 for a in self.attempts)]
                ),
                first_seen=datetime.now(UTC).replace(microsecond=0),
                source=source,
                received=received(sent),
                time_is_inherited=is_undated and sent.submitted_at is not None,
                result=result_of(self._wanted.assignment, sent, None),
            )
            self.attempts.append(attempt)
            self.is_new = True
        attempt.received, attempt.is_rebuilt = received(sent), False
        attempt.candidates = [*map(stored, sent.candidates)]
        attempt.remarks_by_file = sent.remarks_by_file
        self.arrived, self._sent[attempt.number] = attempt, sent

    def choose_files(self) -> None:
        """Applies `use`, and drops the test results of the attempts whose files that changes."""
        numbers = [str(attempt.number) for attempt in self.attempts]
        if (rule := self._rule).isdecimal() and rule not in numbers:
            raise UserError(
                f"The policy file names attempt {rule} of {self.student}, who has only "
                f"{', '.join(numbers)}."
            )
        for attempt in self.attempts:
            if sent := self._sent.get(attempt.number):
                sent = with_choice(sent, [*self._paths_for(attempt)], self._wanted)
                result = result_of(self._wanted.assignment, sent, None)
                before, after = attempt.result.submission, result.submission
                if before and after and before.digest == after.digest:
                    tested = {field: getattr(attempt.result, field) for field in TESTED}
                    result = result.model_copy(update=tested)
                attempt.result, self.chosen[attempt.number] = result, sent

    def _paths_for(self, attempt: Attempt) -> Iterator[str]:
        """Each path is for the attempts that have it. One that none has holds them all."""
        for path in [] if attempt.is_rebuilt else self.terms.decision.use:
            having = [n for n, s in self._sent.items() if any(is_at(c, path) for c in s.candidates)]
            if attempt.number in having or not having:
                yield path

    def testable(self) -> list[Attempt]:
        return [
            attempt
            for attempt in self.attempts
            if attempt.number in self.chosen and not self.chosen[attempt.number].refusal
        ]

    def take_answer(
        self, attempt: Attempt, answer: Answer, confined: bool, fingerprint: str
    ) -> None:
        if isinstance(answer, GraderFault) and attempt.result.exercises:
            return  # The older result is better than none, and is tested again by the next run.
        result = result_of(self._wanted.assignment, self.chosen[attempt.number], answer)
        result.confined, result.fingerprint = confined, fingerprint
        # A student's exception can hold half a surrogate pair, and no file can.
        text = json.dumps(result.model_dump(), ensure_ascii=False, default=str)
        attempt.result = StudentResult.model_validate_json(text.encode(errors="replace"))

    def save(self) -> None:
        for attempt in self.attempts:
            if sent := self._sent.get(attempt.number):
                self._store.write_attempt(attempt, sent.candidates)

    def result(self) -> StudentResult:
        """The grade of the attempt that counts."""
        # `submitted` is about one attempt, and must not make an earlier one late.
        dated = rules.counting(self.attempts, self._rule.replace("best", "latest"), {})
        results = {
            attempt.number: apply_policy(
                apply_marks(attempt.result, self._wanted.assignment, self._marks),
                self._wanted.assignment,
                self.terms if attempt is dated else replace(self.terms, submitted=None),
            )
            for attempt in self.attempts
        }
        worth = {number: rules.worth_of(result) for number, result in results.items()}
        number = rules.counting(self.attempts, self._rule, worth).number
        return results[number].model_copy(update={"attempt": number, "attempts": len(results)})

    def held(self) -> Attempt | None:
        """The attempt that waits for the instructor's decision, if one does."""
        decision = self.terms.decision
        if decision.excused or decision.score is not None:
            return None
        is_named = self._rule.isdecimal()
        attempt = (
            rules.counting(self.attempts, self._rule, {})
            if is_named
            else rules.latest(self.attempts)
        )
        sent = attempt.result.submission
        return attempt if sent and (sent.problems or sent.refusal) else None

    def remarks(self, result: StudentResult) -> Iterator[Remark]:
        """What the instructor should know of the attempts. `result` is the one that counts."""
        new = self.arrived if self.is_new else None
        yield from about_attempts(self.attempts, result, self.terms.decision, new)
        yield from about_marks(result, self._wanted.assignment, self._marks)
        arrived = self.arrived
        if arrived and not new and arrived is not rules.latest(self.attempts):
            yield "This download holds an earlier attempt of theirs, which changes nothing.", False
        if len(self._sent) < len(self.attempts):
            yield "A copy in attempts/ was changed, so its result stands and is not regraded.", True
        if self.terms.decision.use and (held := self.held()) and held.is_rebuilt:
            yield "Their other files are not stored. Grade the download again for `use`.", True

    @property
    def _rule(self) -> str:
        return self.terms.decision.attempt or self._wanted.assignment.attempt
