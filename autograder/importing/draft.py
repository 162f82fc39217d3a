"""An assignment that is not in a course yet, and putting it there."""

import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from autograder.course.bundle import HANDOUT
from autograder.course.libraries import ALWAYS_THERE, needed_modules, package_of
from autograder.course.model import Assignment, load_course
from autograder.errors import UserError
from autograder.kit.recording.room import write_files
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


def check_is_free(course_path: Path, name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]*", name):
        raise UserError(f"'{name}' cannot name an assignment. Use letters, digits, - and _.")
    if name.lower() in map(str.lower, load_course(course_path).assignments):
        raise UserError(f"{course_path} has an assignment '{name}' already. Choose another name.")
    for folder in _folders(course_path, name):
        if folder.exists():
            raise UserError(f"{folder} exists already. Move it, or choose another name.")


def add_to_course(draft: Draft, course_path: Path) -> Assignment:
    """Writes its files and its entry, or else leaves the course as it was."""
    before = course_path.read_bytes()
    try:
        write_files(draft.files(), course_path.parent)
        course_path.write_bytes(_with_entry(course_path, before, list(draft.entry())))
        return load_course(course_path).assignment(draft.name)
    except BaseException:
        course_path.write_bytes(before)
        for folder in _folders(course_path, draft.name):
            shutil.rmtree(folder, ignore_errors=True)
        raise


def _folders(course_path: Path, name: str) -> list[Path]:
    return [course_path.parent / side / name for side in ("exercises", "solutions")]


def _with_entry(path: Path, course: bytes, entry: list[str]) -> bytes:
    """Adds it as text, after the last assignment, so that comments and layout stay."""
    try:
        text = course.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    top: Any = yaml.compose(text, yaml.SafeLoader)
    lines, pairs = text.splitlines(), top.value
    keys = [key.value for key, _value in pairs]
    at, indent = len(lines), 2
    if "assignments" not in keys:
        lines, at = [*lines, "assignments:"], at + 1
    else:
        (key, value), *later = pairs[keys.index("assignments") :]
        at = later[0][0].start_mark.line if later else at
        while not lines[at - 1].strip() or lines[at - 1].startswith(("#", "...")):
            at -= 1
        if not isinstance(value, yaml.MappingNode) or not value.value:
            lines[key.start_mark.line] = "assignments:"
        elif value.flow_style:
            raise UserError(f"In {path}, write `assignments` without braces, one below another.")
        else:
            indent, entry = value.value[0][0].start_mark.column, ["", *entry]
    lines[at:at] = [(" " * indent + line).rstrip() for line in entry]
    return "".join(line + ("\r\n" if "\r\n" in text else "\n") for line in lines).encode()
