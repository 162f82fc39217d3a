"""How people's marks change a result. Like the policy, it is worked out afresh in every run."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from autograder.course.model import Assignment
from autograder.course.questions import RubricItem
from autograder.gradebook.marks import Mark, Marks
from autograder.gradebook.model import Marked, StudentResult
from autograder.gradebook.notices import Remark
from autograder.gradebook.outcome import Notice
from autograder.grading.results import ExerciseResult
from autograder.kit.statuses import Status

Rubric = Mapping[str, RubricItem]


def apply_marks(result: StudentResult, assignment: Assignment, marks: Marks) -> StudentResult:
    own = marks.on(result.student, result.digest)
    marked = [
        _on_exercise(exercise, own[exercise.name], marks.rubrics[exercise.name])
        for exercise in result.exercises
        if exercise.name in own and not own[exercise.name].is_empty
    ]
    for name, question in assignment.questions.items() if result.submission else ():
        marked.append(_on_question(name, question.points, own.get(name), marks.rubrics[name]))
    tested = {exercise.name: exercise.score for exercise in result.exercises}
    gains = (m.score - tested.get(m.name, 0) for m in marked if m.score is not None)
    changes = {"marks": marked, "by_hand": round(sum(gains), 6), "max_score": assignment.max_grade}
    return result.model_copy(update=changes)


def _on_question(name: str, most: float, mark: Mark | None, rubric: Rubric) -> Marked:
    marked = Marked(name=name, is_question=True, max_score=most)
    if mark:
        marked.items, marked.comment = _items(mark, rubric), mark.comment
    if mark and (mark.items or mark.points is not None) and rubric.keys() >= set(mark.items):
        start = most if mark.points == "full" else mark.points or 0
        marked.score = _within(start + sum(item.points for item in marked.items), most)
    return marked


def _on_exercise(exercise: ExerciseResult, mark: Mark, rubric: Rubric) -> Marked:
    """Credit is the least that it earns, so a regrade neither doubles it nor is held down by it."""
    most, items = exercise.max_score, _items(mark, rubric)
    credited = max([exercise.score, *(item.points for item in items)])
    score = most if mark.points == "full" else credited if mark.points is None else mark.points
    return Marked(
        name=exercise.name,
        score=_within(score, most),
        max_score=most,
        items=items,
        comment=mark.comment,
    )


def _items(mark: Mark, rubric: Rubric) -> list[RubricItem]:
    items = (item for key, item in rubric.items() if key in mark.items)
    return [RubricItem(points=item.points, text=item.text) for item in items]


def _within(points: float, most: float) -> float:
    return round(max(0, min(points, most)), 6)


def groups_on(name: str, results: Sequence[StudentResult]) -> dict[str, list[StudentResult]]:
    """The students who are wrong in the same way, the largest group first."""
    groups = defaultdict(list)
    for result in results:
        exercise = result.settled.get(name)
        if exercise and exercise.status != Status.PASSED and not exercise.status.is_unfinished:
            named = " ".join(mistake.id for mistake in exercise.mistakes)
            key = exercise.answer_group or named or f"alone {result.digest}"
            groups[key].append(result)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def about_marks(result: StudentResult, assignment: Assignment, marks: Marks) -> Iterator[Remark]:
    own, exercises = marks.on(result.student, result.digest), result.settled
    for name, mark in own.items():
        if name not in {*assignment.questions, *(e.name for e in assignment.exercises)}:
            yield f"A mark on '{name}' does not count: the assignment no longer has it.", False
        elif lost := sorted(set(mark.items) - marks.rubrics[name].keys()):
            yield f"The mark on {name} has the item '{lost[0]}', which its rubric lacks.", True
        elif mark.points is not None and name in exercises:
            text = f"The tests now give {name} other points than when it was overridden."
            if exercises[name].score not in (mark.tested, result.points[name]):
                yield f"{text} Save or clear that mark again.", True
    for name, mark in marks.on_other_work(result.student, result.digest):
        is_open = name in exercises and name not in own and exercises[name].status != Status.PASSED
        if is_open and (mark.items or mark.points is not None):
            yield f"Another attempt has a mark on {name}, and the one that counts has none.", True


def about_the_marking(
    results: Sequence[StudentResult], assignment: Assignment, marks: Marks
) -> Iterator[Notice]:
    if strays := marks.of_nobody_among([result.student for result in results]):
        yield Notice(f"Have marks in {marks.root}, but are not in these results.", tuple(strays))
    for name in (each.name for each in assignment.exercises if marks.rubrics[each.name]):
        for group in groups_on(name, results).values():
            own = {r.student: marks.on(r.student, r.digest).get(name) for r in group}
            without = tuple(student for student, mark in own.items() if mark is None)
            if without and any(mark and mark.items for mark in own.values()):
                text = f"Wrong in {name} in the same way as others who were given credit for it."
                yield Notice(text, without)
