"""What `verify` is given for one assignment, read without running any of it."""

import contextlib
import hashlib
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from autograder.authoring.digests import bare_edits, bare_files, digest, public_code_digest
from autograder.course.bundle import Bundle, build_bundle, grader_version, read_solutions
from autograder.course.edits import Edit, place_edits
from autograder.course.files import read_tests
from autograder.course.libraries import versions_of
from autograder.course.model import Assignment
from autograder.course.solution_files import read_correct_edits, read_mistakes
from autograder.errors import Problems, UserError
from autograder.kit.startup import RECORDS_PATH


@dataclass(frozen=True)
class Subject:
    assignment: Assignment
    bundle: Bundle
    correct_edits: list[Edit]
    secret_seeds: list[str]

    @cached_property
    def digest(self) -> str:
        """A hash of all that the checks of the exercises depend on. Words are left out."""
        bundle, records = self.bundle, self.assignment.exercises_dir / RECORDS_PATH
        rubric = [
            replace(e, hints=[], mistakes=[replace(m, explanation="") for m in e.mistakes])
            for e in bundle.spec.exercises.values()
        ]
        return digest(
            public_code_digest(bundle),
            bare_files(bundle.tests),
            bare_files(bundle.stubs),
            {style: bare_files(files) for style, files in bundle.alternatives.items()},
            bare_edits(bundle, self.correct_edits),
            hashlib.sha256(records.read_bytes()).hexdigest() if records.is_file() else None,
            (bundle.patterns, bundle.spec.outline, versions_of(bundle.spec.libraries)),
            (rubric, bundle.limits, bundle.spec.gpu_points, self.secret_seeds, grader_version()),
        )


def read_subject(assignment: Assignment, seed_count: int, seed: str | None = None) -> Subject:
    """Reads an assignment, to check on its seed and `seed_count - 1` more secret ones.

    One UserError tells every problem that shows without running its solutions.
    """
    problems = Problems()
    with problems.noted():
        bundle = build_bundle(assignment, seed)
    with problems.noted():
        correct_edits = placed_correct_edits(assignment)
    if problems.texts:
        with contextlib.suppress(UserError) if _is_about_tests(problems) else problems.noted():
            problems.add(*_test_problems(assignment))
    problems.stop_if_any()
    seeds = [bundle.seed, *(f"{bundle.seed}-{n}" for n in range(1, seed_count))]
    return Subject(assignment, bundle, correct_edits, seeds)


def _is_about_tests(problems: Problems) -> bool:
    """Then pytest would only say the same at length."""
    return any(re.search(r"test\w*\.py(, line| imports)", text) for text in problems.texts)


def _test_problems(assignment: Assignment) -> Iterator[str]:
    """What checking would have found in the recorded tests, had it got that far."""
    from autograder.grading.oracle import listing_problems
    from autograder.sandbox.collecting import collect_cases

    dropped = [exercise.name for exercise in assignment.dropped]
    with tempfile.TemporaryDirectory() as folder:
        cases = collect_cases(read_tests(assignment), Path(folder).resolve(), dropped)
    plain = [exercise.name for exercise in assignment.exercises if exercise.tests]
    names = [exercise.name for exercise in assignment.exercises]
    yield from listing_problems(assignment.name, names, cases, plain)


def placed_correct_edits(assignment: Assignment) -> list[Edit]:
    """Places correct.yaml's edits along with the mistakes', which show what locals were renamed."""
    mistakes = list(read_mistakes(assignment).edits.values())
    written = [*mistakes, *read_correct_edits(assignment)]
    return place_edits(assignment, written, read_solutions(assignment))[len(mistakes) :]
