"""An assignment that is not in a course yet."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from autograder.course.files import HANDOUT
from autograder.course.libraries import ALWAYS_THERE, needed_modules, package_of
from autograder.kit.spec import PLAIN


@dataclass
class DraftExercise:
    file: str
    points: float = 0
    tests: list[str] = field(default_factory=list)


@dataclass
class Draft:
    name: str
    # With their markers.
    solutions: dict[str, str] = field(default_factory=dict)
    private: list[str] = field(default_factory=list)
    exercises: dict[str, DraftExercise] = field(default_factory=dict)
    # The plain tests and what belongs to them, by their paths in the source.
    public: dict[str, bytes] = field(default_factory=dict)
    hidden: dict[str, bytes] = field(default_factory=dict)
    data: dict[str, bytes] = field(default_factory=dict)
    # Any other file, by its path under exercises/FOLDER or under solutions/FOLDER.
    released: dict[str, bytes] = field(default_factory=dict)
    kept_back: dict[str, bytes] = field(default_factory=dict)
    packages: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    questions: dict[str, dict[str, Any]] = field(default_factory=dict)
    # For the instructor.
    assumptions: list[str] = field(default_factory=list)

    @property
    def libraries(self) -> list[str]:
        tests = {p: d for p, d in (self.public | self.hidden).items() if p.endswith(".py")}
        own = {part.removesuffix(".py") for p in (*tests, *self.solutions) for part in p.split("/")}
        sources: list[bytes | str] = [*tests.values(), *self.solutions.values()]
        modules = set().union(*map(needed_modules, sources)) - ALWAYS_THERE - own
        return sorted({package_of(module) for module in modules - {*self.packages}})

    def files(self) -> dict[str, bytes]:
        """By path in the course."""
        handout = {HANDOUT: f"# {self.name}\n".encode()}
        students = handout | self.released | self.data
        students |= {f"tests/{PLAIN}/{path}": data for path, data in self.public.items()}
        own = self.kept_back | {file: text.encode() for file, text in self.solutions.items()}
        own |= {f"{PLAIN}/{path}": data for path, data in self.hidden.items()}
        sides = {"exercises": students, "solutions": own}
        return {f"{s}/{self.name}/{p}": data for s in sides for p, data in sides[s].items()}

    def entry(self) -> Iterator[str]:
        """Its lines in course.yaml."""
        yield from (f"{_yaml(self.name)}:", f"  folder: {_yaml(self.name)}")
        yield f"  libraries: {_yaml(self.libraries)}"
        for key in ("packages", "data", "left_out"):
            yield from _listed(f"  {key}", list(getattr(self, key)))
        yield from ["  questions:"] * bool(self.questions)
        yield from (f"    {_yaml(name)}: {_yaml(each)}" for name, each in self.questions.items())
        yield "  files:"
        for file in self.solutions:
            own = {name: each for name, each in self.exercises.items() if each.file == file}
            if not own:
                yield f"    {file}: {'{private: true}' if file in self.private else '{}'}"
                continue
            yield from (f"    {file}:", "      exercises:")
            for name, exercise in own.items():
                yield from (f"        {name}:", f"          points: {exercise.points:g}")
                yield from _listed("          tests", exercise.tests)


def _yaml(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_yaml, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_yaml(item)}' for key, item in value.items())}}}"
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return text if re.fullmatch(r"\w[\w./-]*", text) else json.dumps(text, ensure_ascii=False)


def _listed(key: str, items: list[str]) -> list[str]:
    if len(line := f"{key}: {_yaml(items)}") <= 96:
        return [line] if items else []
    indent = " " * (len(key) - len(key.lstrip()) + 2)
    return [f"{key}:", *(f"{indent}- {_yaml(item)}" for item in items)]
