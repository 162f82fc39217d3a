"""Remembers the exercises that passed, so that a save tests again only those that it can affect."""

import ast
from collections.abc import Collection

from ..recording.statements import source_text
from ..records import Record
from ..statuses import Status
from .workbench import Workbench

# Each top-level statement of the student's files: its file, the name that it defines, and its text.
Statements = list[tuple[str, str, str]]


class Passes:
    def __init__(self) -> None:
        # By seed and exercise: the code that its tests could reach, and their records.
        self._known: dict[tuple[str, str], tuple[Statements, dict[str, Record]]] = {}

    def restore(self, bench: Workbench, exercises: Collection[str]) -> None:
        statements = _statements(bench)
        for name in exercises:
            code, records = self._known.get((bench.seed, name), ([], {}))
            if code and code == _reached(statements, bench, name, records):
                bench.records.update(records)
                bench.load(name)

    def keep(self, bench: Workbench, exercises: Collection[str]) -> None:
        statements = _statements(bench)
        for name in exercises:
            if bench.verdict(name).status == Status.PASSED:
                tests = (test.name for test in bench.release.tests if test.exercise == name)
                records = {test: bench.records[test] for test in tests if test in bench.records}
                self._known[bench.seed, name] = _reached(statements, bench, name, records), records


def _reached(
    statements: Statements, bench: Workbench, exercise: str, records: dict[str, Record]
) -> Statements:
    """All but the definitions of the exercises that never ran in its tests."""
    used = {exercise, *(name for record in records.values() for name in record.used)}
    return [each for each in statements if each[1] in used or each[1] not in bench.spec.exercises]


def _statements(bench: Workbench) -> Statements:
    """Nothing if a file cannot be read."""
    found = []
    for file, source in bench.program.sources.items():
        lines = source_text(source).split("\n")
        try:
            nodes = ast.parse("\n".join(lines)).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return []
        ends = [0, *(node.end_lineno for node in nodes)]
        for node, start, end in zip(nodes, ends, ends[1:], strict=False):
            found.append((file, getattr(node, "name", ""), "\n".join(lines[start:end])))
    return found
