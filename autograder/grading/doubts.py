"""Finds where a course's tests would not be graded as they are written."""

from collections import defaultdict
from collections.abc import Sequence

from autograder.kit.judging.judge import Oracle
from autograder.kit.recording.cases import Case

# Sentences for the instructor, each with the exercises that it concerns.
Doubts = dict[str, set[str]]


def ignored_by_grading(cases: Sequence[Case]) -> Doubts:
    having: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        for what in case.ignored:
            having[what].append(case)
    doubts = {}
    for what, own in having.items():
        first, *others = dict.fromkeys(map(_title, own))
        tests = f"{first} and {len(others)} more" if others else first
        text = f"Grading runs {tests} without the {what}, which only pytest honours."
        doubts[text] = {case.spec.exercise for case in own}
    return doubts


def unchecked_values(cases: Sequence[Case], oracle: Oracle) -> Doubts:
    doubts = {}
    for case in cases:
        exercise = case.spec.exercise
        for notes in (entry.notes for entry in oracle.records(exercise)[case.spec.name].entries):
            if notes and notes.unchecked:
                text = (
                    f"Wrong answers to {exercise} may pass: {_title(case)} cannot record "
                    f"'{notes.name}', because {notes.unchecked}. Compare parts of it instead."
                )
                doubts[text] = {exercise}
    return doubts


def _title(case: Case) -> str:
    """The test's name, once for all its parameters."""
    return case.spec.name.partition("[")[0]
