"""Finds the lines of a function or class in a student's file, even one with a syntax error."""

import ast
import re

from .statements import Unparsed, first_line, source_text, statements_of

HEADER = re.compile(r"(?m)^(?:def|class)\s+(\w+)")
ASSIGNMENT = re.compile(r"(\w+)\s*(?::[^=]*)?=(?!=)")


class Definitions:
    def __init__(self, source: bytes) -> None:
        text = source_text(source)
        self.lines = text.split("\n")
        # By name, the indices into `lines` of each statement that defines it.
        self.spans: dict[str, list[range]] = {}
        self.variables: dict[str, list[range]] = {}
        try:
            starts = [*map(_start, filter(_stands_alone, statements_of(text))), len(self.lines)]
        except (ValueError, RecursionError, MemoryError):
            return
        for start, end in zip(starts, starts[1:], strict=False):
            while end > start + 1 and not re.match(r"[^#\s]|\s+\S", self.lines[end - 1]):
                end -= 1  # Blank lines, and comments on the next statement.
            opening = (line for line in self.lines[start:end] if not line.startswith("@"))
            if header := HEADER.match(next(opening, "")):
                self.spans.setdefault(header[1], []).append(range(start, end))
            elif variable := ASSIGNMENT.match(self.lines[start]):
                self.variables.setdefault(variable[1], []).append(range(start, end))

    def line(self, name: str) -> int | None:
        return self.spans[name][-1].start + 1 if name in self.spans else None

    def code(self, name: str) -> str:
        """The last definition of this name, which is the one that counts. Empty if it has none."""
        return "\n".join(self.lines[index] for index in self.spans.get(name, [range(0)])[-1])


def _stands_alone(statement: ast.stmt | Unparsed) -> bool:
    """A line that has lost its indentation, such as a `return`, belongs to what is above it."""
    if isinstance(statement, Unparsed):
        return bool(HEADER.search(statement.text))
    return not isinstance(statement, ast.Return)


def _start(statement: ast.stmt | Unparsed) -> int:
    return (statement.line if isinstance(statement, Unparsed) else first_line(statement)) - 1
