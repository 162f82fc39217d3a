"""Takes files from a notebook's %%writefile cells, without running anything."""

import json
import re
from dataclasses import dataclass

from autograder.submissions import limits
from autograder.submissions.names import printable
from autograder.submissions.tree import Unreadable

_MAGIC = re.compile(r"(?P<indent>[ \t]*)%%(?:writefile|file)[ \t]+(?P<arguments>.+)")
_APPEND = ("-a", "--append")


@dataclass
class Cell:
    number: int
    # The file that it writes, or None.
    file: str | None
    source: bytearray


def read_cells(notebook: bytes) -> list[Cell]:
    """The code cells. One that appends to a file is joined to the cell that wrote it."""
    try:
        texts = [
            (number, cell["cell_type"] == "code", "".join(cell["source"]))
            for number, cell in enumerate(json.loads(notebook)["cells"], start=1)
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Unreadable("is damaged, or is not a notebook") from None
    if len(texts) > limits.FILES:
        raise limits.Refused(f"A notebook has more than {limits.FILES:,} cells.")
    cells: list[Cell] = []
    written: dict[str | None, Cell] = {}
    for number, is_code, text in texts:
        file, appends, body = _parse(text)
        if not is_code:
            if not file:
                continue
            # One key turns a cell into text. It then writes nothing, but may hold the work.
            file, appends = None, False
        source = bytearray(body, "utf-8", "surrogatepass")
        if appends and file in written:
            written[file].source += source
        else:
            # An empty line for the magic, so that lines keep the cell's numbers.
            source[:0] = b"\n" if file else b""
            written[file] = Cell(number, file, source)
            cells.append(written[file])
    return cells


def _parse(text: str) -> tuple[str | None, bool, str]:
    """The file that a cell writes, whether it appends, and what it writes."""
    lines = text.removesuffix("\n").split("\n")
    # Jupyter allows empty lines above the magic; comments there do not change what was meant.
    first = next((i for i, line in enumerate(lines) if line.strip()[:1] not in ("", "#")), 0)
    magic = _MAGIC.match(lines[first])
    if not magic:
        return None, False, text
    words = magic["arguments"].partition(" #")[0].split()
    path = " ".join(word for word in words if word not in _APPEND).strip("'\"")
    body = "".join(line.removeprefix(magic["indent"]) + "\n" for line in lines[first + 1 :])
    return printable(re.split(r"[/\\]", path)[-1]), any(word in _APPEND for word in words), body
