"""policy.yaml: the instructor's decisions about single students, and how a score follows."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from autograder.course.deadlines import (
    DAY,
    late_penalty,
    parse_time,
    seconds_late,
    slip_days_to_use,
)
from autograder.course.model import BUNDLED, Assignment, load_course
from autograder.course.schema import ATTEMPT_RULES, as_list
from autograder.course.yaml_files import FormatOne, Strict, read_yaml, suggest
from autograder.errors import UserError
from autograder.gradebook.model import State, StudentResult

FILE_NAME = "policy.yaml"
# The keys of a decision that answer one question.
MATTERS = (
    {"extra_days", "due"},
    {"excused", "adjust", "score"},
    {"submitted"},
    {"use"},
    {"attempt"},
)
Entry = TypeVar("Entry")


def _rule_or_number(text: str) -> str:
    if text.lower() not in ATTEMPT_RULES and not re.fullmatch("[1-9][0-9]{0,5}", text):
        raise ValueError(f"write the attempt's number, latest or best, not '{text}'.")
    return text.lower()


class Decision(Strict):
    """What policy.yaml says under one student."""

    extra_days: float | None = Field(default=None, gt=0, le=1000)
    due: str | None = None
    submitted: str | None = None
    excused: bool = False
    adjust: float | None = None
    score: float | None = Field(default=None, ge=0)
    use: Annotated[list[str], BeforeValidator(as_list)] = []
    attempt: Annotated[str, AfterValidator(_rule_or_number)] | None = None
    reason: str = ""

    @model_validator(mode="after")
    def _is_one_decision(self) -> Self:
        if self.extra_days and self.due:
            raise ValueError("has both 'extra_days' and 'due'. Keep one.")
        by_hand = (self.adjust is not None) + (self.score is not None)
        if by_hand + self.excused > 1:
            raise ValueError("has more than one of 'excused', 'adjust' and 'score'. Keep one.")
        if by_hand and not self.reason.strip():
            raise ValueError("changes a score without a 'reason'. Add one; the student sees it.")
        return self

    @property
    def decided(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True, include=set().union(*MATTERS))


class Accommodation(Strict):
    """What holds for one student in every assignment."""

    extra_days: float = Field(default=0, ge=0, le=1000)
    extra_slip_days: int = Field(default=0, ge=0, le=1000)


class PolicyFile(Strict):
    format: FormatOne = 1
    students: dict[str, Accommodation] = {}
    assignments: dict[str, dict[str, Decision]] = {}


@dataclass(frozen=True)
class Policy:
    """What the file says for one assignment, by id as written."""

    decisions: Mapping[str, Decision]
    standing: Mapping[str, Accommodation]


@dataclass(frozen=True)
class Terms:
    """A decision with its times worked out."""

    decision: Decision
    due: datetime | None
    submitted: datetime | None = None
    # What earlier assignments have left. None for a student who never had any.
    slip_days: int | None = None


def usual_policy_path(assignment: Assignment) -> Path:
    """Beside course.yaml, or for the bundled course in the working folder."""
    beside = assignment.course_path.with_name(FILE_NAME)
    is_bundled = assignment.course_path.parent == BUNDLED
    return Path(FILE_NAME).resolve() if is_bundled and not beside.exists() else beside


def overlooked_policies(used: Path, *folders: Path) -> list[str]:
    """A sentence for each policy file in these folders that is not the one in use."""
    paths = dict.fromkeys((folder / FILE_NAME).resolve() for folder in folders)
    text = "{} is not applied: the policy is read from {}. Move its entries there."
    return [text.format(path, used) for path in paths if path != used.resolve() and path.exists()]


def not_applied(assignment: Assignment, system: str) -> str:
    """Names the keys of course.yaml that only `autograder grade` follows, if it has any."""
    keys = ", ".join(key for key in ("slip_days", "teams", "questions") if getattr(assignment, key))
    return (
        keys and f"{system} does not apply these of course.yaml: {keys}. `autograder grade` does."
    )


def read_policy(assignment: Assignment, path: Path | None) -> Policy:
    """From `path`, else from the usual file if there is one."""
    if path is None:
        path = usual_policy_path(assignment)
        if not path.exists():
            if (misnamed := path.with_suffix(".yml")).exists():
                raise UserError(f"Rename {misnamed} to policy.yaml, or name it with --policy.")
            return Policy({}, {})
    file = read_yaml(path, PolicyFile)
    if others := file.assignments.keys() - {assignment.name}:
        known = load_course(assignment.course_path).assignments
        for name in sorted(others - known.keys()):
            raise UserError(
                f"{path}: the course has no assignment '{name}'. {suggest(name, known)}"
            )
    decisions = file.assignments.get(assignment.name, {})
    for student, decision in decisions.items():
        try:
            if not decision.model_fields_set - {"reason"}:
                raise ValueError("decides nothing. Give a key its value, as in 'excused: yes'.")
            terms_for(assignment, decision)
        except ValueError as error:
            raise UserError(f"{path}: assignments.{assignment.name}.{student}: {error}") from None
    return Policy(decisions, file.students)


def terms_for(
    assignment: Assignment, decision: Decision | None = None, standing: Accommodation | None = None
) -> Terms:
    """Raises ValueError."""
    decision, standing = decision or Decision(), standing or Accommodation()
    due = assignment.due
    if decision.due:
        due = parse_time(decision.due, assignment.timezone)
    elif due:
        due += timedelta(days=(decision.extra_days or 0) + standing.extra_days)
    elif decision.extra_days:
        raise ValueError("has 'extra_days', but course.yaml gives the assignment no 'due'.")
    submitted = parse_time(decision.submitted, assignment.timezone) if decision.submitted else None
    return Terms(decision, due, submitted)


def combined(*decisions: Decision | None) -> Decision:
    """On each matter, the first decision that speaks of it."""
    keys: dict[str, Any] = {}
    given = [each for each in decisions if each]
    for matter in MATTERS:
        said = next((each.decided for each in given if each.decided.keys() & matter), {})
        keys |= {key: said[key] for key in matter & said.keys()}
    reasons = dict.fromkeys(each.reason for each in given if each.reason)
    return Decision(**keys, reason=" ".join(reasons))


def address(
    entries: Mapping[str, Entry], known_as: Mapping[str, set[str]]
) -> tuple[dict[str, Entry], dict[str, Entry]]:
    """Split `entries` into those by student, and those of nobody in `known_as`."""
    owners: dict[str, set[str]] = {}
    for student, names in known_as.items():
        for name in {student, *names}:
            owners.setdefault(name.casefold(), set()).add(student)
    found: dict[str, Entry] = {}
    unknown = {}
    for written, entry in entries.items():
        name = unicodedata.normalize("NFC", written)
        students = {name} if name in known_as else owners.get(name.casefold(), set())
        if not students:
            unknown[name] = entry
        elif len(students) > 1:
            choices = " or ".join(sorted(students))
            raise UserError(f"In the policy file, '{name}' can be {choices}. Write one of these.")
        elif (student := min(students)) in found:
            raise UserError(f"The policy file has two entries for {student}. Merge them.")
        else:
            found[student] = entry
    return found, unknown


def apply_policy(
    result: StudentResult, assignment: Assignment, terms: Terms | None
) -> StudentResult:
    """Work out the grade afresh from what the tests and the marks gave."""
    terms = terms or terms_for(assignment)
    decision, sent = terms.decision, result.submission
    submitted = terms.submitted or (sent and sent.submitted_at)
    late = seconds_late(submitted, terms.due) if sent and submitted and terms.due else None
    earned, slip_days = (result.test_score or 0) + result.by_hand, 0
    if late and terms.slip_days and not decision.excused and decision.score is None:
        most = terms.slip_days if assignment.most_slip_days is None else assignment.most_slip_days
        slip_days = slip_days_to_use(assignment.late, late, min(most, terms.slip_days))

    state: State = State.GRADED
    score, penalty, adjustment = None, 0.0, 0.0
    if decision.excused:
        state = State.EXCUSED
    elif decision.score is not None:
        score, adjustment = decision.score, decision.score - earned
    elif sent is None:
        state = State.ABSENT
    elif result.fault is not None:
        state = State.FAULT
    elif sent.problems or result.test_score is None:
        state = State.HELD
    elif any(marked.score is None for marked in result.marks):
        state = State.UNMARKED
    else:
        penalty = late_penalty(assignment.late, earned, (late or 0) - slip_days * DAY)
        adjustment = max(decision.adjust or 0.0, penalty - earned)
        score = abs(round(earned - penalty + adjustment, 6))
    return result.model_copy(
        update={
            "state": state,
            "score": score,
            "submitted_at": local_time(submitted, assignment) if sent and submitted else None,
            "due": terms.due and local_time(terms.due, assignment),
            "is_extended": bool(assignment.due and terms.due and terms.due > assignment.due),
            "seconds_late": late,
            "slip_days_used": slip_days,
            "slip_days_left": terms.slip_days and terms.slip_days - slip_days,
            "late_penalty": penalty,
            "adjustment": round(adjustment, 6),
            "reason": decision.reason,
        }
    )


def local_time(time: datetime, assignment: Assignment) -> datetime:
    """The time in the course's zone, or else in that of the due date."""
    if assignment.timezone:
        return time.astimezone(ZoneInfo(assignment.timezone))
    return time.astimezone(assignment.due.tzinfo) if assignment.due else time
