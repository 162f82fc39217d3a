"""Finds where a course's tests would not be graded as they are written."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from autograder.kit.judging.judge import Oracle
from autograder.kit.recording.cases import Case
from autograder.kit.records import Record


def doubts_about(cases: Sequence[Case], oracle: Oracle) -> dict[str, list[str]]:
    """By exercise, sentences for the instructor."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for case in cases:
        test = case.spec
        doubts = [*ignored(case), *unchecked(case, oracle.records(test.exercise)[test.name])]
        found[test.exercise] |= dict.fromkeys(doubts)
    return {exercise: list(doubts) for exercise, doubts in found.items()}


def ignored(case: Case) -> Iterator[str]:
    for what in case.ignored:
        yield f"Grading runs {_title(case)} without its {what}, which only pytest honours."


def unchecked(case: Case, expected: Record) -> Iterator[str]:
    for notes in (entry.notes for entry in expected.entries):
        if notes and notes.unchecked:
            yield (
                f"{_title(case)} cannot record {notes.name} whole, because {notes.unchecked}, "
                f"so wrong answers to {case.spec.exercise} may pass. Compare parts of it instead."
            )


def _title(case: Case) -> str:
    """The test's name, once for all its parameters."""
    return case.spec.name.partition("[")[0]
