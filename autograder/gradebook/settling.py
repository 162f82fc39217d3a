"""Tells the instructor exactly how to settle held submissions."""

import json
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path

from autograder.gradebook.model import Attempt
from autograder.gradebook.outcome import Notice


def how_to_settle(
    held: Mapping[str, Attempt], assignment: str, out: Path, policy: Path
) -> Iterator[Notice]:
    """`held` are, by student, the attempts that wait for a decision."""
    choices = {student: _choices(attempt) for student, attempt in held.items()}
    results = shlex.quote(str(out))
    if choosable := [student for student in held if choices[student]]:
        entries = [line for student in choosable for line in _entry(student, choices[student])]
        text = (
            f"Choose their files in `autograder review {results}`. Or add these lines to {policy} "
            f"(without repeating a heading that it has), and run: "
            f"autograder rescore {results} --policy {shlex.quote(str(policy))}"
        )
        yield Notice(text, tuple(choosable), lines=("assignments:", f"  {assignment}:", *entries))
    if others := [student for student in held if not choices[student]]:
        text = (
            f"Put their right files in fixed/{others[0]}/ and so on, and run: autograder grade "
            f"{assignment} fixed --out {results}. Or give a score in {policy}, and run: "
            f"autograder rescore {results} --policy {shlex.quote(str(policy))}"
        )
        entry = f'    {_quoted(others[0])}: {{score: POINTS, reason: "The student sees this."}}'
        yield Notice(text, tuple(others), lines=("assignments:", f"  {assignment}:", entry))


def _choices(attempt: Attempt) -> list[list[str]]:
    """For each file that is in doubt and has candidates, their paths."""
    paths: dict[str, dict[str, str]] = {}
    for candidate in attempt.candidates:
        if candidate.file not in attempt.received.taken:
            paths.setdefault(candidate.file, {}).setdefault(candidate.sha256, candidate.path)
    return [[*by_content.values()] for by_content in paths.values()]


def _entry(student: str, choices: list[list[str]]) -> Iterator[str]:
    yield f"    {_quoted(student)}:"
    yield "      use:"
    for first, *others in choices:
        alternatives = f"  # or {', '.join(map(_quoted, others[:5]))}" if others else ""
        yield f"        - {_quoted(first)}{alternatives}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # JSON's strings are YAML's too.
