"""Reads from a handout where each exercise is taught, and which example shows which call."""

import ast
import doctest
import itertools
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from autograder.course.bundle import read_solutions
from autograder.course.files import HANDOUT, read_text
from autograder.course.model import Assignment
from autograder.course.stubs import hidden_code

# The line that ends an exercise's section.
EXERCISE_LINE = re.compile(
    r"^> \*\*Exercise:\*\* `(?P<name>\w+)` in `\S+`, about (?P<minutes>\d+) minutes?\.$", re.M
)
EXAMPLE = re.compile(r"^```pycon\n(.*?)\n```", re.M | re.S)


@dataclass(frozen=True)
class Section:
    heading: str
    minutes: int
    examples: list[str]


def handout_of(assignment: Assignment) -> str:
    """Without the sections of dropped exercises."""
    path = assignment.exercises_dir / HANDOUT
    text = read_text(path) if path.exists() else f"# {assignment.name}\n"
    if not (dropped := {exercise.name for exercise in assignment.dropped}):
        return text
    known = dropped | {exercise.name for exercise in assignment.exercises}

    def is_dropped(part: str) -> bool:
        """By its exercise lines, or else by the names in its heading."""
        taught = {line["name"] for line in EXERCISE_LINE.finditer(part)}
        taught = taught or known.intersection(re.findall(r"\w+", part.partition("\n")[0]))
        return part.startswith("## ") and bool(taught) and taught <= dropped

    text = "\n\n".join(part for part in split_at_headings(text) if not is_dropped(part))
    return EXERCISE_LINE.sub(lambda line: "" if line["name"] in dropped else line[0], text) + "\n"


def split_at_headings(markdown: str) -> list[str]:
    """The opening, and then each part that starts with `## `."""
    parts = [""]
    for part in re.split(r"(?m)^(?=## )", markdown):
        if parts[-1].count("```") % 2:  # A comment in a code block.
            parts[-1] += part
        else:
            parts.append(part)
    return [part.strip() for part in parts if part.strip()]


def sections_of(assignment: Assignment) -> dict[str, Section]:
    """By exercise, the section that names it in an exercise line."""
    return {
        line["name"]: Section(part.partition("\n")[0], int(line["minutes"]), EXAMPLE.findall(part))
        for part in split_at_headings(handout_of(assignment))
        for line in EXERCISE_LINE.finditer(part)
    }


def examples_for(calls: set[str], own: Sequence[str], others: Iterable[str]) -> list[str]:
    """An exercise's own examples, and the fewest others that show the rest of these calls."""
    shown = {example: calls_in_example(example) for example in [*own, *others]}
    chosen = list(own)
    while shown and (left := calls.difference(*(shown[example] for example in chosen))):
        best = max(shown, key=lambda example: (len(shown[example] & left), -len(example)))
        if not shown[best] & left:
            break
        chosen.append(best)
    return chosen


def reference_calls(assignment: Assignment) -> dict[str, set[str]]:
    """By exercise, the library's functions and methods that its hidden code calls."""
    found = {}
    for source in read_solutions(assignment).values():
        lines, tree = source.splitlines(keepends=True), ast.parse(source)
        # The last marker of a definition is a comment, and so lies after its end.
        starts = [*(node.lineno - 1 for node in tree.body), len(lines)]
        for node, (start, end) in zip(tree.body, itertools.pairwise(starts), strict=True):
            regions = map(textwrap.dedent, hidden_code("".join(lines[start:end])))
            found[getattr(node, "name", "")] = {call for code in regions for call in _calls(code)}
    return {exercise.name: found.get(exercise.name, set()) for exercise in assignment.exercises}


@cache
def calls_in_example(example: str) -> frozenset[str]:
    try:
        typed = doctest.DocTestParser().get_examples(example)
    except ValueError:
        return frozenset()
    return frozenset(call for each in typed for call in _calls(each.source))


def _calls(code: str) -> Iterator[str]:
    """Names after a dot that are called. torch's function and method of one name count as one."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except SyntaxError:  # A region can be part of a statement.
        return
    for node in nodes:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            owner, name = ast.unparse(node.func.value), node.func.attr
            if owner in ("np", "math"):
                yield f"{owner}.{name}"
            elif owner not in ("self", "super()"):
                yield name
