"""Small edits of the reference solution: known mistakes, and correct variations."""

import ast
import functools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from pydantic import Field, field_validator

from autograder.course.model import Assignment, Name
from autograder.course.yaml_files import Strict, read_yaml, suggest
from autograder.errors import UserError

T = TypeVar("T")


class MistakeEntry(Strict):
    id: Name
    credit: float = Field(ge=0, lt=1)
    explanation: str
    error: str = ""
    edits: list[dict[str, str]] = Field(min_length=1)

    @field_validator("error")
    @classmethod
    def _is_a_pattern(cls, error: str) -> str:
        try:
            re.compile(error)
        except re.error as problem:
            raise ValueError(f"not a regular expression: {problem}") from None
        return error


@dataclass(frozen=True)
class Edit:
    title: str
    exercise: str
    file: str
    replacements: Mapping[str, str]


def read_by_exercise(assignment: Assignment, file: str, shape: type[T]) -> dict[str, list[T]]:
    """An optional file of the solutions folder that holds a list for each exercise."""
    path = assignment.solutions_dir / file
    lists = read_yaml(path, dict[str, list[shape]]) if path.exists() else {}  # type: ignore[valid-type]
    names = [exercise.name for exercise in assignment.exercises]
    for name in lists:
        if name not in names:
            raise UserError(f"{path}: '{name}' is not in course.yaml. {suggest(name, names)}")
    return {name: lists.get(name, []) for name in names}


def edited(sources: Mapping[str, str], edits: Iterable[Edit]) -> dict[str, str]:
    sources = dict(sources)
    places = [(edit.file, *place) for edit in edits for place in _places(sources[edit.file], edit)]
    limit: dict[str, int] = {}
    # From the end, so that the places still to come do not move.
    for file, start, end, new in sorted(places, reverse=True):
        if end > limit.get(file, end):
            raise UserError(f"{file}: two edits overlap, at {sources[file][start:end]!r}.")
        sources[file], limit[file] = sources[file][:start] + new + sources[file][end:], start
    return sources


def _places(source: str, edit: Edit) -> Iterable[tuple[int, int, str]]:
    code, spans = _code_and_spans(source)
    start, end = spans.get(edit.exercise, (0, 0))
    for old, new in edit.replacements.items():
        scope = (start, end) if old in code[start:end] else (0, len(code))
        if (count := code.count(old, *scope)) != 1:
            raise UserError(
                f"{edit.title}: the text {old!r} must occur once in {edit.exercise} "
                f"({edit.file}), but occurs {count} times. Update the edit."
            )
        place = code.index(old, *scope)
        yield place, place + len(old), new


@functools.lru_cache(maxsize=32)
def _code_and_spans(source: str) -> tuple[str, dict[str, tuple[int, int]]]:
    """The source with its docstrings masked, and where each top-level definition lies."""
    lines, tree = source.split("\n"), ast.parse(source)
    for node in docstrings(tree):
        for index in range(node.lineno - 1, node.end_lineno or 0):
            lines[index] = "\0" * len(lines[index])

    def offset(line: int) -> int:
        return sum(len(text) + 1 for text in lines[:line])

    return "\n".join(lines), {
        node.name: (offset(node.lineno - 1), offset(node.end_lineno or 0))
        for node in tree.body
        if isinstance(node, (ast.FunctionDef, ast.ClassDef))
    }


def docstrings(tree: ast.Module) -> list[ast.stmt]:
    owners = (ast.Module, ast.FunctionDef, ast.ClassDef)
    nodes = [n.body[0] for n in ast.walk(tree) if isinstance(n, owners) and ast.get_docstring(n)]
    return sorted(nodes, key=lambda node: node.lineno)
