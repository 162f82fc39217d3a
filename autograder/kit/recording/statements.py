"""Reads a student's file as top-level statements, so that a fault in one spares the others.

It needs neither NumPy nor torch.
"""

import ast
import bisect
import io
import re
import tokenize
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

# A line that begins at the margin, and does not go on with the statement above it.
BEGINNING = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
UNREADABLE_LETTER = "\N{REPLACEMENT CHARACTER}"
# Each one reads the rest of the file again.
MOST_FAILED_PARSES = 1000


@dataclass(frozen=True)
class Unparsed:
    """A statement that Python cannot read."""

    line: int
    text: str
    error: SyntaxError


def source_text(source: bytes) -> str:
    """The text as Python reads it, but that a byte of another encoding spoils only its letter."""
    try:
        first_lines = io.BytesIO(source[:1000].decode(errors="replace").encode())
        encoding, _ = tokenize.detect_encoding(first_lines.readline)
        text = source.decode(encoding, "replace")
    except (SyntaxError, LookupError, UnicodeError):
        # Python takes a first line such as "# positional encoding: sines" to name an encoding.
        text = source.decode("utf-8-sig", "replace")
    return re.sub(r"\r\n?", "\n", text)


def is_readable(source: bytes) -> bool:
    """Whether it is text, with no unreadable letter outside its comments and strings."""
    text = source_text(source)
    if "\0" in text or UNREADABLE_LETTER not in text:
        return "\0" not in text
    try:
        unparsed = (each for each in statements_of(text) if isinstance(each, Unparsed))
        return not any(UNREADABLE_LETTER in each.error.msg for each in unparsed)
    except (ValueError, RecursionError, MemoryError):
        return False


def line_below(lines: Sequence[str], number: int) -> str:
    """The line of code after this one, if it is in the same block."""
    code = [line for line in lines[number - 1 :] if line.partition("#")[0].strip()][:2]
    indents = {len(line) - len(line.lstrip()) for line in code}
    return code[1].strip() if len(code) == 2 and len(indents) == 1 else ""


def statements_of(text: str) -> Iterator[ast.stmt | Unparsed]:
    lines = [line + "\n" for line in text.split("\n")]
    starts = [0, *(i for i in range(1, len(lines)) if _begins(lines, i)), len(lines)]
    first, last, failures = 0, len(starts) - 1, 0
    while first < len(starts) - 1:
        found = _parse(lines, starts[first], starts[last])
        if isinstance(found, list):
            yield from found
            first, last = last, len(starts) - 1
            continue
        if (failures := failures + 1) > MOST_FAILED_PARSES:
            raise ValueError("it does not look like Python")
        # Try again with only the statements above the one that holds the error.
        last = min(last, bisect.bisect_left(starts, found.lineno or 0)) - 1
        if last <= first:
            start, end = starts[first : first + 2]
            yield Unparsed(start + 1, "".join(lines[start:end]), found)
            first, last = first + 1, len(starts) - 1


def _begins(lines: list[str], index: int) -> bool:
    return bool(BEGINNING.match(lines[index])) and not lines[index - 1].startswith("@")


def _parse(lines: list[str], start: int, end: int) -> list[ast.stmt] | SyntaxError:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse("\n" * start + "".join(lines[start:end])).body
        except SyntaxError as error:
            return error


def first_line(node: ast.stmt) -> int:
    """That of its first decorator, if it has one."""
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
