"""Everything needed to grade one assignment, read into memory, so that it can travel."""

import ast
import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from autograder.course.dropping import with_drops
from autograder.course.edits import Edit, parsed, place_edits
from autograder.course.files import (
    HANDOUT,
    files_beside_the_work,
    read_alternatives,
    read_data,
    read_tests,
    read_text,
)
from autograder.course.libraries import (
    installed_libraries,
    version_of,
    versions_of,
)
from autograder.course.model import PACKAGE, Assignment
from autograder.course.plain_tests import doctests_in, owner_of
from autograder.course.problems import (
    definition_problems,
    library_problems,
    problems_in_tests,
)
from autograder.course.schema import Limits
from autograder.course.secret import secret_seed
from autograder.course.solution_files import read_hints, read_mistakes
from autograder.course.stubs import STUB, given_below_raise, stub_of
from autograder.course.translations import catalogue_for
from autograder.errors import Problems, UserError
from autograder.kit.home.folder import digest
from autograder.kit.plain.shelving import shelved
from autograder.kit.recording.room import Room, write_files
from autograder.kit.spec import AssignmentSpec, ExerciseSpec, TestSpec, is_plain

USUAL_DISK_MB = 20


@dataclass(frozen=True)
class Bundle:
    spec: AssignmentSpec
    limits: Limits
    seed: str
    # By path: tests/ as released, and hidden/ from the solutions folder.
    tests: dict[str, bytes]
    solutions: dict[str, str]
    # By the keys in MistakeSpec.variants.
    mistakes: dict[str, Edit]
    course_folder: Path
    # Right answers in other styles: whole files, by the style's name.
    alternatives: dict[str, dict[str, str]]
    # By the paths in the spec.
    data: dict[str, bytes]
    # By exercise, the patterns for its plain tests. Under "", for those that are left out.
    patterns: dict[str, tuple[str, ...]]

    @property
    def title(self) -> str:
        return self.spec.title

    @property
    def public_test_files(self) -> dict[str, bytes]:
        return {path: data for path, data in self.tests.items() if path.startswith("tests/")}

    @property
    def hidden_test_files(self) -> dict[str, bytes]:
        return {path: data for path, data in self.tests.items() if path.startswith("hidden/")}

    @property
    def given_files(self) -> dict[str, bytes]:
        """The files with no exercise in them. Every submission is run with the course's copy."""
        given = set(self.spec.files) - set(self.spec.student_files)
        # An imported file can hold what is withheld beside what is given.
        texts = self.stubs if self.spec.has_plain_tests else self.solutions
        return {file: text.encode() for file, text in texts.items() if file in given}

    @cached_property
    def stubs(self) -> dict[str, str]:
        return {file: stub_of(self.solutions[file], file) for file in self.spec.files}

    @cached_property
    def room(self) -> Room:
        """Where this process runs the course's own code."""
        room = Room()
        write_files(self.data | shelved(self.tests, self.spec.doctests), room.shelf)
        return room

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that can change a result. A due date cannot."""
        graded = (replace(self.spec, due=""), self.limits, self.seed, self.tests, self.solutions)
        others = (self.mistakes, self.alternatives, self.patterns, self.data_digest)
        return hashed(graded, others, self.software).hex()

    @cached_property
    def software(self) -> str:
        return hashed(grader_version(), versions_of(self.spec.libraries)).hex()

    @cached_property
    def answers_digest(self) -> str:
        """A hash of the course's right answers."""
        return hashed(self.solutions, self.alternatives).hex()

    def code_behind(self, tests: Iterable[TestSpec]) -> str:
        """A hash of these tests' files, and of all others but files of tests that none mentions."""
        own = {test.name.partition("::")[0] for test in tests}
        names = {path: PurePosixPath(path) for path in self.tests if not is_plain(path)}
        apart = {p for p, name in names.items() if name.match("test_*.py") and name.name not in own}
        while True:
            files = {path: data for path, data in self.tests.items() if path not in apart}
            mentioned = {
                p for p in apart if any(names[p].stem.encode() in d for d in files.values())
            }
            if not mentioned:
                digests = [(path, digest(data)) for path, data in files.items()]
                return hashed(digests, self.patterns).hex()
            apart -= mentioned

    @cached_property
    def data_digest(self) -> list[tuple[str, str]]:
        """Line ends are left out, since git may change them."""
        return [(path, digest(data)) for path, data in self.data.items()]


def hashed(*parts: object) -> bytes:
    """The parts must have a repr that says all and never varies, so no set and no array."""
    return hashlib.sha256(ascii(parts).encode()).digest()


@cache
def grader_version() -> str:
    """A hash of all this package's code, in any folder, and of NumPy's and pytest's versions."""
    hashed = hashlib.sha256(repr([*map(version_of, ("numpy", "pytest"))]).encode())
    for path in sorted(PACKAGE.rglob("*.py")):
        if not path.is_relative_to(PACKAGE / "bundled"):
            hashed.update(path.read_bytes())
    return hashed.hexdigest()


def build_bundle(assignment: Assignment, seed: str | None = None) -> Bundle:
    """Reads an assignment, with its secret seed unless another is given.

    One UserError tells every problem that shows without running anything.
    """
    problems, solutions, mistakes = Problems(), None, None
    tests, data = read_tests(assignment), read_data(assignment, problems)
    libraries = installed_libraries(assignment, problems)
    with problems.noted():
        solutions, given_code = _read_solutions(assignment)
    with problems.noted():
        mistakes = read_mistakes(assignment)
    with problems.noted():
        if solutions and mistakes:
            placed = place_edits(assignment, list(mistakes.edits.values()), solutions)
    with problems.noted():
        hints = read_hints(assignment)
    with problems.noted():
        catalogue = catalogue_for(assignment)
    problems.add(
        *problems_in_tests(assignment, tests), *library_problems(assignment, libraries, tests)
    )
    problems.stop_if_any()
    assert solutions and mistakes
    edits = dict(zip(mistakes.edits, placed, strict=True))
    patterns = {"": assignment.left_out} | {e.name: e.tests for e in assignment.exercises}
    patterns[""] += tuple(pattern for e in assignment.dropped for pattern in e.tests)
    has_plain_tests = any(patterns.values()) or any(map(is_plain, tests))
    stubs = {file: stub_of(solutions[file], file) for file in assignment.released_files}
    for file in stubs.keys() - set(assignment.student_files) if has_plain_tests else ():
        if stubs[file].count(STUB) > solutions[file].count(STUB):
            raise UserError(
                f"{assignment.solutions_dir / file} has stubs but no exercise, so students' copies "
                "would not be graded. Give it an exercise in course.yaml, or take its markers out."
            )
    doctests = doctests_in(stubs) if has_plain_tests else {}
    has_files = data or has_plain_tests or any(b"tmp_path" in test for test in tests.values())
    exercises = {
        e.name: ExerciseSpec(
            e.name,
            e.file,
            e.points,
            e.banned,
            mistakes.by_exercise[e.name],
            hints[e.name],
            e.extra_credit,
        )
        for e in assignment.exercises
    }
    spec = AssignmentSpec(
        name=assignment.name,
        title=_title(assignment, catalogue),
        files=assignment.released_files,
        exercises=exercises,
        seconds=assignment.limits.seconds,
        gpu_points=assignment.gpu_points,
        due=assignment.due.isoformat() if assignment.due else "",
        language=assignment.language,
        catalogue=catalogue,
        attributes=_attributes(solutions),
        edge_share=assignment.edge_share,
        slip_share=assignment.slip_share,
        reveals_repairs=assignment.reveals_repairs,
        given_below_raise=[
            line for f in assignment.released_files for line in given_below_raise(solutions[f], f)
        ],
        libraries=libraries,
        packages=list(assignment.packages),
        data=list(data),
        disk_mb=assignment.limits.disk_mb or USUAL_DISK_MB * bool(has_files),
        has_plain_tests=has_plain_tests,
        questions={
            name: each.model_dump(exclude={"rubric"}) for name, each in assignment.questions.items()
        },
        doctests={name: text for name, text in doctests.items() if owner_of(name, patterns)},
        dropped={exercise.name: exercise.file for exercise in assignment.dropped},
        given_code=given_code,
    )
    seed = secret_seed(assignment) if seed is None else seed
    folder = assignment.course_path.parent
    alternatives = read_alternatives(assignment)
    return Bundle(
        spec, assignment.limits, seed, tests, solutions, edits, folder, alternatives, data, patterns
    )


def read_solutions(assignment: Assignment) -> dict[str, str]:
    return _read_solutions(assignment)[0]


def _read_solutions(assignment: Assignment) -> tuple[dict[str, str], dict[str, str]]:
    """With AssignmentSpec.given_code."""
    problems, solutions = Problems(), {}
    for file in assignment.files:
        path = assignment.solutions_dir / file
        with problems.noted():
            solutions[file] = read_text(path)
            problems.add(*definition_problems(assignment, file, solutions[file]))
            stub_of(solutions[file], str(path))
    problems.stop_if_any()
    if not assignment.dropped:
        return solutions, {}
    others = files_beside_the_work(assignment) | read_tests(assignment)
    return with_drops(assignment, solutions, others)


def _title(assignment: Assignment, catalogue: dict[str, str]) -> str:
    path = assignment.exercises_dir / HANDOUT
    heading = re.search(r"^# .+", read_text(path), re.MULTILINE) if path.exists() else None
    return catalogue.get(heading[0], heading[0]).lstrip("# ") if heading else assignment.name


def _attributes(solutions: dict[str, str]) -> dict[str, list[str]]:
    return {
        node.name: sorted(
            {
                target.attr
                for target in ast.walk(node)
                if isinstance(target, ast.Attribute) and isinstance(target.ctx, ast.Store)
                if getattr(target.value, "id", "") == "self"
            }
        )
        for source in solutions.values()
        for node in parsed(source).tree.body
        if isinstance(node, ast.ClassDef)
    }
