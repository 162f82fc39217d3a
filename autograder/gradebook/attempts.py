"""Whether a submission is a new attempt, and which of a student's attempts counts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder.gradebook.building import stored
from autograder.gradebook.model import Attempt, State, StudentResult, digest
from autograder.submissions.model import Submission

Worth = tuple[bool, float, int]


def worth_of(result: StudentResult) -> Worth:
    """An unmarked attempt may be the best, so it counts until marked. Slip days break a tie."""
    return result.state == State.UNMARKED, result.score or 0, -result.slip_days_used


def latest(attempts: Sequence[Attempt]) -> Attempt:
    """The last by time, and by arrival where a time is unknown or the same."""
    last = attempts[0]
    for attempt in attempts[1:]:
        time, last_time = attempt.received.submitted_at, last.received.submitted_at
        if not (time and last_time and time < last_time):
            last = attempt
    return last


def counting(attempts: Sequence[Attempt], rule: str, worth: Mapping[int, Worth]) -> Attempt:
    """The one that counts by "latest", "best" or its number.

    An attempt with no grade, such as a damaged zip, never takes the place of one that has.
    """
    if rule.isdecimal():
        return next(attempt for attempt in attempts if attempt.number == int(rule))
    graded = [attempt for attempt in attempts if attempt.has_a_grade]
    if rule == "best" and graded:
        best = max(worth[attempt.number] for attempt in graded)
        graded = [attempt for attempt in graded if worth[attempt.number] == best]
    return latest(graded or attempts)


def seen_before(
    attempts: Sequence[Attempt], sent: Submission, chosen: Submission
) -> Attempt | None:
    """The attempt that `sent` repeats. `chosen` is `sent` with the policy's `use` applied."""
    same = [a for a in attempts if _is_same_work(a, chosen if a.is_rebuilt else sent)]
    if not same or sent.submitted_at is None:
        return same[-1] if same else None
    # Work that is sent again after other work is a return to it, if the times say so.
    for attempt in reversed(same):
        since = attempt.received.submitted_at
        times = (other.received.submitted_at for other in attempts if other not in same)
        if since is None or since <= sent.submitted_at:
            is_return = since and any(t and since < t < sent.submitted_at for t in times)
            return None if is_return else attempt
    return same[0]


def _is_same_work(attempt: Attempt, sent: Submission) -> bool:
    known = attempt.received
    if (known.digest, bool(known.problems or known.refusal)) != (digest(sent.files), sent.held):
        return False
    if attempt.is_rebuilt or not sent.held:
        return True
    if not sent.candidates:  # Only what was said of them tells two unreadable ones apart.
        return (tuple(known.problems), known.refusal) == (sent.problems, sent.refusal)
    return {c.sha256 for c in attempt.candidates} == {stored(c).sha256 for c in sent.candidates}


def as_repeat_of(attempt: Attempt, sent: Submission) -> Submission:
    """The same work is as early as the first time that it was handed in."""
    known, repeat = attempt.received, as_successor_of(attempt, sent)
    if known.submitted_at and sent.submitted_at and not attempt.time_is_inherited:
        repeat = replace(repeat, submitted_at=min(known.submitted_at, sent.submitted_at))
    if known.lms and sent.lms:
        repeat = replace(repeat, late=known.marked_late and sent.late)
    return replace(repeat, submitted_at=repeat.submitted_at or known.submitted_at)


def as_successor_of(attempt: Attempt, sent: Submission) -> Submission:
    """Files in a plain folder, as after mending, keep the student's time and place in the LMS."""
    if sent.lms:
        return sent
    known = attempt.received
    return replace(
        sent,
        name=known.name,
        lms=known.lms,
        late=known.marked_late,
        submitted_at=sent.submitted_at or known.submitted_at,
    )
