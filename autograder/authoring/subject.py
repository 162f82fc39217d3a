"""What `verify` is given for one assignment, read without running any of it."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from autograder.authoring.digests import bare_edits, bare_files, digest, public_code_digest
from autograder.course.bundle import (
    Bundle,
    build_bundle,
    grader_version,
    read_solutions,
)
from autograder.course.edits import Edit, place_edits
from autograder.course.model import Assignment
from autograder.course.solution_files import read_correct_edits, read_mistakes
from autograder.course.stubs import stub_of
from autograder.errors import UserError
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
            bare_files({file: stub_of(text, file) for file, text in bundle.solutions.items()}),
            {style: bare_files(files) for style, files in bundle.alternatives.items()},
            bare_edits(bundle, self.correct_edits),
            hashlib.sha256(records.read_bytes()).hexdigest() if records.is_file() else None,
            (rubric, bundle.limits, bundle.spec.gpu_points, self.secret_seeds, grader_version()),
        )


def read_subjects(assignments: Sequence[Assignment], seed_count: int) -> Iterator[Subject]:
    """Reads assignments, to check on the grading seed and `seed_count - 1` more secret ones."""
    for assignment, correct_edits in zip(assignments, check_edits(assignments), strict=True):
        bundle = build_bundle(assignment)
        seeds = [bundle.seed, *(f"{bundle.seed}-{n}" for n in range(1, seed_count))]
        yield Subject(assignment, bundle, correct_edits, seeds)


def check_edits(assignments: Sequence[Assignment]) -> list[list[Edit]]:
    """Places every edit, and returns each correct.yaml's. One UserError lists all stale ones."""
    placed, problems = [], []
    for assignment in assignments:
        try:
            placed.append(_correct_edits(assignment))
        except UserError as problem:
            problems.append(str(problem))
    if problems:
        raise UserError("\n".join(problems))
    return placed


def _correct_edits(assignment: Assignment) -> list[Edit]:
    """Places correct.yaml's edits along with the mistakes', which show what locals were renamed."""
    mistakes = list(read_mistakes(assignment).edits.values())
    written = [*mistakes, *read_correct_edits(assignment)]
    return place_edits(assignment, written, read_solutions(assignment))[len(mistakes) :]
