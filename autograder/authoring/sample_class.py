"""Generates a class of submissions from an assignment's solutions, mistakes and stubs."""

import ast
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autograder.course.bundle import build_bundle
from autograder.course.edits import Edit, edited
from autograder.course.model import Assignment
from autograder.course.stubs import stub_of, without_markers

Kind = Literal["right", "wrong", "unfinished", "hanging"]
DEMO_CLASS: Counter[Kind] = Counter({"right": 11, "wrong": 14, "unfinished": 4, "hanging": 1})
# As in a real class, a few mistakes are common and the rest are rare.
COMMON_MISTAKES, COMMON_SHARE = 4, 0.6


@dataclass(frozen=True)
class GeneratedStudent:
    id: str
    kind: Kind
    files: dict[str, str]


def generate_class(
    assignment: Assignment, kinds: Sequence[Kind], seed: int = 0
) -> Iterator[GeneratedStudent]:
    """A student of each kind in `kinds`, shuffled. No two hand in the same bytes."""
    writer = _Writer(assignment, random.Random(seed))
    for number, kind in enumerate(writer.dice.sample(kinds, len(kinds)), 1):
        student = f"s{number:0{len(str(len(kinds)))}}"
        sources = getattr(writer, kind)()
        files = {
            file: f"# Generated for {student}\n{without_markers(sources[file])}"
            for file in assignment.student_files
        }
        yield GeneratedStudent(student, kind, files)


def write_student(student: GeneratedStudent, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in student.files.items():
        (folder / file).write_text(text, encoding="utf-8")


class _Writer:
    def __init__(self, assignment: Assignment, dice: random.Random) -> None:
        bundle = build_bundle(assignment, seed="")
        self.dice, self._exercises, self._solutions = dice, assignment.exercises, bundle.solutions
        self._mistakes = list(bundle.mistakes.values())
        self._common = dice.sample(self._mistakes, min(COMMON_MISTAKES, len(self._mistakes)))
        self._other_styles = list(bundle.alternatives.values())

    def right(self) -> dict[str, str]:
        if self._other_styles and self.dice.random() < 0.1:
            return self._solutions | self.dice.choice(self._other_styles)
        return self._solutions

    def wrong(self) -> dict[str, str]:
        by_file: dict[str, Edit] = {}  # One to a file, so that two edits never overlap.
        for _ in range(self.dice.choice((1, 1, 2))):
            pool = self._common if self.dice.random() < COMMON_SHARE else self._mistakes
            if pool:
                edit = self.dice.choice(pool)
                by_file[edit.file] = edit
        return edited(self._solutions, by_file.values())

    def unfinished(self) -> dict[str, str]:
        sources = self._solutions
        for exercise in self._exercises[self.dice.randrange(len(self._exercises)) :]:
            stub = stub_of(self._solutions[exercise.file], exercise.file)
            sources = _with_definition(sources, exercise.file, exercise.name, stub)
        return sources

    def hanging(self) -> dict[str, str]:
        last = self._exercises[-1]
        stub = stub_of(self._solutions[last.file], last.file)
        endless = stub.replace("raise NotImplementedError", "while True: pass")
        return _with_definition(self._solutions, last.file, last.name, endless)


def _with_definition(
    sources: Mapping[str, str], file: str, name: str, donor: str
) -> dict[str, str]:
    """`sources`, with the definition of `name` taken from `donor`."""

    def lines_of(source: str) -> slice:
        node = next(n for n in ast.parse(source).body if getattr(n, "name", "") == name)
        return slice(node.lineno - 1, node.end_lineno)

    lines = without_markers(sources[file]).split("\n")
    lines[lines_of("\n".join(lines))] = donor.split("\n")[lines_of(donor)]
    return {**sources, file: "\n".join(lines)}
