"""Puts an assignment into a course, or takes one out. course.yaml keeps its comments and layout."""

import itertools
import re
import shutil
from pathlib import Path
from typing import Any

import yaml

from autograder.course.model import Assignment, load_course
from autograder.course.yaml_files import NAME_PATTERN
from autograder.errors import UserError
from autograder.importing.draft import Draft
from autograder.kit.recording.room import write_files

REPLACED = "replaced"


def check_is_free(course_path: Path, name: str) -> None:
    if not re.fullmatch(NAME_PATTERN, name):
        raise UserError(f"'{name}' cannot name an assignment. Use letters, digits, - and _.")
    if name.lower() in map(str.lower, load_course(course_path).assignments):
        raise UserError(
            f"{course_path} has an assignment '{name}' already. Choose another name, or import "
            "with --replace."
        )
    for folder in _folders(course_path, name):
        if folder.exists():
            raise UserError(f"{folder} exists already. Move it, or choose another name.")


def add_to_course(draft: Draft, course_path: Path) -> Assignment:
    """Writes its files and its entry, or else leaves the course as it was."""
    before = course_path.read_bytes()
    try:
        write_files(draft.files(), course_path.parent)
        course_path.write_bytes(_with_entry(course_path, list(draft.entry())))
        return load_course(course_path).assignment(draft.name)
    except BaseException:
        course_path.write_bytes(before)
        for folder in _folders(course_path, draft.name):
            shutil.rmtree(folder, ignore_errors=True)
        raise


def set_aside(course_path: Path, name: str) -> Path:
    """Takes an assignment out of the course. Returns the folder that keeps it, and course.yaml."""
    assignment = load_course(course_path).assignment(name)
    text, pairs = _composed(course_path)
    (entries,) = (value.value for key, value in pairs if key.value == "assignments")
    (key, value), *_ = (pair for pair in entries if pair[0].value == name)
    lines, end = text.splitlines(keepends=True), value.end_mark.line + bool(value.flow_style)
    while not lines[end - 1].strip() or lines[end - 1].lstrip().startswith("#"):
        end -= 1
    places = (course_path.parent / REPLACED / f"{name}-{n}" for n in itertools.count(1))
    (kept := next(place for place in places if not place.exists())).mkdir(parents=True)
    shutil.copyfile(course_path, kept / "course.yaml.txt")
    for folder in filter(Path.exists, (assignment.exercises_dir, assignment.solutions_dir)):
        folder.rename(kept / folder.parent.name)
    course_path.write_bytes("".join(lines[: key.start_mark.line] + lines[end:]).encode())
    return kept


def _composed(path: Path) -> tuple[str, list[Any]]:
    """The text of course.yaml, and its keys and values with their places in it."""
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    top: Any = yaml.compose(text if text.endswith("\n") else f"{text}\n", yaml.SafeLoader)
    return text, top.value


def _folders(course_path: Path, name: str) -> list[Path]:
    return [course_path.parent / side / name for side in ("exercises", "solutions")]


def _with_entry(path: Path, entry: list[str]) -> bytes:
    """Adds it as text, after the last assignment."""
    text, pairs = _composed(path)
    lines = text.splitlines()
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
