"""What is wrong with an assignment's solutions and tests, seen without running them."""

import ast
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from autograder.course.edits import parsed
from autograder.course.libraries import (
    unnamed_imports,
)
from autograder.course.model import Assignment
from autograder.course.yaml_files import suggest


def definition_problems(assignment: Assignment, file: str, source: str) -> Iterator[str]:
    path = assignment.solutions_dir / file
    try:
        code = parsed(source)
    except SyntaxError as error:
        yield f"{path}, line {error.lineno}: {error.msg}."
        return
    defined = {getattr(node, "name", "") for node in code.tree.body} - {""}
    for exercise in (each for each in assignment.exercises if each.file == file):
        # Only a plain test can check a variable.
        if exercise.name not in (code.definitions if exercise.tests else defined):
            yield (
                f"course.yaml lists the exercise '{exercise.name}', but {path} does not define it. "
                f"{suggest(exercise.name, sorted(defined))}"
            )


def _test_files(assignment: Assignment, tests: dict[str, bytes]) -> dict[Path, bytes]:
    folders = {"tests": assignment.exercises_dir / "tests", "hidden": assignment.solutions_dir}
    parts = ((path.split("/"), data) for path, data in tests.items() if path.endswith(".py"))
    return {folders[top].joinpath(*rest): data for (top, *rest), data in parts}


def problems_in_tests(assignment: Assignment, tests: dict[str, bytes]) -> Iterator[str]:
    for path, source in _test_files(assignment, tests).items():
        try:
            if path.name.startswith("test"):
                compile(source, path, "exec", ast.PyCF_ONLY_AST)
        except SyntaxError as error:
            yield f"{path}, line {error.lineno}: {error.msg}."


def library_problems(
    assignment: Assignment, libraries: dict[str, list[str]], tests: dict[str, bytes]
) -> Iterator[str]:
    if assignment.libraries is None:
        return
    modules = [module for each in libraries.values() for module in each]
    if "torch" not in modules and any(exercise.banned for exercise in assignment.exercises):
        yield (
            f"{assignment.course_path}: {assignment.name} has `not_allowed`, which watches torch "
            "alone. Add torch to `libraries`, or take the ban out."
        )
    code = {assignment.solutions_dir / file for file in assignment.files}
    files = {path: path.read_bytes() for path in sorted(code) if path.is_file()}
    files |= _test_files(assignment, tests)
    own = [part for path in (*assignment.files, *tests) for part in PurePosixPath(path).parts]
    own = [part.removesuffix(".py") for part in own]
    yield from unnamed_imports(files, [*modules, *own, *assignment.packages])
