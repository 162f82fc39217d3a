"""What a class's results say about what to teach again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.gradebook.model import StudentResult
from autograder.grading.results import ExerciseResult
from autograder.kit.statuses import Status

BINS = 10


@dataclass
class Difficulty:
    name: str
    earned: float = 0
    possible: float = 0
    statuses: Counter[Status] = field(default_factory=Counter)

    @property
    def share(self) -> float:
        return self.earned / self.possible if self.possible else 0


@dataclass
class Group:
    """Students who went wrong in the same way. `example` is the first one's result."""

    example: ExerciseResult
    students: dict[str, None] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return " or ".join(_mistake_ids(self.example))


def histogram(scores: Sequence[float], max_score: float) -> list[int]:
    """Counts per tenth of the maximum. The last also holds full marks and more."""
    counts = Counter(min(int(round(BINS * score / max_score, 6)), BINS - 1) for score in scores)
    return [counts[index] for index in range(BINS)]


def difficulties(results: Sequence[StudentResult]) -> list[Difficulty]:
    """How the class did on each exercise, hardest first."""
    found: dict[str, Difficulty] = {}
    for _student, exercise in _graded(results):
        entry = found.setdefault(exercise.name, Difficulty(exercise.name))
        entry.earned += exercise.score
        entry.possible += exercise.max_score
        entry.statuses[exercise.status] += 1
    return sorted(found.values(), key=lambda entry: entry.share)


def commonest_mistakes(results: Sequence[StudentResult]) -> list[Group]:
    """Who made each named mistake. A student counts once, however many exercises it breaks."""
    groups: dict[tuple[str, ...], Group] = {}
    for student, exercise in _graded(results):
        if ids := _mistake_ids(exercise):
            groups.setdefault(ids, Group(exercise)).students[student] = None
    return sorted(groups.values(), key=lambda group: -len(group.students))


def unnamed_groups(results: Sequence[StudentResult]) -> list[Group]:
    groups: dict[tuple[str, str], Group] = {}
    for student, exercise in _graded(results):
        if exercise.answer_group and not _mistake_ids(exercise):
            key = (exercise.name, exercise.answer_group)
            groups.setdefault(key, Group(exercise)).students[student] = None
    shared = [group for group in groups.values() if len(group.students) > 1]
    return sorted(shared, key=lambda group: -len(group.students))


def releases(results: Sequence[StudentResult]) -> dict[str, list[str]]:
    """Who handed in from which version of the release, the commonest first."""
    found: dict[str, list[str]] = {}
    for result in results:
        if result.submission:
            found.setdefault(result.submission.release, []).append(result.student)
    return dict(sorted(found.items(), key=lambda each: -len(each[1]))) if any(found) else {}


def _graded(results: Sequence[StudentResult]) -> list[tuple[str, ExerciseResult]]:
    return [
        (r.student, exercise)
        for r in results
        if r.state.is_tested
        for exercise in r.settled.values()
    ]


def _mistake_ids(exercise: ExerciseResult) -> tuple[str, ...]:
    return (exercise.mistake,) if exercise.mistake else tuple(m.id for m in exercise.mistakes)
