"""Lines for the student's terminal: wrapped between words, coloured, and in its encoding."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator

from ..startup import showable
from ..text import wrapped

# Text, and its colour or weight under the name that pytest's terminal writer has for it.
Line = tuple[str, str]
BLANK: Line = ("", "")
RULE: Line = ("", "rule")
ANSI = {"bold": 1, "light": 2, "red": 31, "green": 32, "yellow": 33}


def fitted(lines: Iterable[Line]) -> Iterator[Line]:
    """One Line for each row of the screen. What goes to a file or an editor is not wrapped."""
    columns = shutil.get_terminal_size().columns
    for text, style in lines:
        if (text, style) == RULE:
            yield "-" * columns, ""
            continue
        for line in showable(text).split("\n"):
            yield from (
                (row, style) for row in (wrapped(line, columns) if _is_screen() else [line])
            )


def show(lines: Iterable[Line], clear: bool = False) -> None:
    has_styles = _is_screen() and os.environ.get("TERM") != "dumb"
    if has_styles and sys.platform == "win32":
        os.system("")  # Leaves the console understanding ANSI codes.
    has_colour = has_styles and not os.environ.get("NO_COLOR")
    rows = [
        f"\x1b[{ANSI[style]}m{text}\x1b[0m" if style and has_colour else text
        for text, style in fitted(lines)
    ]
    print(("\x1b[H\x1b[2J" if clear and has_styles else "") + "\n".join(rows), flush=True)


def _is_screen() -> bool:
    return bool(sys.__stdout__ and sys.__stdout__.isatty())
