"""The YAML files beside the solutions: known mistakes, correct variations and hints."""

import re
from dataclasses import dataclass
from typing import Self, TypeVar

from pydantic import Field, field_validator, model_validator

from autograder.course.edits import Replacements, WrittenEdit
from autograder.course.model import Assignment
from autograder.course.schema import Share
from autograder.course.yaml_files import Name, Strict, read_listing, suggest
from autograder.errors import Problems, UserError
from autograder.kit.spec import MistakeSpec

T = TypeVar("T")
NEWEST_FORMATS = {"mistakes.yaml": 2, "correct.yaml": 2, "hints.yaml": 1, "equivalent.yaml": 1}


class MistakeEntry(Strict):
    id: Name
    severity: Name | None = None
    credit: Share | None = None
    explanation: str
    error: str = ""
    edits: list[Replacements] = Field(min_length=1)

    @field_validator("error")
    @classmethod
    def _is_a_pattern(cls, error: str) -> str:
        try:
            re.compile(error)
        except re.error as problem:
            raise ValueError(f"not a regular expression: {problem}") from None
        return error

    @model_validator(mode="after")
    def _has_one_price(self) -> Self:
        if (self.severity is None) == (self.credit is None):
            raise ValueError(f"give '{self.id}' either a severity or a credit.")
        return self


@dataclass(frozen=True)
class Mistakes:
    by_exercise: dict[str, list[MistakeSpec]]
    # By the keys in MistakeSpec.variants.
    edits: dict[str, WrittenEdit]


def read_mistakes(assignment: Assignment) -> Mistakes:
    version, entries = _by_exercise(assignment, "mistakes.yaml", MistakeEntry)
    found, problems = Mistakes({name: [] for name in entries}, {}), Problems()
    path = assignment.solutions_dir / "mistakes.yaml"
    for exercise in assignment.exercises:
        for entry in entries[exercise.name]:
            keys = [f"{entry.id}#{number + 1}" for number in range(len(entry.edits))]
            if keys[0] in found.edits:
                problems.add(f"{path}: the id '{entry.id}' is used twice. Rename one.")
            for key, replacements in zip(keys, entry.edits, strict=True):
                title = f"mistakes.yaml: {key}"
                found.edits[key] = WrittenEdit(title, exercise, replacements, version, entry.error)
            known = assignment.severities
            if entry.severity and entry.severity not in known:
                problems.add(
                    f"{path}: {entry.id} has the severity '{entry.severity}', which is not under "
                    f"'severities' in course.yaml. {suggest(entry.severity, known)}"
                )
            credit = known.get(str(entry.severity), 0) if entry.credit is None else entry.credit
            explanation = _one_line(entry.explanation)
            found.by_exercise[exercise.name].append(
                MistakeSpec(entry.id, credit, explanation, entry.error, keys, bool(entry.severity))
            )
    problems.stop_if_any()
    return found


def read_correct_edits(assignment: Assignment) -> list[WrittenEdit]:
    version, entries = _by_exercise(assignment, "correct.yaml", Replacements)
    return [
        WrittenEdit(f"correct.yaml: {exercise.name} #{number}", exercise, replacements, version)
        for exercise in assignment.exercises
        for number, replacements in enumerate(entries[exercise.name], 1)
    ]


def read_hints(assignment: Assignment) -> dict[str, list[str]]:
    _version, entries = _by_exercise(assignment, "hints.yaml", str)
    return {name: [_one_line(hint) for hint in hints] for name, hints in entries.items()}


def read_equivalents(assignment: Assignment) -> set[tuple[str, str]]:
    """The mutants that no test could tell from the reference, as (definition, change)."""
    file = "equivalent.yaml"
    by_reason = dict[str, list[str]]
    _version, listing = read_listing(
        assignment.solutions_dir / file, by_reason, NEWEST_FORMATS[file]
    )
    return {
        (definition, change)
        for definition, reasons in listing.items()
        for changes in reasons.values()
        for change in changes
    }


def _by_exercise(
    assignment: Assignment, file: str, shape: type[T]
) -> tuple[int, dict[str, list[T]]]:
    path = assignment.solutions_dir / file
    version, lists = read_listing(path, list[shape], NEWEST_FORMATS[file])  # type: ignore[valid-type]
    names = [exercise.name for exercise in (*assignment.exercises, *assignment.dropped)]
    if unknown := [name for name in lists if name not in names]:
        raise UserError(
            *(f"{path}: '{name}' is not in course.yaml. {suggest(name, names)}" for name in unknown)
        )
    return version, {name: lists.get(name, []) for name in names}


def _one_line(text: str) -> str:
    return " ".join(text.split())
