"""Everything needed to grade one assignment, read into memory, so that it can travel."""

import ast
import hashlib
import importlib.metadata
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from autograder.course.edits import Edit, parsed, place_edits
from autograder.course.model import PACKAGE, Assignment, Limits
from autograder.course.secret import secret_seed
from autograder.course.solution_files import read_hints, read_mistakes
from autograder.course.stubs import given_below_raise
from autograder.course.translations import catalogue_for
from autograder.course.yaml_files import suggest
from autograder.errors import UserError
from autograder.kit.spec import AssignmentSpec, ExerciseSpec
from autograder.kit.startup import RECORDS_PATH, SPEC_PATH

HANDOUT = "README.md"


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

    @property
    def title(self) -> str:
        return self.spec.title

    @property
    def given_files(self) -> dict[str, bytes]:
        """The files with no exercise in them. Every submission is run with the course's copy."""
        own = set(self.spec.homes.values())
        return {file: text.encode() for file, text in self.solutions.items() if file not in own}

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that can change a result. A due date cannot."""
        graded = (replace(self.spec, due=""), self.limits, self.seed, self.tests, self.solutions)
        others = (self.mistakes, self.alternatives, grader_version())
        return hashlib.sha256(repr((graded, others)).encode()).hexdigest()


@cache
def grader_version() -> str:
    """A hash of all this package's code, in any folder, and of NumPy's and torch's versions."""
    digest = hashlib.sha256()
    for library in ("numpy", "torch"):
        digest.update(importlib.metadata.version(library).encode())
    for path in sorted(PACKAGE.rglob("*.py")):
        if not path.is_relative_to(PACKAGE / "bundled"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def build_bundle(assignment: Assignment, seed: str | None = None) -> Bundle:
    """Reads an assignment, with its secret seed unless another is given."""
    solutions = read_solutions(assignment)
    mistakes, hints = read_mistakes(assignment), read_hints(assignment)
    placed = place_edits(assignment, list(mistakes.edits.values()), solutions)
    edits = dict(zip(mistakes.edits, placed, strict=True))
    exercises = {
        e.name: ExerciseSpec(
            e.name, e.file, e.points, e.banned, mistakes.by_exercise[e.name], hints[e.name]
        )
        for e in assignment.exercises
    }
    catalogue = catalogue_for(assignment)
    spec = AssignmentSpec(
        name=assignment.name,
        title=_title(assignment, catalogue),
        files=list(assignment.files),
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
            line for f, text in solutions.items() for line in given_below_raise(text, f)
        ],
    )
    public = files_under(assignment.exercises_dir / "tests").items()
    tests = {f"tests/{name}": data for name, data in public}
    tests = {path: data for path, data in tests.items() if path not in (RECORDS_PATH, SPEC_PATH)}
    for path in sorted(assignment.solutions_dir.glob("test_*.py")):
        tests[f"hidden/{path.name}"] = path.read_bytes()
    seed = secret_seed(assignment) if seed is None else seed
    folder = assignment.course_path.parent
    alternatives = _read_alternatives(assignment)
    return Bundle(spec, assignment.limits, seed, tests, solutions, edits, folder, alternatives)


def read_solutions(assignment: Assignment) -> dict[str, str]:
    solutions = {file: read_text(assignment.solutions_dir / file) for file in assignment.files}
    _check_definitions(assignment, solutions)
    return solutions


def _read_alternatives(assignment: Assignment) -> dict[str, dict[str, str]]:
    return {
        folder.name: {f: read_text(folder / f) for f in assignment.files if (folder / f).exists()}
        for folder in sorted(assignment.solutions_dir.glob("alternatives/*/"))
    }


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise UserError(f"{path} is missing. Create it, or mend its name in course.yaml.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def files_under(folder: Path) -> dict[str, bytes]:
    """Reads a folder's files by relative path, without caches, hidden files and backups."""
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
        if not name.name.endswith(("~", ".pyc"))
    }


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


def _check_definitions(assignment: Assignment, solutions: dict[str, str]) -> None:
    defined = {}
    for file, source in solutions.items():
        try:
            defined[file] = {getattr(node, "name", "") for node in parsed(source).tree.body}
        except SyntaxError as error:
            path = assignment.solutions_dir / file
            raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None
    for exercise in assignment.exercises:
        if exercise.name not in defined[exercise.file]:
            raise UserError(
                f"course.yaml lists the exercise '{exercise.name}', but "
                f"{assignment.solutions_dir / exercise.file} does not define it. "
                f"{suggest(exercise.name, sorted(defined[exercise.file] - {''}))}"
            )
