"""Lays out text for a terminal, where a Korean letter is two columns wide."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime

# A command counts as one word, so that it can be copied.
WORD = re.compile(r"(?<=[:?] )(?:python|pytest) .*|(?:`[^`]*`|\S)+")


def width(text: str) -> int:
    # macOS spells the Hangul in file names as separate letters, which a terminal joins.
    letters = unicodedata.normalize("NFC", text)
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)


def wrapped(line: str, columns: int) -> list[str]:
    """Breaks a line between words, by columns and not letters. Tables and code are left whole."""
    indent = "    " if line.startswith("  - ") else ""
    if width(line) <= columns or "  " in line[len(indent) :]:
        return [line]
    first, *words = WORD.findall(line) or [""]
    rows = [indent[:2] + first]
    for word in words:
        if width(f"{rows[-1]} {word}") <= columns:
            rows[-1] += f" {word}"
        else:
            rows.append(indent + word)
    return rows


def table(rows: Sequence[Sequence[str]], gap: int = 3, right: Sequence[int] = ()) -> list[str]:
    """Lines with aligned columns; those whose index is in `right` are flush right."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]

    def padded(index: int, cell: str) -> str:
        space = " " * (widths[index] - width(cell))
        return space + cell if index in right else cell + space

    return [(" " * gap).join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows]


def printable(text: str) -> str:
    """A student's text with its control characters spelled out, so that it stays text."""
    return "".join(
        letter if letter.isprintable() or letter == "\n" else ascii(letter)[1:-1] for letter in text
    )


def due_text(time: str) -> str:
    """An ISO time as people read it."""
    moment = datetime.fromisoformat(time)
    return f"{moment:%Y-%m-%d %H:%M} {moment.tzname()}"
