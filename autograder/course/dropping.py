"""Takes dropped exercises out of the students' work. The course's files stay as they are.

One that other code needs becomes given code. Any other leaves the stubs, and stays a secret.
"""

import ast
import re
from collections.abc import Iterator, Mapping

from autograder.course.model import Assignment
from autograder.course.plain_tests import owner_of
from autograder.course.stubs import MARKER, STUB, without_markers
from autograder.course.syntax import Code, bound_by
from autograder.errors import UserError
from autograder.kit.recording.statements import first_line
from autograder.kit.spec import is_plain

BEGIN, END = "### BEGIN SOLUTION\n", "### END SOLUTION\n"
IMPORTS = (ast.Import, ast.ImportFrom)


class _Part:
    """A top-level statement of a solution."""

    def __init__(self, node: ast.stmt, lines: list[str]) -> None:
        self.node, self.names = node, bound_by([node])
        self.start, self.end = first_line(node) - 1, node.end_lineno or 0
        # The last marker of a definition is a comment, and so lies after its end.
        while len(MARKER.findall("".join(lines[self.start : self.end]))) % 2:
            self.end += 1
        self.text = "".join(lines[self.start : self.end])
        self.is_hidden = bool(len(MARKER.findall("".join(lines[: self.start]))) % 2)
        self.mentions = set(_mentions(node)) - self.names

    @property
    def is_placeholder(self) -> bool:
        """Whether it only stands in the stub for a hidden statement below."""
        return not MARKER.search(self.text) and self.text.rstrip().endswith((STUB, "= ..."))


def with_drops(
    assignment: Assignment, solutions: Mapping[str, str], others: Mapping[str, bytes]
) -> tuple[dict[str, str], dict[str, str]]:
    """The solutions with their markers moved, and AssignmentSpec.given_code.

    `others` are the assignment's tests and labs, by path.
    """
    solutions, given = dict(solutions), dict[str, str]()
    needed = _needed(assignment, solutions, others)
    for file in dict.fromkeys(exercise.file for exercise in assignment.dropped):
        lines, parts = _lines(solutions[file]), _parts(solutions[file])
        dropped = [each.name for each in assignment.dropped if each.file == file]
        shown: set[_Part] = set()
        for name in (name for name in dropped if name in needed):
            used = _used_by(name, parts, assignment)
            given[name] = _as_module(used, parts, file)
            shown.update(used)
        for part in reversed(parts):
            bare = without_markers(part.text)
            if part in shown:
                lines[part.start : part.end] = [END + bare + BEGIN if part.is_hidden else bare]
            elif part.names.intersection(dropped) and not part.is_hidden:
                lines[part.start : part.end] = [BEGIN + bare + END]
        solutions[file] = "".join(lines).removesuffix("\n")
    return solutions, given


def _lines(source: str) -> list[str]:
    return [f"{line}\n" for line in source.split("\n")]


def _parts(source: str) -> list[_Part]:
    lines = _lines(source)
    return [_Part(node, lines) for node in ast.parse(source).body]


def _globals_in(node: ast.AST) -> list[ast.Name]:
    """Where it reads a name that it does not set."""
    nodes = list(ast.walk(node))
    names = [each for each in nodes if isinstance(each, ast.Name)]
    own = {each.arg for each in nodes if isinstance(each, ast.arg)}
    own |= {each.id for each in names if isinstance(each.ctx, ast.Store)}
    return [each for each in names if each.id not in own]


def _mentions(node: ast.AST) -> Iterator[str]:
    """The names that it reads or imports. `parts.attend` counts, and `torch.softmax` does not."""
    yield from (inner.id for inner in _globals_in(node))
    for inner in ast.walk(node):
        if isinstance(inner, ast.Attribute) and isinstance(inner.value, ast.Name):
            yield f"{inner.value.id}.{inner.attr}"
        elif isinstance(inner, ast.ImportFrom):
            module = (inner.module or "").rpartition(".")[2]
            yield from (f"{module}.{each.name}" for each in inner.names)


def _needed(
    assignment: Assignment, solutions: Mapping[str, str], others: Mapping[str, bytes]
) -> set[str]:
    """The dropped exercises that the other solutions, their tests or the labs use."""
    parts = [part for source in solutions.values() for part in _parts(source)]
    dropped = {each.name for each in assignment.dropped}
    mentions = {name for part in parts if not part.names & dropped for name in part.mentions}
    for path, data in others.items():
        mentions.update(_uses_in(assignment, path, data) if path.endswith(".py") else ())
    needed: set[str] = set()
    while more := {
        each.name
        for each in assignment.dropped
        if mentions & {each.name, f"student.{each.name}", f"{each.file[:-3]}.{each.name}"}
        if each.name not in needed
    }:
        needed |= more
        mentions.update(name for part in parts if part.names & more for name in part.mentions)
    return needed


def _uses_in(assignment: Assignment, path: str, data: bytes) -> Iterator[str]:
    """What a lab or a file of tests mentions, outside the tests of the dropped exercises."""
    dropped = {each.name for each in assignment.dropped}
    patterns = {each.name: each.tests for each in (*assignment.exercises, *assignment.dropped)}

    def uses(node: ast.AST, title: str) -> Iterator[str]:
        marks = " ".join(map(ast.unparse, getattr(node, "decorator_list", ())))
        if dropped.intersection(re.findall(r"exercise\('(\w+)'\)", marks)):
            return
        if isinstance(node, ast.Module | ast.ClassDef):
            for inner in node.body:
                yield from uses(inner, f"{title}::{getattr(inner, 'name', '')}")
        elif not path.startswith(("tests/", "hidden/")):
            yield from (name.rpartition(".")[2] for name in _mentions(node))
        elif not is_plain(path):
            yield from (name for name in _mentions(node) if name.startswith("student."))
        elif not isinstance(node, IMPORTS) and owner_of(title, patterns) not in dropped:
            # By words, since a notebook's test cell is a string.
            yield from re.findall(r"\w+", ast.unparse(node))

    try:
        yield from uses(ast.parse(data), path.split("/", 2)[-1])
    except SyntaxError:  # It is reported elsewhere.
        return


def _used_by(name: str, parts: list[_Part], assignment: Assignment) -> list[_Part]:
    """An exercise with the imports and hidden helpers that it needs, and no other exercise."""
    work = {each.name for each in (*assignment.exercises, *assignment.dropped)}
    used = [part for part in parts if name in part.names and not part.is_placeholder]
    helpers = [p for p in parts if p.is_hidden or isinstance(p.node, IMPORTS)]
    helpers = [part for part in helpers if not part.names & work]
    for part in used:
        used += [p for p in helpers if p not in used and p.names & {*part.mentions, "*"}]
    private = {file[:-3] for file in assignment.private_files}
    imports = " ".join(part.text for part in used if isinstance(part.node, IMPORTS))
    if needs := private.intersection(re.findall(r"\w+", imports)):
        raise UserError(
            f"{assignment.course_path}: other code uses the dropped '{name}', so students must get "
            f"it, and it needs the private {min(needs)}.py. Take `private` off that file."
        )
    return sorted(used, key=parts.index)


def _as_module(used: list[_Part], parts: list[_Part], file: str) -> str:
    """It takes the rest from the student's file, so that it gives no other exercise away."""
    code = Code("\n".join(ast.unparse(part.node) for part in used))
    theirs = {name for part in parts for name in part.names} - code.definitions.keys()
    nodes = (node for top in code.tree.body for node in _globals_in(top) if node.id in theirs)
    text = code.renamed({node: f"_yours.{node.id}" for node in nodes})
    return f"import {file[:-3]} as _yours\n{text}\n"
