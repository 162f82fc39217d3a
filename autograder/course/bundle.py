"""Everything needed to grade one assignment, read into memory, so that it can travel."""

import ast
import hashlib
import importlib.metadata
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from autograder.course.edits import Edit, MistakeEntry, read_by_exercise
from autograder.course.model import PACKAGE, Assignment, Limits
from autograder.course.secret import secret_seed
from autograder.course.translations import catalogue_for
from autograder.course.yaml_files import suggest
from autograder.errors import UserError
from autograder.kit.spec import RECORDS_FILE, AssignmentSpec, ExerciseSpec, MistakeSpec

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

    @property
    def title(self) -> str:
        return self.spec.title

    @property
    def plumbing(self) -> dict[str, bytes]:
        """Files with no exercise in them. Every submission is run with the course's copy."""
        own = set(self.spec.homes.values())
        return {file: text.encode() for file, text in self.solutions.items() if file not in own}

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that can change a result. A due date cannot."""
        graded = (replace(self.spec, due=""), self.limits, self.seed, self.tests, self.solutions)
        versions = [importlib.metadata.version(name) for name in ("numpy", "torch")]
        digest = hashlib.sha256(repr((graded, self.mistakes, versions)).encode())
        for stage in ("kit", "running", "judging"):
            for path in sorted((PACKAGE / stage).rglob("*.py")):
                digest.update(path.read_bytes())
        return digest.hexdigest()


def build_bundle(assignment: Assignment, seed: str | None = None) -> Bundle:
    """With the assignment's secret seed, unless another is given."""
    solutions = {file: read_text(assignment.solutions_dir / file) for file in assignment.files}
    _check_definitions(assignment, solutions)
    entries = read_by_exercise(assignment, "mistakes.yaml", MistakeEntry)
    hints = read_by_exercise(assignment, "hints.yaml", str)
    edits: dict[str, Edit] = {}
    exercises = {}
    for exercise in assignment.exercises:
        mistakes = []
        for entry in entries[exercise.name]:
            keys = [f"{entry.id}#{number + 1}" for number in range(len(entry.edits))]
            if keys[0] in edits:
                raise UserError(f"mistakes.yaml: the id '{entry.id}' is used twice. Rename one.")
            for key, replacements in zip(keys, entry.edits, strict=True):
                edits[key] = Edit(
                    f"mistakes.yaml: {key}", exercise.name, exercise.file, replacements
                )
            explanation = " ".join(entry.explanation.split())
            mistakes.append(MistakeSpec(entry.id, entry.credit, explanation, entry.error, keys))
        own_hints = [" ".join(hint.split()) for hint in hints[exercise.name]]
        exercises[exercise.name] = ExerciseSpec(
            exercise.name, exercise.file, exercise.points, exercise.banned, mistakes, own_hints
        )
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
    )
    public = files_under(assignment.exercises_dir / "tests")
    tests = {f"tests/{name}": data for name, data in public.items() if name != RECORDS_FILE}
    for path in sorted(assignment.solutions_dir.glob("test_*.py")):
        tests[f"hidden/{path.name}"] = path.read_bytes()
    seed = secret_seed(assignment) if seed is None else seed
    folder = assignment.course_path.parent
    return Bundle(spec, assignment.limits, seed, tests, solutions, edits, folder)


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise UserError(f"{path} is missing. Create it, or mend its name in course.yaml.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def files_under(folder: Path) -> dict[str, bytes]:
    """By relative path, without caches, hidden files and editors' backups."""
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
        for node in ast.parse(source).body
        if isinstance(node, ast.ClassDef)
    }


def _check_definitions(assignment: Assignment, solutions: dict[str, str]) -> None:
    defined = {}
    for file, source in solutions.items():
        try:
            defined[file] = {getattr(node, "name", "") for node in ast.parse(source).body}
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
